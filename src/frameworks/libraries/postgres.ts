// Checked against the types of postgres 4.4.0, bun-types 1.4.5. Bun's `SQL` copies the interface of postgres.js.
import type { LibraryRules } from '../../model/rules.ts';
import { runsSql } from '../families/tables/templates.ts';

export const postgres: LibraryRules = {
  name: 'postgres',
  sorts: [
    {
      sort: 'sql',
      path: [
        '<postgres>()',
        '<postgres>.{Sql,TransactionSql,ReservedSql}#',
        '<bun>.{sql,postgres}',
        '<bun>.{SQL,TransactionSQL,ReservedSQL}#',
        '<global>.Bun.{sql,postgres}',
        '<global>.Bun.SQL#',
        '$sql.{begin,savepoint,transaction,beginDistributed,distributed}@0',
        '$sql.{reserve,connect}()',
      ],
    },
    { sort: 'identifier', path: '$sql()', name: '{arg0}' },
    { sort: 'identifier', path: '$sql.identifier()', name: '{arg-1}' },
  ],
  harmless: [
    '$sql.{json,array,typed,types,batch,cancel,prepare,flush,commitDistributed,rollbackDistributed,PostgresError}',
  ],
  effects: [
    // Without a space it is a name or a list of values, and no query.
    { call: '$sql', category: 'sql', target: '{arg0}', when: { '{arg0}': '\\s' } },
    ...runsSql('$sql.{unsafe,file}', 'arg0'),
    { call: '$sql.largeObject', category: 'data_mutation', target: 'pg_largeobject', operation: 'UPSERT' },
    { call: '$sql.notify', category: 'queue_publish', target: '{arg0}', operation: 'notify' },
  ],
  entries: [
    { call: '$sql.listen', category: 'database_trigger', label: 'LISTEN {arg0|=*}', handlers: 'arg1' },
    { call: '$sql.subscribe', category: 'database_trigger', label: 'change {arg0|=*}', handlers: 'arg1' },
  ],
};
