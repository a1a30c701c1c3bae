import { expect, test } from 'vitest';
import { verdictsIn } from './web-support.ts';

test('SvelteKit: hooks come first, and a layout guards only the loads that wait for it', async () => {
  const view = '<main></main>';
  const verdicts = await verdictsIn(['@sveltejs/kit', 'svelte'], {
    'svelte.config.js': 'export default {};',
    'src/hooks.server.ts': `
      import { redirect } from '@sveltejs/kit';
      import { building } from '$app/environment';
      import { sequence } from '@sveltejs/kit/hooks';
      const identify = ({ event, resolve }) => { event.locals.keeper = event.cookies.get('session'); return resolve(event); };
      const fence = ({ event, resolve }) => {
        if (building) return resolve(event);
        if (event.url.pathname.startsWith('/honey') && !event.locals.keeper) redirect(303, '/');
        if (event.route.id?.startsWith('/(inner)') && !event.locals.keeper) redirect(303, '/');
        return resolve(event);
      };
      export const handle = sequence(identify, fence);`,
    'src/routes/+page.svelte': view,
    'src/routes/honey/+page.svelte': view,
    'src/routes/moved/+page.svelte': view,
    'src/routes/moved/+page.js': `
      import { redirect } from '@sveltejs/kit';
      /** @type {import('./$types').PageLoad} */
      export function load() { redirect(307, '/'); }`,
    'src/routes/(inner)/wax/+page.svelte': view,
    'src/routes/hives/+layout.server.ts': `
      import { error } from '@sveltejs/kit';
      export const load = ({ locals }) => { if (!locals.keeper) error(401); return {}; };`,
    'src/routes/hives/+page.svelte': view,
    'src/routes/hives/eager/+page.server.ts': 'export const load = () => ({ bees: 1 });',
    'src/routes/hives/patient/+page.server.ts': `export const load = async ({ parent }) => { await parent(); return { bees: 1 }; };`,
    'src/routes/hives/new/+page.server.ts': `
      import { fail } from '@sveltejs/kit';
      export const actions = { add: ({ locals }) => (locals.keeper ? {} : fail(401)), count: () => ({}) };`,
    'src/routes/api/+server.ts': `
      import { json } from '@sveltejs/kit';
      export const GET = ({ locals }) => json({ keeper: locals.keeper });
      export const PUT = ({ locals }) => (locals.keeper ? json({}) : json({}, { status: 403 }));`,
    'src/lib/bees.remote.ts': `
      import { error } from '@sveltejs/kit';
      import { command, getRequestEvent, query } from '$app/server';
      export const swarm = command('unchecked', () => { if (!getRequestEvent().locals.keeper) error(401); });
      export const buzz = query(() => 1);`,
  });
  expect(verdicts).toMatchObject({
    'GET /': 'optional',
    'GET /honey': 'required',
    'GET /moved': 'optional',
    'GET /wax': 'required',
    'GET /hives': 'required',
    'GET /hives/eager': 'unknown',
    'GET /hives/patient': 'required',
    'POST /hives/new?/add': 'required',
    'POST /hives/new?/count': 'optional',
    'GET /api': 'optional',
    'PUT /api': 'required',
    swarm: 'required',
  });
  expect(verdicts.buzz).not.toBe('required');
});

