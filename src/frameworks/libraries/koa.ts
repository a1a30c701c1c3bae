// Checked against the types of @types/koa 3.0.3, @koa/router 15.7.0, @oakserver/oak 14.1.0.
// Recognised: routes, `register`, prefixes, mounts, `param`, middleware, `ctx.body`, `ctx.status`, redirects, fields
// set on `ctx` and `ctx.state`.
// Not recognised: `router.redirect`; regular expressions as paths.
import type { Library } from '../engine/library.ts';
import { RARE_VERBS } from '../families/routing/labels.ts';
import { KOA_ACCESS } from './access/koa.ts';

const VERBS = `{get,post,put,patch,delete,del,head,options,all,${RARE_VERBS}}`;
/** Deno's Oak has Koa's shape. */
const OAK = '<{@oak/oak*,@oakserver/oak,oak,oak/*}>';
const ROUTERS = [
  `${OAK}.Router`,
  '<koa-router>',
  '<@koa/router>',
  '<@koa/router>.Router',
  '<koa-swagger-decorator>.SwaggerRouter',
];

export const koa: Library = {
  name: 'koa',
  packages: ['koa-body', 'koa-bodyparser', '@koa/bodyparser', '@koa/cors', 'koa-compress', 'koa-helmet', 'koa-logger'],
  sorts: [
    { sort: 'router', path: ROUTERS.flatMap((root) => [`${root}()`, `${root}#`]), name: '{arg0.prefix}' },
    // An application is a router with no routes of its own, and so is what `mount` makes.
    { sort: 'router', path: ['<koa>#', `${OAK}.Application#`, '<koa-mount>()'] },
    { sort: 'router', path: [`$router.${VERBS}()`, '$router.{add,use,prefix,param,routes,middleware}()'] },
    {
      sort: 'context',
      path: [
        `$router.${VERBS}@0`,
        '$router.{add,use,register}@0',
        '$router.param@1',
        '$router.context',
        '<koa-mount>@0',
        '<koa>.{Context,ParameterizedContext,ExtendableContext,BaseContext}#',
        '<koa-router>.{RouterContext,IRouterContext}#',
        '<@koa/router>.RouterContext#',
        `${OAK}.{Context,RouterContext}#`,
      ],
    },
    { sort: 'state', path: '$context.state' },
  ],
  routes: [
    // A route may have a name before its path.
    { call: `$router.${VERBS}`, method: '{member}', path: '{arg1|arg0}', handlers: 'arg1..' },
    { call: '$router.add', method: '{arg0}', path: '{arg2|arg1}', handlers: 'arg2..' },
    { call: '$router.register', method: '{arg1}', path: '{arg0}', handlers: 'arg2' },
  ],
  uses: [
    { call: '$router.use', path: '{arg0}', values: 'arg0..' },
    { call: '<koa-mount>', on: 'result', path: '{arg0}', values: 'arg0..' },
  ],
  flows: [{ call: '<koa-compose>', from: 'arg0', to: 'result' }],
  effects: [
    { assign: ['$context.body', '$context.response.body'], category: 'http_response', operation: 'body' },
    { assign: ['$context.status', '$context.response.status'], category: 'http_response', operation: 'status' },
    {
      call: ['$context.{redirect,back,render,send}', '$context.response.redirect'],
      category: 'http_response',
      operation: '{member}',
    },
    { call: ['<koa-send>', '<@koa/send>.send'], category: 'http_response', operation: 'sendFile' },
  ],
  access: KOA_ACCESS,
  server: {
    registers: [`$router.${VERBS}`, '$router.{add,use,register}'],
    shared: ['context', 'state'],
    parameter: '$router.param',
    prefix: '$router.prefix',
  },
};
