// The folders and layers of Nuxt applications, and of Nitro servers that stand alone.
import {
  type Apps,
  configPath,
  type ConfigValue,
  listAt,
  type NuxtApp,
  type NuxtLayer,
  valueAt,
} from '../../model/apps.ts';
import { folderOf } from '../../model/paths.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import { type Packages, splitSpecifier } from '../projects/packages.ts';
import { below, joinPath } from '../projects/source-tree.ts';
import { configsByFolder } from './configs.ts';

/** Nuxt 3 keeps these in `app/`, which does not make it the folder of the sources. */
const NOT_SOURCES = /^(?:router\.options|spa-loading-template)\./;
const SIGNS_OF_AN_APP = /^(?:app\/)?(?:app\.\w+$|pages\/)|^server\/(?:api|routes)\//;

export function findNuxtApps(configs: Apps['configs'], packages: Packages, scan: WorkspaceScan): NuxtApp[] {
  const finder = new Finder(configs, packages, scan);
  const apps = finder.nuxtRoots().map((root): NuxtApp => ({ kind: 'nuxt', root, layers: finder.layersOf(root) }));
  const isLayerOf = ({ layers }: NuxtApp, { root }: NuxtApp): boolean => layers.some((it) => it.root === root);
  const own = apps.filter((app) => !apps.some((other) => isLayerOf(other, app) && !isLayerOf(app, other)));
  const servers = [...configsByFolder(configs, 'nitro')].filter(([root]) => !apps.some((app) => app.root === root));
  return [...own, ...servers.map(([root, file]) => nitroApp(root, file, configs.get(file)))];
}

/** A path in a Nuxt config, which may start with an alias. */
export function pathInLayer(
  { root, srcDir }: Pick<NuxtLayer, 'root' | 'srcDir'>,
  from: string,
  value: ConfigValue,
): string | undefined {
  const [, alias, rest] = (typeof value === 'string' && /^(~~?|@@?)(?:\/|$)(.*)/.exec(value)) || [];
  return alias === undefined ? configPath(from, value) : configPath(alias.length === 1 ? srcDir : root, rest);
}

class Finder {
  readonly #configs: Apps['configs'];
  readonly #files: Map<string, string>;
  readonly #packages: Packages;
  readonly #scan: WorkspaceScan;

  constructor(configs: Apps['configs'], packages: Packages, scan: WorkspaceScan) {
    this.#configs = configs;
    this.#files = configsByFolder(configs, 'nuxt');
    this.#packages = packages;
    this.#scan = scan;
  }

  nuxtRoots(): string[] {
    const unconfigured = this.#packages
      .dependingOn('nuxt')
      .filter((root) => this.#below(root).some((path) => SIGNS_OF_AN_APP.test(path)));
    return [...new Set([...this.#files.keys(), ...unconfigured])].sort();
  }

  layersOf(root: string): NuxtLayer[] {
    const local = this.#below(joinPath(root, 'layers')).flatMap((path) => /^([^/]+)\//.exec(path)?.[1] ?? []);
    const roots = new Set<string>();
    const visit = (folder: string, first: string[] = []): void => {
      if (roots.has(folder)) return;
      roots.add(folder);
      for (const base of [...first, ...this.#extendedBy(folder)]) visit(base);
    };
    visit(
      root,
      [...new Set(local)]
        .sort()
        .reverse()
        .map((name) => joinPath(root, 'layers', name)),
    );
    const major = /\d+/.exec(this.#packages.rangeOf(root, 'nuxt') ?? '')?.[0] ?? '4';
    const isOptedIn = [...roots].some((it) => valueAt(this.#configOf(it), 'future', 'compatibilityVersion') === 4);
    return [...roots].map((folder) => this.#layer(folder, Number(major) >= 4 || isOptedIn));
  }

  #extendedBy(folder: string): string[] {
    return listAt(this.#configOf(folder), 'extends').flatMap((written) => {
      if (typeof written !== 'string') return [];
      const { name, subpath } = splitSpecifier(written);
      const member = this.#packages.find(folder, name);
      const path = member
        ? joinPath(member.folder, subpath)
        : pathInLayer({ root: folder, srcDir: folder }, folder, written);
      if (path === undefined) return [];
      return this.#configs.has(path) ? folderOf(path) : this.#below(path).length > 0 ? path : [];
    });
  }

  #layer(root: string, isNuxt4: boolean): NuxtLayer {
    const config = this.#configOf(root);
    const app = joinPath(root, 'app');
    const usesApp = isNuxt4 && this.#below(app).some((path) => !NOT_SOURCES.test(path));
    const srcDir = configPath(root, valueAt(config, 'srcDir')) ?? (usesApp ? app : root);
    const top = isNuxt4 ? root : srcDir;
    const dir = (name: string, from = srcDir): string =>
      pathInLayer({ root, srcDir }, from, valueAt(config, 'dir', name)) ?? joinPath(from, name);
    return {
      root,
      configFile: this.#files.get(root),
      srcDir,
      serverDir: configPath(root, valueAt(config, 'serverDir')) ?? joinPath(top, 'server'),
      dirs: {
        pages: dir('pages'),
        layouts: dir('layouts'),
        middleware: dir('middleware'),
        plugins: dir('plugins'),
        modules: dir('modules', top),
        shared: dir('shared', root),
      },
    };
  }

  #configOf(folder: string): ConfigValue {
    return this.#configs.get(this.#files.get(folder) ?? '');
  }

  #below(folder: string): string[] {
    const { files, otherFiles } = this.#scan;
    return [...files.map(({ path }) => path), ...otherFiles].flatMap((path) => below(folder, path) ?? []);
  }
}

function nitroApp(root: string, configFile: string, config: ConfigValue): NuxtApp {
  const srcDir = configPath(root, valueAt(config, 'serverDir') ?? valueAt(config, 'srcDir')) ?? root;
  const dir = (name: string): string => joinPath(srcDir, name);
  const dirs = {
    pages: dir('pages'),
    layouts: dir('layouts'),
    middleware: dir('middleware'),
    plugins: dir('plugins'),
    modules: dir('modules'),
    shared: joinPath(root, 'shared'),
  };
  return { kind: 'nitro', root, layers: [{ root, configFile, srcDir, serverDir: srcDir, dirs }] };
}
