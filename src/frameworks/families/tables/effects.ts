// What all the data layers report.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import type { Recognition } from '../../engine/recognition.ts';
import type { SqlOperation, TableUse } from './sql.ts';

/** A call that may be on more models than this is in code that they all share, where its table is not known. */
export const MAX_MODELS = 6;

/** For each operation, the methods that perform it, separated by spaces. */
type MethodsByOperation = Partial<Record<SqlOperation, string>>;

export function operationsByMethod(methods: MethodsByOperation): Map<string, SqlOperation> {
  const rows = Object.entries(methods) as [SqlOperation, string][];
  return new Map(rows.flatMap(([operation, names]) => names.split(' ').map((name) => [name, operation] as const)));
}

/** A path's step to any of these members. */
export function anyOf(names: Iterable<string>): string {
  return `{${[...new Set(names)].join(',')}}`;
}

/** A write is reported even if its table is not known. A read of an unknown table says nothing. */
export function addTableUse(
  cx: Recognition,
  { site }: LibraryCall,
  { table, operation }: TableUse,
  rule: string,
): void {
  if (site.frame.forTests || (table === '' && operation === 'SELECT')) return;
  const category = operation === 'SELECT' ? 'data_read' : 'data_mutation';
  const place = { frame: site.frame, line: site.fact.line };
  cx.addEffect(place, { category, target: table, operation, callee: site.fact.text, rule });
}

export function orUnknown(tables: string[]): string[] {
  return tables.length > 0 ? tables : [''];
}
