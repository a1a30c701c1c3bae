// The program that the project's own `tsc` would build around a file. New code is judged in it.
import type { ModuleResolutionEntry, RawCompilerOptions } from 'typescript/proto';
import { isComponent, isJavaScript } from '../../model/extensions.ts';
import { folderOf } from '../../model/paths.ts';
import { isConventionalTest } from '../../workspace/file-kinds.ts';
import type { Configs } from '../projects/configs.ts';
import type { Libraries } from '../projects/libraries.ts';
import { ownOptions, readsExports } from '../projects/own-options.ts';
import { type Packages, splitSpecifier } from '../projects/packages.ts';
import { type ImportResolver, isOutsideProject } from '../projects/resolver.ts';
import { below, type SourceTree } from '../projects/source-tree.ts';
import type { Tsconfig } from '../projects/tsconfig.ts';
import { GLOBALS_FILE, withFace } from './components/programs.ts';

export interface OwnProgram {
  rootFiles: string[];
  options: RawCompilerOptions;
  /** The imports that the compiler would get wrong without a build. It resolves the rest itself. */
  entries: ModuleResolutionEntry[];
}

interface Parts {
  tree: SourceTree;
  configs: Configs;
  packages: Packages;
  libraries: Libraries;
  resolver: ImportResolver;
}

const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*['"`]([^'"`\n]{1,300})['"`]/g;

export class OwnPrograms {
  readonly #parts: Parts;
  readonly #specifiers = new Map<string, { text: string; found: string[] }>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The tsconfig that checks the file, if one does and all of it could be read. */
  configOf(path: string): Tsconfig | undefined {
    // A component is checked by its framework's tool, and not by `tsc`.
    if (isComponent(path)) return undefined;
    const { configs, tree } = this.#parts;
    const owner = configs.ownerOf(path);
    const isNew = tree.findOnDisk(path) === undefined;
    const config = owner && configs.includes(owner, path) ? owner : this.#adopter(path, owner, isNew);
    if (!config || config.problems.length > 0 || config.awaitsFramework) return undefined;
    return isJavaScript(path) && config.options.checkJs !== true ? undefined : config;
  }

  plan(config: Tsconfig, paths: string[], texts: ReadonlyMap<string, string>): OwnProgram {
    const { tree } = this.#parts;
    const roots = [...new Set([...config.files, ...paths])].filter((path) => !isComponent(path));
    const options = ownOptions(tree, config);
    return {
      rootFiles: [...roots, ...(tree.paths.some(isComponent) ? [GLOBALS_FILE] : [])].map((it) => tree.absolute(it)),
      options: { ...options, ...this.#standInLibraries(config, options) },
      entries: this.#entries(config, roots, texts),
    };
  }

  isInstalled(path: string, name: string): boolean {
    const { libraries, tree } = this.#parts;
    return libraries.installerOf(tree.absolute(folderOf(path)), name) !== undefined;
  }

  /** A file that is new, or only imported, goes with the files around it. Tests and tool settings are left out on purpose. */
  #adopter(path: string, owner: Tsconfig | undefined, isNew: boolean): Tsconfig | undefined {
    const { configs } = this.#parts;
    const isTest = isConventionalTest(path);
    if (!owner || (isTest && !isNew)) return undefined;
    const top = (file: string): string | undefined => /^[^/]*\/|/.exec(below(owner.folder, file) ?? '../')?.[0];
    const neighbour = owner.files.length > 0 ? [owner] : [];
    const beside = configs.around(owner.folder).filter((it) => it.folder === owner.folder);
    const adopter = [...neighbour, ...beside].find(({ files }) =>
      files.some((file) => top(file) === top(path) && isConventionalTest(file) === isTest),
    );
    if (!isNew) return top(path) === '' ? undefined : adopter;
    return adopter ?? (isTest || /\.config\.\w+$/.test(path) ? undefined : owner);
  }

  /** Types that are not installed would have declared the host's globals, most of which a browser has too. */
  #standInLibraries(config: Tsconfig, { lib, types = [] }: RawCompilerOptions): RawCompilerOptions {
    const declared = this.#parts.packages.around(config.folder).flatMap((it) => [...it.dependencies.keys()]);
    const wanted = [...declared.filter((it) => it.startsWith('@types/')), ...types.filter((it) => /^[\w@]/.test(it))];
    const lacksAny = wanted.some((it) => !this.isInstalled(config.path, splitSpecifier(it).name));
    return lib && lacksAny ? { lib: [...lib, 'lib.es2020.d.ts', 'lib.dom.d.ts'] } : {};
  }

  #specifiersIn(path: string, text: string): string[] {
    const known = this.#specifiers.get(path);
    const found = known?.text === text ? known.found : Array.from(text.matchAll(SPECIFIER), ([, it = '']) => it);
    this.#specifiers.set(path, { text, found });
    return found;
  }

  /** Sources of other tsconfigs stand in for their built declarations, so their imports follow their own settings. */
  #entries(config: Tsconfig, roots: string[], texts: ReadonlyMap<string, string>): ModuleResolutionEntry[] {
    const { tree, resolver } = this.#parts;
    const ownFolders = new Set(roots.map(folderOf));
    const entries = new Map<string, ModuleResolutionEntry>();
    const reached = new Set(roots);
    for (const file of reached) {
      const folder = folderOf(file);
      if (isOutsideProject(folder)) continue;
      const isOwn = ownFolders.has(folder) || this.configOf(file) === config;
      for (const moduleName of this.#specifiersIn(file, texts.get(file) ?? '')) {
        const { target, types, built } = resolver.resolve(folder, moduleName);
        if (target.kind !== 'file' || !types) continue;
        reached.add(tree.typesOf(target.file));
        const isTold =
          !isOwn ||
          isComponent(target.file) ||
          built === 'exported' ||
          (built === 'unexported' && !readsExports(config));
        if (!isTold) continue;
        const entry = { moduleName, containingDirectory: tree.absolute(folder), result: withFace(types) };
        entries.set(`${folder}\0${moduleName}`, entry);
      }
    }
    return [...entries.values()];
  }
}
