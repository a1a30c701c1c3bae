// What servers whose handlers take the platform's `Request` give one without credentials.
// Recognised: each path that a handler tells apart; the middleware of Pages.
// Not recognised: checks at the host, such as Cloudflare Access.
import type { AccessRules, ObjectShape, Protocol } from '../../families/access/rules.ts';

const ENV: ObjectShape = { $rest: 'setting' };
const OTHER: ObjectShape = { $rest: 'data' };
const FETCH: Protocol = { params: ['$request', ENV, OTHER], passes: 'next' };
const request: ObjectShape = { $like: '$webRequest', cookies: '$cookies', params: '$params' };

/** Bun and Deno. */
export const SERVE_ACCESS: AccessRules = {
  objects: { request },
  steps: { default: { ...FETCH, params: ['$request', OTHER] } },
};

export const WORKER_ACCESS: AccessRules = {
  objects: {
    request,
    context: {
      $rest: 'data',
      request: '$request',
      env: ENV,
      data: '$locals',
      next: { $does: { passes: true } },
      respondWith: { $does: { sets: { '$locals.answer': 'arg0' } } },
    },
  },
  steps: {
    default: FETCH,
    pages: { params: ['$context'], passes: 'next' },
    listener: {
      params: ['$context'],
      passes: 'next',
      run(call, listener) {
        call.m.invoke(listener, call);
        return call.m.shape('$locals.answer', call);
      },
    },
  },
};

export const ITTY_ACCESS: AccessRules = {
  objects: { request: { ...request, query: '$query' } },
  steps: { default: { ...FETCH, passes: 'nothing' } },
  calls: [
    { call: '<itty-router*>.{error,status}', gives: { $answer: 'arg0.status|arg0|500' } },
    { call: '<itty-router*>.{json,text,html}', gives: { $answer: 'arg1.status|200' } },
    { call: '$router.{fetch,handle}', passes: true },
  ],
};
