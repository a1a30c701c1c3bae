// Checked against the types of svelte 5.63.1.
// Recognised: handlers, actions, hooks and effects; values through props, dispatched events, slots, snippets, runes,
// stores and context.
// Not recognised: values that a child binds back; Pug.
import type { Call, Cell, FlowBuilder } from '../../flow/api.ts';
import type { Feedback } from '../engine/feedback.ts';
import type { Library } from '../engine/library.ts';
import { emitter, impliedByFiles, markKept, propsAt } from '../families/components/instances.ts';

/** Where the translation of `$store` reads and writes: a field of the store's `subscribe`. */
const VALUE = '$value';
const PASSES_ON = ['<global>.{$state,$derived,$bindable}', '<global>.$state.{raw,snapshot}'];

export const svelte: Library = {
  name: 'svelte',
  impliedPackages: impliedByFiles('svelte'),
  sorts: [{ sort: 'context', path: '<svelte>.createContext()', carries: 'result' }],
  entries: [
    {
      call: [
        '<svelte>.{onMount,onDestroy,beforeUpdate,afterUpdate}',
        '<global>.$effect',
        '<global>.$effect.{pre,root}',
      ],
      category: 'lifecycle_hook',
      label: 'effect {handler}',
      trigger: 'render',
      needsOutcome: false,
      handlers: 'arg0',
    },
  ],
  effects: [
    { call: '<svelte/store>.writable().{set,update}', category: 'ui_state_change', target: 'state', operation: 'set' },
  ],
  flows: [
    { call: PASSES_ON, from: 'arg0', to: 'result' },
    { call: ['<global>.$derived.by', '<svelte>.untrack'], from: 'arg0()', to: 'result' },
    { call: '<svelte>.setContext', from: 'arg1', to: 'slot(context, arg0)' },
    { call: '<svelte>.setContext', from: 'arg1', to: 'result' },
    { call: '<svelte>.getContext', from: 'slot(context, arg0)', to: 'result' },
    { call: '$context.1', from: 'arg0', to: 'slot(context, carried)' },
    { call: '$context.0', from: 'slot(context, carried)', to: 'result' },
    { call: '<svelte/store>.get', from: `arg0.subscribe.${VALUE}`, to: 'result' },
    { call: '<svelte/store>.readonly', from: 'arg0', to: 'result' },
    { call: '<svelte>.{mount,hydrate}', from: 'arg1.props', to: 'arg0@0' },
  ],
  scan: (file) =>
    markKept(file, 'svelte', [...PASSES_ON, '<svelte>.setContext', '$context.1', '<svelte/store>.writable']),
  prepare(feedback: Feedback) {
    const { flow } = feedback;
    feedback.onCall('svelte', '<global>.$props', ({ site, result }) => flow.connect(propsAt(flow, site), result));
    feedback.onCall('svelte', '<svelte>.createEventDispatcher', (call) => makeDispatcher(flow, call));
    feedback.onCall('svelte', '<svelte/store>.{writable,readable}', (call) =>
      flow.connect(call.args.cells[0], makeStore(flow, call)),
    );
    feedback.onCall('svelte', '<svelte/store>.derived', (call) => {
      const [stores, derive] = call.args.cells;
      const inputs = flow.cell();
      flow.watchHolders(flow.option(stores, 'subscribe'), (subscribe) => flow.load(subscribe, VALUE, inputs));
      flow.callWith(call.site, derive, [inputs], { result: makeStore(flow, call) });
    });
  },
};

function makeDispatcher(flow: FlowBuilder, { site, result }: Call): void {
  const asEvent = ([detail]: readonly (Cell | undefined)[]): Cell[] => {
    const event = flow.object();
    flow.connect(detail, flow.writable(event, 'detail'));
    return [flow.constant(event)];
  };
  flow.add(
    result,
    emitter(flow, propsAt(flow, site), (name) => `on:${name}`, asEvent),
  );
}

/** Gives the cell of its value. */
function makeStore(flow: FlowBuilder, { site, result }: Call): Cell {
  const store = flow.object(site.frame);
  const subscribe = flow.native((call) => flow.callWith(call.site, call.args.cells[0], [value]));
  const value = flow.writable(subscribe, VALUE);
  const set = flow.native((call) => flow.connect(call.args.cells[0], value));
  const update = flow.native((call) => flow.callWith(call.site, call.args.cells[0], [value], { result: value }));
  for (const [name, method] of Object.entries({ subscribe, set, update })) flow.add(flow.defined(store, name), method);
  flow.add(result, store);
  return value;
}
