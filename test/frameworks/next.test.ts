import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

const GET = 'export const GET = () => Response.json({});';

test('routes, middleware and actions come from files and directives', async () => {
  const { routes, leads } = await routesOf({
    'web/package.json': '{ "private": true, "dependencies": { "next": "15.0.0" } }',
    'web/next.config.js': `const settings = { basePath: '/shop' }; module.exports = settings;`,
    'web/src/db.ts': DATABASE,
    'web/src/middleware.ts': `
      export function middleware() {}
      export const config = { matcher: ['/api/carts/:path*'] };`,
    'web/src/app/(store)/api/carts/[id]/route.ts': GET,
    'web/src/app/docs/[[...slug]]/route.ts': GET,
    'web/src/app/_drafts/route.ts': GET,
    'web/src/app/api/helpers.ts': GET,
    'web/src/pages/api/orders/index.js': 'export default function handler(req, res) { res.status(200).json({}); }',
    'web/src/app/actions.ts': `
      'use server';
      import { write } from '../db.ts';
      export async function clear() { await write('carts'); }
      async function helper() {}`,
    'web/src/app/page.tsx': `export default function Page() { async function save() { 'use server'; } return <form action={save} />; }`,
    'other/app/api/route.ts': GET,
  });
  expect(routes).toEqual([
    'ACTION web/src/app/actions.ts::clear none [middleware]',
    'ACTION web/src/app/page.tsx::Page.save none [middleware]',
    'ALL /shop/api/orders none []',
    'GET /shop none []',
    'GET /shop/api/carts/:id none [middleware]',
    'GET /shop/docs none []',
    'GET /shop/docs/* none []',
  ]);
  expect(leads['ALL /shop/api/orders']).toEqual(['http_response json']);
  expect(leads['GET /shop/docs']).toEqual(['http_response json']);
  expect(leads['ACTION web/src/app/actions.ts::clear']).toEqual(['data_mutation carts DELETE', 'http_response return']);
});

test('what wraps the handler of an API page runs too', async () => {
  const { leads } = await routesOf({
    'package.json': '{ "private": true, "dependencies": { "next": "15.0.0" } }',
    'db.js': DATABASE,
    'wrap.js': `
      import { write } from './db.js';
      export const counted = (handler) => async (req, res) => { await write('counts'); return handler(req, res); };`,
    'pages/api/a.js': `import { counted } from '../../wrap.js'; export default counted((req, res) => res.json({}));`,
    'pages/api/b.js': `import { counted } from '../../wrap.js'; export default counted((req, res) => res.end());`,
  });
  expect(leads['ALL /api/a']).toEqual(['data_mutation counts DELETE', 'http_response json']);
  expect(leads['ALL /api/b']).toEqual(['data_mutation counts DELETE', 'http_response end']);
});

const MANIFEST = '{ "private": true, "dependencies": { "next": "16.0.0" } }';
const EMPTY = 'export default function Empty() { return null; }';
const writing = (table: string, name = 'default async function Part') =>
  `import { write } from '@/db.js'; export ${name}() { await write('${table}'); return null; }`;
const ALIAS = '{ "compilerOptions": { "allowJs": true, "jsx": "preserve", "paths": { "@/*": ["./*"] } } }';

