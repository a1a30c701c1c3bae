// Calling the project's functions and classes.
import type { ClassValue, Fn, Frame, Site } from '../../../flow/api.ts';
import { GETTER_PREFIX } from '../../../model/flow-facts.ts';
import { altered } from './altered.ts';
import { prospectOf, storesOf } from './code-index.ts';
import { NEVER, TooMuch } from './conditions.ts';
import { madeWith } from './instances.ts';
import type { Invocation, Machine } from './machine.ts';
import { expose, namesSettings } from './members.ts';
import { callOutside } from './outside.ts';
import { promising } from './promises.ts';
import { returned } from './statements.ts';
import {
  bearsCredentials,
  data,
  holds,
  isCallable,
  isNullish,
  isRequest,
  list,
  NOTHING,
  object,
  secretAmong,
  unknown,
} from './values.ts';
import type { Func, Obj, Scope, Single, Val } from './values.ts';
import { bind } from './variables.ts';

const MAX_DEPTH = 24;
/** Past this many steps, only what is given the request or a missing credential is still entered. */
const THRIFTY_FROM = 20_000;
/** A function of this many facts and calls may be a test of a setting, or may always throw. */
const SMALL = 24;

export function invoke(callee: Val, call: Invocation): Val {
  const { m } = call;
  if (m.paths === NEVER && callee.kind === 'function') m.coverage.stopShortOf(callee.fn);
  return m.each(callee, (it) => {
    if (it.kind === 'function') return m.quiet ? callAtStart(it, call) : callFunction(it, call);
    if (it.kind === 'object' && it.run) return it.run(call);
    if (it.kind === 'object' && it.solved?.kind === 'class') return construct(it.solved, call);
    if (isNullish(it) && it.cause !== undefined) return m.endings.crashes.raise(`calling ${call.text}`, it.cause);
    const bound = it.kind === 'object' && it.solved ? m.flow.closures(it.solved) : [];
    if (bound.length > 0) return m.invoke(m.statics.valueOf(bound, call.text), altered(call, { receiver: undefined }));
    return callOutside(it.kind === 'unknown' ? it : undefined, call);
  });
}

/** What was worked out before the request came is only a setting, if it is too involved to follow. */
function callAtStart(callee: Func, call: Invocation): Val {
  const { m } = call;
  const { paths, at, cause, isFaint, thrown, jumps, attempt, isCatching, quiet } = m;
  const depth = m.stack.length;
  try {
    return m.sets.rationed(() => callFunction(callee, call));
  } catch (error) {
    if (!(error instanceof TooMuch)) throw error;
    Object.assign(m, { paths, at, cause, isFaint, thrown, jumps, attempt, isCatching, quiet });
    m.stack.length = depth;
    return unknown('setting', `${call.text}()`);
  }
}

function callFunction(callee: Func, call: Invocation): Val {
  const { m, args, construct: isNew } = call;
  const frame = frameOf(m, callee, call.site);
  const scope = matters(callee, frame, call) ? m.statics.newScope(callee.fn, frame) : undefined;
  if (!scope) return skip(callee.fn, call);
  scope.parent = callee.scope ?? m.statics.scopeOf(callee.closure?.environment);
  scope.self = isNew ? undefined : call.receiver?.kind === 'unknown' ? undefined : call.receiver;
  scope.args = args;
  const result = callee.fn.facts.async ? promising(m, () => run(m, scope)) : run(m, scope);
  return isNew ? data(call.text) : withoutBorrowedCause(result, callee, frame, call);
}

/** A function that sees nothing of the request gives nothing to every client alike, wherever it is called. */
function withoutBorrowedCause(result: Val, callee: Func, frame: Frame | undefined, call: Invocation): Val {
  const { m } = call;
  const isBorrowed = (it: Single): boolean => isNullish(it) && it.cause === m.cause;
  if (m.cause === undefined || !holds(result, isBorrowed, 0)) return result;
  if (!frame || isGivenLive(callee, call) || m.world.reachesSource(frame)) return result;
  return m.each(result, (it) => (isBorrowed(it) ? { ...it, cause: undefined } : it));
}

export function run(m: Machine, scope: Scope): Val {
  const { fn, code, index } = scope;
  const { jumps, cause, isFaint, isCatching } = m;
  const { params = { is: 'nothing' }, body = [] } = code.functions[index] ?? {};
  m.jumps = { returns: [], breaks: new Map() };
  m.coverage.enter(fn, scope.frame);
  m.stack.push(fn);
  // A wrapper that lets a client without credentials in has not made the handler a refusal.
  if (fn.id === m.task.symbol) [m.cause, m.isCatching] = [undefined, false];
  m.at = { file: fn.unit.path, line: fn.symbol?.startLine ?? 1 };
  bind(m, scope, params, list(scope.args), true);
  m.execute(scope, body);
  const live = m.jumps.returns.filter((it) => it[0] !== NEVER);
  if (m.paths !== NEVER) live.push([m.paths, returned(m, NOTHING), m.at]);
  for (const exit of live) m.paths = m.sets.or(m.paths, exit[0]);
  if (!m.quiet && (m.stack.length === 1 || fn.id === m.task.symbol)) m.exits.push(...live);
  m.stack.pop();
  if (!m.quiet) for (const name of storesOf(fn).concat(prospectOf(body).stores)) m.assigned.add(name);
  m.jumps = jumps;
  m.isCatching = isCatching;
  m.setCause(cause, isFaint);
  return m.merge(live.map((it) => [it[0], it[1]]));
}

