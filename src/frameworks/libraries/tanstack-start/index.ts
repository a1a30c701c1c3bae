// The order of middleware is checked against @tanstack/start-server-core 1.169.46, and the older builders against
// @tanstack/start-client-core 1.120.3.
// TanStack Start, and TanStack Router by itself, whose routes run in the browser and so are none here.
//
// Recognised: pages with `beforeLoad` and loaders, server routes, server functions as `ACTION`, middleware in order,
// `context`. With TanStack Router alone, loaders are lifecycle hooks.
// Not recognised: routes that are defined in code; a base path.
import { withFileRoutes } from '../../families/file-routes/library.ts';
import { addWebResponse, WEB_RESPONSES } from '../../families/routing/responses.ts';
import { access } from './access.ts';
import { NAME } from './chains.ts';
import { prepareStart } from './flow.ts';
import { scanFunctions, scanRegistrations } from './functions.ts';
import { ROUTER, routing, START } from './routing.ts';

export const tanstackStart = withFileRoutes(
  {
    name: NAME,
    sorts: [
      { sort: 'start', path: START.flatMap((name) => [`<${name}>`, `<${name}/*>`]) },
      { sort: 'router', path: ROUTER.map((name) => `<${name}>`) },
      { sort: 'route', path: ['$router.{createFileRoute,createRootRouteWithContext}()', '$router.createRootRoute'] },
      { sort: 'serverRoute', path: ['$start.createServerFileRoute()', '$serverRoute.middleware()'] },
      { sort: 'middleware', path: ['$start.createMiddleware()', '$middleware.{middleware,server,client,*alidator}()'] },
      { sort: 'function', path: ['$start.createServerFn()', '$function.{middleware,type,*alidator}()', '$function()'] },
    ],
    effects: [
      { call: '$start.json', category: 'http_response', operation: 'json' },
      {
        call: ['$router.useNavigate()', '$router.useRouter().navigate', '$route().useNavigate()'],
        category: 'ui_state_change',
        target: '{arg0.to}',
        operation: 'navigate',
      },
    ],
    flows: [
      {
        call: '$start.{useServerFn,createServerOnlyFn,createClientOnlyFn,serverOnly,clientOnly}',
        from: 'arg0',
        to: 'result',
      },
    ],
    access,
    prepare: prepareStart,
    scan(file, plan) {
      const router = plan.routerOf(file.path);
      if (router !== undefined) scanFunctions(file, router);
      scanRegistrations(file, !plan.filesAt(file.path).isEmpty);
      if (START.some((name) => file.project.modelledPackages.has(name)))
        for (const match of file.calls(NAME, WEB_RESPONSES)) addWebResponse(file, match, NAME);
    },
  },
  routing,
);
