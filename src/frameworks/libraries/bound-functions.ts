// Helpers that take an object of functions, run none of them, and give back an object with the same names.
import type { Library } from '../engine/library.ts';

const INJECTS = '<@corentinth/chisels>.injectArguments';
const BINDS = [INJECTS, '<auto-bind>'];

export const boundFunctions: Library = {
  name: 'bound-functions',
  flows: [{ call: BINDS, from: 'arg0', to: 'result' }],
  prepare(feedback) {
    const { flow } = feedback;
    // Each function's options get the fields of the second argument.
    feedback.onCall('bound-functions', INJECTS, ({ args }) => {
      const [functions, given] = args.cells;
      flow.watchHolders(functions, (holder) =>
        flow.watch(flow.elements(holder), (fn) => {
          if (fn.kind === 'closure' && given) flow.supply(fn, 0, given);
        }),
      );
    });
  },
  scan(file) {
    for (const { call } of file.calls('bound-functions', BINDS)) file.registerAll(call.site);
  },
};