/** The solver's copy of the function that is nearest to this call. */
function frameOf({ flow, world }: Machine, { fn, closure, scope }: Func, site: Site | undefined): Frame | undefined {
  const own = closure ?? flow.closuresOfFn(fn).find(({ environment }) => environment === scope?.frame);
  const targets = (site ? flow.targets(site) : []).map(({ frame }) => frame).filter((frame) => frame.fn === fn);
  return (
    targets.find((frame) => frame.closure === own) ??
    (own && flow.framesOf(own)[0]) ??
    targets[0] ??
    world.firstFrameOf(fn)
  );
}

function isLive(value: Single): boolean {
  if (value.cause !== undefined || isRequest(value)) return true;
  if (value.kind === 'object') return value.run !== undefined || value.answer !== undefined || value.isError === true;
  return value.kind === 'plain'
    ? value.isRoute === true
    : value.kind === 'function' && value.scope?.isLasting === false;
}

function isGivenLive(callee: Func, { args, receiver = NOTHING, isStep }: Invocation): boolean {
  return isStep === true || isLive(callee) || [...args, receiver].some((it) => holds(it, isLive, 2));
}

/** Whether following it can tell anything that the verdict depends on. */
function matters(callee: Func, frame: Frame | undefined, call: Invocation): boolean {
  const { m, args, receiver } = call;
  const { fn } = callee;
  if (m.stack.length > MAX_DEPTH || m.stack.filter((it) => it === fn).length > 2) return false;
  // A function that calls itself on mere values walks some data, as a logger does.
  if (m.stack.includes(fn) && !isLive(callee) && !args.some((it) => isCallable(it) || holds(it, isRequest, 0)))
    return false;
  if (isGivenLive(callee, call)) return true;
  if (m.steps > THRIFTY_FROM) return false;
  if (m.quiet || fn.id === m.task.symbol) return true;
  if (args.length === 2 && fn.size <= 2 * SMALL && secretAmong(args)) return true;
  if (receiver?.kind === 'object' && receiver.isMade) return true;
  const isSmall = fn.size <= SMALL && !fn.facts.async && args.every(({ kind }) => kind !== 'unknown');
  return isSmall || (m.cause !== undefined && !fn.facts.async) || (frame !== undefined && m.world.reachesSource(frame));
}

function skip(fn: Fn, { m, args, text, isStep }: Invocation): Val {
  m.coverage.skip(fn);
  m.mayFail();
  args.forEach(expose);
  const isGivenRequest = args.some((it) => holds(it, bearsCredentials, 1)) && !m.stack.includes(fn);
  if (isStep || isGivenRequest) {
    m.endings.mayRefuse(`${text} could not be followed`);
    return isStep ? object({ passes: true }) : unknown('unseen', `${text}()`);
  }
  const isSetting = m.quiet !== undefined || namesSettings(text);
  return unknown(isSetting ? 'setting' : 'data', `${text}()`);
}

/** `new`, and `super(…)`, whose receiver is the instance. */
function construct(owner: ClassValue, call: Invocation): Val {
  const { m, site } = call;
  if (m.quiet && site) return madeWith(m, m.statics.valueOf(m.flow.values(site.result), owner.name), owner, call.args);
  const self = call.construct || !call.receiver ? instanceOf(m, owner) : call.receiver;
  const constructor: Func = { kind: 'function', fn: owner.construct.fn, closure: owner.construct, fields: new Map() };
  if (self.kind !== 'object') return data(owner.name);
  const isFollowed =
    !call.construct || self.isError === true || matters(constructor, undefined, altered(call, { receiver: undefined }));
  if (!isFollowed) {
    skip(constructor.fn, call);
    return unknown('data', owner.name, { isTruthy: true });
  }
  callFunction(constructor, altered(call, { receiver: self, construct: false }));
  return self;
}

function instanceOf(m: Machine, owner: ClassValue): Obj {
  const bases = m.flow.libraryBases(owner);
  const isError = bases.some(({ path }) => path.kind === 'member' && /Error|Exception/.test(path.name));
  const self = object({ solved: owner, isError, isMade: true });
  self.missing = (name) => {
    const isShared = [name, GETTER_PREFIX + name].some((it) => m.flow.field(owner.prototype, it).length > 0);
    if (isShared) return m.statics.fieldOf(owner.prototype, name, self);
    return bases.length > 0 ? data(name) : undefined;
  };
  return self;
}
