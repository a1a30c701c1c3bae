import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

const HANDLERS = {
  'db.ts': DATABASE,
  'src/jars.ts': `
    import { metricScope } from 'aws-embedded-metrics';
    import middy from '@middy/core';
    import parseBody from '@middy/http-json-body-parser';
    import { write } from '../db.ts';
    function stamp() {} function audit() { write('audit'); }
    export const save = middy(async () => write('jars')).use([parseBody(), { before: stamp, after: audit }]);
    export const list = async () => [];
    export const both = metricScope(() => async (event) => {
      switch (event.routeKey) {
        case 'PUT /lids/{id}': await write('lids'); break;
        case 'PUT /caps': await write('caps'); break;
      }
    });
    export const tidy = async () => write('old');
    export const admit = async () => ({ isAuthorized: true });
    export const spare = async () => write('spare');`,
};
const others = (entries: string[]) => entries.filter((it) => !it.startsWith('http_route'));

test('Serverless and SAM templates', async () => {
  const { routes, entries, leads } = await routesOf({
    ...HANDLERS,
    'serverless.yml': `
functions:
  - \${file(./serverless/jobs.yml)}
  - save: { handler: src/jars.save, events: [{ http: { method: post, path: 'jars/{id}', authorizer: admit } }] }
    both: { handler: src/jars.both, events: [{ httpApi: 'PUT /lids/{id}' }, { httpApi: 'PUT /caps' }] }
    admit: { handler: src/jars.admit }
    spare: { handler: src/jars.spare }
    app: { handler: src/app.handler, events: [{ httpApi: '*' }] }`,
    'serverless/jobs.yml': `
tidy:
  handler: dist/jars.tidy
  events:
    - schedule: rate(1 hour)
    - sqs: { arn: !GetAtt Work.Arn }`,
    'src/app.ts': `
      import express from 'express';
      import serverless from 'serverless-http';
      export const handler = serverless(express().get('/inner', (req, res) => res.end()));`,
    'template.yaml': `
Globals: { Api: { Auth: { DefaultAuthorizer: Pool } } }
Resources:
  List:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: src/
      Handler: jars.list
      Events:
        A: { Type: Api, Properties: { Path: '/sam/{rest+}', Method: get } }
        B: { Type: Api, Properties: { Path: /open, Method: any, Auth: { Authorizer: NONE } } }
        C: { Type: S3, Properties: { Bucket: !Ref Scans } }`,
    'ts/serverless.ts': `import ping from './ping/index.ts'; module.exports = { functions: { ping } };`,
    'ts/ping/index.ts':
      "export default { handler: `${here(__dirname)}/run.main`, events: [{ httpApi: 'GET /ping' }] };",
    'ts/ping/run.ts': `export async function main() {}`,
  });
  expect(routes).toEqual([
    'ALL /open none []',
    'GET /inner none []',
    'GET /ping none []',
    'GET /sam/* required [Pool]',
    'POST /jars/:id unknown [admit, parseBody, stamp, audit]',
    'PUT /caps none []',
    'PUT /lids/:id none []',
  ]);
  expect(others(entries)).toEqual([
    'cron_job cron rate(1 hour)',
    'file_watcher s3 Scans',
    'message_consumer lambda src/jars.ts#spare',
    'message_consumer sqs Work',
  ]);
  expect(leads['PUT /lids/:id']).toEqual(['data_mutation lids DELETE', 'http_response return']);
  expect(leads['POST /jars/:id']).toEqual([
    'data_mutation audit DELETE',
    'data_mutation jars DELETE',
    'http_response return',
  ]);
});

