// Which unchanged files the checker may now answer differently in.
//
// A declaration is compared without the code that no type is inferred from, such as a body with a return type, the
// inside of a JSX element, or a decorator. A file that asks the checker nothing is not affected by the types of others.
// A `.d.ts` file beside a script affects every file that imports the script, directly or not.
import { NameResolver } from '../flow/api.ts';
import type { Resolved } from '../flow/api.ts';
import { addTo } from '../model/collections.ts';
import { declarationsBeside } from '../model/extensions.ts';
import type { ImportFact } from '../model/facts.ts';
import type { NamePath } from '../model/name-facts.ts';
import type { Surface } from '../model/surface.ts';
import { Importers, packagesOf } from './importers.ts';

export interface FileSurface {
  surface: Surface;
  imports: ImportFact[];
}

type Surfaces = ReadonlyMap<string, FileSurface>;

/**
 * The files outside `changed` that must be extracted again, sorted. `changed` lists added, edited and deleted files.
 * One pass is enough, because a surface depends only on its own file's text.
 */
export function affectedFiles(
  before: Surfaces,
  after: Surfaces,
  changed: string[],
  importers = new Importers(),
): string[] {
  const edited = new Set(changed);
  if (changed.filter((file) => after.has(file)).length === after.size || edited.size === 0) return [];
  after.forEach((state, file) => importers.add(file, state));
  for (const file of edited) importers.add(file, before.get(file));
  const differing = findDiffering(before, after, edited, importers) ?? after.keys();
  const orphans = changed.flatMap((file) => (after.has(file) ? [] : [...importers.of(file)]));
  const asking = [...differing].filter((file) => !after.get(file)?.surface.asksNothing);
  return [...new Set([...orphans, ...asking])].filter((file) => after.has(file) && !edited.has(file)).sort();
}

/** The files in which the types that they see may have changed. Undefined if that is so of all. */
function findDiffering(
  before: Surfaces,
  after: Surfaces,
  edited: Set<string>,
  importers: Importers,
): string[] | undefined {
  if (changesAmbient(before, after, edited, importers)) return undefined;
  const stale = new Comparison(before, after, importers).from(edited);
  const staleFiles = [...stale].filter((key) => !key.includes('\0'));
  // An import names a script, but the checker reads the declarations beside it, which no path leads to.
  const isBesideScript = (file: string): boolean =>
    [...importers.of(file)].some((script) => after.has(script) && declarationsBeside(script) === file);
  const retyped = new Set([...edited, ...staleFiles].filter(isBesideScript));
  for (const file of retyped) for (const importer of importers.of(file)) retyped.add(importer);

  const hasStaleGlobal = (file: string): boolean =>
    globalsOf(after, file).some(({ name }) => retyped.has(file) || stale.has(keyOf(file, name)));
  const touched = new Set([...retyped, ...Array.from(stale, (key) => key.split('\0')[0] ?? '')]);
  return [...touched].some(hasStaleGlobal) ? undefined : [...staleFiles, ...retyped];
}

/** What reaches every file without an import: global declarations, and the packages that may bring their own. */
function changesAmbient(before: Surfaces, after: Surfaces, edited: Set<string>, importers: Importers): boolean {
  const isImportedElsewhere = (name: string): boolean =>
    [...importers.ofPackage(name)].some((file) => !edited.has(file) && packagesOf(after.get(file)).includes(name));
  const stateOf = (files: Surfaces): string => {
    const globals = [...edited].flatMap((file) =>
      globalsOf(files, file).map((it) => `${keyOf(file, it.name)} ${it.hash}`),
    );
    const packages = new Set([...edited].flatMap((file) => packagesOf(files.get(file))));
    return [...globals, ...[...packages].filter((name) => !isImportedElsewhere(name))].sort().join('\n');
  };
  return stateOf(before) !== stateOf(after);
}

function globalsOf(files: Surfaces, file: string): Surface['declarations'] {
  return files.get(file)?.surface.declarations.filter(({ global }) => global) ?? [];
}

/** A graph whose nodes are declarations and files. It grows outwards from the edits, for as far as something differs. */
class Comparison {
  private readonly before: Surfaces;
  private readonly after: Surfaces;
  private readonly importers: Importers;
  private readonly old: Meanings;
  private readonly now: Meanings;
  private readonly dependents = new Map<string, string[]>();
  private readonly stale = new Set<string>();
  private readonly reached = new Set<string>();

  constructor(before: Surfaces, after: Surfaces, importers: Importers) {
    this.before = before;
    this.after = after;
    this.importers = importers;
    this.old = new Meanings(before);
    this.now = new Meanings(after);
  }

