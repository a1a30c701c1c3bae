import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

const ROUTER = '{ "private": true, "devDependencies": { "@react-router/dev": "7.9.0" } }';
const remix = (version: string) => `{ "private": true, "devDependencies": { "@remix-run/dev": "^${version}" } }`;
const PAGE = 'export default function Page() { return null; }';
const LOADER = 'export function loader() { return null; }';
const LAYOUT = `${LOADER} ${PAGE}`;

/** `label [middleware]` of each route. */
function stepsOf({ routes }: { routes: string[] }) {
  return routes.map((route) => route.replace(/ \w+ \[/, ' ['));
}

function under(folder: string, files: Record<string, string>) {
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
}

test('a list of routes gives paths, and layouts give steps', async () => {
  const found = await routesOf({
    'package.json': ROUTER,
    'react-router.config.ts': `export default { appDirectory: 'src', basename: '/farm' };`,
    ...under('src', {
      'db.ts': DATABASE,
      'routes.ts': `
        import { index, layout, prefix, route } from '@react-router/dev/routes';
        import { shop } from './shop/routes.ts';
        export default [
          index('home.tsx'),
          layout('./members.tsx', [
            ...prefix('barns', [route(':id', 'barn.tsx', { id: 'barn' }, [index('stalls.tsx'), route('feed/:kind?', 'feed.ts')])]),
          ]),
          { path: 'files/*', file: 'files.ts' },
          ...shop,
        ];`,
      'shop/routes.ts': `
        import { relative } from '@react-router/dev/routes';
        const { route } = relative(import.meta.dirname);
        export const shop = [route('shop', './page.tsx')];`,
      'shop/page.tsx': PAGE,
      'root.tsx': `${LAYOUT} export const links = () => [];`,
      'home.tsx': PAGE,
      'ledger.ts': `
        import { createContext } from 'react-router';
        export const ledger = createContext();`,
      'members.tsx': `
        import { redirect } from 'react-router';
        import { write } from './db.ts';
        import { ledger } from './ledger.ts';
        function admit({ context }) { context.set(ledger, { note: () => write('notes') }); }
        function count() { throw redirect('/'); }
        export const middleware = [admit, count];
        export const loader = () => write('visits');
        ${PAGE}`,
      'barn.tsx': `
        import { write } from './db.ts';
        import { ledger } from './ledger.ts';
        export const action = ({ context }) => context.get(ledger).note();
        export const clientLoader = () => write('drafts');
        export const meta = () => [];
        export function forgotten() {}
        export default () => <button onClick={() => write('clicks')} />;`,
      'stalls.tsx': LAYOUT,
      'feed.ts': LOADER,
      'files.ts': LOADER,
      'unlisted.tsx': PAGE,
    }),
  });
  expect(stepsOf(found)).toEqual([
    'GET /farm [src/root.tsx#loader]',
    'GET /farm/barns/:id [admit, count, src/root.tsx#loader, src/members.tsx#loader]',
    'GET /farm/barns/:id/feed [admit, count]',
    'GET /farm/barns/:id/feed/:kind [admit, count]',
    'GET /farm/files/* []',
    'GET /farm/shop [src/root.tsx#loader]',
    'POST /farm/barns/:id [admit, count]',
  ]);
  const tables = (label: string) => found.leads[label]?.filter((it) => it.startsWith('data'));
  expect(tables('GET /farm/barns/:id')).toEqual(['data_mutation visits DELETE']);
  expect(tables('POST /farm/barns/:id')).toEqual(['data_mutation notes DELETE']);
  expect(tables('clientLoader /barns/:id')).toEqual(['data_mutation drafts DELETE']);
  expect(found.leads['POST /farm/barns/:id']).toContain('http_response redirect');
  const { unused, uncertain } = await found.map.analysis.unused();
  expect(uncertain).toEqual([]);
  expect(unused.map(({ id }) => id)).toEqual([
    'src/barn.tsx::forgotten',
    'src/unlisted.tsx::<module>',
    'src/unlisted.tsx::Page',
  ]);
});

test('each convention reads the names of files in its own way', async () => {
  const found = await routesOf({
    'flat/package.json': remix('2.15.0'),
    'flat/vite.config.ts': `
      import { vitePlugin as remix } from '@remix-run/dev';
      export default { plugins: [remix({
        basename: '/flat',
        ignoredRouteFiles: ['**/*.draft.tsx'],
        routes: (defineRoutes) => defineRoutes((route) => {
          route('extra', 'extra.tsx', () => { route('', 'inner.tsx', { index: true }); });
        }),
      })] };`,
    ...under('flat/app', { 'extra.tsx': LAYOUT, 'inner.tsx': PAGE }),
    ...under('flat/app/routes', {
      '_in.tsx': LAYOUT,
      '_in.bees.tsx': LAYOUT,
      '_in.bees.$id/route.tsx': PAGE,
      '_in.bees.$id/helper.tsx': PAGE,
      '_in.bees_.new.tsx': PAGE,
      '($lang)._index.tsx': PAGE,
      'map[.]xml.ts': LOADER,
      'docs.$.tsx': PAGE,
      'soon.draft.tsx': PAGE,
    }),
    'old/package.json': remix('1.19.0'),
    'old/remix.config.js': `module.exports = { routes(define) { return define((route) => { route('/old/more', 'more.tsx'); }); } };`,
    'old/app/more.tsx': PAGE,
    ...under('old/app/routes', {
      'old.tsx': LAYOUT,
      'old/index.tsx': PAGE,
      'old/__in.tsx': LAYOUT,
      'old/__in/$id.tsx': PAGE,
      'old.apart.tsx': PAGE,
    }),
    'plus/package.json': ROUTER,
    'plus/app/routes.ts': `
      import { remixRoutesOptionAdapter } from '@react-router/remix-routes-option-adapter';
      import { flatRoutes } from 'remix-flat-routes';
      export default remixRoutesOptionAdapter((define) => flatRoutes('routes', define, { ignoredRouteFiles: ['**/__*.*'] }));`,
    ...under('plus/app/routes', {
      'plus+/_layout.tsx': LAYOUT,
      'plus+/index.tsx': PAGE,
      'plus+/$id_+/edit.tsx': PAGE,
      'plus+/__form.tsx': PAGE,
      'plus+/keys.server.ts': LOADER,
    }),
    'auto/package.json': ROUTER,
    'auto/app/routes.ts': `
      import { prefix } from '@react-router/dev/routes';
      import { flatRoutes } from '@react-router/fs-routes';
      import { autoRoutes } from 'react-router-auto-routes';
      export default [...autoRoutes(), ...prefix('fs', await flatRoutes({ rootDirectory: 'pages' }))];`,
    'auto/app/pages/a.b.tsx': PAGE,
    ...under('auto/app/routes/auto', {
      '_layout.tsx': LAYOUT,
      'index.tsx': PAGE,
      '_group/keys.tsx': LAYOUT,
      '_group/keys.$id.tsx': PAGE,
      '+parts/form.tsx': PAGE,
    }),
    'spa/package.json': ROUTER,
    'spa/react-router.config.ts': 'export default { ssr: false };',
    'spa/app/routes.ts': `import { route } from '@react-router/dev/routes'; export default [route('spa', 'page.tsx')];`,
    'spa/app/page.tsx': PAGE,
  });
  expect(stepsOf(found).map((route) => route.replaceAll(/app\/(?:routes\/)?|\.tsx#loader/g, ''))).toEqual([
    'GET /auto [auto/_layout]',
    'GET /auto/keys [auto/_layout]',
    'GET /auto/keys/:id [auto/_layout]',
    'GET /flat []',
    'GET /flat/:lang []',
    'GET /flat/bees [_in]',
    'GET /flat/bees/:id [_in, _in.bees]',
    'GET /flat/bees/new [_in]',
    'GET /flat/docs/* []',
    'GET /flat/extra [extra]',
    'GET /flat/map.xml []',
    'GET /fs/a/b []',
    'GET /old [old]',
    'GET /old/:id [old, old/__in]',
    'GET /old/apart []',
    'GET /old/more []',
    'GET /plus [plus+/_layout]',
    'GET /plus/:id/edit [plus+/_layout]',
  ]);
});

test("the project's own server gives its middleware and its context to every route", async () => {
  const found = await routesOf({
    'package.json': ROUTER,
    'db.ts': DATABASE,
    'server.js': `
      import express from 'express';
      const app = express();
      app.use(function limit(req, res, next) { next(); });
      app.get('/ping', (req, res) => res.end());
      const vite = await import('vite').then((it) => it.createServer());
      app.use(async (req, res, next) => (await vite.ssrLoadModule('./server/app.ts')).app(req, res, next));`,
    'server/app.ts': `
      import { createRequestHandler } from '@react-router/express';
      import express from 'express';
      import { write } from '../db.ts';
      export const app = express();
      app.use(function trace(req, res, next) { next(); });
      app.all('*', createRequestHandler({ getLoadContext: () => ({ forget: () => write('guests') }) }));`,
    'app/routes.ts': `import { route } from '@react-router/dev/routes'; export default [route('out', 'out.ts')];`,
    'app/out.ts': `
      import { createSessionStorage } from 'react-router';
      import { write } from '../db.ts';
      const storage = createSessionStorage({ deleteData: () => write('sessions'), createData: () => write('new') });
      export async function action({ context }) { await context.forget(); await storage.destroySession({}); }`,
  });
  expect(stepsOf(found)).toEqual(['GET /ping [limit]', 'POST /out [limit, trace]']);
  expect(found.leads['POST /out']).toEqual([
    'data_mutation guests DELETE',
    'data_mutation sessions DELETE',
    'http_response return',
  ]);
});

test('a Hono server gives its middleware to every route', async () => {
  const application = (name: string) => ({
    [`${name}/package.json`]: ROUTER,
    [`${name}/app/routes.ts`]: `import { route } from '@react-router/dev/routes'; export default [route('${name}', 'page.ts')];`,
    [`${name}/app/page.ts`]: LOADER,
  });
  const found = await routesOf({
    ...application('made'),
    'made/server.ts': `
      import { createHonoServer } from 'react-router-hono-server/node';
      const trace = (c, next) => next();
      const limit = (c, next) => next();
      export default await createHonoServer({
        configure(app) { app.use(trace); },
        beforeAll(app) { app.use(limit); },
      });`,
    ...application('own'),
    'own/server.ts': `
      import { Hono } from 'hono';
      import { createRequestHandler } from 'react-router';
      const app = new Hono();
      app.use(function count(c, next) { return next(); });
      const handle = createRequestHandler({});
      const serve = (c) => handle(c.req.raw);
      app.all('*', serve);`,
  });
  expect(stepsOf(found)).toEqual(['GET /made [limit, trace]', 'GET /own [count, serve]']);
});

test('a Worker that hands its requests over is a step, and no route', async () => {
  const found = await routesOf({
    'package.json': ROUTER,
    'wrangler.json': '{ "main": "worker.ts" }',
    'db.ts': DATABASE,
    'worker.ts': `
      import { createRequestHandler } from 'react-router';
      import { write } from './db.ts';
      const handle = createRequestHandler(() => import('virtual:react-router/server-build'));
      export default { async fetch(request) { await write('hits'); return handle(request, { clear: () => write('carts') }); } };`,
    'app/routes.ts': `import { route } from '@react-router/dev/routes'; export default [route('cart', 'cart.ts'), route('ping', 'ping.ts')];`,
    'app/cart.ts': 'export const action = ({ context }) => context.clear();',
    'app/ping.ts': LOADER,
  });
  expect(found.labels).toEqual(['GET /ping', 'POST /cart']);
  expect(found.leads['GET /ping']).toEqual(['data_mutation hits DELETE', 'http_response return']);
  expect(found.leads['POST /cart']).toContain('data_mutation carts DELETE');
});

test('a redirect is no response where the router runs in the browser alone', async () => {
  const { outcomes, entries } = await routesOf({
    'app/routes/keys.ts': `
      import { redirect } from 'react-router';
      export const loader = () => redirect('/');
      export const action = () => new Response('');`,
  });
  expect([...entries, ...outcomes]).toEqual([]);
});
