// Checked against the types of @types/node 26.6.12.
// Recognised: a request listener, as `ALL /*`; `res.end`.
// Not recognised: paths that the listener tests for.
import type { Library } from '../engine/library.ts';
import { addRoute, registrationOf } from '../families/routing/routers.ts';

const MODULES = ['<node:http>', '<node:https>', '<node:http2>'];
const CREATE = MODULES.map((root) => `${root}.{createServer,createSecureServer,Server}`);
const LISTEN = '$server.{on,addListener}';
const FOR_REQUESTS = { when: { '{arg0}': '^request$' } };
const RULE = 'node-http/listener';

export const nodeHttp: Library = {
  name: 'node-http',
  sorts: [
    { sort: 'server', path: [...CREATE.map((path) => `${path}()`), '$server.{on,listen}()'] },
    {
      sort: 'response',
      path: [
        ...CREATE.map((path) => `${path}@1`),
        '<node:http>.ServerResponse#',
        '<node:http2>.Http2ServerResponse#',
        '$response.{writeHead,setHeader}()',
      ],
    },
    // The second parameter of other events is a socket, so only `scan` can tell.
    { sort: 'second', path: `${LISTEN}@1` },
    { sort: 'second', path: '$second.{writeHead,setHeader}()' },
  ],
  effects: [{ call: '$response.end', category: 'http_response', operation: 'end' }],
  access: { steps: { default: { params: ['$nodeRequest', '$nodeResponse'], passes: 'next' } } },
  scan(file) {
    for (const match of [...file.calls('node-http', CREATE), ...file.calls('node-http', LISTEN, FOR_REQUESTS)]) {
      // A framework's application is a listener too, but has routes of its own.
      const values = file.read.values(match, 'arg-1').filter(({ kind }) => kind === 'closure' || kind === 'native');
      const route = { ...registrationOf(match, '*'), method: 'ALL', steps: [values], rule: RULE };
      if (values.length > 0) addRoute(file, file.idOf(match.call), route);
    }
    for (const match of file.calls('node-http', '$second.end')) {
      if (file.matchesAt(match.subject?.hit.call, 'node-http', LISTEN, FOR_REQUESTS).length === 0) continue;
      const callee = match.call.site.fact.text;
      file.addEffect(match, { category: 'http_response', target: '', operation: 'end', callee, rule: RULE });
    }
  },
};
