// Applies rows for the methods that a container calls on the instances that it builds. Unlike `entries` and
// `subscribes`, they hold for each class that inherits the method, which then runs with what that class was given.
import type { EntryCategory } from '../../../model/behaviour.ts';
import type { Path, Text } from '../../../model/rules.ts';
import type { Applied, DecoratedClass } from '../../engine/decorated-class.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { subscribe } from '../channels/ends.ts';

export interface MethodRule {
  /** The method's decorator. */
  call: Path;
  /** The method is found by this name instead, in a class that has the decorator anywhere. */
  method?: string;
  /** With no `trigger`, the entry is named after what it hears. */
  entry?: { rule: string; category: EntryCategory; trigger?: Text };
  /** `on` is the decorator of the class that `channel` is read at. */
  hears?: { rule: string; kind: string; channel: Text; on?: Path; key?: Text };
}

export function addMethods(file: FileScan, decorated: DecoratedClass, rules: MethodRule[]): void {
  for (const rule of decorated.owner.fact.abstract ? [] : rules) {
    if (rule.method !== undefined && !decorated.methods.has(rule.method)) continue;
    const matches = decorated
      .all(rule.call)
      .filter(({ applied }) => rule.method ?? applied.target.parameter === undefined);
    for (const match of rule.method && !rule.hears ? matches.slice(0, 1) : matches)
      addMethod(file, decorated, rule, match);
  }
}

function addMethod(
  file: FileScan,
  decorated: DecoratedClass,
  { method, entry, hears }: MethodRule,
  match: Applied,
): void {
  const name = method ?? match.applied.target.member ?? '';
  const frame = decorated.frameOf(name);
  const [named] = hears?.on ? decorated.onClass(hears.on) : [match];
  if (!frame || !named) return;
  const { id: symbol, unit, facts } = frame.fn;
  const line = (method ? unit.facts.symbols[facts.symbol]?.startLine : undefined) ?? match.line;
  const channels = hears ? textsAt(file, named, hears.channel) : [];
  const keys = hears?.key === undefined ? undefined : textsAt(file, match, hears.key);
  if (hears && channels.length > 0) subscribe(file, { ...hears, frame, line, channels, keys, frames: [frame] });
  if (!entry) return;
  const channel = channels.join(', ') || (hears?.on || method ? decorated.owner.name : name);
  const heard = `${hears?.kind} ${[channel, keys?.[0]].filter(Boolean).join(':')}`;
  const label = entry.trigger ? `${decorated.owner.name}.${name}` : heard;
  const [trigger] = entry.trigger ? file.read.texts(match, entry.trigger) : [];
  file.addEntry({ ...entry, frame, line, label, trigger, handler: { symbol, frames: [frame] } });
}

/** A name that comes out of a library is given, though it is not known, so the text's default does not apply. */
function textsAt(file: FileScan, match: Applied, text: Text): string[] {
  const isGiven = file.read.values(match, 'arg0.name|arg0').some(({ kind }) => kind === 'library');
  return file.read.texts(match, isGiven ? text.replace(/\|=[^}]*/, '') : text);
}
