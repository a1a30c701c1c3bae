// Checked against the types of mysql2 3.27.0.
import type { LibraryRules } from '../../model/rules.ts';
import { runsSql } from '../families/tables/templates.ts';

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
    { sort: 'statement', path: ['$connection.prepare()', '$connection.prepare@1'], name: '{arg0.sql|arg0}' },
  ],
  harmless: [
    '$connection.{beginTransaction,escape,escapeId,releaseConnection,unprepare,changeUser,pause,resume,reset}',
    // With these a server answers a client.
    '$connection.{serverHandshake,writeEof,writeError,writeOk,writePacket,writeTextResult}',
  ],
  effects: [...runsSql('$connection.{query,execute,batch}', 'arg0.sql|arg0'), ...runsSql('$statement.execute', 'name')],
};
