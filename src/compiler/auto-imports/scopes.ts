// Which files may use which names without importing them, as the configs say.
import {
  type Apps,
  configPath,
  type ConfigValue,
  isConfigObject,
  listAt,
  type NuxtApp,
  type NuxtLayer,
  valueAt,
  pluginOptions,
} from '../../model/apps.ts';
import { homeOf } from '../apps/index.ts';
import { pathInLayer } from '../apps/nuxt.ts';
import type { Packages } from '../projects/packages.ts';
import { joinPath } from '../projects/source-tree.ts';
import type { ComponentFolder } from './components.ts';
import { NAMED_PRESETS, NITRO, NUXT_APP, NUXT_MODULES, type Presets } from './presets.ts';

/** A name that a config or a package lists. `from` is a specifier, as it would be written in the scope's root. */
export interface Listed {
  name: string;
  from: string;
  exported: string;
}

/** In each list, the first that gives a name has it. */
export interface ImportScope {
  root: string;
  /** Where its users are. A file belongs to the scope that names the nearest folder. */
  folders: string[];
  /** If not, its names have to be taken from `#imports`. */
  isAutomatic: boolean;
  /** Folders or globs, whose files' exports are offered. */
  scanned: string[];
  components: ComponentFolder[];
  /** Folders of folders, whose index files export components. */
  barrels: Pick<ComponentFolder, 'path' | 'prefix'>[];
  listed: Listed[];
}

interface Layer extends NuxtLayer {
  config: ConfigValue;
}

export function importScopes({ nuxt, configs }: Apps, packages: Packages): ImportScope[] {
  return [
    ...nuxt.flatMap((app) => nuxtScopes(app, configs, packages)),
    ...[...configs].flatMap(([path, config]) => unpluginScope(config, homeOf(path, packages)) ?? []),
  ];
}

function nuxtScopes(
  { kind, root, layers: plain }: NuxtApp,
  configs: Apps['configs'],
  packages: Packages,
): ImportScope[] {
  const layers = plain.map((layer) => ({ ...layer, config: configs.get(layer.configFile ?? '') }));
  const has = (name: string): boolean =>
    layers.some((it) => listAt(it.config, 'modules').includes(name) || packages.at(it.root)?.dependencies.has(name));
  const modules = Object.entries(NUXT_MODULES).flatMap(([name, presets]) => (has(name) ? presets : []));
  const serverKeys = kind === 'nuxt' ? ['nitro', 'imports'] : ['imports'];
  const server: ImportScope = {
    root,
    folders: layers.flatMap(({ serverDir, dirs }) => (kind === 'nuxt' ? [serverDir, dirs.shared] : [root])),
    ...optionsOf(layers, serverKeys, [...modules.map((it) => it.server ?? {}), NITRO]),
    scanned: layers.flatMap((layer) => [
      ...['utils/**', 'types/**'].map((it) => joinPath(layer.serverDir, it)),
      ...sharedFolders(layer),
      ...pathsAt(layer, serverKeys.concat('dirs'), [layer.root, layer.serverDir]),
    ]),
    components: [],
    barrels: [],
  };
  if (kind === 'nitro') return [server];
  const app: ImportScope = {
    root,
    folders: layers.flatMap((layer) => [layer.root, layer.srcDir]),
    ...optionsOf(layers, ['imports'], [...modules.map((it) => it.app ?? {}), NUXT_APP]),
    scanned: layers.flatMap((layer) => [...appFolders(layer), ...(has('@pinia/nuxt') ? storeFolders(layer) : [])]),
    components: layers.flatMap(componentFolders),
    barrels: has('shadcn-nuxt') ? layers.flatMap(shadcnFolders) : [],
  };
  return [server, app];
}

function optionsOf(layers: Layer[], keys: string[], presets: Presets[]): Pick<ImportScope, 'isAutomatic' | 'listed'> {
  const options = layers.map(({ config }) => valueAt(config, ...keys));
  const written = options.flatMap((it) => [...listAt(it, 'imports'), ...listAt(it, 'presets')]);
  return {
    isAutomatic: options.map((it) => valueAt(it, 'autoImport')).find((it) => it !== undefined) !== false,
    listed: [...written.flatMap(listedIn), ...presets.flatMap(listedInPresets)],
  };
}

function appFolders(layer: Layer): string[] {
  if (valueAt(layer.config, 'imports', 'scan') === false) return [];
  return [
    ...['composables', 'utils', 'types'].map((it) => joinPath(layer.srcDir, it)),
    ...sharedFolders(layer),
    ...pathsAt(layer, ['imports', 'dirs'], [layer.srcDir]),
  ];
}

