import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

const MANIFEST = '{ "private": true, "dependencies": { "nuxt": "4.1.0" } }';
const HANDLER = 'export default defineEventHandler(() => 1);';
const VIEW = '<template><main /></template>';
const withMeta = (meta: string) => `<script setup>definePageMeta(${meta});</script>${VIEW}`;

test('server routes, with middleware, hooks and layers in running order', async () => {
  const { routes, leads, entries } = await routesOf({
    'package.json': MANIFEST,
    'nuxt.config.ts': `export default defineNuxtConfig({ serverHandlers: [{ route: '/ping', handler: '~~/server/extra/ping.ts' }] });`,
    'server/extra/ping.ts': HANDLER,
    'server/utils/db.js': DATABASE,
    'server/middleware/2.tools.ts': `export default defineEventHandler((event) => { event.context.prune = () => write('vines'); });`,
    'server/middleware/1.log.ts': HANDLER,
    'server/plugins/watch.ts': `
      export default defineNitroPlugin((app) => {
        app.hooks.hook('request', function count() {});
        app.hooks.hook('close', () => write('locks'));
      });`,
    'server/api/vines/[vine]/index.delete.ts': `
      function check() {}
      export default defineEventHandler({ onRequest: [check], handler: (event) => event.context.prune() });`,
    'server/api/(cellar)/casks.get.ts': `export default defineCachedEventHandler(() => runTask('casks:turn'));`,
    'server/routes/[...].ts': `export default (event) => sendRedirect(event, '/');`,
    'server/routes/live.ts': `export default defineWebSocketHandler({ message(peer) { peer.send('hi'); } });`,
    'server/tasks/casks/turn.ts': `export default defineTask({ run: () => write('casks') });`,
    'layers/base/nuxt.config.ts': 'export default defineNuxtConfig({});',
    'layers/base/server/api/(cellar)/casks.get.ts': `export default defineEventHandler(() => write('hidden'));`,
    'layers/base/server/api/test.post.ts': HANDLER,
    'layers/base/server/middleware/1.log.ts': HANDLER,
  });
  const steps =
    'server/plugins/watch.ts, server/middleware/1.log.ts, server/middleware/2.tools.ts, layers/base/server/middleware/1.log.ts';
  expect(routes).toEqual([
    `ALL /* none [${steps}]`,
    `ALL /live none [${steps}]`,
    `ALL /ping none [${steps}]`,
    `DELETE /api/vines/:vine none [${steps}, check]`,
    `GET /api/casks none [${steps}]`,
    `POST /api/test none [${steps}]`,
  ]);
  expect(leads['DELETE /api/vines/:vine']).toEqual(['data_mutation vines DELETE', 'http_response return']);
  expect(leads['GET /api/casks']).toEqual(['data_mutation casks DELETE', 'http_response return']);
  expect(leads['ALL /*']).toEqual(['http_response sendRedirect']);
  expect(leads['nitro close']).toEqual(['data_mutation locks DELETE']);
  expect(leads['nitro plugin']).toEqual([]);
  expect(leads['websocket message']).toEqual(['websocket_send send']);
  expect(entries).toContain('cron_job task casks:turn');
});

test('pages run after plugins, route middleware, layouts and parent pages', async () => {
  const { routes, leads } = await routesOf({
    'package.json': MANIFEST,
    'nuxt.config.ts': 'export default defineNuxtConfig({});',
    'app/utils/db.js': DATABASE,
    'app/plugins/tally.ts': `export default defineNuxtPlugin(() => ({ provide: { tally: () => write('tallies') } }));`,
    'app/plugins/charts.client.ts': 'export default defineNuxtPlugin(() => {});',
    'app/middleware/greet.global.ts': 'export default defineNuxtRouteMiddleware(() => {});',
    'app/middleware/staffOnly.ts': 'export default defineNuxtRouteMiddleware(() => {});',
    'app/layouts/default.vue': VIEW,
    'app/layouts/office.vue': VIEW,
    'app/pages/index.vue': `<script setup>useNuxtApp().$tally(); onMounted(() => write('later')); setInterval(() => write('later'));</script>${VIEW}`,
    'app/pages/office.vue': withMeta(`{ layout: 'office', middleware: 'staff-only' }`),
    'app/pages/office/index.vue': VIEW,
    'app/pages/print/[[sheet]].vue': withMeta('{ layout: false }'),
    'app/pages/-draft.vue': VIEW,
  });
  const first = 'app/plugins/tally.ts, app/middleware/greet.global.ts';
  expect(routes).toEqual([
    `GET / none [${first}, app/layouts/default.vue]`,
    `GET /office none [${first}, app/middleware/staffOnly.ts, app/layouts/office.vue, app/pages/office.vue]`,
    `GET /print none [${first}]`,
    `GET /print/:sheet none [${first}]`,
  ]);
  expect(leads['GET /']).toEqual(['data_mutation tallies DELETE', 'http_response return']);
  expect(leads['GET /office']).toEqual(['http_response return']);
});

test('Nitro alone has routes, and Nuxt without server rendering has no pages', async () => {
  const { labels } = await routesOf({
    'api/package.json': '{ "private": true, "devDependencies": { "nitropack": "2.12.0" } }',
    'api/nitro.config.ts': `export default defineNitroConfig({ srcDir: 'server', baseURL: '/v1' });`,
    'api/server/routes/index.get.ts': HANDLER,
    'web/package.json': MANIFEST,
    'web/nuxt.config.ts': 'export default defineNuxtConfig({ ssr: false });',
    'web/pages/about.vue': VIEW,
    'web/server/api/index.ts': HANDLER,
  });
  expect(labels).toEqual(['ALL /api', 'GET /v1']);
});

test("NuxtHub's client knows the schema, and a prepared statement writes where it is run", async () => {
  const { leads } = await routesOf({
    'package.json': MANIFEST,
    'nuxt.config.ts': `export default defineNuxtConfig({ modules: ['@nuxthub/core'] });`,
    'server/db/schema.ts': `
      import { sqliteTable } from 'drizzle-orm/sqlite-core';
      export const hives = sqliteTable('bee_hives', {});
      export const jars = sqliteTable('honey_jars', {});`,
    'server/utils/statements.ts': `
      import { db } from 'hub:db';
      import { hives, jars } from 'hub:db:schema';
      export const statements = { empty: db.delete(jars).prepare(), move: db.update(hives).set({}).prepare() };`,
    'server/api/hives.post.ts': `
      export default defineEventHandler(() => db.insert(schema.hives).values({}));`,
    'server/api/jars.delete.ts': 'export default defineEventHandler(() => statements.empty.execute());',
  });
  expect(leads['POST /api/hives']).toEqual(['data_mutation bee_hives INSERT', 'http_response return']);
  expect(leads['DELETE /api/jars']).toEqual(['data_mutation honey_jars DELETE', 'http_response return']);
});
