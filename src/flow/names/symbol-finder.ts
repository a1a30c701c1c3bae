// Turns a name path into symbols, across modules, scripts and namespaces.
import { cached, gather, groupBy } from '../../model/collections.ts';
import type { FileFacts } from '../../model/facts.ts';
import { GLOBAL } from '../../model/name-facts.ts';
import type { NamePath } from '../../model/name-facts.ts';
import type { SymbolRecord } from '../../model/symbols.ts';
import { NameResolver } from './resolver.ts';
import type { Resolved } from './resolver.ts';

export interface FoundSymbol {
  symbol: SymbolRecord;
  /** The members that are then read from it. */
  rest: string[];
  /** It was reached as a member of a namespace. */
  inNamespace?: boolean;
}

export class SymbolFinder {
  private readonly files: Map<string, FileFacts>;
  private readonly resolver: NameResolver;
  private readonly globals: Map<string, SymbolRecord[]>;
  /** By the namespace's id, and then by the member's qualified name. */
  private readonly members = new Map<string, Map<string, SymbolRecord[]>>();

  constructor(files: FileFacts[]) {
    this.files = new Map(files.map((file) => [file.path, file]));
    this.resolver = new NameResolver((path) => {
      const file = this.files.get(path);
      return file && { imports: file.imports, exports: file.names.exports };
    });
    const globals = gather(files, ({ symbols, names }) => names.globals.flatMap((index) => symbols[index] ?? []));
    this.globals = groupBy(globals, ({ name }) => name);
  }

  find(file: string, path: NamePath): FoundSymbol[] {
    const [origin, name = '', ...rest] = path;
    if (origin !== GLOBAL) return gather(this.resolver.resolve(file, path), (found) => this.symbolsOf(found));
    const symbols = this.globals.get(name) ?? [];
    // Unrelated scripts reuse names, and nothing says which one a third file means.
    if (symbols.some((symbol) => symbol.file !== symbols[0]?.file)) return [];
    return symbols.flatMap((symbol) => this.enter({ symbol, rest }));
  }

  inModule(file: string, members: string[]): FoundSymbol[] {
    return gather(this.resolver.inModule(file, members), (found) => this.symbolsOf(found));
  }

  exportsOf(file: string): [name: string, found: FoundSymbol[]][] {
    const names = new Set([...this.resolver.exportedNames(file), 'default']);
    return [...names].map((name) => [
      name,
      this.resolver
        .exported(file, name)
        .flatMap((found) => this.symbolsOf(found))
        .filter(({ symbol }) => symbol.kind !== 'module' || symbol.file !== file),
    ]);
  }

  private membersOf({ id, file }: SymbolRecord): Map<string, SymbolRecord[]> {
    return cached(this.members, id, () =>
      groupBy(this.files.get(file)?.symbols.filter(({ parent }) => parent === id) ?? [], ({ name }) => name),
    );
  }

  private symbolsOf({ file, declaration, rest }: Resolved, seen: string[] = []): FoundSymbol[] {
    if (declaration === undefined && !seen.includes(file)) {
      const whole = this.resolver.whole(file).flatMap((found) => this.symbolsOf(found, [...seen, file]));
      if (whole.length > 0) return whole.map((found) => ({ ...found, rest: [...found.rest, ...rest] }));
    }
    // The module's number stands for an export that is no symbol.
    const symbol = declaration === 0 ? undefined : this.files.get(file)?.symbols[declaration ?? 0];
    return symbol ? this.enter({ symbol, rest }) : [];
  }

  private enter(found: FoundSymbol): FoundSymbol[] {
    if (found.symbol.kind !== 'namespace') return [found];
    const [name, ...rest] = found.rest;
    const members = name === undefined ? undefined : this.membersOf(found.symbol).get(`${found.symbol.name}.${name}`);
    return members?.flatMap((symbol) => this.enter({ symbol, rest, inNamespace: true })) ?? [found];
  }
}
