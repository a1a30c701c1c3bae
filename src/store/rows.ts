import {
  type CallCounts,
  type CloneEdge,
  type EdgeKind,
  type LinkedEdge,
  type RunKind,
  type Via,
} from '../model/edges.ts';
import type { CodeSymbol, SymbolId, SymbolKind, SymbolRecord } from '../model/symbols.ts';
import { parseColumn } from './json-column.ts';

export interface StoredSymbol extends SymbolRecord {
  isTest: boolean;
}

export interface StoredFile {
  path: string;
  isTest: boolean;
}

/** Opaque, and valid until the next update. It depends on the index's history: never print it or sort by it. */
export type CloneId = number;

export interface StoredClone {
  id: CloneId;
  symbol: SymbolId;
  forTests: boolean;
}

/** `from` and `to` are `CloneId`s. */
export type StoredCloneEdge = CloneEdge;

export interface GraphCounts {
  files: number;
  symbols: number;
  functions: number;
  edges: number;
  calls: CallCounts;
}

export type PackedEdge = [
  otherKey: number,
  kind: EdgeKind,
  line: number,
  via: Via,
  saturated?: 0 | 1,
  argumentCount?: number,
];
export type PackedCloneEdge = [other: CloneId, kind: RunKind, line: number, via: Via, saturated?: 1];

/**
 * Selects one column, `packed`, since the driver is slower at making a row's object than JSON is.
 * Append a `WHERE` over `s` (symbols) and `f` (files).
 */
export const SELECT_SYMBOLS = `
  SELECT concat('[', json_array(s.id, s.name, s.kind, f.path, s.start_line, s.end_line, f.is_test), ',',
    s.details, ',', coalesce(n.throws, 'null'), ']') AS packed
  FROM symbols s JOIN files f ON f.key = s.file LEFT JOIN findings n ON n.symbol = s.key`;

export interface SymbolRow {
  packed: string;
}

type PackedSymbol = [
  head: [
    id: SymbolId,
    name: string,
    kind: SymbolKind,
    file: string,
    startLine: number,
    endLine: number,
    isTest: number,
  ],
  details: Omit<SymbolRecord, keyof CodeSymbol>,
  throws: string[] | null,
];

export function toSymbol({ packed }: SymbolRow): StoredSymbol {
  const [[id, name, kind, file, startLine, endLine, isTest], details, throws] = parseColumn(packed) as PackedSymbol;
  // Spreading objects of so many shapes takes several times as long.
  const symbol = Object.assign({ id, name, kind, file, startLine, endLine }, details, { isTest: isTest === 1 });
  if (symbol.contract && throws) symbol.contract.throws = [...new Set([...symbol.contract.throws, ...throws])].sort();
  return symbol;
}

export function toEdge(
  from: SymbolId,
  to: SymbolId,
  [, kind, line, via, saturated, argumentCount]: PackedEdge,
): LinkedEdge {
  const edge: LinkedEdge = { from, to, kind, line, via };
  if (argumentCount !== undefined) edge.argumentCount = argumentCount;
  if (saturated) edge.saturated = true;
  return edge;
}

export function toCloneEdge(
  from: CloneId,
  to: CloneId,
  [, kind, line, via, saturated]: PackedCloneEdge,
): StoredCloneEdge {
  return saturated ? { from, to, kind, line, via, saturated: true } : { from, to, kind, line, via };
}
