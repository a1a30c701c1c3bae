import { expect, test } from 'vitest';
import { files as onlyFiles, treeOf } from './faults/sample.ts';
import { expectEdit, open, rename, verdicts } from './operations-support.ts';

const PRIVATE = { 'package.json': '{ "private": true, "dependencies": { "vue": "*", "svelte": "*" } }' };

test('a rename reaches the scripts, templates and styles of Vue', async () => {
  await expectEdit(
    {
      ...PRIVATE,
      'kiln.ts': `export function «fire|bake»() {}
export const «GlazeJar|SlipPot» = () => null;
export const «vWarm|vKeepHot» = {};
export class Shelf { «stack|pile»() {} }`,
      'Studio.vue': `<script setup lang="ts">
import { «fire|bake», «GlazeJar|SlipPot», «vWarm|vKeepHot», Shelf } from './kiln';
const «tintName|hue» = 'red';
const «door|hatch» = useTemplateRef('«door|hatch»');
const shelf = new Shelf();
</script>
<template>
  <«glaze-jar|slip-pot» :tint-name«|="hue"» @done="«fire|bake»">fire</«glaze-jar|slip-pot»>
  <«GlazeJar|SlipPot» :all="{ tintName«|: hue» }" />
  <p ref="«door|hatch»" «v-warm|v-keep-hot» :tintName.prop«|="hue"» class="fire">{{ shelf.«stack|pile»() }}</p>
  <i v-for="fire in 3">{{ fire }}</i>
</template>
<style>p { color: v-bind(«tintName|hue»); fill: v-bind('«tintName|hue» + 1') }</style>`,
      'Wheel.vue': `<template><«glaze-jar|slip-pot» @click="«spin|turn»(«pace|speed»)" /><pot /></template>
<script>
import { «GlazeJar|SlipPot» } from './kiln';
export default {
  components: { «GlazeJar|SlipPot», Pot: «GlazeJar|SlipPot» },
  computed: { «pace|speed»() { return 1; } },
  watch: { «pace|speed»() { this.«spin|turn»(); } },
  methods: { «spin|turn»() { this.$emit('spin', this.«pace|speed»); } },
  mounted() { [1].forEach(() => this.«spin|turn»()); },
};
</script>`,
    },
    [
      rename('fire', 'bake'),
      rename('GlazeJar', 'SlipPot'),
      rename('vWarm', 'vKeepHot'),
      rename('Shelf.stack', 'pile'),
      rename('tintName', 'hue'),
      rename('door', 'hatch'),
      rename('methods.spin', 'turn'),
      rename('computed.pace', 'speed'),
    ],
  );
});

test('a rename reaches Svelte and Astro, and writes their shorthand out', async () => {
  await expectEdit(
    {
      ...PRIVATE,
      'loom.ts': `import { writable } from 'svelte/store';
export const «rows|picks» = writable(0);
export function «tension|pull»(node: Element) {}
export const «Heddle|Reed» = () => null;`,
      'Warp.svelte': `<script module lang="ts">export type «Yarn|Thread» = string;</script>
<script lang="ts">
  import { «rows|picks», «tension|pull», «Heddle|Reed» } from './loom';
  let «value|weft»: «Yarn|Thread» = '';
  $: all = { $rows«|: $picks» };
</script>
<input «{value}|value={weft}» /><input bind:value«|={weft}» class:value«|={weft}» style:value«|={weft}» use:«tension|pull» />
<«Heddle|Reed» «{value}|value={weft}» «{$rows}|$rows={$picks}»>value {$«rows|picks» + 1}</«Heddle|Reed»>
{@debug «value|weft»}`,
      'yarns.ts': `import type { «Yarn|Thread» } from './Warp.svelte';\nexport const wool: «Yarn|Thread» = '';`,
      'cloth.astro': `---
import { «Heddle|Reed», «rows|picks» } from './loom';
function «hem|edge»() {}
---
<p>🧶 é</p><«Heddle|Reed» «{rows}|rows={picks}» a={«rows|picks»}>{«hem|edge»()} rows</«Heddle|Reed»>
`,
    },
    [
      rename('rows', 'picks'),
      rename('tension', 'pull'),
      rename('Heddle', 'Reed'),
      rename('Warp.svelte::value', 'weft'),
      rename('Yarn', 'Thread'),
      rename('hem', 'edge'),
    ],
  );
});

