// Remix, and React Router in framework mode, which succeeds it.
import { withFileRoutes } from '../../families/file-routes/library.ts';
import { HONO_SERVER, prepareContext } from './context.ts';
import { routing } from './routing.ts';
import { loadModules, scanServers } from './servers.ts';
import { runRoutesOption } from './settings.ts';

const RUNTIMES = '@remix-run/node,@remix-run/cloudflare,@remix-run/deno,@remix-run/server-runtime,@remix-run/react';
const LISTS = [
  '$helpers.prefix',
  '<{@react-router/fs-routes,@remix-run/fs-routes}>.flatRoutes',
  '<{@react-router/*-adapter,@remix-run/*-adapter}>.remixRoutesOptionAdapter',
  '<react-router-auto-routes>',
  '<react-router-auto-routes>.autoRoutes',
];

export const remix = withFileRoutes(
  {
    name: 'remix',
    packages: ['@react-router/*', 'remix-flat-routes', 'react-router-auto-routes'],
    sorts: [
      { sort: 'package', path: `<{react-router,remix,${RUNTIMES},@shopify/remix-oxygen,@vercel/remix}>` },
      { sort: 'helpers', path: ['<{@react-router/dev/routes,@remix-run/route-config}>', '$helpers.relative()'] },
      { sort: 'context', path: ['$package.*RouterContextProvider#', '$package.*Args#.context'] },
      { sort: 'hono:app', path: [`${HONO_SERVER}@beforeAll:0`, `${HONO_SERVER}@configure:0`] },
      { sort: 'storage', path: '$package.createSessionStorage()', carries: 'arg0' },
    ],
    effects: [
      {
        call: [
          '$package.{redirect,redirectDocument,replace,data,json,defer}',
          '<remix-typedjson>.{typedjson,redirect}',
        ],
        category: 'http_response',
        operation: '{member}',
      },
    ],
    flows: [
      // Each gives a list of routes, which is mostly spread. The call itself stands for them there.
      { call: LISTS, from: 'result', to: 'result[]' },
      { call: '$context.set', from: 'arg1', to: 'slot(context, arg0)' },
      { call: '$context.get', from: 'slot(context, arg0)', to: 'result' },
      { call: '$storage.getSession', from: 'arg0', to: 'carried.readData@0' },
      { call: '$storage.commitSession', from: 'arg0', to: 'carried.createData@0' },
      { call: '$storage.commitSession', from: 'arg0', to: 'carried.updateData@0' },
      { call: '$storage.destroySession', from: 'arg0', to: 'carried.deleteData@0' },
    ],
    server: { webResponses: true },
    prepare(feedback) {
      prepareContext(feedback);
      loadModules(feedback);
      runRoutesOption(feedback.flow);
    },
    scan(file, plan) {
      for (const { call } of file.calls('remix', ['$context.set', '$package.createRequestHandler()']))
        file.registerAll(call.site);
      const router = plan.routerOf(file.path);
      if (router !== undefined) scanServers(file, router);
    },
  },
  routing,
);
