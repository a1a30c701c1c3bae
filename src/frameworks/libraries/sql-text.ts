// What holds for SQL whichever library sends it: the packages that build its text, and the database's triggers.
import { EFFECTS } from '../engine/findings.ts';
import type { EffectRow, Join } from '../engine/findings.ts';
import type { Library } from '../engine/library.ts';
import { tablesOf } from '../families/tables/sql.ts';
import { storedCodeOf, withRoutines } from '../families/tables/sql/stored.ts';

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
  const writes = found.rows(EFFECTS).filter(({ category }) => category === 'data_mutation');
  if (writes.length === 0) return;
  const stored = found.derived(storedCodeOf);
  for (const write of writes) {
    const waiting = new Set(stored.triggers.values());
    const caused: EffectRow[] = [write];
    for (const { target, operation } of caused) {
      const events = operation === 'UPSERT' ? ['INSERT', 'UPDATE'] : [operation];
      for (const trigger of waiting) {
        if (trigger.table !== target.toLowerCase() || !events.some((it) => trigger.events.includes(it))) continue;
        waiting.delete(trigger);
        for (const use of withRoutines(trigger.statements, stored).flatMap(tablesOf)) {
          if (use.operation === 'SELECT') continue;
          caused.push({ ...write, target: use.table, operation: use.operation, rule: 'sql/trigger' });
        }
      }
    }
    for (const effect of caused.slice(1)) found.emit(EFFECTS, effect);
  }
}
