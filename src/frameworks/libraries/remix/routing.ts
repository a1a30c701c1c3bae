// What React Router and Remix take from the modules of a tree of routes.
import { posix } from 'node:path';
import type { FlowReader } from '../../../flow/api.ts';
import type { Answer, Application, FileRouting, Hook, Role, RouteFile, Wrap } from '../../families/file-routes/rows.ts';
import { expandPath } from '../../families/routing/labels.ts';
import { routeArguments } from './context.ts';
import type { RouteNode } from './file-names.ts';
import { RouteTree } from './route-tree.ts';
import { settingsOf } from './settings.ts';

const given = [routeArguments];
const reads = `default loader action middleware unstable_middleware clientLoader clientAction clientMiddleware
  unstable_clientMiddleware meta links headers handle shouldRevalidate unstable_shouldReload Layout ErrorBoundary CatchBoundary
  HydrateFallback ServerComponent ServerErrorBoundary ServerLayout ServerHydrateFallback config`.split(/\s+/);
const COMPONENTS = ['default', 'ServerComponent'];

const middleware: Wrap = { export: ['middleware', 'unstable_middleware'], given, stage: -1 };
/** All loaders of a page start together, and a client may ask for any one alone. */
const wraps: Wrap[] = [middleware, { export: 'loader', method: 'GET', given, isBeside: true, protocol: 'loader' }];
const action: Answer = { export: 'action', method: 'POST', given, nested: true, returns: true };
const hooks: Hook[] = ['clientLoader', 'clientAction', 'clientMiddleware'].map((name) => ({
  export: name,
  label: '{key} {place}',
  needsOutcome: false,
}));

const LAYOUT: Role = { wraps, answers: [action], hooks, reads };
const page: Answer = {
  export: ['loader', ...COMPONENTS],
  method: 'GET',
  page: true,
  protocol: 'loader',
  waits: (_, { name }) => name !== 'loader',
};
const PAGE: Role = { ...LAYOUT, answers: [page, action] };
/** It has no component, so the loaders of its layouts do not run for it. */
const RESOURCE: Role = { ...PAGE };
const AROUND_RESOURCE: Role = { wraps: [middleware] };
const IN_BROWSER: Role = { hooks, reads };
const SERVER_ENTRY: Role = {
  hooks: ['default', 'handleDataRequest', 'handleError'].map((name) => ({
    export: name,
    label: `entry.server ${name}`,
    needsOutcome: false,
  })),
  reads: ['*'],
};
const LOADED: Role = { reads: ['*'] };

export const routing: FileRouting = {
  packages: ['@react-router/dev', '@remix-run/dev'],
  config: /^(?:react-router|remix)\.config$/,
  roles: [{ name: /^(?:react-router|remix)\.config$/, reads: ['*'] }],
  base: (app) => settingsOf(app).base,
  list: filesOf,
  around: (inner, usual) => (inner.role === RESOURCE ? usual.map((it) => ({ ...it, role: AROUND_RESOURCE })) : usual),
};

function filesOf(app: Application): RouteFile[] {
  const settings = settingsOf(app);
  const { routes, isPartial } = new RouteTree(app, settings);
  const unrouted = (path: string | undefined, role: Role): RouteFile[] =>
    path === undefined ? [] : [{ path, role, place: '', url: undefined }];
  const listed = new Set(routes.map(({ file }) => file));
  const others = isPartial ? app.filesIn(posix.relative(`/${app.root}`, `/${settings.folder}`)) : [];
  const covered = layoutsWithIndex(routes);
  return [
    ...routes.map((route) => ({
      path: route.file,
      role: !settings.isServed ? IN_BROWSER : covered.has(route) ? LAYOUT : roleOf(app.flow, route.file),
      place: route.path || '/',
      url: route.isPathless ? undefined : urlOf(route),
      parents: parentsOf(route).map(({ file }) => file),
    })),
    ...unrouted(settings.file('entry.server'), SERVER_ENTRY),
    ...['entry.client', 'entry.rsc', 'entry.ssr'].flatMap((stem) => unrouted(settings.file(stem), LOADED)),
    ...unrouted(settings.hasRouteConfig ? settings.file('routes') : undefined, LOADED),
    ...others
      .map((name) => posix.join(settings.folder, name))
      .filter((path) => !listed.has(path) && exportsAny(app.flow, path, ['loader', 'action', ...COMPONENTS]))
      .flatMap((path) => unrouted(path, { reads })),
  ];
}

function roleOf(flow: FlowReader, path: string): Role {
  return exportsAny(flow, path, [...COMPONENTS, 'ErrorBoundary']) ? PAGE : RESOURCE;
}

function exportsAny(flow: FlowReader, path: string, names: string[]): boolean {
  const module = flow.module(path);
  const exported = module ? flow.fieldNames(module.exports) : [];
  return names.some((name) => exported.includes(name));
}

/** Those whose own URL an index route below them answers. */
function layoutsWithIndex(routes: RouteNode[]): Set<RouteNode> {
  const isAnswered = (layout: RouteNode, index: RouteNode): boolean =>
    expandPath(urlOf(layout)).every((url) => expandPath(urlOf(index)).includes(url));
  const indexes = routes.filter(({ isIndex }) => isIndex);
  return new Set(indexes.flatMap((index) => parentsOf(index).filter((layout) => isAnswered(layout, index))));
}

/** Outermost first. */
function parentsOf({ parent }: RouteNode): RouteNode[] {
  return parent ? [...parentsOf(parent), parent] : [];
}

function urlOf({ path }: RouteNode): string {
  return path.replace(/\/([^/]+)\?(?=\/|$)/g, '{/$1}') || '/';
}
