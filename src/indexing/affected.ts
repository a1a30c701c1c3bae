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

/**
 * The files outside `changed` that must be extracted again, sorted. `changed` lists added, edited and deleted files.
 * One pass is enough, because a surface depends only on its own file's text.
 */
export function affectedFiles(before: Surfaces, after: Surfaces, changed: string[]): string[] {
  const edited = new Set(changed);
  const unchanged = [...after.keys()].filter((file) => !edited.has(file)).toSorted();
  if (unchanged.length === 0 || edited.size === 0) return [];
  if (ambientState(before) !== ambientState(after)) return unchanged;

  const { dependents, stale } = compare(before, after, withImporters(edited, before, after));
  for (const key of stale) for (const dependent of dependents.get(key) ?? []) stale.add(dependent);

  // An import names a script, but the checker reads the declarations beside it, which no path leads to.
  const typings = [...after.keys()].flatMap((file) => declarationsBeside(file) ?? []);
  const changedTypings = typings.filter((file) => edited.has(file) || stale.has(file));
  const retyped = withImporters(new Set(changedTypings), before, after);

  for (const [file, { surface }] of after) {
    const isStale = (name: string): boolean => retyped.has(file) || stale.has(keyOf(file, name));
    if (surface.declarations.some(({ name, global }) => global && isStale(name))) return unchanged;
  }
  const importsDeleted = (file: string): boolean =>
    importedFiles(after.get(file)).some((target) => edited.has(target) && !after.has(target));
  return unchanged.filter((file) => stale.has(file) || retyped.has(file) || importsDeleted(file));
}

/** What reaches every file without an import: global declarations, and the packages that may bring their own. */
function ambientState(files: Surfaces): string {
  const parts = new Set<string>();
  for (const [file, { surface, imports }] of files) {
    for (const { name, hash, global } of surface.declarations) if (global) parts.add(`${keyOf(file, name)} ${hash}`);
    for (const { target } of imports) {
      if (target.kind === 'package' && target.declared && !target.name.startsWith('node:')) parts.add(target.name);
    }
  }
  return [...parts].toSorted().join('\n');
}

function importedFiles(file: FileSurface | undefined): string[] {
  return file?.imports.flatMap(({ target }) => (target.kind === 'file' ? target.file : [])) ?? [];
}

/** A script counts as importing the declarations beside it. */
function withImporters(edited: Set<string>, before: Surfaces, after: Surfaces): Set<string> {
  const importers = new Map<string, string[]>();
  for (const [file, now] of after) {
    for (const target of new Set([...importedFiles(now), ...importedFiles(before.get(file))]))
      addTo(importers, target, file);
    const typings = declarationsBeside(file);
    if (typings !== undefined) addTo(importers, typings, file);
  }
  const reached = new Set(edited);
  for (const file of reached) for (const importer of importers.get(file) ?? []) reached.add(importer);
  return reached;
}

/** A graph whose nodes are declarations and files, and the nodes that differ in themselves. */
interface Comparison {
  dependents: Map<string, string[]>;
  stale: Set<string>;
}

function compare(before: Surfaces, after: Surfaces, files: Set<string>): Comparison {
  const comparison: Comparison = { dependents: new Map(), stale: new Set() };
  const then = new Meanings(before);
  const now = new Meanings(after);
  for (const file of files) {
    const surface = after.get(file)?.surface;
    if (!surface) continue;
    const old = before.get(file)?.surface;
    const meanings = now.ofPaths(file);
    const oldMeanings = then.ofPaths(file);
    const oldDeclarations = new Map(old?.declarations.map((declaration) => [declaration.name, declaration]));
    for (const { name, hash, mentions } of surface.declarations) {
      const was = oldDeclarations.get(name);
      const uses = mentions.flatMap((path) => meanings[path] ?? []);
      const used = was?.mentions.flatMap((path) => oldMeanings[path] ?? []) ?? [];
      record(comparison, keyOf(file, name), uses, used);
      if (was?.hash !== hash) comparison.stale.add(keyOf(file, name));
    }
    record(comparison, file, meanings.flat(), oldMeanings.flat());
  }
  return comparison;
}

function record({ dependents, stale }: Comparison, key: string, uses: string[], used: string[]): void {
  for (const use of new Set(uses)) addTo(dependents, use, key);
  if (uses.length !== used.length || uses.some((use, index) => use !== used[index])) stale.add(key);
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
