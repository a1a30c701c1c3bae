import { expect, test } from 'vitest';
import { buttons, requestsOf, serverWith } from '../support/requests.ts';

const SERVER = serverWith('POST /api/kilns', 'POST /api/glazes', 'DELETE /api/glazes/:id', 'GET /api/kilns');
const SEND = `const kiln = () => fetch('/api/kilns', { method: 'POST' }); const glaze = () => fetch('/api/glazes', { method: 'POST' });`;

test('a form library runs its function on submitting, and on nothing else', async () => {
  const { clicks } = await requestsOf({
    'server.ts': SERVER,
    'ui.tsx': `import { useForm, createFormHook } from '@tanstack/react-form'; import { useFormik } from 'formik';
      import { useForm as useMantine } from '@mantine/form'; import { useDrop } from 'react-dnd';
      import { useMutation } from '@tanstack/react-query';
      ${SEND} const { useAppForm } = createFormHook({});
      export function Formik() { const f = useFormik({ onSubmit: () => kiln() }); return <form onSubmit={f.handleSubmit} />; }
      export function Mantine() { const f = useMantine(); return <form onSubmit={f.onSubmit(() => glaze())} />; }
      const Dropped = () => kiln();
      export function Shelf() { useDrop(() => ({ drop: Dropped, hover: glaze })); return <div />; }
      ${buttons({
        Stack: 'const f = useForm({ onSubmit: () => kiln() });; f.handleSubmit()',
        Own: 'const f = useAppForm({ onSubmit: () => glaze() });; f.handleSubmit()',
        Resets: 'const f = useForm({ onSubmit: () => kiln() });; f.reset()',
        Then: 'const m = useMutation({ mutationFn: () => kiln() });; m.mutate(id, { onSuccess: () => glaze() })',
      })}`,
    'Vee.vue': `<script setup>import { useForm } from 'vee-validate'; ${SEND}
      const { handleSubmit } = useForm(); const save = handleSubmit((values) => glaze(values));</script>
      <template><form @submit="save"></form></template>`,
    'public/plain.js': `document.querySelector('form').addEventListener('submit', () => fetch('/api/kilns', { method: 'POST' }));`,
  });
  const [kilns, glazes] = ['POST /api/kilns', 'POST /api/glazes'];
  expect(clicks).toEqual({
    Formik: kilns,
    Mantine: glazes,
    Dropped: kilns,
    Stack: kilns,
    Own: glazes,
    Resets: '',
    Then: `${glazes}, ${kilns}`,
    Vee: glazes,
    submit: kilns,
  });
});

test("a form runs the action of its route in the browser's router", async () => {
  const { clicks, unrouted } = await requestsOf({
    'server.ts': SERVER,
    'pages.tsx': `import { Form, useSubmit } from 'react-router-dom';
      export const Kiln = () => <Form method="post" />;
      export const Glaze = () => <Form method="post" />;
      export const Search = () => <Form />;
      export const Idle = () => <Form method="post" />;
      const Row = ({ id }) => <Form method="delete" action={\`../drop/\${id}\`} />;
      export const List = () => <Row />;
      export const Guard = ({ children }) => <div>{children}</div>;
      ${buttons({ Sends: `const submit = useSubmit();; submit({}, { method: 'post', action: '/shop/kiln' })` })}`,
    'main.tsx': `import { createBrowserRouter, createRoutesFromElements, Route } from 'react-router-dom';
      import { Kiln, Glaze, Search, Idle, List, Guard } from './pages';
      ${SEND} const drop = (client) => ({ params }) => fetch(\`/api/glazes/\${params.id}\`, { method: 'DELETE' });
      createBrowserRouter([{ path: '/shop', children: [
        { path: 'kiln', element: <Guard><Kiln /></Guard>, action: kiln },
        { path: 'search', Component: Search, action: kiln },
        { path: 'idle', element: <Guard><Idle /></Guard> },
        { path: 'list', element: <List /> },
        { path: 'drop/:id', action: drop(null) },
      ] }]);
      createBrowserRouter(createRoutesFromElements(
        <Route path="/"><Route path="other" /><Route path="glaze" element={<Glaze />} action={glaze} /></Route>));`,
  });
  expect(clicks).toEqual({
    Kiln: 'POST /api/kilns',
    Glaze: 'POST /api/glazes',
    Row: 'DELETE /api/glazes/:id',
    Sends: 'POST /api/kilns',
  });
  expect(unrouted).toEqual([]);
});

test('a page gains what its server fetches, and not what its hooks fetch or keep for the browser', async () => {
  const route = (table: string) =>
    `import { Pool } from 'pg'; export const GET = () => new Pool().query('DELETE FROM ${table}');`;
  const { graph, routes } = await requestsOf({
    'package.json': '{ "dependencies": { "next": "16.0.0" } }',
    ...Object.fromEntries(['a', 'b', 'c', 'd', 'e'].map((name) => [`app/api/${name}/route.ts`, route(name)])),
    'app/parts.tsx': `import useSWR from 'swr'; import { useState } from 'react'; import debounce from 'lodash/debounce';
      const get = (url) => fetch(url); const useApi = (key) => useSWR(key, get);
      export function Keyed() { useSWR('/api/a', get); return <p />; }
      export function Inline() { useSWR('b', () => fetch('/api/b')); return <p />; }
      export function Wrapped() { useApi('/api/c'); return <p />; }
      export function Slow() { useState(debounce(() => 1)); debounce(() => fetch('/api/e')); return <p />; }`,
    'app/page.tsx': `import { Keyed, Inline, Wrapped, Slow } from './parts';
      export default async function Page() { await fetch('/api/d'); return <><Keyed /><Inline /><Wrapped /><Slow /></>; }`,
  });
  expect(routes['GET /']).toBe('GET /api/d');
  const labels = new Map(graph.entry_points.map(({ id, label }) => [id, label]));
  const sent = graph.pathways.flatMap(({ entry_point, steps }) =>
    steps.filter(({ type }) => type === 'request').map(({ event }) => `${labels.get(entry_point)}: ${event}`),
  );
  expect([...new Set(sent)].toSorted()).toEqual([
    'GET /: GET /api/d',
    'callback of debounce: GET /api/e',
    'query Inline: GET /api/b',
    'query Keyed: GET /api/a',
    'query useApi: GET /api/c',
  ]);
});
