// Checked against the types of @types/pg 8.23.1.
import type { Library } from '../engine/library.ts';
import type { Recognition } from '../engine/recognition.ts';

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
    { sort: 'cursor', path: ['<pg-cursor>#', '<pg-query-stream>#'], name: '{arg0}' },
  ],
  harmless: ['$client.escape*'],
  effects: [
    { call: ['$client.{query,sql}', '<@vercel/postgres>.sql'], category: 'sql', target: '{arg0.text|arg0}' },
    {
      call: ['<@neondatabase/serverless>.neon()', '<@neondatabase/serverless>.neon().query'],
      category: 'sql',
      target: '{arg0}',
    },
  ],
  recognise: addNotifications,
};

/** A client has one handler for all its channels, which are named by the `LISTEN` statements sent through it. */
function addNotifications(cx: Recognition): void {
  const listeners = cx.calls('pg', '$client.{on,once,addListener}', { when: { '{arg0}': '^notification$' } });
  const queries = listeners.length > 0 ? cx.calls('pg', '$client.query') : [];
  for (const match of listeners) {
    const channels = queries
      .filter(({ subject }) => subject === match.subject)
      .flatMap((query) => cx.read.texts(query, '{arg0.text|arg0}'))
      .flatMap((sql) => [...sql.matchAll(/(?:^|;)\s*listen\s+"?([^\s";]+)/gi)].map(([, channel]) => channel));
    const label = `LISTEN ${[...new Set(channels)].join(', ') || '*'}`;
    for (const handler of cx.handlers(match, 'arg1')) {
      cx.addEntry({ ...match, category: 'database_trigger', label, handler, rule: 'pg/notification' });
    }
  }
}
