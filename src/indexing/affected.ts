// Which unchanged files the checker may now answer differently in.
import { NameResolver } from '../flow/api.ts';
import type { Resolved } from '../flow/api.ts';
import { addTo } from '../model/collections.ts';
import { declarationsBeside } from '../model/extensions.ts';
import type { ImportFact } from '../model/facts.ts';
import type { NamePath } from '../model/name-facts.ts';
import type { Surface } from '../model/surface.ts';

export interface FileSurface {
  surface: Surface;
  imports: ImportFact[];
}

type Surfaces = ReadonlyMap<string, FileSurface>;
type Importers = Map<string, string[]>;

/**
 * The files outside `changed` that must be extracted again, sorted. `changed` lists added, edited and deleted files.
 * One pass is enough, because a surface depends only on its own file's text.
 */
export function affectedFiles(before: Surfaces, after: Surfaces, changed: string[]): string[] {
  const edited = new Set(changed);
  if (edited.size === 0 || [...after.keys()].every((file) => edited.has(file))) return [];
  const importers = importersIn(before, after);
  const mayDiffer = findDiffering(before, after, edited, importers);
  const orphans = new Set(changed.flatMap((file) => (after.has(file) ? [] : (importers.get(file) ?? []))));
  const isAffected = (file: string): boolean =>
    orphans.has(file) || (!after.get(file)?.surface.asksNothing && mayDiffer(file));
  return [...after.keys()].filter((file) => !edited.has(file) && isAffected(file)).sort();
}

/** Gives a test for whether the types that a file sees may have changed. */
function findDiffering(
  before: Surfaces,
  after: Surfaces,
  edited: Set<string>,
  importers: Importers,
): (file: string) => boolean {
  const changesAmbient = (of: (files: Surfaces) => Iterable<string>): boolean =>
    ambientState(before, of(before)) !== ambientState(after, of(after));
  if (changesAmbient(() => edited) && changesAmbient((files) => files.keys())) return () => true;

  const stale = new Comparison(before, after, importers).from(edited);
  // An import names a script, but the checker reads the declarations beside it, which no path leads to.
  const typings = [...after.keys()].flatMap((file) => declarationsBeside(file) ?? []);
  const retyped = new Set(typings.filter((file) => edited.has(file) || stale.has(file)));
  for (const file of retyped) for (const importer of importers.get(file) ?? []) retyped.add(importer);

  for (const [file, { surface }] of after) {
    const isStale = (name: string): boolean => retyped.has(file) || stale.has(keyOf(file, name));
    if (surface.declarations.some(({ name, global }) => global && isStale(name))) return () => true;
  }
  return (file) => stale.has(file) || retyped.has(file);
}

/** What reaches every file without an import: global declarations, and the packages that may bring their own. */
function ambientState(files: Surfaces, among: Iterable<string>): string {
  const parts = new Set<string>();
  for (const file of among) {
    const { surface, imports = [] } = files.get(file) ?? {};
    for (const { name, hash, global } of surface?.declarations ?? [])
      if (global) parts.add(`${keyOf(file, name)} ${hash}`);
    for (const { target } of imports) {
      if (target.kind === 'package' && target.declared && !target.name.startsWith('node:')) parts.add(target.name);
    }
  }
  return [...parts].toSorted().join('\n');
}

/** A script counts as importing the declarations beside it. */
function importersIn(before: Surfaces, after: Surfaces): Importers {
  const importers: Importers = new Map();
  for (const [file, now] of after) {
    for (const state of new Set([now, before.get(file) ?? now])) {
      for (const { target } of state.imports) if (target.kind === 'file') addTo(importers, target.file, file);
    }
    const typings = declarationsBeside(file);
    if (typings !== undefined) addTo(importers, typings, file);
  }
  return importers;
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
    for (const importer of this.importers.get(file) ?? []) this.reached.add(importer);
  }
}

function passesNamesOn({ exports: { named, stars, whole } }: Surface): boolean {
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
