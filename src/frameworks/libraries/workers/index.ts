// Checked against the types of @types/node 26.6.12.
// Recognised: `worker_threads` and web workers: messages in both directions, joined by the worker's script.
// Not recognised: `MessageChannel`, worker pools.
import { scanWorkers } from './messages.ts';
import type { Library } from '../../engine/library.ts';

export const workers: Library = {
  name: 'workers',
  sorts: [
    /** A worker as its parent sees it, and the parent as the worker sees it. */
    { sort: 'worker', path: ['<node:worker_threads>.Worker#', '<global>.Worker#', '$worker.{on,once}()'] },
    { sort: 'parent', path: ['<node:worker_threads>.parentPort', '<global>'] },
  ],
  effects: [{ call: '$worker.terminate', category: 'process_control', target: 'worker', operation: 'terminate' }],
  scan: scanWorkers,
};
