import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';

const write = (table: string) => `new Pool().query('DELETE FROM ${table}')`;
const PG = `import { Pool } from 'pg';`;

/** The tables that the entry points write. */
async function tablesByFile(files: Record<string, string>) {
  const graph = await (await openProject(files)).outcomes.graph();
  const tables = new Map(
    graph.final_outcomes.filter((it) => it.category === 'data_mutation').map((it) => [it.id, it.table_or_target]),
  );
  const written = (id: string) =>
    graph.pathways.filter((it) => it.entry_point === id).flatMap((it) => tables.get(it.final_outcome) ?? []);
  const clicks = graph.entry_points
    .filter(({ category }) => category === 'ui_event')
    .map(({ id, file, line }) => `${file}:${line} ${written(id).join()}`);
  const routes = Object.fromEntries(graph.entry_points.map(({ id, label }) => [label, written(id).join()]));
  return { clicks, routes };
}

test("SvelteKit's forms, remote functions and `event.fetch`", async () => {
  const { clicks, routes } = await tablesByFile({
    'package.json': '{ "devDependencies": { "@sveltejs/kit": "2.0.0" } }',
    'svelte.config.js': 'export default {};',
    'src/lib/pots.remote.ts': `${PG} import { command, form } from '$app/server';
      export const glaze = form('unchecked', async () => ${write('glazes')});
      export const smash = command(async () => ${write('shards')});`,
    'src/routes/api/heat/+server.ts': `${PG} export const POST = () => ${write('heat')};`,
    'src/routes/kiln/+page.server.ts': `${PG} export const actions = { default: ({ fetch }) => fetch('/api/heat', { method: 'POST' }) };`,
    'src/routes/kiln/+page.svelte': '<form method="POST"></form>',
    'src/routes/pots/[id]/+page.server.ts': `${PG} export const actions = { fire: () => ${write('fired')}, trim: () => ${write('trimmed')} };`,
    'src/routes/pots/[id]/+page.svelte': `<script>import { glaze, smash } from '$lib/pots.remote'; import { base } from '$app/paths'; let { id } = $props();</script>
      <form method="POST" action="?/fire">
        <button formaction="?/trim">Trim</button>
      </form>
      <form method="POST" action="{base}/pots/{id}?/trim"></form>
      <form {...glaze}></form>
      <button onclick={() => smash()}>Smash</button>`,
  });
  expect(clicks.map((it) => it.replace('src/routes/', ''))).toEqual([
    'kiln/+page.svelte:1 heat',
    'pots/[id]/+page.svelte:2 fired',
    'pots/[id]/+page.svelte:3 trimmed',
    'pots/[id]/+page.svelte:5 trimmed',
    'pots/[id]/+page.svelte:6 glazes',
    'pots/[id]/+page.svelte:7 shards',
  ]);
  expect(routes).toMatchObject({ 'POST /kiln': 'heat', 'GET /pots/:id': '' });
});

test("Astro's actions, and Nuxt's `$fetch` and `useFetch`", async () => {
  const { clicks } = await tablesByFile({
    'site/package.json': '{ "dependencies": { "astro": "5.0.0" } }',
    'site/astro.config.mjs': 'export default {};',
    'site/src/actions/index.ts': `${PG} import { defineAction } from 'astro:actions';
      export const server = { pots: { fire: defineAction({ handler: () => ${write('fired')} }) }, trim: defineAction({ handler: () => ${write('trimmed')} }) };`,
    'site/src/Fire.tsx': `import { actions } from 'astro:actions'; export const Fire = () => <button onClick={() => actions.pots.fire({})} />;`,
    'site/src/pages/index.astro': `---\nimport { actions } from 'astro:actions';\n---\n<form method="POST" action={actions.trim}></form>`,
    'web/package.json': '{ "dependencies": { "nuxt": "4.0.0" } }',
    'web/nuxt.config.ts': 'export default defineNuxtConfig({});',
    'web/server/api/clay/[id].delete.ts': `${PG} export default defineEventHandler(() => ${write('clay')});`,
    'web/server/api/slip.post.ts': `${PG} export default defineEventHandler(() => ${write('slip')});`,
    'web/app/app.vue': `<script setup>const drop = (id) => $fetch(\`/api/clay/\${id}\`, { method: 'DELETE' });
      const mix = () => useFetch(() => '/api/slip', { method: 'post' });</script><template>
      <button @click="drop(1)" />
      <button @click="mix" /></template>`,
  });
  expect(clicks).toEqual([
    'site/src/Fire.tsx:1 fired',
    'site/src/pages/index.astro:4 trimmed',
    'web/app/app.vue:3 clay',
    'web/app/app.vue:4 slip',
  ]);
});
