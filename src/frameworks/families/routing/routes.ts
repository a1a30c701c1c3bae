// The join of the routing family: gives each route its full paths, its middleware and its authentication.
import type { Middleware } from '../../../model/behaviour.ts';
import { addTo } from '../../../model/collections.ts';
import { REGISTRATIONS } from '../../engine/findings.ts';
import type { HandlerRow, Join } from '../../engine/findings.ts';
import type { Runs, TaskStep, Verdict } from '../access/task.ts';
import { matchesWhole } from './coverage.ts';
import { depthOf, expandPath, httpMethod, isUnder, isWebhook, joinPaths, middlewareName } from './labels.ts';
import { foldPlacements } from './placements.ts';
import type { Folded } from './placements.ts';
import { endsInAnswer, responsesOf } from './responses.ts';
import { AFTER_HANDLER, DELEGATES, libraryOf, WEBSOCKET } from './router-rows.ts';
import type { DelegateRow, Endpoint, RouteRow, Step, UseRow } from './router-rows.ts';
import { RouterTree } from './tree.ts';
import type { PlacedUse, Placement, Router } from './tree.ts';

export function joinRoutes(found: Join): void {
  new Assembly(found).run();
}

class Assembly {
  private readonly found: Join;
  private readonly tree: RouterTree;
  private readonly delegates = new Map<string, DelegateRow[]>();
  private readonly applied = new Set<Step>();
  private readonly registered = new Set<Step | Endpoint>();

  constructor(found: Join) {
    this.found = found;
    this.tree = new RouterTree(found);
    for (const delegate of found.rows(DELEGATES)) addTo(this.delegates, delegate.madeBy, delegate);
  }

  run(): void {
    const routers = this.tree.all();
    const routes = routers.flatMap((router) =>
      router.routes.map((route) => ({ route, at: this.place(router, route) })),
    );
    // A page may ask another route who the client is.
    const isPage = ({ route }: { route: RouteRow }): number => Number(route.rule.endsWith('/page'));
    routes.sort((a, b) => isPage(a) - isPage(b));
    for (const { route, at } of routes) if (!this.isOnlyStep(route)) for (const it of at) this.addEntries(route, it);
    // Middleware that runs for no route answers requests itself. Going backwards, each takes those before it along.
    for (const router of routers) {
      for (const use of router.uses.toReversed()) if (!this.applied.has(use.step)) this.addAlone(router, use, routers);
    }
    for (const { registration } of this.registered) if (registration) this.found.emit(REGISTRATIONS, registration);
  }

  private place(router: Router, route: RouteRow): Folded[] {
    const method = route.method === WEBSOCKET ? WEBSOCKET : httpMethod(route.method);
    const placements = method
      ? this.tree.place(router, route, { method, path: route.path, below: depthOf(route.path), uses: [] })
      : [];
    for (const { uses } of placements)
      for (const { step } of uses.filter((it) => !it.isForErrors)) this.applied.add(step);
    return foldPlacements(placements);
  }

  /** It runs before later routes, and answers nothing itself but to refuse. */
  private isOnlyStep(route: RouteRow): boolean {
    const { passing, method, path } = route;
    if (!passing || !this.applied.has(passing)) return false;
    const responses = responsesOf(this.found, passing);
    if (responses.length === 0 || httpMethod(method) === 'ALL') return true;
    const [asked, first = '/'] = [httpMethod(method) ?? 'ALL', expandPath(path)[0]];
    const { authentication, access } = this.judge(route, [], asked, first, [], { below: depthOf(path) });
    return authentication !== 'none' && !endsInAnswer(responses, passing, access.evidence);
  }

  private addAlone(router: Router, use: UseRow, routers: Router[]): void {
    const { step, alone, file, line } = use;
    if (!alone || !step.handler) return;
    const { rule, endpoint } = alone;
    this.registered.add(step);
    if (endpoint && !isFallback(use, router, routers)) {
      const path = joinPaths(use.path) === '/' ? '*' : use.path;
      const others = router.uses.filter((other) => other !== use);
      const route = { ...use, path, method: 'ALL', middleware: [], endpoint, rule };
      for (const placed of this.place({ ...router, uses: others }, route)) this.addEntries(route, placed);
    } else {
      const label = `middleware ${step.name}`;
      this.found.addEntry({ file, line, category: 'lifecycle_hook', label, handler: step.handler, rule });
    }
  }

