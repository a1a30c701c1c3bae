import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

/** One button for each handler, so that each is an entry named `Page <x> onClick`. */
const page = (setUp: string, handlers: Record<string, string>) =>
  `export function Page(props) { ${setUp}
    return <>${Object.entries(handlers)
      .map(([tag, handler]) => `<${tag} onClick={${handler}} />\n`)
      .join('')}</>; }`;

async function clicks(files: Record<string, string>) {
  const { leads } = await behaviourOf(files);
  return Object.fromEntries(
    Object.entries(leads).map(([label, outcomes]) => [/<(\w+)>/.exec(label)?.[1] ?? label, outcomes]),
  );
}

test('Zustand actions are reached through middleware, slices, selectors and get', async () => {
  const set = 'ui_state_change store set';
  expect(
    await clicks({
      'garden.ts': `import { create, createStore } from 'zustand';
        import { devtools, persist } from 'zustand/middleware';
        const beds = (set, get) => ({ dig() { fetch('/dig'); }, plant: () => { get().water(); set({ planted: true }); } });
        const hose = () => ({ water: () => fetch('/water') });
        export const useGarden = create<any>()(devtools(persist((...a) => ({ ...beds(...a), ...hose() }), { name: 'g' })));
        export const shed = createStore((set) => ({ lock: () => set((state) => ({ open: !state.open })), dig: () => fetch('/shed') }));`,
      'page.tsx': `import { useStore } from 'zustand';
        import { useShallow } from 'zustand/react/shallow';
        import { shed, useGarden } from './garden';
        const other = { setState() {} };
        ${page(
          `const plant = useGarden((state) => state.plant);
           const { dig } = useGarden();
           const { wet } = useGarden(useShallow((state) => ({ wet: state.water })));
           const lock = useStore(shed, (state) => state.lock);`,
          {
            a: 'plant',
            b: 'dig',
            i: 'wet',
            p: 'lock',
            q: '() => shed.getState().dig()',
            s: '() => useGarden.setState({})',
            u: '() => other.setState({})',
          },
        )}`,
    }),
  ).toEqual({
    a: ['external_call /water', set],
    b: ['external_call /dig'],
    i: ['external_call /water'],
    p: [set],
    q: ['external_call /shed'],
    s: [set],
    u: [],
  });
});

test('Pinia actions are reached in option and setup stores, and a change names its store', async () => {
  expect(
    await clicks({
      'stores.ts': `import { defineStore } from 'pinia';
        import { ref } from 'vue';
        export const useHive = defineStore('hive', {
          state: () => ({ frames: [], smoker: { puff: () => fetch('/puff') } }),
          getters: { tool: (state) => state.smoker },
          actions: {
            inspect() { this.note(); },
            note() { this.seen = 1; fetch('/note'); },
            extend() { this.frames.push(1); },
            feed() { fetch('/feed'); },
          },
        });
        export const useJars = defineStore('jars', () => {
          const jars = ref(0);
          function note() { jars.value++; fetch('/jars'); }
          return { jars, note };
        });`,
      'page.tsx': `import { mapActions, storeToRefs } from 'pinia';
        import { useHive, useJars } from './stores';
        const methods = { ...mapActions(useHive, ['feed']), ...mapActions(useJars, { fill: 'note' }) };
        ${page('const hive = useHive(); const { tool } = storeToRefs(hive);', {
          a: '() => hive.inspect()',
          b: '() => useJars().note()',
          i: '() => hive.extend()',
          p: '() => hive.$patch({})',
          q: 'methods.feed',
          s: 'methods.fill',
          u: '() => tool.value.puff()',
          em: '() => hive.frames.length',
        })}`,
    }),
  ).toEqual({
    a: ['external_call /note', 'ui_state_change hive set'],
    b: ['external_call /jars', 'ui_state_change jars set'],
    i: ['ui_state_change hive set'],
    p: ['ui_state_change hive set'],
    q: ['external_call /feed'],
    s: ['external_call /jars', 'ui_state_change jars set'],
    u: ['external_call /puff'],
    em: [],
  });
});

test('a Redux action reaches its own reducers, thunks and listeners, and no others', async () => {
  const dispatch = 'ui_state_change state dispatch';
  expect(
    await clicks({
      'kiln.ts': `import { createAsyncThunk, createListenerMiddleware, createSlice } from '@reduxjs/toolkit';
        export const fire = createAsyncThunk('fire', async (path) => fetch(path));
        export const slice = createSlice({
          name: 'kiln',
          reducers: { load() { fetch('/load'); }, empty: { reducer() { fetch('/empty'); }, prepare: () => ({}) } },
          extraReducers: (builder) => builder.addCase(fire.pending, () => {}).addCase(fire.fulfilled, () => { fetch('/fired'); }),
        });
        export const { load, empty } = slice.actions;
        export const restart = () => (dispatch) => dispatch(load());
        createListenerMiddleware().startListening.withTypes()({ actionCreator: empty, effect: () => fetch('/heard') });`,
      'page.tsx': `import { useDispatch } from 'react-redux';
        import { empty, fire, load, restart } from './kiln';
        ${page('const dispatch = useDispatch();', {
          a: '() => dispatch(load())',
          b: '() => dispatch(empty())',
          i: `() => dispatch(fire('/fire'))`,
          p: '() => dispatch(restart())',
        })}`,
    }),
  ).toEqual({
    a: ['external_call /load', 'ui_state_change kiln load', dispatch],
    b: ['external_call /empty', 'external_call /heard', 'ui_state_change kiln empty', dispatch],
    i: ['external_call /fire', 'external_call /fired', dispatch],
    p: ['external_call /load', 'ui_state_change kiln load', dispatch],
  });
});

test('fp-ts pipelines hand each value to the next step, and run the tasks that callbacks return', async () => {
  expect(
    await clicks({
      'page.tsx': `import { flow, pipe } from 'fp-ts/function';
        import * as A from 'fp-ts/Array';
        import * as O from 'fp-ts/lib/Option';
        import * as T from 'fp-ts/Task';
        import { taskEither as TE } from 'fp-ts';
        const ferry = { sail: () => () => fetch('/ferry') };
        const barge = { sail: () => () => fetch('/barge') };
        const moor = pipe(TE.right(1), TE.flatMap(() => async () => fetch('/moor')));
        const launch = flow(O.fromNullable, O.map((boat: any) => boat.sail()()));
        ${page('', {
          a: '() => moor()',
          b: '() => pipe([ferry], A.map((boat: any) => boat.sail()), T.sequenceArray)()',
          i: '() => launch(barge)',
          p: `() => pipe(TE.tryCatch(async () => ferry, String), TE.bindTo('boat'), TE.chainFirst(({ boat }: any) => boat.sail()))()`,
          s: `() => pipe('/quay', (path) => path + '/2', (path) => fetch(path))`,
        })}`,
    }),
  ).toEqual({
    a: ['external_call /moor'],
    b: ['external_call /ferry'],
    i: ['external_call /barge'],
    p: ['external_call /ferry'],
    s: ['external_call /quay/2'],
  });
});
