import type { Edge } from '../model/edges.ts';
import type { OutOfSight } from '../model/sight.ts';
import type { CodeSymbol, SymbolId } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import type { StoredSymbol } from '../store/rows.ts';
import { type RelatedSymbol, symbolLookup, toCodeSymbol } from './answers.ts';
import { runnableParts } from './lookup.ts';
import { relatedSymbols } from './rows.ts';
import type { Step } from './traverse.ts';

export interface References {
  symbol: CodeSymbol;
  references: RelatedSymbol[];
  /** What else may use it. */
  outOfSight: OutOfSight[];
}

/** Who uses a symbol, and up to `maxDepth`, who uses them. This is about the text, so it walks symbols, not clones.
 * `direct` has the uses of a field, which the index does not hold. */
export function findReferences(
  reader: GraphReader,
  symbol: StoredSymbol,
  maxDepth: number,
  direct?: Edge[],
): Omit<References, 'outOfSight'> {
  const depths = new Map(runnableParts(reader, symbol).map((id) => [id, 0]));
  const uses = new Map<number, Edge[]>();
  for (const [id, depth] of depths) {
    if (depth >= maxDepth) break;
    const level = uses.get(depth) ?? [];
    uses.set(depth, level);
    for (const edge of (depth === 0 ? direct : undefined) ?? usesOf(reader, id)) {
      level.push(edge);
      if (!depths.has(edge.from)) depths.set(edge.from, depth + 1);
    }
  }
  const steps = [...uses].flatMap(([depth, edges]): Step[] =>
    withoutEchoes(edges, depth === 0).map((edge) => ({ ...edge, depth: depth + 1 })),
  );
  return { symbol: toCodeSymbol(symbol), references: relatedSymbols(steps, 'from', symbolLookup(reader)) };
}

function usesOf(reader: GraphReader, id: SymbolId): Edge[] {
  return reader.edgesTo(id).filter((edge) => edge.kind !== 'wide');
}

/** A call or an `extends` also leaves a plain reference on its line, which would list the same use twice. */
function withoutEchoes(edges: Edge[], isOneTarget: boolean): Edge[] {
  const useOf = (edge: Edge): string => `${edge.line}\0${edge.from}\0${isOneTarget ? '' : edge.to}`;
  const explained = new Set(edges.filter((edge) => edge.kind !== 'reference').map(useOf));
  return edges.filter((edge) => edge.kind !== 'reference' || edge.via === 'write' || !explained.has(useOf(edge)));
}
