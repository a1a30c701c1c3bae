// The fields that code branches on. Carrying any other along would only make more runs that all come to the same.
import type { Condition, Operand } from '../../model/branches.ts';
import { cached } from '../../model/collections.ts';
import { Copy, Load, LoadKey, OP } from '../../model/fact-fields.ts';
import { isConstant, levelOf, NONE, Op } from '../../model/flow-facts.ts';
import type { Frame, Site } from '../core/frames.ts';
import type { Fn, Program } from '../core/program.ts';
import { isFact } from '../core/definitions.ts';
import type { Sender } from './messages.ts';
import { data } from './certainty.ts';
import type { Certainty } from './certainty.ts';

const MAX_DEPTH = 3;

export class Selectors {
  private readonly names = new Set<string>();
  private readonly trimmed = new Map<Certainty, Certainty | undefined>();

  constructor(program: Program, senders: readonly Sender<Frame, Site>[]) {
    for (const { isTest, functions } of program.units) {
      for (const fn of isTest ? [] : functions) for (const operand of testedIn(fn)) this.add(fn, operand);
    }
    for (const { frame, sends } of senders) if (sends?.key) this.add(frame.fn, sends.key);
  }

  /** What is left of `known` once it has been through a queue, as far as anything looks at it. */
  trim(known: Certainty | undefined): Certainty | undefined {
    return known && cached(this.trimmed, known, () => this.trimAt(known, 0));
  }

  private trimAt(known: Certainty, depth: number): Certainty | undefined {
    if (known.kind !== 'data') return known.kind === 'text' ? known : undefined;
    // A consumer that wraps a payload and publishes it again would nest it for ever.
    if (depth === MAX_DEPTH) return undefined;
    const kept = [...known.fields].filter(
      ([name, { kind }]) => kind === 'data' || this.names.has(name) || /^\d/.test(name),
    );
    return data(kept.map(([name, value]) => [name, this.trimAt(value, depth + 1)]));
  }

  private add(fn: Fn, [root, ...fields]: Operand, seen = new Set<number>()): void {
    const last = fields.at(-1);
    if (last !== undefined) return void this.names.add(last);
    if (root <= NONE || levelOf(root) === 0 || seen.has(root)) return;
    if (fn.parent && levelOf(root) < fn.facts.level) return this.add(fn.parent, [root], seen);
    for (const source of fn.definitions.sourcesOf(root)) {
      if (isFact(source, Op.Load)) this.names.add(source[Load.name]);
      else if (isFact(source, Op.Copy)) this.add(fn, [source[Copy.from]], seen.add(root));
    }
  }
}

function testedIn({ facts: { branches = [], facts, calls } }: Fn): Operand[] {
  const keys = calls.map(({ key, name, args }) => key ?? (name === 'get' ? args[0] : undefined) ?? NONE);
  for (const fact of facts) if (fact[OP] === Op.LoadKey) keys.push(fact[LoadKey.key]);
  const looked = keys.filter((key) => key !== NONE && !isConstant(key)).map((key): Operand => [key]);
  return [...looked, ...branches.flatMap(([, , condition]) => operandsOf(condition))];
}

function operandsOf(condition: Condition): Operand[] {
  if (!condition || condition[0] === 'has') return [];
  if (condition.length === 3) return [condition[1], condition[2]];
  return condition[0] === 'not' ? operandsOf(condition[1]) : condition[1].flatMap(operandsOf);
}
