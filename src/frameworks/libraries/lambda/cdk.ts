// The functions of an AWS CDK stack. Event sources are checked against @aws-cdk/aws-lambda-event-sources 1.203.0.
import type { Value } from '../../../flow/api.ts';
import type { SortRule } from '../../../model/rules.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Subject } from '../../engine/matcher.ts';
import { authorizerIn, codesIn, codesMadeBy, fieldOf, idIn, nameOf, wordsIn } from './constructs.ts';
import { deploy } from './entries.ts';
import { eventFrom, requestTo } from './functions.ts';
import type { Authorizer, Code, Trigger } from './functions.ts';

const cdk = (names: string): string[] => [`<{aws-cdk-lib/*,@aws-cdk/*}>.{${names}}`, `<aws-cdk-lib>.aws_*.{${names}}`];
const made = (names: string): string[] => cdk(names).map((path) => `${path}#`);
const FUNCTIONS = 'Function,NodejsFunction';

export const CDK_SORTS: SortRule[] = [
  { sort: 'function', path: made(FUNCTIONS) },
  { sort: 'rest', path: made('RestApi,LambdaRestApi') },
  { sort: 'resource', path: '$rest.root' },
  { sort: 'resource', path: '$resource.{addResource,resourceForPath,getResource}()', name: '{arg0}' },
  { sort: 'http', path: made('HttpApi') },
  { sort: 'rule', path: made('Rule') },
  { sort: 'source', path: made('Bucket,Topic,WebSocketApi') },
];

export function scanCdk(file: FileScan): void {
  const { read } = file;
  const each = (
    paths: string | string[],
    codes: (match: Match) => Code[],
    triggers: (match: Match, code: Code) => Trigger[],
  ): void => {
    for (const match of file.calls('lambda', paths))
      for (const code of codes(match)) deploy(file, { code, config: file.path, triggers: triggers(match, code) });
  };
  const given = (source: string) => (match: Match) => codesIn(file, read.values(match, source));
  const own = ({ subject }: Match): Code[] => codesIn(file, subject ? [subject.value] : []);
  const check = (match: Match, source: string): Authorizer | undefined =>
    authorizerIn(file, read.values(match, source));
  const ofMaker = ({ subject }: Match, source: string): Value[] => (subject ? read.values(subject.hit, source) : []);

  scanFunctions(file);
  for (const match of file.calls('lambda', ['$resource.addMethod', '$resource.addProxy'])) addMethod(file, match);
  each(cdk('LambdaRestApi'), given('arg2.handler'), (match) =>
    read.texts(match, '{arg2.proxy}').includes('false')
      ? []
      : [requestTo('ANY', '*', check(match, 'arg2.defaultMethodOptions.authorizer'))],
  );
  each(cdk('HttpApi'), given('arg2.defaultIntegration'), (match) => [
    requestTo('ANY', '*', check(match, 'arg2.defaultAuthorizer')),
  ]);
  each('$http.addRoutes', given('arg0.integration'), (match) => {
    const methods = wordsIn(file, read.values(match, 'arg0.methods'));
    const authorizer = authorizerIn(
      file,
      [...read.values(match, 'arg0.authorizer'), ...ofMaker(match, 'arg2.defaultAuthorizer')].slice(0, 1),
    );
    return (methods.length > 0 ? methods : ['ANY']).flatMap((method) =>
      read.texts(match, '{arg0.path}').map((path) => requestTo(method, path, authorizer)),
    );
  });
  each('$function.addFunctionUrl', own, (match) => [
    requestTo('ANY', '*', read.values(match, 'arg0.authType').length > 0 ? check(match, 'arg0.authType') : 'AWS_IAM'),
  ]);
  each('$function.addEventSource', own, (match, code) => sourcesIn(file, read.values(match, 'arg0'), code));
  each(
    cdk(FUNCTIONS),
    ({ call }) => codesMadeBy(file, call),
    (match, code) => sourcesIn(file, read.values(match, 'arg2.events'), code),
  );
  each(cdk('Rule,Schedule'), given('arg2.targets|arg2.target'), (match, code) => [ruleOf(file, match, code)]);
  each('$rule.addTarget', given('arg0'), ({ subject }, code) => (subject ? [ruleOf(file, subject.hit, code)] : []));
  each('$source.{addEventNotification,addObject*Notification,addSubscription}', given('arg0..1'), (match, code) => [
    eventFrom(match.member === 'addSubscription' ? 'sns' : 's3', idIn(file, ofMaker(match, 'arg1')), code),
  ]);
  each('$source.addRoute', given('arg1'), (match, code) => [
    eventFrom('websocket', read.texts(match, '{arg0}')[0], code),
  ]);
  for (const key of ['connect', 'disconnect', 'default'])
    each(cdk('WebSocketApi'), given(`arg2.${key}RouteOptions`), (_, code) => [eventFrom('websocket', `$${key}`, code)]);
}

