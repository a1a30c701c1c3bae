import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

/** The tables that each entry writes. */
async function tablesOf(files: Record<string, string>) {
  const found = await routesOf({ 'db.ts': DATABASE, ...files });
  const tables = Object.entries(found.leads).map(([label, outcomes]) => [
    label,
    outcomes.flatMap((outcome) => /^data_mutation (\w+)/.exec(outcome)?.[1] ?? []).join(' '),
  ]);
  return { ...found, tables: Object.fromEntries(tables) as Record<string, string> };
}

const NEXT = { 'package.json': '{ "private": true, "dependencies": { "next": "15.0.0" } }' };
const route = (body: string) =>
  `import { auth, signIn, signOut } from '../../auth.ts'; import { write } from '../../db.ts'; ${body}`;

test('NextAuth 5 runs the callbacks of what it is asked to do', async () => {
  const { tables } = await tablesOf({
    ...NEXT,
    'shared.ts': `
      import { write } from './db.ts';
      export const shared = { events: { signOut: () => write('farewells'), createUser: () => write('welcomes') } };`,
    'auth.ts': `
      import NextAuth from 'next-auth';
      import Credentials from 'next-auth/providers/credentials';
      import GitHub from 'next-auth/providers/github';
      import Resend from 'next-auth/providers/resend';
      import { write } from './db.ts';
      import { shared } from './shared.ts';
      export const { handlers: { GET, POST }, auth, signIn, signOut } = NextAuth({
        ...shared,
        providers: [
          GitHub,
          Resend({ sendVerificationRequest: () => write('links') }),
          Credentials({ authorize: () => write('passwords') }),
          Credentials({ id: 'badge', async authorize() { await write('badges'); } }),
        ],
        callbacks: { session: () => write('visits'), signIn: () => write('arrivals'), authorized: () => write('gates') },
      });`,
    'middleware.ts': `export { auth as middleware } from './auth.ts'; export const config = { matcher: ['/gated'] };`,
    'app/api/auth/[...all]/route.ts': `export { GET, POST } from '../../../../auth.ts';`,
    'app/badge/route.ts': route(`export const GET = () => signIn('badge');`),
    'app/password/route.ts': route(`export const GET = () => signIn('credentials');`),
    'app/link/route.ts': route(`export const GET = () => signIn('resend');`),
    'app/github/route.ts': route(`export const GET = () => signIn('github');`),
    'app/any/route.ts': route(`export const GET = (request) => signIn(request.url);`),
    'app/out/route.ts': route(`export const GET = () => signOut();`),
    'app/me/route.ts': route(`export const GET = () => auth();`),
    'app/wrapped/route.ts': route(`export const GET = auth(() => write('notes'));`),
    'app/gated/route.ts': route(`export const GET = () => null;`),
    'button.tsx': `
      import { signIn } from 'next-auth/react';
      export const Door = () => <button onClick={() => signIn('badge')} />;`,
  });
  expect(tables).toMatchObject({
    'GET /api/auth/*': 'arrivals visits welcomes',
    'POST /api/auth/*': 'arrivals badges farewells links passwords visits welcomes',
    'GET /badge': 'arrivals badges',
    'GET /password': 'arrivals passwords',
    'GET /link': 'arrivals links',
    'GET /github': '',
    'GET /any': 'arrivals badges links passwords',
    'GET /out': 'farewells',
    'GET /me': 'visits',
    'GET /wrapped': 'notes visits',
    'GET /gated': 'gates visits',
    'Door <button> onClick': 'arrivals badges',
  });
});

test('NextAuth 4 and the other front ends of Auth.js serve their own routes', async () => {
  const { tables } = await tablesOf({
    ...NEXT,
    'options.ts': `
      import Credentials from 'next-auth/providers/credentials';
      import { write } from './db.ts';
      export const makeOptions = () => ({
        providers: [Credentials({ authorize: () => write('passwords') })],
        callbacks: { jwt: () => write('tokens') },
      });`,
    'pages/api/auth/[...all].ts': `
      import NextAuth from 'next-auth';
      import { makeOptions } from '../../../options.ts';
      export default NextAuth(makeOptions());`,
    'pages/api/late.ts': `
      import NextAuth from 'next-auth';
      import { makeOptions } from '../../options.ts';
      export default (req, res) => NextAuth(req, res, makeOptions());`,
    'pages/api/me.ts': `
      import { getServerSession } from 'next-auth/next';
      import { makeOptions } from '../../options.ts';
      export default (req, res) => getServerSession(req, res, makeOptions());`,
    'server.ts': `
      import express from 'express';
      import { ExpressAuth } from '@auth/express';
      import { authHandler, initAuthConfig } from '@hono/auth-js';
      import { Hono } from 'hono';
      import { NuxtAuthHandler } from '#auth';
      import { SvelteKitAuth } from '@auth/sveltekit';
      import { write } from './db.ts';
      express().use('/id/*', ExpressAuth({ providers: [], events: { signIn: () => write('doors') } }));
      express().all('/nuxt/*', NuxtAuthHandler({ events: { createUser: () => write('guests') } }));
      const app = new Hono().use(initAuthConfig(() => ({ events: { linkAccount: () => write('links') } })));
      app.use('/hono/*', authHandler());
      export const { handle } = SvelteKitAuth(async () => ({ basePath: '/kit', events: { signOut: () => write('exits') } }));`,
  });
  expect(tables).toMatchObject({
    'ALL /api/auth/*': 'passwords tokens',
    'ALL /api/late': 'passwords tokens',
    'ALL /api/me': 'tokens',
    'ALL /id/*': 'doors',
    'ALL /nuxt/*': 'guests',
    'ALL /hono/*': 'links',
    'GET /kit/*': '',
    'POST /kit/*': 'exits',
  });
});

