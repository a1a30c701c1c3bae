// Services that sign users in. Checked against the source of @clerk/nextjs 4 and 7.10.0, @auth0/nextjs-auth0 4.35.0,
// @kinde-oss/kinde-auth-nextjs 2.13.1 and @workos-inc/authkit-nextjs 3.0.1.
//
// Clerk: `auth`, `getAuth`, `currentUser`, `protect`, `clerkMiddleware`, `createRouteMatcher`, `authMiddleware`.
// Not recognised: `beforeAuth`.
// Auth0, Kinde and WorkOS for Next.js: reading the session; Auth0's `with…AuthRequired`; WorkOS's `ensureSignedIn` and
// `middlewareAuth`.
// Not recognised: Kinde's middleware, which gives `unknown`.
import type { Library } from '../../engine/library.ts';
import { methods } from '../../families/access/common.ts';
import { NEVER } from '../../families/access/conditions.ts';
import type { When } from '../../families/access/conditions.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { awaited } from '../../families/access/promises.ts';
import { PASSES } from '../../families/access/rows.ts';
import type { ObjectShape } from '../../families/access/rules.ts';
import { isCallable, isNullish, NOTHING } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { gate, isAt, running } from './gates.ts';

const CLERK = '<@clerk/*>';
const CLERK_API = [`${CLERK}.{clerkClient,createClerkClient}().*.*`, `${CLERK}.clerkClient.*.*`];
const protect = { $does: { refuses: 'throws' } } as const;
const signedOut: ObjectShape = {
  ...Object.fromEntries(
    'userId sessionId sessionClaims orgId orgRole orgSlug'.split(' ').map((name) => [name, 'null']),
  ),
  isAuthenticated: 'false',
  has: { $does: { gives: 'false' } },
  getToken: { $does: { gives: 'null' } },
  ...methods('redirectToSignIn redirectToSignUp', { refuses: 'throws' }),
  protect,
  $rest: 'data',
};
const auth: ObjectShape = { ...signedOut, $does: { gives: signedOut } };
const sets = { 'step0.auth': auth, '$locals.auth': auth, '$locals.currentUser': { $does: { gives: 'null' } } };

export const clerk: Library = {
  name: 'clerk',
  clients: CLERK_API,
  access: {
    calls: [
      { call: [`${CLERK}.{auth,getAuth}`, '<@hono/clerk-auth>.getAuth'], gives: signedOut },
      { call: `${CLERK}.auth.protect`, refuses: 'throws' },
      { call: `${CLERK}.currentUser`, gives: 'null' },
      { call: `${CLERK}.verifyToken`, needs: 'arg0', refuses: 'throws' },
      { call: [`${CLERK}.{clerkClient,createClerkClient,rootAuthLoader,verifyWebhook,use*}`, ...CLERK_API] },
      {
        call: [`${CLERK}.{clerkMiddleware,ClerkExpressWithAuth}`, '<@hono/clerk-auth>.clerkMiddleware'],
        middleware: { sets },
      },
      {
        call: `${CLERK}.clerkMiddleware`,
        when: { '{arg0}': '^function$' },
        middleware: { sets, runs: { fn: 'arg0', with: [auth, 'step0', 'step1'] }, gives: orPasses },
      },
      {
        call: '<@clerk/nuxt/*>.clerkMiddleware',
        when: { '{arg0}': '^function$' },
        middleware: { sets, runs: { fn: 'arg0', with: ['step0'] } },
      },
      { call: `${CLERK}.{requireAuth,ClerkExpressRequireAuth}`, middleware: { refuses: 'answers' } },
      { call: `${CLERK}.redirectToSignIn`, gives: { $answer: 307 } },
      { call: `${CLERK}.authMiddleware`, middleware: running(guardAll) },
      { call: `${CLERK}.createRouteMatcher`, middleware: running(matchRoute) },
    ],
  },
};

function orPasses({ m, result = NOTHING }: Invocation): Val {
  return m.each(awaited(m, result), (it) => (isNullish(it) ? PASSES : it));
}

