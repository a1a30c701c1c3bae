// Checked against the types of pg-promise 12.7.1.
import type { LibraryRules } from '../../model/rules.ts';
import { runsSql } from '../families/tables/templates.ts';

export const pgPromise: LibraryRules = {
  name: 'pg-promise',
  sorts: [
    {
      sort: 'db',
      path: [
        '<pg-promise>()()',
        '<pg-promise>.{IDatabase,ITask,IBaseProtocol}#',
        '$db.{task,taskIf,tx,txIf}@0',
        '$db.connect()',
      ],
    },
    { sort: 'query', path: '<pg-promise>.{ParameterizedQuery,PreparedStatement}#', name: '{arg0.text|arg0}' },
    { sort: 'query', path: '<pg-promise>().{ParameterizedQuery,PreparedStatement}#', name: '{arg0.text|arg0}' },
    { sort: 'query', path: '<pg-promise>().as.format()', name: '{arg0}' },
    { sort: 'query', path: '<pg-promise>().helpers.insert()', name: 'INSERT INTO {arg2|=*}' },
    { sort: 'query', path: '<pg-promise>().helpers.update()', name: 'UPDATE {arg2|=*}' },
  ],
  harmless: ['$db.$dc'],
  effects: [
    ...runsSql(
      '$db.{query,none,one,oneOrNone,many,manyOrNone,any,result,multi,multiResult,each,map,stream}',
      'arg0.text|arg0',
    ),
    { call: '$db.{func,proc}', category: 'sql', target: 'CALL {arg0|=*}' },
  ],
  flows: [{ call: '$db.{task,taskIf,tx,txIf}', from: 'arg0..', as: 'returned', to: 'result' }],
};
