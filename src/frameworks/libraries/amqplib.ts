// Checked against the types of @types/amqplib 0.10.8.
import { channelsAt } from '../families/channels/rows.ts';
import { addressOf, meet, SUBSCRIBERS } from '../families/channels/ends.ts';
import type { Address } from '../families/channels/ends.ts';
import { rowKind } from '../engine/findings.ts';
import type { Library } from '../engine/library.ts';

const CREATE = '{createChannel,createConfirmChannel}';
const MESSAGE = { kind: 'amqp', category: 'queue_publish' } as const;
const DEFAULT_EXCHANGE = { '{arg0}': '^$' };
const BINDINGS = rowKind<{ queue: Address; exchange: Address; keys: string[] | undefined }>('amqplib/bindings');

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
  scan(file) {
    for (const match of file.calls('amqplib', '$channel.bindQueue')) {
      const patterns = file.read.texts(match, '{arg2}').filter(Boolean);
      file.emit(BINDINGS, {
        queue: addressOf(file, channelsAt(file, match, '{arg0}')),
        exchange: addressOf(file, channelsAt(file, match, '{arg1}')),
        keys: patterns.length > 0 ? patterns.map((pattern) => pattern.replaceAll(/\.?#\.?/g, '*')) : undefined,
      });
    }
  },
  join(found) {
    const consumers = found.rows(SUBSCRIBERS).filter(({ kind }) => kind === 'amqp');
    for (const { queue, exchange, keys } of found.rows(BINDINGS)) {
      for (const consumer of consumers)
        if (meet(consumer, queue)) found.emit(SUBSCRIBERS, { ...consumer, ...exchange, keys });
    }
  },
};
