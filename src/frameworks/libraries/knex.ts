// Checked against the types of knex 3.3.0.
import type { BuilderStep } from '../../model/table-rules.ts';
import { anyOf } from '../families/tables/effects.ts';
import type { Orm } from '../families/tables/orm.ts';
import { runsSql } from '../families/tables/templates.ts';

/** A table is a name, or `{ alias: name }`. */
const TABLE = '{arg0.*|arg0}';

/** Those that the builders made on top of Knex have too. */
export const KNEX_STEPS: Record<string, BuilderStep> = {
  '() from table into': { table: TABLE, passes: 'new' },
  'join innerJoin leftJoin leftOuterJoin rightJoin rightOuterJoin outerJoin fullOuterJoin crossJoin using updateFrom': {
    reads: TABLE,
  },
  'with withRecursive withMaterialized withNotMaterialized withWrapped withRaw': { defines: '{arg0}', passes: 'new' },
  'where whereIn whereNotIn whereExists whereNotExists orWhere andWhere union unionAll intersect except': {
    passes: 'new',
  },
  modify: { passes: 'same' },
  merge: { upserts: true },
};

const WRITES: Record<string, BuilderStep> = {
  insert: { operation: 'INSERT' },
  batchInsert: { operation: 'INSERT', table: '{arg0}' },
  upsert: { operation: 'UPSERT' },
  'update increment decrement': { operation: 'UPDATE' },
  'del delete': { operation: 'DELETE' },
  truncate: { operation: 'DELETE', table: '{arg0}' },
};

/** Any method of a query builder can open a query. */
const OPENERS = `
  from fromRaw table into *Join join joinRaw using updateFrom insert batchInsert upsert update increment decrement del delete truncate
  select first pluck distinct* count* sum* min max avg* column* with withRecursive withMaterialized withNotMaterialized withWrapped
  withRaw withSchema queryBuilder queryContext where* andWhere* orWhere* having* andHaving* orHaving* groupBy* orderBy* partitionBy
  rank denseRank rowNumber limit offset union unionAll intersect except json* as clear* comment hintComment modify onConflict
  returning transacting connection options debug timeout`;

const changes = (call: string | string[], target?: string) =>
  ({ call, category: 'data_mutation', target, operation: 'DDL' }) as const;

export const knex: Orm = {
  name: 'knex',
  packages: ['objection', '@mikro-orm/*'],
  sorts: [
    {
      sort: 'knex',
      path: [
        '<knex>()',
        '<knex>#',
        '<knex>.{knex,Knex}()',
        '<knex>.{Knex,Transaction}#',
        '<knex>.Knex.Transaction#',
        '$knex.{transaction,savepoint}@0',
        '$knex.{transaction,withUserParams}()',
        '$knex.transactionProvider()()',
        '$objection:model.{knex,startTransaction}()',
        '$objection:model.transaction@0',
        '$objection:model#.{$knex,$transaction}()',
        '$mikro-orm:manager.getKnex()',
      ],
    },
    { sort: 'schema', path: ['$knex.schema', '$schema.*()'] },
  ],
  harmless: [
    '$knex.{fn,client}.*',
    '$knex.{client,initialize,isCompleted,parentTransaction,ref}',
    '$knex.{migrate,seed}.{before,currentVersion,list,make,setConfig,status}',
    '$schema.{has*,withSchema,asCallback,connection,debug,generateDdlCommands,options,queryContext,stream,transacting}',
  ],
  effects: [
    ...runsSql(['$knex.raw', '$schema.raw', '$knex.query'], 'arg0'),
    changes(
      '$schema.{createTable,createTableIfNotExists,createTableLike,dropTable,dropTableIfExists,alterTable,renameTable,table,view,*View,*ViewIfExists,createViewOrReplace}',
      '{arg0}',
    ),
    changes([
      '$schema.{createSchema,createSchemaIfNotExists,dropSchema,dropSchemaIfExists}',
      '$knex.migrate.{latest,up,down,to,rollback,forceFreeMigrationsLock}',
    ]),
    { call: '$knex.seed.run', category: 'data_mutation', operation: 'INSERT' },
  ],
  builders: [{ id: 'query', call: ['$knex', `$knex.${anyOf(OPENERS)}`], steps: { ...KNEX_STEPS, ...WRITES } }],
};
