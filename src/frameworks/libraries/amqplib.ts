// Checked against the types of @types/amqplib 0.10.8.
import { channelsAt } from '../families/channels/rows.ts';
import type { Library } from '../engine/library.ts';

const CREATE = '{createChannel,createConfirmChannel}';
const MESSAGE = { kind: 'amqp', category: 'queue_publish' } as const;
const DEFAULT_EXCHANGE = { '{arg0}': '^$' };

export const amqplib: Library = {
  name: 'amqplib',
  sorts: [
    {
      sort: 'connection',
      path: [
        '<amqplib*>.connect()',
        '<amqplib/callback_api>.connect@1',
        '<amqplib*>.{Connection,ChannelModel}#',
        '<amqp-connection-manager>.connect()',
      ],
    },
    {
      sort: 'channel',
      path: [
        `$connection.${CREATE}()`,
        `$connection.${CREATE}@1`,
        `$connection.${CREATE}@setup:0`,
        '<amqplib*>.{Channel,ConfirmChannel}#',
      ],
    },
  ],
  harmless: ['$channel.{assert*,check*,ack*,nack*,reject,prefetch,cancel,waitForConfirms,addSetup,waitForConnect}'],
  publishes: [
    { ...MESSAGE, call: '$channel.sendToQueue', channel: '{arg0}' },
    { ...MESSAGE, call: '$channel.publish', when: DEFAULT_EXCHANGE, channel: '{arg1}' },
    { ...MESSAGE, call: '$channel.publish', unless: DEFAULT_EXCHANGE, channel: '{arg0}', key: '{arg1}' },
  ],
  subscribes: [
    { call: '$channel.consume', kind: 'amqp', channel: '{arg0}', handlers: 'arg1', category: 'message_consumer' },
  ],
  // A queue's consumers also hear the exchanges that it is bound to.
  recognise(cx) {
    const consumers = cx.subscribers.filter(({ kind }) => kind === 'amqp');
    for (const binding of cx.calls('amqplib', '$channel.bindQueue')) {
      const queues = channelsAt(cx, binding, '{arg0}');
      const patterns = cx.read.texts(binding, '{arg2}').filter(Boolean);
      const keys = patterns.length > 0 ? patterns.map((pattern) => pattern.replaceAll(/\.?#\.?/g, '*')) : undefined;
      for (const consumer of consumers.filter(({ channels }) => channels.some((each) => queues.includes(each)))) {
        cx.subscribers.push({ ...consumer, channels: channelsAt(cx, binding, '{arg1}'), keys });
      }
    }
  },
};
