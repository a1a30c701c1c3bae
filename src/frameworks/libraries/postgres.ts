// Checked against the types of postgres 4.3.0.
import type { LibraryRules } from '../../model/rules.ts';

export const postgres: LibraryRules = {
  name: 'postgres',
  sorts: [
    {
      sort: 'sql',
      path: [
        '<postgres>()',
        '<postgres>.{Sql,TransactionSql,ReservedSql}#',
        '$sql.{begin,savepoint}@0',
        '$sql.reserve()',
      ],
    },
    { sort: 'identifier', path: '$sql()', name: '{arg0}' },
  ],
  harmless: ['$sql.{json,array,typed}'],
  effects: [{ call: ['$sql', '$sql.unsafe'], category: 'sql', target: '{arg0}', when: { '{arg0}': '\\s' } }],
  entries: [
    { call: '$sql.listen', category: 'database_trigger', label: 'LISTEN {arg0|=*}', handlers: 'arg1' },
    { call: '$sql.subscribe', category: 'database_trigger', label: 'change {arg0|=*}', handlers: 'arg1' },
  ],
};