  private addEntries(route: RouteRow, placed: Folded): void {
    const { endpoint, file, line, rule } = route;
    const { method } = placed;
    const before = stepsOf(route, placed);
    const steps = before.flatMap(({ step, isForErrors }) => (isForErrors ? [] : step));
    for (const step of [...steps, endpoint]) this.registered.add(step);
    const handlers = [endpoint.handler ?? [], this.delegated(endpoint, method)].flat();
    // Of the many callbacks that a library's handler may run, none is the handler.
    const named =
      endpoint.handler ?? (new Set(handlers.map(({ symbol }) => symbol)).size === 1 ? handlers[0] : undefined);
    const handler = { symbol: named?.symbol ?? route.symbol, clones: handlers.flatMap(({ clones }) => clones) };
    const middleware = steps.map((step) => this.middlewareOf(step));
    for (const path of expandPath(placed.path)) {
      const verdict = this.judge(route, before, method, path, handler.clones, placed);
      if (method === WEBSOCKET) {
        const socket = { category: 'websocket_handler', label: `ws ${path}`, trigger: 'WebSocket' } as const;
        this.found.addEntry({ ...socket, file, line, rule, handler, middleware, ...verdict });
        continue;
      }
      if (route.label !== undefined) {
        const trigger = route.trigger ?? `HTTP ${method}${path === '/' ? '' : ` ${path}`}`;
        const byName = { category: 'http_route', label: route.label, trigger } as const;
        this.found.addEntry({ ...byName, file, line, rule, handler, middleware, ...verdict });
        continue;
      }
      const receives =
        method !== 'GET' && (endpoint.checksSignature || isWebhook(method, path, verdict.authentication));
      const category = receives ? 'webhook_receiver' : 'http_route';
      const [label, trigger] = [`${method} ${path}${route.query ?? ''}`, `HTTP ${method}`];
      this.found.addEntry({ file, line, rule, category, label, trigger, handler, middleware, ...verdict });
    }
  }

  private judge(
    route: RouteRow,
    before: PlacedUse[],
    method: string,
    path: string,
    clones: number[],
    { below: ownDepth, servedAt, extra }: Pick<Folded, 'below' | 'servedAt' | 'extra'>,
  ): Verdict {
    const { endpoint, file, line, notes } = route;
    const mountDepth = (below: number): number => Math.max(0, depthOf(path) - below);
    const steps = before.map(({ step, isSure, below, isForErrors }): TaskStep => ({
      ...this.middlewareOf(step),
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
    const handler = { name, runs: this.runsOf(endpoint), clones, mountDepth: mountDepth(ownDepth) };
    const asked = method === WEBSOCKET ? 'GET' : method;
    return this.found.judge({
      method: asked,
      path,
      file,
      line,
      library: libraryOf(route),
      symbol,
      steps,
      handler,
      servedAt,
      notes,
    });
  }

  private runsOf(step: Step | Endpoint): Runs {
    const says = step.runs.says ?? this.delegatesOf(step).find((it) => it.authentication)?.authentication;
    return { ...step.runs, says };
  }

  private middlewareOf(step: Step): Middleware {
    const clones = step.handler?.clones ?? [...new Set(this.delegated(step).flatMap((handler) => handler.clones))];
    return { name: step.name, clones };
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

/** What runs for a route besides its handler, in order. */
function stepsOf(route: RouteRow, { path, uses, below: ownDepth }: Placement): PlacedUse[] {
  // A step that comes from another router may arrive by several ways, and may be the route's router's own.
  const once = uses.filter(({ step, isLifted }, index) =>
    isLifted ? !uses.some((it, at) => it.step === step && (at < index || !it.isLifted)) : true,
  );
  return [...once, ...route.middleware.map((step) => ({ step, isSure: true, below: ownDepth }))]
    .filter(({ step }) => !step.except?.some((pattern) => matchesWhole(pattern, path)))
    .map((it) => ({ ...it, isSure: it.isSure && !it.step.mayRun && !it.step.isBeside }))
    .toSorted((a, b) => a.step.phase - b.step.phase);
}

/** It only takes what other routes under its path leave, or a route with `*` takes its requests. */
function isFallback(use: UseRow, router: Router, routers: Router[]): boolean {
  const mounted = routers.flatMap(({ mounts }) => mounts.filter((mount) => mount.router === router.id));
  const isCaught = router.routes.some(({ path }) => path.includes('*') && isUnder(use.path, path));
  return isCaught || [...router.routes, ...mounted].some(({ path }) => isUnder(path, use.path));
}
