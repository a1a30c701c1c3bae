// Which calls get a copy of their callee to themselves. Without copies, every route behind one wrapper would reach
// every other route's code. The rules read the facts and the class hierarchy, never what has flowed into an argument.
//
//   A. A wrapper is cloned for each call: a function that calls or returns a parameter, or returns a closure.
//      So is one that has a library run some work, which it may have been given.
//   B. Inside a clone, a call that forwards a parameter is cloned too.
//   C. An inherited method is cloned for each receiver, and so is every method of an instance that has its own `new`.
//   D. A call is cloned where it hands over a function, a module-level value such as a model, or a name such as a table's.
//   E. A factory that takes nothing and returns what another call made is cloned for each call in top-level code.
import { Concat, OP, SUBJECT } from '../../model/fact-fields.ts';
import { constantIndex, isConstant, NONE, Op, THIS_SLOT } from '../../model/flow-facts.ts';
import type { CallFact, Var } from '../../model/flow-facts.ts';
import type { Frame } from '../core/frames.ts';
import type { Call, Site } from '../core/sites.ts';
import type { Fn } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import { isMade, isSmall } from '../core/traits.ts';
import type { Traits } from '../core/traits.ts';
import type { ClassValue, Closure, Holder } from '../core/values.ts';
import { namedFrame, newFrame, opened, sharedFrame } from './frames.ts';
import { isSql } from './strings.ts';

/** How many call-site clones may lead to one another. */
const MAX_DEPTH = 3;
const MAX_CLONES_PER_SITE = 2;
/** A class that is constructed in more places than this is data, and its instances are not told apart. */
const MAX_CONSTRUCTIONS = 8;
/** A name or a path, as opposed to a message. */
const NAME = /^\S+$/;

export function frameFor(s: Solver, closure: Closure, call: Call): Frame {
  const { site, receiver } = call;
  const known = site.clones?.find((clone) => clone.closure === closure);
  if (known) return known;
  const { traits } = closure.fn;
  if (traits.isFactory && isStartUpCall(call)) return cloneAtSite(s, closure, site, 0);
  if (mayClone(closure.fn, traits, call)) {
    const handed = handedOver(site, traits);
    // What a wrapper returned is one use's already, and is cloned again only for a new reason.
    const isWrapping = closure.environment.cloned ? traits.called !== 0 : traits.wrapper;
    if ((isWrapping || handed !== 0 || traits.runsWork) && s.own.budget.canClone(closure.fn, site.frame))
      return cloneAtSite(s, closure, site, handed | traits.called);
  }
  const isOnOne = traits.usesThis && receiver && 'kind' in receiver;
  return (isOnOne && cloneForReceiver(s, closure, receiver, site.frame)) || sharedFrame(s, closure);
}

/** Rule E. Without it, all the routers that one `createRouter()` makes would be the same router. */
function isStartUpCall({ site: { fact, frame }, kind, args }: Call): boolean {
  const isPlain = kind === 'call' && fact.kind === 'call' && fact.fixed === true && args.cells.length === 0;
  // Only start-up code, where clones cannot multiply.
  const isStartUp = !frame.closure || (frame.caller !== undefined && !frame.caller.closure);
  return isPlain && fact.result !== NONE && isStartUp && frame.depth < MAX_DEPTH && !frame.forTests;
}

function mayClone(fn: Fn, traits: Traits, { site, kind, args }: Call): boolean {
  if (kind === 'passed' || kind === 'access' || !traits.isSmall || traits.parameters === 0) return false;
  // Wrappers such as tracers stack up deep, and end in something like `(fn) => fn()`.
  const isThin = traits.isThin && site.fact.passesFunction === true;
  if (site.frame.depth >= MAX_DEPTH * (isThin ? 2 : 1)) return false;
  if ((site.clones?.length ?? 0) >= MAX_CLONES_PER_SITE) return false;
  // A constructor's clones go by instance.
  if (site.fact.kind === 'new' || site.fact.kind === 'super' || (args.cells.length === 0 && !args.spread)) return false;
  for (let frame = site.frame.context; frame; frame = frame.caller?.context) if (frame.fn === fn) return false;
  return true;
}

/** Rules B and D. Gives a bit for each argument that is worth a clone. */
function handedOver({ fact, frame }: Site, { used, naming, takesNames }: Traits): number {
  let handed = 0;
  fact.args.forEach((argument, position) => {
    const bit = 1 << position;
    if (argument === NONE || ((used | naming) & bit) === 0) return;
    const text = leadingText(frame.fn, argument);
    if (text === undefined ? isDistinct(frame, argument, fact) : (naming & bit) !== 0 && isName(text, takesNames))
      handed |= bit;
  });
  return handed;
}

function isName(text: string, takesNames: boolean): boolean {
  return isSql(text) || (takesNames && NAME.test(text));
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
  const frame = newFrame(s, closure, { caller: site.frame, handed }, site);
  s.own.budget.payFor(frame);
  (site.clones ??= []).push(frame);
  return frame;
}

/** Rule C. */
function cloneForReceiver(s: Solver, closure: Closure, receiver: Holder, from: Frame): Frame | undefined {
  if (receiver.kind !== 'class' && (receiver.kind !== 'object' || receiver.shape !== 'instance')) return undefined;
  const isOwn = receiver.kind === 'object' && receiver.perSite && closure.home.values.length > 0;
  if (!isOwn && !isInherited(closure)) return undefined;
  const { budget } = s.own;
  const frame = namedFrame(s, closure, receiver);
  if (!budget.hasPaidFor(frame) && !budget.canClone(closure.fn, from)) return undefined;
  budget.payFor(frame);
  return opened(s, frame);
}

/** Whether it is a method of a class that has subclasses. */
export function isInherited(closure: Closure): boolean {
  const home = closure.home.values[0];
  const owner = home?.kind === 'object' ? home.owner : home;
  return owner?.kind === 'class' && !owner.subtypes.isEmpty;
}

/** Whether this `new` makes an instance that is told apart from the class's others. */
export function allocatesPerSite(constructed: ClassValue | Closure, { fact, frame }: Site): boolean {
  if (fact.kind !== 'new' || fact.args.every((argument) => argument <= NONE && !isConstant(argument))) return false;
  const isLight = (): boolean => isSmall(sizeOf(constructed));
  if (fact.passesFunction && isLight()) return true;
  if (constructed.kind !== 'class') return false;
  const constructions = constructed.constructions.first(MAX_CONSTRUCTIONS + 1).length;
  if (constructions <= 1) return frame.context !== undefined && forwardsParameter(frame.fn, fact) && isLight();
  if (frame.context && !isLight()) return false;
  return constructions <= MAX_CONSTRUCTIONS || fact.args.some((v) => v > NONE && !frame.fn.originOf(v)?.fn.parent);
}

/** The size of a class's constructor and methods, inherited ones included. */
function sizeOf(constructed: ClassValue | Closure): number {
  if (constructed.kind === 'closure') return constructed.fn.size;
  const classes = new Set([constructed]);
  let size = 0;
  for (const { construct, prototype, supertypes } of classes) {
    size += construct.fn.size;
    for (const { hides, values } of prototype.writtenFields) {
      if (hides && values[0]?.kind === 'closure') size += values[0].fn.size;
    }
    for (const supertype of supertypes.items) if (supertype.kind === 'class') classes.add(supertype);
  }
  return size;
}

function forwardsParameter(fn: Fn, { args }: CallFact): boolean {
  return args.some((argument) => {
    const origin = fn.originOf(argument);
    return origin !== undefined && origin.fn.parameterAt(origin.slot) >= 0;
  });
}
