import { expect, test } from 'vitest';
import { expectEdit, verdicts } from './operations-support.ts';

const inline = (...symbols: string[]) => symbols.map((symbol) => ({ op: 'inline' as const, symbol }));

test('functions and computed values go into markup, where Vue writes no ".value"', async () => {
  await expectEdit(
    {
      'A.vue': `<script setup lang="ts">
import { «computed, |»ref } from 'vue'
const props = defineProps<{ max: number }>()
const emit = defineEmits(['go'])
const count = ref(0)
«const isFull = computed(() => count.value >= props.max)
const reset = () => count.value = 0
function go(n: number) {
  emit('go', n)
}
|»console.log(«isFull.value|count.value >= props.max»)
</script>
<template>
  <p v-if="!«isFull|(count >= props.max)»" @click="«reset|() => count = 0»" @keyup="«go(1)|emit('go', 1)»" @blur="() => «go(2)|{ emit('go', 2) }»" />
</template>
`,
      'B.svelte': `<script>
  let n = 1;
«  const add = () => n += 1;
  function twice(x) { return x * 2; }
|»</script>
<button on:click={«add|() => n += 1»}>{«twice(n + 1)|(n + 1) * 2»}</button>
`,
    },
    inline('isFull', 'reset', 'A.vue::go', 'add', 'twice'),
  );
});

test('what a component would run at other times, or compare, is refused', async () => {
  const files = {
    'A.vue': `<script setup>
import { computed, ref, watch } from 'vue'
const count = ref(0)
const plain = { n: 1 }
const watched = computed(() => count.value + 1)
const cached = computed(() => plain.n)
watch(watched, () => plain.n++)
</script>
<template><p>{{ cached }}</p></template>
`,
    'B.svelte': `<script>\n  let n = 1;\n  function shown() { return n; }\n</script>\n<p on:click={() => n++}>{shown()}</p>\n`,
    'c.jsx': `import { Row } from 'rows';
const open = () => console.log(1);
const pick = () => console.log(2);
export const List = () => <li onClick={open}><Row onPick={pick} /></li>;
`,
  };
  expect(await verdicts(files, ...inline('watched', 'cached', 'shown', 'open', 'pick'))).toEqual(
    ['with effects', 'without Vue noticing', 'would run again', 'accepted', 'passed as a value'].map((it) =>
      expect.stringContaining(it),
    ),
  );
});

test('copied code keeps its casts, and takes the quotes and semicolons of its new file', async () => {
  await expectEdit(
    {
      'a.cjs': `\uFEFFconst path = require("path");
«const normal = path.win32.normalize;
const LIMITS = { max: 5, min: 1 };
function size(a) {
  return /** @type {string[]} */ (a).length;
}
exports.note = function (list, n) {
  console.log("note", "it's");
  list.push(n);
};
|»exports.run = (x) => [«size(x)|/** @type {string[]} */ (x).length», «normal|path.win32.normalize»(x), «LIMITS.max|5»];
`,
      'b.cjs': `const { «note, |»run } = require('./a.cjs')
«note([1], 2)|console.log('note', "it's")
;[1].push(2)»
run('a')
`,
    },
    inline('normal', 'LIMITS', 'size', 'note'),
  );
});

test('another package takes names from the entry, and a route keeps its handler', async () => {
  await expectEdit(
    {
      'package.json': '{ "private": true, "workspaces": ["packages/*"] }',
      'packages/a/package.json': '{ "name": "@x/a", "private": true, "type": "module", "exports": "./index.js" }',
      'packages/a/index.js': `export { «price, |»tax } from './price.js';\n`,
      'packages/a/price.js': `export const tax = (n) => n / 5;\n«export const price = (n) => n + tax(n);\n|»`,
      'packages/b/package.json':
        '{ "name": "@x/b", "private": true, "type": "module", "dependencies": { "@x/a": "*", "express": "5" } }',
      'packages/b/ping.js': `«export const ping = (req, res) => res.send('pong');\n|»export const port = 1;\n`,
      'packages/b/main.js': `import express from 'express';
import { «price|tax» } from '@x/a';
import { «ping, |»port } from './ping.js';
const app = express();
app.get('/', «ping|(req, res) => res.send('pong')»);
app.listen(port, () => console.log(«price(3)|3 + tax(3)»));
`,
    },
    inline('price.js::price', 'ping.js::ping'),
  );
});
