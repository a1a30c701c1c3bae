// Calling a value: a closure runs in a frame, a class makes an instance, a library takes over.
import { RESULT_SLOT, THIS_SLOT } from '../../model/flow-facts.ts';
import { callOn } from '../core/frames.ts';
import type { Call, Frame, Site } from '../core/frames.ts';
import { appended, type Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { ObjectValue } from '../core/values.ts';
import type { ClassValue, Closure, Value } from '../core/values.ts';
import { bindArguments } from './arguments.ts';
import { allocatesPerSite, frameFor, noteCloneTarget } from './cloning.ts';
import { addParent, field, writable } from './heap.ts';
import { callRegistry } from './registries.ts';

/** A site keeps enough targets for a table's, but in a clone fewer, since clones multiply them. */
const MAX_TARGETS = 512;
const MAX_CLONE_TARGETS = 64;

export function invokeAll(s: Solver, callees: Cell | undefined, call: Call): void {
  s.net.watch(callees, (callee) => invoke(s, callee, call));
}

export function invoke(s: Solver, callee: Value, call: Call): void {
  if (callee.kind === 'library') return s.callLibrary(s, callee, call);
  if (callee.kind === 'native') return void (call.site.first(callee) && callee.run(call));
  if (callee.kind !== 'closure' && callee.kind !== 'class') return;
  if (s.postponed) return void s.postponed.push(() => invoke(s, callee, call));
  const constructs = call.construct || (callee.kind === 'class' && call.kind === 'render');
  if (constructs) construct(s, callee, call);
  else if (callee.kind === 'closure') run(s, callee, call);
  else if (call.receiver && call.site.fact.kind === 'super') run(s, callee.construct, call);
}

function run(s: Solver, closure: Closure, call: Call): void {
  const { site, kind, via, args, receiver } = call;
  if (site.targets.length >= (site.frame.cloned ? MAX_CLONE_TARGETS : MAX_TARGETS)) {
    site.saturated = true;
    return;
  }
  const frame = frameFor(s, closure, call);
  if (receiver && closure.fn.facts.usesThis) {
    if ('kind' in receiver) s.net.add(s.slot(frame, THIS_SLOT), receiver);
    else s.net.connect(receiver, s.slot(frame, THIS_SLOT));
  }
  for (const target of site.targets) if (target.frame === frame && target.args === args) return;
  site.targets = appended(site.targets, { frame, kind, via, args });
  if (site.frame.cloned) noteCloneTarget(s, site.frame);
  bindArguments(s, args, frame);
  const isAnswered = callRegistry(s, frame, call);
  if (call.result && !isAnswered) s.net.connect(s.slot(frame, RESULT_SLOT), call.result);
  // A test's callback cannot flow into production code, so the test is said to hand it over.
  if (s.inTests && !frame.forTests && site.fact.passesFunction && site.first('handed')) handOverBlind(s, site);
}

function construct(s: Solver, constructed: ClassValue | Closure, call: Call): void {
  const instance = instanceFor(s, constructed, call.site);
  s.net.add(call.result, instance);
  run(s, constructed.kind === 'class' ? constructed.construct : constructed, callOn(call, instance));
  if (call.kind !== 'render') return;
  s.net.connect(call.args.cells[0], writable(s, instance, 'props'));
  invokeAll(s, field(s, instance, 'render'), { ...call, receiver: instance, construct: false });
}

function instanceFor(s: Solver, constructed: ClassValue | Closure, site: Site): ObjectValue {
  if (!allocatesPerSite(s, constructed, site)) return sharedInstance(s, constructed);
  // Keyed by call-site clone and not by frame: a method that makes an instance of its own class would never end.
  const byContext = s.instances.get(site.fact) ?? new Map<unknown, ObjectValue[]>();
  s.instances.set(site.fact, byContext);
  const made = byContext.get(site.frame.context) ?? [];
  byContext.set(site.frame.context, made);
  let instance = made.find(({ owner }) => owner === constructed);
  if (!instance) {
    made.push((instance = newInstance(s, constructed, site.frame.context)));
    instance.perSite = true;
  }
  return instance;
}

export function sharedInstance(s: Solver, constructed: ClassValue | Closure): ObjectValue {
  return (constructed.instance ??= newInstance(s, constructed, undefined));
}

function newInstance(s: Solver, owner: ClassValue | Closure, frame: Frame | undefined): ObjectValue {
  const instance = new ObjectValue('instance', frame);
  instance.owner = owner;
  if (owner.kind === 'class') {
    owner.instances.push(instance);
    addParent(s, instance, owner.prototype);
  } else {
    s.net.watch(field(s, owner, 'prototype'), (prototype) => addParent(s, instance, prototype));
  }
  return instance;
}

/** A call that code outside the project makes of a function that `site` gave it. */
export function passedCall(site: Site, cells: (Cell | undefined)[], result: Cell | undefined): Call {
  return { site, kind: 'passed', via: 'direct', args: { cells }, receiver: undefined, result, construct: false };
}

/** Hands a site's function arguments to a callee of which nothing is known. */
export function handOverBlind(s: Solver, site: Site): void {
  const call = passedCall(site, [], undefined);
  for (const cell of site.args.cells) {
    s.net.watch(cell, (value) => void (value.kind !== 'class' && invoke(s, value, call)));
  }
}
