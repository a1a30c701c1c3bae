// Checked against the types of hono 4.13.28, @hono/zod-openapi 1.6.3.
// Recognised: routes, `on`, `route`, `basePath`, chains, `openapi`, middleware, `hono/combine`, `c.set` and `c.get`,
// responses.
// Not recognised: `mount`; HonoX file routes.
import type { Library } from '../engine/library.ts';
import { HONO_ACCESS } from './access/hono.ts';

const VERBS = '{get,post,put,patch,delete,options,query,all}';

export const hono: Library = {
  name: 'hono',
  packages: ['@hono/node-server', '@hono/zod-validator', '@hono/swagger-ui'],
  sorts: [
    { sort: 'factory', path: '<hono/factory>.createFactory()' },
    {
      sort: 'app',
      path: [
        ...['<hono>', '<hono/tiny>', '<hono/quick>'].map((root) => `${root}.Hono#`),
        '<@hono/zod-openapi>.OpenAPIHono#',
        '$factory.createApp()',
        `$app.${VERBS}()`,
        '$app.{on,use,route,openapi,onError,notFound,doc,doc31}()',
      ],
    },
    { sort: 'app', path: '$app.basePath()', name: '{arg0}', nested: true },
    {
      sort: 'context',
      path: [
        `$app.${VERBS}@0`,
        '$app.{on,use,openapi,notFound}@0',
        '$app.onError@1',
        '$factory.{createHandlers,createMiddleware}@0',
        '<hono/factory>.createMiddleware@0',
        '<hono>.Context#',
      ],
    },
    { sort: 'variables', path: '$context.var' },
  ],
  routes: [
    { call: `$app.${VERBS}`, method: '{member}', path: '{arg0}', handlers: 'arg1..' },
    { call: '$app.on', method: '{arg0}', path: '{arg1}', handlers: 'arg2..' },
    {
      id: 'openapi',
      call: '$app.openapi',
      method: '{arg0.method}',
      path: '{arg0.path}',
      braces: true,
      handlers: 'arg0.middleware',
      handler: 'arg1',
    },
    {
      id: 'chained',
      call: `$app.${VERBS}`,
      unless: { '{arg0}': '' },
      method: '{member}',
      path: '',
      chained: true,
      handlers: 'arg0..',
    },
  ],
  uses: [{ call: '$app.{use,route}', path: '{arg0}', values: 'arg0..', wholePath: true }],
  access: HONO_ACCESS,
  entries: [{ call: '$app.{onError,notFound}', category: 'lifecycle_hook', label: 'hono {member}', handlers: 'arg0' }],
  flows: [
    { call: ['<@hono/zod-openapi>.createRoute', '$factory.createMiddleware'], from: 'arg0', to: 'result' },
    { call: ['$factory.createHandlers', '<hono/combine>.every'], from: 'arg0..', to: 'result[]' },
  ],
  effects: [
    {
      call: '$context.{json,text,html,body,redirect,render,notFound,newResponse}',
      category: 'http_response',
      operation: '{member}',
    },
    { call: '<hono/streaming>.stream*', category: 'http_response', operation: 'stream' },
  ],
  server: {
    registers: [`$app.${VERBS}`, '$app.{on,use}'],
    shared: ['variables'],
    fields: [{ sort: 'variables', set: '$context.set', get: '$context.get' }],
    fallsThrough: true,
    except: '<hono/combine>.except',
    some: '<hono/combine>.some',
    webResponses: true,
  },
};
