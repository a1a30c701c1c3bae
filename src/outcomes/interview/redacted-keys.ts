// An answers file may hold keys and ids with whole commands and URLs in them. Today's hold only the harmless parts.
import { OUTCOME_CATEGORIES } from '../../model/behaviour.ts';
import type { StoredAnswer } from '../../model/interview.ts';
import { harmlessLabel, harmlessRole, harmlessTarget } from '../../model/redaction.ts';

/** `category:target:operation@symbol`, which ends the key of an unreachable outcome or of a long pathway. */
const OUTCOME = new RegExp(`(?<=^unreachable:|>)(${OUTCOME_CATEGORIES.join('|')}):(.*?):([\\w .*-]*)(?=@[^:]*::)`, 's');
/** `category:label@symbol`, or a fan-out's `kind:name@symbol`. */
const START = /(?<=^(?:orphan|long|fan_out):)(\w+):(.*?)(?=@[^:]*::)/s;
const COPY_NUMBER = /#\d+$/;

function currentId(id: string): string {
  return id.replace(/(?<=(?:::|\.)<)[^<>]+(?=>)/g, harmlessRole);
}

/** The key that its question has today, for each key that differs from that. Keys that become alike are numbered. */
export function changedKeys(keys: string[]): Map<string, string> {
  const taken = new Set(keys);
  const changed = new Map<string, string>();
  for (const key of keys) {
    const redacted = redact(key);
    if (redacted === key) continue;
    let current = redacted;
    for (let copy = 2; taken.has(current); copy++) current = `${redacted.replace(COPY_NUMBER, '')}#${copy}`;
    taken.add(current);
    changed.set(key, current);
  }
  return changed;
}

/** Each answer under its own key, and under today's as well: a target that a rule spells out is never redacted. */
export function withCurrentKeys(answers: Map<string, StoredAnswer>): Map<string, StoredAnswer> {
  const changed = changedKeys([...answers.keys()]);
  return new Map([...answers].flatMap(([key, answer]) => [key, changed.get(key) ?? key].map((it) => [it, answer])));
}

export function withCurrentIds({ subject, link, trigger, ...answer }: StoredAnswer): StoredAnswer {
  return {
    ...answer,
    subject: currentId(subject),
    ...(link && { link: { from: currentId(link.from), to: currentId(link.to) } }),
    ...(trigger && { trigger: { ...trigger, symbol: currentId(trigger.symbol) } }),
  };
}

function redact(key: string): string {
  const redacted = key
    .replace(OUTCOME, (_, category: string, target: string, operation: string) =>
      [category, harmlessTarget(category, operation, target), operation].join(':'),
    )
    .replace(START, (_, category: string, label: string) => `${category}:${harmlessLabel(category, label)}`);
  return currentId(redacted);
}
