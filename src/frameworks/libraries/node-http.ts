// Checked against the types of @types/node 26.6.12.
import type { Library } from '../engine/library.ts';
import { registrationOf } from '../families/routing/routers.ts';

const MODULES = ['<node:http>', '<node:https>', '<node:http2>'];
const CREATE = MODULES.map((root) => `${root}.{createServer,createSecureServer,Server}`);
const LISTEN = '$server.{on,addListener}';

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
    // The second parameter of other events is a socket, so only `recognise` can tell.
    { sort: 'second', path: `${LISTEN}@1` },
    { sort: 'second', path: '$second.{writeHead,setHeader}()' },
  ],
  effects: [{ call: '$response.end', category: 'http_response', operation: 'end' }],
  recognise(cx) {
    const listeners = cx.calls('node-http', LISTEN, { when: { '{arg0}': '^request$' } });
    for (const match of [...cx.calls('node-http', CREATE), ...listeners]) {
      // A framework's application is a listener too, but has routes of its own.
      const values = cx.read.values(match, 'arg-1').filter(({ kind }) => kind === 'closure' || kind === 'native');
      const route = { ...registrationOf(match, '*'), method: 'ALL', steps: [values], rule: 'node-http/listener' };
      if (values.length > 0) cx.routers.get(match.call).routes.push(route);
    }
    for (const match of cx.calls('node-http', '$second.end')) {
      if (!listeners.some(({ call }) => call === match.subject?.hit.call)) continue;
      const callee = match.call.site.fact.text;
      cx.addEffect(match, {
        category: 'http_response',
        target: '',
        operation: 'end',
        callee,
        rule: 'node-http/listener',
      });
    }
  },
};
