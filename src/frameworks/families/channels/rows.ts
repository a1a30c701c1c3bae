// Applies the `publishes`, `subscribes` and `binds` rows to one file.
import type { Operand } from '../../../model/branches.ts';
import type { PublishRule, SubscribeRule } from '../../../model/rules.ts';
import type { Match } from '../../engine/calls.ts';
import { appliers } from '../../engine/rows.ts';
import type { Applier } from '../../engine/rows.ts';
import type { Library } from '../../engine/library.ts';
import { listOf } from '../../engine/paths.ts';
import { BINDINGS, CONSUMERS } from './consumers.ts';
import type { BindRule } from './consumers.ts';
import { addressOf, publish, subscriberRow, SUBSCRIBERS } from './ends.ts';
import type { Channel, NewEnd } from './ends.ts';
import type { Handler, FileScan } from '../../engine/file-scan.ts';
import { scriptsNamed } from '../../engine/scripts.ts';

const WHOLE_SOURCE = /^\{(arg[^{}]*)\}$/;
const PLAIN_ARGUMENT = /^\{?arg(\d+)((?:\.\w+)*)\}?$/;

export function channelAppliers({ name, publishes, subscribes, binds }: Library): Applier[] {
  return [
    ...appliers(name, 'publishes', publishes, addPublisher),
    ...appliers(name, 'subscribes', subscribes, addSubscriber),
    ...appliers(name, 'binds', binds, addBinding),
  ];
}

export function addPublisher(file: FileScan, rule: PublishRule, match: Match, id: string): void {
  const { category, silent } = rule;
  const { site } = match.call;
  const sends = { site, key: operandAt(match, rule.key), payload: operandAt(match, rule.payload) };
  publish(file, { ...channelEnd(file, rule, match, id), callee: site.fact.text, category, silent, sends });
}

export function addSubscriber(file: FileScan, rule: SubscribeRule, match: Match, id: string): void {
  const end = channelEnd(file, rule, match, id);
  const { category } = rule;
  for (const { symbol, frames } of handlersOf(file, rule, match)) {
    const row = subscriberRow(file, { ...end, frames });
    file.emit(SUBSCRIBERS, row);
    if (category) file.emit(CONSUMERS, { ...row, category, symbol, file: match.frame.fn.unit.path });
  }
}

function addBinding(file: FileScan, { kind, channel, to, key }: BindRule, match: Match): void {
  const patterns = key === undefined ? [] : file.read.texts(match, key).filter(Boolean);
  file.emit(BINDINGS, {
    kind,
    from: addressOf(file, channelsAt(file, match, channel)),
    to: addressOf(file, channelsAt(file, match, to)),
    keys: patterns.length > 0 ? patterns.map((pattern) => pattern.replaceAll(/\.?#\.?/g, '*')) : undefined,
    names: channel === undefined,
  });
}

/** A queue's consumer may be given as the path of a file, whose default export it is. */
function handlersOf(file: FileScan, { kind, handlers }: SubscribeRule, match: Match): Handler[] {
  const given = file.handlers(match, handlers);
  if (given.length > 0 || kind !== 'queue') return given;
  const files = scriptsNamed(file, file.read.values(match, handlers), match.frame.fn.unit.path);
  return files.flatMap((path) => file.handler(file.exported(path, 'default')) ?? []);
}

/** A name that is not known, such as `process.env.QUEUE_URL`, still identifies a channel by where it comes from. */
function channelsAt(file: FileScan, match: Match, text: string | undefined): readonly Channel[] {
  if (text === undefined) {
    // Every subclass of an emitter has the same library base, so its own object tells it from the others.
    const receivers = file.flow.receivers(match.call);
    return receivers.length > 0 ? receivers : listOf(match.subject);
  }
  const names = file.read.texts(match, text);
  if (names.length > 0) return names;
  const source = WHOLE_SOURCE.exec(text)?.[1];
  if (source !== undefined) return file.read.values(match, source).filter(({ kind }) => kind === 'library');
  const { subject } = match;
  if (text !== '{name}' || !subject || subject.declared) return [];
  return [
    subject,
    ...(subject.rule.name ? file.read.values(subject.hit, WHOLE_SOURCE.exec(subject.rule.name)?.[1] ?? []) : []),
  ];
}

function channelEnd(file: FileScan, rule: PublishRule | SubscribeRule, match: Match, id: string): NewEnd {
  const { frame, line } = match;
  const channels = channelsAt(file, match, rule.channel);
  const keys = rule.key === undefined ? undefined : file.read.texts(match, rule.key);
  return { frame, line, kind: rule.kind, channels, keys, rule: id };
}

/** The variable and fields that a source such as `arg0.name` stands for. */
function operandAt({ call: { site, args } }: Match, source: string | undefined): Operand | undefined {
  const [, position, fields = ''] = PLAIN_ARGUMENT.exec(source ?? '') ?? [];
  const isWritten = position !== undefined && args === site.args && Number(position) < args.cells.length;
  const root = isWritten ? site.fact.args[Number(position)] : undefined;
  return root === undefined ? undefined : [root, ...fields.split('.').slice(1)];
}
