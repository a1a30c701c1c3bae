import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { expectEdit, open, remove, rename, verdicts } from './operations-support.ts';

const PRIVATE = { 'package.json': '{ "private": true, "dependencies": { "vue": "*", "svelte": "*" } }' };
const replace = (file: string, find: string, text: string) => ({ op: 'replace' as const, file, find, text });
const modify = (symbol: string, text: string) => ({ op: 'modify' as const, symbol, text });

test('a deletion takes out a declaration of a script, and the imports that only it used', async () => {
  await expectEdit(
    {
      ...PRIVATE,
      'sums.ts': 'export function add() {}\nexport function sub() {}\n«export function mul() {}\n|»',
      'A.vue': `<template>{{ sub() }}</template>
<script setup>
import { «add, |»sub«, mul|» } from './sums';
«
// Not needed.
function spare() { add(); sub(); }
|»</script>`,
      'B.svelte': `<script>
  import { count } from 'svelte/store';
«  /** Nobody gives it. */
  export let idle = 1;
|»  export let busy;
«  const copy = $count
|»</script>
{busy} {$count}`,
      'C.astro': `---\n«import { add } from './sums';\n|»const a = 1;\n«function extra() { add(); }\n|»---\n<p>{a}</p>\n`,
    },
    [remove('spare'), remove('mul'), remove('idle'), remove('copy'), remove('extra')],
  );
});

test('what a template uses is not deleted, and new code in a component is checked', async () => {
  const files = {
    ...PRIVATE,
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "preserve" } }',
    'tools.ts': 'export function weigh(grams: number) { return grams; }\nexport const Pan = () => null;',
    'main.ts': `import Scale from './Scale.vue';\nexport function start() { return 1; }`,
    'Scale.vue': `<script setup lang="ts">
import { weigh, Pan } from './tools';
function tare(): number { return 0; }
</script>
<template>
  <pan @click="tare()">{{ weigh(1) }}</pan>
</template>`,
    'Cup.svelte': `<script lang="ts">\n  export let volume = 1;\n  function fill() {}\n</script>\n<button onclick={fill}>a</button>`,
    'Tray.svelte': `<script>import Cup from './Cup.svelte';</script>\n<Cup volume={2} />`,
  };
  const edits = [
    remove('tare'),
    remove('weigh'),
    remove('volume'),
    remove('Cup.svelte::Cup'),
    modify('tare', `function tare(): number { return 'a'; }`),
    modify('tare', 'function zero(): number { return 0; }'),
    modify('volume', 'let volume = 2;'),
    modify('weigh', 'export function weigh(grams: number, unit: string) { return grams; }'),
    modify('Scale.vue::Scale', ''),
    replace('Scale.vue', 'weigh, Pan', 'weigh'),
    replace('Scale.vue', 'weigh(1)', 'wiegh(1)'),
    replace('Cup.svelte', '</button>', '{#if fill}</button>'),
    modify('tare', 'function tare(): number { return weigh(0); }'),
    modify('volume', 'export let volume = 2;'),
    modify('start', 'export function start() { return new Scale(); }'),
    replace('Scale.vue', '</pan>', `<router-link :to="$route" /></pan>`),
    replace('Tray.svelte', '<script>', '<script lang="ts">let n: number = $state(1);'),
    { op: 'create' as const, file: 'Mug.vue', text: `<script setup>import { pour } from './tools';</script>` },
  ];
  expect(await verdicts(files, ...edits)).toMatchInlineSnapshot(`
    [
      "Scale.vue:6 uses tare",
      "Scale.vue:6 uses weigh",
      "Tray.svelte:2 uses volume",
      "Cup.svelte:5 is part of other code, and cannot be taken out by itself
    Tray.svelte:2 uses Cup",
      "Scale.vue:3 Type 'string' is not assignable to type 'number'.",
      "Scale.vue:3 the new text does not declare tare",
      "Cup.svelte:2 the new text does not export volume",
      "Scale.vue:6 Expected 2 arguments, but got 1.",
      "Scale.vue::Scale is markup, and not a declaration. Change it with "replace".",
      "Scale.vue:6 the template uses "Pan", which would no longer be declared",
      "Scale.vue:6 Cannot find name 'wiegh'. Did you mean 'weigh'?",
      "Cup.svelte:5 \`</button>\` attempted to close an element that was not open",
      "accepted",
      "accepted",
      "accepted",
      "accepted",
      "accepted",
      "Mug.vue:1 Module '"./tools"' has no exported member 'pour'.",
    ]
  `);
});

test("new code in a script sees a component's named exports", async () => {
  const files = {
    ...PRIVATE,
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "preserve" } }',
    'Jug.vue': `<script lang="ts">export const litres = 1;</script>`,
    'main.ts': `import { litres } from './Jug.vue';\nexport const total: number = 0;`,
  };
  const edits = [
    modify('total', 'export const total: number = litres;'),
    modify('total', 'export const total: string = litres;'),
  ];
  expect(await verdicts(files, ...edits)).toEqual([
    'accepted',
    "main.ts:2 Type 'number' is not assignable to type 'string'.",
  ]);
});

test('a component keeps its BOM, line ends and emoji, and undo restores every byte', async () => {
  const before = {
    'A.vue': `\uFEFF<template>\r\n  <p>🍵 {{ brew() }}</p>\r\n</template>\r\n<script setup>\r\n// 🍵\r\nfunction brew() {}\r\nfunction old() {}\r\n</script>\r\n`,
    'B.svelte': `\uFEFF<script>\r\n  // 🍵\r\n  let cups = 1;\r\n  function sip() {}\r\n</script>\r\n🍵 <p {cups}>{sip()}</p>\r\n`,
    'C.astro': `\uFEFF---\r\n// 🍵\r\nfunction pour() {}\r\n---\r\n<p>🍵 {pour()}</p>\r\n`,
  };
  const map = await open({ ...PRIVATE, ...before });
  const read = () =>
    Object.fromEntries(Object.keys(before).map((it) => [it, fs.readFileSync(path.join(map.root, it), 'utf8')]));
  const { inspections } = await map.edit.apply([
    rename('brew', 'steep'),
    remove('old'),
    rename('cups', 'mugs'),
    modify('sip', 'function sip() {\n  }'),
    rename('pour', 'serve'),
    { op: 'inspect', symbol: 'steep' },
  ]);
  expect(read()).toEqual({
    'A.vue': before['A.vue'].replaceAll('brew', 'steep').replace('function old() {}\r\n', ''),
    'B.svelte': before['B.svelte']
      .replace('let cups', 'let mugs')
      .replace('{cups}', 'cups={mugs}')
      .replace('{}', '{\r\n  }'),
    'C.astro': before['C.astro'].replaceAll('pour', 'serve'),
  });
  expect(inspections).toEqual([
    { id: 'A.vue::steep', source: 'function steep() {}', references: [{ file: 'A.vue', line: 2 }] },
  ]);
  await map.edit.rollback();
  expect(read()).toEqual(before);
});

test('the agent removes unused code from a component', async () => {
  const map = await open({
    'package.json': '{ "private": true, "main": "main.ts", "dependencies": { "vue": "*" } }',
    'main.ts': `import App from './App.vue';\nconsole.log(App);`,
    'App.vue': `<script setup>\nfunction shown() {}\nfunction hidden() {}\n</script>\n<template>{{ shown() }}</template>\n`,
  });
  await map.agent.run('remove unused code');
  expect(fs.readFileSync(path.join(map.root, 'App.vue'), 'utf8')).toBe(
    `<script setup>\nfunction shown() {}\n</script>\n<template>{{ shown() }}</template>\n`,
  );
});
