// The fields that code branches on. Carrying any other along would only make more runs that all come to the same.
import type { Condition, Operand } from '../../model/branches.ts';
import { Copy, Load, LoadKey, OP } from '../../model/fact-fields.ts';
import { isConstant, levelOf, NONE, Op } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import type { Frame } from '../core/frames.ts';
import type { Site } from '../core/sites.ts';
import type { Fn, Program, Unit } from '../core/program.ts';
import { isFact } from '../core/definitions.ts';
import { Memo, MemoMap } from '../replay/memo.ts';
import type { Messages } from './messages.ts';
import { data } from './certainty.ts';
import type { Certainty } from './certainty.ts';

const MAX_DEPTH = 3;

export class Selectors {
  private readonly names: MemoMap<string, true>;

  constructor(program: Program, messages: Messages<Frame, Site>) {
    const tested = new Memo(() => {
      const names = new Set<string>();
      for (const unit of program.units) if (!unit.isTest) for (const name of unit.derived(testedIn)) names.add(name);
      return names;
    });
    this.names = new MemoMap(() => {
      const names = new Set(tested.value);
      for (const frame of messages.frames())
        for (const { sends } of messages.sendersIn(frame)) if (sends?.key) addOperand(names, frame.fn, sends.key);
      return new Map(Array.from(names, (name) => [name, true]));
    });
  }

  /** What is left of `known` once it has been through a queue, as far as anything looks at it. */
  trim(known: Certainty | undefined, depth = 0): Certainty | undefined {
    if (known?.kind !== 'data') return known?.kind === 'text' ? known : undefined;
    // A consumer that wraps a payload and publishes it again would nest it for ever.
    if (depth === MAX_DEPTH) return undefined;
    const kept: [string, Certainty | undefined][] = [];
    let isWhole = true;
    for (const [name, value] of known.fields) {
      const isWanted = value.kind === 'data' || /^\d/.test(name) || this.names.get(name);
      const trimmed = isWanted ? this.trim(value, depth + 1) : undefined;
      if (trimmed) kept.push([name, trimmed]);
      isWhole &&= trimmed === value;
    }
    return isWhole ? known : data(kept);
  }
}

function testedIn({ functions }: Unit): string[] {
  const names = new Set<string>();
  for (const fn of functions) {
    const { branches = [], facts, calls } = fn.facts;
    for (const { key, name, args } of calls) addVariable(names, fn, key ?? (name === 'get' ? args[0] : NONE) ?? NONE);
    for (const fact of facts) if (fact[OP] === Op.LoadKey) addVariable(names, fn, fact[LoadKey.key]);
    for (const branch of branches) addCondition(names, fn, branch[2]);
  }
  return [...names].sort();
}

function addCondition(names: Set<string>, fn: Fn, condition: Condition): void {
  if (!condition || condition[0] === 'has') return;
  if (condition.length === 3) for (const operand of [condition[1], condition[2]]) addOperand(names, fn, operand);
  else if (condition[0] === 'not') addCondition(names, fn, condition[1]);
  else for (const part of condition[1]) addCondition(names, fn, part);
}

function addOperand(names: Set<string>, fn: Fn, operand: Operand): void {
  const last = operand.at(-1) ?? NONE;
  if (typeof last === 'string') names.add(last);
  else addVariable(names, fn, last);
}

function addVariable(names: Set<string>, fn: Fn, v: Var, seen?: Set<Var>): void {
  if (v <= NONE || isConstant(v) || levelOf(v) === 0 || seen?.has(v)) return;
  if (fn.parent && levelOf(v) < fn.level) return addVariable(names, fn.parent, v, seen);
  for (const source of fn.definitions.sourcesOf(v)) {
    if (isFact(source, Op.Load)) names.add(source[Load.name]);
    else if (isFact(source, Op.Copy)) addVariable(names, fn, source[Copy.from], (seen ??= new Set()).add(v));
  }
}
