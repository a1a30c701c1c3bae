// Checked against the API reference of Vue 3.5. The options are also those of Vue 2.
// Recognised: handlers, hooks and watchers; values through props, `emit`, slots, refs, `provide`, options, mixins,
// `this.$http`, and lazy or global components.
// Not recognised: `v-on` with a variable; Pug.
import { posix } from 'node:path';
import { withoutExtension } from '../../../model/extensions.ts';
import { moduleId } from '../../../model/symbols.ts';
import type { Join } from '../../engine/findings.ts';
import type { Library } from '../../engine/library.ts';
import { impliedByFiles, markKept } from '../../families/components/instances.ts';
import { addVueFlow } from './flow.ts';
import { prepareOptions, scanOptions } from './options.ts';
import { addVuexFlow, MAKES_STORE } from './vuex.ts';

const effect = {
  category: 'lifecycle_hook',
  label: 'effect {handler}',
  trigger: 'render',
  needsOutcome: false,
} as const;
const PASSES_ON = 'reactive,shallowReactive,readonly,shallowReadonly,markRaw,toRaw,unref,defineComponent';
const MOUNTING = 'onBeforeMount,onMounted,onBeforeUpdate,onUpdated,onBeforeUnmount,onUnmounted';

export const vue: Library = {
  name: 'vue',
  impliedPackages: impliedByFiles('vue'),
  sorts: [
    { sort: 'package', path: ['<vue>', '<vue-demi>', '<@vue/{runtime-core,runtime-dom,reactivity,composition-api}>'] },
    // Its functions are often imported automatically.
    { sort: 'vue', path: ['$package', '<#imports>', '<global>'] },
    {
      sort: 'app',
      path: ['$vue.{createApp,createSSRApp}()', '$app.{use,component,provide,mixin,directive}()', '$package.App#'],
    },
    {
      sort: 'store',
      path: [`${MAKES_STORE}()`, '<vuex>.useStore()', '<vuex>.Store#', '$package.ComponentPublicInstance#.$store'],
    },
  ],
  entries: [
    {
      ...effect,
      call: `$vue.{${MOUNTING},onActivated,onDeactivated,onErrorCaptured,onServerPrefetch,watchEffect,watchPostEffect}`,
      handlers: 'arg0',
    },
    { ...effect, call: '$vue.watch', handlers: 'arg1' },
  ],
  flows: [
    {
      call: `$vue.{${PASSES_ON}}`,
      from: 'arg0',
      to: 'result',
    },
    { call: '$package.extend', from: 'arg0', to: 'result' },
    { call: ['$vue.provide', '$app.provide'], from: 'arg1', to: 'slot(provided, arg0)' },
    { call: '$vue.inject', from: ['slot(provided, arg0)', 'arg1'], to: 'result' },
    { call: '$vue.h', from: 'arg1', to: 'arg0@0' },
  ],
  prepare(feedback) {
    addVueFlow(feedback);
    prepareOptions(feedback);
    addVuexFlow(feedback);
  },
  join: keepDefaultEntry,
  scan(file) {
    markKept(file, 'vue', [
      `$vue.{${PASSES_ON},ref,shallowRef,provide,inject,defineExpose,defineProps,withDefaults}`,
      '$app.provide',
      MAKES_STORE,
    ]);
    scanOptions(file);
  },
};

/** Vue CLI starts at a file that nothing names. */
function keepDefaultEntry(found: Join): void {
  const { manifests, paths } = found.project;
  for (const [folder, manifest] of manifests) {
    if (!JSON.stringify(manifest.scripts ?? '').includes('vue-cli-service')) continue;
    const entry = paths.find((path) => withoutExtension(path) === posix.join(folder, 'src/main'));
    if (entry !== undefined) found.keep(moduleId(entry));
  }
}
