// Checked against the exports of @reduxjs/toolkit 2.17.0. Also for react-redux 9.
// Reducers that `create.reducer` and `create.asyncThunk` make are not followed.
// An action is taken to be dispatched where it is made, so it makes no difference how `dispatch` got there.
// Not recognised: matchers, sagas, hand-written reducers.
import type { Call, Cell, FlowBuilder, Value } from '../../flow/api.ts';
import type { Feedback } from '../engine/feedback.ts';
import type { Library } from '../engine/library.ts';

const CREATORS = ['$slice.actions.*', '$toolkit.createAction()', '$thunk'];
const CASES = [
  '$toolkit.createSlice@extraReducers:0',
  '$toolkit.createReducer@0',
  '$cases.{addCase,addMatcher,addAsyncThunk}()',
];
const PHASES = ['pending', 'fulfilled', 'rejected', 'settled'];

export const redux: Library = {
  name: 'redux',
  packages: ['redux', 'redux-thunk', 'reselect'],
  sorts: [
    { sort: 'toolkit', path: ['<@reduxjs/toolkit>', '<redux>'] },
    { sort: 'slice', path: ['$toolkit.createSlice()', '$toolkit.buildCreateSlice()()'], name: '{arg0.name|=store}' },
    { sort: 'createThunk', path: ['$toolkit.createAsyncThunk', '$toolkit.createAsyncThunk.withTypes()'] },
    { sort: 'thunk', path: '$createThunk()' },
    {
      sort: 'listen',
      path: ['$toolkit.createListenerMiddleware().startListening', '$toolkit.addListener', '$listen.withTypes()'],
    },
    { sort: 'cases', path: CASES },
    { sort: 'store', path: '$toolkit.{configureStore,createStore,legacy_createStore}()' },
    { sort: 'connector', path: '<react-redux>.connect()', carries: 'arg1' },
  ],
  effects: [
    { call: '$slice.actions.*', category: 'ui_state_change', target: '{name}', operation: '{member}' },
    {
      call: ['$store.dispatch', '$createThunk@1.dispatch'],
      category: 'ui_state_change',
      target: 'state',
      operation: 'dispatch',
    },
  ],
  flows: [
    { call: '$toolkit.bindActionCreators', from: 'arg0', to: 'result' },
    { call: '$connector', from: 'carried', to: 'arg0@0' },
  ],
  prepare: followActions,
  scan(file) {
    // Defining them runs none of them.
    for (const match of file.calls('redux', ['$toolkit.createSlice', '$toolkit.buildCreateSlice()']))
      file.handlers(match, 'arg0.reducers.*');
    for (const match of file.calls('redux', ['$createThunk', '$cases.addCase'])) file.handlers(match, 'arg-1');
    for (const match of file.calls('redux', '$cases.addAsyncThunk')) file.handlers(match, 'arg1.*');
    for (const match of file.calls('redux', '$listen')) file.handlers(match, 'arg0.effect');
  },
};

function followActions(feedback: Feedback): void {
  const { flow } = feedback;
  const reducers = (creator: Value): Cell => flow.slot('redux/reducers', withoutPhase(creator));
  const listeners = (creator: Value): Cell => flow.slot('redux/listeners', withoutPhase(creator));

  feedback.onCall('redux', '$cases.addCase', ({ args }) => {
    for (const creators of args.cells.slice(0, -1))
      flow.watch(creators, (it) => flow.connect(args.cells.at(-1), reducers(it)));
  });
  feedback.onCall('redux', '$cases.addAsyncThunk', ({ args: { cells } }) =>
    flow.watch(cells[0], (thunk) => {
      for (const phase of PHASES) flow.connect(flow.option(cells[1], phase), reducers(thunk));
    }),
  );
  feedback.onCall(
    'redux',
    '$listen',
    ({
      args: {
        cells: [options],
      },
    }) => {
      flow.watch(flow.option(options, 'actionCreator'), (it) =>
        flow.connect(flow.option(options, 'effect'), listeners(it)),
      );
    },
  );
  feedback.onCall('redux', '$slice.actions.*', (call, _, { subject, member = '' }) => {
    const written = flow.option(flow.option(subject?.hit.call?.args.cells[0], 'reducers'), member);
    for (const own of [written, flow.option(written, 'reducer')])
      flow.link(call.site, own, [undefined, actionOf(flow, call)], 'action');
    flow.link(call.site, flow.option(written, 'prepare'), call.args.cells, 'action');
  });
  feedback.onCall('redux', CREATORS, (call, record) => {
    flow.returnsNoWrapper(record);
    for (const creator of flow.read.callees(record)) {
      flow.link(call.site, reducers(creator), [undefined, actionOf(flow, call)], 'action');
      flow.link(call.site, listeners(creator), [actionOf(flow, call)], 'action');
    }
  });
}

/** A thunk dispatches each of its phases, so `thunk.fulfilled` stands for the thunk. */
function withoutPhase(creator: Value): Value {
  const path = creator.kind === 'library' ? creator.path : undefined;
  return path?.kind === 'member' && path.of.path.kind === 'result' && PHASES.includes(path.name) ? path.of : creator;
}

function actionOf(flow: FlowBuilder, { site, args }: Call): Cell {
  return flow.memo(site, actionOf, () => {
    const action = flow.object(site.frame);
    flow.connect(args.cells[0], flow.writable(action, 'payload'));
    return flow.constant(action);
  });
}
