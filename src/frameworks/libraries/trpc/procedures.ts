// Walks tRPC's routers down to their procedures, and serves each at `<mount>/<dotted.name>`.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import type { Thing, Value } from '../../../flow/core/values.ts';
import type { Match } from '../../engine/calls.ts';
import { fieldNames, fieldValues } from '../../engine/objects.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { registrationOf } from '../../families/routing/routers.ts';
import type { Router } from '../../families/routing/routers.ts';
import { addReturnedResponse } from '../../families/routing/responses.ts';
import { exportsIn } from '../../engine/names/members.ts';
import { RESOLVE } from './context.ts';
import { servedRouters } from './mounts.ts';

export function addProcedures(cx: Recognition): void {
  const byCall = (paths: string): Map<LibraryCall | undefined, Match> =>
    new Map<LibraryCall | undefined, Match>(cx.calls('trpc', paths).map((match) => [match.call, match]));
  const procedures = byCall(RESOLVE);
  const routers = byCall('$root.{router,mergeRouters}');

  /** The routers and records that `value` holds, each with its name. Merged routers have none. */
  const childrenOf = (value: Value): [name: string, child: Value][] => {
    const made = routers.get(callOf(value));
    if (made) return cx.read.values(made, 'arg0..').map((child) => ['', child]);
    const names = value.kind === 'object' ? fieldNames(value) : [];
    return names.flatMap((name) =>
      fieldValues(value, name).map((child): [string, Value] => [name === 'default' ? '' : name, child]),
    );
  };
  const visit = (router: Router, value: Value, names: string[], above: Value[]): void => {
    const procedure = procedures.get(callOf(value));
    if (procedure) return addProcedure(cx, router, procedure, names.filter(Boolean).join('.'));
    if (above.includes(value)) return;
    if (value.kind === 'object')
      pinKeys(cx, value, (child) => procedures.has(callOf(child)) || routers.has(callOf(child)));
    for (const [name, child] of childrenOf(value)) visit(router, child, [...names, name], [...above, value]);
  };

  const served = servedRouters(cx);
  for (const { router, values } of served) for (const value of values) visit(router, value, [], []);
  if (served.some(({ router }) => router.routes.length > 0)) return;
  // Where no adapter is found, the outermost routers are listed without a mount.
  const all = [...routers.values()].flatMap(({ call }) => call.result ?? []);
  const nested = new Set(all.flatMap((value) => childrenOf(value).map(([, child]) => child)));
  for (const value of nested) for (const [, child] of childrenOf(value)) nested.add(child);
  for (const value of all) if (!nested.has(value)) visit(cx.routers.get(value), value, [], []);
}

/** Clients call a procedure by the keys that lead to it. A key is a symbol's name where a module serves as the record. */
function pinKeys(cx: Recognition, record: Thing, isServed: (value: Value) => boolean): void {
  for (const [name, symbol] of exportsIn(cx.flow, record)) {
    if (name !== 'default' && fieldValues(record, name).some(isServed))
      cx.pins.use(symbol, `clients of tRPC call it as "${name}"`);
  }
}

function callOf(value: Value): LibraryCall | undefined {
  return value.kind === 'library' && value.path.kind === 'result' ? value.path.call : undefined;
}

function addProcedure(cx: Recognition, router: Router, match: Match, name: string): void {
  const resolver = cx.read.values(match, 'arg0');
  const steps = [...middlewareOf(cx, match.call, []), resolver];
  const method = match.member === 'mutation' ? 'POST' : 'GET';
  router.routes.push({ ...registrationOf(match, name), method, steps, rule: 'trpc/procedure' });
  addReturnedResponse(cx, resolver, 'trpc/procedure');
}

/** The middleware that was added along the chain of calls that ends in `call`, first to last. */
function middlewareOf(cx: Recognition, call: LibraryCall, later: LibraryCall[]): (readonly Value[])[] {
  const path = call.callees.find((callee) => callee.package === '@trpc/server')?.path;
  if (path?.kind !== 'member' || later.includes(call)) return [];
  const chain = (inner: LibraryCall | undefined): (readonly Value[])[] =>
    inner ? middlewareOf(cx, inner, [...later, call]) : [];
  const earlier = chain(callOf(path.of));
  if (!/^(?:use|middleware|unstable_pipe|(?:unstable_)?concat)$/.test(path.name)) return earlier;
  const given = cx.read.values({ call }, 'arg0');
  const built = given.find((value) => value.kind === 'library' && value.package === '@trpc/server');
  if (built) return [...earlier, ...chain(callOf(built))];
  cx.handler(given, call.site);
  return [...earlier, given];
}
