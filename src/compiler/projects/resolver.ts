import { isBuiltin } from 'node:module';
import type { ResolutionMode, ResolvedModule, StaticModuleResolution } from 'typescript/proto';
import type { Apps } from '../../model/apps.ts';
import { cached } from '../../model/collections.ts';
import { alternativesOf, type ImportTarget } from '../../model/facts.ts';
import { Aliases } from '../apps/aliases.ts';
import { comesWithFramework, virtualModule } from '../apps/virtual-modules.ts';
import type { Configs } from './configs.ts';
import { type ImportMaps, registrySpecifier } from './deno.ts';
import { hasTypes, type Libraries } from './libraries.ts';
import { exportOf, PackageSources } from './package-sources.ts';
import { type Package, type Packages, splitSpecifier } from './packages.ts';
import { asRecord, lookUp } from './patterns.ts';
import { below, joinPath, type SourceTree } from './source-tree.ts';
import { Twins } from './twins.ts';

export interface Resolution {
  target: ImportTarget;
  /**
   * What the checker reads for it. Project files that are not indexed are withheld: nothing watches them, so an
   * updated index could differ from a fresh one.
   */
  types?: StaticModuleResolution | undefined;
  /**
   * The compiler alone would find it only once the workspace is installed and built, and even then not one that is
   * `unexported`: left out of its package's `exports`.
   */
  built?: 'exported' | 'unexported';
  /** The file behind an `asset`. */
  asset?: string | undefined;
}

type Alias = [pattern: string, place: string];

interface Parts {
  tree: SourceTree;
  configs: Configs;
  packages: Packages;
  libraries: Libraries;
  apps: Apps;
  importMaps: ImportMaps;
  /** The declarations of what `#imports` offers in a folder. */
  hubOf: (folder: string) => string | undefined;
}

const MISSING: Resolution = { target: { kind: 'missing' } };
const ASSET: Resolution = { target: { kind: 'asset' } };
const RELATIVE = /^\.\.?(?:[\\/]|$)/;
const PACKAGE_NAME = /^(?:@[\w.-]+\/)?\w[\w.-]*$/;
const SCHEME = /^[a-z][a-z\d+-]+:/;
const BUNDLER_ALIAS = /^(?:[@~]|\$(?=lib\b))\/?/;

/** Says where each specifier leads, for the index and for the checker alike. */
export class ImportResolver {
  readonly #tree: SourceTree;
  readonly #configs: Configs;
  readonly #packages: Packages;
  readonly #libraries: Libraries;
  readonly #sources: PackageSources;
  readonly #twins: Twins;
  readonly #apps: Apps;
  readonly #aliases: Aliases;
  readonly #importMaps: ImportMaps;
  readonly #hubOf: Parts['hubOf'];
  readonly #cache = new Map<string, Resolution>();
  readonly #aliasesByFolder = new Map<string, Alias[]>();

  constructor({ tree, configs, packages, libraries, apps, importMaps, hubOf }: Parts) {
    this.#apps = apps;
    this.#aliases = new Aliases(apps, packages);
    this.#importMaps = importMaps;
    this.#hubOf = hubOf;
    this.#tree = tree;
    this.#configs = configs;
    this.#packages = packages;
    this.#libraries = libraries;
    this.#sources = new PackageSources(tree, configs, packages);
    this.#twins = new Twins(tree, configs, packages, this.#sources);
  }

  resolve(folder: string, specifier: string): Resolution {
    const key = `${folder}\0${specifier}`;
    let resolution = this.#cache.get(key);
    if (!resolution) {
      resolution = this.#withTwins(folder, specifier, this.#resolveAnew(folder, specifier));
      this.#cache.set(key, resolution);
    }
    return resolution;
  }

  /** The file that a specifier leads to, indexed or not. */
  fileOf(folder: string, specifier: string): string | undefined {
    const { target, asset } = this.resolve(folder, specifier);
    return target.kind === 'file' ? target.file : asset;
  }

