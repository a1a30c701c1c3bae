// Checked against the source of nitropack 2.14.0. Nuxt's server is Nitro, and shares these roles.
import { configPath, listAt, valueAt } from '../../../model/apps.ts';
import type { ConfigValue, NuxtLayer } from '../../../model/apps.ts';
import { withoutExtension } from '../../../model/extensions.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Slot } from '../../engine/sources.ts';
import { subscribe } from '../../families/channels/ends.ts';
import { withFileRoutes } from '../../families/file-routes/library.ts';
import type { Plan } from '../../families/file-routes/plan.ts';
import type { AppFolder, Application, Role, RouteFile } from '../../families/file-routes/rows.ts';
import { H3_CHAINS } from '../h3.ts';
import { configOf, inLayers, layersOf, rootsOfKind, settingOf, textOf } from './layers.ts';

const METHOD = 'connect|delete|get|head|options|patch|post|put|trace';
const ROUTE = new RegExp(
  `^(?:index|(?<place>.*?)(?:/index)?)(?:\\.(?<method>${METHOD}))?(?:\\.(?:dev|prod|prerender))?$`,
);
const HOOK = '$nitro:hooks.{hook,hookOnce}';
const FOR_REQUESTS = { '{arg0}': '^request$' };
const PROTOCOL = 'h3:default';
const TASKS = { kind: 'task', channel: 'nitro' };

const handler = { export: 'default', given: ['<h3>.H3Event#'], protocol: PROTOCOL };
const route: Role = { answers: [{ ...handler, method: 'ALL', returns: true, before: PROTOCOL }] };
const middleware: Role = { middleware: [handler], isAdditive: true };
const task: Role = {
  in: 'tasks',
  name: /^(?<place>.*?)(?:\/index)?$/,
  hooks: [{ export: 'default', category: 'cron_job', label: (_, at) => `task ${taskName(at)}` }],
};

export const SERVER_ROLES: Role[] = [
  {
    in: 'serverPlugins',
    name: /./,
    isAdditive: true,
    hooks: [{ export: 'default', label: 'nitro plugin', needsOutcome: false }],
    // Nitro only logs what such a hook throws, so it is no sure guard.
    middleware: [{ pick: requestHooks, isConditional: true, protocol: PROTOCOL }],
  },
  { ...middleware, in: 'serverMiddleware', name: /./ },
  { ...route, in: 'api', name: ROUTE, prefix: '/api' },
  { ...route, in: 'routes', name: ROUTE },
  task,
  { in: 'server', name: /^modules\//, reads: ['*'] },
];

export function serverFolders(app: AppFolder): Record<string, string[]> {
  const named = (name: string): string[] => inLayers(app, ({ serverDir }) => `${serverDir}/${name}`);
  const renamed = (key: string): string | undefined => textOf(settingOf(app, key) ?? settingOf(app, 'nitro', key));
  return {
    server: named(''),
    api: named(renamed('apiDir') ?? 'api'),
    routes: named(renamed('routesDir') ?? 'routes'),
    serverMiddleware: named('middleware'),
    serverPlugins: named('plugins'),
    tasks: named('tasks'),
  };
}

/** The handlers that a config lists. */
export function listedHandlers(app: Application): RouteFile[] {
  return layersOf(app).flatMap((layer) => {
    const config = configOf(app, layer);
    const listed = [['handlers'], ['serverHandlers'], ['nitro', 'handlers']].flatMap((keys) => listAt(config, ...keys));
    return listed.flatMap((one) => {
      const path = fileNamed(app, layer, valueAt(one, 'handler'));
      const url = textOf(valueAt(one, 'route'));
      const role = url === undefined || valueAt(one, 'middleware') === true ? middleware : route;
      return path === undefined ? [] : { path, role, place: '', url, method: textOf(valueAt(one, 'method')) };
    });
  });
}

function fileNamed({ flow }: Application, layer: NuxtLayer, written: ConfigValue): string | undefined {
  const relative = textOf(written)?.replace(/^(?:~~?|@@?)\//, '');
  const stems = [layer.root, layer.srcDir].map((folder) => withoutExtension(configPath(folder, relative) ?? ''));
  return flow.files().find((path) => stems.includes(withoutExtension(path)));
}

function requestHooks(file: FileScan, path: string): Slot[] {
  return file.flow
    .libraryCalls(path)
    .flatMap((call) => file.matchesAt(call, 'nitro', HOOK, { when: FOR_REQUESTS }))
    .map((match) => ({ values: file.read.values(match, 'arg1'), site: match.call.site }))
    .flatMap(({ values, site }) => (file.handler(values, site) ? [values] : []));
}

function taskName({ place }: RouteFile): string {
  return place.replaceAll('/', ':');
}

/** `runTask` finds a task by the name of its file. */
export function scanTasks(file: FileScan, plan: Plan): void {
  const at = plan.filesAt(file.path).items.find(({ role }) => role === task);
  const run = at && file.handler(file.flow.exported(file.path, 'default'));
  if (run) {
    const end = { kind: TASKS.kind, channels: [TASKS.channel], keys: [taskName(at)], rule: 'nitro/task' };
    subscribe(file, { ...end, frame: file.module.frame, line: 1, frames: run.frames });
  }
}

export const nitro = withFileRoutes(
  {
    name: 'nitro',
    sorts: [
      { sort: 'package', path: ['<nitropack>', '<nitropack/*>', '<nitro>', '<nitro/*>'] },
      { sort: 'app', path: ['$package.{defineNitroPlugin,definePlugin}@0', '$package.useNitroApp()'] },
      { sort: 'hooks', path: ['$app.hooks', '$package.useNitroHooks()'] },
      { sort: 'storage', path: ['$package.useStorage()', '<unstorage>.createStorage()'] },
      { sort: 'event', path: '$h3:event' },
    ],
    entries: [
      {
        call: HOOK,
        unless: FOR_REQUESTS,
        category: 'lifecycle_hook',
        label: 'nitro {arg0}',
        handlers: 'arg1',
        needsOutcome: false,
      },
    ],
    flows: [{ call: '$package.defineTask', from: 'arg0.run', to: 'result' }],
    publishes: [{ ...TASKS, call: '$package.runTask', key: '{arg0}', silent: true }],
    effects: [
      {
        call: '$storage.{set,setItem,setItemRaw,setItems,setMeta,remove,removeItem,removeMeta,del,clear}',
        category: 'cache_mutation',
        target: '{arg0}',
        operation: '{member}',
      },
    ],
    harmless: ['$storage.{get*,has*,keys,watch,unwatch,mount,unmount}'],
    scan: scanTasks,
  },
  {
    packages: ['nitropack', 'nitro', 'h3'],
    roots: rootsOfKind('nitro'),
    folders: serverFolders,
    base: (app) => textOf(settingOf(app, 'baseURL')),
    roles: [{ name: /^nitro\.config$/, reads: ['*'] }, ...SERVER_ROLES],
    list: listedHandlers,
    chains: H3_CHAINS,
  },
);
