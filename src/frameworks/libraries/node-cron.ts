// Checked against the types of node-cron 4.6.0.
// The head of cron.ts says what is not recognised.
import type { LibraryRules } from '../../model/rules.ts';

export const nodeCron: LibraryRules = {
  name: 'node-cron',
  entries: [
    {
      call: '<node-cron>.{schedule,createTask}',
      category: 'cron_job',
      label: 'cron {arg0|=(computed)}',
      trigger: 'schedule',
      handlers: 'arg1',
    },
  ],
};
