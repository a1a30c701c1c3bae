// Checked against the types of kysely 0.28.21.
import type { Orm } from '../families/tables/orm.ts';

const changes = (call: string, target?: string) =>
  ({ call, category: 'data_mutation', target, operation: 'DDL' }) as const;

export const kysely: Orm = {
  name: 'kysely',
  packages: ['nestjs-kysely', '@mikro-orm/*'],
  sorts: [
    {
      sort: 'db',
      path: [
        '<kysely>.{Kysely,Transaction,ControlledTransaction,QueryCreator,ExpressionBuilder}#',
        '<@vercel/postgres-kysely>.createKysely()',
        '$mikro-orm:manager.getKysely()',
        '$db.{with,withRecursive,withSchema,withPlugin,withoutPlugins,withTables}()',
        '$db.{with,withRecursive}@0',
        '$scope.execute@0',
        '$scope.execute()',
      ],
    },
    {
      sort: 'scope',
      path: [
        '$db.{transaction,startTransaction,connection,savepoint,rollbackToSavepoint,releaseSavepoint}()',
        '$scope.set*()',
      ],
    },
    { sort: 'schema', path: ['$db.schema', '$schema.{withSchema,withPlugin,withoutPlugins}()'] },
    { sort: 'index', path: ['$schema.createIndex()', '$index.*()'] },
    { sort: 'sql', path: ['<kysely>.sql()', '<kysely>.sql.{raw,table,id,ref}()'], name: '{arg0}' },
    { sort: 'sql', path: '$sql.{compile,withPlugin,$castTo,$notNull}()' },
  ],
  harmless: [
    '$db.{fn,dynamic}.*',
    '$db.{fn,case,selectNoFrom,and,or,not,exists,val,ref,lit,cast,eb,between,parens,getExecutor}',
    '$index.*',
    '$sql.{as,expressionType}',
  ],
  effects: [
    changes('$schema.{createTable,alterTable,dropTable,createView,dropView,refreshMaterializedView}', '{arg0}'),
    changes('$index.on', '{arg0}'),
    changes('$schema.{dropIndex,createSchema,dropSchema,createType,dropType}'),
  ],
  queries: [
    { id: 'raw', call: '$sql.execute', sql: 'receiver' },
    { id: 'raw', call: '$db.executeQuery', sql: 'arg0' },
  ],
  builders: [
    {
      id: 'query',
      call: '$db.{selectFrom,insertInto,replaceInto,mergeInto,updateTable,deleteFrom,with,withRecursive}',
      steps: {
        selectFrom: { table: '{arg0}', passes: 'new' },
        'from using innerJoin leftJoin rightJoin fullJoin crossJoin crossApply outerApply': { reads: '{arg0}' },
        'with withRecursive': { defines: '{arg0}' },
        'select where having set values expression union unionAll innerJoinLateral leftJoinLateral crossJoinLateral': {
          passes: 'new',
        },
        insertInto: { table: '{arg0}', operation: 'INSERT' },
        'replaceInto mergeInto': { table: '{arg0}', operation: 'UPSERT' },
        updateTable: { table: '{arg0}', operation: 'UPDATE' },
        deleteFrom: { table: '{arg0}', operation: 'DELETE' },
        'onConflict $call $if': { passes: 'same' },
        'onDuplicateKeyUpdate orReplace doUpdateSet': { upserts: true },
      },
    },
  ],
};
