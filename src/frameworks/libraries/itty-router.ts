// After the documentation of itty-router 5.
import type { Library } from '../engine/library.ts';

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
  effects: [{ call: '<itty-router*>.{json,text,html,error,status}', category: 'http_response', operation: '{member}' }],
  server: { webResponses: true },
};
