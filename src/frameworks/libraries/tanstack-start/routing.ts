// A route file says its own id, which the generator keeps equal to its place among the files.
import { posix } from 'node:path';
import type { FlowReader, Value } from '../../../flow/api.ts';
import { chainOf, givenTo } from '../../engine/call-chains.ts';
import type { Link } from '../../engine/call-chains.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Slot } from '../../engine/sources.ts';
import type { Answer, Application, FileRouting, Role, RouteFile, Summary } from '../../families/file-routes/rows.ts';
import { joinPaths } from '../../families/routing/labels.ts';
import { globalMiddleware, middlewareSteps, optionOf } from './chains.ts';

export const START = ['@tanstack/react-start', '@tanstack/solid-start', '@tanstack/vue-start', '@tanstack/start'];
export const ROUTER = ['@tanstack/react-router', '@tanstack/solid-router', '@tanstack/vue-router'];

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS', 'ANY', 'ALL'];
const reads = ['Route', 'ServerRoute', 'APIRoute'];
const PAGE_MAKER = /^create(?:FileRoute|RootRoute(?:WithContext)?)$/;
const ROUTE_MAKER = /^create(?:(?:Lazy|Server|API)?FileRoute|(?:Server)?RootRoute(?:WithContext)?)$/;

const handlers = METHODS.map((method): Answer => ({
  method: method === 'ANY' ? 'ALL' : method,
  name: method,
  nested: true,
  returns: true,
  pick: ({ flow }, path) => handlerSteps(flow, path, method),
}));

/** Each `beforeLoad` waits for its parent's. Then all loaders start together. */
const LAYOUT: Role = {
  wraps: [
    { pick: routeMiddleware, name: 'middleware', stage: -2 },
    { pick: beforeLoad, name: 'beforeLoad', forPages: true, stage: -1, protocol: 'beforeLoad' },
    { pick: loader, name: 'loader', forPages: true, isBeside: true, protocol: 'loader' },
  ],
  answers: handlers,
  reads,
};
const PAGE: Role = {
  ...LAYOUT,
  answers: [...handlers, { pick: page, name: 'loader', method: 'GET', page: true, protocol: 'loader' }],
};
const IN_BROWSER: Role = {
  hooks: Object.entries({ beforeLoad, loader }).map(([name, pick]) => ({
    pick,
    name,
    label: '{key} {place}',
    needsOutcome: false,
  })),
  reads,
};
const GLOBAL: Role = { middleware: [{ pick: requestMiddleware, name: 'requestMiddleware' }], reads: ['startInstance'] };
const LOADED: Role = { reads: ['default', 'getRouter', 'createRouter', 'startInstance'] };
const ENTRY_FILE = /^(?:src|app)\/(?:router|start|client|server|ssr|api|global-middleware)\.\w+$|^app\.config\.\w+$/;

const ROUTE: Summary<Route> = { of: routeIn };

export const routing: FileRouting = {
  packages: [...START, ...ROUTER],
  roles: [],
  summary: ROUTE,
  list: filesOf,
};

function isServed({ project, root }: Application): boolean {
  const { dependencies, devDependencies } = project.manifests.get(root) ?? {};
  return START.some((name) => name in Object.assign({}, dependencies, devDependencies));
}

interface Route {
  path: string;
  /** Such as `/_shop/carts/$id`. An index ends with `/`, and the root is empty. */
  id: string;
  isLazy: boolean;
  /** The names in each object of options for a page. */
  options: string[][];
}

function filesOf(app: Application): RouteFile[] {
  const { flow, root } = app;
  const served = isServed(app);
  const inner = [...app.project.manifests.keys()].filter((it) => it !== root && it.startsWith(root && `${root}/`));
  const names = app.filesIn('').filter((name) => !inner.some((it) => posix.join(root, name).startsWith(`${it}/`)));
  const routes = names.flatMap((name) => app.summaryOf(ROUTE, posix.join(root, name)) ?? []);
  const eager = routes.filter(
    ({ path, id, isLazy }) => !isLazy || !routes.some((it) => it.id === id && it.path !== path),
  );
  const listed = routes.map((route): RouteFile => {
    const { path, id } = route;
    if (!eager.includes(route)) return { path, role: { reads }, place: id, url: undefined };
    const above = eager.filter((it) => it.id !== id && !it.id.endsWith('/') && id.startsWith(`${it.id}/`));
    const parents = above.toSorted((a, b) => a.id.length - b.id.length).map((it) => it.path);
    const hasIndex = eager.some(
      (it) => it.id.startsWith(`${id}/`) && it.id.endsWith('/') && urlOf(it.id) === urlOf(id),
    );
    const isPathless = /(?:^|\/_[^/]*|\/\([^/]*\))$/.test(id);
    const role = !served ? IN_BROWSER : !hasIndex && !isPathless && isPage(id, routes) ? PAGE : LAYOUT;
    return { path, role, place: id || '/', url: urlOf(id), parents };
  });
  const entries = names.filter((name) => served && ENTRY_FILE.test(name)).map((name) => posix.join(root, name));
  const roleOf = (path: string): Role => (globalMiddleware(flow, path, 'request').length > 0 ? GLOBAL : LOADED);
  return [...listed, ...entries.map((path) => ({ path, role: roleOf(path), place: '', url: undefined }))];
}

