// Checked against the types of @types/amqplib 0.10.8.
// Recognised: queues, and exchanges through `bindQueue` with their routing keys.
// Not recognised: exchange-to-exchange bindings, header exchanges.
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
  binds: [{ call: '$channel.bindQueue', kind: 'amqp', channel: '{arg0}', to: '{arg1}', key: '{arg2}' }],
};
