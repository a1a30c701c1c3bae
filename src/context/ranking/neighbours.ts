import type { LinkedEdge } from '../../model/edges.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { IndexedDocument } from '../../store/search-index.ts';
import { type CodeReader, isRunEdge, memoize, NARROW_KINDS, type RunEdge } from '../code-reader.ts';

export interface Neighbour {
  document: IndexedDocument;
  edge: RunEdge;
}

/** Beyond this a function is a general helper, and its callers say nothing about it. */
const MOST_CALLERS = 60;

/** Callers and callees among the functions that can be ranked. A callback counts as the function around it. */
export class Neighbours {
  readonly #code: CodeReader;
  readonly #documents: ReadonlyMap<SymbolId, IndexedDocument>;

  readonly callees = memoize((id: SymbolId): Neighbour[] => {
    const symbol = this.#code.symbol(id);
    const edges = (symbol ? this.#code.partsOf(symbol) : []).flatMap((part) =>
      this.#code.graph.edgesFrom(part.id, NARROW_KINDS),
    );
    return this.#along(id, edges, 'to');
  });

  readonly callers = memoize((id: SymbolId): Neighbour[] =>
    this.#code.callerCount(id) > MOST_CALLERS
      ? []
      : this.#along(id, this.#code.graph.edgesTo(id, NARROW_KINDS), 'from'),
  );

  constructor(code: CodeReader, documents: ReadonlyMap<SymbolId, IndexedDocument>) {
    this.#code = code;
    this.#documents = documents;
  }

  #along(id: SymbolId, edges: LinkedEdge[], end: 'from' | 'to'): Neighbour[] {
    const found = new Map<IndexedDocument, RunEdge>();
    for (const edge of edges) {
      if (!isRunEdge(edge)) continue;
      const document = this.#documents.get(edge[end]) ?? this.#holderOf(this.#code.symbol(edge[end]));
      if (document && document.symbol !== id && (found.get(document)?.via ?? 'guess') === 'guess')
        found.set(document, edge);
    }
    return [...found].map(([document, edge]) => ({ document, edge }));
  }

  #holderOf(symbol: StoredSymbol | undefined): IndexedDocument | undefined {
    return symbol && !symbol.isTest ? this.#documents.get(this.#code.ownerOf(symbol).id) : undefined;
  }
}
