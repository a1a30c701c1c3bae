// The functions of a Serverless Framework config or a SAM template.
// Checked against the types of @types/serverless 3.12.28, and SAM's list of event sources.
// https://docs.aws.amazon.com/serverless-application-model/latest/developerguide/sam-resource-function.html
import { posix } from 'node:path';
import { withoutExtension } from '../../../model/extensions.ts';
import { dataOf, itemsOf, parseDocument, textOf } from '../../engine/documents.ts';
import type { Data } from '../../engine/documents.ts';
import type { Project } from '../../engine/findings.ts';
import { codeAt, eventFrom, requestTo, routeKey, sourceAt } from './functions.ts';
import type { Authorizer, Code, Deployed, Trigger } from './functions.ts';

const SERVERLESS = /(?:^|\/)serverless(?:[.-][\w-]+)?\.(?:ya?ml|json)$/;
const INCLUDE = /^\$\{file\(([^)]+)\)(?::([\w.]+))?\}$/;
/** The fields that say which schedule, queue or bucket an event is for. */
const DETAILS = `rate schedule Schedule ScheduleExpression route bucket Bucket topicName Topic Queue Stream arn trigger Trigger`;
const MAX_INCLUDES = 4;

interface Templates {
  functions: Deployed[];
  problems: string[];
}

function isTemplate(path: string, text: string): boolean {
  return SERVERLESS.test(path) || (/\.ya?ml$/.test(path) && text.includes('AWS::Serverless::Function'));
}

export function templatesOf(project: Project): Templates {
  const found: Templates = { functions: [], problems: [] };
  for (const [config, text] of project.documents) {
    if (!isTemplate(config, text)) continue;
    const folder = posix.dirname(config);
    try {
      const data = dataOf(withIncludes(project, folder, parseDocument(config, text)));
      const codeOf = (fn: Data): Code | undefined => codeAt(project.paths, folder, textOf(fn['handler']) ?? '');
      found.functions.push(...serverlessFunctions(config, data, codeOf), ...samFunctions(project, config, data));
    } catch (error) {
      const [cause] = (error as Error).message.split('\n');
      found.problems.push(`${config} cannot be read, so its functions are not followed: ${cause}`);
    }
  }
  return found;
}

function withIncludes(project: Project, folder: string, value: unknown, depth = 0): unknown {
  const inner = (it: unknown): unknown => withIncludes(project, folder, it, depth);
  if (Array.isArray(value)) return value.map(inner);
  if (typeof value === 'object' && value)
    return Object.fromEntries(Object.entries(value).map(([name, it]) => [name, inner(it)]));
  const [, written, field] = INCLUDE.exec(textOf(value) ?? '') ?? [];
  const path = written && posix.join(folder, written);
  const text = path && depth < MAX_INCLUDES ? project.documents.get(path) : undefined;
  if (!path || text === undefined) return value;
  return withIncludes(project, folder, at(parseDocument(path, text), field), depth + 1);
}

export function serverlessFunctions(config: string, data: Data, codeOf: (fn: Data) => Code | undefined): Deployed[] {
  const functions = new Map(itemsOf(data['functions']).flatMap((group) => Object.entries(dataOf(group))));
  const authorizerOf = (written: unknown): Authorizer | undefined => {
    if (written === undefined || written === null) return undefined;
    const name = textOf(written) ?? textOf(at(written, 'name')) ?? textOf(at(written, 'type')) ?? 'authorizer';
    const declared = dataOf(at(data, 'provider.httpApi.authorizers'))[name];
    return codeOf(dataOf(functions.get(textOf(at(declared, 'functionName')) ?? name))) ?? name;
  };
  return [...functions.values()].map(dataOf).flatMap((fn) => {
    const code = codeOf(fn);
    if (!code) return [];
    const events = itemsOf(fn['events']).flatMap((event) => Object.entries(dataOf(event)));
    const triggers = events.flatMap(([source, event]): Trigger | Trigger[] => {
      if (source === 'alb') return balancedRoutes(event);
      if (source !== 'http' && source !== 'httpApi') {
        const isStream = source === 'stream' && /dynamo/i.test(JSON.stringify(event));
        const kind = isStream ? 'dynamodb' : at(event, 'schedule') ? 'schedule' : source;
        return eventFrom(kind, detailOf(event), code);
      }
      if (typeof event === 'string') return routeKey(event);
      const { method, path, authorizer, private: needsKey } = dataOf(event);
      const check = authorizerOf(authorizer) ?? (String(needsKey) === 'true' ? 'API key' : undefined);
      return requestTo(textOf(method) ?? 'ANY', textOf(path) ?? '*', check);
    });
    if (fn['url']) triggers.push(requestTo('ANY', '*', authorizerOf(at(fn, 'url.authorizer'))));
    return { code, config, triggers, environment: environmentOf(at(data, 'provider.environment'), fn['environment']) };
  });
}

