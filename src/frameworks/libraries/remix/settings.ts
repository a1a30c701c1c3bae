// An application's settings, from `react-router.config`, `remix.config` or Remix's plugin in `vite.config`.
import { posix } from 'node:path';
import { libraryExport } from '../../../flow/api.ts';
import type { FlowBuilder, Value } from '../../../flow/api.ts';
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
  values(name: string): Value[];
  /** The path of the file with this stem in `folder`. */
  file(stem: string): string | undefined;
}

export function settingsOf(app: Application): Settings {
  const { flow, root } = app;
  const find = (stem: string): string | undefined =>
    ADDED_EXTENSIONS.map((extension) => stem + extension).find((path) => flow.unit(path));
  const plugins = flow
    .libraryCalls(find(posix.join(root, 'vite.config')) ?? '')
    .filter((call) =>
      flow.callees(call).some((it) => it.package === '@remix-run/dev' && memberName(it).endsWith('vitePlugin')),
    )
    .flatMap(({ args }) => flow.values(args.cells[0]));
  const values = (name: string): Value[] => [
    ...app.setting(name),
    ...name.split('.').reduce((of, key) => of.flatMap((value) => flow.field(value, key)), plugins),
  ];
  const text = (name: string): string | undefined => app.text(name) ?? flow.texts(values(name))[0];
  const folder = posix.join(root, text('appDirectory') ?? 'app').replace(/\/$/, '');
  const version = remixVersion(app);
  return {
    folder,
    base: text('basename'),
    isServed: flow.texts(values('ssr')).join() !== 'false',
    hasRouteConfig: version === undefined || text('future.v3_routeConfig') === 'true',
    hasNestedFolders: /^\D*1\./.test(version ?? '') && text('future.v2_routeConvention') !== 'true',
    values,
    file: (stem) => find(posix.join(folder, stem)),
  };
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
  flow.whenSettled(() => {
    for (const path of flow.read.files().filter((it) => /(?:^|\/)remix\.config\.\w+$/.test(it))) {
      const module = flow.read.module(path);
      for (const settings of module ? [flow.result(module.frame), flow.field(module.exports, 'default')] : []) {
        flow.watch(flow.option(settings, 'routes'), (routes) => {
          if (routes.kind === 'closure') flow.callFromOutside(routes, { args: [define] });
        });
      }
    }
  });
}
