// What a scan calls to say that something is done to a router. routes.ts puts the rows together.
import type { LibraryCall, Site, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import { callNumber } from '../../engine/ids.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan, Place } from '../../engine/file-scan.ts';
import type { Subject } from '../../engine/matcher.ts';
import type { Runs } from '../access/task.ts';
import { positionOf } from './order.ts';
import { ADAPTER_RUNS, ADAPTERS, GUESTS, libraryOf, MOUNTS, PREFIXES, ROUTES, USES } from './router-rows.ts';
import type { Coverage, MountRow, Reach, Registered, RouteRow, Step, UseRow } from './router-rows.ts';
import { endpointOf, passesOn, passingStep, stepOf, withRuns } from './steps.ts';

export interface Registration extends Place {
  /** Where its functions were handed over. */
  site?: Site | undefined;
  path: string;
  /** See `Registered.base`. */
  base?: string | undefined;
}

/** A step, and what is known of when it does not run. */
export interface Conditional extends Pick<Step, 'mayRun' | 'except'> {
  values: readonly Value[];
  runs?: Partial<Runs> | undefined;
}

export interface Route extends Registration {
  method: string;
  /** The last is the handler. Each holds the alternatives for one position. */
  steps: (readonly Value[])[];
  /** The phase of each step before the handler. */
  phases?: number[];
  /** When each of those does not run. */
  conditions?: Omit<Conditional, 'values'>[];
  /** How the handler is run, where that is not the usual way. */
  runs?: Partial<Runs> | undefined;
  /** See `RouteRow.notes`. */
  notes?: unknown;
  /** See `ServerRules.fallsThrough`. */
  fallsThrough?: boolean | undefined;
  rule: string;
}

export interface Use extends Registration, Conditional {
  reach?: Reach | undefined;
  anyOrder: boolean;
  isAppended?: boolean;
  phase?: number;
  covers?: Coverage;
  /** It may also be what answers the request. Set to the rule that found it. */
  mayAnswer?: string;
  /** See `Runs.library`. By default it is that rule's. */
  library?: string;
}

export function registrationOf({ frame, line, call }: Match, path: string): Registration {
  return { frame, line, site: call.site, path };
}

/** `router` is `routerAt(…)`, `file.idOf(…)`, or any other text that identifies one. */
export function addRoute(file: FileScan, router: string, route: Route): void {
  file.emit(ROUTES, routeRow(file, router, route));
}

export function routeRow(file: FileScan, router: string, route: Route): RouteRow {
  const { method, steps, phases, conditions, site, rule } = route;
  const middleware = steps.slice(0, -1).map((values, index) => {
    const { mayRun, except, runs = {} } = conditions?.[index] ?? {};
    return { ...withRuns(stepOf(file, values, site, phases?.[index]), runs), mayRun, except, usedAt: usedAt(site) };
  });
  const handler = steps.at(-1) ?? [];
  const endpoint = withRuns(endpointOf(file, handler, site), route.runs ?? {});
  const passing = route.fallsThrough ? passingStep(file, handler, site) : undefined;
  return { ...registered(file, router, route), method, middleware, endpoint, rule, passing, notes: route.notes };
}

export function usedAt(site: Site | undefined): Step['usedAt'] {
  return site && [site.frame.id, callNumber(site)];
}

export function addUse(file: FileScan, router: string, use: Use): void {
  file.emit(USES, useRow(file, router, use));
}

export function useRow(file: FileScan, router: string, use: Use): UseRow {
  const { values, site, phase, anyOrder, reach, mayRun, except, covers = 'under', mayAnswer: rule } = use;
  const library = use.library ?? (rule === undefined ? undefined : libraryOf({ rule }));
  const step = {
    ...withRuns(stepOf(file, values, site, phase), { library, ...use.runs }),
    mayRun,
    except,
    usedAt: usedAt(site),
  };
  const mayAnswer = rule !== undefined && step.handler !== undefined;
  const endpoint = mayAnswer && !passesOn(file, values) ? endpointOf(file, values, site) : undefined;
  const alone = mayAnswer ? { rule, endpoint } : undefined;
  return { ...registered(file, router, use), step, covers, anyOrder, isAppended: use.isAppended, reach, alone };
}

/** Serves `child` under `at.path` of `parent`. */
export function addMount(
  file: FileScan,
  parent: string,
  child: string,
  at: Registration & Pick<MountRow, 'scope'>,
  derived = false,
): void {
  file.emit(MOUNTS, { ...registered(file, parent, at), child, derived, scope: at.scope });
}

/** `call` wraps a router in a handler, for a host to serve. Returns that router, which has `prefixes` if no host does. */
export function addAdapter(file: FileScan, call: LibraryCall, prefixes: string[]): string {
  const router = file.idOf(call);
  file.emit(ADAPTERS, { router, prefixes });
  file.emit(ADAPTER_RUNS, { router, clone: call.site.frame.id });
  return router;
}

/** Finds where the file calls a handler that one of `adapters` made. */
export function addAdapterRuns(file: FileScan, library: string, adapters: string[]): void {
  for (const { call, frame } of file.calls(
    library,
    adapters.map((path) => `${path}()`),
  )) {
    for (const maker of file.flow.callees(call).flatMap((callee) => makerOf(callee) ?? []))
      file.emit(ADAPTER_RUNS, { router: file.idOf(maker), clone: frame.id });
  }
}

/** `call` gives `host` a plugin. If another library's rule finds that it is an adapter, it is mounted there. */
export function addGuest(file: FileScan, host: string, call: LibraryCall, at: Registration): void {
  file.emit(GUESTS, { ...registered(file, host, at), child: file.idOf(call), derived: false });
}

export function setPrefixes(file: FileScan, router: string, prefixes: string[]): void {
  if (prefixes.length > 0) file.emit(PREFIXES, { router, prefixes, replaces: true });
}

/** Routers that only a declared type gives are kept apart by file, so that one's middleware does not guard another's routes. */
export function routerAt(file: FileScan, { subject, frame }: Match): string {
  return subject?.declared && !subject.rule.nested ? `in ${frame.fn.unit.path}` : routerOf(file, subject);
}

/** Also emits how the router was made: its prefixes, and the router that it is nested in. */
export function routerOf(file: FileScan, subject: Subject | undefined): string {
  if (!subject) return 'none';
  const router = file.idOf(subject);
  const prefixes = file.read.ownNames(subject);
  if (prefixes.length > 0) file.emit(PREFIXES, { router, prefixes, replaces: false });
  const { call, subject: parent } = subject.hit;
  if (subject.rule.nested && parent && call) {
    const { site } = call;
    addMount(file, routerOf(file, parent), router, { frame: site.frame, line: site.fact.line, site, path: '' }, true);
  }
  return router;
}

export function registered({ flow }: FileScan, router: string, at: Registration): Registered {
  const { frame, line, site, path, base } = at;
  const { id: symbol, unit } = frame.fn;
  const position = site ? positionOf(flow, site) : [];
  return { router, path, base, file: unit.path, line, clone: frame.id, symbol, position };
}
