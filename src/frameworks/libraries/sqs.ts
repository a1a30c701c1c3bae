// Checked against the types of @aws-sdk/client-sqs 3.1193.0, sqs-consumer 14.2.8.
//
// Recognised: sends and consumers by queue URL, or by the environment variable that holds it; Lambda consumers, by the
// deployment's variables or SST's `Resource`.
// Not recognised: polling with `ReceiveMessage` and other requests; a queue's `QueueName`.
import type { LibraryRules } from '../../model/rules.ts';

export const SQS_SENDS = [
  '<@aws-sdk/client-sqs>.{SendMessageCommand,SendMessageBatchCommand}',
  '<@aws-sdk/client-sqs>.SQS#.{sendMessage,sendMessageBatch}',
  '<aws-sdk>.SQS#.{sendMessage,sendMessageBatch}',
  '<aws-sdk/clients/sqs>#.{sendMessage,sendMessageBatch}',
];

export const sqs: LibraryRules = {
  name: 'sqs',
  publishes: [
    {
      call: SQS_SENDS,
      kind: 'sqs',
      channel: '{arg0.QueueUrl}',
      category: 'queue_publish',
    },
  ],
  subscribes: [
    {
      call: ['<sqs-consumer>.Consumer.create', '<sqs-consumer>.Consumer'],
      kind: 'sqs',
      channel: '{arg0.queueUrl}',
      handlers: ['arg0.handleMessage', 'arg0.handleMessageBatch'],
      category: 'message_consumer',
    },
  ],
};
