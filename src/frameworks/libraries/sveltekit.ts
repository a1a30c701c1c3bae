// Checked against the source of @sveltejs/kit 2.70.4.
//
// Recognised: endpoints; pages as `GET`, with loads and layouts as steps; form actions, as `POST /path?/name`; remote
// functions; hooks, `sequence`, `locals`; `paths.base`.
// Not recognised: markdown pages; what `reroute` and matchers decide.
import { posix } from 'node:path';
import type { FlowReader } from '../../flow/api.ts';
import type { SvelteKitApp } from '../../model/apps.ts';
import { withoutExtension } from '../../model/extensions.ts';
import { baseName, folderOf } from '../../model/paths.ts';
import type { Slot } from '../engine/sources.ts';
import { withFileRoutes } from '../families/file-routes/library.ts';
import type { AppFolder, Application, Hook, Role, RouteFile } from '../families/file-routes/rows.ts';
import { bracketUrl } from '../families/file-routes/urls.ts';
import { baseOf, svelteKitAccess } from './sveltekit-access.ts';

const KIT = '<@sveltejs/kit>';
const EVENT = `${KIT}.RequestEvent#`;
/** What a hook is given: the event, among other things. */
const HOOK_INPUT = `${KIT}.HookInput#`;
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS', 'HEAD'];
/** Every load runs before any component. */
const RENDERING = 1;

const load = { export: 'load', given: [EVENT], protocol: 'load', waits: awaitsParent };
/** The loads of a page and its layouts start together. */
const layoutLoad = { ...load, isBeside: true };
const component = { export: 'default', stage: RENDERING, protocol: 'component', waits: () => true };
const page = { method: 'GET', page: true };
const hooks = (...names: string[]): Hook[] =>
  names.map((name) => ({ export: name, given: [HOOK_INPUT], needsOutcome: false }));

function inRoutes(name: string, role: Role): Role {
  return {
    in: 'routes',
    name: new RegExp(`^(?:(?<place>.*)/)?\\+${name}$`),
    reads: ['prerender', 'csr', 'ssr', 'trailingSlash', 'config', 'entries', 'snapshot'],
    ...role,
  };
}

const SERVER_HOOKS: Role = {
  middleware: [{ export: 'handle', given: [HOOK_INPUT] }],
  hooks: hooks('init', 'handleFetch', 'handleError', 'handleValidationError'),
};
const CLIENT_HOOKS: Role = { hooks: hooks('init', 'handleError') };
const UNIVERSAL_HOOKS: Role = { hooks: hooks('reroute'), reads: ['transport'] };

const ROLES: Role[] = [
  inRoutes('server', {
    answers: [...METHODS, 'fallback'].map((name) => ({
      export: name,
      method: name === 'fallback' ? 'ALL' : name,
      given: [EVENT],
    })),
  }),
  inRoutes(String.raw`layout\.server`, { wraps: [layoutLoad] }),
  inRoutes('layout', { wraps: [layoutLoad] }),
  inRoutes(String.raw`layout(?:@[^/]*)?\.svelte`, { wraps: [component] }),
  inRoutes(String.raw`page\.server`, {
    answers: [
      { ...load, ...page },
      {
        export: 'actions.*',
        method: 'POST',
        given: [EVENT],
        returns: true,
        protocol: 'action',
        query: (name) => (name === 'default' ? '' : `?/${name}`),
      },
    ],
  }),
  inRoutes('page', { answers: [{ ...load, ...page }] }),
  inRoutes(String.raw`page(?:@[^/]*)?\.svelte`, { answers: [{ ...component, ...page }] }),
  inRoutes(String.raw`error\.svelte`, { reads: ['*'] }),
  { in: 'params', name: /^\w+$/, reads: ['match'] },
  {
    in: 'source',
    name: /\.remote$/,
    prefix: '/_app/remote',
    answers: [
      {
        export: '*',
        method: 'POST',
        returns: true,
        protocol: 'remote',
        label: (name, { path }) => `ACTION ${path}::${name}`,
      },
    ],
  },
  { name: /^(?:svelte\.config|src\/instrumentation\.server)$/, reads: ['*'] },
];

