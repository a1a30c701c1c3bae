// Checked against the source of itty-router 5.0.24.
// Recognised: routes, `base`, `before`, `finally`, `catch`, and `all` with `*` as middleware.
// Not recognised: a nested router without a `base`.
import type { Library } from '../engine/library.ts';
import { AFTER_HANDLER } from '../families/routing/router-rows.ts';
import { addUse, registrationOf, routerOf } from '../families/routing/routers.ts';
import { routersIn } from '../families/routing/uses.ts';
import { ITTY_ACCESS } from './access/fetch-handlers.ts';

const VERBS = '{get,post,put,patch,delete,head,options}';
const MAKERS = '<itty-router*>.{Router,AutoRouter,IttyRouter}';

export const ittyRouter: Library = {
  name: 'itty-router',
  sorts: [
    { sort: 'router', path: `${MAKERS}()`, name: '{arg0.base}' },
    { sort: 'router', path: [`$router.${VERBS}()`, '$router.all()'] },
    { sort: 'cloudflare:env', path: [`$router.${VERBS}@1`, '$router.all@1'] },
  ],
  routes: [
    { call: `$router.${VERBS}`, method: '{member}', path: '{arg0}', handlers: 'arg1..' },
    { call: '$router.all', unless: { '{arg0}': '\\*$' }, method: 'ALL', path: '{arg0}', handlers: 'arg1..' },
  ],
  // A handler that returns nothing passes the request on, which is how middleware is written.
  uses: [
    { call: '$router.all', when: { '{arg0}': '\\*$' }, path: '{arg0}', values: 'arg1..', wholePath: true },
    { call: MAKERS, on: 'result', values: 'arg0.before', anyOrder: true },
  ],
  entries: [
    {
      call: MAKERS,
      category: 'lifecycle_hook',
      label: 'itty-router catch',
      handlers: 'arg0.catch',
      needsOutcome: false,
    },
  ],
  effects: [{ call: '<itty-router*>.{json,text,html,error,status}', category: 'http_response', operation: '{member}' }],
  access: ITTY_ACCESS,
  server: { webResponses: true },
  scan(file) {
    for (const match of file.calls('itty-router', MAKERS)) {
      const late = { ...registrationOf(match, ''), anyOrder: true, phase: AFTER_HANDLER };
      for (const router of file.read.values(match, 'result').flatMap((value) => routersIn(file, value)))
        for (const values of file.read.slots(match, 'arg0.finally'))
          addUse(file, routerOf(file, router), { ...late, values });
    }
  },
};
