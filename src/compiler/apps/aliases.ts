// The aliases of frameworks and bundlers, as tables like a tsconfig's `paths`.
import {
  type Apps,
  configPath,
  type ConfigValue,
  isConfigObject,
  listAt,
  type NuxtApp,
  valueAt,
} from '../../model/apps.ts';
import { addTo } from '../../model/collections.ts';
import { folderOf } from '../../model/paths.ts';
import { configuredTool } from '../../workspace/config-files.ts';
import type { Packages } from '../projects/packages.ts';
import { lookUp } from '../projects/patterns.ts';
import { foldersUp, joinPath } from '../projects/source-tree.ts';
import { homeOf } from './index.ts';
import { pathInLayer } from './nuxt.ts';
import { kitOptions } from './sveltekit.ts';

type Table = Record<string, string[]>;
type Row = [pattern: string, target: string];

/** Where the configs of Vite, Astro, webpack, Vue CLI, craco, Next, Rsbuild and Metro hold a bundler's settings. */
const HOLDERS = [
  [],
  ['vite'],
  ['configureWebpack'],
  ['chainWebpack'],
  ['webpack'],
  ['webpack', 'configure'],
  ['main'],
  ['preload'],
  ['renderer'],
];
const ALIAS_FIELDS = [
  ['resolve', 'alias'],
  ['alias'],
  ['source', 'alias'],
  ['turbopack', 'resolveAlias'],
  ['resolver', 'alias'],
  ['resolver', 'extraNodeModules'],
];

export class Aliases {
  readonly #tables = new Map<string, Table[]>();
  readonly #testTables = new Map<string, Table[]>();

