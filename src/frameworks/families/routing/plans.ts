// Where each route is served, and what its evaluation is asked there. It follows from rows alone.
import { isEqual } from '../../../flow/api.ts';
import type { Middleware } from '../../../model/behaviour.ts';
import { addTo, cached, groupBy } from '../../../model/collections.ts';
import type { HandlerRow } from '../../engine/findings.ts';
import type { Runs, Task, TaskStep } from '../access/task.ts';
import { matchesWhole } from './coverage.ts';
import { depthOf, expandPath, httpMethod, middlewareName } from './labels.ts';
import { foldPlacements } from './placements.ts';
import type { Folded } from './placements.ts';
import { AFTER_HANDLER, libraryOf, WEBSOCKET } from './router-rows.ts';
import type { DelegateRow, Endpoint, RouteRow, Step } from './router-rows.ts';
import type { PlacedUse, Placement, Router, RouterTree } from './tree.ts';

/** A route under one of its mounts. */
export interface Served {
  method: string;
  steps: Step[];
  middleware: Middleware[];
  handler: HandlerRow;
  /** One for each path. */
  tasks: Task[];
}

export interface Plan {
  route: RouteRow;
  /** The routers' middleware that may run for it. */
  applied: Step[];
  served: Served[];
}

export class Planner {
  private readonly tree: RouterTree;
  private readonly delegates: Map<string, DelegateRow[]>;
  private readonly plans = new Map<RouteRow, Plan>();

  /** Takes over the plans of `last`, the last link's, for the routes whose rows and routers are as they were. */
  constructor(tree: RouterTree, delegates: readonly DelegateRow[], last: Planner | undefined) {
    this.tree = tree;
    this.delegates = groupBy(delegates, ({ madeBy }) => madeBy);
    if (!last || !isEqual([...last.delegates], [...this.delegates])) return;
    for (const { routes } of unchangedRouters(last.tree, tree)) {
      for (const route of routes) {
        const plan = last.plans.get(route);
        if (plan) this.plans.set(route, plan);
      }
    }
  }

  /** For one of the router's own routes. */
  planOf(router: Router, route: RouteRow): Plan {
    return cached(this.plans, route, () => this.plan(router, route));
  }

  plan(router: Router, route: RouteRow): Plan {
    const method = route.method === WEBSOCKET ? WEBSOCKET : httpMethod(route.method);
    const placements = method
      ? this.tree.place(router, route, { method, path: route.path, below: depthOf(route.path), uses: [] })
      : [];
    const applied = placements.flatMap(({ uses }) => withoutErrorHandlers(uses));
    return { route, applied, served: foldPlacements(placements).map((placed) => this.serve(route, placed)) };
  }

  /** For its handler without any middleware. */
  bareTask(route: RouteRow): Task {
    const [method, path = '/'] = [httpMethod(route.method) ?? 'ALL', expandPath(route.path)[0]];
    return this.taskOf(route, [], { method, path, below: depthOf(route.path), uses: [] }, []);
  }

  private serve(route: RouteRow, placed: Folded): Served {
    const { endpoint } = route;
    const { method } = placed;
    const before = stepsOf(route, placed);
    const steps = withoutErrorHandlers(before);
    const handlers = [endpoint.handler ?? [], this.delegated(endpoint, method)].flat();
    // Of the many callbacks that a library's handler may run, none is the handler.
    const named =
      endpoint.handler ?? (new Set(handlers.map(({ symbol }) => symbol)).size === 1 ? handlers[0] : undefined);
    const handler = { symbol: named?.symbol ?? route.symbol, clones: handlers.flatMap(({ clones }) => clones) };
    const middleware = steps.map((step) => ({ name: step.name, clones: this.clonesOf(step) }));
    const tasks = expandPath(placed.path).map((path) =>
      this.taskOf(route, before, { ...placed, path }, handler.clones),
    );
    return { method, steps, middleware, handler, tasks };
  }

