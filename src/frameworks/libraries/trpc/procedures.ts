// Each file says which procedures, routers and adapters it makes. The join serves each procedure at `<mount>/<dotted.name>`.
import type { LibraryCall, Value } from '../../../flow/api.ts';
import type { Pin } from '../../../model/behaviour.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import { registrationRow } from '../../engine/file-scan.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { PINS, REGISTRATIONS, rowKind } from '../../engine/findings.ts';
import type { EffectRow, Join, RegistrationRow } from '../../engine/findings.ts';
import { exportsIn } from '../../engine/names/members.ts';
import { RETURNS, returnsOf } from '../../families/routing/responses.ts';
import { ROUTES } from '../../families/routing/router-rows.ts';
import type { RouteRow } from '../../families/routing/router-rows.ts';
import { addAdapter, addAdapterRuns, addUse, registrationOf, routeRow } from '../../families/routing/routers.ts';
import { ADAPTER_CALLS, RESOLVE } from './context.ts';

const ROUTER_CALLS = '$root.{router,mergeRouters}';
const RULE = 'trpc/procedure';

/** A router or an adapter, with the procedures and routers in it. Merged routers have no name. */
interface Group {
  id: string;
  isAdapter: boolean;
  members: { names: string[]; id: string }[];
  pins: Pin[];
}

interface Procedure {
  id: string;
  route: RouteRow;
  returns: EffectRow[];
  registrations: RegistrationRow[];
}

const GROUPS = rowKind<Group>('trpc/groups');
const PROCEDURES = rowKind<Procedure>('trpc/procedures');

export function scanProcedures(file: FileScan): void {
  for (const match of file.calls('trpc', RESOLVE)) addProcedure(file, match);
  for (const match of file.calls('trpc', ROUTER_CALLS)) addGroup(file, match.call, 'arg0..', false);
  for (const match of file.calls('trpc', ADAPTER_CALLS)) serve(file, match, 'arg0');
  for (const match of file.calls('fastify', '$app.register'))
    if (file.read.values(match, 'arg0').some(isOwn)) serve(file, match, 'arg1.trpcOptions');
  addAdapterRuns(file, 'trpc', ADAPTER_CALLS);
}

export function joinProcedures(found: Join): void {
  const groups = new Map(found.rows(GROUPS).map((group) => [group.id, group]));
  const procedures = new Map(found.rows(PROCEDURES).map((procedure) => [procedure.id, procedure]));
  let isServed = false;
  const visit = (router: string, id: string, names: string[], above: string[]): void => {
    const procedure = procedures.get(id);
    if (procedure) {
      isServed = true;
      found.emit(ROUTES, { ...procedure.route, router, path: names.join('.') });
      for (const effect of procedure.returns) found.emit(RETURNS, effect);
      for (const registration of procedure.registrations) found.emit(REGISTRATIONS, registration);
    }
    const group = above.includes(id) ? undefined : groups.get(id);
    for (const pin of group?.pins ?? []) found.emit(PINS, pin);
    for (const member of group?.members ?? []) visit(router, member.id, [...names, ...member.names], [...above, id]);
  };
  for (const { id, isAdapter } of groups.values()) if (isAdapter) visit(id, id, [], []);
  if (isServed) return;
  // Where no adapter is found, the outermost routers are listed without a mount.
  const nested = new Set([...groups.values()].flatMap(({ members }) => members.map(({ id }) => id)));
  for (const { id, isAdapter } of groups.values()) if (!isAdapter && !nested.has(id)) visit(id, id, [], []);
}

function isOwn(value: Value): boolean {
  return value.kind === 'library' && value.package === '@trpc/server';
}

