import { expect, test } from 'vitest';
import { NEXT_PAGE, NEXT_ROUTE, verdictsIn } from './web-support.ts';

/** Several applications, each under its own folder and with its name as its base path. */
function applications(all: Record<string, Record<string, string>>) {
  const files = Object.entries(all).flatMap(([name, own]) =>
    Object.entries({
      'package.json': `{ "name": "${name}", "dependencies": { "next": "*" } }`,
      'next.config.js': `export default {};`,
      [`app/${name}/in/page.tsx`]: NEXT_PAGE,
      [`app/${name}/out/page.tsx`]: NEXT_PAGE,
      ...own,
    }).map(([path, text]) => [`${name}/${path}`, text]),
  );
  return Object.fromEntries(files);
}

test("a library's middleware lets through what its options and callbacks say", async () => {
  const authJs = (options: string) => `import NextAuth from 'next-auth'; export const { auth } = NextAuth(${options});`;
  const withAuth = (args: string) =>
    `import { withAuth } from 'next-auth/middleware'; export default withAuth(${args});`;
  const reexport = `export { auth as middleware } from './auth.ts';`;
  const verdicts = await verdictsIn(
    [],
    applications({
      plain: {
        'middleware.ts': `export { default } from 'next-auth/middleware';`,
        'app/api/auth/x/route.ts': NEXT_ROUTE,
      },
      pages: { 'middleware.ts': withAuth(`{ pages: { signIn: '/pages/out' } }`) },
      asks: {
        'middleware.ts': withAuth(
          `() => {}, { callbacks: { authorized: ({ req, token }) => req.nextUrl.pathname === '/asks/out' || !!token } }`,
        ),
      },
      bare: { 'auth.ts': authJs('{}'), 'middleware.ts': reexport },
      five: {
        'auth.ts': authJs(`{ pages: { signIn: '/five/out' }, callbacks: { authorized: ({ auth }) => !!auth?.user } }`),
        'middleware.ts': reexport,
      },
      wraps: {
        // A false from the callback counts for nothing once there is a function to run.
        'auth.ts': authJs('{ callbacks: { authorized: ({ auth }) => !!auth } }'),
        'middleware.ts': `
          import { auth } from './auth.ts';
          export default auth((req) => { if (!req.auth && req.nextUrl.pathname.endsWith('/in')) return Response.redirect('/'); });`,
      },
      clerk: {
        'middleware.ts': `
          import { clerkMiddleware, createRouteMatcher } from '@clerk/nextjs/server';
          const isOpen = createRouteMatcher(['/', '/clerk/out(.*)']);
          export default clerkMiddleware(async (auth, request) => { if (!isOpen(request)) await auth.protect(); });`,
      },
      older: {
        'middleware.ts': `import { authMiddleware } from '@clerk/nextjs'; export default authMiddleware({ publicRoutes: ['/older/out'] });`,
      },
      idle: {
        'middleware.ts': `import { clerkMiddleware } from '@clerk/nextjs/server'; export default clerkMiddleware();`,
      },
      workos: {
        'middleware.ts': `
          import { authkitMiddleware } from '@workos-inc/authkit-nextjs';
          export default authkitMiddleware({ middlewareAuth: { enabled: true, unauthenticatedPaths: ['/workos/out'] } });`,
      },
    }),
  );
  const labels = (wanted: string) => Object.keys(verdicts).filter((label) => verdicts[label] === wanted);
  expect(labels('unknown')).toEqual([]);
  expect(labels('required').sort()).toEqual(
    ['asks/in', 'clerk/in', 'five/in', 'older/in', 'pages/in', 'plain/in', 'plain/out', 'workos/in', 'wraps/in'].map(
      (it) => `GET /${it}`,
    ),
  );
});

test('a session that a handler reads is missing, and only a test of it refuses', async () => {
  const readers: Record<string, [string, string]> = {
    four: [`import { getServerSession } from 'next-auth';`, 'await getServerSession({})'],
    five: [`import NextAuth from 'next-auth'; const { auth } = NextAuth({});`, '(await auth())?.user'],
    token: [`import { getToken } from 'next-auth/jwt';`, 'await getToken({ req })'],
    better: [
      `import { betterAuth } from 'better-auth'; const auth = betterAuth({});`,
      'await auth.api.getSession(req)',
    ],
    cookie: [`import { getSessionCookie } from 'better-auth/cookies';`, 'getSessionCookie(req)'],
    clerk: [`import { auth } from '@clerk/nextjs/server';`, '(await auth()).userId'],
    supabase: [
      `import { createServerClient } from '@supabase/ssr';`,
      '(await createServerClient().auth.getUser()).data.user',
    ],
    claims: [
      `import { createServerClient } from '@supabase/ssr';`,
      '(await createServerClient().auth.getClaims()).data?.claims',
    ],
    iron: [`import { getIronSession } from 'iron-session';`, '(await getIronSession(req, {})).isLoggedIn'],
    lucia: [
      `import { Lucia } from 'lucia'; const lucia = new Lucia();`,
      `(await lucia.validateSession(req.cookies.get(lucia.sessionCookieName)?.value ?? '')).user`,
    ],
    auth0: [`import { Auth0Client } from '@auth0/nextjs-auth0/server';`, 'await new Auth0Client().getSession()'],
    kinde: [
      `import { getKindeServerSession } from '@kinde-oss/kinde-auth-nextjs/server';`,
      'await getKindeServerSession().getUser()',
    ],
    workos: [`import { withAuth } from '@workos-inc/authkit-nextjs';`, '(await withAuth()).user'],
  };
  const routes = Object.entries(readers).map(([name, [head, user]]) => [
    `app/${name}/route.ts`,
    `${head}
    export async function GET(req) { return Response.json({ user: ${user} }); }
    export async function PUT(req) { const user = ${user}; if (!user) return new Response(null, { status: 401 }); return Response.json({}); }`,
  ]);
  const verdicts = await verdictsIn(['next'], {
    ...Object.fromEntries(routes),
    'app/back/route.ts': `
      import { createServerClient } from '@supabase/ssr';
      export async function GET(req) {
        const { auth } = createServerClient();
        await auth.exchangeCodeForSession(req.nextUrl.searchParams.get('code'));
        return new Response(null, { status: (await auth.getUser()).data.user ? 200 : 401 });
      }`,
    'app/own/route.ts': `import NextAuth from 'next-auth'; export const { GET } = NextAuth({}).handlers;`,
    'app/api/route.ts': `
      import { betterAuth } from 'better-auth';
      const auth = betterAuth({});
      export const POST = async (req) => Response.json(await auth.api.signInEmail({ body: await req.json() }));
      export const PUT = async ({ headers }) => Response.json(await auth.api.changePassword({ headers }));`,
  });
  const each = Object.keys(readers).flatMap((name) => [
    [`GET /${name}`, 'optional'],
    [`PUT /${name}`, 'required'],
  ]);
  expect(verdicts).toEqual({
    ...Object.fromEntries(each),
    'GET /back': 'none',
    'GET /own': 'none',
    'POST /api': 'none',
    'PUT /api': 'required',
  });
});
