// What Koa, and Deno's Oak, give a request without credentials.
// Recognised: `ctx.throw`, `assert`, `status` and `state`; `router.param`; koa-jwt.
import type { AccessRules } from '../../families/access/rules.ts';
import { demand } from '../../families/access/combining.ts';
import { NOTHING, plain } from '../../families/access/values.ts';
import { PASSPORT_METHODS } from '../passport.ts';

const redirect = { $does: { status: 302 } };

export const KOA_ACCESS: AccessRules = {
  objects: {
    request: {
      $like: '$nodeRequest',
      path: 'path',
      originalUrl: 'path',
      URL: '$url',
      header: '$headers',
      query: '$query',
      body: '$body',
      get: { $does: { gives: '$headers.{arg0}|empty' } },
    },
    response: { $status: 'status', $body: 'body', $rest: 'data', redirect },
    ctx: {
      $like: '$request',
      $status: 'status',
      $body: 'body',
      request: '$request',
      response: '$response',
      req: '$nodeRequest',
      res: '$nodeResponse',
      state: '$locals',
      params: '$params',
      cookies: '$cookies',
      session: '$session',
      redirect,
      back: redirect,
      throw: {
        $does: {
          throws: ({ args: [first] }) =>
            first?.kind === 'plain' && typeof first.value === 'number' ? first : plain(500),
        },
      },
      assert: { $does: { gives: ({ m, args }) => demand(m, args[0] ?? NOTHING) } },
      ...PASSPORT_METHODS,
      user: '$locals.user',
    },
  },
  steps: {
    default: { params: ['$ctx', { $does: { passes: true } }], passes: 'next' },
    parameter: { params: ['data', '$ctx', { $does: { passes: true } }], passes: 'next' },
  },
};
