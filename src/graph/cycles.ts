import { compareText } from '../model/collections.ts';
import type { Edge } from '../model/edges.ts';
import { type CodeSymbol, moduleId, type SymbolId } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import { callingClones } from '../store/graph-scans.ts';
import type { Store } from '../store/store.ts';
import { compareSymbols, type Site, symbolLookup, type SymbolLookup, toSites } from './answers.ts';
import { cyclicGroups } from '../model/strongly-connected.ts';

/** Symbols that all lead to each other, and the edges among them. */
export interface Cycle {
  symbols: CodeSymbol[];
  sites: Site[];
}

export interface Cycles {
  /** Largest first. */
  cycles: Cycle[];
}

/** Groups of functions that run each other. One doubtful edge can fuse unrelated groups, so those are left out. */
export function findRecursion(store: Store): Cycles {
  const clones = new Map(callingClones(store).map((clone) => [clone.id, clone]));
  for (const clone of clones.values()) {
    clone.outgoing = clone.outgoing.filter(({ kind, via }) => kind !== 'wide' && kind !== 'link' && via !== 'guess');
  }
  const starts = [...clones.values()].filter((clone) => !clone.forTests);
  const groups = cyclicGroups(starts, (clone) => clone.outgoing.flatMap((edge) => clones.get(edge.to) ?? []));
  const edgeGroups = groups.map((group) => {
    const members = new Map(group.map((clone) => [clone.id, clone.symbol]));
    return group.flatMap((clone) =>
      clone.outgoing.flatMap((edge): Edge[] => {
        const to = members.get(edge.to);
        return to === undefined ? [] : [{ ...edge, from: clone.symbol, to }];
      }),
    );
  });
  return toCycles(edgeGroups, symbolLookup(store.graph));
}

/** Groups of files that import each other as they load. Type-only and lazy imports do not. */
export function findImportCycles(reader: GraphReader): Cycles {
  const imports = new Map(reader.files().map(({ path }) => [moduleId(path), eagerImports(reader, path)]));
  const importsOf = (id: SymbolId): Edge[] => imports.get(id) ?? [];
  const groups = cyclicGroups(imports.keys(), (id) => importsOf(id).map((edge) => edge.to));
  const edgeGroups = groups.map((group) => {
    const members = new Set(group);
    return group.flatMap(importsOf).filter((edge) => members.has(edge.to));
  });
  return toCycles(edgeGroups, symbolLookup(reader));
}

function eagerImports(reader: GraphReader, path: string): Edge[] {
  return reader.imports(path).flatMap(({ target, line, typeOnly, lazy }): Edge[] => {
    if (target.kind !== 'file' || typeOnly || lazy) return [];
    return [{ from: moduleId(path), to: moduleId(target.file), kind: 'import', line, via: 'direct' }];
  });
}

/** Copies of one recursive wrapper make the same cycle many times, and are merged here. */
function toCycles(edgeGroups: Edge[][], lookup: SymbolLookup): Cycles {
  const merged = new Map<string, { symbols: CodeSymbol[]; copies: Edge[][] }>();
  for (const edges of edgeGroups) {
    const symbols = [...new Set(edges.map((edge) => edge.from))].map(lookup).sort(compareSymbols);
    const key = symbols.map((symbol) => symbol.id).join('\0');
    const cycle = merged.get(key) ?? { symbols, copies: [] };
    cycle.copies.push(edges);
    merged.set(key, cycle);
  }
  const cycles = [...merged]
    .sort(([aKey, a], [bKey, b]) => b.symbols.length - a.symbols.length || compareText(aKey, bKey))
    .map(([, { symbols, copies }]) => ({ symbols, sites: toSites(copies.flat(), lookup) }));
  return { cycles };
}
