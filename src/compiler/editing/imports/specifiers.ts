// The path that one file would write to import another. Each answer is proved with the resolver.
import { posix } from 'node:path';
import { VerificationError } from '../../../model/errors.ts';
import { withoutExtension } from '../../../model/extensions.ts';
import { folderOf, isInside } from '../../../model/paths.ts';
import { exportOf, PackageSources } from '../../projects/package-sources.ts';
import { type Package, splitSpecifier } from '../../projects/packages.ts';
import { asRecord, lookUp, targetsOf, wildcardOf } from '../../projects/patterns.ts';
import { below, joinPath } from '../../projects/source-tree.ts';
import type { Layout } from '../layout.ts';
import type { ProjectState } from '../state.ts';
import { Endings } from './endings.ts';
import { aliasShownBy, isRelative, relativePath, type Sample, samplesIn, vote } from './path-habits.ts';

export interface Wanted {
  importer: string;
  target: string;
  /** The specifier that is being replaced, without a `?query`. */
  like?: string | undefined;
}

/**
 * How this project would write the path to `target` in `importer`. Either may not exist yet. It refuses the edit, and
 * says what to do, where `target` is in another package that does not offer it.
 */
export function specifierFor(state: ProjectState, importer: string, target: string, like?: string): string {
  const found = spell(state, state.layout.assuming([importer, target]), { importer, target, like });
  if (typeof found !== 'string') throw new VerificationError(`${importer} cannot import ${target}: ${found.reason}.`);
  return found;
}

/** The same, with the habits of `state` and the files of `layout`. */
export function spell(state: ProjectState, layout: Layout, wanted: Wanted): string | { reason: string } {
  return new Speller(state, layout, wanted).best();
}

class Speller {
  readonly #layout: Layout;
  readonly #endings: Endings;
  readonly #folder: string;
  readonly #target: string;
  readonly #like: string | undefined;
  readonly #home: Package | undefined;
  /** The imports of the importer, of its package's files with the same extension, and of all its package. */
  readonly #habits: [Sample[], Sample[], Sample[]];