test('Nuxt: server middleware, sessions and the route middleware of pages', async () => {
  const page = (middleware: string) =>
    `<script setup>definePageMeta({ middleware: '${middleware}' });</script><template><main /></template>`;
  const handler = (body: string) => `export default defineEventHandler(async (event) => { ${body} });`;
  const verdicts = await verdictsIn(['nuxt', 'nuxt-auth-utils'], {
    'nuxt.config.ts': `export default defineNuxtConfig({ modules: ['nuxt-auth-utils'] });`,
    'server/middleware/cellar.ts': handler(`
      if (event.path.startsWith('/api/cellar') && !getHeader(event, 'authorization')) throw createError({ statusCode: 401 });`),
    'server/api/cellar/casks.get.ts': handler('return [];'),
    'platform.d.ts': 'declare class TextEncoder { encode(text: string): Uint8Array; }',
    'server/api/safe.get.ts': `import { timingSafeEqual } from 'node:crypto'; ${handler(`
      const given = new TextEncoder().encode(getHeader(event, 'authorization') || '');
      if (!timingSafeEqual(given, useRuntimeConfig().key)) throw createError({ statusCode: 401 });`)}`,
    'server/api/hours.get.ts': handler('return [];'),
    'server/api/orders.get.ts': handler('await requireUserSession(event); return [];'),
    'server/api/basket.get.ts': handler('return (await getUserSession(event)).user ?? null;'),
    'server/api/bill.get.ts': handler(`
      const session = await useSession(event, {});
      if (!session.data.guest) return createError({ statusCode: 401 });
      return {};`),
    'server/api/tab.get.ts': handler(`
      if (!getCookie(event, 'session')) { setResponseStatus(event, 401); return 'No'; }
      return {};`),
    'server/routes/door.get.ts': handler(
      `if (!getCookie(event, 'session')) return sendRedirect(event, '/'); return {};`,
    ),
    'app/middleware/members.ts': `export default defineNuxtRouteMiddleware(() => { if (!useUserSession().loggedIn.value) return navigateTo('/'); });`,
    'app/middleware/guests.ts': `export default defineNuxtRouteMiddleware(() => { if (useUserSession().loggedIn.value) return navigateTo('/'); });`,
    'app/middleware/cookie.ts': `export default defineNuxtRouteMiddleware(() => (useCookie('token').value ? true : abortNavigation()));`,
    'app/middleware/browser.ts': `
      export default defineNuxtRouteMiddleware(() => {
        if (import.meta.server) return;
        if (!useCookie('token').value) return navigateTo('/');
      });`,
    'app/middleware/asks.ts': `
      export default defineNuxtRouteMiddleware(async () => {
        try { await useRequestFetch()('/api/orders'); } catch { return '/'; }
      });`,
    'app/pages/club.vue': page('members'),
    'app/pages/join.vue': page('guests'),
    'app/pages/vault.vue': page('cookie'),
    'app/pages/porch.vue': page('browser'),
    'app/pages/orders.vue': page('asks'),
  });
  expect(verdicts).toEqual({
    'GET /api/cellar/casks': 'required',
    'GET /api/safe': 'required',
    'GET /api/hours': 'none',
    'GET /api/orders': 'required',
    'GET /api/basket': 'optional',
    'GET /api/bill': 'required',
    'GET /api/tab': 'required',
    'GET /door': 'required',
    'GET /club': 'required',
    'GET /join': 'optional',
    'GET /vault': 'required',
    'GET /porch': 'none',
    'GET /orders': 'required',
  });
});

test('React Router: sessions, cookies, middleware and the loaders of layouts', async () => {
  const page = 'export default function Page() { return null; }';
  const head = `import { data, redirect } from 'react-router'; import { authenticator, badge, riderOf, riders } from '../session.ts';`;
  const verdicts = await verdictsIn(['@react-router/dev'], {
    'app/root.tsx': page,
    'app/routes.ts': `import { flatRoutes } from '@react-router/fs-routes'; export default flatRoutes();`,
    'app/session.ts': `
      import { createContext, createCookie, createCookieSessionStorage } from 'react-router';
      import { Authenticator } from 'remix-auth';
      const { getSession } = createCookieSessionStorage({});
      export const badge = createCookie('badge');
      export const riders = createContext(null);
      export const authenticator = new Authenticator();
      export const riderOf = async (request) => (await getSession(request.headers.get('Cookie'))).get('rider');`,
    'app/routes/tack.tsx': `${head}
      export const loader = async ({ request }) => ({ rider: await riderOf(request) });
      export async function action({ request }) { if (!(await riderOf(request))) throw redirect('/'); return {}; }`,
    'app/routes/feed.tsx': `${head}
      export const loader = async ({ request }) => ((await badge.parse(request.headers.get('cookie'))) ? {} : data({}, 401));
      export const action = async () => redirect('/');`,
    'app/routes/club.tsx': `${head}
      export const loader = ({ request }) => authenticator.isAuthenticated(request, { failureRedirect: '/' });
      export const action = ({ request }) => authenticator.isAuthenticated(request, { successRedirect: '/' });
      ${page}`,
    'app/routes/enter.tsx': `${head}
      export async function loader({ request }) {
        const profile = await authenticator.authenticate('github', request);
        if (await riderOf(request)) { await fetch('https://links.example'); return redirect('/linked'); }
        await fetch('https://sessions.example');
        return redirect(profile.isNew ? '/welcome' : '/');
      }
      export async function action({ request }) {
        if (await riderOf(request)) { await fetch('https://links.example'); return redirect('/linked'); }
        return redirect('/enter');
      }`,
    'app/routes/club.rules.tsx': page,
    'app/routes/club.dues.tsx': `export const loader = () => ({}); ${page}`,
    'app/routes/_yard.tsx': `${head}
      export const middleware = [async ({ request, context }) => { context.set(riders, await riderOf(request)); }];`,
    'app/routes/_yard.gate.tsx': `${head} export const loader = ({ context }) => context.get(riders);`,
    'app/routes/_yard.stall.tsx': `${head}
      export const middleware = [({ context }, next) => { if (!context.get(riders)) throw redirect('/'); return next(); }];
      export const loader = () => ({});`,
  });
  expect(verdicts).toEqual({
    'GET /tack': 'optional',
    'POST /tack': 'required',
    'GET /feed': 'required',
    'POST /feed': 'none',
    'GET /club': 'required',
    'POST /club': 'optional',
    'GET /enter': 'optional',
    'POST /enter': 'required',
    'GET /club/rules': 'required',
    // A client may ask for its data alone.
    'GET /club/dues': 'unknown',
    'GET /gate': 'optional',
    'GET /stall': 'required',
    'GET /': 'none',
  });
});

