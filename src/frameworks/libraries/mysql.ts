// Checked against the types of mysql2 3.27.0.
import type { LibraryRules } from '../../model/rules.ts';

const DRIVERS = ['<mysql>', '<mysql2>', '<mysql2/promise>', '<mariadb>'];

export const mysql: LibraryRules = {
  name: 'mysql',
  sorts: [
    { sort: 'driver', path: DRIVERS },
    {
      sort: 'connection',
      path: [
        '$driver.{createConnection,createPool,createPoolCluster}()',
        '$driver.{Connection,Pool,PoolConnection}#',
        '$connection.{getConnection,promise,of}()',
        '$connection.getConnection@1',
      ],
    },
    { sort: 'formatted', path: ['$driver.format()', '$connection.format()'], name: '{arg0}' },
    { sort: 'statement', path: '$connection.prepare()', name: '{arg0.sql|arg0}' },
  ],
  harmless: ['$connection.{beginTransaction,escape*,releaseConnection,unprepare}'],
  effects: [
    { call: '$connection.{query,execute,batch}', category: 'sql', target: '{arg0.sql|arg0}' },
    { call: '$statement.execute', category: 'sql', target: '{name}' },
  ],
};