  /** The aliases that tsconfigs and bundlers declare for a folder, each as a pattern and a place that it stands for. */
  aliasesIn(folder: string): readonly Alias[] {
    return cached(this.#aliasesByFolder, folder, () => this.#listAliases(folder));
  }

  #listAliases(folder: string): Alias[] {
    const configs = this.#configs.forImportsIn(folder);
    const bases = configs.flatMap(({ baseUrl }) => (baseUrl === undefined ? [] : { '*': [joinPath(baseUrl, '*')] }));
    return [...configs.map(({ paths }) => paths), ...this.#aliases.tablesIn(folder), ...bases]
      .flatMap((table) => Object.entries(table))
      .flatMap(([pattern, places]) =>
        places.map((place): [string, string] => [pattern, joinPath(place.replace(/^\/+/, ''))]),
      );
  }

  /** The compiler also asks about the imports inside libraries. */
  resolveForChecker(directory: string, specifier: string, mode?: ResolutionMode): StaticModuleResolution | undefined {
    const folder = this.#tree.relative(directory);
    if (!isOutsideProject(folder)) return this.resolve(folder, specifier).types;
    return specifier.startsWith('node:') ? undefined : typesIn(this.#libraries.resolve(directory, specifier, mode));
  }

  #withTwins(folder: string, specifier: string, found: Resolution): Resolution {
    const { target } = found;
    const files = [...(target.kind === 'file' ? [target.file] : []), ...alternativesOf(target)];
    return this.#withAlternatives(found, [
      ...files.flatMap((file) => this.#twins.ofFile(file, specifier)),
      ...(target.kind === 'package' ? this.#twins.ofLibrary(folder, specifier) : []),
    ]);
  }

  #withAlternatives(found: Resolution, files: string[]): Resolution {
    const { target } = found;
    if (files.length === 0 || (target.kind !== 'file' && target.kind !== 'package')) return found;
    const own = target.kind === 'file' ? [target.file, this.#tree.typesOf(target.file)] : [];
    const alternatives = [...new Set([...alternativesOf(target), ...files])].filter((it) => !own.includes(it)).sort();
    return alternatives.length > 0 ? { ...found, target: { ...target, alternatives } } : found;
  }

  /** The conditions of `exports` and `imports` that hold in `folder`. Its files may differ in format, so both may. */
  #conditionsIn(folder: string): ReadonlySet<string> {
    const [config] = this.#configs.forImportsIn(folder);
    const isModule = config?.isForBundler || this.#packages.around(folder)[0]?.manifest.type === 'module';
    return new Set([
      'types',
      'import',
      ...(isModule ? [] : ['require']),
      ...(config?.isForBundler ? [] : ['node']),
      ...(config?.customConditions ?? []),
    ]);
  }

