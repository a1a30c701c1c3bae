// Checked against the types of @types/better-sqlite3 9.6.0, sqlite3 6.0.1, @libsql/core 0.18.0.
// The SQLite drivers. A prepared statement touches its tables where it is run, not where it is prepared.
import type { LibraryRules } from '../../model/rules.ts';

export const sqlite: LibraryRules = {
  name: 'sqlite',
  sorts: [
    {
      sort: 'db',
      path: [
        '<better-sqlite3>()',
        '<better-sqlite3>#',
        '<better-sqlite3>.Database#',
        '<node:sqlite>.DatabaseSync#',
        '<bun:sqlite>.Database#',
        '<sqlite3>.Database#',
        '<sqlite3>.verbose().Database#',
        '<sqlite3>.cached.Database()',
        '<sqlite>.open()',
        '<sqlite>.Database#',
        '<@libsql/client*>.createClient()',
        '<@libsql/client*>.{Client,Transaction}#',
        '$db.{run,exec,serialize,transaction}()',
      ],
    },
    { sort: 'statement', path: '$db.{prepare,query}()', name: '{arg0}' },
    { sort: 'statement', path: '$statement.{bind,pluck,raw,expand,safeIntegers,reset,as}()' },
  ],
  harmless: ['$db.{parallelize,configure,function,aggregate}', '$statement.{finalize,columns}'],
  effects: [
    {
      call: '$db.{run,exec,get,all,each,execute,executeMultiple,batch,migrate}',
      category: 'sql',
      target: '{arg0.sql|arg0}',
    },
    { call: '$statement.{run,get,all,each,iterate,values}', category: 'sql', target: '{name}' },
  ],
  flows: [{ call: '$db.transaction', from: 'arg0', to: 'result' }],
};
