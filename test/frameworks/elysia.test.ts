import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

test('hooks run in phase order, for later routes, as far out as their scope', async () => {
  const { routes } = await routesOf({
    'lazy.ts': `export default (app) => app.get('/lazy', () => 1);`,
    'app.ts': `
      import { Elysia } from 'elysia';
      import { Hono } from 'hono';
      function local() {} function scoped() {} function everywhere() {} function raised() {} function inline() {}
      function first() {} function inGroup() {} function onGroup() {} function own() {} function last() {} function shape() {}
      const plugin = new Elysia()
        .get('/early', () => 1)
        .onBeforeHandle(local)
        .onBeforeHandle({ as: 'scoped' }, scoped)
        .onBeforeHandle({ as: 'global' }, everywhere)
        .get('/plugin', () => 1);
      const middle = new Elysia({ prefix: '/m' }).get('/before', () => 1).use(plugin).get('/after', () => 1);
      const promoted = new Elysia().onBeforeHandle(raised).as('scoped');
      new Elysia({ prefix: process.env.BASE ?? '/v1' })
        .use(middle)
        .group('/g', { beforeHandle: onGroup }, (group) =>
          group.onBeforeHandle(inGroup).post('/:id', () => 1, { afterHandle: last, beforeHandle: [own], transform: shape }))
        .get('/top', () => 1)
        .use(promoted)
        .use((app) => app.onBeforeHandle(inline))
        .use(import('./lazy.ts'))
        .onRequest(first);
      new Elysia().mount('/hono', new Hono().get('/in', (c) => c.text('')).fetch).route('QUERY', '/find', () => 1);
      new Map().get('/no', () => 1);`,
  });
  expect(routes).toEqual([
    'GET /hono/in none []',
    'GET /v1/lazy none [first, everywhere, raised, inline]',
    'GET /v1/m/after none [first, scoped, everywhere]',
    'GET /v1/m/before none [first]',
    'GET /v1/m/early none [first]',
    'GET /v1/m/plugin none [first, local, scoped, everywhere]',
    'GET /v1/top none [first, everywhere]',
    'POST /v1/g/:id none [first, shape, everywhere, onGroup, inGroup, own, last]',
    'QUERY /find none []',
  ]);
});

test('decorations, derived values and macros reach handlers', async () => {
  const { leads, entries, graph } = await routesOf({
    'db.ts': DATABASE,
    'base.ts': `
      import { Elysia } from 'elysia';
      import { pool, write } from './db.ts';
      export const base = new Elysia()
        .decorate('db', pool)
        .state(() => ({ wipe: () => write('stored') }))
        .derive({ as: 'global' }, () => ({ purge: () => write('derived') }))
        .macro({ audited: { beforeHandle() { write('audit'); } }, member: () => ({ resolve: () => ({ leave: () => write('members') }) }) });`,
    'app.ts': `
      import { Elysia } from 'elysia';
      import { cron } from '@elysiajs/cron';
      import { base } from './base.ts';
      import { write } from './db.ts';
      new Elysia()
        .use(base)
        .use(cron({ name: 'sweep', pattern: '0 3 * * *', run() { write('old'); } }))
        .post('/a', ({ db }) => db.query('DELETE FROM decorated'), { audited: false })
        .post('/b', ({ store, purge }) => [store.wipe(), purge()], { audited: true })
        .guard({ member: true }, (app) => app.post('/c', ({ leave }) => leave()))
        .group('/d', (app) => app.post('/', 'done', { beforeHandle: app.store.wipe }))
        .ws('/live', { message(ws) { ws.data.purge(); ws.send('x'); } });`,
  });
  expect(entries).toContain('websocket_handler ws /live');
  expect(graph.entry_points.find(({ label }) => label === 'POST /c')?.middleware).toContain('member');
  expect(leads).toEqual({
    'POST /a': ['data_mutation decorated DELETE', 'http_response return'],
    'POST /b': [
      'data_mutation audit DELETE',
      'data_mutation derived DELETE',
      'data_mutation stored DELETE',
      'http_response return',
    ],
    'POST /c': ['data_mutation members DELETE', 'http_response return'],
    'POST /d': ['data_mutation stored DELETE'],
    'cron 0 3 * * *': ['data_mutation old DELETE'],
    'ws /live': ['data_mutation derived DELETE', 'websocket_send send'],
  });
});
