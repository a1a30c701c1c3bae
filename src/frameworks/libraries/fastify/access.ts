// What Fastify and its plugins give a request without credentials. Checked against the source of @fastify/jwt 10.2.10,
// auth 5.1.2, bearer-auth 10.1.4 and basic-auth 6.3.0.
// Recognised: hooks, decorators and a route's `config`; @fastify/jwt, bearer-auth, basic-auth, sessions, and auth with
// `or` and `and`.
// Not recognised: headers that a schema requires.
import { firstToPass, partNamed, rejects, reported, valueWith } from '../../families/access/combining.ts';
import { methods } from '../../families/access/common.ts';
import { decorated } from '../../families/access/decorations.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { itemsOf } from '../../families/access/members.ts';
import type { AccessRules, Does, ObjectShape, Shape } from '../../families/access/rules.ts';
import { failure, NOTHING, object, textOf } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { PASSPORT_METHODS } from '../passport.ts';
import { DEFAULT_RELATIONS, ERRORS } from './names.ts';

const VERIFY: Does = { reports: 'arg-1', gives: rejects };
const DONE: Shape = { $does: { passes: true, fails: 'arg0' } };
const ROUTE: Shape = { $rest: 'data', url: 'path', method: 'method', config };

export const FASTIFY_REPLY: ObjectShape = {
  $status: 'statusCode',
  $rest: 'data',
  raw: '$nodeResponse',
  request: '$request',
  ...methods('code status', { status: 'arg0', gives: 'receiver' }),
  ...methods('header headers removeHeader type serializer setCookie cookie clearCookie', { gives: 'receiver' }),
  ...methods('sendFile download view', { sends: true, gives: 'receiver' }),
  ...methods(`${ERRORS} callNotFound`, { gives: (call) => send({ ...call, args: [failure(undefined)] }) }),
  unauthorized: { $does: { sends: 401, gives: 'receiver' } },
  forbidden: { $does: { sends: 403, gives: 'receiver' } },
  redirect: { $does: { sends: 302, gives: 'receiver' } },
  send: { $does: { gives: send } },
};

export const FASTIFY_ACCESS: AccessRules = {
  objects: {
    request: decorated('fastify:request', {
      $like: '$nodeRequest',
      raw: '$nodeRequest',
      originalUrl: 'path',
      routerPath: 'path',
      routeOptions: ROUTE,
      context: ROUTE,
      routeConfig: config,
      query: '$query',
      body: '$body',
      params: '$params',
      jwtVerify: { $does: VERIFY },
      jwtDecode: { $does: VERIFY },
      ...PASSPORT_METHODS,
      unsignCookie: { $does: { needs: 'arg0', gives: { valid: 'false', value: 'null' } } },
    }),
    reply: decorated('fastify:reply', FASTIFY_REPLY),
  },
  steps: {
    // `preParsing` takes the payload before `done`. What a hook returns is no answer.
    default: { params: ['$request', '$reply', DONE, DONE], passes: 'always', returns: 'undefined' },
    handler: { params: ['$request', '$reply'], passes: 'always' },
  },
  calls: [
    { call: '$request.{jwtVerify,jwtDecode,*JwtVerify,*JwtDecode}', ...VERIFY },
    { call: ['$app.jwt.verify', '$app.jwt.*.verify'], needs: 'arg0', reports: 'arg-1', refuses: 'throws' },
    { call: '$app.jwt.lookupToken', refuses: 'throws' },
    { call: ['$app.jwt.sign', '$reply.{jwtSign,*JwtSign}'] },
    { call: '$app.{basicAuth,verifyBearerAuth}', refuses: 'next' },
    { call: '$app.verifyBearerAuthFactory', middleware: { refuses: 'next' } },
    { call: '$app.auth', middleware: { gives: combined } },
    { call: '$app.httpErrors.*', gives: () => failure(undefined) },
    { call: '$app.httpErrors.unauthorized', gives: { $answer: 401 } },
    { call: '$app.httpErrors.forbidden', gives: { $answer: 403 } },
  ],
};

/** The notes of a route are the ids of its `config`. */
function config({ m }: Invocation): Val {
  const ids = (m.task.notes ?? []) as string[];
  return ids.length > 0 ? valueWith(m, ids, 'config') : object();
}

/** An error that is sent brings its own status. */
function send({ m, args: [payload = NOTHING], receiver = NOTHING }: Invocation): Val {
  return m.each(payload, (it) => {
    if (it.kind === 'object' && it.isError) m.endings.refuse('sends an error', it.cause ?? m.cause);
    else m.endings.send((it.kind === 'object' && it.answer) || NOTHING);
    return receiver;
  });
}

/** One of the checks has to pass, unless the relation is `and`. A list among them has the other relation. */
function combined(call: Invocation): Val {
  const {
    m,
    args: [checks = NOTHING, options = NOTHING],
    text,
  } = call;
  const given = ['$request', '$reply'].map((it) => m.shape(it, call));
  const run = (check: Val, needsAll: boolean): Val => {
    const items = itemsOf(check);
    if (!items) reported(m, (done) => m.invoke(check, { args: [...given, done], text, isStep: true }));
    else if (needsAll) for (const item of items) run(item, false);
    else firstToPass(m, items, (item) => run(item, true));
    return NOTHING;
  };
  const usual = m.world.found.rows(DEFAULT_RELATIONS)[0];
  return run(checks, (textOf(partNamed(m, options, 'relation')) ?? usual) === 'and');
}
