// Checked against the types of @types/better-sqlite3 9.6.0, sqlite3 6.0.1, @libsql/core 0.18.0, @types/node 26.6.12,
// bun-types 1.4.5. A prepared statement touches its tables where it is run, not where it is prepared.
import type { LibraryRules } from '../../model/rules.ts';
import { runsSql } from '../families/tables/templates.ts';

export const sqlite: LibraryRules = {
  name: 'sqlite',
  sorts: [
    {
      sort: 'db',
      path: [
        '<better-sqlite3>()',
        '<{better-sqlite3,bun:sqlite}>#',
        '<{better-sqlite3,bun:sqlite,sqlite3,sqlite}>.Database#',
        '<node:sqlite>.DatabaseSync#',
        '<bun:sqlite>.open()',
        '<bun:sqlite>.Database.{open,deserialize}()',
        '<sqlite3>.verbose().Database#',
        '<sqlite3>.cached.Database()',
        '<sqlite>.open()',
        '<@libsql/client*>.createClient()',
        '<@libsql/client*>.{Client,Transaction}#',
        '$db.{run,exec,serialize,transaction,createTagStore,defaultSafeIntegers,unsafeMode}()',
      ],
    },
    { sort: 'statement', path: '$db.{prepare,query}()', name: '{arg0}' },
    { sort: 'statement', path: '$statement.{bind,pluck,expand,safeIntegers,reset,as,raw}()' },
  ],
  harmless: [
    `$db.{parallelize,configure,function,aggregate,table,pragma,interrupt,wait,reconnect,sync,open,location,clear,
      loadExtension,enableLoadExtension,enableDefensive,setAuthorizer,createSession,clearQueryCache,fileControl,
      onInsert,onUpdate,onDelete}`,
    `$statement.{finalize,columns,native,setAllowBareNamedParameters,setAllowUnknownNamedParameters,setReadBigInts,
      setReturnArrays}`,
  ],
  effects: [
    ...runsSql('$db.{run,exec,get,all,each,iterate,execute,executeMultiple,batch,migrate}', 'arg0.sql|arg0'),
    ...runsSql('$statement.{run,get,all,each,iterate,values}', 'name'),
    // A batch may mix texts with objects.
    { call: '$db.{batch,migrate}', category: 'sql', target: '{arg0}' },
    // In Bun this runs the statement. In better-sqlite3 it only says how rows are given.
    { call: '<bun:sqlite>.Database#.{prepare,query}().raw', category: 'sql', target: '{receiver|=*}' },
    { call: '$db.{applyChangeset,deserialize}', category: 'sql', target: '*' },
    { call: '$db.backup', category: 'file_write', target: '{arg0}', operation: 'backup' },
  ],
  flows: [
    { call: '$db.transaction', from: 'arg0', to: 'result' },
    ...['deferred', 'immediate', 'exclusive'].map((mode) => ({
      call: '$db.transaction',
      from: 'arg0',
      to: `result.${mode}`,
    })),
  ],
};
