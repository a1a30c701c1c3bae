// Effect has no rules, and so stays among the unmodelled packages. This only keeps apart the callers of a helper that
// runs whichever effect it is given.
import type { Library } from '../engine/library.ts';

export const effect: Library = {
  name: 'effect',
  runsArgument: ['runPromise', 'runPromiseExit', 'runSync', 'runSyncExit', 'runFork', 'runCallback'],
};
