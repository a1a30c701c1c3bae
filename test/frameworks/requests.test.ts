import { expect, test } from 'vitest';
import { buttons, requestsOf, serverWith } from '../support/requests.ts';

const SERVER = serverWith(
  'GET /api/kilns',
  'POST /api/kilns',
  'GET /api/kilns/:id',
  'GET /api/kilns/hot',
  'PUT /api/kilns/:id',
  'DELETE /api/kilns/:id',
  'POST /api/glazes',
  'DELETE /api/glazes/:id',
  'POST /api/chat',
  'POST /bare',
  'GET /*',
);

/** Each case is what a button does, and what it must reach. */
async function expectClicks(files: Record<string, string>, head: string, cases: Record<string, [string, string]>) {
  const pick = (at: number) =>
    Object.fromEntries(Object.entries(cases).map(([name, parts]) => [name, parts[at] ?? '']));
  const found = await requestsOf({ 'server.ts': SERVER, ...files, 'ui.tsx': `${head}\n${buttons(pick(0))}` });
  expect(found.clicks).toEqual(pick(1));
  return found;
}

test('a URL reaches the most specific route of its method, and only on the own origin', async () => {
  const { unrouted } = await expectClicks(
    { 'vite.config.ts': `export default { server: { proxy: { '/api/legacy': 'http://localhost:9000' } } };` },
    `import axios from 'axios'; import ky from 'ky'; import { $fetch } from 'ofetch';
     const http = axios.create({ baseURL: '/api' }); const far = axios.create({ baseURL: 'https://far.example/api' });
     const small = ky.create({ prefixUrl: '/api' });`,
    {
      Plain: [`fetch('/api/kilns?page=2')`, 'GET /api/kilns'],
      Post: [`fetch('/api/kilns', { method: 'post' })`, 'POST /api/kilns'],
      Hole: ['fetch(`/api/kilns/${id}`)', 'GET /api/kilns/:id'],
      Specific: [`fetch('/api/kilns/hot')`, 'GET /api/kilns/hot'],
      Query: ['fetch(`/api/kilns${id}`)', 'GET /api/kilns'],
      Either: [
        "fetch(id ? `/api/kilns/${id}` : '/api/kilns', { method: id ? 'PUT' : 'POST' })",
        'POST /api/kilns, PUT /api/kilns/:id',
      ],
      Built: [`fetch(new Request(new URL('/api/glazes', location.href), { method: 'POST' }))`, 'POST /api/glazes'],
      Again: [`let url = new URL('/api/kilns', location.href); url = new URL(url, url);; fetch(url)`, 'GET /api/kilns'],
      Grown: ["let url = '/api/glazes'; url += `/${id}`;; fetch(url, { method: 'DELETE' })", 'DELETE /api/glazes/:id'],
      Origin: ['fetch(`${window.location.origin}/api/kilns`)', 'GET /api/kilns'],
      Local: [`fetch('http://localhost:3000/api/kilns')`, 'GET /api/kilns'],
      Setting: ['fetch(`${import.meta.env.VITE_API_URL}/kilns`)', 'GET /api/kilns'],
      Prefixed: [`navigator.sendBeacon('/api/bare')`, 'outside /api/bare'],
      Stream: [`new EventSource('/api/kilns/hot')`, 'GET /api/kilns/hot'],
      Instance: ['http.delete(`/glazes/${id}`)', 'DELETE /api/glazes/:id'],
      Config: [`axios({ url: '/api/glazes', method: 'POST' })`, 'POST /api/glazes'],
      Ky: [`small.post('glazes')`, 'POST /api/glazes'],
      Ofetch: [`$fetch('/glazes', { method: 'POST', baseURL: '/api' })`, 'POST /api/glazes'],
      Far: [`far.post('/glazes')`, 'outside far.example'],
      Host: [`fetch('https://far.example/api/kilns')`, 'outside far.example'],
      Model: [`fetch('http://localhost:11434/api/chat', { method: 'POST' })`, 'outside localhost:11434'],
      Partner: ['fetch(`${process.env.PARTNER_URL}/api/kilns`)', 'outside'],
      Default: ["fetch(`${process.env.API_URL ?? 'https://far.example'}/api/kilns`)", 'outside far.example'],
      Unknown: ['fetch(id)', 'outside'],
      Typo: [`fetch('/api/klins')`, 'outside /api/klins'],
      Method: [`fetch('/api/glazes', { method: 'PATCH' })`, 'outside /api/glazes'],
      File: [`fetch('/api/schema.json')`, 'outside /api/schema.json'],
      Proxied: [`fetch('/api/legacy/orders')`, 'outside /api/legacy/orders'],
      Elsewhere: [`fetch('/metrics')`, 'outside /metrics'],
    },
  );
  expect(unrouted).toEqual(['GET /api/klins', 'PATCH /api/glazes', 'POST /api/bare']);
});

