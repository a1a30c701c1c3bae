// Checked against the types of drizzle-orm 0.45.4.
import { builderSteps, readChains } from '../families/tables/builders.ts';
import { addTableUse } from '../families/tables/effects.ts';
import type { Library } from '../engine/library.ts';
import { fieldValues } from '../engine/objects.ts';
import type { Recognition } from '../engine/recognition.ts';

const steps = builderSteps({
  'from $count innerJoin leftJoin rightJoin fullJoin crossJoin': { reads: '{arg0}' },
  insert: { table: '{arg0}', operation: 'INSERT' },
  update: { table: '{arg0}', operation: 'UPDATE' },
  delete: { table: '{arg0}', operation: 'DELETE' },
  'onConflictDoUpdate onDuplicateKeyUpdate': { upserts: () => true },
});

const STARTS = '$db.{select,selectDistinct,selectDistinctOn,insert,update,delete,$count}';

export const drizzle: Library = {
  name: 'drizzle',
  packages: ['drizzle-kit', 'drizzle-zod'],
  sorts: [
    {
      sort: 'db',
      path: [
        '<drizzle-orm/*>.{drizzle,withReplicas}()',
        '<drizzle-orm/*>.{*Database,*Transaction}#',
        '$db.transaction@0',
        '$db.with()',
        '$db.$primary',
      ],
    },
    {
      sort: 'table',
      path: [
        '<drizzle-orm/*-core>.{*Table,*View,alias}()',
        '<drizzle-orm/*-core>.*Table.withRLS()',
        '<drizzle-orm/*-core>.*TableCreator()()',
        '<drizzle-orm/*-core>.*Schema().{table,view}()',
      ],
      name: '{arg0}',
    },
    { sort: 'table', path: '$table.{enableRLS,as,existing}()' },
    { sort: 'relational', path: '$db.query.*', name: '{member}' },
    { sort: 'sql', path: ['<drizzle-orm*>.sql()', '<drizzle-orm*>.sql.raw()'], name: '{arg0}' },
  ],
  harmless: ['$db.$with'],
  effects: [{ call: '$db.{execute,run,all,get,values}', category: 'sql', target: '{arg0}' }],
  flows: [{ call: '$db.transaction', from: 'arg0', as: 'returned', to: 'result' }],
  recognise(cx) {
    readChains(cx, { rule: 'drizzle/query', steps }, cx.calls('drizzle', STARTS));
    for (const match of cx.calls('drizzle', '$relational.{findMany,findFirst}')) {
      for (const table of cx.read.texts(match, '{name}').flatMap((key) => tablesExportedAs(cx, key))) {
        addTableUse(cx, match.call, { table, operation: 'SELECT' }, 'drizzle/relational');
      }
    }
  },
};

/** `db.query` knows a table by the name that the schema exports it under. */
function tablesExportedAs(cx: Recognition, key: string): string[] {
  const tables = [...cx.solver.modules.values()]
    .flatMap(({ exports }) => (exports.fields?.get(key)?.written ? fieldValues(exports, key) : []))
    .flatMap((value) => (value.kind === 'library' ? cx.matcher.subjects(value, 'drizzle:table') : []))
    .flatMap((subject) => cx.read.names(subject));
  return tables.length > 0 ? tables : [key];
}
