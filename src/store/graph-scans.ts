// Reads that pass over a whole table, for the few questions that no index answers.
import type { UnresolvedCall } from '../model/edges.ts';
import type { SymbolId } from '../model/symbols.ts';
import { type CloneId, type PackedCloneEdge, type StoredClone, type StoredCloneEdge, toCloneEdge } from './rows.ts';
import { CLONES_PER_SYMBOL } from './schema.ts';
import type { Store } from './store.ts';

export interface CloneWithEdges extends StoredClone {
  outgoing: StoredCloneEdge[];
}

/** Every clone that runs another. */
export function callingClones(store: Store): CloneWithEdges[] {
  const rows = store.index.all<{ id: CloneId; symbol: SymbolId; forTests: number; outgoing: string }>(
    `SELECT c.id, s.id AS symbol, c.for_tests AS forTests, c.outgoing FROM clones c
     JOIN symbols s ON s.key = c.id / ${CLONES_PER_SYMBOL} WHERE length(c.outgoing) > 2`,
  );
  return rows.map(({ id, symbol, forTests, outgoing }) => ({
    id,
    symbol,
    forTests: forTests === 1,
    outgoing: (store.index.parse(outgoing) as PackedCloneEdge[]).map((edge) => toCloneEdge(id, edge[0], edge)),
  }));
}

/** The unresolved calls whose callee, as written, contains `text`. */
export function unresolvedCallsMentioning(store: Store, text: string): UnresolvedCall[] {
  const rows = store.index.all<{ id: SymbolId }>(
    'SELECT s.id FROM findings n CROSS JOIN symbols s ON s.key = n.symbol WHERE instr(n.unresolved, ?) ORDER BY s.id',
    JSON.stringify(text).slice(1, -1),
  );
  return rows.flatMap(({ id }) => store.graph.unresolvedCalls(id)).filter((call) => call.callee.includes(text));
}
