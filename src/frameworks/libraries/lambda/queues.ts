// Joins a send to the function that consumes its queue. The code mostly has the queue's URL from a variable, which the
// deployment sets.
import { posix } from 'node:path';
import { memberName } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { PUBLISHERS, subscriberRow, SUBSCRIBERS } from '../../families/channels/ends.ts';
import type { NewSubscriber, PublisherRow } from '../../families/channels/ends.ts';
import { SQS_SENDS } from '../sqs.ts';
import { resourceName } from './functions.ts';
import type { Deployed } from './functions.ts';

const KIND = 'sqs';

const SETTINGS = rowKind<{ variable: string; resource: string; file: string; config: string }>('lambda/settings');
const SENDS = rowKind<{ variable: string; file: string; clone: number; line: number }>('lambda/sends');

export function addEnvironment(file: FileScan, { code, config, environment = {} }: Deployed): void {
  for (const [variable, value] of Object.entries(environment))
    file.emit(SETTINGS, { variable, resource: resourceName(value), file: code.file, config });
}

export function consume(
  file: FileScan,
  queue: string,
  at: Pick<NewSubscriber, 'frame' | 'line' | 'frames' | 'rule'>,
): void {
  const row = subscriberRow(file, { ...at, kind: KIND, channels: [], keys: undefined });
  file.emit(SUBSCRIBERS, { ...row, holders: [holderOf(queue)] });
}

export function scanSends(file: FileScan): void {
  for (const match of file.calls('lambda', SQS_SENDS)) {
    for (const url of file.read.values(match, 'arg0.QueueUrl')) {
      if (url.kind === 'library' && url.path.kind === 'member' && memberName(url.path.of) === 'env')
        file.emit(SENDS, { variable: url.path.name, file: file.path, clone: match.frame.id, line: match.line });
    }
  }
}

export function joinSends(found: Join): void {
  const sends = found.rows(PUBLISHERS).filter(({ kind }) => kind === KIND);
  if (sends.length > 0) found.remove(PUBLISHERS, ({ kind }) => kind === KIND);
  for (const send of sends) {
    const names = send.names.length > 0 ? send.names : queuesOf(found, send);
    found.emit(PUBLISHERS, { ...send, names, holders: [...send.holders, ...names.map(holderOf)] });
  }
}

/** Functions may give one variable different values, and shared code then has no one queue. */
function queuesOf(found: Join, { clone, line }: PublisherRow): string[] {
  const reads = found.rows(SENDS).filter((it) => it.clone === clone && it.line === line);
  return reads.flatMap(({ variable, file }) => {
    const all = found.rows(SETTINGS).filter((it) => it.variable === variable);
    const own = all.filter((it) => it.file === file);
    const near = all.filter(({ config }) => file.startsWith(`${posix.dirname(config)}/`));
    const queues = new Set(([own, near].find((it) => it.length > 0) ?? all).map(({ resource }) => resource));
    return queues.size === 1 ? [...queues].filter(Boolean) : [];
  });
}

function holderOf(queue: string): string {
  return `queue ${resourceName(queue)}`;
}
