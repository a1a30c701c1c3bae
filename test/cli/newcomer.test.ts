import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { makeProject } from '../support/project.ts';

const FORM = '<form method="POST" action="/api/hives"><button>Go</button></form>';
const APIARY = {
  'package.json': JSON.stringify({ private: true, dependencies: { '@sveltejs/kit': '2', svelte: '5' } }),
  'svelte.config.js': 'export default {};',
  'src/hooks.server.ts': `import { sequence } from '@sveltejs/kit/hooks';
    function identify({ event, resolve }) { event.locals.keeper = event.cookies.get('keeper'); return resolve(event); }
    export const handle = sequence(identify);`,
  'src/lib/rows.ts': `import { Kysely, type Selectable } from 'kysely';
    export interface HiveTable { frames: number }
    export const db = new Kysely<{ hives: HiveTable }>({});
    export const size = (hive: Selectable<HiveTable>) => hive.frames;
    export const other = (box: { frames: string }) => box.frames;`,
  'src/lib/smoke/index.ts': `import { db } from '../rows'; export default function () { return db.deleteFrom('hives').execute(); }`,
  'src/lib/server.ts': `import { initTRPC, TRPCError } from '@trpc/server';
    import { createTRPCSvelteServer } from 'trpc-svelte-query/server';
    import { db } from './rows';
    const t = initTRPC.context().create();
    const kept = t.procedure.use(({ ctx, next }) => { if (!ctx.keeper) throw new TRPCError({}); return next(); });
    const router = t.router({ bees: {
      feed: kept.mutation(() => db.updateTable('bees').set({}).execute()),
      sweep: t.procedure.query(() => db.deleteFrom('combs').execute()),
      count: t.procedure.query(() => 1),
    } });
    const createContext = (event) => ({ keeper: event.locals.keeper });
    export const server = createTRPCSvelteServer({ endpoint: '/rpc', router, createContext });`,
  'src/routes/rpc/[...path]/+server.ts': `import { server } from '$lib/server'; export const POST = server.handler;`,
  'src/routes/api/hives/+server.ts': `import smoke from '$lib/smoke'; export async function POST() { await smoke(); }`,
  'src/lib/bee-card.svelte': '<script>let { title } = $props();</script><p>{title}</p>',
  'src/lib/parts.ts': `export { default as Tag } from './Tag.svelte'; export { default as Card } from './bee-card.svelte';`,
  'src/lib/Tag.svelte': '<script>let { text, tone } = $props();</script><p>{text}</p>',
  'src/routes/+page.svelte': `<script>import { Tag } from '$lib/parts';</script><Tag />${FORM}`,
  'src/routes/(yard)/hives/new/+page.svelte': FORM,
  'src/routes/bees/+page.svelte': `<script>
      import { createTRPCProxyClient, createTRPCSvelte } from 'trpc-svelte-query';
      const api = createTRPCProxyClient({});
      const trpc = createTRPCSvelte({});
      const swept = trpc.bees.sweep.query();
      const feeding = trpc.bees.feed.mutation();
    </script>
    <button onclick={() => api.bees.feed.mutate()}>Feed</button>
    <i onclick={() => $feeding.mutate()}>Feed</i>
    <a onclick={() => trpc.bees.feed.utils.invalidate()}>Refresh</a>`,
};

test('answers about a SvelteKit application name things as its author would', () => {
  const root = makeProject(APIARY);
  const ask = (...args: string[]) => runCli(root, args).stdout;

  const hives = ask('outcomes', '--target', 'hives');
  expect(hives).toMatch(/POST \/api\/hives +POST > smoke\/index\n/);
  expect(hives).toContain('  Page /hives/new <form> submit');
  expect(hives).toContain('  Page <form> submit');

  const bees = ask('outcomes', '--target', 'bees');
  expect(bees.match(/Page \/bees <\w+>/g)?.sort()).toEqual(['Page /bees <button>', 'Page /bees <i>']);
  // The query is sent by the browser, and not while the server renders the page.
  const combs = ask('outcomes', '--target', 'combs');
  expect([combs.includes('query src/routes/bees'), combs.includes('GET /bees')]).toEqual([true, false]);
  const routes = ask('outcomes', '--category', 'http_route');
  expect(routes).toMatch(/POST \/rpc\/bees\.feed +required/);
  expect(routes).toMatch(/GET \/rpc\/bees\.count +optional/);
  expect(routes).not.toContain('/rpc/*');

  const impact = ask('impact', 'handle');
  expect(impact).toContain('POST /api/hives');
  expect(impact).not.toContain('Out of sight');
  const uses = ask('refs', 'HiveTable.frames', '--verbose');
  expect(uses).toContain('src/lib/rows.ts:4: "frames" is used on a value whose type does not declare it');
  expect(uses).not.toContain('rows.ts:5');

  const unused = ask('unused', '--verbose');
  expect(['BeeCard', 'tone', 'title'].filter((name) => unused.includes(` ${name} `))).toEqual(['BeeCard', 'tone']);

  expect(ask('callers', 'src/lib/rows.ts')).toContain('`refs` lists what imports it');
  expect(ask('callers', 'size')).not.toContain('`refs`');
  expect(runCli(root, ['outcomes', 'hives']).stderr).toContain('--target "hives"');
});
