// Checked against the types of @types/node 26.6.12.
// Timers, `process`: `setInterval` anywhere, `setTimeout` at top level; signals, exit and error events, `message`;
// `exit`, `kill`.
import type { Library } from '../engine/library.ts';

export const timers: Library = {
  name: 'timers',
  sorts: [{ sort: 'clock', path: ['<global>', '<node:timers>'] }],
  returnsHandle: ['setTimeout', 'setInterval', 'setImmediate', 'requestAnimationFrame', 'requestIdleCallback'],
  entries: [
    // An interval outlives whatever started it. A timeout is just a later step of the work that set it.
    {
      call: '$clock.setInterval',
      category: 'timer',
      label: 'setInterval {handler}',
      trigger: 'interval',
      handlers: 'arg0',
    },
    {
      call: '$clock.setTimeout',
      category: 'timer',
      label: 'setTimeout {handler}',
      trigger: 'delay after start',
      handlers: 'arg0',
      topLevel: true,
    },
  ],
};