test('TanStack Start: middleware and `beforeLoad` hand on a context', async () => {
  const route = (id: string, options: string) => `
    import { createFileRoute, redirect } from '@tanstack/react-router';
    import { QueryClient, queryOptions } from '@tanstack/react-query';
    import { admit, dig, whoIs } from '../functions.ts';
    export const Route = createFileRoute('${id}')(${options});`;
  const verdicts = await verdictsIn(['@tanstack/react-start'], {
    'src/functions.ts': `
      import { createMiddleware, createServerFn } from '@tanstack/react-start';
      import { getCookie } from '@tanstack/react-start/server';
      const identify = createMiddleware().server(({ next }) => next({ context: { who: getCookie('session') } }));
      export const admit = createMiddleware().middleware([identify]).server(({ context, next }) => {
        if (!context.who) throw new Error('No');
        return next();
      });
      export const whoIs = createServerFn().middleware([identify]).handler(({ context }) => context.who);
      export const dig = createServerFn().middleware([admit]).inputValidator((it) => it).handler(() => 1);
      export const weather = createServerFn().inputValidator((it) => it).handler(() => 1);`,
    'src/routes/__root.tsx': `
      import { createRootRoute } from '@tanstack/react-router';
      import { whoIs } from '../functions.ts';
      export const Route = createRootRoute({ beforeLoad: async () => ({ gardener: await whoIs() }) });`,
    'src/routes/index.tsx': route('/', '{ component: () => null }'),
    'src/routes/_shed.tsx': route(
      '/_shed',
      `{ beforeLoad: ({ context }) => { if (!context.gardener) throw redirect({ to: '/' }); } }`,
    ),
    'src/routes/_shed.tools.tsx': route('/_shed/tools', '{ loader: () => 1, component: () => null }'),
    'src/routes/barn.tsx': route(
      '/barn',
      `{
      async beforeLoad() {
        if (!(await new QueryClient().fetchQuery(queryOptions({ queryFn: () => whoIs() })))) throw redirect({ to: '/' });
      },
      component: () => null }`,
    ),
    'src/routes/beds.tsx': route('/beds', '{ loader: () => dig(), component: () => null }'),
    'src/routes/seeds.ts': route(
      '/seeds',
      `{ server: { middleware: [admit], handlers: { GET: () => new Response('') } } }`,
    ),
    'src/routes/rain.ts': route('/rain', `{ server: { handlers: { GET: () => new Response('') } } }`),
  });
  expect(verdicts).toEqual({
    whoIs: 'optional',
    dig: 'required',
    weather: 'none',
    'GET /': 'optional',
    'GET /tools': 'required',
    'GET /barn': 'required',
    'GET /beds': 'required',
    'GET /seeds': 'required',
    'GET /rain': 'none',
  });
});

test('Astro: middleware, pages, endpoints and actions share their locals', async () => {
  const verdicts = await verdictsIn(['astro'], {
    'src/middleware.ts': `
      import { defineMiddleware } from 'astro:middleware';
      export const onRequest = defineMiddleware((context, next) => {
        context.locals.warden = context.cookies.get('session')?.value ?? null;
        return context.url.pathname === '/office' && !context.locals.warden ? context.redirect('/') : next();
      });`,
    'src/pages/index.astro': '<p>Zoo</p>',
    'src/pages/office.astro': '<p>Office</p>',
    'src/pages/keys.astro': `---\nif (Astro.locals.warden === null) return Astro.redirect('/');\n---\n<p>Keys</p>`,
    'src/pages/pens.ts': `
      export const GET = () => new Response('');
      export const PUT = ({ locals }) => new Response('', { status: locals.warden ? 200 : 401 });`,
    'src/actions/index.ts': `
      import { ActionError, defineAction } from 'astro:actions';
      export const server = {
        feed: defineAction({ handler(input, { locals }) { if (!locals.warden) throw new ActionError({ code: 'UNAUTHORIZED' }); } }),
        look: defineAction({ handler: () => 1 }),
      };`,
  });
  expect(verdicts).toEqual({
    'GET /': 'optional',
    'GET /office': 'required',
    'GET /keys': 'required',
    'GET /pens': 'optional',
    'PUT /pens': 'required',
    'POST /_actions/feed': 'required',
    'POST /_actions/look': 'optional',
  });
});