test('each caller of a shared wrapper reaches only its own route', async () => {
  const { unrouted } = await expectClicks(
    {
      'api.ts': `
        const BASE = '/api';
        export async function request(method, path, options = {}) {
          const init = { method, ...options };
          return fetch(path.startsWith('http') ? path : BASE + path, init);
        }
        export const send = ({ path, method = 'POST' }) => request(method, path);
        export const removeKiln = (id) => request('DELETE', '/kilns/' + id);
        class Client {
          constructor(base) { this.base = base; }
          post(path) { return this.run(path, { method: 'POST' }); }
          get(path) { return this.run(path); }
          run(path, options) { return fetch(new URL(this.base + path, location.origin).toString(), { method: 'GET', ...options }); }
        }
        export const client = new Client('/api');
        const endpoint = (url) => ({ get: () => call(url, 'GET'), post: () => call(url, 'POST'), delete: () => call(url, 'DELETE') });
        function call(url, method) { return fetch(url, { method }); }
        export function useApi() {
          const resource = (name) => Object.assign((id) => ({ ...endpoint(\`\${BASE}/\${name}/\${id}\`) }), endpoint([BASE, name].join('/')));
          return { kilns: resource('kilns'), glazes: resource('glazes') };
        }
        export const load = (url) => fetch(url);`,
    },
    `import { request, send, removeKiln, client, useApi, load } from './api';`,
    {
      List: [`request('GET', '/kilns')`, 'GET /api/kilns'],
      Add: [`request('POST', '/glazes')`, 'POST /api/glazes'],
      Remove: ['removeKiln(id)', 'DELETE /api/kilns/:id'],
      Usual: [`send({ path: '/kilns' })`, 'POST /api/kilns'],
      Given: [`send({ path: '/kilns/' + id, method: 'PUT' })`, 'PUT /api/kilns/:id'],
      ClassPost: [`client.post('/kilns')`, 'POST /api/kilns'],
      ClassGet: [`client.get('/kilns')`, 'GET /api/kilns'],
      Typo: [`client.post('/glaze')`, 'outside /api/glaze'],
      Builder: ['const api = useApi();; api.glazes(id).delete()', 'DELETE /api/glazes/:id'],
      Collection: ['const api = useApi();; api.kilns.post()', 'POST /api/kilns'],
      Own: [`load('/api/kilns/hot')`, 'GET /api/kilns/hot'],
      Far: [`load('https://far.example/x')`, 'outside far.example'],
      Unknown: ['load(id)', 'outside'],
    },
  );
  expect(unrouted).toEqual(['POST /api/glaze']);
});

