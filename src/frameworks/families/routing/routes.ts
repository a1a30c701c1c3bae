// Assembles each route's full paths and middleware, by going up through every mount of its router.
import type { Value } from '../../../flow/core/values.ts';
import type { Middleware } from '../../../model/behaviour.ts';
import { authenticationOfRoute } from './authentication.ts';
import { closuresOf } from '../../engine/objects.ts';
import type { Handler, Recognition } from '../../engine/recognition.ts';
import { expandPath, httpMethod, isUnder, isWebhook, joinPaths, middlewareName } from './labels.ts';
import { RunOrder } from './order.ts';
import type { Registration, Route, Router, Use } from './routers.ts';

export { authenticationOf } from './authentication.ts';

/** A router that is mounted in more ways than this is mounted in a cycle or by mistake of the analysis. */
const MAX_PLACEMENTS = 32;
/** What the SDKs of Stripe, Octokit and others call to check the signature of a webhook. */
const SIGNATURE_CHECK = /webhooks?\.(?:constructEvent(?:Async)?|verify(?:AndReceive)?|unwrap)$/i;

interface Step {
  values: readonly Value[];
  from: Registration;
  phase?: number | undefined;
}

/** A route as it is seen from one router. */
interface Placement {
  path: string;
  middleware: Step[];
}

export function assembleRoutes(cx: Recognition): void {
  const order = new RunOrder(cx.solver);
  const routers = [...cx.routers.all()];
  const applied = new Set<Registration>();
  const add = (router: Router, route: Route): void => {
    const own = route.steps.slice(0, -1).map((values, i) => ({ values, from: route, phase: route.phases?.[i] }));
    for (const placed of place(order, router, route, { path: route.path, middleware: own }, [])) {
      for (const { from } of placed.middleware) applied.add(from);
      addRoute(cx, route, placed);
    }
  };
  for (const router of routers) for (const route of router.routes) add(router, route);
  // Middleware that runs for no route answers requests itself. Going backwards, each takes those before it along.
  for (const router of routers) {
    for (const use of router.uses.toReversed()) {
      const handler = use.mayAnswer && !applied.has(use) ? cx.handler(use.values, use.site) : undefined;
      if (!handler || use.mayAnswer === undefined) continue;
      if (answers(use, router, routers))
        add({ ...router, uses: router.uses.filter((other) => other !== use) }, routeOf(use, use.mayAnswer));
      else
        cx.addEntry({
          ...use,
          category: 'lifecycle_hook',
          label: `middleware ${middlewareName(handler.symbol)}`,
          handler,
          rule: use.mayAnswer,
        });
    }
  }
}

/** It never passes a request on, and is no fallback for other routes under its path. */
function answers(use: Use, router: Router, routers: Router[]): boolean {
  const mounted = routers.flatMap(({ mounts }) => mounts.filter(({ parent }) => parent === router));
  const passesOn = use.values
    .flatMap((value) => closuresOf(value))
    .some(({ fn }) => {
      const parameters = fn.unit.facts.symbols[fn.facts.symbol]?.contract?.parameters ?? [];
      return parameters.length > 2 || parameters.some(({ name, rest }) => rest === true || /next/i.test(name));
    });
  const isCaughtAnyway = router.routes.some(({ path }) => path.includes('*') && isUnder(use.path, path));
  return !passesOn && !isCaughtAnyway && ![...router.routes, ...mounted].some(({ path }) => isUnder(path, use.path));
}

function routeOf({ frame, line, site, path, values }: Use, rule: string): Route {
  return { frame, line, site, path: joinPaths(path) === '/' ? '*' : path, method: 'ALL', steps: [values], rule };
}

/** `inner` is relative to `router`, and was registered on it by `at`. */
function place(order: RunOrder, router: Router, at: Registration, inner: Placement, below: Router[]): Placement[] {
  if (below.includes(router)) return [];
  const uses = router.uses
    .filter((use) => (use.covers ? use.covers(inner.path) : isUnder(inner.path, use.path)))
    .filter((use) => use.anyOrder || order.compare(use, at) <= 0)
    .toSorted((a, b) => order.compare(a, b));
  const middleware = [...uses.map((use) => ({ values: use.values, from: use, phase: use.phase })), ...inner.middleware];
  const here = router.prefixes.map((prefix) => joinPaths(prefix, inner.path));
  const all = router.mounts.filter(({ parent }) => parent !== router);
  // `new Hono().basePath('/a')` is served where it is mounted, and not also through the router that it was made from.
  const mounts = all.some(({ derived }) => !derived) ? all.filter(({ derived }) => !derived) : all;
  if (mounts.length === 0) return here.map((path) => ({ path, middleware }));
  return mounts
    .flatMap((mount) =>
      here.flatMap((path) =>
        place(order, mount.parent, mount, { path: joinPaths(mount.path, path), middleware }, [...below, router]),
      ),
    )
    .slice(0, MAX_PLACEMENTS);
}

function addRoute(cx: Recognition, route: Route, placed: Placement): void {
  const method = httpMethod(route.method);
  const last = route.steps.at(-1);
  if (!method || !last) return;
  const steps = placed.middleware.toSorted((a, b) => (a.phase ?? 0) - (b.phase ?? 0));
  const handler = cx.handler(withDelegates(cx, last), route.site) ?? { symbol: route.frame.fn.id, frames: [] };
  const middleware = steps.map((step) => middlewareOf(cx, step));
  const authentication = authenticationOfRoute(
    cx,
    steps.map(({ values }) => values),
    last,
  );
  const { frame, line, rule } = route;
  for (const path of expandPath(placed.path)) {
    const receives = method !== 'GET' && (checksSignature(handler) || isWebhook(method, path, authentication));
    const category = receives ? 'webhook_receiver' : 'http_route';
    cx.addEntry({
      frame,
      line,
      rule,
      category,
      label: `${method} ${path}`,
      trigger: `HTTP ${method}`,
      handler,
      middleware,
      authentication,
    });
  }
}

function withDelegates(cx: Recognition, values: readonly Value[]): Value[] {
  const calls = values.flatMap((value) =>
    value.kind === 'library' && value.path.kind === 'result' ? value.path.call : [],
  );
  return [...values, ...calls.flatMap((call) => cx.routers.delegates.get(call) ?? [])];
}

function middlewareOf(cx: Recognition, { values, from }: Step): Middleware {
  const own = cx.handler(values, from.site);
  const frames = (own ?? cx.handler(withDelegates(cx, values)))?.frames ?? [];
  return { name: own ? middlewareName(own.symbol) : libraryName(values), clones: frames.map(({ id }) => id) };
}

function checksSignature({ frames }: Handler): boolean {
  const called = frames.flatMap(({ sites }) => sites.flatMap(({ targets }) => targets.map(({ frame }) => frame)));
  return [...frames, ...called].some(({ sites }) =>
    sites.some(({ library, fact }) => library && SIGNATURE_CHECK.test(fact.text)),
  );
}

function libraryName(values: readonly Value[]): string {
  const value = values.find(({ kind }) => kind === 'library');
  if (value?.kind !== 'library') return 'unknown';
  if (value.path.kind === 'member') return `${value.package}.${value.path.name}`;
  return value.path.kind === 'result' ? value.path.call.site.fact.text : value.package;
}
