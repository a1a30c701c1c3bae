// Checked against the types of @aws-sdk/client-ses 3.1179.0, @aws-sdk/client-sns 3.1183.0.
// SQS and DynamoDB have their own rules.
// Requests go by service and operation, paginators included. SES and SNS are notifications, and object storage is an
// external call. Beyond 24 common services, the target is just `AWS`.
import type { EffectRule, LibraryRules, SortRule } from '../../model/rules.ts';

/** Each service's class, and its package in version 3 after `@aws-sdk/client-`. */
const SERVICES = {
  S3: 's3',
  SES: 'ses',
  SESv2: 'sesv2',
  SNS: 'sns',
  Lambda: 'lambda',
  EventBridge: 'eventbridge',
  Kinesis: 'kinesis',
  Firehose: 'firehose',
  SFN: 'sfn',
  SecretsManager: 'secrets-manager',
  SSM: 'ssm',
  KMS: 'kms',
  STS: 'sts',
  IAM: 'iam',
  CognitoIdentityProvider: 'cognito-identity-provider',
  CloudFront: 'cloudfront',
  CloudWatch: 'cloudwatch',
  CloudWatchLogs: 'cloudwatch-logs',
  EC2: 'ec2',
  ECS: 'ecs',
  Route53: 'route-53',
  Rekognition: 'rekognition',
  Textract: 'textract',
  BedrockRuntime: 'bedrock-runtime',
};
/** The same operation as a method or a command. */
const MAILS = '^[Ss]end\\w*Email';
const PUBLISHES = '^[Pp]ublish(Batch)?(Command)?$';
/** Methods of a client that make no request. */
const LOCAL = '^(send|destroy|getSignedUrl\\w*|createPresignedPost|createSet)$';
const ANY_SERVICE = { category: 'external_call', target: 'AWS', operation: '{member}' } as const;

const clients = Object.entries(SERVICES).map(([name, suffix]): SortRule => ({
  sort: 'client',
  path: [`<@aws-sdk/client-${suffix}>.{${name},${name}Client}#`, `<aws-sdk>.${name}#`, `<aws-sdk/clients/${suffix}>#`],
  name: `AWS ${name}`,
}));

function requests(call: string, operation: string, local: EffectRule['unless']): EffectRule[] {
  const base = { call, operation };
  return [
    { ...base, when: { [operation]: MAILS }, category: 'notification', target: 'email' },
    { ...base, when: { [operation]: PUBLISHES, '{name}': 'SNS' }, category: 'notification', target: '{name}' },
    {
      ...base,
      unless: { [`{name} ${operation}`]: `^AWS (SNS [Pp]ublish|SES\\w* ${MAILS.slice(1)})`, ...local },
      category: 'external_call',
      target: '{name}',
    },
  ];
}

export const aws: LibraryRules = {
  name: 'aws',
  packages: [
    '@aws-sdk/s3-request-presigner',
    '@aws-sdk/s3-presigned-post',
    '@aws-sdk/cloudfront-signer',
    '@aws-sdk/util-dynamodb',
  ],
  sorts: [
    ...clients,
    { sort: 'command', path: '<@aws-sdk/{client-*,lib-dynamodb}>.*Command#', name: '{member}' },
    // Having a name keeps these from the rows for any other service.
    { sort: 'other', path: ['<@aws-sdk/client-sqs>.{SQS,SQSClient}#', '<aws-sdk>.SQS#'], name: 'AWS SQS' },
    { sort: 'other', path: '<aws-sdk>.{Config,*Credentials,Endpoint,Request}#', name: 'AWS' },
  ],
  effects: [
    ...requests('$client.send', '{arg0}', {}),
    ...requests('$client.*', '{member}', { '{member}': LOCAL }),
    { call: '<@aws-sdk/lib-storage>.Upload#.done', category: 'external_call', target: 'AWS S3', operation: 'upload' },
    {
      ...ANY_SERVICE,
      call: '<@aws-sdk/client-*>.{paginate*,waitUntil*}',
      target: '{arg0.client|=AWS}',
      unless: { '{member}': '^paginate(Query|Scan)$' },
    },
    { ...ANY_SERVICE, call: '<@aws-sdk/client-*>.*#.send', operation: '{arg0}', unless: { '{receiver}': '^AWS' } },
    { ...ANY_SERVICE, call: '<{aws-sdk,@aws-sdk/client-*}>.*#.*', unless: { '{receiver}': '^AWS', '{member}': LOCAL } },
  ],
};
