// The join of the routing family: gives each route its full paths, its middleware and its authentication.
import type { Authentication } from '../../../model/behaviour.ts';
import { REGISTRATIONS } from '../../engine/findings.ts';
import type { EntryDescription, Join } from '../../engine/findings.ts';
import { httpMethod, isUnder, isWebhook, joinPaths } from './labels.ts';
import { Planner } from './plans.ts';
import type { Plan, Served } from './plans.ts';
import { endsInAnswer, responsesOf } from './responses.ts';
import { DELEGATES, WEBSOCKET } from './router-rows.ts';
import type { Endpoint, RouteRow, Step, UseRow } from './router-rows.ts';
import { RouterTree } from './tree.ts';
import type { Router } from './tree.ts';

export function joinRoutes(found: Join): void {
  const kept = found.kept(lastPlanner);
  const tree = new RouterTree(found);
  kept.planner = new Planner(tree, found.rows(DELEGATES), kept.planner);
  new Assembly(found, kept.planner).run(tree.all());
}

function lastPlanner(): { planner?: Planner } {
  return {};
}

class Assembly {
  private readonly found: Join;
  private readonly planner: Planner;
  private readonly applied = new Set<Step>();
  private readonly registered = new Set<Step | Endpoint>();

  constructor(found: Join, planner: Planner) {
    this.found = found;
    this.planner = planner;
  }

  run(routers: Router[]): void {
    const plans = routers.flatMap((router) => router.routes.map((route) => this.planner.planOf(router, route)));
    for (const plan of plans) this.apply(plan);
    // A page may ask another route who the client is.
    const isPage = ({ route }: Plan): number => Number(route.rule.endsWith('/page'));
    plans.sort((a, b) => isPage(a) - isPage(b));
    for (const { route, served } of plans)
      if (!this.isOnlyStep(route)) for (const it of served) this.addEntries(route, it);
    // Middleware that runs for no route answers requests itself. Going backwards, each takes those before it along.
    for (const router of routers) {
      for (const use of router.uses.toReversed()) if (!this.applied.has(use.step)) this.addAlone(router, use, routers);
    }
    for (const { registration } of this.registered) if (registration) this.found.emit(REGISTRATIONS, registration);
  }

  private apply({ applied }: Plan): void {
    for (const step of applied) this.applied.add(step);
  }

  /** It runs before later routes, and answers nothing itself but to refuse. */
  private isOnlyStep(route: RouteRow): boolean {
    const { passing, method } = route;
    if (!passing || !this.applied.has(passing)) return false;
    const responses = responsesOf(this.found, passing);
    if (responses.length === 0 || httpMethod(method) === 'ALL') return true;
    const { authentication, access } = this.found.judge(this.planner.bareTask(route));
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
      const plan = this.planner.plan({ ...router, uses: others }, route);
      this.apply(plan);
      for (const served of plan.served) this.addEntries(route, served);
    } else {
      const label = `middleware ${step.name}`;
      this.found.addEntry({ file, line, category: 'lifecycle_hook', label, handler: step.handler, rule });
    }
  }

  private addEntries(route: RouteRow, { method, steps, middleware, handler, tasks }: Served): void {
    const { endpoint, file, line, rule } = route;
    for (const step of steps) this.registered.add(step);
    this.registered.add(endpoint);
    for (const task of tasks) {
      const { authentication, access } = this.found.judge(task);
      const { category, label, trigger } = describe(route, method, task.path, authentication);
      this.found.addEntry({ file, line, rule, category, label, trigger, handler, middleware, authentication, access });
    }
  }
}

function describe(
  route: RouteRow,
  method: string,
  path: string,
  authentication: Authentication,
): Pick<EntryDescription, 'category' | 'label' | 'trigger'> {
  if (method === WEBSOCKET) return { category: 'websocket_handler', label: `ws ${path}`, trigger: 'WebSocket' };
  if (route.label !== undefined) {
    const trigger = route.trigger ?? `HTTP ${method}${path === '/' ? '' : ` ${path}`}`;
    return { category: 'http_route', label: route.label, trigger };
  }
  const receives = method !== 'GET' && (route.endpoint.checksSignature || isWebhook(method, path, authentication));
  const category = receives ? 'webhook_receiver' : 'http_route';
  return { category, label: `${method} ${path}${route.query ?? ''}`, trigger: `HTTP ${method}` };
}

/** It only takes what other routes under its path leave, or a route with `*` takes its requests. */
function isFallback(use: UseRow, router: Router, routers: Router[]): boolean {
  const mounted = routers.flatMap(({ mounts }) => mounts.filter((mount) => mount.router === router.id));
  const isCaught = router.routes.some(({ path }) => path.includes('*') && isUnder(use.path, path));
  return isCaught || [...router.routes, ...mounted].some(({ path }) => isUnder(path, use.path));
}
