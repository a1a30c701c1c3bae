// Checked against the types of @types/react 19.3.4, react-redux 9.3.1.
// Recognised: event props, effects, class lifecycles; state setters and dispatch; values through context, refs, memos
// and `lazy`.
// Not recognised: values through state; changes to MobX's stores.
import type { Library } from '../../engine/library.ts';
import { scanClassLifecycles } from './entries.ts';
import { addReactFlow } from './flow.ts';

const state = { category: 'ui_state_change', target: 'state' } as const;

export const react: Library = {
  name: 'react',
  always: true,
  sorts: [
    { sort: 'react', path: ['<react>', '<preact>', '<preact/{hooks,compat}>'] },
    { sort: 'base', path: '$react.{Component,PureComponent}' },
  ],
  entries: [
    {
      call: '$react.{useEffect,useLayoutEffect,useInsertionEffect}',
      category: 'lifecycle_hook',
      label: 'effect {handler}',
      trigger: 'render',
      needsOutcome: false,
      handlers: 'arg0',
    },
  ],
  effects: [
    { ...state, call: ['$react.{useState,useOptimistic}().1', '$base#.setState'], operation: 'set' },
    {
      ...state,
      call: ['$react.useReducer().1', '<react-redux>.useDispatch()', '<react-redux>.useDispatch.withTypes()()'],
      operation: 'dispatch',
    },
  ],
  flows: [
    { call: '$react.{useCallback,useEffectEvent}', from: 'arg0', to: 'result' },
    { call: '$react.useMemo', from: 'arg0', as: 'returned', to: 'result' },
  ],
  prepare: addReactFlow,
  scan: scanClassLifecycles,
};
