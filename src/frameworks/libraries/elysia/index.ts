// Checked against the source of elysia 1.4.29.
//
// Recognised: routes, `prefix`, `group`, `guard`, `use`, `mount`, `ws`; hooks by phase and scope; macros; `decorate`,
// `state`, `derive` and `resolve`; the cron plugin.
// Not recognised: file-route plugins. Two plugins that derive one name give both values.
import type { Library } from '../../engine/library.ts';
import { ELYSIA_ACCESS } from './access.ts';
import { prepareElysia } from './context.ts';
import { joinMacros } from './macros.ts';
import { HOOKS, SOCKET_EVENTS, VERBS } from './names.ts';
import { scanElysia } from './routes.ts';

const CHAINED = [
  `$app.${VERBS}`,
  `$app.${HOOKS}`,
  '$app.{route,ws,use,group,guard,mount,as,macro,state,decorate,model,error,headers,parser,trace,wrap,env}',
  '$app.{affix,prefix,suffix,onError,onStart,onStop,listen,compile}',
];

export const elysia: Library = {
  name: 'elysia',
  packages: ['@{elysia,elysiajs}/{bearer,cookie,cors,html,jwt,node,openapi,server-timing,static,swagger}'],
  sorts: [
    { sort: 'app', path: ['<elysia>#', '<elysia>.Elysia#'], name: '{arg0.prefix}' },
    { sort: 'app', path: '$app.{group,guard,use}@0', nested: true },
    { sort: 'app', path: CHAINED.map((path) => `${path}()`) },
    { sort: 'socket', path: [...SOCKET_EVENTS.map((event) => `$app.ws@${event}:0`), '<elysia/ws>.ElysiaWS#'] },
    { sort: 'socket', path: ['$app.server', '$context.server'] },
    {
      sort: 'context',
      path: [`$app.${VERBS}@0`, `$app.${HOOKS}@0`, '$app.{route,guard,group,macro,onError}@0', '<elysia>.Context#'],
    },
  ],
  entries: [
    {
      call: '$app.{onError,onStart,onStop}',
      category: 'lifecycle_hook',
      label: 'elysia {member}',
      handlers: 'arg-1',
    },
    {
      call: ['<@{elysia,elysiajs}/cron>', '<@{elysia,elysiajs}/cron>.cron'],
      category: 'cron_job',
      label: 'cron {arg0.pattern|arg0.name|=(computed)}',
      trigger: 'schedule',
      handlers: 'arg0.run',
    },
  ],
  effects: [
    {
      call: ['$context.{redirect,status,error}', '<elysia>.{redirect,status,error,file}'],
      category: 'http_response',
      operation: '{member}',
    },
    {
      call: '$socket.{send,sendText,sendBinary,publish,publishText}',
      category: 'websocket_send',
      operation: '{member}',
    },
  ],
  harmless: ['$socket.{subscribe,unsubscribe,isSubscribed,close,terminate,cork,ping,pong,requestIP,timeout,stop}'],
  access: ELYSIA_ACCESS,
  server: { router: 'app', webResponses: true },
  prepare: prepareElysia,
  scan: scanElysia,
  join: joinMacros,
};
