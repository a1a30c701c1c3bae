import { createRequire } from 'node:module';
import type picomatch from 'picomatch';
import { baseName, folderOf } from '../../model/paths.ts';
import { isConventionalTest } from '../../workspace/file-kinds.ts';
import { isManifest, type Manifest, parseFields, withManifest } from '../../workspace/manifests.ts';
import { asRecord, targetsOf } from './patterns.ts';
import { below, foldersUp, joinPath, type SourceTree } from './source-tree.ts';

export interface Package {
  folder: string;
  name: string | undefined;
  manifest: Record<string, unknown>;
  /** Of every kind, each with its range. */
  dependencies: Map<string, string>;
}

const DEPENDENCY_FIELDS = ['peerDependencies', 'optionalDependencies', 'devDependencies', 'dependencies'];

/** Nothing that makes facts reads these. Any other field may matter. */
const IDLE_FIELDS = new Set(
  `version description keywords homepage bugs license author contributors maintainers funding repository private files
   bin scripts engines packageManager publishConfig sideEffects browserslist overrides resolutions pnpm
   peerDependenciesMeta dependenciesMeta lint-staged husky prettier eslintConfig jest`.split(/\s+/),
);

// Only a monorepo needs a glob matcher, and a session opens synchronously.
const load: (id: 'picomatch') => typeof picomatch = createRequire(import.meta.url);

/** The project's manifests, and which of them an import by name can mean. */
export class Packages {
  readonly #byFolder = new Map<string, Package>();
  readonly #members = new Set<Package>();
  readonly #declared = new Set<string>();
  readonly #catalogs = new Map<string, Record<string, unknown>>();
  /** The manifests that could not be parsed. */
  readonly broken: string[] = [];

  constructor(tree: SourceTree, configFiles: string[], warnings: string[]) {
    const workspaces: [folder: string, globs: string[]][] = [];
    for (const file of configFiles) {
      const isPackage = isManifest(file);
      if (!isPackage && !['pnpm-workspace.yaml', 'lerna.json'].includes(baseName(file))) continue;
      const parsed = readFields(tree, file, warnings);
      if (!parsed) this.broken.push(file);
      const content = isPackage ? withManifest(this.at(folderOf(file))?.manifest, file, parsed ?? {}) : (parsed ?? {});
      const list = isPackage ? content.workspaces : content;
      for (const holder of [content, asRecord(list)]) this.#addCatalogs(holder);
      workspaces.push([folderOf(file), targetsOf(Array.isArray(list) ? list : asRecord(list).packages)]);
      if (isPackage) this.#add(folderOf(file), content);
    }
    for (const [folder, globs] of workspaces) if (globs.length > 0) this.#addMembers(folder, globs);
  }

