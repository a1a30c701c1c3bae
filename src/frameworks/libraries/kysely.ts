// Checked against the types of kysely 0.28.21.
import type { LibraryCall } from '../../flow/core/frames.ts';
import { builderSteps, readChains } from '../families/tables/builders.ts';
import type { Library } from '../engine/library.ts';

const steps = builderSteps({
  selectFrom: { table: '{arg0}' },
  'from using innerJoin leftJoin rightJoin fullJoin crossJoin': { reads: '{arg0}' },
  insertInto: { table: '{arg0}', operation: 'INSERT' },
  'replaceInto mergeInto': { table: '{arg0}', operation: 'UPSERT' },
  updateTable: { table: '{arg0}', operation: 'UPDATE' },
  deleteFrom: { table: '{arg0}', operation: 'DELETE' },
  'onDuplicateKeyUpdate orReplace': { upserts: () => true },
  onConflict: { upserts: updatesOnConflict },
});

const STARTS = '$db.{selectFrom,insertInto,replaceInto,mergeInto,updateTable,deleteFrom}';

export const kysely: Library = {
  name: 'kysely',
  packages: ['nestjs-kysely'],
  sorts: [
    {
      sort: 'db',
      path: [
        '<kysely>.{Kysely,Transaction,ControlledTransaction,QueryCreator,ExpressionBuilder}#',
        '<@vercel/postgres-kysely>.createKysely()',
        '$db.{with,withRecursive,withSchema,withPlugin,withoutPlugins,withTables}()',
        '$db.{with,withRecursive}@0',
        '$scope.execute@0',
        '$scope.execute()',
      ],
    },
    { sort: 'scope', path: ['$db.{transaction,startTransaction,connection}()', '$scope.set*()'] },
    { sort: 'sql', path: ['<kysely>.sql()', '<kysely>.sql.raw()'], name: '{arg0}' },
  ],
  clients: ['$db.*'],
  harmless: [
    '$db.{fn,dynamic}.*',
    '$db.{fn,case,selectNoFrom,and,or,not,exists,val,ref,lit,cast,eb,between,parens}',
    '$sql.{as,compile,$castTo,$notNull}',
  ],
  effects: [
    { call: '$sql.execute', category: 'sql', target: '{name}' },
    {
      call: '$db.schema.{createTable,alterTable,dropTable}',
      category: 'data_mutation',
      target: '{arg0}',
      operation: 'DDL',
    },
  ],
  flows: [{ call: '$scope.execute', from: 'arg0', as: 'returned', to: 'result' }],
  recognise(cx) {
    const temporary = cx.calls('kysely', '$db.{with,withRecursive}').flatMap((match) => cx.read.texts(match, '{arg0}'));
    const hidden = new Set(temporary.map((name) => name.replace(/\(.*/s, '')));
    readChains(cx, { rule: 'kysely/query', steps, hidden }, cx.calls('kysely', STARTS));
  },
};

function updatesOnConflict({ site }: LibraryCall): boolean {
  return site.targets.some(({ frame }) => frame.sites.some(({ fact }) => fact.name === 'doUpdateSet'));
}