  constructor(state: ProjectState, layout: Layout, { importer, target, like }: Wanted) {
    this.#layout = layout;
    this.#folder = folderOf(importer);
    this.#target = target;
    this.#like = like;
    this.#home = layout.packageOf(importer);
    const all = samplesIn(state, this.#home);
    const alike = all.filter((it) => posix.extname(it.importer) === posix.extname(importer));
    this.#habits = [alike.filter((it) => it.importer === importer), alike, all];
    this.#endings = new Endings(layout, this.#habits, importer, target, like);
  }

  best(): string | { reason: string } {
    const owner = this.#layout.packageOf(this.#target);
    const isForeign = owner?.name !== undefined && owner !== this.#home;
    const mayBeRelative = !isForeign || this.#mayReachInto(owner);
    const relative = (): string[] =>
      mayBeRelative ? this.#endings.forms(true).map((path) => relativePath(this.#folder, path)) : [];
    const named = (): string[] => this.#byHabit([...this.#byName(owner), ...this.#byImports(), ...this.#byAlias()]);
    for (const candidates of this.#prefersRelative(isForeign) ? [relative, named] : [named, relative]) {
      const found = candidates().find((it) => this.#leadsThere(it));
      if (found !== undefined) return found;
    }
    if (mayBeRelative) return { reason: 'another file of the same name would be loaded in its place' };
    const [manifest, own] = [owner, this.#home].map((it) => joinPath(it?.folder ?? '', 'package.json'));
    return this.#dependsOn(owner)
      ? { reason: `${owner.name} does not offer that file. Add it to "exports" in ${manifest}` }
      : { reason: `it is in ${owner.name}. Add that to the dependencies in ${own}` };
  }

  #leadsThere(specifier: string): boolean {
    const { resolver, tree } = this.#layout;
    const file = resolver.fileOf(this.#folder, specifier);
    return file !== undefined && (file === this.#target || tree.typesOf(file) === this.#target);
  }

  #prefersRelative(isForeign: boolean): boolean {
    if (this.#like !== undefined) return isRelative(this.#like);
    const { packages } = this.#layout;
    // Many projects write `./` for what is below a file, and an alias for the rest.
    const isBelow = isInside(this.#target, this.#folder);
    const isAlike = ({ importer, file }: Sample): boolean =>
      (packages.around(folderOf(file))[0] !== this.#home) === isForeign &&
      isInside(file, folderOf(importer)) === isBelow;
    return vote(this.#habits, (it) => (isAlike(it) ? isRelative(it.specifier) : undefined)) ?? !isForeign;
  }

  /** Whether a relative path may lead into another package: where one does already, or nothing uses its name. */
  #mayReachInto(owner: Package): boolean {
    const into = this.#habits[2].filter(({ file }) => this.#layout.packageOf(file) === owner);
    if (into.length > 0) return into.some(({ specifier }) => isRelative(specifier));
    const isNested =
      !this.#home || isInside(this.#home.folder, owner.folder) || isInside(owner.folder, this.#home.folder);
    return isNested && !this.#dependsOn(owner);
  }

  #dependsOn({ name = '' }: Package): boolean {
    return this.#layout.packages.around(this.#folder).some((it) => it.dependencies.has(name)) || this.#uses(name);
  }

  #uses(name: string): boolean {
    return this.#habits[2].some(({ specifier }) => splitSpecifier(specifier).name === name);
  }

  /** Those that start as `like` does come first, then those that start as other imports do. */
  #byHabit(candidates: string[]): string[] {
    const startOf = (specifier: string): string => specifier.split('/', 1).join();
    const rank = (start: string): number => {
      if (this.#like !== undefined && start === startOf(this.#like)) return -1;
      const at = this.#habits.findIndex((group) => group.some(({ specifier }) => startOf(specifier) === start));
      return at < 0 ? this.#habits.length : at;
    };
    const isLike = (specifier: string): number => Number(specifier === this.#like);
    return candidates.sort((a, b) => isLike(b) - isLike(a) || rank(startOf(a)) - rank(startOf(b)));
  }

  #byAlias(): string[] {
    const declared = this.#layout.resolver.aliasesIn(this.#folder);
    const isKnown = (pattern: string): boolean =>
      pattern.startsWith('#') || declared.some(([it]) => it === pattern) || this.#hasExports(pattern);
    const shown = this.#habits[2].map(aliasShownBy).flatMap((it) => (it && !isKnown(it[0]) ? [it] : []));
    const aliases = [...declared, ...new Map(shown.map((it) => [it.join(), it])).values()];
    const forms = this.#endings.forms(false);
    return aliases
      .sort((a, b) => b[1].length - a[1].length)
      .flatMap(([pattern, place]) => {
        if (!place.includes('*')) return this.#layout.tree.findFileOrIndex(place) === this.#target ? pattern : [];
        const paths = place.endsWith('*') ? forms : [this.#target, ...forms];
        return paths.flatMap((path) => wildcardOf(place, path) ?? []).map((rest) => pattern.replace('*', () => rest));
      });
  }

  #hasExports(pattern: string): boolean {
    return this.#layout.packages.find(this.#folder, splitSpecifier(pattern).name)?.manifest.exports !== undefined;
  }

  #byImports(): string[] {
    const owner = this.#layout.packages.around(this.#folder).find((it) => it.manifest.imports !== undefined);
    return owner ? this.#keysFor(owner, asRecord(owner.manifest.imports)) : [];
  }

  #byName(owner: Package | undefined): string[] {
    if (owner?.name === undefined) return [];
    const { name, manifest, folder } = owner;
    if (!(owner === this.#home ? this.#like?.startsWith(name) && this.#uses(name) : this.#dependsOn(owner))) return [];
    if (!manifest.exports) {
      // A deep path holds only in a package that is used as it is written. Built ones show theirs as an alias does.
      const entry = this.#layout.resolver.resolve(this.#folder, name).target;
      const main = joinPath(folder, typeof manifest.main === 'string' ? manifest.main : 'index');
      const isBuilt = entry.kind === 'file' && this.#layout.tree.findFileOrIndex(main) !== entry.file;
      return [name, ...(isBuilt ? [] : this.#endings.forms(false).map((path) => `${name}/${below(folder, path)}`))];
    }
    const subpaths = this.#keysFor(owner, asRecord(manifest.exports)).filter((key) => key.startsWith('./'));
    return [...(exportOf(owner, '') ? [name] : []), ...subpaths.map((key) => name + key.slice(1))];
  }

  /** The names under which a table of `exports` or `imports` offers the target. The resolver alone would also guess. */
  #keysFor(owner: Package, table: Record<string, unknown>): string[] {
    const { tree, configs, packages } = this.#layout;
    const sources = new PackageSources(tree, configs, packages);
    const tailsOf = (path: string): string[] => path.split('/').map((_, at, steps) => steps.slice(at).join('/'));
    const stem = withoutExtension(this.#target);
    const keys = Object.entries(table).flatMap(([key, value]) => {
      if (!key.includes('*')) return key;
      const addsEnding = key.endsWith('*') ? !targetsOf(value).some((it) => it.endsWith('*')) : true;
      const bare = [stem, stem.replace(/\.\w+$/, ''), folderOf(stem)];
      const paths = addsEnding ? bare : this.#endings.forms(false, 'emitted');
      return paths.flatMap(tailsOf).map((tail) => key.replace('*', () => tail));
    });
    return keys.filter((key) => {
      const places = (lookUp(table, key)?.targets ?? []).map((it) => joinPath(owner.folder, it));
      return places.includes(this.#target) || sources.firstSource(places) === this.#target;
    });
  }
}
