import { expect, test } from 'vitest';
import { routesOf } from '../../support/routes.ts';
import { NEXT_PAGE, verdictsIn } from './web-support.ts';

test('Nuxt: the script of a page runs on the server, but not what it keeps for later', async () => {
  const page = (script: string, template = '<main />') =>
    `<script setup>${script}</script><template>${template}</template>`;
  const leave = `if (!useCookie('token').value) await navigateTo('/');`;
  const verdicts = await verdictsIn(['nuxt'], {
    'nuxt.config.ts': 'export default defineNuxtConfig({});',
    'server/api/hives.get.ts': `
      export default defineEventHandler((event) => { if (!getCookie(event, 'token')) throw createError({ statusCode: 401 }); return []; });`,
    'pages/leaves.vue': page(leave),
    'pages/fetches.vue': page(`const hives = await useRequestFetch()('/api/hives');`),
    'pages/catches.vue': page(`const { data } = await useAsyncData(() => $fetch('/api/hives'));`),
    'pages/mounts.vue': page(`onMounted(async () => { ${leave} });`),
    'pages/clicks.vue': page(`async function go() { ${leave} }`, '<button @click="go()" />'),
  });
  expect(verdicts).toEqual({
    'GET /api/hives': 'required',
    'GET /leaves': 'required',
    'GET /fetches': 'required',
    'GET /catches': 'none',
    'GET /mounts': 'none',
    'GET /clicks': 'none',
  });
});

test('Next.js: neither an effect nor a component of the pages router refuses', async () => {
  const client = (body: string) => `'use client';
    import { useEffect } from 'react';
    import { useSession } from 'next-auth/react';
    import { redirect } from 'next/navigation';
    export default function Page() { const { data } = useSession(); ${body} return null; }`;
  const verdicts = await verdictsIn(['next', 'next-auth', 'react', 'dressing'], {
    'app/now/page.tsx': client(`if (!data) redirect('/');`),
    'app/later/page.tsx': client(`useEffect(() => { if (!data) redirect('/'); });`),
    'pages/_app.tsx': `import { dress } from 'dressing'; export default dress(function App() { return null; });`,
    'pages/hives.tsx': NEXT_PAGE,
    'pages/combs.tsx': `export const getServerSideProps = () => ({ redirect: { destination: '/hives' } }); ${NEXT_PAGE}`,
    'pages/honey.tsx': `import { getToken } from 'next-auth/jwt';
      export const getServerSideProps = async ({ req }) => (await getToken({ req })) ? { props: {} } : { redirect: { destination: '/' } };
      ${NEXT_PAGE}`,
    'pages/api/kept.ts': `import { getToken } from 'next-auth/jwt';
      const tokens = new WeakMap();
      function tokenOf(req) { const kept = tokens.get(req); if (kept) return kept; const token = getToken({ req }); tokens.set(req, token); return token; }
      export default async function kept(req, res) { res.status((await tokenOf(req)) ? 200 : 401).end(); }`,
    'pages/api/trusted.ts': `import { getToken } from 'next-auth/jwt';
      export const trusted = new WeakMap();
      export default async function trusts(req, res) { res.status(trusted.get(req) || (await getToken({ req })) ? 200 : 401).end(); }`,
    'pages/api/seen.ts': `export const addresses = new WeakMap();
      export default function seen(req, res) { res.json(addresses.get(req)); }`,
    'pages/api/pass.ts': `import { encode } from 'next-auth/jwt';
      export default async function pass(req, res) { res.json(await encode({ token: {} })); }`,
  });
  expect(verdicts).toMatchObject({
    'GET /now': 'required',
    'GET /later': 'optional',
    'GET /hives': 'none',
    'GET /combs': 'none',
    'GET /honey': 'required',
    'ALL /api/kept': 'required',
    'ALL /api/trusted': 'unknown',
    'ALL /api/seen': 'none',
    'ALL /api/pass': 'none',
  });
});

