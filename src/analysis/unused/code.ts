import { addTo } from '../../model/collections.ts';
import type { Edge } from '../../model/edges.ts';
import type { FileFacts } from '../../model/facts.ts';
import type { CallFact } from '../../model/flow-facts.ts';
import { isFunctionKind, type SymbolId, type SymbolRecord } from '../../model/symbols.ts';
import { readAllFacts } from '../../store/file-writer.ts';
import { callingClones } from '../../store/graph-scans.ts';
import type { Store } from '../../store/store.ts';

/** The whole project in memory, since whether one symbol is used depends on all the others. */
export class Code {
  readonly files: FileFacts[];
  readonly symbols = new Map<SymbolId, SymbolRecord>();
  /** With those of the copies of functions that only tests reach. */
  readonly edges: Edge[];
  /** Without them. */
  readonly shippedEdges: Edge[];
  readonly #children = new Map<SymbolId | undefined, SymbolRecord[]>();
  readonly #initialised = new Set<SymbolId>();

  constructor(store: Store) {
    this.files = [...readAllFacts(store.index).values()].sort((a, b) => (a.path < b.path ? -1 : 1));
    for (const file of this.files) {
      for (const { id } of file.names.effects.flatMap((index) => file.symbols[index] ?? [])) this.#initialised.add(id);
      for (const symbol of file.symbols) {
        this.symbols.set(symbol.id, symbol);
        addTo(this.#children, symbol.parent, symbol);
        if (symbol.kind !== 'variable') continue;
        if (topLevelCalls(file).some((call) => spans(symbol, call.line))) this.#initialised.add(symbol.id);
      }
    }
    this.shippedEdges = store.graph.allEdges();
    this.edges = [...this.shippedEdges, ...edgesForTests(store)];
  }

  parentOf({ parent }: SymbolRecord): SymbolRecord | undefined {
    return parent === undefined ? undefined : this.symbols.get(parent);
  }

  childrenOf(id: SymbolId): SymbolRecord[] {
    return this.#children.get(id) ?? [];
  }

  /** The symbol and those around it, from the inside out. */
  lineage(id: SymbolId): SymbolRecord[] {
    const lineage: SymbolRecord[] = [];
    for (let symbol = this.symbols.get(id); symbol; symbol = this.parentOf(symbol)) lineage.push(symbol);
    return lineage;
  }

  isLocal({ id }: SymbolRecord): boolean {
    return this.lineage(id).some((around) => around.id !== id && isFunctionKind(around.kind));
  }

  /** A declaration that calls or changes something, which may matter even if nothing uses its name. */
  runsWhenLoaded(id: SymbolId): boolean {
    return this.#initialised.has(id);
  }
}

export function topLevelCalls(file: FileFacts): CallFact[] {
  return file.flow.functions[0]?.calls ?? [];
}

export function spans({ startLine, endLine }: SymbolRecord, line: number): boolean {
  return startLine <= line && line <= endLine;
}

function edgesForTests(store: Store): Edge[] {
  return callingClones(store)
    .filter((clone) => clone.forTests)
    .flatMap(({ symbol, outgoing }) =>
      outgoing.map((edge) => ({ ...edge, from: symbol, to: store.graph.clone(edge.to).symbol })),
    );
}
