// Checked against the source of h3 1.15.11 and 2.1.2.
// Recognised: routers, mounts, middleware, `event.context`, responses.
// Not recognised: a handler's own `onRequest` or `middleware` outside Nitro; `defineRoute`.
import type { Library } from '../engine/library.ts';
import { h3Access } from './h3-access.ts';

const VERBS = '{get,post,put,patch,delete,head,options,connect,trace,all}';
const DEFINE = '$package.{defineEventHandler,eventHandler,defineHandler,defineValidatedHandler}';
const DEFINE_SOCKET = '$package.{defineWebSocket,defineWebSocketHandler}';
const LAZY = '$package.{defineLazyEventHandler,lazyEventHandler}';
const SOCKET_EVENTS = ['open', 'message', 'close', 'error'];
const PROXY = '$package.{proxy,proxyRequest,sendProxy}';

/** The calls that make one handler out of several functions. */
export const H3_CHAINS = [
  { call: DEFINE, steps: ['arg0.onRequest', 'arg0.middleware', 'arg0.handler|arg0.fetch|arg0'] },
  { call: LAZY, steps: ['arg0', 'arg0()'] },
  { call: DEFINE_SOCKET, steps: ['arg0.upgrade', 'arg0.open'] },
].map(({ call, steps }) => ({ call: call.replace('$', '$h3:'), steps }));

export const h3: Library = {
  name: 'h3',
  sorts: [
    { sort: 'package', path: ['<h3>', '<nitro>', '<nitro/h3>', '<nitro/deps/h3>'] },
    {
      sort: 'app',
      path: [
        '$package.createApp()',
        '$package.H3#',
        `$app.${VERBS}()`,
        '$app.{on,use,mount,register}()',
        '$app.handler',
      ],
    },
    // Version 1's router, whose `use` adds a route.
    {
      sort: 'router',
      path: ['$package.createRouter()', `$router.${VERBS}()`, '$router.{use,add}()', '$router.handler'],
    },
    { sort: 'app', path: '$package.{useBase,withBase}()', name: '{arg0}' },
    {
      sort: 'event',
      path: [
        '$package.H3Event#',
        `${DEFINE}@0`,
        '$package.{defineMiddleware,defineRequestMiddleware,defineResponseMiddleware,onRequest}@0',
        ...['$app', '$router'].flatMap((sort) => [`${sort}.${VERBS}@0`, `${sort}.{on,use,add}@0`]),
        '<nitro*>.{defineCachedEventHandler,cachedEventHandler,defineCachedHandler}@0',
        '<nitro*>.useEvent()',
        '<nitro*>.{defineNitroPlugin,definePlugin}@0.hooks.hook@0',
        '<nuxt/app>.useRequestEvent()',
      ],
    },
    { sort: 'context', path: '$event.context' },
    { sort: 'peer', path: [`${DEFINE_SOCKET}@0`, '<crossws>.Peer#'] },
  ],
  routes: [
    {
      call: [`$app.${VERBS}`, `$router.${VERBS}`],
      method: '{member}',
      path: '{arg0}',
      handlers: 'arg2.middleware',
      handler: 'arg1',
    },
    { call: '$app.on', method: '{arg0}', path: '{arg1}', handlers: 'arg3.middleware', handler: 'arg2' },
    { call: '$router.{use,add}', method: '{arg2|=ALL}', path: '{arg0}', handlers: 'arg1' },
  ],
  uses: [
    { call: '$app.{use,mount}', path: '{arg0}', values: 'arg0..1' },
    { call: '$package.{useBase,withBase}', on: 'result', values: 'arg1' },
  ],
  access: h3Access,
  entries: SOCKET_EVENTS.map((event) => ({
    call: [DEFINE_SOCKET, DEFINE],
    category: 'websocket_handler',
    label: `websocket ${event}`,
    handlers: `arg0.websocket.${event}|arg0.${event}`,
  })),
  flows: [
    { call: DEFINE, from: 'arg0.handler', to: 'result' },
    { call: LAZY, from: 'arg0()', to: 'result' },
  ],
  effects: [
    {
      call: [
        '$package.{send,sendError,sendIterable,sendNoContent,sendRedirect,sendStream,sendWebResponse,serveStatic}',
        '$package.{html,iterable,noContent,redirect,redirectBack}',
        '$package.createEventStream().send',
        '$event.respondWith',
        '$event.node.res.end',
        PROXY,
      ],
      category: 'http_response',
      operation: '{member}',
    },
    { call: PROXY, category: 'external_call', target: '{arg1}', operation: 'proxy' },
    { call: '$peer.{send,publish}', category: 'websocket_send', operation: '{member}' },
  ],
  harmless: ['$peer.*', '$package.*', '$package.*.*'],
  server: { shared: ['context'], webResponses: true },
};
