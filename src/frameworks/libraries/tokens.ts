// Checked against the types of express-jwt 8.5.1, koa-jwt 4.0.4, jose 6.3.1, @types/jsonwebtoken 9.0.10.
// Packages that check a client's token or session.
// jsonwebtoken, jose, express-jwt, koa-jwt: verifying a missing token throws. The middleware refuses, but for `unless`,
// `credentialsRequired` and `passthrough`.
import type { Library } from '../engine/library.ts';
import type { Invocation } from '../families/access/machine.ts';
import { equals } from '../families/access/operators.ts';
import { callMethod } from '../families/access/built-ins.ts';
import { NEVER } from '../families/access/conditions.ts';
import { itemsOf } from '../families/access/members.ts';
import { awaited } from '../families/access/promises.ts';
import type { Does } from '../families/access/rules.ts';
import { isCallable, isNullish, NOTHING, plain, unknown } from '../families/access/values.ts';
import type { Val } from '../families/access/values.ts';

const EXPRESS_JWT = ['<express-jwt>', '<express-jwt>.expressjwt'];
const LOOKS: Does = { sets: { '$request.auth': 'absent' } };

/** Whether one entry of `unless({ path })` takes the request: a path, an expression, or `{ url, method }`. */
function isExempt(entry: Val, call: Invocation): Val {
  const { m } = call;
  const path = m.shape('path', call);
  const field = (names: string): Val => m.shape(names, { ...call, result: entry });
  if (entry.kind === 'plain' && entry.value instanceof RegExp)
    return callMethod(entry, plain('test'), { ...call, args: [path] });
  if (entry.kind !== 'object') return equals(m, entry, path);
  const methods = field('result.method|result.methods');
  const fits = isNullish(methods) ? plain(true) : anyOf(methods, call, (it) => equals(m, it, m.shape('method', call)));
  return m.branch(m.test(fits), () => isExempt(field('result.url'), call));
}

function anyOf(given: Val, { m }: Invocation, test: (item: Val) => Val): Val {
  const items = isNullish(given) ? [] : (itemsOf(given) ?? [given]);
  return m.boolean({ yes: items.reduce((yes, item) => m.sets.or(yes, m.test(test(item)).yes), NEVER) });
}

/** express-unless and koa-unless: runs the middleware that it was called on, but not for the requests that it lists. */
function unless(call: Invocation): Val {
  const {
    m,
    args: [options = NOTHING],
    step = [],
    receiver = NOTHING,
  } = call;
  const custom = isCallable(options) ? options : m.shape('arg0.custom', call);
  const exemptions = [
    isNullish(custom) ? NOTHING : m.call(custom, step.slice(0, 1)),
    ...(isCallable(options)
      ? []
      : [
          anyOf(m.shape('arg0.path', call), call, (entry) => isExempt(entry, call)),
          anyOf(m.shape('arg0.method', call), call, (method) => equals(m, method, m.shape('method', call))),
          anyOf(m.shape('arg0.ext', call), call, () => unknown('setting', 'the extension')),
        ]),
  ];
  const yes = exemptions.map((it) => m.test(awaited(m, it)).yes).reduce((a, b) => m.sets.or(a, b));
  return m.branch(
    { yes },
    () => NOTHING,
    () => {
      const result = m.invoke(receiver, { args: step, text: call.text, isStep: call.isStep });
      call.refused?.(call.isStep && !isNullish(result) ? NEVER : m.paths);
    },
  );
}

export const tokens: Library = {
  name: 'tokens',
  access: {
    calls: [
      { call: ['<jsonwebtoken>.*', '<jose>.*', '<@nestjs/jwt>.JwtService#.*', '<jwt-simple>.encode'] },
      { call: '<jsonwebtoken>.verify', needs: 'arg0', reports: 'arg-1', refuses: 'throws' },
      {
        call: [
          '<jose>.{jwtVerify,jwtDecrypt,compactVerify,compactDecrypt,decodeJwt}',
          '<@nestjs/jwt>.JwtService#.verify*',
          '<jwt-simple>.decode',
          '<jwt-decode>',
          '<jwt-decode>.jwtDecode',
          '<fast-jwt>.createVerifier()',
          '<aws-jwt-verify>.*.create().verify*',
          '<firebase-admin*>.{auth,getAuth}().verify*',
        ],
        needs: 'arg0',
        refuses: 'throws',
      },
      { call: ['<jsonwebtoken>.decode', '<@nestjs/jwt>.JwtService#.decode'], needs: 'arg0', gives: 'null' },
      { call: '<basic-auth>', gives: 'absent' },
      { call: EXPRESS_JWT, middleware: { refuses: 'next' } },
      { call: EXPRESS_JWT, when: { '{arg0.credentialsRequired}': '^false$' }, middleware: LOOKS },
      { call: ['<koa-jwt>', '<koa-basic-auth>'], middleware: { refuses: 'throws' } },
      {
        call: '<koa-jwt>',
        when: { '{arg0.passthrough}': '^true$' },
        middleware: { sets: { '$locals.user': 'absent' } },
      },
      { call: [...EXPRESS_JWT, '<koa-jwt>'].map((path) => `${path}().unless`), middleware: { gives: unless } },
      { call: '<express-oauth2-jwt-bearer>.auth', middleware: { refuses: 'next' } },
      { call: '<express-oauth2-jwt-bearer>.auth', when: { '{arg0.authRequired}': '^false$' }, middleware: LOOKS },
      {
        call: [
          '<express-basic-auth>',
          '<express-openid-connect>.{auth,requiresAuth}',
          '<connect-ensure-login>.{ensureLoggedIn,ensureAuthenticated}',
          '<@clerk/express>.requireAuth',
        ],
        middleware: { refuses: 'answers' },
      },
      {
        call: '<express-openid-connect>.auth',
        when: { '{arg0.authRequired}': '^false$' },
        middleware: { sets: { '$request.oidc': { user: 'absent', isAuthenticated: { $does: { gives: 'false' } } } } },
      },
      { call: '<connect-ensure-login>.{ensureLoggedOut,ensureNotLoggedIn}' },
      // The session of a request without a cookie is empty.
      { call: ['<{express,cookie,koa}-session>', '<client-sessions>', '<express-bearer-token>'] },
    ],
  },
};
