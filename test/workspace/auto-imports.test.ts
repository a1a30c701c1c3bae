import { expect, onTestFinished, test } from 'vitest';
import { WarmAnalyser } from '../../src/indexing/run-job.ts';
import { updateIndex } from '../../src/indexing/update.ts';
import { compareText } from '../../src/model/collections.ts';
import { expectEdit, remove, rename, verdicts } from '../edit/operations-support.ts';
import { callsIn, contentsOf, freshContents, openStore } from '../indexing/support.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const NUXT = {
  'chain-map.config.json': '{ "knownTools": ["nuxt"] }',
  'package.json': JSON.stringify({ private: true, dependencies: { nuxt: '^4.1.0', '@pinia/nuxt': '1' } }),
  'nuxt.config.ts': `export default defineNuxtConfig({ extends: ['./base'], imports: { dirs: ['extra/**'] } });`,
};

async function indexed(files) {
  const root = makeProject(files);
  const store = openStore(root, ':memory:');
  const analyser = new WarmAnalyser();
  onTestFinished(() => analyser.close());
  const update = async (changed = {}) => {
    writeFiles(root, changed);
    await updateIndex(store, root, { analyser });
  };
  await update();
  const calledBy = (id: string) =>
    callsIn(store)
      .flatMap((call) => (call.startsWith(`${id} -> `) ? call.split(' -> ')[1] : []))
      .sort(compareText);
  return { root, store, update, calledBy };
}

test('the application, the server and each layer offer their own names', async () => {
  const { store, calledBy } = await indexed({
    ...NUXT,
    'app/composables/use-rope.ts': 'export default function () {}',
    'app/composables/index.ts': `export * from './deep/knots';`,
    'app/composables/deep/knots.ts': 'export function tie() {}',
    'app/composables/deep/hidden.ts': 'export function hidden() {}',
    'app/extra/a/b.ts': 'export const haul = () => {};',
    'app/utils/log.ts': 'export function log() {}',
    'app/stores/crew.ts': `export const useCrew = defineStore('crew', { actions: { muster() {} } });`,
    'base/nuxt.config.ts': 'export default {};',
    'base/utils/log.ts': `import '~/own'; export function log() {} export function anchor() {}`,
    'base/own.ts': 'export {};',
    'layers/charts/server/utils/deep/plot.ts': 'export function plot() {}',
    'shared/utils/knots.ts': 'export function speed() {}',
    'server/utils/log.ts':
      'export function log() {} export class Hold { stow() {} } export declare function hold(): Hold;',
    'app/deck.ts': `import { haul as pull } from '#imports';
      export function deck(speed) { useRope(); tie(); hidden(); pull(); log(); anchor(); plot(); speed(); useCrew().muster(); }`,
    'server/cabin.ts': `export function cabin() { log(); plot(); speed(); tie(); getQuery(); $fetch('/'); }
      export function load() { hold().stow(); }
      class Other { stow() {} }`,
  });
  expect(calledBy('app/deck.ts::deck')).toEqual([
    'app/composables/deep/knots.ts::tie',
    'app/composables/use-rope.ts::default',
    'app/extra/a/b.ts::haul',
    expect.stringMatching(/^app\/stores\/crew.ts::.*muster$/),
    'app/utils/log.ts::log',
    'base/utils/log.ts::anchor',
  ]);
  expect(calledBy('server/cabin.ts::cabin')).toEqual([
    'layers/charts/server/utils/deep/plot.ts::plot',
    'server/utils/log.ts::log',
    'shared/utils/knots.ts::speed',
  ]);
  // Only the checker can tell this one.
  expect(calledBy('server/cabin.ts::load').filter((id) => id.endsWith('stow'))).toEqual([
    'server/utils/log.ts::Hold.stow',
  ]);
  expect(store.graph.imports('server/cabin.ts').flatMap(({ target }) => target.name ?? [])).toEqual(['h3', 'ofetch']);
  expect(store.graph.imports('base/utils/log.ts')[0].target).toEqual({ kind: 'file', file: 'base/own.ts' });
});