test('CDK, SST and Firebase', async () => {
  const { routes, entries } = await routesOf({
    ...HANDLERS,
    'lib/stack.ts': `
      import { join } from 'node:path';
      import { Stack, aws_events, aws_events_targets, aws_lambda, aws_sqs } from 'aws-cdk-lib';
      import { LambdaIntegration, RestApi, TokenAuthorizer } from 'aws-cdk-lib/aws-apigateway';
      import { HttpApi, HttpMethod } from 'aws-cdk-lib/aws-apigatewayv2';
      import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
      import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
      import { NodejsFunction } from 'aws-cdk-lib/aws-lambda-nodejs';
      export class Jars extends Stack {
        constructor() {
          super();
          const list = new NodejsFunction(this, 'List', { entry: join(__dirname, '../src/jars.ts'), handler: 'list' });
          const admit = new NodejsFunction(this, 'Admit', { entry: 'src/jars.ts', handler: 'admit' });
          const tidy = new aws_lambda.Function(this, 'Tidy', { code: aws_lambda.Code.fromAsset('src'), handler: 'jars.tidy' });
          const authorizer = new TokenAuthorizer(this, 'Token', { handler: admit });
          new RestApi(this, 'Rest').root.addResource('v1').addResource('{id}').addMethod('GET', new LambdaIntegration(list), { authorizer });
          new HttpApi(this, 'Http').addRoutes({ path: '/v2', methods: [HttpMethod.PUT], integration: new HttpLambdaIntegration('I', list) });
          tidy.addEventSource(new SqsEventSource(new aws_sqs.Queue(this, 'Work')));
          new aws_events.Rule(this, 'Nightly', { schedule: aws_events.Schedule.cron({}) }).addTarget(new aws_events_targets.LambdaFunction(tidy));
        }
      }`,
    'stacks/old.ts': `
      import { Api, Topic } from 'sst/constructs';
      export function Old({ stack }) {
        new Api(stack, 'Api', { defaults: { authorizer: 'iam' }, routes: { 'GET /old': 'src/jars.list', 'GET /free': { function: 'src/jars.list', authorizer: 'none' } } });
        new Topic(stack, 'News', { subscribers: { first: 'src/jars.tidy' } });
      }`,
    'infra/new.ts': `
      new sst.aws.ApiGatewayV2('Api').route('DELETE /new/{id}', { handler: 'src/jars.tidy' }, { auth: { iam: true } });
      new sst.aws.Cron('Sweep', { schedule: 'rate(1 day)', function: 'src/jars.tidy' });
      new sst.aws.Dynamo('Shelves', {}).subscribe('Watch', 'src/jars.tidy');`,
    'functions/index.ts': `
      import * as functions from 'firebase-functions';
      import { onCall } from 'firebase-functions/v2/https';
      export const hello = functions.region('eu').https.onRequest((req, res) => res.send(''));
      export const ask = onCall({}, () => 1);
      export const made = functions.firestore.document('jars/{id}').onCreate(() => {});
      export const logger = functions.config();`,
  });
  expect(routes).toEqual([
    'ALL /hello none []',
    'DELETE /new/:id required [iam]',
    'GET /free none []',
    'GET /old required [iam]',
    'GET /v1/:id unknown [admit]',
    'POST /ask none []',
    'PUT /v2 none []',
  ]);
  expect(others(entries)).toEqual([
    'cron_job cron Nightly',
    'cron_job cron rate(1 day)',
    'database_trigger dynamodb Shelves',
    'database_trigger onCreate jars/{id}',
    'message_consumer sns News',
    'message_consumer sqs Work',
  ]);
});

test('a send reaches the function that consumes its queue, and no other', async () => {
  const sender = (url) => `
    import { SendMessageCommand } from '@aws-sdk/client-sqs';
    import { Resource } from 'sst';
    export const run = async () => { new SendMessageCommand({ QueueUrl: ${url} }); };`;
  const { leads } = await routesOf({
    ...HANDLERS,
    'src/first.ts': sender('process.env.QUEUE'),
    'src/second.ts': sender('process.env.QUEUE'),
    'src/built.ts': sender('process.env.BUILT'),
    'src/linked.ts': sender('Resource.Linked.url'),
    'src/row.ts': `
      import { DynamoDBDocument } from '@aws-sdk/lib-dynamodb';
      import { Resource } from 'sst';
      export const run = () => DynamoDBDocument.from({}).delete({ TableName: Resource.Shelves.name });`,
    'serverless.yml': `
provider: { environment: { QUEUE: !Ref Work } }
functions:
  first: { handler: src/first.run, events: [{ alb: { conditions: { path: /first, method: [POST] } } }] }
  second: { handler: src/second.run, environment: { QUEUE: { Ref: Idle } }, events: [{ httpApi: 'POST /second' }] }
  tidy: { handler: src/jars.tidy, events: [{ sqs: { arn: { 'Fn::GetAtt': [Work, Arn] } } }] }`,
    'lib/stack.ts': `
      import { ApiEventSource, SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
      import { NodejsFunction } from 'aws-cdk-lib/aws-lambda-nodejs';
      import { Queue } from 'aws-cdk-lib/aws-sqs';
      export function build(stack) {
        const queue = new Queue(stack, 'Built');
        const events = [new ApiEventSource('POST', '/built')];
        new NodejsFunction(stack, 'A', { entry: 'src/built.ts', handler: 'run', environment: { BUILT: queue.queueUrl }, events });
        new NodejsFunction(stack, 'B', { entry: 'src/jars.ts', handler: 'spare' }).addEventSource(new SqsEventSource(queue));
      }`,
    'infra/new.ts': `
      const api = new sst.aws.ApiGatewayV2('Api');
      api.route('POST /linked', 'src/linked.run');
      api.route('POST /row', 'src/row.run');
      new sst.aws.Queue('Linked').subscribe('src/jars.spare');`,
  });
  const effects = (path) => leads[`POST /${path}`]?.filter((it) => !it.startsWith('http_'));
  expect(['first', 'second', 'built', 'linked', 'row'].map(effects)).toEqual([
    ['data_mutation old DELETE', 'queue_publish Work'],
    ['queue_publish Idle'],
    ['data_mutation spare DELETE', 'queue_publish Built'],
    ['data_mutation spare DELETE', 'queue_publish Linked'],
    ['data_mutation Shelves DELETE'],
  ]);
});

test('a Firebase function goes by its groups and by the name that it is passed on under', async () => {
  const made = `import { onRequest } from 'firebase-functions/https';`;
  const { labels } = await routesOf({
    'index.ts': `${made}
      export * as jars from './jars.ts';
      export { default as hi } from './greet.ts';
      export const lids = { fit: onRequest(() => {}) };`,
    'jars.ts': `${made} export const fill = onRequest(() => {});`,
    'greet.ts': `${made} export default onRequest(() => {});`,
  });
  expect(labels).toEqual(['ALL /hi', 'ALL /jars-fill', 'ALL /lids-fit']);
});
