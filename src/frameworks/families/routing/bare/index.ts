// A handler that is given every request, with no router in front of it.
import type { Frame, LibraryValue, Site } from '../../../../flow/api.ts';
import { makerOf } from '../../../engine/calls.ts';
import type { FileScan } from '../../../engine/file-scan.ts';
import { rowKind } from '../../../engine/findings.ts';
import { joinPaths } from '../labels.ts';
import { libraryOf, ROUTES } from '../router-rows.ts';
import type { RouteRow } from '../router-rows.ts';
import { addRoute, addUse, routeRow, routerOf, useRow } from '../routers.ts';
import type { Route } from '../routers.ts';
import { routersIn } from '../uses.ts';
import { copiesOf, PARTS } from './copies.ts';
import { Run } from './runs.ts';
import type { Role } from './runs.ts';
import { sitesFor, split } from './split.ts';

/** Frameworks whose handler takes a request, and whose routes other rules find. */
const FRAMEWORKS =
  /^(?:react-router|@react-router\/|@remix-run\/|@shopify\/remix|@tanstack\/\w+-start|@trpc\/server|graphql-yoga|@?astro|h3|nitro|@sveltejs\/)/;

/** The project serves requests in this way, so a `Response` that it makes is an answer. */
export const SERVES_BARE = rowKind<true>('routing/serves bare');

/** `route.path` is all that the handler is given, such as `*`. `given` is what its first parameter holds. */
export function addBareHandler(file: FileScan, router: string, route: Omit<Route, 'method'>, given: Role): void {
  const { flow } = file;
  const values = route.steps.at(-1) ?? [];
  const frames = file.handler(values, route.site)?.frames ?? [];
  const [frame] = frames;
  if (!frame) return;
  file.emit(SERVES_BARE, true);
  const all = new Map<Frame, Run>();
  const start = new Run(flow, frame, [given], all);
  const runs = [...all.values()];
  const handsOver = (site: Site): boolean => isHandOver(file, site, all.get(site.frame));
  const handings = runs.flatMap((run) => flow.sites(run.frame)).filter(handsOver);
  // What hands a request to a router runs before each of its routes.
  const inFront = {
    ...route,
    path: '',
    values,
    anyOrder: true,
    phase: -1,
    library: libraryOf(route),
    runs: { ...route.runs, passes: 'always' },
  } as const;
  const parts = frames.length === 1 ? split(flow, start, runs, route.path.includes('*')) : [];
  if (parts.every(({ path, method }) => path === undefined && method === 'ALL')) {
    if (handings.length === 0) return addRoute(file, router, { ...route, method: 'ALL' });
    for (const behind of routersAt(file, handings)) addUse(file, behind, inFront);
    return;
  }
  for (const behind of routersAt(file, handings)) {
    const leading = parts.filter(({ own }) => routersAt(file, own.filter(handsOver)).includes(behind));
    const sites = new Set(leading.flatMap((part) => [...part.sites]));
    if (leading.length > 0)
      file.emit(PARTS, { use: useRow(file, behind, inFront), copies: copiesOf(flow, runs, sites) });
  }
  for (const { path = route.path, method, sites, own } of parts.filter((part) => !part.own.some(handsOver))) {
    const copies = copiesOf(flow, runs, sites);
    const line = own.find((site) => site.frame.fn.unit === route.frame.fn.unit)?.fact.line ?? route.line;
    file.emit(PARTS, { route: routeRow(file, router, { ...route, method, path, line }), copies });
  }
}

/** A route of API Gateway whose handler may serve others too, and tell them apart by the event. */
export function addGatewayRoute(file: FileScan, route: RouteRow, frames: readonly Frame[]): void {
  const [frame] = frames;
  const method = route.method.toUpperCase();
  if (!frame || frames.length > 1 || method === 'ALL') return file.emit(ROUTES, route);
  const all = new Map<Frame, Run>();
  const start = new Run(file.flow, frame, ['event'], all);
  const resource = route.path.includes('*') ? undefined : joinPaths(route.path).replaceAll(/:([\w-]+)/g, '{$1}');
  const copies = copiesOf(file.flow, [...all.values()], sitesFor(start, { method, path: undefined, resource }));
  if (copies.some(({ skipped }) => skipped.length > 0)) file.emit(PARTS, { route, copies });
  else file.emit(ROUTES, route);
}

function routersAt(file: FileScan, handings: Site[]): string[] {
  const callees = handings.flatMap((site) => calleesAt(file, site));
  const routers = callees.flatMap((callee) => routersCalled(file, callee)).map((subject) => routerOf(file, subject));
  const adapters = callees.flatMap((callee) => makerOf(callee) ?? []).map((call) => file.idOf(call));
  return [...new Set([...routers, ...adapters])];
}

function isHandOver(file: FileScan, site: Site, run: Run | undefined): boolean {
  const passesRequest = site.fact.args.some((v) => run?.roleOf(v) === 'request');
  return calleesAt(file, site).some(
    (callee) =>
      routersCalled(file, callee).length > 0 ||
      (FRAMEWORKS.test(callee.package) && (passesRequest || site.fact.text.endsWith('RequestHandler'))),
  );
}

function calleesAt({ flow }: FileScan, site: Site): readonly LibraryValue[] {
  const call = flow.libraryCall(site);
  return call ? flow.callees(call) : [];
}

function routersCalled(file: FileScan, { path }: LibraryValue): ReturnType<typeof routersIn> {
  return path.kind === 'member' && /^(?:fetch|handle)$/.test(path.name) ? routersIn(file, path.of) : [];
}
