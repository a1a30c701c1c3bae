import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

const hit = (name: string) => `fetch('https://${name}.example')`;
const calls = (...names: string[]) => names.map((name) => `external_call ${name}.example`);
const acting = (leads: Record<string, string[]>) =>
  Object.fromEntries(Object.entries(leads).filter(([, outcomes]) => outcomes.length > 0));

test('Vue carries values through props, events, refs, slots and injection', async () => {
  const { leads, graph } = await behaviourOf({
    'main.ts': `import { createApp } from 'vue';
      import Garden from './Garden.vue';
      import Gate from './Gate.vue';
      createApp(Garden).component('garden-gate', Gate).provide('bell', () => ${hit('bell')});`,
    'Garden.vue': `<template>
        <form @submit.prevent="sow(1)" />
        <seed-tray :water="tools.water" @picked-up="pick" v-slot="{ shake }" ref="tray">
          <a @click="shake()" /><b @click="tray.empty()" />
        </seed-tray>
        <i v-for="(job, n) in jobs" :key="n" @click="job.run" />
        <p v-if="open" @click="chosen" /><p v-else @click="open = true" />
        <component :is="Later" :finish="() => ${hit('later')}" />
        <GardenGate :swing="() => ${hit('swing')}" />
      </template>
      <script setup lang="ts">
      import { computed, defineAsyncComponent, onMounted, reactive, ref, watch } from 'vue';
      import SeedTray from './SeedTray.vue';
      const Later = defineAsyncComponent(() => import('./Later.vue'));
      const open = ref(false), tray = ref();
      const tools = reactive({ water() { ${hit('water')}; } });
      const jobs = ref([{ run: () => ${hit('job')} }]);
      const chosen = ref(() => ${hit('chosen')});
      const address = computed(() => 'https://sow.example');
      function sow(depth: number) { fetch(address.value); }
      function pick(then) { then(); }
      function weed() { ${hit('weed')}; }
      onMounted(weed);
      </script>`,
    'SeedTray.vue': `<script setup lang="ts">
      interface Props { water?: () => void }
      withDefaults(defineProps<Props>(), {});
      const emit = defineEmits(['pickedUp']);
      defineExpose({ empty: () => ${hit('empty')} });
      </script>
      <template>
        <u @click="water()" /><s @click="emit('picked-up', () => ${hit('picked')})" /><q @click="$emit('other')" />
        <slot :shake="() => ${hit('shake')}" />
      </template>`,
    'Later.vue': `<script setup>const props = defineProps(['finish']);</script><template><a @click="props.finish()" /></template>`,
    'Gate.vue': `<script setup>
      import { inject, toRefs } from 'vue';
      const { swing } = toRefs(defineProps({ swing: Function }));
      const ring = inject('bell');
      function pass() { swing.value(); ring(); }
      </script><template><a @click="pass" /></template>`,
  });
  expect(acting(leads)).toEqual({
    'Garden <form> onSubmit': calls('sow'),
    'Garden <SeedTray> onPickedUp': calls('picked'),
    'Garden <a> onClick': calls('shake'),
    'Garden <b> onClick': calls('empty'),
    'Garden <i> onClick': calls('job'),
    'Garden <p> onClick': calls('chosen'),
    'SeedTray <u> onClick': calls('water'),
    'SeedTray <s> onClick': calls('picked'),
    'Later <a> onClick': calls('later'),
    'Gate <a> onClick': calls('bell', 'swing'),
    'effect weed': calls('weed'),
  });
  expect(graph.entry_points.find(({ label }) => label === 'Garden <i> onClick')).toMatchObject({
    file: 'Garden.vue',
    line: 6,
  });
  expect(graph.validation.orphan_entry_points).toEqual([]);
});

test("Vue's options describe one instance, with its mixins", async () => {
  const { leads } = await behaviourOf({
    'tidy.js': `export default { methods: { tidy() { ${hit('tidy')}; this.$emit('done'); } } };`,
    'Shed.vue': `<template><div>
        <a @click="lock" /><b @click="tidy()" /><i @click="later()" /><u @click="hammer.swing()" /><s @click="ask()" />
      </div></template>
      <script>
      import tidy from './tidy';
      export default {
        mixins: [tidy],
        props: ['ask'],
        data: () => ({ hammer: { swing: () => ${hit('hammer')} } }),
        computed: { later() { return this.turn; } },
        watch: { door: 'turn' },
        mounted() { this.lock(); },
        methods: { lock() { this.turn(); }, turn() { ${hit('turn')}; } },
      };
      </script>`,
    'Yard.vue': `<template><tool-shed :ask="ask" @done="rest" /></template>
      <script>
      import { defineComponent } from 'vue';
      export default defineComponent({
        components: { ToolShed: () => import('./Shed.vue') },
        setup: () => ({ rest: () => ${hit('rest')} }),
        methods: { ask() { ${hit('ask')}; } },
      });
      </script>`,
  });
  expect(acting(leads)).toEqual({
    'Shed <a> onClick': calls('turn'),
    'Shed <b> onClick': calls('rest', 'tidy'),
    'Shed <i> onClick': calls('turn'),
    'Shed <u> onClick': calls('hammer'),
    'Shed <s> onClick': calls('ask'),
    'Yard <ToolShed> onDone': calls('rest'),
    'effect mounted Shed.vue': calls('turn'),
    'effect turn Shed.vue': calls('turn'),
  });
});

