// Checked against the types of bullmq 6.9.0.
import type { LibraryRules } from '../../model/rules.ts';

const JOB = { kind: 'queue', category: 'queue_publish' } as const;

export const bullmq: LibraryRules = {
  name: 'bullmq',
  sorts: [
    { sort: 'queue', path: ['<bullmq>.Queue#', '<@nestjs/bullmq>.{InjectQueue,getQueueToken}()'], name: '{arg0}' },
  ],
  harmless: ['$queue.{get*,count,is*,waitUntilReady}'],
  publishes: [
    { ...JOB, call: '$queue.add', channel: '{name}', key: '{arg0}', payload: 'arg1' },
    { ...JOB, call: '$queue.addBulk', channel: '{name}', key: '{arg0.name}', payload: 'arg0.data' },
    { ...JOB, call: '$queue.upsertJobScheduler', channel: '{name}', key: '{arg2.name|arg0}', payload: 'arg2.data' },
    { ...JOB, call: '<bullmq>.FlowProducer#.{add,addBulk}', channel: '{arg0.queueName}', key: '{arg0.name}' },
    {
      ...JOB,
      call: '<bullmq>.FlowProducer#.add',
      when: { '{arg0.children.name}': '' },
      channel: '{arg0.children.queueName}',
      key: '{arg0.children.name}',
    },
  ],
  subscribes: [
    { call: '<bullmq>.Worker', kind: 'queue', channel: '{arg0}', handlers: 'arg1', category: 'message_consumer' },
  ],
};
