// Checked against the types of kafkajs 2.2.4.
import { addSubscriber, channelsAt } from '../families/channels/rows.ts';
import type { Library } from '../engine/library.ts';

const CONSUME = { call: [], kind: 'kafka', handlers: ['arg0.eachMessage', 'arg0.eachBatch'] };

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
  recognise(cx) {
    const subscriptions = cx.calls('kafkajs', '$consumer.subscribe');
    for (const run of cx.calls('kafkajs', '$consumer.run')) {
      const own = subscriptions.filter(({ subject }) => subject === run.subject);
      const topics = own.flatMap((match) => channelsAt(cx, match, '{arg0.topic|arg0.topics}'));
      addSubscriber(cx, { ...CONSUME, category: 'message_consumer' }, run, 'kafkajs/run', topics);
    }
  },
};