/** A rule of a load balancer. */
function balancedRoutes(event: unknown): Trigger[] {
  const listed = (name: string): string[] => itemsOf(at(event, `conditions.${name}`) ?? '*').map(String);
  const authorizer = textOf(itemsOf(at(event, 'authorizer'))[0]);
  return listed('method').flatMap((method) => listed('path').map((path) => requestTo(method, path, authorizer)));
}

function environmentOf(shared: unknown, own: unknown): Record<string, string> {
  const variables = Object.entries({ ...dataOf(shared), ...dataOf(own) });
  return Object.fromEntries(variables.map(([name, value]) => [name, detailOf(value) ?? '']));
}

function samFunctions({ paths }: Project, config: string, data: Data): Deployed[] {
  const resources = dataOf(data['Resources']);
  const resource = (reference: unknown): unknown => resources[detailOf(reference)?.replace(/\.Arn$/, '') ?? ''];
  const codeOf = (fn: unknown): Code | undefined => {
    const setting = (name: string): string =>
      textOf(at(fn, `Properties.${name}`) ?? at(data, `Globals.Function.${name}`)) ?? '';
    const [folder, handler] = [posix.join(posix.dirname(config), setting('CodeUri')), setting('Handler')];
    const entry = textOf(itemsOf(at(fn, 'Metadata.BuildProperties.EntryPoints'))[0]);
    const file = entry && sourceAt(paths, folder, withoutExtension(entry));
    return file ? { file, name: posix.extname(handler).slice(1) } : codeAt(paths, folder, handler);
  };
  const authorizerOf = (type: string, event: Data): Authorizer | undefined => {
    const api = resource(event['RestApiId'] ?? event['ApiId']);
    const auth = at(api, 'Properties.Auth') ?? at(data, `Globals.${type}.Auth`);
    const name = textOf(at(event, 'Auth.Authorizer') ?? at(auth, 'DefaultAuthorizer'));
    if (name === undefined || name === 'NONE') return undefined;
    const own = resource(at(dataOf(at(auth, 'Authorizers'))[name], 'FunctionArn'));
    return (own ? codeOf(own) : undefined) ?? name;
  };
  return Object.values(resources).flatMap((fn) => {
    const code = at(fn, 'Type') === 'AWS::Serverless::Function' ? codeOf(fn) : undefined;
    if (!code) return [];
    const triggers = Object.values(dataOf(at(fn, 'Properties.Events'))).map((declared) => {
      const [type, event] = [textOf(at(declared, 'Type')) ?? '', dataOf(at(declared, 'Properties'))];
      if (!type.endsWith('Api')) return eventFrom(type, detailOf(event), code);
      return requestTo(textOf(event['Method']) ?? 'ANY', textOf(event['Path']) ?? '*', authorizerOf(type, event));
    });
    const access = textOf(at(fn, 'Properties.FunctionUrlConfig.AuthType'));
    if (access) triggers.push(requestTo('ANY', '*', access === 'NONE' ? undefined : access));
    const environment = environmentOf(
      at(data, 'Globals.Function.Environment.Variables'),
      at(fn, 'Properties.Environment.Variables'),
    );
    return { code, config, triggers, environment };
  });
}

/** A text, or the resource that a reference names. */
function detailOf(value: unknown): string | undefined {
  if (Array.isArray(value)) return detailOf(value[0]);
  const data = dataOf(value);
  const field = [...DETAILS.split(' '), 'Ref', 'Fn::GetAtt'].find((name) => name in data);
  return field === undefined ? textOf(value) : detailOf(data[field]);
}

function at(value: unknown, path: string | undefined): unknown {
  return (path?.split('.') ?? []).reduce((holder, name) => dataOf(holder)[name], value);
}