test('a prop is renamed with the attributes that parents give it', async () => {
  const { warnings } = await expectEdit(
    {
      ...PRIVATE,
      'Tag.vue': `<script setup lang="ts">
const props = withDefaults(defineProps<{ «unitPrice|netCost»?: number }>(), { «unitPrice|netCost»: 1 });
console.log(props.«unitPrice|netCost»);
</script>
<template>{{ «unitPrice|netCost» }} {{ { unitPrice«|: netCost» } }}</template>`,
      'Sign.vue': `<script>export default { props: ['«motto|slogan»', 'unitPrice'], created() { this.«motto|slogan»; } }</script>
<template>{{ «motto|slogan» }}</template>`,
      'parts.ts': `export { default as PriceTag } from './Tag.vue';`,
      'Stall.vue': `<script setup>
import { PriceTag } from './parts';
import Sign from './Sign.vue';
const unitPrice = 2;
</script>
<template>
  <div><price-tag :«unit-price|net-cost»="unitPrice" /><PriceTag «unitPrice|netCost»="3" /><PriceTag :«unit-price|net-cost="unitPrice"» />
  <Sign «motto|slogan»="a" :unit-price="1" /></div>
</template>`,
      'Old.svelte': `<script>\n  export let «size|width» = 1;\n</script>\n<p {...$$restProps}>{«size|width»}</p>`,
      'New.svelte': `<script lang="ts">
  interface Props { «tone|shade»: string; size?: number }
  let { «tone|shade», ...rest }: Props = $props();
</script>
<p {...rest}>{«tone|shade»}</p>`,
      'Open.svelte': `<script>let { depth«|: level» } = $props();</script>{«depth|level»}`,
      'Shop.svelte': `<script>
  import Old from './Old.svelte';
  import New from './New.svelte';
  import Open from './Open.svelte';
  let size = 1, more = {};
</script>
<Old «{size}|width={size}» /><Old bind:«size|width={size}» /><New «tone|shade»="a" {size} />
<Open {...more} />`,
      'Note.astro': `---\ninterface Props { «body|words»: string }\nconst { «|words: »body } = Astro.props\n---\n<p>{body}</p>\n`,
      'index.astro': `---\nimport Note from './Note.astro';\n---\n<Note «body|words»="a"></Note>\n`,
    },
    [
      rename('Tag.unitPrice', 'netCost'),
      rename('Sign.motto', 'slogan'),
      rename('Old.svelte::size', 'width'),
      rename('New.svelte::tone', 'shade'),
      rename('depth', 'level'),
      rename('Note.body', 'words'),
    ],
  );
  expect(warnings).toContainEqual({
    file: 'Shop.svelte',
    line: 8,
    message: 'the prop "depth" keeps its name, since Open is given attributes that may include "depth"',
  });
});

test("a rename reaches what Nuxt's templates import by themselves", async () => {
  await expectEdit(
    {
      'package.json': '{ "private": true, "dependencies": { "nuxt": "^4.0.0" } }',
      'nuxt.config.ts': 'export default defineNuxtConfig({});',
      'app/utils/dates.ts': 'export function «dayOf|weekday»() {}',
      'app/types.ts': 'export interface Shown { at: number }',
      'app/components/diary/Entry.vue': `<script setup lang="ts">defineProps<{ «dueOn|endsOn»: string }>();</script>
<template>{{ «dayOf|weekday»(«dueOn|endsOn») }}</template>`,
      'app/components/Typed.vue': `<script setup lang="ts">import type { Shown } from '../types'; defineProps<Shown>();</script>
<template>{{ «dayOf|weekday»(at) }}</template>`,
      'app/pages/index.vue': `<script>export default {}</script>
<template><div><diary-entry :«due-on|ends-on»="«dayOf|weekday»()" /><LazyDiaryEntry «dueOn|endsOn»="a" /></div></template>`,
    },
    [rename('dayOf', 'weekday'), rename('Entry.dueOn', 'endsOn')],
  );
});

