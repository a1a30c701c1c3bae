// Checked against the types of @types/pg 8.23.1.
import type { FileScan } from '../engine/file-scan.ts';
import { handlerRow } from '../engine/file-scan.ts';
import { rowKind } from '../engine/findings.ts';
import type { HandlerRow, Join } from '../engine/findings.ts';
import type { Library } from '../engine/library.ts';
import { runsSql } from '../families/tables/templates.ts';

/** A client has one handler for all its channels, which are named by the `LISTEN` statements sent through it. */
const CHANNELS = rowKind<{ client: string; channel: string }>('pg/channels');
const LISTENERS = rowKind<{ client: string; file: string; line: number; handler: HandlerRow }>('pg/listeners');

export const pg: Library = {
  name: 'pg',
  sorts: [
    {
      sort: 'client',
      path: [
        '<pg>.{Pool,Client,PoolClient,ClientBase}#',
        '<pg>.native.{Pool,Client}#',
        '<pg-pool>#',
        '<@neondatabase/serverless>.{Pool,Client,PoolClient}#',
        '<@vercel/postgres>.{db,sql}',
        '<@vercel/postgres>.{createPool,createClient}()',
        '$client.connect()',
        '$client.connect@1',
      ],
    },
    {
      sort: 'cursor',
      path: ['<pg-cursor>#', '<pg-query-stream>#', '<pg-copy-streams>.{from,to}()', '<pg>.Query#'],
      name: '{arg0}',
    },
  ],
  harmless: ['$client.{escapeIdentifier,escapeLiteral,getTransactionStatus,pauseDrain,resumeDrain}'],
  effects: runsSql(
    [
      '$client.{query,sql,copyFrom,copyTo}',
      '<@vercel/postgres>.sql',
      '<@neondatabase/serverless>.neon()',
      '<@neondatabase/serverless>.neon().query',
    ],
    'arg0.text|arg0',
  ),
  scan: scanNotifications,
  join: addNotifications,
};

function scanNotifications(file: FileScan): void {
  for (const match of file.calls('pg', '$client.query')) {
    const sql = file.read.texts(match, '{arg0.text|arg0}').join(';');
    for (const [, channel = ''] of sql.matchAll(/(?:^|;)\s*listen\s+"?([^\s";]+)/gi)) {
      if (match.subject) file.emit(CHANNELS, { client: file.idOf(match.subject), channel });
    }
  }
  for (const match of file.calls('pg', '$client.{on,once,addListener}', { when: { '{arg0}': '^notification$' } })) {
    const client = match.subject ? file.idOf(match.subject) : '';
    for (const handler of file.handlers(match, 'arg1')) {
      file.emit(LISTENERS, { client, file: file.path, line: match.line, handler: handlerRow(handler) });
    }
  }
}

function addNotifications(found: Join): void {
  for (const { client, ...listener } of found.rows(LISTENERS)) {
    const channels = found.rows(CHANNELS).flatMap((row) => (row.client === client ? row.channel : []));
    const label = `LISTEN ${[...new Set(channels)].join(', ') || '*'}`;
    found.addEntry({ ...listener, category: 'database_trigger', label, rule: 'pg/notification' });
  }
}
