// Which calls get a copy of their callee to themselves. Without copies, every route behind one wrapper would reach
// every other route's code. The rules read the facts and the class hierarchy, never what has flowed into an argument.
//
//   A. A wrapper is cloned for each call: a function that calls or returns a parameter, or returns a closure.
//      So is one that has a library run some work, which it may have been given.
//   B. Inside a clone, a call that forwards a parameter is cloned too.
//   C. An inherited method is cloned for each receiver, and so is every method of an instance that has its own `new`.
//   D. A call is cloned where it hands over a function, a module-level value such as a model, or a name such as a table's.
//   E. A factory that takes nothing and returns what another call made is cloned for each call in top-level code.
import { Concat, Copy, OP, SUBJECT } from '../../model/fact-fields.ts';
import {
  constantIndex,
  FIRST_PARAMETER_SLOT,
  isConstant,
  NONE,
  Op,
  RESULT_SLOT,
  THIS_SLOT,
  variable,
} from '../../model/flow-facts.ts';
import type { CallFact, Var } from '../../model/flow-facts.ts';
import type { Call, Frame, Site } from '../core/frames.ts';
import type { Fn, Traits } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import type { ClassValue, Closure, Holder } from '../core/values.ts';
import { isSql } from './strings.ts';
import { isMade, traitsOf } from './traits.ts';

const MAX_CLONED_SIZE = 150;
const MAX_THIN_SIZE = 20;
const MAX_NAMING_SIZE = 60;
/** The facts that all the clones of one function may add up to. */
const MAX_CLONED_PER_FUNCTION = 20_000;
/** Clones may double a program, up to this many facts in all. Memory goes by that total. */
const MAX_FACTS_WITH_CLONES = 1_700_000;
/** A function is cloned no more once its clones have this many targets each, beyond an allowance for them all. */
const USUAL_TARGETS = 6;
const FREE_TARGETS = 100;
const MAX_CLONES_PER_SITE = 2;
/** A class that is constructed in more places than this is data, and its instances are not told apart. */
const MAX_CONSTRUCTIONS = 8;
/** A name or a path, as opposed to a message. */
const NAME = /^\S+$/;

export function frameFor(s: Solver, closure: Closure, call: Call): Frame {
  const { site, receiver } = call;
  const known = site.clones?.find((clone) => clone.closure === closure);
  if (known) return known.frame;
  if (isFactoryCall(s, closure.fn, call)) return cloneAtSite(s, closure, site, 0);
  if (mayClone(s, closure.fn, call)) {
    const traits = traitsOf(closure.fn);
    const handed = s.precision.wrappersOnly ? 0 : handedOver(site, closure.fn, traits);
    // What a wrapper returned is one use's already, and is cloned again only for a new reason.
    const isWrapping = closure.environment.cloned ? traits.called !== 0 : traits.wrapper;
    if (isWrapping || handed !== 0 || runsWork(s, closure.fn))
      return cloneAtSite(s, closure, site, handed | traits.called);
  }
  if (receiver && 'kind' in receiver && clonesForReceiver(s, closure, receiver, site.frame)) {
    return cloneForReceiver(s, closure, receiver);
  }
  return sharedFrame(s, closure);
}

export function sharedFrame(s: Solver, closure: Closure): Frame {
  return (closure.frame ??= s.addFrame(closure.fn, closure));
}

export function isWrapper(fn: Fn): boolean {
  return fn.size <= MAX_CLONED_SIZE && traitsOf(fn).wrapper;
}

function runsWork({ program }: Solver, { facts }: Fn): boolean {
  return facts.calls.some(({ name, text }) => program.libraryNames.runsArgument.has(name ?? text));
}

/** Rule E. Without it, all the routers that one `createRouter()` makes would be the same router. */
function isFactoryCall(s: Solver, fn: Fn, { site, kind, args }: Call): boolean {
  const isPlain = kind === 'call' && site.fact.kind === 'call' && site.fact.fixed === true && args.cells.length === 0;
  if (!isPlain || site.fact.result === NONE || fn.size > MAX_CLONED_SIZE) return false;
  // Only start-up code, where clones cannot multiply.
  const isStartUp = !site.frame.closure || (site.frame.caller !== undefined && !site.frame.caller.closure);
  if (!isStartUp || site.frame.depth >= s.precision.cloneDepth || site.frame.forTests) return false;
  const returned = new Set([variable(fn.facts.level, RESULT_SLOT)]);
  for (const v of returned)
    for (const fact of fn.facts.facts) if (fact[OP] === Op.Copy && fact[SUBJECT] === v) returned.add(fact[Copy.from]);
  return fn.facts.calls.some(({ result }) => result !== NONE && returned.has(result));
}

