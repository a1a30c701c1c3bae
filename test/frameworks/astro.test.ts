import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

const MANIFEST = '{ "private": true, "dependencies": { "astro": "5.0.0" } }';

test('endpoints and actions run after the middleware, and get its locals', async () => {
  const { routes, leads } = await routesOf({
    'package.json': MANIFEST,
    'astro.config.mjs': `import { defineConfig } from 'astro/config'; export default defineConfig({ base: '/zoo' });`,
    'src/db.js': DATABASE,
    'src/middleware/index.ts': `
      import { defineMiddleware, sequence } from 'astro:middleware';
      import { write } from '../db.js';
      const equip = defineMiddleware(({ locals }, next) => { locals.feed = () => write('meals'); return next(); });
      function greet(context, next) { return next(); }
      export const onRequest = sequence(equip, greet);`,
    'src/pages/pens/[pen].json.ts': `
      export const POST = async ({ locals, redirect }) => { await locals.feed(); return redirect('/'); };
      export const ALL = () => new Response('');
      export const helper = () => 1;`,
    'src/pages/_parts/list.ts': `export const GET = () => new Response('');`,
    'src/actions/index.ts': `
      import { defineAction } from 'astro:actions';
      import { write } from '../db.js';
      const keeper = { hire: defineAction({ handler: (input, { locals }) => locals.feed() }) };
      export const server = { keeper, close: defineAction({ handler: () => write('gates') }) };`,
  });
  const steps = 'none [equip, greet]';
  expect(routes).toEqual([
    `ALL /zoo/pens/:pen.json ${steps}`,
    `POST /zoo/_actions/close ${steps}`,
    `POST /zoo/_actions/keeper.hire ${steps}`,
    `POST /zoo/pens/:pen.json ${steps}`,
  ]);
  expect(leads['POST /zoo/pens/:pen.json']).toEqual(['data_mutation meals DELETE', 'http_response redirect']);
  expect(leads['POST /zoo/_actions/keeper.hire']).toEqual(['data_mutation meals DELETE', 'http_response return']);
  expect(leads['POST /zoo/_actions/close']).toEqual(['data_mutation gates DELETE', 'http_response return']);
});

test('a page runs what its components do, with the locals of the middleware', async () => {
  const { labels, leads } = await routesOf({
    'package.json': MANIFEST,
    'src/db.js': DATABASE,
    'src/middleware.ts': `
      import { write } from './db.js';
      export function onRequest({ locals }, next) { locals.count = () => write('visits'); return next(); }`,
    'src/parts/Gate.astro': `---\nawait Astro.locals.count();\n---\n<script>import { write } from '../db.js'; write('browsers');</script>`,
    'src/pages/index.astro': `---\nimport Gate from '../parts/Gate.astro';\nif (closed) return Astro.redirect('/map');\n---\n<Gate />`,
    'src/pages/map/[...area].astro': '<main></main>',
    'src/pages/map/_Legend.astro': '<main></main>',
  });
  expect(labels).toEqual(['GET /', 'GET /map/*']);
  expect(leads['GET /']).toEqual(['data_mutation visits DELETE', 'http_response redirect', 'http_response return']);
});