export const svelteKit = withFileRoutes(
  {
    name: 'sveltekit',
    sorts: [
      {
        sort: 'event',
        path: [
          `${KIT}.{RequestEvent,ServerLoadEvent,LoadEvent}#`,
          `${HOOK_INPUT}.event`,
          '<@sveltejs/kit/hooks>.sequence@0.event',
          '<$app/server>.getRequestEvent()',
        ],
      },
      { sort: 'locals', path: '$event.locals' },
    ],
    effects: [
      { call: `${KIT}.{json,text,redirect,error,fail,invalid}`, category: 'http_response', operation: '{member}' },
      { call: '<$app/navigation>.goto', category: 'ui_state_change', target: '{arg0}', operation: 'navigate' },
    ],
    server: { shared: ['event', 'locals'], webResponses: true },
    access: svelteKitAccess,
  },
  {
    packages: ['@sveltejs/kit'],
    roots: ({ apps }) => apps.svelteKit.map(({ root }) => root),
    folders(app) {
      const { routes = '', params = '', lib = '' } = kitOf(app)?.files ?? {};
      const relative = (folder: string): string[] => [posix.relative(`/${app.root}`, `/${folder}`)];
      return { routes: relative(routes), params: relative(params), source: [...new Set(['src', ...relative(lib)])] };
    },
    stem: withoutExtension,
    base: (app) => baseOf(app.project, kitOf(app)),
    url,
    roles: ROLES,
    list: hookFiles,
    around: layoutsAfterResets,
    chains: [{ call: '<@sveltejs/kit/hooks>.sequence', steps: 'arg0..' }],
  },
);

/** `parent()` is the first thing that it calls. */
function awaitsParent(flow: FlowReader, { slots }: { slots: Slot[] }): boolean {
  const first = slots.flat().flatMap((value) => flow.closures(value).map(({ fn }) => fn.facts.calls[0]));
  return first.length > 0 && first.every((call) => /(?:^|\.)parent$/.test(call?.text ?? ''));
}

function kitOf({ project, root }: AppFolder): SvelteKitApp | undefined {
  return project.apps.svelteKit.find((app) => app.root === root);
}

function hookFiles(app: Application): RouteFile[] {
  const files = kitOf(app)?.files;
  if (!files) return [];
  const roles = new Map([
    [files.hooks.server, SERVER_HOOKS],
    [files.hooks.client, CLIENT_HOOKS],
    [files.hooks.universal, UNIVERSAL_HOOKS],
    [files.serviceWorker, {}],
  ]);
  return app.flow.files().flatMap((path) => {
    const role = roles.get(withoutExtension(path).replace(/\/index$/, ''));
    return role ? { path, role, place: '', url: undefined } : [];
  });
}

/** A parameter may name a matcher, and `[x+2e]` stands for a character that a file's name cannot have. */
function url(place: string): string {
  const plain = place
    .replace(/=\w+\]/g, ']')
    .replace(/\[[xu]\+([\da-f]{2,5})\]/g, (_, code: string) => String.fromCodePoint(parseInt(code, 16)));
  return bracketUrl(plain);
}

/** `+page@shop.svelte` and `+layout@shop.svelte` skip the layouts between them and the folder `shop`. */
function layoutsAfterResets(inner: RouteFile, usual: RouteFile[], _: Application, all: RouteFile[]): RouteFile[] {
  const resetAt = (files: RouteFile[], place: string, kind: string): string | undefined =>
    files
      .filter((file) => file.place === place)
      .map(({ path }) => /^\+(\w+)@(.*)\.\w+$/.exec(baseName(path)))
      .find((found) => found?.[1] === kind)?.[2];
  const kept = new Set<string>();
  let wanted = resetAt(all, inner.place, 'page');
  for (let place = inner.place; ; place = folderOf(place)) {
    if (wanted === undefined || wanted === baseName(place)) {
      kept.add(place);
      wanted = resetAt(usual, place, 'layout');
    }
    if (place === '') return usual.filter((file) => kept.has(file.place));
  }
}
