import type { Edge } from '../model/edges.ts';
import { fieldsIn } from '../model/fields.ts';
import type { CodeSymbol } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import { toCodeSymbol, toPublicEdge } from './answers.ts';

export interface GraphExport {
  symbols: CodeSymbol[];
  edges: Edge[];
}

/** Fields come last. No edge starts or ends at one. */
export function exportWithFields(reader: GraphReader): GraphExport {
  const { symbols, edges } = exportGraph(reader);
  return { symbols: [...symbols, ...reader.outlinesWithField().flatMap(fieldsIn).map(toCodeSymbol)], edges };
}

export function exportGraph(reader: GraphReader): GraphExport {
  return { symbols: reader.allCodeSymbols(), edges: reader.allEdges().map(toPublicEdge) };
}
