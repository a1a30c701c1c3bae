// All that a call needs to know of its callee: how it takes its arguments, and whether it is worth cloning.
import { Concat, Copy, LoadKey, ObjectLiteral, OP, Spread, Store, StoreKey, SUBJECT } from '../../model/fact-fields.ts';
import { FIRST_PARAMETER_SLOT, NONE, Op, RESULT_SLOT, slotOf, variable } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import type { Fn } from './functions.ts';

const MAX_CLONED_SIZE = 150;
const MAX_THIN_SIZE = 20;
const MAX_NAMING_SIZE = 60;
const FUNCTION_METHODS = new Set<string | undefined>(['call', 'apply', 'bind']);
/** The options by which libraries are told a destination, as in `producer.send({ topic })`. */
const NAMING_OPTION = /^(?:topic|table|queue|channel|exchange|url|sql|query|text)(?:name|url)?$/i;

/** Each of `called`, `used` and `naming` has a bit for each parameter. */
export interface Traits {
  parameters: number;
  /** The last parameter collects the remaining arguments. */
  rest: boolean;
  usesArguments: boolean;
  usesThis: boolean;
  /** Its size, so roughly that few edits change it. */
  weight: number;
  /** It is small enough to clone for a call. All that follows is false or 0 unless it is. */
  isSmall: boolean;
  /** It costs next to nothing to clone. */
  isThin: boolean;
  wrapper: boolean;
  called: number;
  /** Called, called upon, stored or passed on. */
  used: number;
  /** Used as a key, in a string, as a first argument, or as an option that says where to. */
  naming: number;
  /** It is worth a clone for each name that it is given. */
  takesNames: boolean;
  /** It has a library run some work, which it may have been given. */
  runsWork: boolean;
  /** It returns what another call made. */
  isFactory: boolean;
}

export function isSmall(size: number): boolean {
  return size <= MAX_CLONED_SIZE;
}

export function traitsOf(fn: Fn): Traits {
  const { size, facts, unit } = fn;
  const { parameters, calls } = facts;
  const small = isSmall(size);
  const isClonable = small && parameters > 0;
  const traits: Traits = {
    parameters,
    rest: facts.rest === true,
    usesArguments: facts.argumentsSlot !== undefined,
    usesThis: facts.usesThis === true,
    weight: 2 ** Math.round(Math.log2(size + 1)),
    isSmall: small,
    isThin: size <= MAX_THIN_SIZE,
    wrapper: false,
    called: 0,
    used: 0,
    naming: 0,
    takesNames: isClonable && (size <= MAX_NAMING_SIZE || makesNamed(fn)),
    runsWork: isClonable && calls.some(({ name, text }) => unit.libraryNames.runsArgument.has(name ?? text)),
    isFactory: small && returnsResult(fn),
  };
  if (!isClonable) return traits;
  Object.assign(traits, usesOf(fn));
  traits.wrapper = traits.called !== 0 || returnsParameterOrClosure(fn);
  return traits;
}

/** Whether it constructs something under a name that it is given, as `createQueue(name)` does. */
function makesNamed(fn: Fn): boolean {
  const first = variable(fn.level, FIRST_PARAMETER_SLOT);
  return fn.facts.calls.some(({ kind, args }) => kind === 'new' && args[0] === first);
}

function returnsResult({ facts: { facts, calls }, level }: Fn): boolean {
  if (calls.length === 0) return false;
  const returned = new Set([variable(level, RESULT_SLOT)]);
  for (const v of returned)
    for (const fact of facts) if (fact[OP] === Op.Copy && fact[SUBJECT] === v) returned.add(fact[Copy.from]);
  return calls.some(({ result }) => result !== NONE && returned.has(result));
}

type Uses = Pick<Traits, 'called' | 'used' | 'naming'>;

export function usesOf(fn: Fn): Uses {
  const uses = { called: 0, used: 0, naming: 0 };
  for (const position of fn.facts.callbacks ?? []) uses.called |= 1 << position;
  noteUses(fn, fn, uses);
  return uses;
}

function noteUses(fn: Fn, inner: Fn, traits: Uses): void {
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
