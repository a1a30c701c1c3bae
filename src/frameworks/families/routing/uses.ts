// Applies a library's `uses` rows: which arguments are the path, the routers to mount and the middleware.
import type { Value } from '../../../flow/api.ts';
import { makerOf, memberName } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Project } from '../../engine/findings.ts';
import type { Library } from '../../engine/library.ts';
import type { Subject } from '../../engine/matcher.ts';
import { listOf, parsePath, qualify } from '../../engine/paths.ts';
import type { Coverage } from './router-rows.ts';
import { addMount, addUse, registrationOf, routerAt, routerOf } from './routers.ts';
import type { Conditional } from './routers.ts';
import type { ServerUse } from './server.ts';
import { ERROR_HANDLER_PARAMETERS } from './steps.ts';

/** What a path that comes out of a library is read from, is called, or is made by. */
const PATH_NAME = /^(?:env|get|getOrThrow|join|resolve|toString)$|(?:path|url|prefix|base|root|endpoint)$/i;

export function applyUse(file: FileScan, library: Library, rule: ServerUse, match: Match, id: string): void {
  const { read } = file;
  const owners = rule.on ? read.values(match, rule.on).flatMap((value) => routersIn(file, value)) : [];
  const paths = rule.path ? read.texts(match, rule.path) : [];
  const isFirst = rule.path?.startsWith('{arg0') === true;
  // In `use(router)` the argument that could be a path is the router, whose name is its own prefix.
  const hasPath = !isFirst || read.values(match, 'arg0').some(({ kind }) => kind === 'string');
  const expression = isFirst ? match.call.site.fact.pattern : undefined;
  const base = isFirst && !hasPath && expression === undefined ? unknownPath(file, match) : undefined;
  const given = isFirst ? read.values(match, 'arg0').filter((value) => isPath(file, value)) : [];
  const slots = read.slots(match, rule.values).map((slot) => slot.filter((value) => !given.includes(value)));
  const reach = library.server?.fallsThrough ? 'path' : undefined;
  for (const parent of rule.on ? owners.map((owner) => routerOf(file, owner)) : [routerAt(file, match)]) {
    for (const path of hasPath && paths.length > 0 ? paths : ['']) {
      const at = { ...registrationOf(match, path), base };
      for (const slot of slots) {
        const children = slot.flatMap((value) => routersIn(file, value));
        for (const child of new Set(children)) if (!child.declared) addMount(file, parent, routerOf(file, child), at);
        const values = slot.filter((value) => mayBeFunction(value) && routersIn(file, value).length === 0);
        if (values.length === 0 || (children.length > 0 && !file.handler(values))) continue;
        const covers = coverageOf(file, rule, path, expression, values);
        for (const step of uncombined(file, library, values))
          addUse(file, parent, { ...at, ...step, covers, reach, anyOrder: rule.anyOrder === true, mayAnswer: id });
      }
    }
  }
}

/** The steps that a slot stands for, which are several where a library's call combines middleware. */
export function uncombined(file: FileScan, library: Library, values: readonly Value[]): Conditional[] {
  const { name, server: { except, some } = {} } = library;
  const maker = values.length === 1 && (except ?? some) ? makerOf(values[0]) : undefined;
  const within = (match: Match, source: string): Conditional[] =>
    file.read.slots(match, source).flatMap((slot) => uncombined(file, library, slot));
  const [excepting] = file.matchesAt(maker, name, except);
  if (excepting) {
    const conditions = file.read.values(excepting, 'arg0');
    const isKnown = conditions.length > 0 && conditions.every(({ kind }) => kind === 'string');
    const steps = within(excepting, 'arg1..');
    if (!isKnown) return runBy(file, values, steps);
    return steps.map((step) => ({ ...step, except: [...(step.except ?? []), ...file.flow.texts(conditions)] }));
  }
  const [choosing] = file.matchesAt(maker, name, some);
  return choosing ? runBy(file, values, within(choosing, 'arg0..')) : [{ values }];
}

/** Steps that a library's middleware chooses among. All are listed, and that middleware is followed in place of the last. */
export function runBy(file: FileScan, middleware: readonly Value[], steps: Conditional[]): Conditional[] {
  const runs = { values: middleware.map((value) => file.idOf(value)), says: undefined };
  return steps.map(({ values }, index) => ({ values, runs: index === steps.length - 1 ? runs : { says: 'none' } }));
}

export function mayBeFunction({ kind }: Value): boolean {
  return kind === 'closure' || kind === 'native' || kind === 'library';
}

export function routersIn(file: FileScan, value: Value): Subject[] {
  return value.kind === 'library'
    ? file.derived(routerSorts).flatMap((sort) => file.matcher.subjects(value, sort))
    : [];
}

/** The sorts that routes or middleware are added to. */
function routerSorts({ libraries }: Project): string[] {
  const sorts = libraries.flatMap(({ name, routes = [], uses = [], server }: Library) => [
    ...[...routes, ...uses]
      .flatMap(({ call }) => listOf(call).map((path) => parsePath(name, path).root))
      .flatMap((root) => (root.kind === 'sort' ? root.sort : [])),
    ...listOf(server?.router).map((sort) => qualify(name, sort)),
  ]);
  return [...new Set(sorts)];
}

/** What identifies the first argument, if that is a path which is known only at run time. */
function unknownPath(file: FileScan, match: Match): string | undefined {
  const { site, args } = match.call;
  if (args.cells.length === 0 || (args.cells.length === 1 && !args.spread)) return undefined;
  // An empty list of middleware is no path.
  const values = file.flow.values(args.cells[0]);
  if (!values.every((value) => isPath(file, value))) return undefined;
  return values[0] ? file.idOf(values[0]) : `${site.frame.id} ${site.fact.args[0]}`;
}

function isPath(file: FileScan, value: Value): boolean {
  if (value.kind !== 'library') return false;
  const { path } = value;
  if (path.kind === 'member') return PATH_NAME.test(path.name) || memberName(path.of) === 'env';
  if (path.kind !== 'result' || file.flow.closures(value).length > 0 || routersIn(file, value).length > 0) return false;
  return file.flow.callees(path.call).some((callee) => isPath(file, callee));
}

function coverageOf(
  { flow }: FileScan,
  { wholePath }: ServerUse,
  path: string,
  expression: string | undefined,
  values: Value[],
): Coverage {
  if (wholePath && path !== '') return 'exact';
  const closures = values.flatMap((value) => flow.closures(value));
  if (closures.some(({ fn }) => fn.facts.parameters === ERROR_HANDLER_PARAMETERS)) return 'none';
  return expression === undefined ? 'under' : { expression };
}
