// Version 2 is checked against the types of sst 2.49.8.
// The functions of an SST application: version 2's constructs, and version 3's components. https://sst.dev/docs/
import type { Value } from '../../../flow/api.ts';
import type { EffectRule, SortRule } from '../../../model/rules.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { authorizerIn, codesIn, fieldOf } from './constructs.ts';
import { deploy } from './entries.ts';
import { eventFrom, requestTo, routeKey } from './functions.ts';
import type { Code, Trigger } from './functions.ts';

const V2 = '<{sst/constructs,@serverless-stack/resources}>';
const V3 = '<global>.sst.aws';

export const SST_SORTS: SortRule[] = [
  { sort: 'api', path: `${V2}.{Api,ApiGatewayV1Api}#` },
  { sort: 'construct', path: `${V2}.{Queue,Topic,Bucket,Table,KinesisStream,EventBus}#` },
  { sort: 'gateway', path: `${V3}.{ApiGatewayV1,ApiGatewayV2}#` },
  { sort: 'sockets', path: `${V3}.ApiGatewayWebSocket#` },
  { sort: 'component', path: `${V3}.{Queue,SnsTopic,Bucket,Dynamo,KinesisStream,Bus}#` },
  { sort: 'oldSockets', path: `${V2}.WebSocketApi#` },
  // At run time a table or a queue is found under its id.
  { sort: 'linked', path: ['<sst>.Resource.*', '<sst/node/{table,queue}>.{Table,Queue}.*'], name: '{member}' },
  { sort: 'address', path: '$linked.{name,url,tableName,queueUrl}' },
];

export const SST_EFFECTS: EffectRule[] = [
  {
    call: '<sst/aws/*>.{bus,task}.{publish,run,stop,describe}',
    category: 'external_call',
    target: 'AWS',
    operation: '{member}',
  },
];

/** A call, its functions, and the source of their events with which one it is. */
const EVENTS: [call: string, functions: string | string[], source: string, detail: string][] = [
  [`${V2}.Cron`, 'arg2.job', 'cron', '{arg2.schedule}'],
  [
    `${V2}.{Queue,Topic,Bucket,Table,KinesisStream}`,
    ['arg2.consumer', 'arg2.consumers.*', 'arg2.subscribers.*', 'arg2.notifications.*'],
    '{member}',
    '{arg1}',
  ],
  [`${V2}.EventBus`, 'arg2.rules.*.targets.*', 'event', '{arg1}'],
  [`${V2}.WebSocketApi`, 'arg2.routes.*', 'websocket', '{arg1}'],
  ['$oldSockets.addRoutes', 'arg1.*', 'websocket', '{name}'],
  [`${V2}.Script`, ['arg2.onCreate', 'arg2.onUpdate', 'arg2.onDelete'], 'script', '{arg1}'],
  [`${V2}.Job`, 'arg2.handler', 'job', '{arg1}'],
  [`${V2}.Cognito`, 'arg2.triggers.*', 'cognito', '{arg1}'],
  [`${V3}.{Cron,CronV2}`, 'arg1', 'cron', '{arg1.schedule}'],
  [`${V3}.CognitoUserPool`, 'arg1.triggers.*', 'cognito', '{arg0}'],
  ['$sockets.route', 'arg1', 'websocket', '{arg0}'],
];
/** Methods that add functions to the queue, topic or table that they are called on, and which argument is its id. */
const SUBSCRIPTIONS: [call: string, functions: string[], id: string][] = [
  ['$construct.{addConsumer,addConsumers,addSubscribers,addNotifications}', ['arg1', 'arg1.*'], '{arg1}'],
  ['$construct.subscribe', ['arg1..2'], '{arg1}'],
  ['$construct.{addRules,addTargets}', ['arg1.*.targets.*', 'arg2.*'], '{arg1}'],
  ['$component.{subscribe,notify}', ['arg0..1'], '{arg0}'],
];

export function scanSst(file: FileScan): void {
  const { read } = file;
  const add = (values: readonly Value[], trigger?: (code: Code) => Trigger): void => {
    for (const code of codesIn(file, values))
      deploy(file, { code, config: file.path, triggers: trigger ? [trigger(code)] : [] });
  };
  for (const [call, functions, source, detail] of EVENTS) {
    for (const match of file.calls('lambda', call))
      add(read.values(match, functions), (code) =>
        eventFrom(read.texts(match, source).join(), read.texts(match, detail)[0], code),
      );
  }
  for (const [call, functions, id] of SUBSCRIPTIONS) {
    for (const match of file.calls('lambda', call)) {
      const maker = match.subject?.hit ?? {};
      add(read.values(match, functions), (code) => eventFrom(maker.member ?? '', read.texts(maker, id)[0], code));
    }
  }
  for (const match of file.calls('lambda', [`${V2}.Function`, `${V3}.Function`])) {
    const options = read.values(match, 'arg1..2').filter(({ kind }) => kind === 'object');
    const url = fieldOf(file, options, 'url');
    const authorizer = authorizerIn(
      file,
      ['authorization', 'authorizer'].flatMap((name) => fieldOf(file, url, name)),
    );
    add(
      options,
      url.length > 0 && !file.flow.texts(url).includes('false') ? () => requestTo('ANY', '*', authorizer) : undefined,
    );
  }
  for (const match of file.calls('lambda', '$gateway.route')) {
    const authorizer = authorizerIn(file, read.values(match, 'arg2.auth')) ?? defaultAuthorizer(file, match);
    for (const key of read.texts(match, '{arg0}')) add(read.values(match, 'arg1'), () => routeKey(key, authorizer));
  }
  const addTable = (tables: Value[], api: Value[]): void => {
    for (const table of tables) {
      for (const key of file.flow.fieldNames(table)) {
        const route = file.flow.field(table, key);
        const [name = 'none'] = file.flow.texts([
          ...fieldOf(file, route, 'authorizer'),
          ...fieldOf(file, fieldOf(file, api, 'defaults'), 'authorizer'),
        ]);
        const own = codesIn(file, fieldOf(file, fieldOf(file, api, 'authorizers'), name))[0];
        const functions = route.flatMap((it) =>
          it.kind === 'object' ? ['function', 'handler'].flatMap((field) => file.flow.field(it, field)) : it,
        );
        add(functions, () => routeKey(key, name === 'none' ? undefined : (own ?? name)));
      }
    }
  };
  for (const match of file.calls('lambda', `${V2}.{Api,ApiGatewayV1Api}`))
    addTable(read.values(match, 'arg2.routes'), read.values(match, 'arg2'));
  for (const match of file.calls('lambda', '$api.addRoutes'))
    addTable(read.values(match, 'arg1'), read.values(match.subject?.hit ?? {}, 'arg2'));
}

/** Version 3 sets one for all routes by a transform of their arguments. */
function defaultAuthorizer(file: FileScan, match: Match): ReturnType<typeof authorizerIn> {
  if (file.read.values(match, 'arg2.auth').length > 0) return undefined;
  return authorizerIn(file, file.read.values(match.subject?.hit ?? {}, 'arg1.transform.route.args.auth'));
}
