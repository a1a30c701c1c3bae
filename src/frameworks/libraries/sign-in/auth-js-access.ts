// What NextAuth and Auth.js do with a request that has no session.
import type { Invocation } from '../../families/access/machine.ts';
import { record, write } from '../../families/access/members.ts';
import { awaited } from '../../families/access/promises.ts';
import { PASSES } from '../../families/access/rows.ts';
import type { AccessRules } from '../../families/access/rules.ts';
import { isCallable, isNullish, NOTHING, plain } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { gate, isAt, running } from './gates.ts';

const NEXT = '<next-auth{,/next}>';
const AUTH = '<next-auth>().auth';
const WITH_AUTH = ['<next-auth/middleware>', '<next-auth/middleware>.withAuth'];
const SVELTE_KIT = '<@auth/sveltekit>.SvelteKitAuth';
const noSession = { $does: { gives: 'null' } };

export const access: AccessRules = {
  calls: [
    { call: ['$auth.{signIn,signOut,update,unstable_update}', '$auth.handlers.*', '$browser.*', '<@auth/core>.Auth'] },
    { call: ['<next-auth>.*Error', '<@hono/auth-js>.initAuthConfig'], middleware: {} },
    {
      call: [NEXT, SVELTE_KIT, '<#auth>.NuxtAuthHandler', '<@auth/express>.ExpressAuth', '<@hono/auth-js>.authHandler'],
      middleware: { sends: 200 },
    },
    {
      call: [
        `${NEXT}.{getServerSession,unstable_getServerSession}`,
        '<{next-auth,@auth/core}/jwt>.getToken',
        '<{next-auth/react,@auth/express,auth-astro/server}>.getSession',
        '<#auth>.{getServerSession,getToken}',
        '<@hono/auth-js>.getAuthUser',
      ],
      gives: 'null',
    },
    { call: '<{next-auth,@auth/core}/jwt>.encode' },
    { call: '<{next-auth,@auth/core}/jwt>.decode', needs: 'arg0.token', gives: 'null' },
    { call: '<next-auth/react>.useSession', gives: { data: 'absent', status: '=loading', $rest: 'data' } },
    { call: '<@hono/auth-js>.verifyAuth', middleware: { refuses: 'throws' } },
    {
      call: `${SVELTE_KIT}().handle`,
      sets: { '$locals.auth': noSession, '$locals.getSession': noSession },
      passes: true,
    },
    {
      call: AUTH,
      gives: (call) => (isNextRequest(call) ? authorize(call, call.args) : call.m.shape('null', call)),
    },
    {
      call: AUTH,
      when: { '{arg0}': '^function$' },
      middleware: running((call) => authorize(call, call.step ?? [], call.args[0])),
    },
    { call: WITH_AUTH, middleware: running((call) => withAuth(call, call.step ?? [])) },
    {
      call: WITH_AUTH,
      when: { '{arg0}': '^object$', '{arg0.nextUrl}': '.' },
      gives: (call) => withAuth(call, call.args),
    },
  ],
};

function isNextRequest({ m, args }: Invocation): boolean {
  return args[0] !== undefined && args[0] === m.objects.get('next:request');
}

/** Version 5. A function that it wraps runs whatever `authorized` says, unless that is a response. */
function authorize(call: Invocation, given: Val[], wrapped?: Val): Val {
  const { m } = call;
  const [request = NOTHING] = given;
  const made = m.shape('made0', call);
  const options = { ...call, result: isCallable(made) ? awaited(m, m.call(made, [request])) : made };
  const auth = m.shape('null', call);
  write(m, request, 'auth', auth);
  const said = ask(options, record({ request, auth }), plain(true));
  return m.each(said, (it) => {
    if (it.kind === 'object' && (it.answer ?? it.passes)) return it;
    if (wrapped) return m.invoke(wrapped, { args: given, text: call.text, isStep: true });
    return gate(call, m.sets.or(m.test(it).yes, isAt(call, m.shape('result.pages.signIn', options))), () => PASSES);
  });
}

/** Version 4, which is given a request, a function, or neither, and then its options. */
function withAuth(call: Invocation, given: Val[]): Val {
  const { m, args } = call;
  const [req = NOTHING] = given;
  const wrapped = args.find(isCallable);
  const options = {
    ...call,
    result: call.isStep && !call.step ? NOTHING : args.find((it) => it !== wrapped && it !== req),
  };
  const exempt = isAt(call, m.shape(['=/api/auth(.*)', 'result.pages.signIn', 'result.pages.error'], options));
  return m.branch(
    { yes: exempt },
    () => PASSES,
    () => {
      const token = m.shape('null', call);
      write(m, req, 'nextauth', record({ token }));
      const { yes } = m.test(ask(options, record({ req, token }), token));
      return gate(call, yes, () =>
        wrapped ? m.invoke(wrapped, { args: given, text: call.text, isStep: true }) : PASSES,
      );
    },
  );
}

/** What the callback `authorized` says, among the options that are `result`. */
function ask(options: Invocation, argument: Val, otherwise: Val): Val {
  const { m } = options;
  return m.each(m.shape('result.callbacks.authorized', options), (callback) => {
    if (isNullish(callback)) return otherwise;
    return isCallable(callback) ? awaited(m, m.call(callback, [argument])) : callback;
  });
}
