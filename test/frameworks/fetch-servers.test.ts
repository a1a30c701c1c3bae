import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

const writes = (leads: Record<string, string[]>) =>
  Object.fromEntries(
    Object.entries(leads).map(([label, all]) => [
      label,
      all.filter((it) => !it.startsWith('http_')).map((it) => it.replace(/^data_mutation | DELETE$/g, '')),
    ]),
  );

test('Bun and Deno: route tables, and handlers split by the paths and methods that they test for', async () => {
  const { leads } = await routesOf({
    'db.ts': DATABASE,
    'bun.ts': `
      import { write } from './db.ts';
      async function api(request, { pathname }) {
        switch (pathname) {
          case '/api/a': return write('a');
          case '/api/b': {
            if (request.method === 'PUT') return write('put');
            if (request.method === 'DELETE') return write('removed');
            return new Response('', { status: 405 });
          }
          default: return new Response('', { status: 404 });
        }
      }
      Bun.serve({
        routes: { '/up': new Response('ok'), '/jars/:id': { GET: () => Response.json({}), POST: () => write('jars') } },
        websocket: { message(ws) { ws.send('x'); } },
        fetch(request) {
          const url = new URL(request.url);
          if (request.method === 'OPTIONS') return new Response(null);
          if (url.pathname.startsWith('/api/')) return api(request.clone(), url);
          if (url.pathname === '/own' && request.method === 'POST') return write('own');
          if (url.pathname.startsWith('/files/')) return write('files');
          const other = new URL('https://example.com');
          if (other.pathname === '/not-a-route') return new Response('');
          return new Response('', { status: 404 });
        },
      });`,
    'supabase/functions/tidy/index.ts': `
      import { write } from '../../../db.ts';
      Deno.serve((req) => { if (req.method === 'OPTIONS') return new Response(''); return write('tidied'); });
      Deno.cron('sweep', '0 * * * *', () => write('swept'));`,
    'hono.ts': `
      import { Hono } from 'hono';
      import { write } from './db.ts';
      const app = new Hono().get('/routed', (c) => c.text(''));
      export default { port: 1, fetch(request) { write('visits'); return app.fetch(request); } };`,
    'chain.ts': `
      import { write } from './db.ts';
      const kv = await Deno.openKv();
      Deno.serve(async (request) => {
        const { pathname } = new URL(request.url);
        const found = pathname.match(/^\\/lids\\/([^/]+)\\/?$/);
        if (found) return write('lids');
        if (/^\\/caps\\/(?<id>\\d+)$/.test(pathname) && request.method === 'PUT') return write('caps');
        if (pathname === '/one') {
          try { return await kv.set(['ones', 1], 1); } catch { return new Response(''); }
        } else if (pathname === '/two') {
          return kv.atomic().delete(['twos', 2]).commit();
        }
        return write('others');
      });`,
    'client.ts': `export default { fetch: (url) => new Response(url) };`,
  });
  expect(writes(leads)).toEqual({
    'ALL /*': ['others'],
    'ALL /lids/:param': ['lids'],
    'PUT /caps/:id': ['caps'],
    'ALL /one': ['ones UPSERT'],
    'ALL /two': ['twos'],
    'ALL /api/a': ['a'],
    'ALL /files/*': ['files'],
    'ALL /functions/v1/tidy': ['tidied'],
    'DELETE /api/b': ['removed'],
    'GET /jars/:id': [],
    'GET /routed': ['visits'],
    'GET /up': [],
    'POST /jars/:id': ['jars'],
    'POST /own': ['own'],
    'PUT /api/b': ['put'],
    'cron 0 * * * *': ['swept'],
    'ws message': ['websocket_send send'],
  });
  expect(leads['GET /jars/:id']).toEqual(['http_response json']);
});

test('Workers: crons, queues, Durable Objects, services and Pages Functions', async () => {
  const { leads, entries, routes } = await routesOf({
    'db.ts': DATABASE,
    'wrangler.toml': `name = "front"
      main = "src/main.ts"
      triggers = { crons = ["5 4 * * *"] }
      services = [{ binding = "BILLS", service = "back", entrypoint = "Bills" }]
      durable_objects.bindings = [{ name = "HALLS", class_name = "Hall" }]
      queues.producers = [{ binding = "MAIL", queue = "mail" }, { binding = "AWAY", queue = "away" }]
      queues.consumers = [{ queue = "mail" }]`,
    'src/main.ts': `
      import { DurableObject } from 'cloudflare:workers';
      import { write } from '../db.ts';
      export class Hall extends DurableObject {
        async enter() { await this.ctx.storage.put('n', 1); }
        async fetch() { this.ctx.storage.sql.exec('DELETE FROM seats'); }
        async alarm() { await this.env.AWAY.send({}); }
      }
      export default {
        async fetch(request, env) {
          const { pathname } = new URL(request.url);
          if (pathname === '/enter') return env.HALLS.getByName('a').enter();
          if (pathname === '/seats') return env.HALLS.get(env.HALLS.idFromName('a')).fetch(request);
          if (pathname === '/mail') return env.MAIL.send({});
          if (pathname === '/bill') return env.BILLS.charge();
          return write('rest');
        },
        scheduled() { write('nightly'); },
        queue() { write('mails'); },
      };`,
    'back/wrangler.jsonc': '{ "name": "back", /* built */ "main": "dist/index.js" }',
    'back/src/index.ts': `
      import { WorkerEntrypoint } from 'cloudflare:workers';
      import { AutoRouter } from 'itty-router';
      export class Bills extends WorkerEntrypoint { charge() { return this.env.DB.exec('DELETE FROM bills'); } }
      export default AutoRouter({ base: '/itty' }).get('/:id', (request, env) => env.DB.exec('DELETE FROM bits'));`,
    'broken/wrangler.toml': 'main = ',
    'functions/shop/_middleware.ts': `export function onRequest(context) { return context.next(); }`,
    'functions/shop/[id].ts': `export const onRequestPost = ({ env }) => env.DB.exec('DELETE FROM carts');`,
    'functions/helper.ts': `export const onlyHelps = () => 1;`,
  });
  expect(entries).toContain('timer Hall.alarm');
  expect(routes).toContain('POST /shop/:id none [onRequest]');
  expect(writes(leads)).toEqual({
    'ALL /*': ['rest'],
    'ALL /bill': ['bills'],
    'ALL /enter': ['Durable Object storage UPSERT'],
    'ALL /mail': ['mails', 'queue_publish mail'],
    'ALL /seats': ['seats'],
    'GET /itty/:id': ['bits'],
    'Hall.alarm': ['queue_publish away'],
    'POST /shop/:id': ['carts'],
    'cron 5 4 * * *': ['nightly'],
    'queue mail': ['mails'],
  });
});

