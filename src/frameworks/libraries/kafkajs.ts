// Checked against the types of kafkajs 2.2.4.
// Recognised: producers and consumers by topic.
// Not recognised: topics given as regular expressions, branches on a message's value.
import type { Library } from '../engine/library.ts';

export const kafkajs: Library = {
  name: 'kafkajs',
  sorts: [
    {
      sort: 'producer',
      path: ['<kafkajs>.Kafka#.producer()', '<kafkajs>.{Producer,Transaction}#', '$producer.transaction()'],
    },
    { sort: 'consumer', path: ['<kafkajs>.Kafka#.consumer()', '<kafkajs>.Consumer#'] },
  ],
  harmless: ['$producer.{abort,isActive,isIdempotent,logger}'],
  publishes: [
    { call: '$producer.send', kind: 'kafka', channel: '{arg0.topic}', category: 'queue_publish' },
    { call: '$producer.sendBatch', kind: 'kafka', channel: '{arg0.topicMessages.topic}', category: 'queue_publish' },
  ],
  // One call names a consumer's topics, and another gives its handler.
  binds: [{ call: '$consumer.subscribe', kind: 'kafka', to: '{arg0.topic|arg0.topics}' }],
  subscribes: [
    {
      id: 'run',
      call: '$consumer.run',
      kind: 'kafka',
      handlers: ['arg0.eachMessage', 'arg0.eachBatch'],
      category: 'message_consumer',
    },
  ],
};
