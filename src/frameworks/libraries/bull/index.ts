// Checked against the types of bull 4.16.5.
// The head of ../bullmq.ts says what is not recognised.
import type { Library } from '../../engine/library.ts';
import { addBullJobs } from './jobs.ts';

export const bull: Library = {
  name: 'bull',
  sorts: [
    {
      sort: 'queue',
      path: ['<bull>()', '<@nestjs/bull>.{InjectQueue,getQueueToken}()'],
      name: '{arg0}',
    },
    { sort: 'queue', path: ['<bull>.Queue#', '$queue.on()'] },
  ],
  harmless: ['$queue.{get*,count,is*}'],
  publishes: [
    {
      call: '$queue.addBulk',
      kind: 'queue',
      channel: '{name}',
      key: '{arg0.name}',
      category: 'queue_publish',
      payload: 'arg0.data',
    },
  ],
  scan: addBullJobs,
};
