// Checked against the types of pinia 4.1.1.
// Recognised: option and setup stores, getters, `storeToRefs`, `mapActions`; changes, with the store's id.
// Not recognised: plugins; `mapStores`; `$subscribe` and `$onAction` listeners.
import { isArray } from '../../flow/api.ts';
import type { Call, Cell, FlowBuilder, LibraryCall, ObjectValue, SharedList, Site } from '../../flow/api.ts';
import { makerOf } from '../engine/calls.ts';
import type { Feedback } from '../engine/feedback.ts';
import type { Library } from '../engine/library.ts';
import type { Invocation } from '../families/access/machine.ts';
import type { Val } from '../families/access/values.ts';

/** For each setup function, the definition of its store. */
const SETUPS = 'pinia/setups';
const change = { category: 'ui_state_change', target: '{name}' } as const;

export const pinia: Library = {
  name: 'pinia',
  sorts: [
    // In an action, `this` is given the definition besides the store, so that what is done to it matches too.
    { sort: 'store', path: '<pinia>.defineStore()', name: '{arg0.id|arg0|=store}' },
    { sort: 'store', path: '$store()' },
  ],
  effects: [
    { ...change, call: '$store.{$patch,$reset}', operation: 'set' },
    { ...change, assign: ['$store.*', '$store.*.*'], operation: 'set' },
    { ...change, call: '$store.*.{push,pop,shift,unshift,splice,add,set,delete,clear}', operation: 'set' },
  ],
  access: { calls: [{ call: '<pinia>.defineStore()', gives: storeAt }] },
  prepare: followStores,
  scan(file) {
    // Defining a store runs none of its actions.
    for (const match of file.calls('pinia', '<pinia>.defineStore'))
      file.handlers(match, ['arg-1.actions.*', 'arg-1.getters.*']);
  },
};

function storeAt({ m, site, text }: Invocation): Val {
  return m.statics.valueOf(m.flow.values(site?.result), `${text}()`, 'unseen');
}

function followStores(feedback: Feedback): void {
  const { flow } = feedback;
  const stores = (definition: LibraryCall | undefined): SharedList<ObjectValue> =>
    flow.shared('pinia/store', definition);
  feedback.onCall('pinia', '<pinia>.defineStore', (call, record) =>
    stores(record).add(defineStore(flow, call, record)),
  );
  // A setup store's state is what its function makes reactive.
  feedback.onCall('pinia', '<vue>.{ref,shallowRef,reactive,shallowReactive}', ({ site, result }) =>
    flow.connect(flow.slot(SETUPS, site.frame.fn), result),
  );
  feedback.onCall('pinia', '<pinia>.defineStore()', ({ result }, _, hit) => {
    const store = stores(hit.call).items.at(-1);
    if (store) flow.add(result, store);
  });
  feedback.onCall(
    'pinia',
    '<pinia>.{mapActions,mapState,mapGetters,mapWritableState}',
    ({ site, args, result }, record) => {
      const mapped = flow.object(site.frame);
      flow.add(result, mapped);
      flow.watch(args.cells[0], (definition) => {
        const store = stores(makerOf(definition)).items.at(-1);
        if (store) mapMembers(flow, store, args.cells[1], mapped);
      });
      flow.returnsNoWrapper(record);
    },
  );
  feedback.onCall('pinia', '<pinia>.storeToRefs', ({ site, args, result }) => {
    const refs = flow.object(site.frame);
    flow.add(result, refs);
    flow.watch(args.cells[0], (store) => {
      if (store.kind !== 'object') return;
      // A setup store's members are refs already.
      flow.inherit(refs, store);
      flow.watchTexts(flow.keys(store), (name) => {
        const ref = flow.object(site.frame);
        flow.connect(flow.field(store, name), flow.writable(ref, 'value'));
        flow.add(flow.writable(refs, name), ref);
      });
    });
  });
}

function defineStore(flow: FlowBuilder, { site, args }: Call, { result: definition }: LibraryCall): ObjectValue {
  const store = flow.object(site.frame);
  const self = flow.cell(store);
  if (definition) flow.add(self, definition);
  const inherit = (cell: Cell): void =>
    flow.watch(cell, (part) => void (part.kind === 'object' && flow.inherit(store, part)));
  for (const options of args.cells.slice(0, 2)) {
    flow.watch(options, (setup) => {
      if (setup.kind === 'closure' && definition) flow.add(flow.slot(SETUPS, setup.fn), definition);
    });
    const actions = flow.option(options, 'actions');
    for (const part of [flow.results(options), flow.results(flow.option(options, 'state')), actions]) inherit(part);
    watchMembers(flow, actions, (_, action) => callOn(flow, site, action, self, []));
    watchMembers(flow, flow.option(options, 'getters'), (name, getter) => {
      callOn(flow, site, getter, self, [self]);
      flow.connect(flow.results(getter), flow.writable(store, name));
    });
  }
  return store;
}

function callOn(flow: FlowBuilder, site: Site, functions: Cell, receivers: Cell, args: Cell[]): void {
  flow.watchHolders(receivers, (receiver) => flow.callWith(site, functions, args, { receiver }));
}

function watchMembers(flow: FlowBuilder, objects: Cell, visit: (name: string, values: Cell) => void): void {
  flow.watchHolders(objects, (object) =>
    flow.watchTexts(flow.keys(object), (name) => visit(name, flow.field(object, name))),
  );
}

/** The names are a list, or an object that gives each another. */
function mapMembers(flow: FlowBuilder, store: ObjectValue, names: Cell | undefined, mapped: ObjectValue): void {
  const copy = (from: string, to: string): void => flow.connect(flow.field(store, from), flow.writable(mapped, to));
  flow.watchHolders(names, (list) => {
    if (isArray(list)) flow.watchTexts(flow.elements(list), (name) => copy(name, name));
    else watchMembers(flow, flow.constant(list), (to, from) => flow.watchTexts(from, (name) => copy(name, to)));
  });
}
