// Checked against the types of cron 4.4.2, croner 11.2.0.
// node-cron, cron, croner, node-schedule: jobs, labelled with their schedule, or `(computed)` if part of it is known
// only at run time.
// Not recognised: a task given as a file path.
import type { LibraryRules } from '../../model/rules.ts';

const job = { category: 'cron_job', trigger: 'schedule' } as const;

export const cron: LibraryRules = {
  name: 'cron',
  sorts: [{ sort: 'croner', path: ['<croner>()', '<croner>.Cron()'], name: '{arg0}' }],
  entries: [
    {
      ...job,
      call: ['<cron>.{CronJob,job}', '<cron>.CronJob.from'],
      label: 'cron {arg0.cronTime|arg0|=(computed)}',
      handlers: 'arg1|arg0.onTick',
    },
    { ...job, call: ['<croner>', '<croner>.Cron'], label: 'cron {arg0|=(computed)}', handlers: 'arg1..2' },
    { ...job, call: '$croner.schedule', label: 'cron {name|=(computed)}', handlers: 'arg0' },
  ],
};