function chainsIn(flow: FlowReader, path: string): Link[][] {
  return reads
    .flatMap((name) => flow.exported(path, name))
    .map((value) => chainOf(flow, value))
    .filter(([first]) => first?.call.site.frame.fn.unit.path === path && ROUTE_MAKER.test(first.name));
}

function routeIn(flow: FlowReader, path: string): Route | undefined {
  const [first] = chainsIn(flow, path)[0] ?? [];
  if (!first) return undefined;
  const id = first.name.includes('Root') ? '' : (flow.texts(first.given)[0] ?? idByName(path));
  const options = optionsIn(flow, path).map((each) => flow.fieldNames(each));
  return { path, id, isLazy: first.name.includes('Lazy'), options };
}

/** For a project that leaves the ids out. */
function idByName(path: string): string {
  const stem = path.replace(/^(?:.*?\/)?routes\/|(?:\.lazy)?\.\w+$/g, '');
  const segments = stem.match(/(?:\[[^\]]*\]|[^./])+/g) ?? [];
  return `/${segments.join('/')}`.replace(/\/route$/, '').replace(/\/index$/, '/');
}

function urlOf(id: string): string {
  const segments = id.split('/').filter((segment) => !/^_|^\(.*\)$/.test(segment));
  return joinPaths(...segments.map((segment) => segment.replace(/_$/, '').replace(/\[([^\]]*)\]/g, '$1')))
    .replace(/\{\$\}|\$(?=\/|$)/g, '*')
    .replace(/\{\$(\w+)\}/g, ':$1')
    .replace(/\/\{-\$(\w+)\}(?=\/|$)/g, '{/:$1}')
    .replace(/\{-\$(\w+)\}/g, '{:$1}')
    .replace(/\/\$/g, '/:');
}

function optionsIn(flow: FlowReader, path: string): Value[] {
  const chains = chainsIn(flow, path).filter(([first]) => PAGE_MAKER.test(first?.name.replace('Lazy', '') ?? ''));
  return chains.flatMap((chain) => chain.flatMap(({ given }) => given.filter(({ kind }) => kind === 'object')));
}

/** A file with nothing but handlers for the server shows no page. */
function isPage(id: string, routes: Route[]): boolean {
  const options = routes.flatMap((route) => (route.id === id ? route.options : []));
  const names = options.flat();
  return options.length > 0 && (names.includes('component') || !names.includes('server'));
}

function slotOf(flow: FlowReader, path: string, name: string): Slot[] {
  const values = optionOf(flow, optionsIn(flow, path), name);
  // A loader may be an object with a `handler`.
  const functions = values.flatMap((value) => (value.kind === 'object' ? flow.field(value, 'handler') : [value]));
  return functions.length > 0 ? [functions] : [];
}

function beforeLoad({ flow }: FileScan, path: string): Slot[] {
  return slotOf(flow, path, 'beforeLoad');
}

function loader({ flow }: FileScan, path: string): Slot[] {
  return slotOf(flow, path, 'loader');
}

function page({ flow }: FileScan, path: string): Slot[] {
  const [slot = []] = ['loader', 'component'].flatMap((name) => slotOf(flow, path, name));
  return [slot];
}

function requestMiddleware({ flow }: FileScan, path: string): Slot[] {
  return middlewareSteps(flow, globalMiddleware(flow, path, 'request'));
}

function routeMiddleware({ flow }: FileScan, path: string): Slot[] {
  const listed = optionOf(flow, optionOf(flow, optionsIn(flow, path), 'server'), 'middleware');
  return middlewareSteps(flow, [...listed, ...chainsIn(flow, path).flatMap((chain) => givenTo(chain, 'middleware'))]);
}

/** The method's own middleware, then its handler. */
function handlerSteps(flow: FlowReader, path: string, method: string): Slot[] {
  const older = chainsIn(flow, path).flatMap((chain) =>
    givenTo(chain, chain[0]?.name === 'createAPIFileRoute' ? '' : 'methods'),
  );
  const tables = [...optionOf(flow, optionOf(flow, optionsIn(flow, path), 'server'), 'handlers'), ...older];
  const steps = optionOf(flow, tables, method).map((value): Slot[] => {
    if (value.kind === 'object')
      return [...middlewareSteps(flow, flow.field(value, 'middleware')), flow.field(value, 'handler')];
    const chain = chainOf(flow, value);
    if (chain.at(-1)?.name !== 'handler') return [[value]];
    return [...middlewareSteps(flow, givenTo(chain, 'middleware')), givenTo(chain, 'handler')];
  });
  return steps.length === 0 ? [] : [...steps.flatMap((it) => it.slice(0, -1)), steps.flatMap((it) => it.at(-1) ?? [])];
}
