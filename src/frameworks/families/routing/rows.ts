// Applies the rows that describe routers to one file: `routes`, `uses`, `auth` and `server`.
import type { AuthRule } from '../../../model/rules.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Library } from '../../engine/library.ts';
import { listOf } from '../../engine/paths.ts';
import { appliers } from '../../engine/rows.ts';
import type { Applier } from '../../engine/rows.ts';
import type { Slot } from '../../engine/sources.ts';
import type { CallRow } from '../access/rules.ts';
import { pathAround } from './bare/patterns.ts';
import { addWebResponse, WEB_RESPONSES } from './responses.ts';
import { addRoute, addUse, registrationOf, routerAt, setPrefixes } from './routers.ts';
import type { ServerRoute } from './server.ts';
import { passingStep } from './steps.ts';
import { applyUse, mayBeFunction, uncombined } from './uses.ts';

export function routingAppliers(library: Library): Applier[] {
  const { name, routes, uses, auth, access, server = {} } = library;
  const at = (call: string | string[] | undefined, apply: Applier['apply']): Applier[] =>
    call === undefined ? [] : [{ library: name, rule: { call }, apply }];
  return [
    ...appliers(name, 'routes', routes, (file, rule, match, id) => applyRoute(file, library, rule, match, id)),
    ...appliers(name, 'uses', uses, (file, rule, match, id) => applyUse(file, library, rule, match, id)),
    // A check counts when a route reaches it. Here it is only matched, so that it is not reported as unmodelled.
    ...appliers(
      name,
      'auth',
      [...(auth ?? []), ...(access?.calls ?? [])].filter(isAboutCredentials).map(({ call }) => ({ call })),
      () => {},
    ),
    ...at(server.parameter, (file, match) => applyParameter(file, library, match)),
    ...at(server.prefix, (file, match) => setPrefixes(file, routerAt(file, match), file.read.texts(match, '{arg0}'))),
    ...at(server.webResponses ? WEB_RESPONSES : undefined, (file, match) => addWebResponse(file, match, name)),
  ];
}

/** A row that only says what a call gives leaves open what else it does. */
function isAboutCredentials(row: CallRow | AuthRule): boolean {
  return 'authentication' in row || 'refuses' in row || 'middleware' in row;
}

function applyRoute(file: FileScan, library: Library, rule: ServerRoute, match: Match, id: string): void {
  const slots = stepsAt(file, rule, match);
  if (slots.length === 0) return;
  const conditions = slots.slice(0, -1).flatMap((values) => uncombined(file, library, values));
  const steps = [...conditions.map(({ values }) => values), ...slots.slice(-1)];
  const route = { steps, conditions, fallsThrough: library.server?.fallsThrough, rule: id };
  const paths = pathsAt(file, library, rule, match);
  for (const method of file.read.texts(match, rule.method)) {
    for (const path of paths.length > 0 ? paths : pathsOfExpression(file, rule, match, slots.at(-1) ?? []))
      addRoute(file, routerAt(file, match), { ...registrationOf(match, path), ...route, method });
  }
}

/** The path may take more requests than the expression does, so a handler that passes them on would guard too many. */
function pathsOfExpression(file: FileScan, rule: ServerRoute, { call: { site } }: Match, handler: Slot): string[] {
  const expression = rule.path === '{arg0}' ? site.fact.pattern : undefined;
  return expression === undefined || passingStep(file, handler, site) ? [] : [pathAround(expression)];
}

function stepsAt({ read }: FileScan, { handlers, handler }: ServerRoute, match: Match): Slot[] {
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

function applyParameter(file: FileScan, { name, access }: Library, match: Match): void {
  const runs = { library: name, protocol: access?.steps?.['parameter'] && 'parameter' };
  const use = { ...registrationOf(match, ''), values: file.read.values(match, 'arg1'), anyOrder: true };
  for (const parameter of file.read.texts(match, '{arg0}'))
    addUse(file, routerAt(file, match), { ...use, runs, covers: { parameter } });
}
