// Gathers the rows of each router, and finds where a route is served and what runs before it.
//
// A router is only an id, and each row has the chain of calls that led to it. Full paths come from walking the mounts,
// and middleware is sorted by those chains. QUERY and the WebDAV methods are routes. A base path from the environment
// takes its default, or is left out.
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { runsFor } from './coverage.ts';
import { depthOf, httpMethod, joinPaths, middlewareName, plainPaths } from './labels.ts';
import { compareOrder, justAfter } from './order.ts';
import { servedAt, spreadUses } from './reach.ts';
import {
  ADAPTER_RUNS,
  ADAPTERS,
  BORROWED,
  GUESTS,
  libraryOf,
  MOUNTS,
  PREFIXES,
  PROMOTIONS,
  ROUTES,
  USES,
} from './router-rows.ts';
import type { AdapterRow, Endpoint, MountRow, Registered, RouteRow, Step, UseRow } from './router-rows.ts';
import type { Position } from './order.ts';
import { withRuns } from './steps.ts';

/** A router that is mounted in more ways than this is mounted in a cycle or by mistake of the analysis. */
const MAX_PLACEMENTS = 32;
/** The end of a host's path that an adapter fills in. */
const ADAPTED_PART = /(?:\/:\w+[*+]?|\/?\*\w*|\{\/\*\w*\})$/;

/** An adapter that answers at one path. A host's handler that runs it is a step of its routes. */
export const ENDPOINTS = rowKind<{ router: string; path: string }>('routing/endpoints');

export interface Router {
  id: string;
  prefixes: string[];
  routes: RouteRow[];
  uses: UseRow[];
  /** Where it is served. */
  mounts: MountRow[];
}

export interface PlacedUse {
  step: Step;
  /** It is not sure if it may or may not run. */
  isSure: boolean;
  isLifted?: boolean;
  /** How many of the path's segments are below its mount. */
  below: number;
  /** It runs only after an error, and so is not listed among the route's middleware. */
  isForErrors?: boolean | undefined;
}

/** A route as it is seen from one router. */
export interface Placement {
  method: string;
  path: string;
  /** How many of the path's segments are below the mount of the route's router. */
  below: number;
  /** The calls that register it and its mounts. */
  servedAt?: Position;
  /** Outermost first, each router's in the order in which they were registered. */
  uses: PlacedUse[];
}

export class RouterTree {
  private readonly routers = new Map<string, Router>();

  constructor(found: Join) {
    for (const route of found.rows(ROUTES)) this.get(route.router).routes.push(route);
    // Where nothing says which registration runs first, the one that is fewer calls away from a file's top level does.
    const uses = found.rows(USES).toSorted((a, b) => a.position.length - b.position.length);
    for (const use of uses) this.get(use.router).uses.push(use);
    for (const mount of found.rows(MOUNTS)) {
      const { mounts } = this.get(mount.child);
      // Every file that uses a derived router says where it comes from.
      if (!mount.derived || !mounts.some(({ derived }) => derived)) mounts.push(mount);
    }
    const prefixes = found.rows(PREFIXES).toSorted((a, b) => Number(a.replaces) - Number(b.replaces));
    for (const row of prefixes) this.get(row.router).prefixes = row.prefixes;
    for (const { router, from } of found.rows(BORROWED))
      this.get(router).uses.unshift(...from.flatMap((id) => this.get(id).uses));
    for (const adapter of found.rows(ADAPTERS)) {
      const runs = found.rows(ADAPTER_RUNS).filter(({ router }) => router === adapter.router);
      const endpoint = found.rows(ENDPOINTS).find(({ router }) => router === adapter.router);
      for (const guest of found.rows(GUESTS).filter(({ child }) => child === adapter.router))
        this.get(adapter.router).mounts.push(
          endpoint ? { ...guest, path: joinPaths(guest.path, endpoint.path) } : guest,
        );
      this.mountAdapter(adapter, new Set(runs.map(({ clone }) => clone)), endpoint?.path);
    }
    for (const router of this.all()) router.uses.push(...router.routes.flatMap(usesOfPassing));
    // A router may have nothing but mounts.
    for (const { router } of this.all().flatMap(({ mounts }) => mounts)) this.get(router);
    spreadUses(this.all(), found.rows(PROMOTIONS));
  }

  all(): Router[] {
    return [...this.routers.values()];
  }

  /** `inner` is relative to `router`, and was registered on it by `at`. */
  place(router: Router, at: Registered, inner: Placement, below: string[] = []): Placement[] {
    if (below.includes(router.id)) return [];
    const parents = servedAt(router);
    const isLate = (use: UseRow): boolean => use.isAppended === true && compareOrder(use, at) > 0;
    const [early, late] = [router.uses.filter((use) => !isLate(use)), router.uses.filter(isLate)];
    const own = { ...inner, servedAt: [...(inner.servedAt ?? []), ...at.position] };
    return plainPaths(inner.path)
      .flatMap((relative) => {
        const running = (some: UseRow[]): Placement['uses'] => usesBefore(some, at, { ...inner, path: relative });
        const uses = [...running(early), ...inner.uses, ...running(late)];
        const here = router.prefixes.flatMap(plainPaths).map((prefix) => joinPaths(prefix, relative));
        if (parents.length === 0) return here.map((path) => ({ ...own, path, uses }));
        return parents.flatMap((mount) =>
          plainPaths(mount.path)
            .flatMap((start) => here.map((path) => joinPaths(start, path)))
            .flatMap((path) => {
              // What `route(path)` makes is no mount, so its path stays part of the request's.
              const kept = mount.derived && below.length === 0 ? depthOf(path) - depthOf(relative) : 0;
              const outer = lowered({ ...own, path, uses }, kept);
              return this.place(this.get(mount.router), mount, outer, [...below, router.id]);
            }),
        );
      })
      .slice(0, MAX_PLACEMENTS);
  }

