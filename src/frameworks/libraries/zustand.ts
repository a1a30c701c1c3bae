// Checked against the types of zustand 5.1.1.
// Recognised: actions through middleware, slices, selectors and `getState`; `set` and `setState`.
// Not recognised: the store's name; the `redux` middleware.
import type { Call, Cell, FlowBuilder, LibraryCall, ObjectValue, SharedList, Value } from '../../flow/api.ts';
import { makerOf } from '../engine/calls.ts';
import type { Feedback } from '../engine/feedback.ts';
import type { Library } from '../engine/library.ts';

/** With `create<State>()(initializer)`, everything is one call further on. */
const inBothForms = (steps: string): string[] => [`$create${steps}`, `$create()${steps}`];

export const zustand: Library = {
  name: 'zustand',
  packages: ['zundo'],
  sorts: [
    {
      sort: 'create',
      path: [
        '<zustand>',
        '<zustand/vanilla>',
        '<zustand{,/vanilla,/react,/traditional}>.{create,createStore,createWithEqualityFn}',
      ],
    },
    { sort: 'store', path: [...inBothForms('()'), ...inBothForms('@2')] },
  ],
  effects: [
    { call: [...inBothForms('@0'), '$store.setState'], category: 'ui_state_change', target: 'store', operation: 'set' },
  ],
  flows: [
    {
      call: [
        '<zustand/{,react/}shallow>.useShallow',
        '<zustand/middleware{,/*}>.{persist,devtools,immer,subscribeWithSelector,unstable_ssrSafe}',
        '<zundo>.temporal',
      ],
      from: 'arg0',
      to: 'result',
    },
    { call: '<zustand/middleware>.combine', from: 'arg1', to: 'result' },
  ],
  prepare: followStores,
};

function followStores(feedback: Feedback): void {
  const { flow } = feedback;
  /** By the call that was given the initializer. */
  const states = (store: LibraryCall | undefined): SharedList<ObjectValue> => flow.shared('zustand/state', store);
  const select = ({ site, result }: Call, store: LibraryCall | undefined, selector: Cell | undefined): void => {
    const state = states(store).items.at(-1);
    if (state && selector) flow.callWith(site, selector, [flow.constant(state)], { result });
    else if (state) flow.add(result, state);
  };

  feedback.onCall('zustand', ['$create', '$create()'], (call, record, hit) => {
    const [first] = call.args.cells;
    if (!first || !states(hit.call).isEmpty) return;
    const state = flow.object(call.site.frame);
    states(record).add(state);
    flow.returnsNoWrapper(record);
    watchInitial(flow, first, new Set(), (part) => flow.inherit(state, part));
  });
  // A store that is called is a hook, which takes a selector.
  feedback.onCall('zustand', '$store', (call, _, hit) => select(call, hit.subject?.hit.call, call.args.cells[0]));
  feedback.onCall('zustand', '<zustand{,/react,/traditional}>.{useStore,useStoreWithEqualityFn}', (call) => {
    flow.watch(call.args.cells[0], (store) => select(call, makerOf(store), call.args.cells[1]));
  });
  feedback.onCall('zustand', [...inBothForms('@1'), '$store.{getState,getInitialState}'], (call, _, hit) => {
    select(call, hit.call ?? hit.subject?.hit.call, undefined);
  });
  feedback.onCall('zustand', [...inBothForms('@0'), '$store.{setState,subscribe}'], ({ site, args }, _, hit) => {
    const state = states(hit.call ?? hit.subject?.hit.call).items.at(-1);
    if (!state) return;
    const changes = flow.cell();
    flow.connect(args.cells[0], changes);
    flow.callWith(site, args.cells[0], [flow.constant(state)], { result: changes });
    if (hit.member !== 'subscribe')
      flow.watch(changes, (part) => void (part.kind === 'object' && flow.inherit(state, part)));
  });
}

/** What an initializer returns, through any middleware. */
function watchInitial(
  flow: FlowBuilder,
  initializers: Cell | undefined,
  seen: Set<Value>,
  visit: (part: Value) => void,
): void {
  flow.watch(initializers, (value) => {
    if (seen.has(value)) return;
    seen.add(value);
    if (value.kind !== 'closure') return watchInitial(flow, flow.read.wrapped(value), seen, visit);
    flow.watch(flow.results(flow.constant(value)), (part) => void (part.kind === 'object' && visit(part)));
  });
}
