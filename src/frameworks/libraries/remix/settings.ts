// An application's settings, from `react-router.config`, `remix.config` or Remix's plugin in `vite.config`.
import { posix } from 'node:path';
import { libraryExport } from '../../../flow/api.ts';
import type { FlowBuilder, FlowReader, Value } from '../../../flow/api.ts';
import { type ConfigValue, listAt, pluginOptions } from '../../../model/apps.ts';
import { ADDED_EXTENSIONS } from '../../../model/extensions.ts';
import { memberName } from '../../engine/calls.ts';
import type { Application } from '../../families/file-routes/rows.ts';

export interface Settings {
  /** The `appDirectory`, relative to the project's root. */
  folder: string;
  base: string | undefined;
  /** With `ssr: false` there is no server. */
  isServed: boolean;
  /** `routes.ts` lists the routes. */
  hasRouteConfig: boolean;
  /** It follows the convention of Remix 1. */
  hasNestedFolders: boolean;
  ignored: string[];
  /** The `routes` option, a function that may do anything, and so is followed as code. */
  routes: Value[];
  /** The path of the file with this stem in `folder`. */
  file(stem: string): string | undefined;
}

export function settingsOf(app: Application): Settings {
  const { flow, root } = app;
  const find = (stem: string): string | undefined =>
    ADDED_EXTENSIONS.map((extension) => stem + extension).find((path) => flow.unit(path));
  const vite = find(posix.join(root, 'vite.config')) ?? '';
  const plugins = pluginOptions(app.project.apps.configs.get(vite), '@remix-run/dev');
  const setting = (name: string): ConfigValue[] => [
    ...app.setting(name),
    ...plugins.flatMap((options) => listAt(options, ...name.split('.'))),
  ];
  const text = (name: string): string | undefined => setting(name).find((it) => typeof it === 'string');
  const folder = posix.join(root, text('appDirectory') ?? 'app').replace(/\/$/, '');
  const version = remixVersion(app);
  return {
    folder,
    base: text('basename'),
    isServed: !setting('ssr').includes(false),
    hasRouteConfig: version === undefined || setting('future.v3_routeConfig').includes(true),
    hasNestedFolders: /^\D*1\./.test(version ?? '') && !setting('future.v2_routeConvention').includes(true),
    ignored: setting('ignoredRouteFiles').filter((it) => typeof it === 'string'),
    routes: routesOption(flow, vite, find(posix.join(root, 'remix.config')) ?? ''),
    file: (stem) => find(posix.join(folder, stem)),
  };
}

function routesOption(flow: FlowReader, vite: string, own: string): Value[] {
  const plugins = flow
    .libraryCalls(vite)
    .filter((call) =>
      flow.callees(call).some((it) => it.package === '@remix-run/dev' && memberName(it).endsWith('vitePlugin')),
    )
    .flatMap(({ args }) => flow.values(args.cells[0]));
  return [...flow.exported(own, 'default'), ...plugins].flatMap((options) => flow.field(options, 'routes'));
}

/** Undefined for React Router. */
function remixVersion({ project, root }: Application): string | undefined {
  const { dependencies, devDependencies } = project.manifests.get(root) ?? {};
  const all: Record<string, unknown> = Object.assign({}, dependencies, devDependencies);
  const version = all['@remix-run/dev'];
  return typeof version === 'string' && !('@react-router/dev' in all) ? version : undefined;
}

/** Nothing in the project calls the `routes` of a `remix.config`. */
export function runRoutesOption(flow: FlowBuilder): void {
  const define = flow.constant(libraryExport('@remix-run/dev', 'defineRoutes'));
  flow.onFile(({ path, isTest }) => {
    const module = !isTest && /(?:^|\/)remix\.config\.\w+$/.test(path) ? flow.read.module(path) : undefined;
    if (!module) return;
    flow.whenSettled(() => {
      for (const settings of [flow.result(module.frame), flow.field(module.exports, 'default')]) {
        flow.watch(flow.option(settings, 'routes'), (routes) => {
          if (routes.kind === 'closure') flow.callFromOutside(routes, { args: [define] });
        });
      }
    });
  });
}
