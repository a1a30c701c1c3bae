// Checked against the types of @cloudflare/workers-types 5.20261227.1.
//
// Cloudflare Workers: Wrangler's `main`: `fetch`, crons, queues with their producers, mail; service bindings,
// workflows; Durable Objects' stubs, alarms, sockets and storage; Pages Functions.
// Not recognised: a stub whose namespace is known only by its type.
// Cloudflare D1, KV and R2: values with a declared type, and the bindings of `env`: a worker's, Hono's and that of
// `cloudflare:workers`. D1 runs SQL, KV is a cache, and R2 an external call. Wrangler's config or a type says which a
// binding is; without either, a write is an external call.
// Not recognised: Vectorize, Workers AI and other bindings.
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
