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
    'ACTION web/src/app/actions.ts::clear unknown []',
    'ACTION web/src/app/page.tsx::Page.save unknown []',
    'ALL /shop/api/orders none []',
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