test('a template finds components by their folders, prefixes and layers', async () => {
  const names = `base/form/FormInput.vue base/Card/index.vue Map.vue global/Toast.vue Chart.client.vue Chart.server.vue
    (parts)/Wheel.vue Image.vue`.split(/\s+/);
  const files = [
    ...names.map((name) => `app/components/${name}`),
    'base/ui/deep/Pill.vue',
    'base/components/Unlisted.vue',
    'app/kit/tab/index.ts',
  ];
  const { root, store } = await indexed({
    ...NUXT,
    ...Object.fromEntries(files.map((file) => [file, '<template><p /></template>'])),
    'app/kit/tab/index.ts': 'export const TabList = {};',
    'nuxt.config.ts': `export default { extends: './base', modules: ['shadcn-nuxt'], shadcn: { prefix: 'X', componentDir: '~/kit' } };`,
    'tsconfig.json': '{ "extends": "./.nuxt/tsconfig.json" }',
    'base/nuxt.config.ts': `export default { components: [{ path: '~/ui', prefix: 'Ui', pathPrefix: false }] };`,
    'app/app.vue': `<script setup>new Image();</script>
      <template><base-form-input /><LazyBaseCard /><Map /><Toast /><Chart /><Wheel /><UiPill /><Unlisted /><Card /><XTabList /></template>`,
  });
  const imported = store.graph
    .imports('app/app.vue')
    .flatMap(({ target }) => [target.file ?? [], target.alternatives ?? []].flat());
  expect(imported.sort(compareText)).toEqual(files.filter((file) => !/Image|Unlisted/.test(file)).sort(compareText));
  // The generated tsconfig is not missed.
  expect((await updateIndex(store, root)).warnings).toEqual([]);
});

test('users follow an export that comes, moves and goes', async () => {
  const { root, store, update, calledBy } = await indexed({
    ...NUXT,
    'server/utils/a.ts': 'export class Bell { ring() {} } export class Horn { ring() {} }',
    'server/watch.ts': 'export function watch() { signal().ring(); }',
  });
  const steps: [Record<string, string | null>, string | undefined][] = [
    [{ 'server/utils/b.ts': 'export declare function signal(): Bell;' }, 'Bell'],
    [{ 'server/utils/b.ts': 'export {};' }, undefined],
    [{ 'server/utils/b.ts': 'export declare function signal(): Horn;' }, 'Horn'],
    [{ 'server/utils/b.ts': 'export declare function signal(): Bell;' }, 'Bell'],
    [{ 'server/utils/b.ts': null }, undefined],
  ];
  for (const [changed, owner] of steps) {
    await update(changed);
    expect(contentsOf(store)).toEqual(await freshContents(root));
    const rung = calledBy('server/watch.ts::watch').filter((id) => id.endsWith('ring'));
    if (owner) expect(rung).toEqual([`server/utils/a.ts::${owner}.ring`]);
    else expect(store.graph.imports('server/watch.ts')).toEqual([]);
  }
});

test('unplugin-auto-import offers what its options list, and nothing is offered without it', async () => {
  const user = 'export function use() { useSail(); furl(); }';
  const { calledBy } = await indexed({
    'with/vite.config.ts': `import AutoImport from 'unplugin-auto-import/vite';
      export default { plugins: [AutoImport({ dirs: ['./hooks'], imports: ['vue', { './mast': [['fold', 'furl']] }] })] };`,
    'with/hooks/sail.ts': 'export function useSail() {}',
    'with/mast.ts': 'export function fold() {}',
    'with/main.ts': user,
    'without/main.ts': user,
  });
  expect(calledBy('with/main.ts::use')).toEqual(['with/hooks/sail.ts::useSail', 'with/mast.ts::fold']);
  expect(calledBy('without/main.ts::use')).toEqual([]);
});

test('a rename reaches the users of an automatic import, in its scope alone', async () => {
  await expectEdit(
    {
      ...NUXT,
      'app/utils/log.ts': 'export function «log|record»() {}',
      'app/deck.ts': 'export const deck = () => [«log|record»(), { «log|log: record» }, (log: number) => log];',
      'app/mast.ts': `import { «log|record» } from '#imports';\nexport const mast = () => «log|record»();`,
      'server/utils/log.ts': 'export function log() {}',
      'server/cabin.ts': 'export const cabin = () => log();',
    },
    rename('app/utils/log.ts::log', 'record'),
  );
});

test('an edit that would break or capture an automatic import is refused', async () => {
  const answers = await verdicts(
    {
      ...NUXT,
      'app/utils/log.ts': 'export function log() {}\nexport function spare() {}',
      'nuxt.config.ts': `export default { imports: { imports: [{ from: './mast', name: 'fold', as: 'furl' }] } };`,
      'mast.ts': 'export function fold() {}\nexport function hoist() {}',
      'app/composables/useRope.ts': 'export default function useRope() {}',
      'app/deck.ts': 'export const deck = () => [log(), useRope(), useFetch(), hoist()];',
    },
    remove('app/utils/log.ts::log'),
    remove('useRope'),
    rename('spare', 'useFetch'),
    rename('hoist', 'raise'),
    rename('fold', 'crease'),
  );
  expect(answers).toEqual([
    ...Array(4).fill(expect.stringContaining('app/deck.ts:1')),
    expect.stringContaining('a config lists'),
  ]);
});