test("Better Auth's methods run their own callbacks, and its route runs all", async () => {
  const { tables, graph } = await tablesOf({
    ...NEXT,
    'auth.ts': `
      import { betterAuth } from 'better-auth';
      import { createAuthMiddleware } from 'better-auth/api';
      import { customSession as session, organization } from 'better-auth/plugins';
      import { write } from './db.ts';
      const shared = { emailAndPassword: { async sendResetPassword() { await write('resets'); } } };
      export const makeAuth = () => betterAuth({
        ...shared,
        databaseHooks: { user: { create: { after: () => write('welcomes') } } },
        hooks: { after: createAuthMiddleware(() => write('audits')) },
        plugins: [
          session(() => write('visits'), shared),
          organization({ organizationHooks: { afterAddMember: () => write('seats') } }),
        ],
      });
      export const auth = makeAuth();`,
    'app/api/auth/[...all]/route.ts': `
      import { toNextJsHandler } from 'better-auth/next-js';
      import { auth } from '../../../../auth.ts';
      export const { POST } = toNextJsHandler(auth.handler);`,
    'server.tsx': `
      import express from 'express';
      import { toNodeHandler } from 'better-auth/node';
      import { createAuthClient } from 'better-auth/react';
      import { auth, makeAuth } from './auth.ts';
      const app = express();
      app.all('/node/*splat', toNodeHandler(auth));
      app.post('/web', (request) => auth.handler(request));
      app.get('/me', () => makeAuth().api.getSession());
      app.post('/join', () => auth.api.signUpEmail());
      app.post('/member', () => auth.api.addMember());
      const client = createAuthClient();
      export const Forgot = () => <button onClick={() => client.requestPasswordReset()} />;
      export const Join = () => <button onClick={() => client.signUp.email()} />;`,
  });
  const all = 'audits resets seats visits welcomes';
  expect(tables).toEqual({
    'POST /api/auth/*': all,
    'ALL /node/*': all,
    'POST /web': all,
    'GET /me': 'visits',
    'POST /join': 'audits welcomes',
    'POST /member': 'audits seats',
    'Forgot <button> onClick': 'audits resets',
    'Join <button> onClick': 'audits welcomes',
  });
  expect(JSON.stringify(graph)).toContain('auth.api.signUpEmail');
});

test('remix-auth runs the strategy that is named', async () => {
  const { tables } = await tablesOf({
    'server.ts': `
      import express from 'express';
      import { Authenticator } from 'remix-auth';
      import { FormStrategy } from 'remix-auth-form';
      import { GitHubStrategy } from 'remix-auth-github';
      import { write } from './db.ts';
      const authenticator = new Authenticator();
      authenticator.use(new FormStrategy(() => write('passwords')), 'password').use(new GitHubStrategy({}, () => write('accounts')));
      const app = express();
      app.post('/password', (request) => authenticator.authenticate('password', request));
      app.post('/github', (request) => authenticator.authenticate('github', request));
      app.post('/any', (request) => authenticator.authenticate(request.params.name, request));
      app.post('/out', (request) => authenticator.logout(request));`,
  });
  expect(tables).toEqual({
    'POST /password': 'passwords',
    'POST /github': 'accounts',
    'POST /any': 'accounts passwords',
    'POST /out': '',
  });
});

test("SvelteKit's locals.auth() reads the session", async () => {
  const { tables } = await tablesOf({
    'package.json': '{ "private": true, "devDependencies": { "@sveltejs/kit": "2.0.0" } }',
    'svelte.config.js': 'export default {};',
    'src/hooks.server.ts': `
      import { SvelteKitAuth } from '@auth/sveltekit';
      import { write } from '../db.ts';
      export const { handle } = SvelteKitAuth({ callbacks: { session: () => write('seen'), signIn: () => write('doors') } });`,
    'src/routes/me/+server.ts': `export const GET = async ({ locals }) => new Response(await locals.auth());`,
    'src/routes/open/+server.ts': `export const GET = async ({ locals }) => new Response(await locals.other());`,
  });
  expect(tables).toMatchObject({ 'GET /me': 'seen', 'GET /open': '' });
});