function serve(file: FileScan, match: Match, options: string): void {
  const { call } = match;
  const router = addAdapter(file, call, file.read.texts(match, '{arg0.endpoint|arg0.basePath|=}'));
  const values = file.read.values({ call }, `${options}.createContext`);
  const protocol = match.member === 'createTRPCSvelteServer' ? 'trpc:svelteContext' : 'trpc:context';
  if (values.length > 0)
    addUse(file, router, { ...registrationOf(match, ''), values, anyOrder: true, runs: { protocol } });
  addGroup(file, call, `${options}.router`, true);
}

function addGroup(file: FileScan, call: LibraryCall, source: string, isAdapter: boolean): void {
  const group: Group = { id: file.idOf(call), isAdapter, members: [], pins: [] };
  const isMember = (value: Value): boolean =>
    file.matchesAt(makerOf(value), 'trpc', [RESOLVE, ROUTER_CALLS]).length > 0;
  const visit = (value: Value, names: string[], above: Value[]): void => {
    const maker = makerOf(value);
    if (maker) group.members.push({ names, id: file.idOf(maker) });
    if (value.kind !== 'object' || above.includes(value)) return;
    // Clients call a procedure by the keys that lead to it. A key is a symbol's name where a module serves as the record.
    for (const [name, symbol] of exportsIn(file.flow, value)) {
      if (name !== 'default' && file.flow.field(value, name).some(isMember))
        group.pins.push({ symbol, reason: `clients of tRPC call it as "${name}"`, isUsed: true });
    }
    for (const name of file.flow.fieldNames(value)) {
      const path = name === 'default' ? names : [...names, name];
      for (const child of file.flow.field(value, name)) visit(child, path, [...above, value]);
    }
  };
  for (const value of file.read.values({ call }, source)) visit(value, [], []);
  file.emit(GROUPS, group);
}

function addProcedure(file: FileScan, match: Match): void {
  const resolver = file.read.values(match, 'arg0');
  const middleware = middlewareOf(file, match.call, []).map((call) => ({
    call,
    values: file.read.values({ call }, 'arg0'),
  }));
  const steps = [...middleware.map(({ values }) => values), resolver];
  const notes = metadataOf(file, match.call, []).map((call) => file.idOf(call));
  const method = match.member === 'mutation' ? 'POST' : 'GET';
  file.emit(PROCEDURES, {
    id: file.idOf(match.call),
    route: routeRow(file, '', { ...registrationOf(match, ''), method, steps, notes, rule: RULE }),
    returns: returnsOf(file, resolver, RULE),
    registrations: middleware.flatMap(({ call: { site }, values }) => {
      const handler = file.handlerAt(values, site);
      return handler ? registrationRow(handler, site) : [];
    }),
  });
}

/** The calls that may give metadata along the chain that ends in `call`, first to last. */
function metadataOf(file: FileScan, call: LibraryCall, later: LibraryCall[]): LibraryCall[] {
  const path = file.flow.callees(call).find(isOwn)?.path;
  if (path?.kind !== 'member' || later.includes(call)) return [];
  if (path.name === 'create') return [call];
  const inner = makerOf(path.of.path.kind === 'member' ? path.of.path.of : path.of);
  return [...(inner ? metadataOf(file, inner, [...later, call]) : []), ...(path.name === 'meta' ? [call] : [])];
}

/** The calls that were given middleware along the chain that ends in `call`, first to last. */
function middlewareOf(file: FileScan, call: LibraryCall, later: LibraryCall[]): LibraryCall[] {
  const path = file.flow.callees(call).find(isOwn)?.path;
  if (path?.kind !== 'member' || later.includes(call)) return [];
  const chain = (value: Value): LibraryCall[] => {
    const inner = makerOf(value);
    return inner ? middlewareOf(file, inner, [...later, call]) : [];
  };
  if (!/^(?:use|middleware|unstable_pipe|(?:unstable_)?concat)$/.test(path.name)) return chain(path.of);
  const built = file.read.values({ call }, 'arg0').find(isOwn);
  return [...chain(path.of), ...(built ? chain(built) : [call])];
}