test('Vuex runs the action of that name, in its namespace', async () => {
  const { leads } = await behaviourOf({
    'store.js': `import Vuex from 'vuex';
      const LOAD = 'load';
      const hens = { namespaced: true, actions: { load: () => ${hit('hens')}, feed({ dispatch }) { dispatch('load'); } } };
      export default new Vuex.Store({ modules: { hens, plain: { actions: { [LOAD]: () => ${hit('root')} } } } });`,
    'Coop.vue': `<template><p><a @click="$store.dispatch('load')" /><b @click="feed()" /><i @click="all" /></p></template>
      <script>
      import { mapActions } from 'vuex';
      export default { methods: { ...mapActions('hens', ['feed']), all() { this.$store.dispatch('hens/load'); } } };
      </script>`,
  });
  expect(acting(leads)).toEqual({
    'Coop <a> onClick': calls('root'),
    'Coop <b> onClick': calls('hens'),
    'Coop <i> onClick': calls('hens'),
  });
});

test('Svelte 4 carries values through props, events, stores, slots and context', async () => {
  const { leads } = await behaviourOf({
    'stores.js': `import { writable } from 'svelte/store';
      const { subscribe } = writable({ stir: () => ${hit('stir')} });
      export const pot = { subscribe };`,
    'Kitchen.svelte': `<script>
        import { setContext } from 'svelte';
        import Oven from './Oven.svelte';
        import { pot } from './stores';
        setContext('timer', () => ${hit('timer')});
        $: taste = () => ${hit('taste')};
        $: ({ stir } = $pot);
        let oven;
        const sticky = (node, then) => node.addEventListener('drop', () => then());
      </script>
      <Oven heat={() => ${hit('heat')}} on:baked={(event) => event.detail.serve()} on:click={taste} let:peek bind:this={oven}>
        <a on:click={() => peek()}>a</a><b on:click|once={stir}>b</b><i on:click={() => oven.clean()}>i</i>
      </Oven>
      <p use:sticky={() => ${hit('sticky')}}>p</p>
      <style lang="scss">$x: 1px; p { @include y; // }
      }</style>`,
    'Oven.svelte': `<script lang="ts">
        import { createEventDispatcher, getContext } from 'svelte';
        export let heat: () => void;
        export function clean() { ${hit('clean')}; }
        const dispatch = createEventDispatcher();
        const ring = getContext('timer');
      </script>
      <button on:click>on</button>
      <u on:click={() => { heat(); ring(); }}>u</u>
      <s on:click={() => dispatch('baked', { serve: () => ${hit('serve')} })}>s</s>
      <slot peek={() => ${hit('peek')}} />`,
  });
  expect(acting(leads)).toEqual({
    'Kitchen <Oven> on:baked': calls('serve'),
    'Kitchen <Oven> on:click': calls('taste'),
    'Kitchen <a> on:click': calls('peek'),
    'Kitchen <b> on:click': calls('stir'),
    'Kitchen <i> on:click': calls('clean'),
    'Oven <u> on:click': calls('heat', 'timer'),
    'Oven <s> on:click': calls('serve'),
    'drop Kitchen': calls('sticky'),
  });
});

test('Svelte 5 carries values through runes, snippets and blocks', async () => {
  const { leads } = await behaviourOf({
    'loom.svelte.ts': `export const loom = $state({ weave: () => ${hit('weave')} });`,
    'Knob.svelte': `<script>let { row, ...rest } = $props();</script>
      <button {...rest}>{@render row?.(() => ${hit('row')})}</button>`,
    'Loom.svelte': `<script lang="ts">
        import Knob from './Knob.svelte';
        import { loom } from './loom.svelte';
        const steps = $derived.by(() => [{ go: () => ${hit('step')} }]);
        const weave = $derived(loom.weave);
        function warp() { ${hit('warp')}; }
        $effect(warp);
        const cloth = Promise.resolve({ cut: () => ${hit('cut')} });
        ${hit('setup')};
      </script>
      <Knob onclick={() => weave()}>{#snippet row(pull)}<a onclick={() => pull()}>a</a>{/snippet}</Knob>
      {#each steps as step, n (n)}{@const { go } = step}{#if n}<b onclick={go}>b</b>{:else if go}-{/if}{/each}
      {#await cloth then { cut }}<i onclick={cut}>i</i>{/await}
      <svelte:window onkeydown={warp} />`,
  });
  expect(acting(leads)).toEqual({
    'Loom <Knob> onclick': calls('weave'),
    'Loom <a> onclick': calls('row'),
    'Loom <b> onclick': calls('step'),
    'Loom <i> onclick': calls('cut'),
    'Loom <svelte:window> onkeydown': calls('warp'),
    'effect warp': calls('warp'),
    'setup Loom': calls('setup'),
  });
});

test('an entry is where its handler is given, however it is passed on', async () => {
  const { graph, leads } = await behaviourOf({
    'item.tsx': `import { Entry } from 'menus';
      const Plain = (props) => <Entry {...props} />;
      export const Item = ({ act, note }) => <Plain onPick={act} title={note()} />;`,
    'quit.ts': `export const quit = () => ${hit('quit')};`,
    'a.tsx': `import { Item } from './item';
      export const A = () => <Item act={() => ${hit('a')}} note={() => ${hit('note')}} />;`,
    'B.vue': `<script setup>import { quit } from './quit';</script><template><a @click="quit" /></template>`,
    'C.vue': `<script setup>import { quit } from './quit';</script><template><a @click="quit" /></template>`,
  });
  expect(leads).toEqual({ 'A <Item> act': calls('a'), 'B <a> onClick': calls('quit'), 'C <a> onClick': calls('quit') });
  expect(graph.entry_points.map(({ file }) => file).sort()).toEqual(['B.vue', 'C.vue', 'a.tsx']);
});
