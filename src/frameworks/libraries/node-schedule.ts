// Checked against the types of @types/node-schedule 2.1.8.
// The head of cron.ts says what is not recognised.
import type { LibraryRules } from '../../model/rules.ts';

export const nodeSchedule: LibraryRules = {
  name: 'node-schedule',
  entries: [
    // A job's name may come before its schedule.
    {
      call: '<node-schedule>.scheduleJob',
      category: 'cron_job',
      label: 'cron {arg0|=(computed)}',
      trigger: 'schedule',
      handlers: 'arg1..2',
    },
  ],
};
