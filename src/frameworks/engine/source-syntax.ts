// Parses the sources of rules. The language is described in model/rules.ts.

const WORDS = [
  'receiver',
  'result',
  'type',
  'carried',
  'each',
  'decoratedClass',
  'decoratedType',
  'decorated',
] as const;

export type Start =
  | { kind: 'arguments'; first: number; last: number }
  | { kind: 'slot'; name: string; key: Alternatives }
  | { kind: (typeof WORDS)[number] };

export type SourceStep =
  | { kind: 'field' | 'repeated'; name: string }
  | { kind: 'parameter'; position: number }
  | { kind: 'parts' | 'keys' | 'elements' | 'returned' | 'instance' };

export interface ParsedSource {
  start: Start;
  steps: SourceStep[];
}

/** `a|b` */
export type Alternatives = ParsedSource[];

const START = new RegExp(String.raw`^(?:arg(-?\d+)(\.\.(-?\d+)?)?|slot\(([\w:@/-]+), *|(${WORDS.join('|')}))`);
const STEP = /^(?:\.((?:(?!\(\)|\[\]|@\d|#(?!\w))[^.|)])+)|@(\d+)|\(\)|\[\]|#)/;
const SYMBOLS: Record<string, SourceStep> = {
  '.*': { kind: 'parts' },
  '.$keys': { kind: 'keys' },
  '[]': { kind: 'elements' },
  '()': { kind: 'returned' },
  '#': { kind: 'instance' },
};

/** Undefined if it cannot be read. */
export function parseSource(text: string): Alternatives | undefined {
  const parsed = alternativesAt(text);
  return parsed?.rest === '' ? parsed.sources : undefined;
}

function alternativesAt(text: string): { sources: Alternatives; rest: string } | undefined {
  const found = startAt(text);
  if (!found) return undefined;
  const source: ParsedSource = { start: found.start, steps: [] };
  let { rest } = found;
  for (let step = STEP.exec(rest); step; step = STEP.exec(rest)) {
    source.steps.push(toStep(step));
    rest = rest.slice(step[0].length);
  }
  if (!rest.startsWith('|')) return { sources: [source], rest };
  const others = alternativesAt(rest.slice(1));
  return others && { sources: [source, ...others.sources], rest: others.rest };
}

function startAt(text: string): { start: Start; rest: string } | undefined {
  const [all = '', first, range, last = '-1', name, word] = START.exec(text) ?? [];
  const rest = text.slice(all.length);
  const kind = WORDS.find((each) => each === word);
  if (kind) return { start: { kind }, rest };
  if (first) return { start: { kind: 'arguments', first: Number(first), last: Number(range ? last : first) }, rest };
  const key = name ? alternativesAt(rest) : undefined;
  if (!name || !key?.rest.startsWith(')')) return undefined;
  return { start: { kind: 'slot', name, key: key.sources }, rest: key.rest.slice(1) };
}

function toStep([all, name = '', position]: RegExpExecArray): SourceStep {
  if (position) return { kind: 'parameter', position: Number(position) };
  return SYMBOLS[all] ?? (name.endsWith('*') ? { kind: 'repeated', name: name.slice(0, -1) } : { kind: 'field', name });
}

/** These sources, and those of their slots' keys. */
export function withKeys(sources: Alternatives): Alternatives {
  return sources.flatMap((source) => [source, ...(source.start.kind === 'slot' ? withKeys(source.start.key) : [])]);
}
