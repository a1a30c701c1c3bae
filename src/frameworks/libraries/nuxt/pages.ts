// Nuxt's pages, and the plugins, route middleware and layouts that run before one is rendered.
import { kebabCase } from 'scule';
import type { FlowReader, Value } from '../../../flow/api.ts';
import { distinct } from '../../../model/collections.ts';
import { isInside } from '../../../model/paths.ts';
import { memberName } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Slot } from '../../engine/sources.ts';
import type { AppFolder, Application, Role, RouteFile, Summary } from '../../families/file-routes/rows.ts';
import { ROUTE_MIDDLEWARE } from './access.ts';
import { inLayers, layersOf, settingOf } from './layers.ts';

const [PLUGINS, MIDDLEWARE] = [-2, -1];
/** A file at the top of its folder, or the index of a folder there. */
const SCANNED = (place: string): RegExp => new RegExp(`^(?<place>${place})(?:/index)?$`);

const exported = { export: 'default' };
const component = { ...exported, protocol: 'component' };
const navigating = { stage: MIDDLEWARE, protocol: ROUTE_MIDDLEWARE };
const answers = [{ ...component, method: 'GET', page: true }];
const started = [{ ...exported, label: 'nuxt plugin {place}', needsOutcome: false }];
const plugin: Role = {
  in: 'plugins',
  name: SCANNED('[^/]+'),
  hooks: started,
  wraps: [{ ...exported, stage: PLUGINS }],
};
const named: Role = { in: 'middleware', name: SCANNED('[^/]+'), wraps: [{ ...exported, ...navigating }] };
const everywhere: Role = { ...named, name: SCANNED(String.raw`[^/]+\.global`) };
const shell: Role = { in: 'source', name: /^[Aa]pp$/, wraps: [component] };
const layout: Role = { in: 'layouts', name: /^(?<place>.*?)(?:\/index)?$/, wraps: [component] };
const page: Role = {
  in: 'pages',
  name: /^(?<place>.*?)(?:\.(?:client|server))?$/,
  wraps: [{ pick: inlineMiddleware, ...navigating }, component],
  answers,
};

export const PAGE_ROLES: Role[] = [
  { in: 'plugins', name: SCANNED(String.raw`[^/]+\.client`), hooks: started },
  plugin,
  everywhere,
  named,
  shell,
  layout,
  page,
];

/** What a file's `definePageMeta` and `<NuxtLayout>` say. */
interface PageSettings {
  path: string[];
  alias: string[];
  middleware: string[];
  /** Empty if it is turned off or computed. */
  layout: string[] | undefined;
  /** The names that each `<NuxtLayout>` is given. */
  rendered: string[][];
}

export const PAGE_SETTINGS: Summary<PageSettings> = {
  concerns: ({ functions }) =>
    functions.some(({ facts }) => facts.calls.some(({ text }) => /definePageMeta|nuxt-?layout/i.test(text))),
  of(flow, path) {
    const texts = (name: string): string[] => flow.texts(metaOf(flow, path, name));
    const chosen = metaOf(flow, path, 'layout');
    const names = (holders: Slot): Slot => holders.flatMap((holder) => flow.field(holder, 'name'));
    return {
      path: texts('path'),
      alias: texts('alias'),
      middleware: texts('middleware'),
      layout: chosen.length > 0 ? flow.texts(chosen.flatMap((value) => [value, ...names([value])])) : undefined,
      rendered: argumentsOf(flow, path, 'NuxtLayout').map((props) => flow.texts(names(props))),
    };
  },
};

export function pageFolders(app: AppFolder): Record<string, string[]> {
  const names = ['pages', 'layouts', 'middleware', 'plugins', 'modules'] as const;
  return {
    ...Object.fromEntries(names.map((name) => [name, inLayers(app, ({ dirs }) => dirs[name])])),
    source: inLayers(app, ({ srcDir }) => srcDir),
    root: inLayers(app, ({ root }) => root),
  };
}

/** A page may name its own paths. Without server rendering it has none, and without pages `app.vue` is the only one. */
export function revisePages(file: RouteFile, app: Application, all: RouteFile[]): RouteFile[] {
  if (file.role !== page && file.role !== shell) return [file];
  if (settingOf(app, 'ssr') === false) return [{ ...file, url: undefined }];
  if (file.role === shell)
    return all.some(({ role }) => role === page) ? [file] : [{ ...file, url: '/', role: { ...shell, answers } }];
  const absolute = (name: 'path' | 'alias'): string[] =>
    app.summaryOf(PAGE_SETTINGS, file.path)?.[name].filter((path) => path.startsWith('/')) ?? [];
  const [own = file.url] = absolute('path');
  return [own, ...absolute('alias')].map((url) => ({ ...file, url }));
}

/** `matched` are the page's parents, then the page. */
export function aroundPage(_: RouteFile, matched: RouteFile[], app: Application, all: RouteFile[]): RouteFile[] {
  const withRole = (wanted: Role): RouteFile[] => all.filter(({ role }) => role === wanted);
  const called = (role: Role, names: string[]): RouteFile[] =>
    names.flatMap((name) => withRole(role).find(({ place }) => nameOf(place) === nameOf(name)) ?? []);
  const middleware = settingsOf(app, matched).flatMap((settings) => settings.middleware);
  const shells = withRole(shell);
  return distinct([
    ...lowestLayerFirst(app, withRole(plugin)),
    ...lowestLayerFirst(app, withRole(everywhere)),
    ...called(named, middleware),
    ...shells,
    ...called(layout, layoutNames(app, shells, matched)),
    ...matched,
  ]);
}

/** A layout is rendered by `<NuxtLayout>`, which the built-in `app.vue` has. */
function layoutNames(app: Application, shells: RouteFile[], matched: RouteFile[]): string[] {
  const usual = settingsOf(app, matched).findLast((settings) => settings.layout)?.layout ?? ['default'];
  const rendered = settingsOf(app, [...shells, ...matched])
    .flatMap((settings) => settings.rendered)
    .flatMap((names) => (names.length > 0 ? names : usual));
  return shells.length === 0 ? [...usual, ...rendered] : rendered;
}

function settingsOf(app: Application, files: RouteFile[]): PageSettings[] {
  return files.flatMap(({ path }) => app.summaryOf(PAGE_SETTINGS, path) ?? []);
}

function lowestLayerFirst(app: Application, files: RouteFile[]): RouteFile[] {
  const layers = layersOf(app);
  const rank = ({ path }: RouteFile): number =>
    layers.findIndex(({ dirs }) => isInside(path, dirs.plugins) || isInside(path, dirs.middleware));
  return files.toSorted((a, b) => rank(b) - rank(a));
}

function nameOf(place: string): string {
  return kebabCase(place.replaceAll('/', '-'));
}

function inlineMiddleware({ flow }: FileScan, path: string): Slot[] {
  return metaOf(flow, path, 'middleware').flatMap((value) => (flow.closures(value).length > 0 ? [[value]] : []));
}

function metaOf(flow: FlowReader, path: string, name: string): Value[] {
  const given = argumentsOf(flow, path, 'definePageMeta').flat();
  return flow.elements(given.flatMap((meta) => (meta.kind === 'object' ? flow.field(meta, name) : [])));
}

/** The first argument of each call that a file makes of one of Nuxt's exports. */
function argumentsOf(flow: FlowReader, path: string, name: string): Slot[] {
  return flow
    .libraryCalls(path)
    .filter((call) => flow.callees(call).some((callee) => memberName(callee) === name))
    .map(({ args }) => flow.values(args.cells[0]));
}