  private get(id: string): Router {
    let router = this.routers.get(id);
    if (!router) this.routers.set(id, (router = { id, prefixes: [''], routes: [], uses: [], mounts: [] }));
    return router;
  }

  /** Replaces the middleware and routes that are the adapter, or run it in one of `runs`, by mounts of its router. */
  private mountAdapter({ router: child, prefixes }: AdapterRow, runs: Set<number>, ownPath: string | undefined): void {
    const isAdapter = (step: Step | Endpoint): boolean =>
      step.madeBy.includes(child) || clonesOf(step).some((clone) => runs.has(clone));
    const adapted = this.get(child);
    for (const host of this.all().filter((router) => router !== adapted)) {
      const uses = host.uses.filter(({ step }) => isAdapter(step));
      const routes = host.routes.filter(({ endpoint }) => isAdapter(endpoint));
      for (const at of [...uses, ...routes]) {
        const given = joinPaths(at.path).replace(ADAPTED_PART, '');
        const isAnywhere = 'step' in at && given.length <= 1;
        const path = isAnywhere ? (ownPath ?? given) : given;
        const between = this.get(`${child} at ${path} of ${host.id}`);
        if (between.mounts.length > 0) continue;
        // A router in between holds what only this host runs first.
        const inner = { ...at, router: between.id, path: '', base: undefined };
        const use = { ...inner, method: undefined, covers: 'under', anyOrder: true, alone: undefined } as const;
        between.uses.push(...hostSteps(at, ownPath !== undefined).map((step) => ({ ...use, step })));
        between.mounts.push({ ...at, router: host.id, path, child: between.id, derived: false });
        adapted.mounts.push({ ...inner, child, derived: false });
      }
      host.uses = host.uses.filter((use) => !uses.includes(use));
      host.routes = host.routes.filter((route) => !routes.includes(route));
    }
    if (adapted.mounts.length === 0) adapted.prefixes = prefixes;
  }
}

function lowered(placed: Placement, segments: number): Placement {
  const uses = placed.uses.map((use) => ({ ...use, below: use.below + segments }));
  return { ...placed, below: placed.below + segments, uses };
}

/** The middleware of a host's route, and with `withHandler` the project's own function that runs the adapter. */
function hostSteps(at: UseRow | RouteRow, withHandler: boolean): Step[] {
  if ('step' in at) return withHandler && at.step.handler ? [withRuns(at.step, { passes: 'always' })] : [];
  const { handler, registration, runs, frames } = at.endpoint;
  const library = libraryOf(at);
  const middleware = at.middleware.map((step) => withRuns(step, { library }));
  if (!withHandler || !handler) return middleware;
  const own = { name: middlewareName(handler.symbol), handler, registration, madeBy: [], runs, frames, phase: 0 };
  return [...middleware, withRuns(own, { library, passes: 'always' })];
}

/** Its frames where it was handed over, and for any other caller. */
function clonesOf({ handler, frames }: Step | Endpoint): number[] {
  return [...(handler?.clones ?? []), ...frames];
}

function usesBefore(uses: UseRow[], at: Registered, { method, path }: Placement): Placement['uses'] {
  // Where nothing says which comes first, a router's own middleware is taken to, and another's is not.
  const isEarlier = (use: UseRow): boolean => (use.isLifted ? compareOrder(use, at) < 0 : compareOrder(use, at) <= 0);
  return uses
    .filter((use) => use.anyOrder || isEarlier(use))
    .toSorted(compareOrder)
    .flatMap((use) => {
      const isForErrors = use.covers === 'none' && use.step.recovers === true;
      const runs = runsFor(isForErrors ? { ...use, covers: 'under' } : use, { method, path, base: at.base });
      const below = depthOf(path) - (use.covers === 'under' ? depthOf(use.path) : 0);
      return runs === 'no'
        ? []
        : { step: use.step, isSure: runs === 'yes', isLifted: use.isLifted === true, below, isForErrors };
    });
}

/** A route that passes requests on is middleware of the later routes that it matches. */
function usesOfPassing(route: RouteRow): UseRow[] {
  const { router, file, line, clone, symbol, middleware, passing } = route;
  if (!passing) return [];
  const method = httpMethod(route.method);
  // Express's `/admin/*rest` needs one more segment.
  const path = route.path.replace(/(?<=.)\/\*\w+$/, '/:first/*');
  const at = { router, path, file, line, clone, symbol, position: justAfter(route.position) };
  const use = { covers: 'exact', anyOrder: false, reach: 'path', isLifted: true, alone: undefined } as const;
  return [...middleware, passing].map((step) => ({
    ...at,
    ...use,
    step,
    method: method === 'ALL' ? undefined : method,
  }));
}
