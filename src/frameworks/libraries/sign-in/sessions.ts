// Libraries that only say who is signed in. Checked against the source of iron-session 8.0.4, lucia 3.2.2,
// nuxt-auth-utils 0.5.30 and @supabase/auth-js 2.109.0.
// nuxt-auth-utils, iron-session, Lucia, and the sessions of h3, React Router and TanStack Start: a stranger's session
// is empty, and `requireUserSession` refuses.
// Not recognised: what Lucia's adapter writes.
import type { AccessRules } from '../../families/access/rules.ts';
import type { Library } from '../../engine/library.ts';

const IRON = '<iron-session*>';

export const ironSession: Library = {
  name: 'iron-session',
  access: {
    calls: [
      { call: `${IRON}.*` },
      { call: `${IRON}.getIronSession`, gives: '$session' },
      { call: `${IRON}.unsealData`, needs: 'arg0', gives: '$session' },
      {
        call: `${IRON}.withIronSessionApiRoute`,
        middleware: { sets: { 'step0.session': '$session' }, runs: { fn: 'arg0', with: ['step0', 'step1'] } },
      },
      {
        call: `${IRON}.withIronSessionSsr`,
        middleware: { sets: { 'step0.req.session': '$session' }, runs: { fn: 'arg0', with: ['step0'] } },
      },
    ],
  },
};

export const lucia: Library = {
  name: 'lucia',
  // Its adapter's writes are not modelled, so these are reported.
  clients: ['$lucia.{create*,invalidate*,delete*}'],
  harmless: ['$lucia.create*Cookie'],
  sorts: [{ sort: 'lucia', path: ['<lucia>.Lucia#', '<lucia>.lucia()'] }],
  access: {
    calls: [
      { call: ['<lucia>.*', '$lucia.*'] },
      { call: '$lucia.{readSessionCookie,readBearerToken}', gives: 'null' },
      { call: '$lucia.validateSession', needs: 'arg0', gives: { user: 'null', session: 'null' } },
      { call: '$lucia.handleRequest().{validate,validateBearerToken}', gives: 'null' },
    ],
  },
};

const UTILS = '<nuxt-auth-utils>';

export const nuxtAuthUtils: Library = {
  name: 'nuxt-auth-utils',
  access: {
    calls: [
      { call: `${UTILS}.*` },
      { call: `${UTILS}.getUserSession`, gives: { $like: '$session', id: 'data' } },
      { call: `${UTILS}.requireUserSession`, refuses: 'throws' },
      {
        call: `${UTILS}.useUserSession`,
        gives: { loggedIn: { value: 'false' }, user: { value: 'null' }, session: { value: '$session' } },
      },
      // These sign in.
      { call: `${UTILS}.define*EventHandler`, middleware: { sends: 302 } },
    ],
  },
};

const NO_USER = { data: { user: 'null' }, error: 'error' };

/** A client that has signed in during the request has a session. */
const unless = { '{$signIn.isDone}': '^true$' };

export const supabaseAccess: AccessRules = {
  objects: { signIn: { isDone: false } },
  calls: [
    { call: ['$client.auth.*', '$client.auth.*.*', '<@supabase/auth-helpers-*>.create*Client'] },
    {
      call: '$client.auth.{signIn*,signUp,verifyOtp,exchangeCodeForSession,setSession}',
      sets: { '$signIn.isDone': true },
    },
    { call: '$client.auth.{getUser,updateUser}', unless, gives: NO_USER },
    { call: '$client.auth.getSession', unless, gives: { data: { session: 'null' }, error: null } },
    { call: '$client.auth.getClaims', unless, gives: { data: 'null', error: null } },
    { call: '<#supabase/server>.{serverSupabaseUser,serverSupabaseSession}', gives: 'null' },
  ],
};
