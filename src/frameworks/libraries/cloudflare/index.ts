// Checked against the types of @cloudflare/workers-types 5.20261227.1.
import type { Library } from '../../engine/library.ts';
import { runsSql } from '../../families/tables/templates.ts';
import { WORKER_ACCESS } from '../access/fetch-handlers.ts';
import { joinBindings, KV_WRITE, R2_METHODS, R2_REQUEST, scanBindings } from './bindings.ts';
import { scanWorker } from './handlers.ts';
import { scanPages } from './pages.ts';
import { prepareWorkers } from './runtime.ts';

const typed = (names: string): string => `<{global,@cloudflare/workers-types*,cloudflare:workers}>.{${names}}#`;

const OBJECT_WRITE = { category: 'data_mutation', target: 'Durable Object storage' } as const;

export const cloudflare: Library = {
  name: 'cloudflare',
  sorts: [
    {
      sort: 'env',
      path: [
        '<cloudflare:workers>.env',
        '<cloudflare:workers>.{WorkerEntrypoint,DurableObject,WorkflowEntrypoint}#.env',
        `${typed('EventContext')}.env`,
        '<@opennextjs/cloudflare>.getCloudflareContext().env',
        '<@cloudflare/next-on-pages>.getRequestContext().env',
      ],
    },
    { sort: 'binding', path: '$env.*' },
    // No other kind of binding has D1's methods.
    { sort: 'd1', path: [typed('D1Database,D1DatabaseSession'), '$d1.withSession()', '$env.*'] },
    { sort: 'statement', path: '$d1.prepare()', name: '{arg0}' },
    { sort: 'statement', path: ['$statement.bind()', typed('D1PreparedStatement')] },
    { sort: 'kv', path: typed('KVNamespace') },
    { sort: 'queue', path: typed('Queue') },
    { sort: 'state', path: [typed('DurableObjectState'), '<cloudflare:workers>.DurableObject#.ctx'] },
    {
      sort: 'storage',
      path: ['$state.storage', '$storage.kv', '$storage.transaction@0', typed('DurableObjectStorage')],
    },
    { sort: 'sql', path: ['$storage.sql', typed('SqlStorage')] },
    { sort: 'ws:socket', path: ['$state.getWebSockets()', '$state.getWebSockets().forEach@0'] },
    { sort: 'r2', path: typed('R2Bucket') },
    {
      sort: 'upload',
      path: [
        typed('R2MultipartUpload'),
        '$r2.{createMultipartUpload,resumeMultipartUpload}()',
        '$binding.{createMultipartUpload,resumeMultipartUpload}()',
      ],
    },
  ],
  harmless: [
    '$d1.{dump,getBookmark}',
    '$kv.{get,getWithMetadata,list}',
    '$binding.{getWithMetadata,idFromName,idFromString,newUniqueId,jurisdiction}',
    '$storage.{get,list,getAlarm,setAlarm,deleteAlarm,sync,transactionSync}',
  ],
  effects: [
    ...runsSql('$d1.{exec,batch}', 'arg0'),
    ...runsSql('$statement.{run,all,first,raw}', 'name'),
    ...runsSql('$sql.exec', 'arg0'),
    { ...OBJECT_WRITE, call: '$storage.put', operation: 'UPSERT' },
    { ...OBJECT_WRITE, call: '$storage.{delete,deleteAll}', operation: 'DELETE' },
    { ...KV_WRITE, call: '$kv.{put,delete}', target: '{arg0}', operation: '{member}' },
    { ...R2_REQUEST, call: [`$r2.{${R2_METHODS}}`, '$upload.{uploadPart,complete,abort}'], operation: '{member}' },
  ],
  access: WORKER_ACCESS,
  prepare: prepareWorkers,
  scan(file) {
    scanBindings(file);
    scanWorker(file);
    scanPages(file);
  },
  join: joinBindings,
};

/** Apart, since the rules above apply to every project and would bring Hono's with them. */
export const cloudflareInHono: Library = {
  name: 'cloudflare-hono',
  packages: ['hono'],
  sorts: [{ sort: 'cloudflare:env', path: ['$hono:context.env', '<hono/adapter>.env()'] }],
};
