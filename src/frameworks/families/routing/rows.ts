// Applies the rows that describe routers to one file: `routes`, `uses`, `auth` and `server`.
import type { Value } from '../../../flow/api.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Project } from '../../engine/findings.ts';
import type { Library } from '../../engine/library.ts';
import type { Subject } from '../../engine/matcher.ts';
import { listOf, parsePath } from '../../engine/paths.ts';
import { appliers } from '../../engine/rows.ts';
import type { Applier } from '../../engine/rows.ts';
import { addWebResponse, WEB_RESPONSES } from './responses.ts';
import type { Coverage } from './router-rows.ts';
import { addMount, addRoute, addUse, registrationOf, routerAt, routerOf, setPrefixes } from './routers.ts';
import type { ServerRoute, ServerUse } from './server.ts';

/** Middleware with this many parameters takes an error first, and runs only when there is one. */
const ERROR_HANDLER_PARAMETERS = 4;

export function routingAppliers(library: Library): Applier[] {
  const { name, routes, uses, auth, server = {} } = library;
  const at = (call: string | string[] | undefined, apply: Applier['apply']): Applier[] =>
    call === undefined ? [] : [{ library: name, rule: { call }, apply }];
  return [
    ...appliers(name, 'routes', routes, (file, rule, match, id) => applyRoute(file, library, rule, match, id)),
    ...appliers(name, 'uses', uses, applyUse),
    // A check counts when a route reaches it. Here it is only matched, so that it is not reported as unmodelled.
    ...appliers(name, 'auth', auth, () => {}),
    ...at(server.parameter, applyParameter),
    ...at(server.prefix, (file, match) => setPrefixes(file, routerAt(file, match), file.read.texts(match, '{arg0}'))),
    ...at(server.webResponses ? WEB_RESPONSES : undefined, (file, match) => addWebResponse(file, match, name)),
  ];
}

function applyRoute(file: FileScan, library: Library, rule: ServerRoute, match: Match, id: string): void {
  const steps = stepsAt(file, rule, match);
  if (steps.length === 0) return;
  for (const method of file.read.texts(match, rule.method)) {
    for (const path of pathsAt(file, library, rule, match))
      addRoute(file, routerAt(file, match), { ...registrationOf(match, path), steps, method, rule: id });
  }
}

function stepsAt({ read }: FileScan, { handlers, handler }: ServerRoute, match: Match): (readonly Value[])[] {
  const steps = read.slots(match, handlers).filter((slot) => slot.some(mayBeFunction));
  if (handler !== undefined) return [...steps, read.values(match, handler)];
  // A route whose handler cannot be followed is still a route, and its last middleware is not its handler.
  const [, first] = /^arg(\d+)\.\.$/.exec(listOf(handlers).at(-1) ?? '') ?? [];
  const { cells, spread } = match.call.args;
  const isLost = first && !spread && cells.length > Number(first) && read.values(match, 'arg-1').length === 0;
  return isLost ? [...steps, []] : steps;
}

function pathsAt(file: FileScan, library: Library, rule: ServerRoute, match: Match): string[] {
  if (!rule.chained) {
    const paths = file.read.texts(match, rule.path);
    return rule.braces ? paths.map((path) => path.replaceAll(/\{(\w+)\}/g, ':$1')) : paths;
  }
  const { frame, fact } = match.call.site;
  const before = file.flow.sites(frame).find((site) => site.fact !== fact && site.fact.result === fact.receiver);
  if (!before || !file.handler(file.read.values(match, 'arg-1'))) return [];
  const paths = (library.routes ?? []).flatMap((other) =>
    file
      .matchesAt(file.flow.libraryCall(before), library.name, other.call, other)
      .flatMap((earlier) => pathsAt(file, library, other, earlier)),
  );
  return [...new Set(paths)];
}

function mayBeFunction({ kind }: Value): boolean {
  return kind === 'closure' || kind === 'native' || kind === 'library';
}

/** The sorts that routes or middleware are added to. */
function routerSorts({ libraries }: Project): string[] {
  const roots = libraries.flatMap(({ name, routes = [], uses = [] }) =>
    [...routes, ...uses].flatMap(({ call }) => listOf(call).map((path) => parsePath(name, path).root)),
  );
  return [...new Set(roots.flatMap((root) => (root.kind === 'sort' ? root.sort : [])))];
}

function routersIn(file: FileScan, value: Value): Subject[] {
  return value.kind === 'library'
    ? file.derived(routerSorts).flatMap((sort) => file.matcher.subjects(value, sort))
    : [];
}

function applyUse(file: FileScan, rule: ServerUse, match: Match, id: string): void {
  const { read } = file;
  const owners = rule.on ? read.values(match, rule.on).flatMap((value) => routersIn(file, value)) : [];
  const paths = rule.path ? read.texts(match, rule.path) : [];
  const slots = read.slots(match, rule.values);
  // In `use(router)` the argument that could be a path is the router, whose name is its own prefix.
  const hasPath =
    rule.path?.startsWith('{arg0') !== true || read.values(match, 'arg0').some(({ kind }) => kind === 'string');
  for (const parent of rule.on ? owners.map((owner) => routerOf(file, owner)) : [routerAt(file, match)]) {
    for (const path of hasPath && paths.length > 0 ? paths : ['']) {
      const at = registrationOf(match, path);
      for (const slot of slots) {
        const children = slot.flatMap((value) => routersIn(file, value));
        for (const child of new Set(children)) if (!child.declared) addMount(file, parent, routerOf(file, child), at);
        const values = slot.filter((value) => mayBeFunction(value) && routersIn(file, value).length === 0);
        if (values.length === 0 || (children.length > 0 && !file.handler(values))) continue;
        const covers = coverageOf(file, rule, path, values);
        addUse(file, parent, { ...at, values, covers, anyOrder: rule.anyOrder === true, mayAnswer: id });
      }
    }
  }
}

function coverageOf({ flow }: FileScan, { wholePath }: ServerUse, path: string, values: Value[]): Coverage {
  if (wholePath && path !== '' && !path.includes('*')) return 'exact';
  const closures = values.flatMap((value) => flow.closures(value));
  return closures.some(({ fn }) => fn.facts.parameters === ERROR_HANDLER_PARAMETERS) ? 'none' : 'under';
}

function applyParameter(file: FileScan, match: Match): void {
  const use = { ...registrationOf(match, ''), values: file.read.values(match, 'arg1'), anyOrder: true };
  for (const parameter of file.read.texts(match, '{arg0}'))
    addUse(file, routerAt(file, match), { ...use, covers: { parameter } });
}
