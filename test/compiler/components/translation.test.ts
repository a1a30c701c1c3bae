import { assert, expect, test } from 'vitest';
import { translate } from '../../../src/compiler/components/translate.ts';

/** What the file has at each place that a word of the code stands for. */
function originalsOf(path: string, text: string, word: string) {
  const translation = translate(path, text);
  assert(translation);
  return Array.from(translation.code.matchAll(new RegExp(`(?<![\\w$])${word}\\b`, 'g')), ({ index }) => {
    const inCode = { start: index, end: index + word.length };
    const spans = translation.originalSpans(inCode);
    for (const span of spans) expect(translation.codeSpans(span)).toContainEqual(inCode);
    return spans.map(({ start, end }) => `${text.slice(start, end)}@${translation.lineAt(start)}`).join(' ');
  });
}

test('a name in a Vue template maps both ways, in any spelling', () => {
  const text = `<template>
  <seed-list :max-count="limit" :limit v-if="a &amp;&amp; limit">
    😀 {{ { limit } }}
  </seed-list>
</template>
<script setup>
import SeedList from './SeedList.vue';
const limit = 3;
</script>`;
  expect(originalsOf('A.vue', text, 'SeedList')).toEqual(['seed-list@2 seed-list@4', 'SeedList@7', 'SeedList@7']);
  expect(originalsOf('A.vue', text, 'maxCount')).toEqual(['max-count@2']);
  expect(originalsOf('A.vue', text, 'limit')).toEqual([...Array(4).fill('limit@2'), 'limit@3', 'limit@8']);
  expect(originalsOf('A.vue', text, 'return')).toEqual(['']);
});

test('a store maps to its name without the sign, unless a parameter hides it', () => {
  const text = `<script>
import { count } from './stores';
const twice = derived(count, ($count) => $count * 2);
</script>
<Dial {count} value={$count}></Dial>`;
  expect(originalsOf('A.svelte', text, 'count')).toEqual(['count@2', 'count@3', 'count@5', 'count@5', 'count@5']);
  expect(originalsOf('A.svelte', text, 'Dial')).toEqual(['Dial@5 Dial@5']);
});

test("Astro's markup maps through wide characters and CRLF", () => {
  const text = "---\r\nconst é = 1, sprout = 2;\r\n---\r\n<p title='😀é'>{sprout}</p>\r\n<b>a > {sprout}</b>\r\n";
  expect(originalsOf('A.astro', text, 'sprout')).toEqual(['sprout@2', 'sprout@4', 'sprout@5']);
});

test.each([
  ['A.vue', ''],
  ['A.svelte', ''],
  ['A.astro', ''],
  ['A.vue', '<template><a @click="" @keyup="/* later */" @submit.prevent v-for="(, n) of rows" /></template>'],
])('nothing is amiss in a bare %s', (path, text) => {
  expect(translate(path, text)?.problems).toEqual([]);
});