  /** The manifests, without what cannot change where an import leads: idle fields, and ranges that only name versions. */
  get essentials(): unknown[] {
    return Array.from(this.#byFolder.values(), ({ folder, manifest, dependencies }) => [
      folder,
      Object.entries(manifest).filter(([field]) => !IDLE_FIELDS.has(field) && !DEPENDENCY_FIELDS.includes(field)),
      Array.from(dependencies, ([name, range]) => (/^\.|:/.test(range) ? `${name} ${range}` : name)).sort(),
    ]);
  }

  at(folder: string): Package | undefined {
    return this.#byFolder.get(folder);
  }

  /** The packages that `folder` is inside, nearest first. */
  around(folder: string): Package[] {
    return foldersUp(folder).flatMap((it) => this.#byFolder.get(it) ?? []);
  }

  /** The folders of the project's packages that list `name`. */
  dependingOn(name: string): string[] {
    const found = [...this.#byFolder.values()].filter((it) => it.dependencies.has(name));
    return found.map(({ folder }) => folder).filter((folder) => !folder.startsWith('..'));
  }

  /** Any manifest will do, because package managers hoist. */
  isDeclared(name: string): boolean {
    return this.#declared.has(name) || this.#declared.has(typesPackageOf(name));
  }

  /** The versions of `name` that the nearest manifest asks for, through a workspace's catalog if it names one. */
  rangeOf(folder: string, name: string): string | undefined {
    const candidates = [...this.around(folder), ...this.#byFolder.values()];
    const range = candidates.find((it) => it.dependencies.has(name))?.dependencies.get(name);
    if (!range?.startsWith('catalog:')) return range;
    return targetsOf(this.#catalogs.get(range.slice('catalog:'.length) || 'default')?.[name])[0];
  }

  /** The package of this project that `name` means in `folder`. A fixture that borrows a library's name is not one. */
  find(folder: string, name: string): Package | undefined {
    const around = this.around(folder);
    const dependent = around.find((it) => it.dependencies.has(name));
    const range = dependent?.dependencies.get(name);
    const linked = /^(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?\/))(.+)/.exec(range ?? '')?.[1];
    if (dependent && linked) return this.at(joinPath(dependent.folder, linked));
    if (range?.startsWith('npm:')) return undefined;

    const realName = /^workspace:(.+)@/.exec(range ?? '')?.[1] ?? name;
    const namesakes = [...this.#byFolder.values()]
      .filter((it) => it.name === realName && !it.folder.startsWith('..'))
      .sort((a, b) => sharedDepth(b.folder, folder) - sharedDepth(a.folder, folder));
    // A package that depends on its own name wants the published copy.
    const member = namesakes.find((it) => this.#members.has(it) && it !== dependent);
    if (range !== undefined) return member ?? (range.startsWith('workspace:') ? namesakes[0] : undefined);
    const self = namesakes.find((it) => around.includes(it));
    if (self ?? member) return self ?? member;
    return this.isDeclared(name) ? undefined : namesakes.find((it) => !isConventionalTest(`${it.folder}/index.js`));
  }

  #add(folder: string, manifest: Record<string, unknown>): void {
    const entries = DEPENDENCY_FIELDS.flatMap((field) => Object.entries(asRecord(manifest[field])));
    const dependencies = new Map(entries.map(([name, range]) => [name, String(range)]));
    const name = typeof manifest.name === 'string' ? manifest.name : undefined;
    this.#byFolder.set(folder, { folder, name, manifest, dependencies });
    for (const dependency of dependencies.keys()) this.#declared.add(dependency);
  }

  #addCatalogs({ catalog, catalogs }: Record<string, unknown>): void {
    for (const [name, ranges] of Object.entries({ default: catalog, ...asRecord(catalogs) })) {
      if (ranges) this.#catalogs.set(name, asRecord(ranges));
    }
  }

  #addMembers(root: string, globs: string[]): void {
    const match = load('picomatch');
    const clean = (list: string[]): string[] => list.map((glob) => joinPath(glob.replace(/^!/, '')) || '.');
    const ignore = clean(globs.filter((glob) => glob.startsWith('!')));
    const isMember = match(clean(globs.filter((glob) => !glob.startsWith('!'))), { ignore, dot: true });
    for (const each of this.#byFolder.values()) {
      const path = below(root, each.folder);
      if (path !== undefined && isMember(path || '.')) this.#members.add(each);
    }
  }
}

/** `@scope/name/deep` is the package `@scope/name` and the subpath `deep`. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const parts = specifier.split('/');
  const length = specifier.startsWith('@') ? 2 : 1;
  return { name: parts.slice(0, length).join('/'), subpath: parts.slice(length).join('/') };
}

export function typesPackageOf(name: string): string {
  return `@types/${name.replace(/^@(.*)\//, '$1__')}`;
}

/** Undefined, with a warning, if the file cannot be parsed. */
export function readFields(tree: SourceTree, file: string, warnings: string[]): Manifest | undefined {
  try {
    return parseFields(file, tree.read(file));
  } catch (error) {
    const [cause] = (error instanceof Error ? error.message : String(error)).split('\n');
    warnings.push(`${file} is ignored, because it cannot be parsed: ${cause}`);
    return undefined;
  }
}

function sharedDepth(a: string, b: string): number {
  const folders = new Set(foldersUp(a));
  return foldersUp(b).filter((folder) => folders.has(folder)).length;
}
