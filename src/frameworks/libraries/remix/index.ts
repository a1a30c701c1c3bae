// Remix, and React Router in framework mode, which succeeds it.
//
// Recognised: loaders and pages as `GET`, actions as `POST`. `routes.ts`, `defineRoutes`, flat and Remix 1 file names,
// remix-flat-routes, react-router-auto-routes, `basename`. `middleware` and parents' loaders as steps; `context`; the
// middleware of an Express, Hono or Worker host.
// Not recognised: MDX routes; a custom `routeRegex`; the other methods that an action takes. With `ssr: false` there
// are no routes.
import type { FileScan } from '../../engine/file-scan.ts';
import { withFileRoutes } from '../../families/file-routes/library.ts';
import { BASES } from '../../families/requests/rows.ts';
import { addWebResponse, WEB_RESPONSES } from '../../families/routing/responses.ts';
import { access } from './access.ts';
import { HONO_SERVER, prepareContext } from './context.ts';
import { routing } from './routing.ts';
import { loadModules, scanServers } from './servers.ts';
import { runRoutesOption } from './settings.ts';

const RUNTIMES = '@remix-run/node,@remix-run/cloudflare,@remix-run/deno,@remix-run/server-runtime,@remix-run/react';
const RESPONSES = [
  '$package.{redirect,redirectDocument,replace,data,json,defer}',
  '<remix-typedjson>.{typedjson,redirect}',
];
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
    access,
    prepare(feedback) {
      prepareContext(feedback);
      loadModules(feedback);
      runRoutesOption(feedback.flow);
    },
    scan(file, plan) {
      scanResponses(file);
      for (const { call } of file.calls('remix', ['$context.set', '$package.createRequestHandler()']))
        file.registerAll(call.site);
      const site = plan.siteOf(file.path);
      if (site) scanServers(file, site.router);
      if (site?.base) file.emit(BASES, { file: file.path, base: site.base });
    },
  },
  routing,
);

/** These are no rows, because the same calls answer no request where React Router runs in the browser alone. */
function scanResponses(file: FileScan): void {
  for (const match of file.calls('remix', WEB_RESPONSES)) addWebResponse(file, match, 'remix');
  for (const match of file.calls('remix', RESPONSES)) {
    const [operation, callee] = [match.member ?? '', match.call.site.fact.text];
    file.addEffect(match, { category: 'http_response', target: '', operation, callee, rule: 'remix/response' });
  }
}