test('a mutation runs where it is set off, and a key reaches its fetcher', async () => {
  const { graph } = await expectClicks(
    {
      'store.ts': `
        import { createApi, fetchBaseQuery } from '@reduxjs/toolkit/query/react';
        const base = createApi({ baseQuery: fetchBaseQuery({ baseUrl: '/api' }), endpoints: (b) => ({ kilns: b.query({ query: () => 'kilns' }) }) });
        const more = base.injectEndpoints({ endpoints: (b) => ({
          dropGlaze: b.mutation({ query: (id) => ({ url: \`glazes/\${id}\`, method: 'DELETE' }) }),
          addGlaze: b.mutation({ query: (body) => ({ url: 'glazes', method: 'POST', body }) }),
        }) });
        export const { useDropGlazeMutation, useLazyKilnsQuery } = more;`,
    },
    `import { useMutation, useQuery } from '@tanstack/react-query'; import useSWRMutation from 'swr/mutation';
     import { useDropGlazeMutation, useLazyKilnsQuery } from './store';
     import { useChat } from '@ai-sdk/react'; import { hc } from 'hono/client'; import { treaty } from '@elysiajs/eden';
     const post = (url) => fetch(url, { method: 'POST' }); const get = (url) => fetch(url);
     const hono = hc('https://own.example/'); const eden = treaty('localhost:3000');`,
    {
      Mutate: [`const m = useMutation({ mutationFn: () => post('/api/kilns') });; m.mutate()`, 'POST /api/kilns'],
      Passes: [
        `const { mutateAsync: go } = useMutation({ mutationFn: post, onSuccess: () => get('/api/kilns') });; go('/api/glazes')`,
        'GET /api/kilns, POST /api/glazes',
      ],
      Resets: [`const m = useMutation({ mutationFn: () => post('/api/kilns') });; m.reset()`, ''],
      Again: [`const q = useQuery({ queryFn: () => get('/api/kilns') });; q.refetch()`, 'GET /api/kilns'],
      Trigger: [`const { trigger } = useSWRMutation('/api/glazes', post);; trigger()`, 'POST /api/glazes'],
      Endpoint: ['const [drop] = useDropGlazeMutation();; drop(id)', 'DELETE /api/glazes/:id'],
      Lazy: ['const [load] = useLazyKilnsQuery();; load()', 'GET /api/kilns'],
      Chat: ['const { sendMessage } = useChat();; sendMessage(id)', 'POST /api/chat'],
      Hono: [`hono.api.kilns[':id'].$put({ param: { id } })`, 'PUT /api/kilns/:id'],
      Eden: ['eden.api.glazes({ id }).delete()', 'DELETE /api/glazes/:id'],
    },
  );
  expect(graph.final_outcomes.filter(({ category }) => category === 'external_call')).toEqual([]);
});

test('tRPC clients name a procedure by their members, however deep', async () => {
  await expectClicks(
    {
      'router.ts': `
        import { initTRPC } from '@trpc/server'; import { createHTTPServer } from '@trpc/server/adapters/standalone'; import { Pool } from 'pg';
        const t = initTRPC.create(); const db = new Pool();
        const write = () => db.query('DELETE FROM pots');
        export const router = t.router({ fire: t.procedure.mutation(write), list: t.procedure.query(write), a: { b: { c: { d: { fire: t.procedure.mutation(write) } } } } });
        createHTTPServer({ router });
        export const caller = t.createCallerFactory(router)({});`,
    },
    `import { createTRPCClient } from '@trpc/client'; import { createTRPCReact } from '@trpc/react-query';
     import { createTRPCContext } from '@trpc/tanstack-react-query'; import { useMutation } from '@tanstack/react-query';
     import { caller } from './router'; import { other } from 'other';
     const plain = createTRPCClient({}); const api = createTRPCReact(); const { useTRPC } = createTRPCContext();`,
    {
      Vanilla: ['plain.fire.mutate()', 'POST /fire'],
      Deep: ['const m = api.a.b.c.d.fire.useMutation();; m.mutate()', 'POST /a.b.c.d.fire'],
      Renamed: ['const { mutateAsync: go } = api.fire.useMutation();; go()', 'POST /fire'],
      Options: [
        'const trpc = useTRPC(); const m = useMutation({ ...trpc.fire.mutationOptions() });; m.mutate()',
        'POST /fire',
      ],
      Utils: ['const utils = api.useUtils();; utils.list.fetch()', 'GET /list'],
      Server: ['caller.fire()', 'POST /fire'],
      Resets: ['const m = api.fire.useMutation();; m.reset()', ''],
      Twin: ['other.fire.mutate()', ''],
    },
  );
});

test('a form is an entry point of its own, and the page that shows it gains nothing', async () => {
  const { clicks, routes } = await requestsOf({
    'server.tsx': `${serverWith('POST /join', 'POST /leave/:id', 'POST /archive')}
      const Join = () => <form method="post" />;
      const Leave = ({ id }) => <form method="POST" action={\`/leave/\${id}\`} />;
      const Archive = () => <button formAction="/archive" />;
      const Search = () => <form />;
      const Far = () => <form method="post" action="https://far.example/join" />;
      app.get('/join', (req, res) => res.send(<><Join /><Leave id={req.id} /><Archive /><Search /><Far /></>));
      app.post('/twice', async () => { await fetch('http://localhost:3000/archive', { method: 'POST' }); await fetch('/twice', { method: 'POST' }); });
      app.post('/near', (req) => fetch(new URL('/archive', req.url), { method: 'POST' }));
      app.post('/hook', (req) => fetch(new URL('/archive', req.body.url), { method: 'POST' }));
      app.post('/mirror', (req) => fetch(\`\${req.upstream}/archive\`, { method: 'POST' }));`,
  });
  expect(clicks).toEqual({ Join: 'POST /join', Leave: 'POST /leave/:id', Archive: 'POST /archive' });
  expect(routes).toMatchObject({
    'GET /join': '',
    'POST /twice': 'POST /archive',
    'POST /near': 'POST /archive',
    'POST /hook': 'outside /archive',
    'POST /mirror': 'outside',
  });
});