  private taskOf(route: RouteRow, before: PlacedUse[], placed: Folded, clones: number[]): Task {
    const { endpoint, file, line, notes } = route;
    const { path, servedAt, extra } = placed;
    const depth = depthOf(path);
    const mountDepth = (below: number): number => Math.max(0, depth - below);
    const steps = before.map(({ step, isSure, below, isForErrors }): TaskStep => ({
      name: step.name,
      clones: this.clonesOf(step),
      runs: this.runsOf(step),
      mayRun: !isSure,
      isExtra: extra?.has(step),
      isForErrors,
      usedAt: step.usedAt,
      isAfter: step.phase >= AFTER_HANDLER,
      mountDepth: mountDepth(below),
    }));
    const symbol = endpoint.handler?.symbol ?? route.symbol;
    const name = endpoint.handler ? middlewareName(symbol) : 'the handler';
    const handler = { name, runs: this.runsOf(endpoint), clones, mountDepth: mountDepth(placed.below) };
    const method = placed.method === WEBSOCKET ? 'GET' : placed.method;
    return { method, path, file, line, library: libraryOf(route), symbol, steps, handler, servedAt, notes };
  }

  private runsOf(step: Step | Endpoint): Runs {
    const { runs } = step;
    const says = runs.says ?? this.delegatesOf(step).find((it) => it.authentication)?.authentication;
    return says === runs.says ? runs : { ...runs, says };
  }

  private clonesOf(step: Step): number[] {
    return step.handler?.clones ?? [...new Set(this.delegated(step).flatMap((handler) => handler.clones))];
  }

  private delegated(step: Step | Endpoint, method?: string): HandlerRow[] {
    const all = this.delegatesOf(step).filter(
      (it) => it.method === undefined || it.method === method || method === 'ALL',
    );
    return all.flatMap(({ handler }) => handler ?? []);
  }

  private delegatesOf({ madeBy }: Step | Endpoint): DelegateRow[] {
    return madeBy.flatMap((call) => this.delegates.get(call) ?? []);
  }
}

/** Those that are as they were but for their routes, as are all the routers above them. */
function unchangedRouters(before: RouterTree, now: RouterTree): Router[] {
  const old = new Map(before.all().map((router) => [router.id, router]));
  const children = new Map<string, Router[]>();
  for (const child of now.all()) for (const { router } of child.mounts) addTo(children, router, child);
  const changed = new Set(now.all().filter((router) => !isAlike(old.get(router.id), router)));
  for (const { id } of changed) for (const child of children.get(id) ?? []) changed.add(child);
  return now.all().filter((router) => !changed.has(router));
}

/** Steps are told apart by identity, so equal ones are not enough. */
function isAlike(old: Router | undefined, { prefixes, uses, mounts }: Router): boolean {
  if (!old || !isEqual([old.prefixes, old.uses, old.mounts], [prefixes, uses, mounts])) return false;
  return uses.every(({ step }, index) => step === old.uses[index]?.step);
}

function withoutErrorHandlers(uses: PlacedUse[]): Step[] {
  return uses.filter(({ isForErrors }) => !isForErrors).map(({ step }) => step);
}

/** What runs for a route besides its handler, in order. */
function stepsOf(route: RouteRow, { path, uses, below: ownDepth }: Placement): PlacedUse[] {
  // A step that comes from another router may arrive by several ways, and may be the route's router's own.
  const once = uses.filter(({ step, isLifted }, index) =>
    isLifted ? !uses.some((it, at) => it.step === step && (at < index || !it.isLifted)) : true,
  );
  return [...once, ...route.middleware.map((step) => ({ step, isSure: true, below: ownDepth }))]
    .filter(({ step }) => !step.except?.some((pattern) => matchesWhole(pattern, path)))
    .map((it) => (it.step.mayRun || it.step.isBeside ? { ...it, isSure: false } : it))
    .toSorted((a, b) => a.step.phase - b.step.phase);
}
