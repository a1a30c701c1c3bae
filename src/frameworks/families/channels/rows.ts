// Applies the `publishes` and `subscribes` rows.
import type { Operand } from '../../../model/branches.ts';
import type { LibraryRules, PublishRule, SubscribeRule } from '../../../model/rules.ts';
import { nameOfId } from '../../../model/symbols.ts';
import type { Match } from '../../engine/calls.ts';
import { appliers } from '../../engine/rows.ts';
import type { Applier } from '../../engine/rows.ts';
import { publish, subscribe } from './ends.ts';
import type { Channel, NewEnd } from './ends.ts';
import type { Handler, FileScan } from '../../engine/file-scan.ts';
import { scriptsNamed } from '../../engine/scripts.ts';

const WHOLE_SOURCE = /^\{(arg[^{}]*)\}$/;
const PLAIN_ARGUMENT = /^\{?arg(\d+)((?:\.\w+)*)\}?$/;

export function channelAppliers({ name, publishes, subscribes }: LibraryRules): Applier[] {
  return [
    ...appliers(name, 'publishes', publishes, addPublisher),
    ...appliers(name, 'subscribes', subscribes, addSubscriber),
  ];
}

export function addPublisher(file: FileScan, rule: PublishRule, match: Match, id: string): void {
  const { category, silent } = rule;
  const { site } = match.call;
  const sends = { site, key: operandAt(match, rule.key), payload: operandAt(match, rule.payload) };
  publish(file, { ...channelEnd(file, rule, match, id), callee: site.fact.text, category, silent, sends });
}

/** `channels` replaces the rule's own, where another call names them. */
export function addSubscriber(
  file: FileScan,
  rule: SubscribeRule,
  match: Match,
  id: string,
  channels?: Channel[],
): void {
  const end = { ...channelEnd(file, rule, match, id), ...(channels && { channels }) };
  const names = end.channels.filter((one) => typeof one === 'string');
  for (const handler of handlersOf(file, rule, match)) {
    subscribe(file, { ...end, frames: handler.frames });
    if (!rule.category) continue;
    for (const key of end.keys?.length ? end.keys : [undefined]) {
      const name = [names.join(', '), key].filter(Boolean).join(':') || nameOfId(handler.symbol);
      file.addEntry({ ...end, category: rule.category, label: `${rule.kind} ${name}`, handler });
    }
  }
}

/** A queue's consumer may be given as the path of a file, whose default export it is. */
function handlersOf(file: FileScan, { kind, handlers }: SubscribeRule, match: Match): Handler[] {
  const given = file.handlers(match, handlers);
  if (given.length > 0 || kind !== 'queue') return given;
  const files = scriptsNamed(file, file.read.values(match, handlers), match.frame.fn.unit.path);
  return files.flatMap((path) => file.handler(file.exported(path, 'default')) ?? []);
}

/** A name that is not known, such as `process.env.QUEUE_URL`, still identifies a channel by where it comes from. */
export function channelsAt(file: FileScan, match: Match, text: string): Channel[] {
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
  const { frame, line, call, subject } = match;
  // Every subclass of an emitter has the same library base, so its own object tells it from the others.
  const identity = call.heirs.length > 0 ? call.heirs : subject ? [subject] : [];
  const channels = rule.channel === undefined ? identity : channelsAt(file, match, rule.channel);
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
