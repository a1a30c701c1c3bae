// Follows a name through imports, barrels and namespaces of modules to what declares it.
import { addTo, cached, gather } from '../../model/collections.ts';
import type { ImportFact } from '../../model/facts.ts';
import { ANY_MEMBER } from '../../model/name-facts.ts';
import type { ExportTable, NamePath } from '../../model/name-facts.ts';

export interface ResolvableModule {
  imports: ImportFact[];
  exports: ExportTable;
}

export interface Resolved {
  file: string;
  /** Absent where the path means the module as a whole. */
  declaration?: number;
  /** The members that are then read from it. */
  rest: string[];
}

interface Lookup {
  files: Map<string, string>;
  named: Map<string, NamePath[]>;
  exports: ExportTable;
}

export class NameResolver {
  private readonly moduleAt: (file: string) => ResolvableModule | undefined;
  private readonly lookups = new Map<string, Lookup | undefined>();
  /** By file and name. */
  private readonly known = new Map<string, Map<string, Resolved[]>>();
  private readonly closures = new Map<string, ReadonlySet<string>>();
  /** The exports being followed, since barrels may form a circle. */
  private readonly active = new Set<string>();
  private readonly onOutside: ((file: string, path: NamePath) => Resolved[]) | undefined;

  /** `onOutside` gives a meaning to paths that leave the project, which otherwise have none. */
  constructor(moduleAt: (file: string) => ResolvableModule | undefined, onOutside?: NameResolver['onOutside']) {
    this.moduleAt = moduleAt;
    this.onOutside = onOutside;
  }

  /** Everything that `path` means in `file`: a name can be both a value and a type. */
  resolve(file: string, path: NamePath): Resolved[] {
    const [origin, ...members] = path;
    if (typeof origin === 'number') return [{ file, declaration: origin, rest: members }];
    const target = this.lookup(file)?.files.get(origin);
    if (target !== undefined && this.lookup(target)) return this.inModule(target, members);
    return this.onOutside?.(file, path) ?? [];
  }

  /** What it means to read `members` from a module, one after another. */
  inModule(file: string, members: string[]): Resolved[] {
    return this.lookup(file) ? this.read({ file, rest: [] }, members) : [];
  }

  /** The names that a file exports, with those of its `export *`. */
  exportedNames(file: string): string[] {
    const names = new Set<string>();
    for (const source of this.starClosure(file)) {
      for (const name of this.lookup(source)?.named.keys() ?? []) {
        if (source === file || name !== 'default') names.add(name);
      }
    }
    return [...names].toSorted();
  }

  exported(file: string, name: string): Resolved[] {
    const known = this.known.get(file)?.get(name);
    if (known) return known;
    const key = `${file}\0${name}`;
    if (this.active.has(key)) return [];
    this.active.add(key);
    const found = this.findExport(file, name);
    this.active.delete(key);
    // An answer found while another is open may have been cut short by a circle.
    if (this.active.size === 0) cached(this.known, file, () => new Map()).set(name, found);
    return found;
  }

  /** What stands in the module's place, after `module.exports =`. */
  whole(file: string): Resolved[] {
    if (this.active.has(file)) return [];
    this.active.add(file);
    const found = this.lookup(file)?.exports.whole.flatMap((path) => this.resolve(file, path)) ?? [];
    this.active.delete(file);
    return found;
  }

  private read(from: Resolved, members: string[]): Resolved[] {
    if (from.declaration !== undefined)
      return members.length === 0 ? [from] : [{ ...from, rest: [...from.rest, ...members] }];
    const [name, ...rest] = members;
    if (name === undefined || name === ANY_MEMBER) return [{ file: from.file, rest: members }];
    return gather(this.exported(from.file, name), (found) => this.read(found, rest));
  }

  private findExport(file: string, name: string): Resolved[] {
    const sources = name === 'default' ? [file] : this.starClosure(file);
    for (const source of sources) {
      const paths = this.lookup(source)?.named.get(name);
      if (paths) return paths.flatMap((path) => this.resolve(source, path));
    }
    // The default import of a CommonJS module is the module.
    if (name === 'default') return [{ file, rest: [] }];
    return [...sources].flatMap((source) => [
      ...this.whole(source).flatMap((found) => this.read(found, [name])),
      ...this.outsideStars(source).flatMap((specifier) => this.resolve(source, [specifier, name])),
    ]);
  }

  private outsideStars(file: string): string[] {
    const lookup = this.lookup(file);
    return lookup?.exports.stars.filter((specifier) => !lookup.files.has(specifier)) ?? [];
  }

  /** The file and all whose exports it passes on, nearest first. */
  starClosure(file: string): ReadonlySet<string> {
    return cached(this.closures, file, () => this.followStars(file));
  }

  private followStars(file: string): Set<string> {
    const files = new Set([file]);
    for (const source of files) {
      const lookup = this.lookup(source);
      for (const specifier of lookup?.exports.stars ?? []) {
        const target = lookup?.files.get(specifier);
        if (target !== undefined) files.add(target);
      }
    }
    return files;
  }

  private lookup(file: string): Lookup | undefined {
    if (!this.lookups.has(file)) {
      const module = this.moduleAt(file);
      this.lookups.set(file, module && lookupOf(module));
    }
    return this.lookups.get(file);
  }
}

function lookupOf({ imports, exports }: ResolvableModule): Lookup {
  const files = new Map<string, string>();
  for (const { specifier, target } of imports) if (target.kind === 'file') files.set(specifier, target.file);
  const named = new Map<string, NamePath[]>();
  for (const [name, path] of exports.named) addTo(named, name, path);
  return { files, named, exports };
}
