import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

const route = (id: string, options: string) =>
  `
  import { createFileRoute } from '@tanstack/react-router';
  import { write } from '~/db.ts';
  import { admit, trace } from '~/middleware.ts';
  import { sow } from '~/functions.ts';
  export const Route = createFileRoute('${id}')(${options});`.replaceAll('~/', '../');
const PAGE = '{ component: () => null }';

test('routes, server functions and their middleware', async () => {
  const { routes, leads, map } = await routesOf({
    'package.json': '{ "private": true, "dependencies": { "@tanstack/react-start": "1.140.0" } }',
    'src/db.ts': DATABASE,
    'src/middleware.ts': `
      import { createMiddleware } from '@tanstack/react-start';
      import { write } from './db.ts';
      export const trace = createMiddleware().server(function ({ next }) { return next(); });
      export const count = createMiddleware({ type: 'function' }).server(function ({ next }) { return next(); });
      export const log = createMiddleware().server(function ({ next }) { return next(); });
      export const admit = createMiddleware().middleware([trace]).server(async function ({ next }) {
        await write('visits');
        return next({ context: { plant: (_) => write('seeds') } });
      });`,
    'src/start.ts': `
      import { createStart } from '@tanstack/react-start';
      import { count, log } from './middleware.ts';
      export const startInstance = createStart(() => ({ requestMiddleware: [log], functionMiddleware: [count] }));`,
    'src/functions.ts': `
      import { createServerFn } from '@tanstack/react-start';
      import { write } from './db.ts';
      import { admit, trace } from './middleware.ts';
      const member = createServerFn({ method: 'POST' }).middleware([admit, trace]);
      export const sow = member().inputValidator(function checked(it) { return it; }).handler(({ context }) => context.plant());
      export const weed = createServerFn().handler(() => write('weeds'));`,
    'src/Bed.tsx': `
      import { useServerFn } from '@tanstack/react-start';
      import { sow } from './functions.ts';
      export function Bed() { const run = useServerFn(sow); return <button onClick={() => run({ data: 1 })} />; }`,
    'src/routes/__root.tsx': `
      import { createRootRouteWithContext } from '@tanstack/react-router';
      import { write } from '../db.ts';
      export const Route = createRootRouteWithContext()({ beforeLoad: () => ({ water: () => write('cans') }) });`,
    'src/routes/index.tsx': route('/', PAGE),
    'src/routes/_in.tsx': route('/_in', '{ beforeLoad() {}, server: { middleware: [trace] } }'),
    'src/routes/_in.beds.tsx': route(
      '/_in/beds',
      '{ loader: ({ context }) => context.water(), component: () => null }',
    ),
    'src/routes/_in.beds.index.tsx': route('/_in/beds/', '{ loader: () => sow() }'),
    'src/routes/_in.beds_.$id.tsx': route('/_in/beds_/$id', PAGE),
    'src/routes/docs.tsx': route('/(help)/{-$lang}/docs/$', PAGE),
    'src/routes/_in.api.ts': route('/_in/api', `{ server: { handlers: { DELETE: () => write('beds') } } }`),
    'src/routes/made.ts': route(
      '/made',
      `{ server: { handlers: ({ createHandlers }) => createHandlers({ PUT: { middleware: [admit], handler: ({ context }) => context.plant() } }) } }`,
    ),
    'src/routes/older.ts': `
      import { createServerFileRoute } from '@tanstack/react-start/server';
      import { trace } from '../middleware.ts';
      export const ServerRoute = createServerFileRoute('/older').methods((api) => ({ POST: api.middleware([trace]).handler(() => null) }));`,
    'src/routes/oldest.ts': `
      import { createAPIFileRoute } from '@tanstack/react-start/api';
      export const APIRoute = createAPIFileRoute('/oldest/$id')({ GET: () => new Response('') });`,
  });
  const short = routes.map((it) => it.replace(/ \w+ \[/, ' [').replaceAll(/src\/(?:routes\/)?|\.tsx?/g, ''));
  expect(short).toEqual([
    'ACTION functions::sow [log, count, trace, admit, sow.checked]',
    'ACTION functions::weed [log, count]',
    'DELETE /api [log, _in#middleware]',
    'GET / [log, __root#beforeLoad]',
    'GET /:lang/docs/* [log, __root#beforeLoad]',
    'GET /beds [log, _in#middleware, __root#beforeLoad, _in#beforeLoad, _in.beds#loader]',
    'GET /beds/:id [log, _in#middleware, __root#beforeLoad, _in#beforeLoad]',
    'GET /docs/* [log, __root#beforeLoad]',
    'GET /oldest/:id [log]',
    'POST /older [log, trace]',
    'PUT /made [log, trace, admit]',
  ]);
  const tables = (label: string) => leads[label]?.flatMap((it) => /^data_mutation (\w+)/.exec(it)?.[1] ?? []).join(' ');
  expect(tables('ACTION src/functions.ts::sow')).toBe('seeds visits');
  expect(tables('ACTION src/functions.ts::weed')).toBe('weeds');
  expect(tables('Bed <button> onClick')).toBe('seeds visits');
  expect(tables('GET /beds')).toBe('cans seeds visits');
  expect(tables('GET /beds/:id')).toBe('');
  expect(tables('PUT /made')).toBe('seeds visits');
  const { unused } = await map.analysis.unused();
  expect([...new Set(unused.map(({ file }) => file))]).toEqual(['src/Bed.tsx']);
});

test('without Start, a loader runs in the browser and its file is no route', async () => {
  const { entries, leads } = await routesOf({
    'package.json': '{ "private": true, "dependencies": { "@tanstack/react-router": "1.140.0" } }',
    'src/routes/beds.tsx': `
      import { createFileRoute } from '@tanstack/react-router';
      export const Route = createFileRoute('/beds')({ loader: () => fetch('https://example.com/beds') });`,
  });
  expect(entries).toEqual(['lifecycle_hook loader /beds']);
  expect(leads['loader /beds']).toEqual(['external_call example.com']);
});