function scanFunctions(file: FileScan): void {
  const { flow, read } = file;
  const add = (codes: Code[], variables: [name: string, values: readonly Value[]][]): void => {
    const environment = Object.fromEntries(variables.map(([name, values]) => [name, queueIn(file, values)]));
    for (const code of codes) deploy(file, { code, config: file.path, triggers: [], environment });
  };
  for (const match of file.calls('lambda', cdk(FUNCTIONS))) {
    const tables = read.values(match, 'arg2.environment');
    const names = tables.flatMap((table) => flow.fieldNames(table));
    add(
      codesMadeBy(file, match.call),
      names.map((name) => [name, fieldOf(file, tables, name)]),
    );
  }
  for (const match of file.calls('lambda', '$function.addEnvironment')) {
    const codes = codesIn(file, match.subject ? [match.subject.value] : []);
    add(
      codes,
      read.texts(match, '{arg0}').map((name) => [name, read.values(match, 'arg1')]),
    );
  }
}

/** The id of the queue whose `queueUrl` it is. */
function queueIn(file: FileScan, values: readonly Value[]): string {
  const queues = values.flatMap((it) =>
    it.kind === 'library' && it.path.kind === 'member' && it.path.name === 'queueUrl' ? it.path.of : [],
  );
  return idIn(file, queues) ?? '';
}

/** A method takes the integration and the authorizer of the nearest resource that has a default. */
function addMethod(file: FileScan, match: Match): void {
  const { read } = file;
  const above: Subject[] = [];
  for (let subject = match.subject; subject; subject = subject.hit.subject) above.push(subject);
  const isProxy = match.member === 'addProxy';
  const defaults = [
    ...(isProxy ? read.values(match, 'arg0') : []),
    ...above.flatMap(({ hit }) => read.values(hit, 'arg1..2')),
  ];
  const nearest = (names: string[], options: Value[]): Value[] =>
    options.map((it) => names.flatMap((name) => fieldOf(file, [it], name))).find((found) => found.length > 0) ?? [];
  const integration = read.values(match, 'arg1');
  const options = [
    ...read.values(match, 'arg2'),
    ...defaults.flatMap((it) => fieldOf(file, [it], 'defaultMethodOptions')),
  ];
  const authorizer = authorizerIn(file, nearest(['authorizer', 'authorizationType'], options));
  const prefixes = above.reduce(
    (inner, it) =>
      it.rule.name ? read.texts(it.hit, '{arg0|=*}').flatMap((name) => inner.map((rest) => `/${name}${rest}`)) : inner,
    [isProxy ? '/*' : ''],
  );
  const methods = isProxy ? ['ANY'] : wordsIn(file, read.values(match, 'arg0'));
  const triggers = methods.flatMap((method) => prefixes.map((path) => requestTo(method, path, authorizer)));
  for (const code of codesIn(
    file,
    integration.length > 0 ? integration : nearest(['defaultIntegration', 'handler'], defaults),
  ))
    deploy(file, { code, config: file.path, triggers });
}

function sourcesIn(file: FileScan, values: Value[], code: Code): Trigger[] {
  return values.flatMap((value) => {
    const maker = makerOf(value);
    if (!maker) return [];
    if (nameOf(file, maker) !== 'ApiEventSource') return eventFrom(nameOf(file, maker), idIn(file, [value]), code);
    const [method, path, options = []] = maker.args.cells.map((cell) => file.flow.values(cell));
    const authorizer = authorizerIn(
      file,
      ['authorizer', 'authorizationType'].flatMap((name) => fieldOf(file, options, name)),
    );
    return requestTo(wordsIn(file, method ?? [])[0] ?? 'ANY', wordsIn(file, path ?? [])[0] ?? '*', authorizer);
  });
}

function ruleOf(file: FileScan, rule: Subject['hit'], code: Code): Trigger {
  const schedule = file.read.values(rule, 'arg2.schedule');
  return eventFrom(
    schedule.length > 0 ? 'schedule' : 'event',
    idIn(file, schedule) ?? file.read.texts(rule, '{arg1}')[0],
    code,
  );
}
