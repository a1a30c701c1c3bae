// What holds for SQL whichever library sends it: the packages that build its text, and the database's triggers.
//
// pg, pg-promise, postgres.js, mysql, mysql2, better-sqlite3, sqlite3, `node:sqlite`, libSQL, ClickHouse, Bun's `SQL`
// and `bun:sqlite`, db-query: SQL text, postgres.js's `sql(table)`, prepared statements, `LISTEN`.
// Not recognised: triggers that no SQL file of the project defines.
import { EFFECTS } from '../engine/findings.ts';
import type { Join } from '../engine/findings.ts';
import type { Library } from '../engine/library.ts';
import { MODELS, RELATIONS, Schema } from '../families/tables/schema.ts';
import { tablesOf } from '../families/tables/sql.ts';
import { storedCodeOf, withRoutines } from '../families/tables/sql/stored.ts';
import type { StoredCode } from '../families/tables/sql/stored.ts';

export const sqlText: Library = {
  name: 'sql',
  always: true,
  sorts: [
    {
      sort: 'text',
      path: ['<sql-template-{strings,tag}>()', '<sql-template-strings>.SQL()', '<pg-format>()', '<sqlstring>.format()'],
      name: '{arg0}',
    },
    { sort: 'text', path: ['$text.append()', '$text.{text,sql}'] },
  ],
  finish: addTriggeredWrites,
};

function addTriggeredWrites(found: Join): void {
  const stored = found.derived(storedCodeOf);
  if (stored.triggers.size === 0) return;
  const schema = new Schema(found.rows(MODELS), found.rows(RELATIONS));
  for (const write of found.rows(EFFECTS).filter(({ category }) => category === 'data_mutation')) {
    const { category, clone, line, callee, call } = write;
    for (const { table, operation } of triggeredBy(write.table ?? write.target, write.operation, stored)) {
      const names = { target: table, ...schema.otherNames(table) };
      found.emit(EFFECTS, { category, ...names, operation, clone, line, callee, call, rule: 'sql/trigger' });
    }
  }
}

/** A trigger's writes may set off other triggers. Each runs once. */
function triggeredBy(written: string, how: string, stored: StoredCode): { table: string; operation: string }[] {
  const waiting = new Set(stored.triggers.values());
  const writes = [{ table: written, operation: how }];
  for (const { table, operation } of writes) {
    const events = operation === 'UPSERT' ? ['INSERT', 'UPDATE'] : [operation];
    for (const trigger of waiting) {
      if (trigger.table !== table.toLowerCase() || !events.some((it) => trigger.events.includes(it))) continue;
      waiting.delete(trigger);
      const uses = withRoutines(trigger.statements, stored).flatMap(tablesOf);
      writes.push(...uses.filter((use) => use.operation !== 'SELECT'));
    }
  }
  return writes.slice(1);
}
