// Checked against the types of @types/node 26.6.12, @types/cross-spawn 6.0.6.
// `child_process`, execa, cross-spawn: starting and killing, with the program.
// Not recognised: the code of a forked script.
import type { LibraryRules } from '../../model/rules.ts';

const STARTS = '{exec,execSync,execFile,execFileSync,spawn,spawnSync,fork}';

export const childProcess: LibraryRules = {
  name: 'child_process',
  sorts: [
    { sort: 'child', path: '<node:child_process>.{exec,execFile,spawn,fork}()', name: '{arg0}' },
    { sort: 'child', path: '<node:child_process>.ChildProcess#' },
  ],
  entries: [
    {
      call: '$child.{on,once}',
      when: { '{arg0}': '^message$' },
      category: 'ipc_handler',
      label: 'message from {name|=a child process}',
      trigger: 'message from a child process',
      handlers: 'arg1',
    },
  ],
  effects: [
    { call: `<node:child_process>.${STARTS}`, category: 'process_control', target: '{arg0}', operation: '{member}' },
    {
      call: ['<cross-spawn>', '<cross-spawn>.{spawn,sync}'],
      category: 'process_control',
      target: '{arg0}',
      operation: 'spawn',
    },
    { call: '<node:cluster>.fork', category: 'process_control', target: 'cluster', operation: 'fork' },
    { call: '$child.kill', category: 'process_control', target: '{name}', operation: 'kill' },
    { call: '$child.send', category: 'external_event', target: '{name|=child process}', operation: 'send' },
  ],
};