function mayClone(s: Solver, fn: Fn, { site, kind, args }: Call): boolean {
  if (kind === 'passed' || kind === 'access' || fn.size > MAX_CLONED_SIZE || fn.facts.parameters === 0) return false;
  // Wrappers such as tracers stack up deep, and end in something like `(fn) => fn()` that costs next to nothing to clone.
  const isThin = fn.size <= MAX_THIN_SIZE && site.fact.passesFunction === true;
  if (site.frame.depth >= s.precision.cloneDepth * (isThin ? 2 : 1)) return false;
  if ((site.clones?.length ?? 0) >= MAX_CLONES_PER_SITE) return false;
  // A constructor's clones go by instance.
  if (site.fact.kind === 'new' || site.fact.kind === 'super' || (args.cells.length === 0 && !args.spread)) return false;
  if (!canAfford(s, fn, site.frame)) return false;
  for (let frame = site.frame.context; frame; frame = frame.caller?.context) if (frame.fn === fn) return false;
  return true;
}

/** Clones made from clones are the first to go as the budget runs low, since they multiply. */
function canAfford(s: Solver, fn: Fn, from: Frame): boolean {
  // Top-level code runs once, so its clones cannot multiply.
  if (!from.closure) return true;
  const clones = s.framesOf.get(fn)?.length ?? 0;
  if (clones * fn.size > MAX_CLONED_PER_FUNCTION) return false;
  // Clones that each call nearly everything tell nothing apart.
  if ((s.cloneTargets.get(fn) ?? 0) > FREE_TARGETS + clones * USUAL_TARGETS) return false;
  const { size } = s.program;
  const allowed = Math.max(0, Math.min(size, MAX_FACTS_WITH_CLONES - size)) + MAX_CLONED_PER_FUNCTION;
  const spent = s.clonedFacts / allowed;
  if (spent >= 1) s.ranOutOfClones ||= !s.inTests;
  return spent < (from.cloned ? 0.6 : 1);
}

export function noteCloneTarget(s: Solver, from: Frame): void {
  const { fn } = from.context ?? from;
  s.cloneTargets.set(fn, (s.cloneTargets.get(fn) ?? 0) + 1);
}

/** Rules B and D. Gives a bit for each argument that is worth a clone. */
function handedOver({ fact, frame }: Site, callee: Fn, { used, naming }: Traits): number {
  let handed = 0;
  fact.args.forEach((argument, position) => {
    const bit = 1 << position;
    if (argument === NONE || ((used | naming) & bit) === 0) return;
    const text = leadingText(frame.fn, argument);
    if (text === undefined ? isDistinct(frame, argument, fact) : isName(text, callee, naming & bit)) handed |= bit;
  });
  return handed;
}

function isName(text: string, callee: Fn, usedAsName: number): boolean {
  if (usedAsName === 0) return false;
  return isSql(text) || ((callee.size <= MAX_NAMING_SIZE || makesNamed(callee)) && NAME.test(text));
}

/** Whether it constructs something under a name that it is given, as `createQueue(name)` does. */
function makesNamed(fn: Fn): boolean {
  const first = variable(fn.facts.level, FIRST_PARAMETER_SLOT);
  return fn.facts.calls.some(({ kind, args }) => kind === 'new' && args[0] === first);
}

function isDistinct(frame: Frame, argument: Var, { passesFunction }: CallFact): boolean {
  const origin = frame.fn.originOf(argument);
  if (!origin) return false;
  if (!origin.fn.parent) return !frame.forTests;
  if (origin.slot === THIS_SLOT) return false;
  const position = origin.fn.parameterAt(origin.slot);
  if (position < 0)
    return (
      isMade(origin.fn, origin.slot, Op.Closure) || (!!passesFunction && isMade(origin.fn, origin.slot, Op.Object))
    );
  let owner = frame;
  while (owner.fn !== origin.fn && owner.closure) owner = owner.closure.environment;
  return (owner.handed & (1 << position)) !== 0;
}