test('a rename that a template cannot follow exactly is refused', async () => {
  const files = {
    ...PRIVATE,
    'bits.ts': `export const Knob = () => null;\nexport const vGlow = {};\nexport function dim() {}\nexport const BigDial = 1;\nexport class Lamp { flash() {} }`,
    'Panel.vue': `<script setup lang="ts">
import { Knob, vGlow, dim, Lamp } from './bits';
import Field from './Field.vue';
import Wrap from './Wrap.vue';
const lamp = ref(new Lamp());
</script>
<template>
  <div><Knob v-glow v-for="item in 3" @turn="dim(item)" />
  <Field v-model:text="lamp" @click="lamp.flash()" />
  <Wrap hint="a" /></div>
</template>`,
    'Field.vue': `<script setup>defineProps(['text', 'hint']);</script>`,
    'Wrap.vue': `<script setup>import Field from './Field.vue';</script><template><Field /></template>`,
    'Whole.vue': `<script setup>const props = defineProps(['all']);</script>\n<template><p v-bind="props" /></template>`,
    'Timer.vue': `<script>export default {\nwatch: { a: 'tick' },\nmethods: { tick() {} },\nmounted() { this.tick(); } }</script>`,
    'Pug.vue': `<template lang="pug">\nbig-dial\n</template>`,
    'Badge.svelte': `<script>\nexport let label;\nlet count = $state(0);\n</script>{count}`,
    'mount.ts': `import Badge from './Badge.svelte';\nnew Badge({ props: { label: 1 } });`,
  };
  const edits = [
    rename('Knob', 'button'),
    rename('vGlow', 'shine'),
    rename('dim', 'item'),
    rename('flash', 'blink'),
    rename('Field.text', 'words'),
    rename('Field.hint', 'tip'),
    rename('Whole.all', 'each'),
    rename('tick', 'tock'),
    rename('mounted', 'shown'),
    rename('BigDial', 'Dial'),
    rename('label', 'caption'),
    rename('count', 'state'),
    rename('Panel.vue::Panel', 'board'),
  ];
  expect(await verdicts(files, ...edits)).toMatchInlineSnapshot(`
    [
      "Panel.vue:8 "Knob" here would lose its meaning",
      "Panel.vue:8 the directive v-glow needs a name like "vName"",
      "Panel.vue:8 "dim" here would be taken for the "item" at Panel.vue:8",
      "Panel.vue:9 "flash" is used on a value whose type does not declare it",
      "Panel.vue:9 the event "update:text" goes by the name of the prop",
      "Panel.vue:10 Wrap.vue does not declare "hint", and may pass it on to Field",
      "Whole.vue:2 the props are used as a whole, so "all" may be read from them",
      "Timer.vue:2 a watcher names "tick" in a string",
      "Timer.vue:4 Vue reads the option "mounted" by its name",
      "Pug.vue:2 this file is searched only as text, and mentions "big-dial"",
      "mount.ts:2 Badge is used as a value, and may be given "label" somewhere else",
      "Badge.svelte:3 $state would be read as this variable's store",
      "Panel.vue::Panel cannot be renamed to "board". A component takes its name from its file. Give a name such as "Board".",
    ]
  `);
});

test('a member is not renamed apart from what fills it through a prop', async () => {
  const files = {
    ...PRIVATE,
    'tills.ts': `export interface Till { ring(): void }\nexport class Cash implements Till { ring() {} }\nexport class Safe { lock() {} weigh() {} }`,
    'Desk.svelte': `<script lang="ts">
import type { Till } from './tills';
let { till, box }: { till: Till; box?: { lock(): void } } = $props();
</script>{till.ring()}`,
    'Hall.svelte': `<script lang="ts">
import Desk from './Desk.svelte';
import { Safe } from './tills';
</script>
<Desk box={new Safe()} />
<Desk till={{ ring() {} }} />`,
  };
  const edits = [rename('Cash.ring', 'chime'), rename('Safe.lock', 'shut'), rename('weigh', 'count')];
  expect(await verdicts(files, ...edits)).toEqual([
    'Hall.svelte:6 this "ring" is given to Desk.svelte, whose props may declare it',
    'Hall.svelte:5 this value does not fit the type of its prop',
    'accepted',
  ]);
});

test('a component is renamed with its file, its imports and the tags by which it draws itself', async () => {
  const tree = (name: string, tag: string, leaf: string) => ({
    ...PRIVATE,
    [`${name}.vue`]: `<template><li><${tag} v-if="false"></${tag}></li></template>`,
    'Wood.vue': `<script setup>\nimport ${name} from './${name}.vue';\n</script>\n<template><${name} /><${tag} /></template>`,
    'main.js': `import Root from './${name}.vue';\nconsole.log(Root);`,
    [`${leaf}.svelte`]: '<p>leaf</p>',
    'Kept.vue': '<template><p /></template>',
    'Shell.vue': '<template><KeepAlive include="Wood,Kept"><slot /></KeepAlive></template>',
  });
  const map = await open(tree('TreeNode', 'tree-node', 'green-leaf'));
  const { renamed } = await map.edit.apply([rename('TreeNode', 'TreeBranch'), rename('GreenLeaf', 'RedLeaf')]);
  expect(onlyFiles(treeOf(map.root))).toEqual(tree('TreeBranch', 'tree-branch', 'red-leaf'));
  expect(renamed['TreeNode.vue::TreeNode']).toBe('TreeBranch.vue::TreeBranch');
  expect(await map.edit.verify(rename('Kept', 'Held'))).toMatchObject({
    problems: [{ file: 'Shell.vue', message: 'this asks for the component by the name "Kept"' }],
  });
});
