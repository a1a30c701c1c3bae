import type { API } from 'typescript/sync';
import { addTo } from '../../model/collections.ts';
import { isDeclaration } from '../../model/extensions.ts';
import { baseName, folderOf, isInside } from '../../model/paths.ts';
import { isConventionalTest } from '../../workspace/file-kinds.ts';
import { isJsonNestedTooDeeply, JSON_TOO_DEEP } from '../../workspace/nesting.ts';
import { readOptional } from '../../workspace/repository.ts';
import type { Packages } from './packages.ts';
import { below, foldersUp, type SourceTree } from './source-tree.ts';
import { readTsconfig, relocated, type Tsconfig } from './tsconfig.ts';

const TSCONFIG_NAME = /^[jt]sconfig.*\.json$/;
const MAIN_NAMES = ['tsconfig.json', 'jsconfig.json'];

/**
 * Which tsconfig speaks for each file: the nearest that includes it, else the nearest. The choice depends on the file's
 * path and the tsconfigs alone, so adding one file never moves another.
 */
export class Configs {
  /** In order of preference: within a folder the main one, then those that something references, then by name. */
  readonly all: Tsconfig[];
  readonly #byFolder = new Map<string, Tsconfig[]>();
  readonly #includers = new Map<string, Tsconfig[]>();
  readonly #adopters = new Map<string, Tsconfig[]>();
  readonly #forImports = new Map<string, Tsconfig[]>();

  constructor(api: API, tree: SourceTree, packages: Packages, configFiles: string[], warnings: string[]) {
    const watched = new Set(configFiles);
    const paths = new Set(configFiles.filter((file) => TSCONFIG_NAME.test(baseName(file))));
    const referenced = new Set<string>();
    const configs: Tsconfig[] = [];
    // The loop also visits the references that it adds.
    for (const path of paths) {
      if (isJsonNestedTooDeeply(readOptional(tree.absolute(path)) ?? '')) {
        warnings.push(`${path} is ignored, because it is ${JSON_TOO_DEEP}`);
        continue;
      }
      const config = readTsconfig(api, tree, packages, path);
      configs.push(tree.pending.relocations.length > 0 ? relocated(config, tree) : config);
      for (const reference of config.references.filter((it) => watched.has(it))) {
        paths.add(reference);
        referenced.add(reference);
      }
    }
    warnings.push(...warningsOf(configs).map((warning) => warning.replaceAll(`${tree.absolute('')}/`, '')));
    const rank = ({ path }: Tsconfig): number => (isMain(path) ? 0 : referenced.has(path) ? 1 : 2);
    this.all = configs.sort((a, b) => depth(a) - depth(b) || rank(a) - rank(b) || comparePaths(a, b));
    for (const config of this.all) {
      addTo(this.#byFolder, config.folder.startsWith('..') ? '' : config.folder, config);
      for (const file of config.files) addTo(this.#includers, file, config);
    }
    for (const path of tree.paths) if (tree.presence.get(path) && !this.#includers.has(path)) this.#adopt(path);
    for (const path of tree.paths) this.#addImporter(folderOf(path), this.ownerOf(path));
  }

  ownerOf(file: string): Tsconfig | undefined {
    const includers = this.#includers.get(file) ?? this.#adopters.get(file) ?? [];
    const around = this.around(folderOf(file));
    const nearest = around.find((config) => includers.includes(config));
    // A shared base with no `include` claims every file below it, but a package's own tsconfig knows better.
    const main = around.find((config) => isMain(config.path));
    const isBase = nearest && main && !isMain(nearest.path) && depth(main) > depth(nearest);
    if (isBase) return this.#speakerOf(main);
    return nearest ?? includers[0] ?? (main && this.#speakerOf(main)) ?? around[0];
  }

  /** Whether `config` lists the file, by `files` or `include`. */
  includes(config: Tsconfig, file: string): boolean {
    return this.#includers.get(file)?.includes(config) ?? false;
  }

  /** The compiler asks about an import by folder, so where a folder's files differ in owner, each is tried in turn. */
  forImportsIn(folder: string): Tsconfig[] {
    return this.#forImports.get(folder) ?? [];
  }

  /** The tsconfigs in `folder` and above it, nearest first. */
  around(folder: string): Tsconfig[] {
    return foldersUp(folder).flatMap((it) => this.#byFolder.get(it) ?? []);
  }

  /** Where the sources of a file that the compiler would emit may be. */
  sourcesOf(output: string): string[] {
    return this.all.flatMap((config) =>
      config.outDirs.flatMap((outDir) => {
        const rest = outDir === '' ? undefined : below(outDir, output);
        if (rest === undefined) return [];
        const roots = config.rootDir === undefined ? [commonFolder(config.files), config.folder] : [config.rootDir];
        return roots.map((root) => [root, rest].filter(Boolean).join('/'));
      }),
    );
  }

  /** A solution tsconfig that only lists references has no options: its first project beside it stands in. */
  #speakerOf(main: Tsconfig): Tsconfig {
    const isBare = Object.keys(main.paths).length === 0 && main.baseUrl === undefined && main.files.length === 0;
    const beside = main.references.find((path) => folderOf(path) === main.folder);
    return (isBare && this.all.find((config) => config.path === beside)) || main;
  }

  /** The compiler lists only what is on disk, so a file that an edit makes goes with the nearest of its kind. */
  #adopt(file: string): void {
    const isTest = isConventionalTest(file);
    const listed = [...this.#includers.keys()].filter((it) => isConventionalTest(it) === isTest);
    for (const folder of foldersUp(folderOf(file))) {
      const inside = listed.filter((it) => isInside(it, folder));
      const neighbour = inside.find((it) => folderOf(it) === folderOf(file)) ?? inside[0];
      if (neighbour === undefined) continue;
      const includers = this.#includers.get(neighbour)?.filter((it) => isInside(file, it.folder));
      return void this.#adopters.set(file, includers ?? []);
    }
  }

  #addImporter(folder: string, owner: Tsconfig | undefined): void {
    const owners = this.forImportsIn(folder);
    if (!owner || owners.includes(owner)) return;
    const ordered = [...owners, owner].sort((a, b) => depth(b) - depth(a) || this.all.indexOf(a) - this.all.indexOf(b));
    this.#forImports.set(folder, ordered);
  }
}

function isMain(path: string): boolean {
  return MAIN_NAMES.includes(baseName(path));
}

/** A tsconfig above the root comes after the root's own, the nearest first. */
function depth({ folder }: Tsconfig): number {
  const steps = folder === '' ? 0 : folder.split('/').length;
  return folder.startsWith('..') ? 1 - 1 / (steps + 1) : steps;
}

/** By path, but a tsconfig before a jsconfig. */
function comparePaths(a: Tsconfig, b: Tsconfig): number {
  const key = ({ path }: Tsconfig): string => path.replace(/jsconfig(?=[^/]*$)/, '~');
  return key(a) < key(b) ? -1 : 1;
}

export function commonFolder(files: string[]): string {
  const sources = files.filter((file) => !isDeclaration(file));
  const candidates = foldersUp(folderOf(sources[0] ?? ''));
  return candidates.find((folder) => sources.every((file) => below(folder, file) !== undefined)) ?? '';
}

/** A base that is not installed is missing from every package of a workspace, and is said once. */
function warningsOf(configs: Tsconfig[]): string[] {
  return [...new Set(configs.flatMap(({ problems }) => problems))].map((problem) => {
    const [first, ...others] = configs.filter(({ problems }) => problems.includes(problem));
    return `${first?.path}${others.length > 0 ? ` and ${others.length} more` : ''}: ${problem}`;
  });
}
