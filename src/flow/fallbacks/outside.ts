// Code that nothing in the project runs is taken to be run from outside: by a framework, or by a library's users.
import { THIS_SLOT } from '../../model/flow-facts.ts';
import type { Cell } from '../core/cells.ts';
import { NO_ARGUMENTS, Site } from '../core/sites.ts';
import type { Frame } from '../core/frames.ts';
import type { Call } from '../core/sites.ts';
import type { Solver } from '../core/solver.ts';
import type { ClassValue, Closure, Holder } from '../core/values.ts';
import { frameFor, isInherited } from '../rules/cloning.ts';
import { namedFrame, newFrame, sharedFrame } from '../rules/frames.ts';
import { sharedInstance } from '../rules/instances.ts';

export function openUncalled(s: Solver, closure: Closure): void {
  // The clones of an inherited method cover only the subclasses that the project itself calls it on.
  if (closure.fn.frames.isEmpty || (!closure.environment.cloned && isInherited(closure))) sharedFrame(s, closure);
}

export function constructUnconstructed(s: Solver, declared: ClassValue): void {
  const { construct, isAbstract, subtypes, instances } = declared;
  const isConstructed = instances.some((instance) => instance.perSite || hasRun(s, construct, instance));
  if (isConstructed || (isAbstract && !subtypes.isEmpty && !construct.fn.frames.isEmpty)) return;
  callFromOutside(s, construct, sharedInstance(s, declared));
}

/** As if called from where it is declared, so that each receiver has its own frame however many clones there are. */
export function callFromOutside(s: Solver, closure: Closure, receiver: Holder | undefined, apart = false): Frame {
  const site = new Site(s.task, closure.environment);
  const call: Call = {
    site,
    kind: 'call',
    via: 'direct',
    args: NO_ARGUMENTS,
    receiver,
    result: undefined,
    construct: true,
  };
  const frame = apart ? newFrame(s, closure, {}, receiver) : frameFor(s, closure, call);
  if (receiver) s.net.add(frame.slot(THIS_SLOT), receiver);
  return frame;
}

function hasRun(s: Solver, construct: Closure, instance: Holder): boolean {
  return [instance, undefined].some((on) => namedFrame(s, construct, on).slot(THIS_SLOT).values.includes(instance));
}

export function adoptMethods(s: Solver, holder: Holder, cell: Cell): void {
  for (const value of cell.values)
    if (value.kind === 'closure' && value.fn.traits.usesThis) s.tell(value, adopt, holder);
}

function adopt(s: Solver, { home }: Closure, holder: Holder): void {
  if (home.values.length === 0) s.net.add(home, holder);
}

/** A method that no call gave a `this` may be called on any object that has it. */
export function supplyReceiver(s: Solver, frame: Frame): void {
  const self = frame.slot(THIS_SLOT);
  const servesSubclasses = frame.isShared && frame.closure && isInherited(frame.closure);
  if (self.values.length > 0 && !servesSubclasses) return;
  s.net.watch(frame.closure?.home, (home) => {
    if (home.kind === 'string') return;
    const receivers = holdersOf(home, frame.fn.name);
    for (const receiver of receivers.length > 0 ? receivers : [home]) s.net.add(self, receiver);
  });
}

function holdersOf(home: Holder, method: string): Holder[] {
  const holders = new Set([home]);
  for (const holder of holders) {
    for (const child of holder.children.items) if (!child.ownField(method)?.hides) holders.add(child);
  }
  return [...holders].filter(
    (holder) => holder.kind !== 'object' || (holder.shape !== 'prototype' && !holder.standsFor),
  );
}
