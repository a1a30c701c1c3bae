import { expect, test } from 'vitest';
import { openProject } from '../../support/open.ts';
import { writeFiles } from '../../support/project.ts';
import { extractProject } from '../support.ts';

const FILES = {
  'package.json': '{ "private": true, "main": "main.ts" }',
  'main.ts': `import Bench from './Bench.vue';\nimport Vice from './Vice.svelte';\nimport Page from './page.astro';\nconsole.log(Bench, Vice, Page);`,
  'tools.ts':
    'export function saw() {}\nexport function plane() {}\nexport function drill() {}\nexport function rasp() {}',
  'Bench.vue': `<template>
  <p>é {{ plane() }}</p>
  <a
    @click="cut(1)"
  />
</template>

<script setup lang="ts">
import { plane, saw } from './tools';
/** Cuts. */
function cut(depth: number) {
  saw();
}
function spare() {}
const tint = 'red';
</script>
<style>a { color: v-bind(tint) }</style>
`,
  'Vice.svelte': `<script>
  import { saw } from './tools';
  function grip() {
    saw();
  }
</script>

<button onclick={() => grip()}>é</button>
`,
  'page.astro': `---
import { saw } from './tools';
import Card from './Card.astro';
if (!Astro.locals.user) return Astro.redirect('/');
saw();
---
<Card show={() => saw()} />
<script>
  import { drill } from './tools';
  drill();
</script>
`,
  'Card.astro':
    '---\ninterface Props { show(): string }; const { show } = Astro.props;\n---\n<p\n  onclick="alert(`é`)">{show()}</p>\n',
  'Lost.vue': `<script setup>\nimport { onMounted } from 'vue';\nimport { rasp } from './tools';\nonMounted(() => rasp());\n</script>\n`,
};

type Project = Awaited<ReturnType<typeof openProject>>;

async function edgesOf(map: Project) {
  const { edges } = await map.graph.export();
  return edges
    .filter(({ kind }) => kind === 'call' || kind === 'render')
    .map(({ from, to, line }) => `${from} ${to} ${line}`)
    .sort();
}

const EDGES = [
  'Bench.vue::Bench tools.ts::plane 2',
  'Bench.vue::Bench.<onClick prop> Bench.vue::cut 4',
  'Bench.vue::cut tools.ts::saw 12',
  'Card.astro::Card page.astro::Page.<show prop> 5',
  'Lost.vue::<onMounted callback> tools.ts::rasp 4',
  'Vice.svelte::Vice.<onclick prop> Vice.svelte::grip 8',
  'Vice.svelte::grip tools.ts::saw 4',
  'page.astro::<module> tools.ts::drill 10',
  'page.astro::Page Card.astro::Card 7',
  'page.astro::Page tools.ts::saw 5',
  'page.astro::Page.<show prop> tools.ts::saw 7',
];

test.each([
  ['plain', (text: string) => text],
  ['with a mark and CRLF', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('scripts and templates have their true lines, saved %s', async (_, save) => {
  const map = await openProject(Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, save(text)])));
  expect((await map.runtime.index()).warnings).toEqual([]);
  expect(await edgesOf(map)).toEqual(EDGES);
});

test("a symbol spans the file's own text", async () => {
  const facts = await extractProject(FILES);
  const text = FILES['Bench.vue'];
  const symbols = facts.get('Bench.vue')?.symbols.slice(1, 4) ?? [];
  expect(
    symbols.map(({ name, startLine, endLine, start, end }) => [name, startLine, endLine, text.slice(start, end)]),
  ).toEqual([
    ['Bench', 1, 6, text.slice(0, text.indexOf('\n\n'))],
    ['Bench.<onClick prop>', 4, 4, '@click="cut(1)"'],
    ['cut', 11, 13, 'function cut(depth: number) {\n  saw();\n}'],
  ]);
});

test('dead components and functions are unused, and what a template or a style uses is not', async () => {
  const { unused } = await (await openProject(FILES)).analysis.unused();
  expect(unused.map(({ id }) => id).sort()).toEqual([
    'Bench.vue::spare',
    'Lost.vue::<module>',
    'Lost.vue::Lost',
    'tools.ts::rasp',
  ]);
});

test('a dead parent stays dead though a live child emits to it, and what is used indirectly lives', async () => {
  const map = await openProject({
    'package.json': '{ "private": true, "main": "main.ts" }',
    'main.ts': `import { createApp } from 'vue'; import Live from './Live.vue'; import { row } from './Rows.svelte';
      import Lamp from './Lamp.vue'; createApp(Live).component('DeskLamp', Lamp); console.log(row);`,
    'Knob.vue': `<template><a @click="$emit('turn')" /></template>`,
    'Lamp.vue': '<template><p /></template>',
    'Live.vue': `<script setup>import { resolveComponent } from 'vue'; import Knob from './Knob.vue';
      const lamp = resolveComponent('desk-lamp');</script><template><Knob /><component :is="lamp" /></template>`,
    'Dead.vue': `<script setup>import Knob from './Knob.vue'; function spin() {}</script><template><Knob @turn="spin" /></template>`,
    'Rows.svelte': `<script module>export { row }; function cell() {}</script>{#snippet row()}{cell()}{/snippet}`,
  });
  const { unused } = await map.analysis.unused();
  expect(unused.map(({ id }) => id).sort()).toEqual([
    'Dead.vue::<module>',
    'Dead.vue::Dead',
    'Dead.vue::spin',
    'Rows.svelte::Rows',
  ]);
  expect(await edgesOf(map)).toContain('Live.vue::Live Lamp.vue::Lamp 2');
});

test('an updated index equals a fresh one', async () => {
  const map = await openProject(FILES);
  const files = { ...FILES };
  for (const changes of [
    { 'Bench.vue': `\n\n${FILES['Bench.vue'].replace('{{ plane() }}', '{{ saw() }}')}` },
    { 'Vice.svelte': FILES['Vice.svelte'].replace('<script>', '<script lang="ts">\nlet size: number;') },
    { 'tools.ts': FILES['tools.ts'].replace('saw() {}', 'saw() { return 1; }') },
  ]) {
    await map.runtime.index();
    writeFiles(map.root, changes);
    Object.assign(files, changes);
  }
  const { symbols, edges } = await (await openProject(files)).graph.export();
  expect(await map.graph.export()).toMatchObject({ symbols, edges });
});

test('what cannot be read is named, and stays out of sight', async () => {
  const map = await openProject({
    ...FILES,
    'Bench.vue': `<template lang="pug">\na(@click="cut")\n</template>\n<script setup>\nimport { saw, plane } from './tools';\nfunction cut() { saw(); }\n</script>`,
    'Vice.svelte': `<script>\nimport { saw } from './tools';\nfunction grip() { saw(); }\n</script>\n{#if grip()}`,
  });
  expect((await map.runtime.index()).warnings).toEqual([
    'Bench.vue: line 1: not read in full: templates in pug are not supported',
    'Vice.svelte: line 5: not read in full: Block was left open',
  ]);
  expect(await edgesOf(map)).toEqual(
    expect.arrayContaining(['Bench.vue::cut tools.ts::saw 6', 'Vice.svelte::grip tools.ts::saw 3']),
  );
  const { unused } = await map.analysis.unused();
  expect(unused.filter(({ name }) => /cut|grip|plane/.test(name))).toEqual([]);
});
