// What a function does with its parameters, which decides whether it is worth cloning.
import { Concat, Copy, LoadKey, ObjectLiteral, OP, Spread, Store, StoreKey, SUBJECT } from '../../model/fact-fields.ts';
import { NONE, Op, RESULT_SLOT, slotOf, variable } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import type { Fn, Traits } from '../core/program.ts';

const FUNCTION_METHODS = new Set<string | undefined>(['call', 'apply', 'bind']);
/** The options by which libraries are told a destination, as in `producer.send({ topic })`. */
const NAMING_OPTION = /^(?:topic|table|queue|channel|exchange|url|sql|query|text)(?:name|url)?$/i;

export function traitsOf(fn: Fn): Traits {
  let { traits } = fn;
  if (!traits) {
    const called = (fn.facts.callbacks ?? []).reduce((bits, position) => bits | (1 << position), 0);
    traits = { wrapper: false, called, used: 0, naming: 0 };
    if (fn.facts.parameters > 0) {
      noteUses(fn, fn, traits);
      traits.wrapper = traits.called !== 0 || returnsParameterOrClosure(fn);
    }
    fn.traits = traits;
  }
  return traits;
}

function noteUses(fn: Fn, inner: Fn, traits: Traits): void {
  const bit = (v: Var | undefined): number => {
    const origin = inner.originOf(v ?? NONE);
    const position = origin?.fn === fn ? fn.parameterAt(origin.slot) : -1;
    if (position < 0) return 0;
    return fn.facts.rest && position === fn.facts.parameters - 1 ? -1 << position : 1 << position;
  };
  for (const call of inner.facts.calls) {
    const applies = call.name === 'call' || call.name === 'apply';
    traits.called |= bit(applies ? call.receiver : call.callee);
    traits.used |= bit(call.callee) | bit(call.receiver);
    for (const argument of call.args) traits.used |= bit(argument);
    traits.naming |= bit(call.key) | bit(call.args[0]);
    if (call.name?.startsWith('replace') || call.name === 'trim') traits.naming |= bit(call.receiver);
  }
  for (const fact of inner.facts.facts) {
    if (fact[OP] === Op.LoadKey) traits.naming |= bit(fact[LoadKey.key]);
    else if (fact[OP] === Op.StoreKey) traits.naming |= bit(fact[StoreKey.key]);
    else if (fact[OP] === Op.Store)
      traits.used |= bit(fact[Store.name] === '' ? NONE : fact[SUBJECT]) | bit(fact[Store.value]);
    else if (fact[OP] === Op.Object) {
      fact[ObjectLiteral.values].forEach((value, index) => {
        traits.used |= bit(value);
        if (NAMING_OPTION.test(fact[ObjectLiteral.names][index] ?? '')) traits.naming |= bit(value);
      });
    } else if (fact[OP] === Op.Spread) traits.used |= bit(fact[Spread.source]);
    else if (fact[OP] === Op.Concat) for (const part of fact[Concat.parts]) traits.naming |= bit(part);
  }
  for (const child of inner.children) noteUses(fn, child, traits);
}

function returnsParameterOrClosure(fn: Fn): boolean {
  return fn.facts.facts.some((fact) => {
    if (fact[OP] !== Op.Copy || slotOf(fact[SUBJECT]) !== RESULT_SLOT) return false;
    const origin = fn.originOf(fact[Copy.from]);
    return (
      origin?.fn === fn && !origin.loaded && (fn.parameterAt(origin.slot) >= 0 || isMade(fn, origin.slot, Op.Closure))
    );
  });
}

/** Whether the function makes a closure or an object literal straight into `slot`. */
export function isMade(fn: Fn, slot: number, op: Op.Closure | Op.Object): boolean {
  if (op === Op.Closure && fn.children.length === 0) return false;
  const v = variable(fn.facts.level, slot);
  return fn.facts.facts.some((fact) => fact[OP] === op && fact[SUBJECT] === v);
}

/** Whether the function calls or binds `v`, or a variable that it copies `v` to. */
export function isCalled(fn: Fn, v: Var): boolean {
  const names = new Set([v]);
  for (const fact of fn.facts.facts) if (fact[OP] === Op.Copy && names.has(fact[Copy.from])) names.add(fact[SUBJECT]);
  const calls = ({ facts, children }: Fn): boolean =>
    facts.calls.some(({ callee, receiver, name }) => names.has(FUNCTION_METHODS.has(name) ? receiver : callee)) ||
    children.some(calls);
  return v > NONE && calls(fn);
}