test('pages are routes, and the layouts above them are their steps', async () => {
  const { routes, leads, entries, map } = await routesOf({
    'package.json': MANIFEST,
    'tsconfig.json': ALIAS,
    'db.js': DATABASE,
    'app/layout.tsx': EMPTY,
    'app/(yard)/layout.tsx': writing('visits'),
    'app/(yard)/template.tsx': EMPTY,
    'app/(yard)/sheds/[shed]/page.tsx': `
      import { notFound } from 'next/navigation';
      import { write } from '@/db.js';
      import { Tools } from './tools.tsx';
      export async function generateMetadata() { await write('titles'); }
      export function generateStaticParams() { return write('builds'); }
      export function spare() {}
      async function Shelf() { await write('shelves'); return notFound(); }
      export default function Page() { return <><Shelf /><Tools /></>; }`,
    'app/(yard)/sheds/[shed]/tools.tsx': `
      'use client';
      import { memo, useActionState, useEffect, useMemo } from 'react';
      import { useInterval } from 'usehooks-ts';
      import Form from 'next/form';
      import { write } from '@/db.js';
      import { Transport } from 'chat';
      const Row = memo(() => null);
      export function Tools() {
        new Transport({ send: () => write('sends') });
        useEffect(() => { write('effects'); });
        useActionState(() => write('states'));
        const save = () => write('memos');
        useMemo(() => ({ save }), [save]);
        useInterval(() => write('polls'), 500);
        return <Form action={() => write('forms')}><Row onRemove={() => write('rows')} /><button onClick={() => write('clicks')} /></Form>;
      }`,
    'app/(yard)/@map/sheds/[shed]/page.tsx': writing('maps'),
    'app/gate/page.tsx': EMPTY,
    'app/gate/@modal/(..)help/page.tsx': EMPTY,
    'app/gate/_draft/page.tsx': EMPTY,
    'app/sitemap.ts': 'export default function sitemap() { return []; }',
    'app/gate/opengraph-image.tsx': EMPTY,
    'pages/_app.tsx': EMPTY,
    'pages/old/index.tsx': `${writing('props', 'async function getServerSideProps')}\n${EMPTY}`,
    'pages/404.tsx': EMPTY,
  });
  expect(routes).toEqual([
    'GET /gate none [app/layout.tsx]',
    'GET /gate/opengraph-image none []',
    'GET /help none [app/layout.tsx]',
    'GET /old none [pages/old/index.tsx#getServerSideProps, pages/_app.tsx]',
    'GET /sheds/:shed none [app/(yard)/sheds/[shed]/page.tsx#generateMetadata, app/layout.tsx, app/(yard)/layout.tsx, app/(yard)/template.tsx, app/(yard)/@map/sheds/[shed]/page.tsx]',
    'GET /sitemap.xml none []',
  ]);
  expect(leads['GET /sheds/:shed']).toEqual([
    ...['maps', 'shelves', 'titles', 'visits'].map((table) => `data_mutation ${table} DELETE`),
    'http_response notFound',
    'http_response return',
  ]);
  expect(leads['callback of useInterval']).toEqual(['data_mutation polls DELETE']);
  expect(leads['GET /gate']).toEqual(['http_response return']);
  expect(leads['GET /old']).toContain('data_mutation props DELETE');
  expect(entries).toContain('lifecycle_hook next generateStaticParams /(yard)/sheds/[shed]');
  const { unused } = await map.analysis.unused();
  expect(unused.map(({ file, name }) => `${file} ${name}`)).toEqual([
    'app/(yard)/sheds/[shed]/page.tsx spare',
    'app/gate/_draft/page.tsx <module>',
    'app/gate/_draft/page.tsx Empty',
  ]);
});

test('pageExtensions says which files count, and middleware only beside the routes', async () => {
  const { routes } = await routesOf({
    'package.json': MANIFEST,
    'next.config.mjs': `import wrap from '@next/mdx'; export default wrap({})({ pageExtensions: ['page.tsx', 'api.ts'] });`,
    'middleware.api.ts': 'export function middleware() {}',
    'src/pages/index.page.tsx': EMPTY,
    'src/pages/button.tsx': EMPTY,
    'src/pages/api/index.api.ts': 'export default function handler() {}',
  });
  expect(routes).toEqual(['ALL /api none []', 'GET / none []']);
});

test('a matcher that tests the request makes its middleware unsure', async () => {
  const { routes } = await routesOf({
    'package.json': MANIFEST,
    'proxy.ts': `
      import { jwtVerify } from 'jose';
      export async function proxy(request) { await jwtVerify(request.cookies.get('ticket').value, key); }
      export const config = { matcher: ['/vault', { source: '/(vault|lobby)', missing: [{ type: 'header', key: 'purpose' }] }] };`,
    'app/vault/route.ts': GET,
    'app/lobby/route.ts': GET,
    'app/street/route.ts': GET,
  });
  expect(routes).toEqual(['GET /lobby unknown [proxy]', 'GET /street none []', 'GET /vault required [proxy]']);
});

test('a router that a catch-all hands its requests to takes its place', async () => {
  const { routes, entries } = await routesOf({
    'package.json': MANIFEST,
    'middleware.ts': 'export function middleware() {}',
    'routers.ts': `
      import { Hono } from 'hono';
      import { Elysia } from 'elysia';
      export const hono = new Hono().basePath('/a').get('/pears', (c) => c.json([]));
      export const elysia = new Elysia({ prefix: '/b' }).post('/plums', () => 'ok');`,
    'app/a/[[...rest]]/route.ts': `
      import { handle } from 'hono/vercel';
      import { hono } from '../../../routers.ts';
      export const GET = handle(hono);`,
    'app/b/[...rest]/route.ts': `
      import { elysia } from '../../../routers.ts';
      const forward = (request) => elysia.handle(request);
      export { forward as GET, forward as POST };`,
    'app/c/[...rest]/route.ts': GET,
  });
  expect(routes).toEqual([
    'GET /a/pears none [middleware]',
    'GET /c/* none [middleware]',
    'POST /b/plums none [middleware, forward]',
  ]);
  expect(entries).toHaveLength(3);
});
