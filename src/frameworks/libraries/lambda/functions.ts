// A deployed function and what sets it off, whichever tool declares them.
import { posix } from 'node:path';
import { HOLE } from '../../../flow/api.ts';
import type { EntryCategory } from '../../../model/behaviour.ts';
import { withoutExtension } from '../../../model/extensions.ts';

/** An export of an indexed file. */
export interface Code {
  file: string;
  name: string;
}

/** The project's own function, or the name of a check that AWS makes. */
export type Authorizer = Code | string;

export type Trigger =
  | { method: string; path: string; authorizer?: Authorizer | undefined }
  | { category: EntryCategory; label: string; queue?: string | undefined };

export interface Deployed {
  code: Code;
  /** The file that declares it. */
  config: string;
  triggers: Trigger[];
  /** The resource that each of its variables names, or else the variable's text. */
  environment?: Record<string, string>;
}

/** By the start of a source's name in any of the tools, in lower case. Any other source sends messages. */
const SOURCES: [RegExp, category: EntryCategory, word?: string][] = [
  [/^(?:schedule|cron)/, 'cron_job', 'cron'],
  [/^(?:s3|bucket)/, 'file_watcher', 's3'],
  [/^(?:dynamo|table)/, 'database_trigger', 'dynamodb'],
  [/^websocket/, 'websocket_handler', 'ws'],
  [/^cognito/, 'lifecycle_hook', 'cognito'],
  [/^(?:sqs|queue)/, 'message_consumer', 'sqs'],
  [/^(?:sns|topic)/, 'message_consumer', 'sns'],
  [/^kinesis/, 'message_consumer', 'kinesis'],
  [/^(?:event|bus|cloudwatchevent)/, 'message_consumer', 'event'],
];

/** `detail` is the schedule, the queue or the like. One that is built from variables says nothing. */
export function eventFrom(source: string, detail: string | undefined, { name }: Code): Trigger {
  const [, category = 'message_consumer', word = source] = SOURCES.find(([it]) => it.test(source.toLowerCase())) ?? [];
  const isPlain = detail && !detail.includes(HOLE) && !/\$\{(?!$)/.test(detail);
  const label = `${word} ${isPlain ? detail.replace(/^arn:.*:|\.Arn$|\.StreamArn$/g, '') : name}`;
  return { category, label, queue: word === 'sqs' && isPlain ? detail : undefined };
}

/** The name in an ARN, a URL or an attribute such as `Jobs.Arn`. Empty if it is built from variables. */
export function resourceName(text: string): string {
  return /(?:^|[/:])([\w-]+(?:\.fifo)?)(?:\.Arn|\.QueueUrl)?$/.exec(text)?.[1] ?? '';
}

/** Takes API Gateway's `{id}`, `{proxy+}`, `ANY` and `$default`. */
export function requestTo(method: string, path: string, authorizer?: Authorizer): Trigger {
  return {
    method: /^(?:any|\*)$/i.test(method) ? 'ALL' : method,
    path: path
      .replace(/^\$default$/, '*')
      .replaceAll(/\$\{[^}]*\}+/g, HOLE)
      .replaceAll(/\{\w+\+\}/g, '*')
      .replaceAll(/\{([\w-]+)\}/g, ':$1'),
    authorizer,
  };
}

/** `GET /notes`, or a path alone for every method. */
export function routeKey(key: string, authorizer?: Authorizer): Trigger {
  const [path = '', method = 'ANY'] = key.trim().split(/\s+/).toReversed();
  return requestTo(method, path, authorizer);
}

/** `handler` is `path/file.export`, from `folder` or one above it. */
export function codeAt(paths: readonly string[], folder: string, handler: string): Code | undefined {
  const dot = handler.lastIndexOf('.');
  const file = dot > 0 ? sourceAt(paths, folder, handler.slice(0, dot)) : undefined;
  return file === undefined ? undefined : { file, name: handler.slice(dot + 1) };
}

/** `stem` has no extension, and may be that of a built file. */
export function sourceAt(paths: readonly string[], folder: string, stem: string): string | undefined {
  const named = paths.filter((path) => posix.basename(withoutExtension(path)) === posix.basename(stem));
  const steps = folder.split('/');
  const bases = [...steps.map((_, index) => steps.slice(0, steps.length - index).join('/')), ''];
  const built = /(^|\/)(?:dist|\.?build|out|lib)\//;
  const found = bases
    .map((base) => posix.join(base, stem.replaceAll(HOLE, '.')))
    .flatMap((it) => [it, it.replace(built, '$1src/'), it.replace(built, '$1')])
    .map((wanted) => named.find((path) => withoutExtension(path) === wanted))
    .find(Boolean);
  // After a variable, only the end of the path is known.
  const end = stem.replaceAll(HOLE, '}').split('}').slice(1).at(-1);
  const fitting = end ? named.filter((path) => `/${withoutExtension(path)}`.endsWith(end)) : [];
  return found ?? (fitting.length === 1 ? fitting[0] : undefined);
}
