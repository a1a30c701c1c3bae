// What the scans of all the data layers emit. The join in join.ts turns these rows into effects.
import type { LibraryCall } from '../../../flow/api.ts';
import type { LinkOperation } from '../../../model/table-rules.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { SqlOperation } from './sql.ts';

export interface CallPlace {
  clone: number;
  line: number;
  callee: string;
}

/** Entities by their names, and relations by their fields, at any depth. */
export interface Related {
  tables: string[];
  fields: string[];
}

export interface Use {
  /** Empty if it is not known. */
  table: string;
  operation: SqlOperation | LinkOperation;
  /** It reads or writes only what it includes or nests. */
  isIndirect?: boolean;
  /** It is about this field of the table. */
  relation?: string | undefined;
  include?: Related | undefined;
  nested?: Related | undefined;
  events?: string[] | undefined;
  skipsOwnHooks?: boolean | undefined;
  cascades?: string[] | undefined;
  soft?: boolean | undefined;
  /** `library/rule`. */
  rule: string;
}

export type UseRow = Use & CallPlace;

export const USES = rowKind<UseRow>('tables/uses');

export function placeOf({ site: { frame, fact } }: LibraryCall): CallPlace {
  return { clone: frame.id, line: fact.line, callee: fact.text };
}

export function addUse(file: FileScan, call: LibraryCall, use: Use): void {
  file.emit(USES, { ...use, ...placeOf(call) });
}

export function libraryOf({ rule }: { rule: string }): string {
  return rule.slice(0, rule.lastIndexOf('/'));
}

/** A write is reported even if its table is not known. */
export function orUnknown(tables: string[]): string[] {
  return tables.length > 0 ? [...new Set(tables)] : [''];
}

/** A path's step to any of these members. A string is a list with spaces. */
export function anyOf(names: string | Iterable<string>): string {
  return `{${[...new Set(typeof names === 'string' ? names.trim().split(/\s+/) : names)].join(',')}}`;
}

/** `start` with each of `ends`, and the same again after one, two and three times `step`. */
export function nestedSources(start: string, step: string, ends: string[]): string[] {
  return [0, 1, 2, 3].flatMap((depth) => ends.map((end) => start + step.repeat(depth) + end));
}

/** The events `beforeX` and `afterX` for each name. */
export function around(...names: string[]): string[] {
  return names.flatMap((name) => [`before${name}`, `after${name}`]);
}
