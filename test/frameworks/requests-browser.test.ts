import { expect, test } from 'vitest';
import { rename } from '../edit/operations-support.ts';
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
  const page = (name: string, sends: string) => `import { Form } from 'react-router-dom'; ${SEND}
    export const action = () => ${sends}(); export default function ${name}() { return <Form method="post" />; }`;
  const { clicks, unrouted } = await requestsOf({
    'server.ts': SERVER,
    'Kiln.tsx': page('Kiln', 'kiln'),
    'Glaze.tsx': page('Glaze', 'glaze'),
    'pages.tsx': `import { Form, useSubmit } from 'react-router-dom';
      export const Search = () => <Form />;
      export const Idle = () => <Form method="post" />;
      const Row = ({ id }) => <Form method="delete" action={\`../drop/\${id}\`} />;
      export const List = () => <Row />;
      ${buttons({ Sends: `const submit = useSubmit();; submit({}, { method: 'post', action: '/shop/kiln' })` })}`,
    'main.tsx': `import { createBrowserRouter, createRoutesFromElements, Route } from 'react-router-dom';
      import { Search, Idle, List } from './pages';
      import Kiln, { action as kiln } from './Kiln'; import Glaze, { action as glaze } from './Glaze';
      const drop = (client) => ({ params }) => fetch(\`/api/glazes/\${params.id}\`, { method: 'DELETE' });
      createBrowserRouter([{ path: '/shop', children: [
        { path: 'kiln', element: <Kiln />, action: kiln },
        { path: 'search', Component: Search, action: glaze },
        { path: 'idle', Component: Idle },
        { path: 'list', Component: List },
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
      export function Slow() { useState(0); debounce(() => fetch('/api/e')); return <p />; }`,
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

test('an export that is an entry point is in sight, and still cannot be renamed', async () => {
  const { map } = await requestsOf({
    'package.json': '{ "dependencies": { "@remix-run/node": "2", "@remix-run/react": "2", "@remix-run/dev": "2" } }',
    'app/root.tsx': 'export default function Root() { return null; }',
    'app/routes/kiln.tsx': `import { guarded } from 'guards';
      export async function action() { return null; }
      export const loader = guarded(() => null);
      export function headers() { return {}; }`,
  });
  const unseen = async (name: string) =>
    (await map.analysis.impact(`app/routes/kiln.tsx::${name}`)).outOfSight.map(({ reason }) => reason).join();
  expect(await unseen('action')).toBe('');
  expect(await unseen('loader')).not.toContain('reads the export');
  expect(await unseen('headers')).toContain('reads the export');
  const verdict = await map.edit.verify(rename('app/routes/kiln.tsx::action', 'fire'));
  expect(verdict.ok).toBe(false);
  expect(JSON.stringify(verdict)).toContain('reads the export');
});