test('server actions are reached through hooks, and their page does not run them', async () => {
  const { clicks, graph } = await requestsOf({
    'package.json': '{ "dependencies": { "next": "16.0.0" } }',
    'app/actions.ts': `'use server';
      import { Pool } from 'pg'; import { createSafeActionClient } from 'next-safe-action';
      const db = new Pool();
      export async function wedge() { await db.query('DELETE FROM clay'); }
      export async function trim() { await db.query('DELETE FROM feet'); }
      export const fire = createSafeActionClient().inputSchema({}).action(async () => db.query('DELETE FROM pots'));`,
    'app/page.tsx': `'use client';
      import { useActionState } from 'react'; import { useAction } from 'next-safe-action/hooks'; import debounce from 'lodash/debounce';
      import { wedge, trim, fire } from './actions';
      function State() { const [, act] = useActionState(wedge, null); return <form action={act} />; }
      function Bound({ id }) { return <form action={trim.bind(null, id)} />; }
      function Safe() { const { execute } = useAction(fire); return <button onClick={() => execute()} />; }
      function Slow() { const later = debounce(() => wedge()); return <button onClick={() => later()} />; }
      export default function Page() { return <><State /><Bound /><Safe /><Slow /></>; }`,
  });
  expect(clicks).toEqual({ State: 'table clay', Bound: 'table feet', Safe: 'table pots', Slow: 'table clay' });
  const page = graph.entry_points.find(({ label }) => label === 'GET /');
  const writes = new Set(
    graph.final_outcomes.filter(({ category }) => category === 'data_mutation').map(({ id }) => id),
  );
  expect(page).toBeDefined();
  expect(graph.pathways.filter((it) => it.entry_point === page?.id && writes.has(it.final_outcome))).toEqual([]);
});

test('a form of React Router posts to the route that renders it, in its own application', async () => {
  const action = (table: string) =>
    `import { Pool } from 'pg'; export const action = () => new Pool().query('DELETE FROM ${table}');`;
  const { clicks, graph } = await requestsOf({
    'other/package.json': '{}',
    'other/server.ts': serverWith('POST /out'),
    'web/package.json':
      '{ "dependencies": { "@remix-run/react": "2.0.0", "@remix-run/node": "2.0.0" }, "devDependencies": { "@remix-run/dev": "2.0.0" } }',
    'web/app/root.tsx': 'export default () => null;',
    'web/app/editor.tsx': `import { Form } from '@remix-run/react'; export const Editor = () => <Form method="post" />;`,
    'web/app/routes/out.ts': action('visits'),
    'web/app/routes/pots.$id.drop.ts': action('shards'),
    'web/app/routes/pots.$id.tsx': `${action('pots')}
      import { useFetcher, useSubmit } from '@remix-run/react'; import { Editor } from '../editor';
      function Out() { const fetcher = useFetcher(); return <fetcher.Form method="post" action="/out" />; }
      function Drop() { const fetcher = useFetcher(); return <button onClick={() => fetcher.submit({}, { method: 'post', action: 'drop' })} />; }
      function Own() { const submit = useSubmit(); return <button onClick={() => submit({}, { method: 'post' })} />; }
      export default function Pot() { return <><Editor /><Out /><Drop /><Own /></>; }`,
  });
  expect(clicks).toEqual({
    Editor: 'POST /pots/:id',
    Out: 'POST /out',
    Drop: 'POST /pots/:id/drop',
    Own: 'POST /pots/:id',
  });
  const crossing = new Set(
    graph.pathways.filter(({ steps }) => steps.some(({ type }) => type === 'request')).map((it) => it.final_outcome),
  );
  expect(graph.final_outcomes.filter(({ id, file }) => crossing.has(id) && file.startsWith('other/'))).toEqual([]);
});