  #resolveAnew(folder: string, specifier: string): Resolution {
    if (specifier.includes('\0')) return MISSING;
    const found = RELATIVE.test(specifier) ? this.#relative(folder, specifier) : this.#bare(folder, specifier);
    const virtual = found.target.kind === 'file' ? undefined : virtualModule(this.#apps, folder, specifier);
    if (virtual) {
      const hub = specifier === '#imports' ? this.#hubOf(folder) : undefined;
      return { target: virtual, types: hub === undefined ? undefined : { resolvedFileName: this.#tree.absolute(hub) } };
    }
    // `./logo.svg?url` and `./job.ts?worker` ask a bundler for something other than the module.
    const plain = specifier.replace(/(?<=.)\?.*/, '');
    if (found !== MISSING || plain === specifier) return found;
    return this.resolve(folder, plain) === MISSING ? MISSING : { ...ASSET, asset: this.fileOf(folder, plain) };
  }

  #relative(folder: string, written: string): Resolution {
    const specifier = written.replaceAll('\\', '/');
    const path = joinPath(folder, specifier);
    const twins = this.#configs.forImportsIn(folder).flatMap(({ rootDirs }) => {
      const rest = rootDirs.map((root) => below(root, path)).find((it) => it !== undefined);
      return rest === undefined ? [] : rootDirs.map((root) => joinPath(root, rest));
    });
    const isFolder = /(?:^|\/)\.{0,2}$/.test(specifier);
    return this.#first(folder, [path, ...twins], isFolder) ?? MISSING;
  }

  #bare(folder: string, specifier: string): Resolution {
    const configs = this.#configs.forImportsIn(folder);
    const aliases = configs.flatMap((config) => lookUp(config.paths, specifier) ?? []);
    const fromBase = configs.flatMap(({ baseUrl }) => (baseUrl === undefined ? [] : [joinPath(baseUrl, specifier)]));
    const mapped = [...aliases.flatMap((alias) => alias.targets), ...fromBase];
    const inProject = mapped.filter((path) => !path.includes('node_modules/'));
    const local = this.#indexed(folder, inProject, false);
    if (local) return local;
    const inMap = this.#importMaps.mapped(folder, specifier);
    if (inMap !== undefined)
      return inMap.startsWith('./')
        ? (this.#first(folder, [joinPath(inMap)], false) ?? MISSING)
        : this.#standsFor(folder, inMap);

    const bundled = this.#aliases.targets(folder, specifier);
    const aliased = this.#indexed(folder, bundled, false);
    const usual = specifier.startsWith('#')
      ? (this.#unindexed(inProject) ?? this.#subpathImport(folder, specifier))
      : this.#inPackage(folder, specifier);
    if (aliased?.target.kind === 'file') {
      // Code that is not bundled, such as a server beside the application, still gets the library.
      return usual?.target.kind === 'package'
        ? this.#withAlternatives(usual, [aliased.target.file])
        : { ...aliased, built: 'exported' };
    }
    if (usual && usual !== MISSING) return usual;
    const guesses = usual ? [] : [...mapped, ...this.#bundlerAlias(folder, specifier)];
    const found = this.#first(folder, [...bundled, ...this.#aliases.testTargets(folder, specifier), ...guesses], false);
    const { name } = splitSpecifier(specifier);
    const isAlias = aliases.some(({ key }) => key !== '*');
    return (
      found ??
      usual ??
      (isAlias || !PACKAGE_NAME.test(name) ? MISSING : library(name, comesWithFramework(this.#apps, name)))
    );
  }

  /** The package that an import map or a registry's prefix names. */
  #standsFor(folder: string, written: string): Resolution {
    const meaning = registrySpecifier(written) ?? written;
    const { name, subpath } = splitSpecifier(meaning);
    const owner = written.startsWith('jsr:') ? this.#packages.find(folder, name) : undefined;
    if (owner) return this.#member(folder, owner, subpath);
    return {
      target: {
        kind: 'package',
        name: SCHEME.test(meaning) && !isBuiltin(meaning) ? meaning : name,
        declared: true,
        meaning,
      },
    };
  }

  /** Undefined unless it names a package that is built in, in the workspace, installed or declared. */
  #inPackage(folder: string, specifier: string): Resolution | undefined {
    if (registrySpecifier(specifier) !== undefined) return this.#standsFor(folder, specifier);
    const { name, subpath } = splitSpecifier(specifier);
    if (isBuiltin(specifier)) return library(name.replace(/^(?:node:)?/, 'node:'), true);
    if (SCHEME.test(specifier) && !specifier.includes('?')) return library(specifier, true);
    const owner = this.#packages.find(folder, name);
    if (owner) return this.#member(folder, owner, subpath);
    return PACKAGE_NAME.test(name) ? this.#dependency(folder, specifier, name) : undefined;
  }

  #member(folder: string, owner: Package, subpath: string): Resolution {
    const conditions = this.#conditionsIn(folder);
    const found = this.#published(this.#sources.candidates(owner, subpath, conditions));
    const offered = exportOf(owner, subpath, new Set([...conditions, 'require']))?.active ?? [];
    const built = owner.manifest.exports && offered.length === 0 ? 'unexported' : 'exported';
    return found === MISSING
      ? found
      : this.#withAlternatives({ ...found, built }, this.#sources.variants(owner, subpath));
  }

  #dependency(folder: string, specifier: string, name: string): Resolution | undefined {
    const installer = this.#libraries.installerOf(this.#tree.absolute(folder), name);
    if (installer === undefined) return this.#packages.isDeclared(name) ? library(name, true) : undefined;
    const resolved = this.#libraries.resolve(installer, specifier);
    const linked = resolved && this.#tree.indexedAt(resolved.resolvedFileName);
    return linked === undefined ? { ...library(name, true), types: typesIn(resolved) } : this.#file(linked);
  }

  #subpathImport(folder: string, specifier: string): Resolution {
    const owner = this.#packages.around(folder).find((it) => it.manifest.imports !== undefined);
    const targets = lookUp(asRecord(owner?.manifest.imports), specifier, this.#conditionsIn(folder))?.targets ?? [];
    const paths = targets.filter((it) => RELATIVE.test(it)).map((it) => joinPath(owner?.folder ?? '', it));
    const local = this.#published(paths);
    const dependency = targets.find((it) => !RELATIVE.test(it) && !it.startsWith('#'));
    const isLibrary = dependency !== undefined && (local === MISSING || dependency === targets[0]);
    const variants = paths.flatMap((path) => this.#sources.firstSource([path]) ?? []);
    return this.#withAlternatives(isLibrary ? this.resolve(folder, dependency) : local, variants);
  }

  /** A config may be beyond reading, but `@/`, `~/` and `$lib` mean the same in nearly all of them. */
  #bundlerAlias(folder: string, specifier: string): string[] {
    if (!/^(?:[@~]\/|\$lib\b)/.test(specifier)) return [];
    const home = this.#packages.around(folder)[0]?.folder ?? '';
    const rest = specifier.replace(BUNDLER_ALIAS, '');
    return [joinPath(home, 'src', rest), joinPath(home, rest)];
  }

  #published(candidates: string[]): Resolution {
    const file = this.#sources.firstSource(candidates);
    if (file === undefined) return this.#unindexed(candidates) ?? MISSING;
    const isNamed = candidates.some((path) => this.#tree.findFileOrIndex(path) === file);
    return isNamed ? this.#file(file) : { ...this.#file(file), built: 'exported' };
  }

  #first(folder: string, paths: string[], isFolder: boolean): Resolution | undefined {
    const indexed = this.#indexed(folder, paths, isFolder);
    if (indexed) return indexed;
    const [source] = paths.flatMap((path) => this.#sources.sourceOfOutput(path) ?? []);
    return source === undefined ? this.#unindexed(paths) : { ...this.#file(source), built: 'exported' };
  }

  #indexed(folder: string, paths: string[], isFolder: boolean): Resolution | undefined {
    const suffixes = this.#configs.forImportsIn(folder)[0]?.moduleSuffixes;
    for (const path of paths) {
      const named = isFolder ? undefined : this.#tree.findFile(path, suffixes);
      if (named !== undefined) return this.#file(named);
      const owner = this.#packages.at(path);
      const entry = owner && this.#member(folder, owner, '');
      if (entry?.target.kind === 'file') return { ...entry, built: 'exported' };
      const index = joinPath(path, 'index');
      const file = this.#tree.findFile(index, suffixes) ?? this.#twins.standIn(isFolder ? index : path);
      if (file !== undefined) return this.#file(file);
    }
    return undefined;
  }

  #unindexed(paths: string[]): Resolution | undefined {
    for (const path of paths) {
      const fileName = this.#tree.findOnDisk(path);
      if (fileName === undefined) continue;
      const linked = this.#tree.indexedAt(fileName);
      if (linked !== undefined) return this.#file(linked);
      const isLibrary = fileName.includes('/node_modules/') && isOutsideProject(this.#tree.relative(fileName));
      return isLibrary && hasTypes(fileName)
        ? { ...ASSET, types: { resolvedFileName: fileName } }
        : { ...ASSET, asset: this.#tree.relative(fileName) };
    }
    return undefined;
  }

  #file(file: string): Resolution {
    const resolvedFileName = this.#tree.absolute(this.#tree.typesOf(file));
    return { target: { kind: 'file', file }, types: { resolvedFileName } };
  }
}

function library(name: string, declared: boolean): Resolution {
  return { target: { kind: 'package', name, declared } };
}

function typesIn(resolved: ResolvedModule | undefined): StaticModuleResolution | undefined {
  if (!resolved || !hasTypes(resolved.resolvedFileName)) return undefined;
  const { resolvedFileName, originalPath, packageId } = resolved;
  return { resolvedFileName, originalPath, packageId };
}

export function isOutsideProject(path: string): boolean {
  return /^\.\.(?:\/|$)|(?:^|\/)node_modules(?:\/|$)/.test(path);
}
