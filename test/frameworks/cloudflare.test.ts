import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

const ROUTES = `
  app.post('/d1', (c) => c.env.DB.prepare('INSERT INTO crates VALUES (?)').bind(1).run());
  app.post('/batch', ({ env: { DB } }) => DB.batch([DB.prepare('DELETE FROM lids').bind(1), DB.prepare('DELETE FROM caps')]));
  app.post('/kv', (c) => c.env.CACHE.put('latest', ''));
  app.post('/r2', (c) => c.env.FILES.delete('scan'));
  app.post('/read', (c) => c.env.CACHE.get('latest'));
  app.post('/other', (c) => c.env.OTHER.put('a', ''));`;
const LEADS = {
  'POST /d1': ['data_mutation crates INSERT'],
  'POST /batch': ['data_mutation caps DELETE', 'data_mutation lids DELETE'],
  'POST /kv': ['cache_mutation latest put'],
  'POST /r2': ['external_call Cloudflare R2 DELETE'],
  'POST /read': [],
  'POST /other': ['external_call Cloudflare PUT'],
};
const TOML = `main = "worker.js"
[[kv_namespaces]]
binding = "CACHE"
# binding = "OTHER"
[[r2_buckets]]
binding = 'FILES'
[ai]
binding = "OTHER"`;

test.each([
  ['a type', { 'env.d.ts': 'interface Env { CACHE: KVNamespace; FILES: R2Bucket }' }],
  ['wrangler.toml', { 'wrangler.toml': TOML }],
  [
    'wrangler.jsonc',
    { 'wrangler.jsonc': '{ "r2_buckets": [{ "binding": "FILES" }], "kv_namespaces": [{ "binding": "CACHE" }] }' },
  ],
])("the bindings in Hono's context are told apart by %s", async (_, files) => {
  const app = `import { Hono } from 'hono'; const app = new Hono(); ${ROUTES}`;
  const { leads } = await behaviourOf({ ...files, 'app.ts': app });
  const withoutResponses = Object.entries(leads).map(([label, all]) => [
    label,
    all.filter((it) => !it.startsWith('http_')),
  ]);
  expect(Object.fromEntries(withoutResponses)).toEqual(LEADS);
});

test('a worker is given its bindings, with types or without', async () => {
  const { outcomes } = await behaviourOf({
    'wrangler.toml': TOML,
    'worker.js': `export default { fetch: (request, env) => env.CACHE.delete('plain'), other: (_, env) => env.CACHE.delete('no') };`,
    'typed.ts': `interface Env { STORE: KVNamespace; DB: D1Database }
      export async function tidy(env: Env, bucket: R2Bucket, map: Map<string, string>) {
        await env.STORE.put('typed', ''); await env.DB.exec('DELETE FROM crates'); await bucket.put('a', ''); map.delete('a');
      }`,
  });
  expect(outcomes).toEqual([
    'cache_mutation plain delete',
    'cache_mutation typed put',
    'data_mutation crates DELETE',
    'external_call Cloudflare R2 PUT',
  ]);
});

test('the types that Wrangler generates, and the globals of a service worker', async () => {
  const { outcomes } = await behaviourOf({
    'wrangler.toml': 'kv_namespaces = [{ binding = "PAGES", id = "1" }]',
    'worker-configuration.d.ts': `declare namespace Cloudflare { interface Env { STORE: KVNamespace; DB: D1Database } }
      interface Env extends Cloudflare.Env {}
      interface KVNamespace { put(key: string, value: string): Promise<void> }
      declare abstract class D1Database { exec(sql: string): Promise<void> }`,
    'tidy.ts': `export async function tidy(env: Env) { await env.STORE.put('typed', ''); await env.DB.exec('DELETE FROM crates'); }`,
    'old.js': `addEventListener('fetch', () => { PAGES.delete('global'); OTHERS.delete('no'); });`,
  });
  expect(outcomes).toEqual(['cache_mutation global delete', 'cache_mutation typed put', 'data_mutation crates DELETE']);
});
