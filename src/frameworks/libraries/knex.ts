// Checked against the types of knex 3.3.0.
import { builderSteps, readChains } from '../families/tables/builders.ts';
import { anyOf } from '../families/tables/effects.ts';
import type { Library } from '../engine/library.ts';

/** A table is a name, or `{ alias: name }`. */
const TABLE = '{arg0.*|arg0}';

const steps = builderSteps({
  ' from table into': { table: TABLE },
  'join innerJoin leftJoin leftOuterJoin rightJoin rightOuterJoin outerJoin fullOuterJoin crossJoin using updateFrom': {
    reads: TABLE,
  },
  insert: { operation: 'INSERT' },
  batchInsert: { operation: 'INSERT', table: '{arg0}' },
  merge: { upserts: () => true },
  upsert: { operation: 'UPSERT' },
  'update increment decrement': { operation: 'UPDATE' },
  'del delete truncate': { operation: 'DELETE' },
});

const OPENERS =
  'select first pluck distinct* count* sum* min max avg* column columns with withRecursive withMaterialized withNotMaterialized withSchema queryBuilder where*';
const STARTS = ['$knex', `$knex.${anyOf([...[...steps.keys()].filter(Boolean), ...OPENERS.split(' ')])}`];

export const knex: Library = {
  name: 'knex',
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
        '$knex.transaction()',
        '$knex.transactionProvider()()',
      ],
    },
    { sort: 'schema', path: ['$knex.schema', '$schema.*()'] },
  ],
  harmless: ['$knex.{fn,client}.*', '$knex.isCompleted', '$schema.{has*,withSchema}'],
  effects: [
    { call: ['$knex.raw', '$schema.raw'], category: 'sql', target: '{arg0}' },
    {
      call: '$schema.{createTable*,dropTable*,alterTable,renameTable,table}',
      category: 'data_mutation',
      target: '{arg0}',
      operation: 'DDL',
    },
  ],
  recognise: (cx) => readChains(cx, { rule: 'knex/query', steps }, cx.calls('knex', STARTS)),
};
