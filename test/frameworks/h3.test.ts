import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

test('the routers of both versions, with their middleware and context', async () => {
  const { routes, leads } = await routesOf({
    'db.js': DATABASE,
    'one.js': `
      import { createApp, createRouter, defineEventHandler, sendRedirect, useBase } from 'h3';
      import { write } from './db.js';
      const [app, outer, inner] = [createApp(), createRouter(), createRouter()];
      app.use(defineEventHandler(function equip(event) { event.context.sweep = () => write('floors'); }));
      inner.post('/sweep', defineEventHandler((event) => event.context.sweep()));
      outer.use('/files/**:name', defineEventHandler({ handler: (event) => sendRedirect(event, '/') }));
      app.use(outer);
      app.use('/house', inner);
      new Map().get('/not', () => 1);`,
    'two.js': `
      import { H3 } from 'h3';
      function count(event, next) { return next(); }
      function limit() {}
      const rooms = new H3().get('/:room', () => 'a', { middleware: [limit] }).on('PUT', '/', () => 'b');
      new H3().use(count).mount('/rooms', rooms);`,
  });
  expect(routes).toEqual([
    'ALL /files/* none [equip]',
    'GET /rooms/:room none [count, limit]',
    'POST /house/sweep none [equip]',
    'PUT /rooms none [count]',
  ]);
  expect(leads['POST /house/sweep']).toContain('data_mutation floors DELETE');
  expect(leads['ALL /files/*']).toEqual(['http_response sendRedirect']);
});