/** The text that a constant or a concatenation starts with. */
function leadingText(fn: Fn, v: Var): string | undefined {
  if (isConstant(v)) return fn.unit.facts.flow.strings[constantIndex(v)];
  if (!fn.parent) return undefined;
  const built = fn.facts.facts.find((fact) => fact[OP] === Op.Concat && fact[SUBJECT] === v);
  const first = built?.[OP] === Op.Concat ? built[Concat.parts][0] : undefined;
  return first !== undefined && isConstant(first) ? leadingText(fn, first) : undefined;
}

function cloneAtSite(s: Solver, closure: Closure, site: Site, handed: number): Frame {
  const frame = s.addFrame(closure.fn, closure);
  frame.context = frame;
  frame.caller = site.frame;
  frame.handed = handed;
  frame.depth = Math.max(frame.depth, site.frame.depth) + 1;
  frame.cloned = true;
  (site.clones ??= []).push({ closure, frame });
  return frame;
}

function clonesForReceiver(s: Solver, closure: Closure, receiver: Holder, from: Frame): boolean {
  if (!closure.fn.facts.usesThis || !closure.home || s.precision.wrappersOnly) return false;
  if (closure.framesByReceiver?.has(receiver)) return true;
  if (receiver.kind !== 'class' && (receiver.kind !== 'object' || receiver.shape !== 'instance')) return false;
  return ((receiver.kind === 'object' && receiver.perSite) || isInherited(closure)) && canAfford(s, closure.fn, from);
}

/** Whether it is a method of a class that has subclasses. */
export function isInherited(closure: Closure): boolean {
  const home = closure.home?.values[0];
  const owner = home?.kind === 'object' ? home.owner : home;
  return owner?.kind === 'class' && owner.subtypes.length > 0;
}

function cloneForReceiver(s: Solver, closure: Closure, receiver: Holder): Frame {
  let frame = closure.framesByReceiver?.get(receiver);
  if (!frame) {
    frame = s.addFrame(closure.fn, closure);
    frame.cloned = true;
    if (receiver.kind === 'object') frame.depth = Math.max(frame.depth, receiver.frame?.depth ?? 0);
    (closure.framesByReceiver ??= new Map()).set(receiver, frame);
  }
  return frame;
}

/** Whether this `new` makes an instance that is told apart from the class's others. */
export function allocatesPerSite(s: Solver, constructed: ClassValue | Closure, { fact, frame }: Site): boolean {
  if (
    s.precision.wrappersOnly ||
    fact.kind !== 'new' ||
    fact.args.every((argument) => argument <= NONE && !isConstant(argument))
  ) {
    return false;
  }
  const isSmall = sizeOf(constructed) <= MAX_CLONED_SIZE;
  if (fact.passesFunction && isSmall) return true;
  if (constructed.kind !== 'class') return false;
  if (constructed.constructions <= 1)
    return isSmall && frame.context !== undefined && forwardsParameter(frame.fn, fact);
  if (frame.context && !isSmall) return false;
  return (
    constructed.constructions <= MAX_CONSTRUCTIONS ||
    fact.args.some((v) => v > NONE && !frame.fn.originOf(v)?.fn.parent)
  );
}

/** The size of a class's constructor and methods, inherited ones included. */
function sizeOf(constructed: ClassValue | Closure): number {
  if (constructed.kind === 'closure') return constructed.fn.size;
  const classes = new Set([constructed]);
  let size = 0;
  for (const { construct, prototype, supertypes } of classes) {
    size += construct.fn.size;
    for (const { hides, values } of prototype.fields?.values() ?? []) {
      if (hides && values[0]?.kind === 'closure') size += values[0].fn.size;
    }
    for (const supertype of supertypes) if (supertype.kind === 'class') classes.add(supertype);
  }
  return size;
}

function forwardsParameter(fn: Fn, { args }: CallFact): boolean {
  return args.some((argument) => {
    const origin = fn.originOf(argument);
    return origin !== undefined && origin.fn.parameterAt(origin.slot) >= 0;
  });
}
