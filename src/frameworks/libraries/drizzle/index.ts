// Checked against the types of drizzle-orm 0.45.4, @astrojs/db 0.21.3.
// Drizzle, Kysely, Knex: builder chains, joins, upserts, transactions, raw SQL, schema changes, Drizzle's relational
// and prepared queries, Astro DB.
// Not recognised: Drizzle's table prefixes.
import { nestedSources } from '../../families/tables/effects.ts';
import type { Orm } from '../../families/tables/orm.ts';
import { joinRelational, scanTables } from './tables.ts';

export const drizzle: Orm = {
  name: 'drizzle',
  packages: ['drizzle-kit', 'drizzle-zod'],
  sorts: [
    {
      sort: 'db',
      path: [
        '<drizzle-orm/*>.{drizzle,withReplicas}()',
        '<drizzle-orm/*>.{*Database,*Transaction}#',
        '<hub:db>.db',
        '<astro:db>.db',
        '<@nuxthub/db>.db',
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
        '<drizzle-orm/*-core>.*Schema().{table,view,materializedView}()',
      ],
      name: '{arg0}',
    },
    { sort: 'table', path: '$table.{enableRLS,as,existing,with,withNoData}()' },
    // Astro DB exports each table under its name.
    { sort: 'astroTable', path: '<astro:db>.*', name: '{member}' },
    { sort: 'column', path: '$table.*' },
    { sort: 'definition', path: ['<drizzle-orm/*-core>.*()', '$definition.*()'] },
    {
      sort: 'foreignKey',
      path: ['$definition.references()', '<drizzle-orm/*-core>.foreignKey()'],
      name: '{arg0.foreignColumns|arg0()}',
      carries: 'arg1.onDelete',
    },
    { sort: 'foreignKey', path: '$foreignKey.onDelete()', name: '{name}', carries: 'arg0' },
    {
      sort: 'foreignKey',
      path: '$foreignKey.{notNull,primaryKey,unique,default*,$default*,$type,$onUpdate*,onUpdate}()',
    },
    { sort: 'related', path: '<drizzle-orm*>.relations@0.{one,many}()', name: '{arg0}' },
    { sort: 'relational', path: '$db.query.*', name: '{member}' },
    {
      sort: 'sql',
      path: ['<{drizzle-orm*,astro:db}>.sql()', '<{drizzle-orm*,astro:db}>.sql.{raw,identifier}()'],
      name: '{arg0}',
    },
  ],
  clients: ['$db.*.*'],
  harmless: ['$db.{$with,batch,setTransaction}'],
  flows: [{ call: '$db.transaction', from: 'arg0', as: 'returned', to: 'result' }],
  queries: [
    {
      id: 'raw',
      call: ['$db.{execute,run,all,get,values,$client}', '$db.$client.{query,execute,exec,prepare,unsafe}'],
      sql: 'arg0.text|arg0.sql|arg0',
    },
    { id: 'query', call: '$db.refreshMaterializedView', table: '{arg0}', operation: 'DDL' },
    {
      id: 'relational',
      call: '$relational.{findMany,findFirst}',
      table: '{name}',
      operation: 'SELECT',
      include: nestedSources('arg0.with', '.*.with', ['.$keys']),
    },
  ],
  builders: [
    {
      id: 'query',
      call: '$db.{select,selectDistinct,selectDistinctOn,insert,update,delete,$count}',
      steps: {
        'from $count innerJoin leftJoin rightJoin fullJoin crossJoin': { reads: '{arg0}' },
        insert: { table: '{arg0}', operation: 'INSERT' },
        update: { table: '{arg0}', operation: 'UPDATE' },
        delete: { table: '{arg0}', operation: 'DELETE' },
        'onConflictDoUpdate onDuplicateKeyUpdate': { upserts: true },
        prepare: { prepares: true },
      },
    },
  ],
  relations: [
    { call: '<drizzle-orm*>.relations', model: '{arg0}', field: '{arg1().$keys}', target: '{arg1().$field}' },
  ],
  scanMore: scanTables,
  join: joinRelational,
};
