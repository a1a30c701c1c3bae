// Calling a value: a closure runs in a frame, a class makes an instance, a library takes over.
import { RESULT_SLOT, THIS_SLOT } from '../../model/flow-facts.ts';
import { callOn, Mark } from '../core/sites.ts';
import type { Arguments, Call, Site } from '../core/sites.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { Phase } from '../core/timing.ts';
import type { ClassValue, Closure, Value } from '../core/values.ts';
import { isEqual, now } from '../replay/reading.ts';
import { bindArguments } from './arguments.ts';
import { frameFor } from './cloning.ts';
import { field, writable } from './heap.ts';
import { instanceFor } from './instances.ts';
import { callRegistry } from './registries.ts';

/** A site keeps enough targets for a table's, but in a clone fewer, since clones multiply them. */
const MAX_TARGETS = 512;
const MAX_CLONE_TARGETS = 64;

/** The space of the logs of the `new` expressions outside tests that give each instance. */
export const CONSTRUCTIONS = 'constructions';

export function invokeAll(s: Solver, callees: Cell | undefined, call: Call): void {
  s.net.watch(callees, (callee) => invoke(s, callee, call));
}

export function invoke(s: Solver, callee: Value, call: Call): void {
  if (call.site.task !== now.task) return s.tell(call.site, invokeAsked, { callee, call });
  if (callee.kind === 'library') return s.steps.callLibrary(s, callee, call);
  if (callee.kind === 'native') return void (call.site.first(callee) && callee.run(call));
  if (callee.kind !== 'closure' && callee.kind !== 'class') return;
  if (!s.isLaidOut) return s.inPhase(Phase.Run, invoke, callee, call);
  const constructs = call.construct || (callee.kind === 'class' && call.kind === 'render');
  if (constructs) construct(s, callee, call);
  else if (callee.kind === 'closure') run(s, callee, call);
  else if (call.receiver && call.site.fact.kind === 'super') run(s, callee.construct, call);
}

/** A rule may add a call to another task's site. Equal arguments become one object, as they would be within a task. */
function invokeAsked(s: Solver, site: Site, { callee, call }: { callee: Value; call: Call }): void {
  const known = site.memo(invokeAsked, (): Arguments[] => [site.args]);
  const args = known.find((each) => isEqual(each, call.args)) ?? call.args;
  if (!known.includes(args)) known.push(args);
  invoke(s, callee, { ...call, args });
}

function run(s: Solver, closure: Closure, call: Call): void {
  const { site, kind, via, args, receiver } = call;
  if (site.targets.length >= (site.frame.cloned ? MAX_CLONE_TARGETS : MAX_TARGETS)) return site.mark(Mark.Saturated);
  const frame = frameFor(s, closure, call);
  if (receiver && closure.fn.traits.usesThis) {
    if ('kind' in receiver) s.net.add(frame.slot(THIS_SLOT), receiver);
    else s.net.connect(receiver, frame.slot(THIS_SLOT));
  }
  for (const target of site.targets) if (target.frame === frame && target.args === args) return;
  site.addTarget({ frame, kind, via, args });
  frame.callers.add(site);
  if (site.frame.cloned) s.own.budget.noteTarget(site.frame);
  bindArguments(s, args, frame);
  const isAnswered = callRegistry(s, frame, call);
  if (call.result && !isAnswered) s.net.connect(frame.slot(RESULT_SLOT), call.result);
  // A test's callback cannot flow into production code, so the test is said to hand it over.
  if (s.inTests && !frame.forTests && site.fact.passesFunction && site.first('handed')) handOverBlind(s, site);
}

function construct(s: Solver, constructed: ClassValue | Closure, call: Call): void {
  const instance = instanceFor(s, constructed, call.site);
  s.net.add(call.result, instance);
  if (call.site.fact.kind === 'new' && !call.site.frame.forTests) s.log<Site>(CONSTRUCTIONS, instance).add(call.site);
  run(s, constructed.kind === 'class' ? constructed.construct : constructed, callOn(call, instance));
  if (call.kind !== 'render') return;
  s.net.connect(call.args.cells[0], writable(s, instance, 'props'));
  invokeAll(s, field(s, instance, 'render'), { ...call, receiver: instance, construct: false });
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