function sharedFolders({ dirs }: Layer): string[] {
  return ['utils', 'types'].map((it) => joinPath(dirs.shared, it));
}

/** What they are relative to has changed between versions of the module. */
function storeFolders(layer: Layer): string[] {
  const written = pathsAt(layer, ['pinia', 'storesDirs'], [layer.srcDir, layer.root]);
  return written.length > 0 ? written : [joinPath(layer.srcDir, 'stores')];
}

function pathsAt(layer: Layer, keys: string[], bases: string[]): string[] {
  return listAt(layer.config, ...keys).flatMap((it) => bases.flatMap((base) => pathInLayer(layer, base, it) ?? []));
}

function componentFolders(layer: Layer): ComponentFolder[] {
  const option = valueAt(layer.config, 'components');
  const written = listAt(option).flatMap((it) => (valueAt(it, 'dirs') ? listAt(it, 'dirs') : [it]));
  const usual = ['components/islands', 'components/global', 'components'];
  return (option === undefined || option === true ? usual : written)
    .flatMap((entry): ComponentFolder | [] => {
      const path = pathInLayer(layer, layer.srcDir, valueAt(entry, 'path') ?? entry);
      const prefix = valueAt(entry, 'prefix');
      if (path === undefined) return [];
      return {
        path,
        prefix: typeof prefix === 'string' ? prefix : '',
        isPathPrefix: valueAt(entry, 'pathPrefix') !== false,
      };
    })
    .sort((a, b) => b.path.split('/').length - a.path.split('/').length);
}

function shadcnFolders(layer: Layer): ImportScope['barrels'] {
  const prefix = valueAt(layer.config, 'shadcn', 'prefix');
  const written = pathsAt(layer, ['shadcn', 'componentDir'], [layer.root, layer.srcDir]);
  const paths = written.length > 0 ? written : [joinPath(layer.srcDir, 'components/ui')];
  return paths.map((path) => ({ path, prefix: typeof prefix === 'string' ? prefix : 'Ui' }));
}

function unpluginScope(config: ConfigValue, home: string): ImportScope | undefined {
  const imports = pluginOptions(config, 'unplugin-auto-import');
  const components = pluginOptions(config, 'unplugin-vue-components');
  if (imports.length + components.length === 0) return undefined;
  const root = configPath(home, valueAt(config, 'root')) ?? home;
  const paths = (dirs: ConfigValue[]): string[] =>
    dirs.flatMap((it) => configPath(root, valueAt(it, 'glob') ?? it) ?? []);
  return {
    root: home,
    folders: [home],
    isAutomatic: true,
    barrels: [],
    scanned: imports.flatMap((options) => paths(listAt(options, 'dirs'))),
    components: components.flatMap((options) =>
      paths(listAt(valueAt(options, 'dirs') ?? 'src/components')).map((path) => ({
        path: path.replace(/\/\*\*.*/, ''),
        prefix: '',
        isPathPrefix: valueAt(options, 'directoryAsNamespace') === true,
      })),
    ),
    listed: imports.flatMap((options) => {
      const written = valueAt(options, 'imports');
      // An entry that is imported, and so cannot be read, is nearly always the router's.
      return (Array.isArray(written) ? written : [written ?? {}]).flatMap((it) => listedIn(it ?? 'vue-router'));
    }),
  };
}

/** A preset's name, `{ from, name, as }`, `{ from, imports }`, or `{ specifier: names }`. */
function listedIn(entry: ConfigValue): Listed[] {
  if (typeof entry === 'string')
    return listedInPresets(Object.hasOwn(NAMED_PRESETS, entry) ? { [entry]: NAMED_PRESETS[entry] ?? '' } : {});
  if (!isConfigObject(entry)) return [];
  const lists = typeof entry.from === 'string' ? { [entry.from]: entry.imports ?? [entry] } : entry;
  return Object.entries(lists).flatMap(([from, names]) =>
    (Array.isArray(names) ? names : []).flatMap((it) => {
      const [exported, name = exported] = isConfigObject(it) ? [it.name, it.as] : listAt(it);
      return typeof exported === 'string' && typeof name === 'string' ? { name, from, exported } : [];
    }),
  );
}

function listedInPresets(presets: Presets): Listed[] {
  return Object.entries(presets).flatMap(([from, names]) =>
    (names.match(/\S+/g) ?? []).map((name) => ({ name, from, exported: name })),
  );
}
