// Checked against the types of bullmq 6.9.0.
//
// Bull, BullMQ: jobs by queue and name, bulk jobs, flows, job schedulers, and processors given as a file's path. A job
// enters only the `switch` case, `if` branch or table entry that its name or data selects, or all of them if that is
// not known. BullMQ's `drain`, `remove` and other upkeep change a cache.
// Not recognised: queue events such as `completed`, branches written with `?:`.
import type { LibraryRules } from '../../model/rules.ts';

const JOB = { kind: 'queue', category: 'queue_publish' } as const;
/** A flow is a tree of jobs. One that a function builds by recursion is all there from its second level on. */
const FLOW_LEVELS = Array.from({ length: 12 }, (_, depth) => `arg0${'.children'.repeat(depth)}`);

export const bullmq: LibraryRules = {
  name: 'bullmq',
  sorts: [
    { sort: 'queue', path: ['<bullmq>.Queue#', '<@nestjs/bullmq>.{InjectQueue,getQueueToken}()'], name: '{arg0}' },
    { sort: 'flows', path: ['<bullmq>.FlowProducer#', '<@nestjs/bullmq>.InjectFlowProducer()'] },
    { sort: 'job', path: '$queue.getJob()' },
  ],
  harmless: [
    '$queue.{get*,count,is*,waitUntilReady,exportPrometheusMetrics,recordJobCountsMetric,trace}',
    '$flows.{getFlow,getBackend,waitUntilReady}',
    '$job.{get*,is*,asJSON,waitUntilFinished}',
    '$job.*.*',
  ],
  publishes: [
    { ...JOB, call: '$queue.add', channel: '{name}', key: '{arg0}', payload: 'arg1' },
    { ...JOB, call: '$queue.addBulk', channel: '{name}', key: '{arg0.name}', payload: 'arg0.data' },
    { ...JOB, call: '$queue.upsertJobScheduler', channel: '{name}', key: '{arg2.name|arg0}', payload: 'arg2.data' },
    ...FLOW_LEVELS.map((jobs) => ({
      ...JOB,
      call: '$flows.{add,addBulk}',
      channel: `{${jobs}.queueName}`,
      key: `{${jobs}.name}`,
      ...(jobs !== 'arg0' && { when: { [`{${jobs}.$keys}`]: '' } }),
    })),
    // These make jobs that are already there run.
    { ...JOB, call: ['$queue.{retryJobs,promoteJobs}', '$job.{retry,promote}'], channel: '{name}' },
  ],
  effects: [
    {
      call: [
        `$queue.{obliterate,drain,clean,remove,pause,resume,rateLimit,trimEvents,addJobLog,updateJobProgress,
          removeJobScheduler,removeRepeatable,removeRepeatableByKey,removeOrphanedJobs,removeDebounceKey,
          removeDeduplicationKey,removeDeprecatedPriorityKey,removeRateLimitKey,setGlobalConcurrency,
          removeGlobalConcurrency,setGlobalRateLimit,removeGlobalRateLimit}`,
        '$job.{remove,updateData,changeDelay,changePriority,moveToCompleted,moveToFailed,moveToDelayed}',
      ],
      category: 'cache_mutation',
      target: '{name}',
      operation: '{member}',
    },
  ],
  subscribes: [
    { call: '<bullmq>.Worker', kind: 'queue', channel: '{arg0}', handlers: 'arg1', category: 'message_consumer' },
  ],
};