  constructor({ nuxt, svelteKit, configs }: Apps, packages: Packages) {
    for (const app of nuxt) this.#addNuxt(app, configs);
    for (const { root, configFile, files } of svelteKit) {
      const written = rowsOf(valueAt(kitOptions(configs, configFile), 'alias'), (to) => configPath(root, to));
      addTo(this.#tables, root, tableOf([...written, ...prefixRows('$lib', files.lib)]));
    }
    for (const [path, config] of configs) {
      const home = homeOf(path, packages);
      const tool = configuredTool(path);
      const rows = listAt(config).flatMap((it) => (tool === 'babel' ? babelRows(it, home) : bundlerRows(it, home)));
      // Vue CLI has this one built in.
      if (tool === 'vue') rows.push(...prefixRows('@', joinPath(home, 'src')));
      addTo(tool === 'vitest' ? this.#testTables : this.#tables, home, tableOf(rows));
      addTo(this.#testTables, home, tableOf(bundlerRows(valueAt(config, 'test'), folderOf(path))));
    }
  }

  get tables(): [folder: string, tables: Table[]][][] {
    return [[...this.#tables], [...this.#testTables]];
  }

  /** Nearest first, without those of test runners. */
  tablesIn(folder: string): Table[] {
    return foldersUp(folder).flatMap((it) => this.#tables.get(it) ?? []);
  }

  /** Where `specifier` may lead, by the nearest config first. */
  targets(folder: string, specifier: string): string[] {
    return targetsIn(this.#tables, folder, specifier);
  }

  /** Those of a test runner, which are often mocks and so never stand before anything else. */
  testTargets(folder: string, specifier: string): string[] {
    return targetsIn(this.#testTables, folder, specifier);
  }

  /** In a layer, `~` means the layer itself, and failing that the application. */
  #addNuxt({ layers }: NuxtApp, configs: Apps['configs']): void {
    const written = layers.flatMap((layer) => {
      const config = configs.get(layer.configFile ?? '');
      const named = valueAt(config, '$meta', 'name') ?? /(?:^|\/)layers\/([^/]+)$/.exec(layer.root)?.[1];
      const tables = [valueAt(config, 'alias'), valueAt(config, 'nitro', 'alias')];
      return [
        ...tables.flatMap((table) => rowsOf(table, (to) => pathInLayer(layer, layer.root, to))),
        ...(typeof named === 'string' ? prefixRows(`#layers/${named}`, layer.root) : []),
      ];
    });
    for (const layer of layers) {
      const builtIn = [layer, ...layers].flatMap(({ root, srcDir, serverDir, dirs }) =>
        Object.entries({
          '~': srcDir,
          '@': srcDir,
          '~~': root,
          '@@': root,
          '#shared': dirs.shared,
          '#server': serverDir,
        }),
      );
      addTo(this.#tables, layer.root, tableOf([...written, ...builtIn.flatMap(([name, to]) => prefixRows(name, to))]));
    }
  }
}

function targetsIn(tables: Map<string, Table[]>, folder: string, specifier: string): string[] {
  if (tables.size === 0) return [];
  return foldersUp(folder)
    .flatMap((it) => tables.get(it) ?? [])
    .flatMap((table) => lookUp(table, specifier)?.targets ?? [])
    .map((path) => joinPath(path.replace(/^\/+/, '')));
}

function tableOf(rows: Row[]): Table {
  const table = new Map<string, string[]>();
  for (const [pattern, target] of rows) addTo(table, pattern, target);
  return Object.fromEntries(table);
}

function bundlerRows(config: ConfigValue, home: string): Row[] {
  return HOLDERS.map((keys) => valueAt(config, ...keys)).flatMap((holder) => {
    // To Vite, `/src` is below its `root`.
    const root = configPath(home, valueAt(holder, 'root')) ?? home;
    const place = (to: ConfigValue): string | undefined =>
      configPath(typeof to === 'string' && to.startsWith('/') ? root : home, to);
    return [
      ...ALIAS_FIELDS.flatMap((keys) => rowsOf(valueAt(holder, ...keys), place)),
      ...searchRows([...listAt(holder, 'resolve', 'modules'), ...listAt(holder, 'resolver', 'nodeModulesPaths')], home),
    ];
  });
}

function babelRows(config: ConfigValue, home: string): Row[] {
  const plugins = valueAt(config, 'plugins');
  return (Array.isArray(plugins) ? plugins : []).flatMap((plugin) => {
    const [name, options] = listAt(plugin);
    if (typeof name !== 'string' || !name.endsWith('module-resolver')) return [];
    return [
      ...listAt(options, 'alias').flatMap((table) => rowsOf(table, (to) => configPath(home, babelTarget(to)))),
      ...searchRows(listAt(options, 'root'), home),
    ];
  });
}

function babelTarget(to: ConfigValue): ConfigValue {
  return typeof to === 'string' ? to.replace(/\\(\d)/, '$$$1') : to;
}

/** Folders in which any bare name is looked for. */
function searchRows(folders: ConfigValue[], home: string): Row[] {
  const paths = folders.flatMap((folder) => configPath(home, folder) ?? []);
  return paths.filter((path) => !path.includes('node_modules')).map((path) => ['*', `${path}/*`]);
}

/** From `{ name: target }`, where the target may be a list, or from `[{ find, replacement }]`. */
function rowsOf(aliases: ConfigValue, place: (to: ConfigValue) => string | undefined): Row[] {
  const pairs = isConfigObject(aliases)
    ? Object.entries(aliases)
    : listAt(aliases).map((it) => [
        valueAt(it, 'find') ?? valueAt(it, 'name'),
        valueAt(it, 'replacement') ?? valueAt(it, 'alias'),
      ]);
  return pairs.flatMap(([name, targets]) =>
    listAt(targets).flatMap((written) => {
      const to = place(written);
      if (to === undefined) return [];
      if (typeof name === 'string' && !name.startsWith('^')) return namedRows(name, to);
      const pattern = valueAt(name, '$pattern') ?? name;
      return typeof pattern === 'string' ? patternRows(pattern, to) : [];
    }),
  );
}

function namedRows(name: string, to: string): Row[] {
  if (name.includes('*')) return [[name, to]];
  // To webpack, a `$` at the end asks for an exact match.
  return /.\$$/.test(name) ? [[name.slice(0, -1), to]] : prefixRows(name.replace(/\/$/, ''), to);
}

function prefixRows(name: string, to: string): Row[] {
  return [
    [name, to],
    [`${name}/*`, `${to}/*`],
  ];
}

/** A regular expression that is a plain start, and then ends or captures the rest. It is read, and never run. */
function patternRows(pattern: string, to: string): Row[] {
  const [, escaped, ending] = /^\^?((?:\\\W|[^\\^$.*+?()[\]{}|])+)(\$|\(\.[*+]\)\$?)?$/.exec(pattern) ?? [];
  const start = escaped?.replace(/\\(\W)/g, '$1');
  if (start === undefined) return [];
  if (ending === '$') return [[start, to]];
  return [[`${start}*`, ending === undefined ? `${to}/*` : to.replace('$1', '*')]];
}
