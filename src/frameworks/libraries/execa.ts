// Checked against the types of execa 9.6.1.
// The head of child-process.ts says what is not recognised.
import type { LibraryRules } from '../../model/rules.ts';

export const execa: LibraryRules = {
  name: 'execa',
  sorts: [{ sort: 'run', path: ['<execa>', '<execa>.{execa*,$,sync,command,commandSync,node}', '<execa>.$.sync'] }],
  effects: [
    // Given only options, it starts nothing and returns another runner.
    {
      call: '$run',
      unless: { '{arg0.$keys}': '.' },
      category: 'process_control',
      target: '{arg0}',
      operation: 'spawn',
    },
    { call: '$run()', category: 'process_control', target: '{arg0}', operation: 'spawn' },
  ],
};