test('a click reaches only its own branch of a split handler', async () => {
  const { graph, leads } = await routesOf({
    'db.ts': DATABASE,
    'server.ts': `
      import { write } from './db.ts';
      Bun.serve({
        fetch(request) {
          const url = new URL(request.url);
          if (url.pathname === '/pots') return write('pots');
          if (url.pathname === '/pans') return write('pans');
        },
      });`,
    'page.tsx': `
      import 'react';
      export const Page = () => <button onClick={() => fetch('/pans', { method: 'POST' })} />;`,
  });
  const click = graph.entry_points.find(({ category }) => category === 'ui_event');
  expect(writes(leads)[click?.label ?? '']).toEqual(['pans']);
});

test('the branch that hands over to a router runs before its routes, and the other branches do not', async () => {
  const { leads } = await routesOf({
    'db.ts': DATABASE,
    'server.ts': `
      import { Hono } from 'hono';
      import { write } from './db.ts';
      const shop = new Hono().get('/shop/jars', (c) => c.text(''));
      const rest = new Hono().get('/about', (c) => c.text(''));
      Bun.serve({
        routes: { '/static/*': { dir: './public' } },
        fetch(request) {
          const { pathname } = new URL(request.url);
          write('visits');
          if (pathname === '/own') return write('own');
          if (pathname.startsWith('/shop/')) {
            write('shoppers');
            return shop.fetch(request);
          }
          return rest.fetch(request);
        },
      });`,
    'others.ts': `
      import { Router } from '@oakserver/oak';
      import { AutoRouter } from 'itty-router';
      import { write } from './db.ts';
      AutoRouter({ finally: [() => write('logs')], catch: () => write('faults') }).get('/itty', () => 1);
      new Router().add(['PUT'], '/oak', () => write('oaks'));`,
    'functions/note.js': `
      export const onRequestGet = ({ env }) => env.NOTES.getWithMetadata('a');
      export const onRequestPut = ({ env }) => env.NOTES.put('a', '');`,
  });
  expect(writes(leads)).toEqual({
    'ALL /own': ['own', 'visits'],
    'GET /about': ['visits'],
    'GET /shop/jars': ['shoppers', 'visits'],
    'GET /static/*': [],
    'GET /itty': ['logs'],
    'itty-router catch': ['faults'],
    'PUT /oak': ['oaks'],
    'GET /note': [],
    'PUT /note': ['cache_mutation a put'],
  });
});

test("Amplify's requests, and a form in a component that a route only passes on, reach their routes", async () => {
  const action = (table) => `import { write } from '../../db.ts'; export const action = () => write('${table}');`;
  const { leads } = await routesOf({
    'db.ts': DATABASE,
    'package.json': '{ "private": true, "devDependencies": { "@remix-run/dev": "2.0.0" } }',
    'app/root.tsx': 'export default () => null;',
    'app/routes/jars.tsx': `${action('jars')} export const loader = () => 1; export { Jars as default } from '../jars.tsx';`,
    'app/routes/lids.tsx': action('lids'),
    'app/jars.tsx': `
      import { Form } from '@remix-run/react';
      import { API } from 'aws-amplify';
      import { post } from 'aws-amplify/api';
      export function Jars() {
        return <Form method="post">
          <a onClick={() => API.post('shop', '/lids', {})} />
          <b onClick={() => post({ apiName: 'shop', path: 'lids' })} />
        </Form>;
      }`,
  });
  expect(writes(leads)).toMatchObject({
    'Jars <Form> submit': ['jars'],
    'Jars <a> onClick': ['lids'],
    'Jars <b> onClick': ['lids'],
  });
});

test("a click reaches the project's own edge function", async () => {
  const { leads } = await routesOf({
    'db.ts': DATABASE,
    'supabase/functions/tidy/index.ts': `import { write } from '../../../db.ts'; Deno.serve(() => write('tidied'));`,
    'page.tsx': `
      import 'react';
      import { createClient } from '@supabase/supabase-js';
      const client = createClient();
      export const Page = () => <p>
        <a onClick={() => client.functions.invoke('tidy')} />
        <b onClick={() => fetch(process.env.SUPABASE_URL + '/functions/v1/tidy')} />
        <i onClick={() => client.functions.invoke('away')} />
      </p>;`,
  });
  expect(writes(leads)).toMatchObject({
    'Page <a> onClick': ['tidied'],
    'Page <b> onClick': ['tidied'],
    'Page <i> onClick': ['external_call Supabase Functions away'],
  });
});