  /** The nodes that differ, in themselves or in what they use. */
  from(edited: Set<string>): Set<string> {
    for (const file of edited) this.reached.add(file);
    for (const file of this.reached) {
      const surface = this.after.get(file)?.surface;
      if (surface) this.compare(file, surface);
      if (edited.has(file) || (surface && passesNamesOn(surface))) this.reachImporters(file);
    }
    return this.stale;
  }

  private compare(file: string, surface: Surface): void {
    const old = this.before.get(file)?.surface;
    const meanings = this.now.ofPaths(file);
    const oldMeanings = this.old.ofPaths(file);
    const oldDeclarations = new Map(old?.declarations.map((declaration) => [declaration.name, declaration]));
    for (const { name, hash, mentions } of surface.declarations) {
      const was = oldDeclarations.get(name);
      const uses = mentions.flatMap((path) => meanings[path] ?? []);
      const used = was?.mentions.flatMap((path) => oldMeanings[path] ?? []) ?? [];
      if (was?.hash === hash) this.record(keyOf(file, name), uses, used);
      else this.markStale(keyOf(file, name));
    }
    this.record(file, meanings.flat(), oldMeanings.flat());
  }

  private record(key: string, uses: string[], used: string[]): void {
    const differs = uses.length !== used.length || uses.some((use, at) => use !== used[at] || this.stale.has(use));
    if (differs) this.markStale(key);
    else for (const use of new Set(uses)) addTo(this.dependents, use, key);
  }

  private markStale(first: string): void {
    const keys = [first];
    for (const key of keys) {
      if (this.stale.has(key)) continue;
      this.stale.add(key);
      const [file = '', name] = key.split('\0');
      if (name !== undefined) this.reachImporters(file);
      for (const dependent of this.dependents.get(key) ?? []) keys.push(dependent);
    }
  }

  private reachImporters(file: string): void {
    for (const importer of this.importers.of(file)) this.reached.add(importer);
  }
}

export function passesNamesOn({ exports: { named, stars, whole } }: Surface): boolean {
  return stars.length > 0 || [...named.map(([, path]) => path), ...whole].some(([first]) => typeof first === 'string');
}

/** Says which declarations each path leads to, in one state of the project. */
class Meanings {
  private readonly files: Surfaces;
  private readonly resolver: NameResolver;
  private readonly modules = new Map<string, string[]>();

  constructor(files: Surfaces) {
    this.files = files;
    this.resolver = new NameResolver(
      (path) => {
        const file = files.get(path);
        return file && { imports: file.imports, exports: file.surface.exports };
      },
      (file, path) => [outside(file, path)],
    );
  }

  /** Each list ends in an empty key, so that lists still compare one by one when they are joined. */
  ofPaths(file: string): string[][] {
    const paths = this.files.get(file)?.surface.paths ?? [];
    return paths.map((path) => [...this.resolver.resolve(file, path).flatMap((found) => this.keysOf(found)), '']);
  }

  private keysOf({ file, declaration, rest }: Resolved): string[] {
    if (declaration === undefined) return this.ofModule(file);
    if (declaration === OUTSIDE) return [keyOf(file, rest.join('\0'))];
    return [keyOf(file, this.files.get(file)?.surface.declarations[declaration]?.name ?? '')];
  }

  /** A module used as a value has all its exports in its type. */
  private ofModule(root: string): string[] {
    const known = this.modules.get(root);
    if (known) return known;
    const keys: string[] = [];
    const modules = new Set([root]);
    for (const file of modules) {
      for (const [name, found] of this.contentsOf(file)) {
        keys.push(`${file}\0\0${name}`);
        if (found.declaration === undefined) modules.add(found.file);
        else keys.push(...this.keysOf(found));
      }
    }
    this.modules.set(root, keys);
    return keys;
  }

  private *contentsOf(file: string): Generator<[name: string, found: Resolved]> {
    const { resolver } = this;
    for (const name of resolver.exportedNames(file))
      for (const found of resolver.exported(file, name)) yield [name, found];
    for (const source of resolver.starClosure(file)) {
      for (const found of resolver.whole(source)) yield ['=', found];
      for (const star of this.files.get(source)?.surface.exports.stars ?? []) yield ['*', outside(source, [star])];
    }
  }
}

const OUTSIDE = -2;

/** What is not indexed is known only by how it is asked for. */
function outside(file: string, path: NamePath): Resolved {
  return { file, declaration: OUTSIDE, rest: ['', ...path.map(String)] };
}

function keyOf(file: string, name: string): string {
  return `${file}\0${name}`;
}
