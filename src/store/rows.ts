import {
  type CallCounts,
  type CloneEdge,
  type EdgeKind,
  type LinkedEdge,
  type RunKind,
  type Via,
} from '../model/edges.ts';
import type { CodeSymbol, SymbolId, SymbolRecord } from '../model/symbols.ts';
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

/** The columns of a `CodeSymbol`, given `symbols s` joined with `files f`. */
const CODE_SYMBOL_COLUMNS = 's.id, s.name, s.kind, f.path AS file, s.start_line AS startLine, s.end_line AS endLine';

/** Selects `SymbolRow`s. Append a `WHERE` over `s` (symbols) and `f` (files). */
export const SELECT_SYMBOLS = `
  SELECT ${CODE_SYMBOL_COLUMNS}, f.is_test AS isTest, s.details, n.throws
  FROM symbols s JOIN files f ON f.key = s.file LEFT JOIN findings n ON n.symbol = s.key`;

export interface SymbolRow extends CodeSymbol {
  isTest: number;
  details: string;
  throws: string | null;
}

export function toSymbol({
  id,
  name,
  kind,
  file,
  startLine,
  endLine,
  isTest,
  details,
  throws,
}: SymbolRow): StoredSymbol {
  const rest = parseColumn(details) as Omit<SymbolRecord, keyof CodeSymbol>;
  // Spreading objects of so many shapes takes several times as long.
  const symbol = Object.assign({ id, name, kind, file, startLine, endLine }, rest, { isTest: isTest === 1 });
  if (symbol.contract && throws !== null) {
    symbol.contract.throws = [...new Set([...symbol.contract.throws, ...(parseColumn(throws) as string[])])].sort();
  }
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