test('React Router: a service in the context is not missing, and a form is sent below the basename', async () => {
  const head = `import { redirect } from 'react-router'; import { clock, keeper } from '../context.ts';`;
  const { graph } = await routesOf({
    'package.json': JSON.stringify({ dependencies: { '@react-router/dev': '*', 'react-router': '*' } }),
    'react-router.config.ts': `export default { basename: '/apiary/' };`,
    'app/routes.ts': `import { route } from '@react-router/dev/routes';
      export default [route('hours', 'routes/hours.ts'), route('hives', 'routes/hives.ts'), route('smoke', 'routes/smoke.tsx')];`,
    'app/context.ts': `import { createContext } from 'react-router';
      export const clock = createContext(), keeper = createContext(null);`,
    'app/routes/hours.ts': `${head}
      export function loader({ request, context }) {
        if (request.headers.get('cookie')) return redirect('/');
        return context.get(clock).hours;
      }`,
    'app/routes/hives.ts': `${head}
      export const middleware = [({ request, context }) => { if (request.headers.get('cookie')) context.set(keeper, { hives: [] }); }];
      export const loader = ({ context }) => context.get(keeper).hives;`,
    'app/routes/smoke.tsx': `import { useSubmit } from 'react-router'; import { writeFileSync } from 'node:fs';
      export function action() { writeFileSync('smoked', ''); }
      export default function Smoke() {
        const submit = useSubmit();
        return <>
          <a onClick={() => submit({}, { action: '/smoke', method: 'POST' })} />
          <b onClick={() => fetch('/smoke', { method: 'POST' })} />
        </>;
      }`,
  });
  const verdictOf = (label: string) => graph.entry_points.find((it) => it.label === label)?.authentication;
  expect([verdictOf('GET /apiary/hours'), verdictOf('GET /apiary/hives')]).toEqual(['optional', 'required']);
  const write = graph.final_outcomes.find((it) => it.table_or_target === 'smoked');
  const writing = graph.entry_points.filter(({ id }) =>
    graph.pathways.some((it) => it.entry_point === id && it.final_outcome === write?.id),
  );
  expect(writing.map(({ label }) => label).sort()).toEqual(['POST /apiary/smoke', 'Smoke <a> onClick']);
});

test('a wrapper that takes a path apart at its slashes still sends it', async () => {
  const { graph } = await routesOf({
    'package.json': JSON.stringify({ dependencies: { next: '*' } }),
    'app/api/hives/[id]/route.ts': `import { rmSync } from 'node:fs'; export function DELETE() { rmSync('hive'); }`,
    'app/page.tsx': `
      function send(path, params) {
        const parts = path.split('/');
        parts.forEach((part, index) => { if (part.startsWith(':')) parts[index] = params[part.slice(1)]; });
        return fetch(parts.join('/'), { method: 'DELETE' });
      }
      export default function Page({ id }) {
        return <>
          <a onClick={() => send('/api/hives/:id', { id })} />
          <b onClick={() => fetch('/api/hives/1'.split('/').join('-'), { method: 'DELETE' })} />
        </>;
      }`,
  });
  const removal = graph.final_outcomes.find((it) => it.table_or_target === 'hive');
  const removing = graph.entry_points.filter(({ id }) =>
    graph.pathways.some((it) => it.entry_point === id && it.final_outcome === removal?.id),
  );
  expect(removing.map(({ label }) => label).sort()).toEqual(['DELETE /api/hives/:id', 'Page <a> onClick']);
});

test('sending the signed-in away from a `try` refuses nobody, and involved settings do not stop a proof', async () => {
  const head = `import { admit, mode } from '../../gate.ts';`;
  const numbers = Array.from({ length: 20 }, (_, index) => index);
  const flags = (letter: string) =>
    numbers.map((it) => `const ${letter}${it} = !!process.env.${letter}${it};`).join('');
  const verdicts = await verdictsIn(['next'], {
    'gate.ts': `
      export function admit(request) { if (!request.headers.get('cookie')) throw new Error('Who?'); }
      function pick() { ${flags('a')} ${flags('b')} return ${numbers.map((it) => `(a${it} && b${it})`).join(' || ')}; }
      export const mode = pick();`,
    'app/start/route.ts': `${head} export async function GET(request) {
      try { await admit(request); return Response.redirect('/'); } catch {}
      return Response.redirect('https://provider.example');
    }`,
    'app/hives/route.ts': `${head} export function GET(request) {
      try { admit(request); return Response.json([]); } catch {}
      return Response.redirect('/start');
    }`,
    'app/honey/route.ts': `${head} export function GET(request) {
      if (mode) console.log('busy');
      admit(request);
      return Response.json([]);
    }`,
  });
  expect(verdicts).toEqual({ 'GET /start': 'optional', 'GET /hives': 'required', 'GET /honey': 'required' });
});
