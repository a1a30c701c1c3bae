// Which tables a piece of SQL text reads and writes.
// It finds writes by `WITH`, `SELECT … INTO`, `LOAD DATA`, a joined `UPDATE` and a `DO` block too. A procedure that no
// SQL file defines, or a `SELECT` of just a function that is not built in, is a `CALL` on an unknown table.
import { parseStatement } from './sql/parse.ts';
import { statementsRun } from './sql/code.ts';
import { scanStatement, withHiddenWrites } from './sql/scan.ts';
import { isStatement, statementsOf, UNKNOWN, UNREADABLE } from './sql/tokens.ts';
import type { TableUse } from './sql/tokens.ts';

export type { SqlOperation, TableUse } from './sql/tokens.ts';

const MAX_CACHED = 5000;
const cache = new Map<string, TableUse[]>();

/**
 * Writes come first. A table has no schema in its name; a part of the name that is known only at run time is `*`, and
 * a write to a table of which nothing is known has an empty name.
 */
export function tablesOf(sql: string): TableUse[] {
  let uses = cache.get(sql);
  if (!uses) {
    uses = tidy(statementsOf(sql).flatMap(statementsRun).flatMap(usesOf));
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(sql, uses);
  }
  return uses;
}

function usesOf(tokens: string[]): TableUse[] {
  if (tokens.length === 1 && tokens[0] === UNREADABLE) return [{ table: '', operation: 'UNKNOWN' }];
  if (!isStatement(tokens)) return [];
  return withHiddenWrites(tokens, parseStatement(tokens) ?? scanStatement(tokens));
}

function tidy(uses: TableUse[]): TableUse[] {
  const distinct = new Map<string, TableUse>();
  for (const { table: written, operation } of uses) {
    const table = written.replaceAll(UNKNOWN, '') === '' ? '' : written.replaceAll(UNKNOWN, '*');
    if (table !== '' || operation !== 'SELECT') distinct.set(`${operation} ${table}`, { table, operation });
  }
  const rank = ({ operation }: TableUse): number => Number(operation === 'SELECT');
  return [...distinct.values()].sort(
    (a, b) => rank(a) - rank(b) || Number(a.table > b.table) - Number(a.table < b.table),
  );
}