function matchRoute(call: Invocation): Val {
  const {
    m,
    args: [routes = NOTHING],
    step = [],
  } = call;
  return isCallable(routes) ? m.call(routes, step) : m.boolean({ yes: isAt(call, routes) });
}

/** Version 4. The environment names the pages for signing in, which are public too. */
function guardAll(call: Invocation): Val {
  const { m, step = [] } = call;
  const option = (name: string): Val => m.narrow(m.shape(`arg0.${name}`, call));
  const isAmong = (name: string): When => m.test(matchRoute({ ...call, args: [option(name)] })).yes;
  const mayBeForSigningIn = /sign-?(?:in|up)|log-?in|register/i.test(m.task.path);
  const isPublic = m.sets.or(
    isAmong('publicRoutes'),
    mayBeForSigningIn ? m.doubt("the URLs of Clerk's pages are settings") : NEVER,
  );
  const after = option('afterAuth');
  const given = m.shape({ ...signedOut, isPublicRoute: () => m.boolean({ yes: isPublic }) }, call);
  return m.branch(
    { yes: isAmong('ignoredRoutes') },
    () => PASSES,
    () => (isNullish(after) ? gate(call, isPublic, () => PASSES) : m.call(after, [given, ...step])),
  );
}

const AUTH0 = ['<@auth0/nextjs-auth0*>', '<@auth0/nextjs-auth0*>.Auth0Client#', '<@auth0/nextjs-auth0*>.initAuth0()'];
const inAuth0 = (members: string): string[] => AUTH0.map((path) => `${path}.${members}`);

export const auth0: Library = {
  name: 'auth0',
  access: {
    calls: [
      { call: inAuth0('{Auth0Client,initAuth0}') },
      { call: inAuth0('getSession'), gives: 'null' },
      { call: inAuth0('getAccessToken'), refuses: 'throws' },
      { call: inAuth0('middleware'), gives: { $passes: true, $rest: 'data' } },
      { call: inAuth0('handleAuth'), middleware: { sends: 302 } },
      { call: inAuth0('{withApiAuthRequired,withPageAuthRequired}'), middleware: { refuses: 'throws' } },
    ],
  },
};

const KINDE = '<@kinde-oss/kinde-auth-nextjs/server>';

export const kinde: Library = {
  name: 'kinde',
  access: {
    calls: [
      { call: `${KINDE}.getKindeServerSession` },
      { call: `${KINDE}.getKindeServerSession().{isAuthenticated,get*}`, gives: 'null' },
      { call: `${KINDE}.handleAuth`, middleware: { sends: 302 } },
    ],
  },
};

const WORKOS = '<@workos-inc/authkit-nextjs>';

export const workos: Library = {
  name: 'workos',
  access: {
    calls: [
      { call: `${WORKOS}.{getSignInUrl,getSignUpUrl,signOut}` },
      { call: `${WORKOS}.{withAuth,getUser}`, gives: { user: 'null', $rest: 'session' } },
      { call: `${WORKOS}.{withAuth,getUser}`, when: { '{arg0.ensureSignedIn}': '^true$' }, refuses: 'throws' },
      { call: `${WORKOS}.handleAuth`, middleware: { sends: 302 } },
      { call: `${WORKOS}.{authkitMiddleware,authkitProxy}`, middleware: {} },
      {
        call: `${WORKOS}.{authkitMiddleware,authkitProxy}`,
        when: { '{arg0.middlewareAuth.enabled}': '^true$' },
        middleware: running(guardPaths),
      },
    ],
  },
};

/** The path that users come back to is open too, and the environment names it. By convention it is a `callback`. */
function guardPaths(call: Invocation): Val {
  const { m } = call;
  const listed = isAt(call, m.shape('arg0.middlewareAuth.unauthenticatedPaths', call));
  const mayBeCallback = m.task.path.includes('callback');
  return gate(call, mayBeCallback ? m.sets.or(listed, m.doubt('the redirect URI is a setting')) : listed, () => PASSES);
}
