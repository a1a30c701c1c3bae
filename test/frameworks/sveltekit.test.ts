import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

const MANIFEST = '{ "private": true, "devDependencies": { "@sveltejs/kit": "2.40.0", "svelte": "5.0.0" } }';
const LOAD = 'export const load = () => ({});';
const VIEW = '<main></main>';

test('endpoints, actions and remote functions run after the hooks, and get their locals', async () => {
  const { routes, leads, entries } = await routesOf({
    'package.json': MANIFEST,
    'svelte.config.js': `export default { kit: { paths: { base: process.env.BASE ?? '/farm' } } };`,
    'src/lib/db.js': DATABASE,
    'src/hooks.server.ts': `
      import { sequence } from '@sveltejs/kit/hooks';
      import { write } from '$lib/db.js';
      const equip = ({ event, resolve }) => { event.locals.shear = () => write('fleeces'); return resolve(event); };
      const greet = ({ event, resolve }) => resolve(event);
      export const handle = sequence(equip, greet);
      export const init = () => write('seeds');`,
    'src/routes/+layout.server.ts': LOAD,
    'src/routes/[[lang=short]]/test/+server.ts': `
      import { json } from '@sveltejs/kit';
      export const PUT = ({ locals }) => json(locals.shear());
      export const _helper = () => 1;`,
    'src/routes/[x+2e]well-known/[...rest]/+server.ts': `export const fallback = () => new Response('');`,
    'src/routes/sheep/[id]/+page.server.ts': `
      import { redirect } from '@sveltejs/kit';
      import { write } from '$lib/db.js';
      export const actions = { sell: () => write('sheep'), async shear({ locals }) { await locals.shear(); redirect(303, '/'); } };`,
    'src/lib/flock.remote.ts': `
      import { command, getRequestEvent } from '$app/server';
      export const shearAll = command('unchecked', () => getRequestEvent().locals.shear());`,
    'src/routes/wool/+server.js': `
      /** @type {import('./$types').RequestHandler} */
      export async function POST({ locals }) { await locals.shear(); }`,
    'src/routes/sheep/server.ts': 'export const GET = () => 1;',
  });
  expect(routes).toEqual(
    [
      'ACTION src/lib/flock.remote.ts::shearAll',
      'ALL /farm/.well-known/*',
      'POST /farm/sheep/:id?/sell',
      'POST /farm/sheep/:id?/shear',
      'POST /farm/wool',
      'PUT /farm/:lang/test',
      'PUT /farm/test',
    ].map((label) => `${label} none [equip, greet]`),
  );
  const sheared = 'data_mutation fleeces DELETE';
  expect(leads['POST /farm/wool']).toEqual([sheared]);
  expect(leads['PUT /farm/test']).toEqual([sheared, 'http_response json']);
  expect(leads['POST /farm/sheep/:id?/shear']).toEqual([sheared, 'http_response redirect']);
  expect(leads['POST /farm/sheep/:id?/sell']).toEqual(['data_mutation sheep DELETE', 'http_response return']);
  expect(leads['ACTION src/lib/flock.remote.ts::shearAll']).toContain(sheared);
  expect(entries).toContain('lifecycle_hook sveltekit init');
});

test('a page runs the loads of its layouts, then its own, then the components', async () => {
  const { routes } = await routesOf({
    'package.json': MANIFEST,
    'src/routes/+layout.ts': LOAD,
    'src/routes/+layout.svelte': VIEW,
    'src/routes/(barn)/+layout.server.ts': LOAD,
    'src/routes/(barn)/hay/+page.server.ts': LOAD,
    'src/routes/(barn)/hay/+page.ts': LOAD,
    'src/routes/(barn)/hay/+page.svelte': VIEW,
    'src/routes/(barn)/door/+page.server.ts': LOAD,
    'src/routes/(barn)/door/+page@.svelte': VIEW,
    'src/routes/(barn)/loft/+layout@.svelte': VIEW,
    'src/routes/(barn)/loft/beam/+page.svelte': VIEW,
  });
  expect(routes.map((route) => route.replaceAll('src/routes/', ''))).toEqual([
    'GET /door none [+layout.ts#load, (barn)/door/+page.server.ts#load, +layout.svelte]',
    'GET /hay none [+layout.ts#load, (barn)/+layout.server.ts#load, (barn)/hay/+page.server.ts#load, (barn)/hay/+page.ts#load, +layout.svelte]',
    'GET /loft/beam none [+layout.ts#load, +layout.svelte, (barn)/loft/+layout@.svelte]',
  ]);
});
