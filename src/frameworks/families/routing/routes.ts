// The join of the routing family: gives each route its full paths, its middleware and its authentication.
import type { Middleware } from '../../../model/behaviour.ts';
import { addTo } from '../../../model/collections.ts';
import { REGISTRATIONS } from '../../engine/findings.ts';
import type { HandlerRow, Join } from '../../engine/findings.ts';
import { authenticationOfRoute } from './authentication.ts';
import { expandPath, httpMethod, isUnder, isWebhook, joinPaths } from './labels.ts';
import { addReturnedResponses, respondingFrames } from './responses.ts';
import { DELEGATES } from './router-rows.ts';
import type { DelegateRow, Endpoint, RouteRow, Step, UseRow } from './router-rows.ts';
import { RouterTree } from './tree.ts';
import type { Placement, Router } from './tree.ts';

export { authenticationOf } from './evidence.ts';

export function joinRoutes(found: Join): void {
  addReturnedResponses(found);
  new Assembly(found).run();
}

class Assembly {
  private readonly found: Join;
  private readonly tree: RouterTree;
  private readonly responding: ReadonlySet<number>;
  private readonly delegates = new Map<string, DelegateRow[]>();
  private readonly applied = new Set<UseRow>();
  private readonly registered = new Set<Step | Endpoint>();

  constructor(found: Join) {
    this.found = found;
    this.tree = new RouterTree(found);
    this.responding = respondingFrames(found);
    for (const delegate of found.rows(DELEGATES)) addTo(this.delegates, delegate.madeBy, delegate);
  }

  run(): void {
    const routers = this.tree.all();
    for (const router of routers) for (const route of router.routes) this.add(router, route);
    // Middleware that runs for no route answers requests itself. Going backwards, each takes those before it along.
    for (const router of routers) {
      for (const use of router.uses.toReversed()) if (!this.applied.has(use)) this.addAlone(router, use, routers);
    }
    for (const { registration } of this.registered) if (registration) this.found.emit(REGISTRATIONS, registration);
  }

  private add(router: Router, route: RouteRow): void {
    for (const placed of this.tree.place(router, route, { path: route.path, uses: [] })) {
      for (const use of placed.uses) this.applied.add(use);
      this.addEntries(route, placed);
    }
  }

  private addAlone(router: Router, use: UseRow, routers: Router[]): void {
    const { step, alone, file, line } = use;
    if (!alone || !step.handler) return;
    const { rule, endpoint } = alone;
    this.registered.add(step);
    if (endpoint && !isFallback(use, router, routers)) {
      const path = joinPaths(use.path) === '/' ? '*' : use.path;
      const others = router.uses.filter((other) => other !== use);
      this.add({ ...router, uses: others }, { ...use, path, method: 'ALL', middleware: [], endpoint, rule });
    } else {
      const label = `middleware ${step.name}`;
      this.found.addEntry({ file, line, category: 'lifecycle_hook', label, handler: step.handler, rule });
    }
  }

  private addEntries(route: RouteRow, placed: Placement): void {
    const { endpoint, file, line, rule } = route;
    const method = httpMethod(route.method);
    if (!method) return;
    const steps = [...placed.uses.map(({ step }) => step), ...route.middleware].toSorted((a, b) => a.phase - b.phase);
    for (const step of [...steps, endpoint]) this.registered.add(step);
    const handlers = [endpoint.handler ?? [], this.delegated(endpoint)].flat();
    const handler = { symbol: handlers[0]?.symbol ?? route.symbol, clones: handlers.flatMap(({ clones }) => clones) };
    const middleware = steps.map((step) => this.middlewareOf(step));
    const guarding = steps.map((step) => ({
      evidence: step.evidence,
      authentication: step.authentication ?? this.delegatesOf(step).find((it) => it.authentication)?.authentication,
    }));
    const authentication = authenticationOfRoute(guarding, endpoint.evidence, this.responding);
    for (const path of expandPath(placed.path)) {
      const receives = method !== 'GET' && (endpoint.checksSignature || isWebhook(method, path, authentication));
      const category = receives ? 'webhook_receiver' : 'http_route';
      const [label, trigger] = [`${method} ${path}`, `HTTP ${method}`];
      this.found.addEntry({ file, line, rule, category, label, trigger, handler, middleware, authentication });
    }
  }

  private middlewareOf(step: Step): Middleware {
    const clones = step.handler?.clones ?? [...new Set(this.delegated(step).flatMap((handler) => handler.clones))];
    return { name: step.name, clones };
  }

  private delegated(step: Step | Endpoint): HandlerRow[] {
    return this.delegatesOf(step).flatMap(({ handler }) => handler ?? []);
  }

  private delegatesOf({ madeBy }: Step | Endpoint): DelegateRow[] {
    return madeBy.flatMap((call) => this.delegates.get(call) ?? []);
  }
}

/** It only takes what other routes under its path leave, or a route with `*` takes its requests. */
function isFallback(use: UseRow, router: Router, routers: Router[]): boolean {
  const mounted = routers.flatMap(({ mounts }) => mounts.filter((mount) => mount.router === router.id));
  const isCaught = router.routes.some(({ path }) => path.includes('*') && isUnder(use.path, path));
  return isCaught || [...router.routes, ...mounted].some(({ path }) => isUnder(path, use.path));
}
