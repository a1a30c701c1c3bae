// What Hono and its middleware give a request without credentials. Checked against the source of hono 4.13.28.
// Recognised: `jwt`, `jwk` with `allow_anon`, `bearerAuth`, `basicAuth`; `some`, `every` and `except`.
// Not recognised: headers that a validator requires.
import { firstToPass, flattened, holdsFor, partOf, rejects } from '../../families/access/combining.ts';
import { NEVER } from '../../families/access/conditions.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { awaited } from '../../families/access/promises.ts';
import { PASSES } from '../../families/access/rows.ts';
import type { AccessRules, Shape } from '../../families/access/rules.ts';
import { failure, isNullish, native, NOTHING, plain, textOf } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { matchesWhole } from '../../families/routing/coverage.ts';

const giving = (gives: Shape): Shape => ({ $does: { gives } });
const answer = giving({ $answer: 'arg1.status|arg1' });
const JWK = '<hono/jwk>.jwk';

export const HONO_ACCESS: AccessRules = {
  objects: {
    request: {
      $rest: 'data',
      raw: '$webRequest',
      path: 'path',
      url: 'url',
      method: 'method',
      header: giving(partOf('$headers')),
      query: giving(partOf('$query')),
      valid: giving('$validated.{arg0}'),
    },
    validated: { $rest: 'data', header: '$headers', cookie: '$cookies', query: '$query' },
    context: {
      req: '$request',
      env: { $rest: 'setting' },
      var: '$locals',
      get: giving('$locals.{arg0}'),
      set: { $does: { sets: { '$locals.{arg0}': 'arg1' } } },
      status: { $does: { status: 'arg0' } },
      json: answer,
      text: answer,
      html: answer,
      body: answer,
      newResponse: answer,
      render: giving({ $answer: 'undefined' }),
      redirect: giving({ $answer: 'arg1|302' }),
      notFound: giving({ $answer: 404 }),
    },
  },
  steps: { default: { params: ['$context', { $does: { passes: true } }], passes: 'next' } },
  calls: [
    { call: '<hono/cookie>.getCookie', gives: partOf('$cookies', 1) },
    { call: '<hono/cookie>.getSignedCookie', gives: partOf('$cookies', 2) },
    { call: '<hono/adapter>.env', gives: { $rest: 'setting' } },
    { call: '<hono/context-storage>.{getContext,tryGetContext}', gives: '$context' },
    { call: '<hono/jwt>.{verify,verifyWithJwks}', needs: 'arg0', gives: rejects },
    { call: '<hono/jwt>.decode', needs: 'arg0', refuses: 'throws' },
    { call: '<hono/jwt>.sign' },
    { call: '$app.fetch', passes: true },
    { call: '<hono/combine>.every', middleware: { gives: (call) => every(call, call.args) } },
    {
      call: '<hono/combine>.some',
      middleware: { gives: (call) => firstToPass(call.m, call.args, (it) => through(call, it)) },
    },
    { call: '<hono/combine>.except', middleware: { gives: except } },
    {
      call: ['<hono/jwt>.jwt', JWK, '<hono/bearer-auth>.bearerAuth', '<hono/basic-auth>.basicAuth'],
      middleware: { refuses: 'throws' },
    },
    { call: JWK, when: { '{arg0.allow_anon}': '^true$' }, middleware: { sets: { '$locals.jwtPayload': 'absent' } } },
  ],
};

/** It passes, throws or gives an answer. Combined middleware may also be a condition. */
function through(call: Invocation, middleware: Val): Val {
  const { m, text } = call;
  if (middleware.kind === 'object' && middleware.items) return every(call, middleware.items);
  let passed = NEVER;
  const next = native(() => {
    passed = m.sets.or(passed, m.paths);
    return PASSES;
  });
  const result = awaited(m, m.invoke(middleware, { args: [m.shape('$context', call), next], text, isStep: true }));
  return m.each(m.either(passed, PASSES, result), (it) => {
    if (isNullish(it)) return plain(null);
    if (it.kind === 'object') return it;
    return m.branch(
      m.test(it),
      () => PASSES,
      () => m.raise(failure(undefined)),
    );
  });
}

function every(call: Invocation, [first, ...rest]: Val[]): Val {
  if (!first) return PASSES;
  return call.m.each(through(call, first), (it) => (it.kind === 'object' && it.passes ? every(call, rest) : it));
}

function except(call: Invocation): Val {
  const {
    m,
    args: [conditions = NOTHING, ...middleware],
  } = call;
  const isExempt = holdsFor(m, 'any', flattened([conditions]), (it) => {
    const pattern = textOf(it);
    if (pattern !== undefined) return plain(matchesWhole(pattern, m.task.path));
    return it.kind === 'function' ? m.call(it, [m.shape('$context', call)]) : it;
  });
  return m.branch(
    m.test(isExempt),
    () => PASSES,
    () => every(call, middleware),
  );
}
