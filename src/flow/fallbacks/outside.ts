// Code that nothing in the project runs is taken to be run from outside: by a framework, or by a library's users.
import { NONE, THIS_SLOT } from '../../model/flow-facts.ts';
import type { CallFact } from '../../model/flow-facts.ts';
import type { Frame } from '../core/frames.ts';
import type { Cell, Field } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import type { ClassValue, Closure, LibraryValue, Holder } from '../core/values.ts';
import { frameFor, isInherited, sharedFrame } from '../rules/cloning.ts';
import { libraryMember } from '../rules/heap.ts';
import { sharedInstance } from '../rules/invoke.ts';
import { callAt } from '../rules/sites.ts';
import { NO_ARGUMENTS, Site } from '../core/frames.ts';

/** A field that the project never writes is inherited from the library class that the object extends, if there is one. */
export function inheritFromLibrary(
  s: Solver,
  { holder, name, cell }: { holder: Holder; name: string; cell: Field },
): void {
  if (cell.written || cell.values.length > 0 || !holder.parents) return;
  for (const base of libraryBases(holder, name)) {
    const member = libraryMember(base, name);
    if (member) s.net.add(cell, member);
  }
}

export function libraryBases(holder: Holder, unlessWritten?: string): LibraryValue[] {
  const bases: LibraryValue[] = [];
  const ancestors = new Set([holder]);
  for (const ancestor of ancestors) {
    if (ancestor.kind === 'library') bases.push(ancestor);
    else if (unlessWritten !== undefined && ancestor.fields?.get(unlessWritten)?.written) return [];
    for (const parent of ancestor.parents ?? []) ancestors.add(parent);
  }
  return bases;
}

export function openUncalled(s: Solver, closure: Closure): void {
  // The clones of an inherited method cover only the subclasses that the project itself calls it on.
  if (!s.framesOf.has(closure.fn) || (isInherited(closure) && !closure.environment.cloned)) sharedFrame(s, closure);
}

export function constructUnconstructed(s: Solver, declared: ClassValue): void {
  const { construct, fact, subtypes, instances } = declared;
  const isConstructed = instances.some((instance) => instance.perSite || hasRun(s, construct, instance));
  if (isConstructed || (fact.abstract && subtypes.length > 0 && s.framesOf.has(construct.fn))) return;
  callFromOutside(s, construct, sharedInstance(s, declared));
}

/** As if called from where it is declared, so that each receiver has its own frame however many clones there are. */
export function callFromOutside(s: Solver, closure: Closure, receiver: Holder | undefined, apart = false): Frame {
  const fact: CallFact = { kind: 'new', line: 0, text: '', callee: NONE, receiver: NONE, result: NONE, args: [] };
  const site = new Site(closure.environment, fact, NO_ARGUMENTS, undefined, undefined);
  const frame = apart ? s.addFrame(closure.fn, closure) : frameFor(s, closure, { ...callAt(site, 'direct'), receiver });
  frame.cloned ||= apart;
  if (receiver) s.net.add(s.slot(frame, THIS_SLOT), receiver);
  return frame;
}

function hasRun(s: Solver, construct: Closure, instance: Holder): boolean {
  const frame = construct.framesByReceiver?.get(instance) ?? construct.frame;
  return frame !== undefined && s.slot(frame, THIS_SLOT).values.includes(instance);
}

export function adoptMethods(s: Solver, { holder, cell }: { holder: Holder; cell: Cell }): void {
  for (const value of cell.values) {
    if (value.kind === 'closure' && value.fn.facts.usesThis) value.home ??= s.net.cell(holder);
  }
}

/** A method that no call gave a `this` may be called on any object that has it. */
export function supplyReceiver(s: Solver, frame: Frame): void {
  const self = s.slot(frame, THIS_SLOT);
  const servesSubclasses = frame.closure?.frame === frame && isInherited(frame.closure);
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
    for (const child of holder.children ?? []) if (!child.fields?.get(method)?.hides) holders.add(child);
  }
  return [...holders].filter(
    (holder) => holder.kind !== 'object' || (holder.shape !== 'prototype' && !holder.standsFor),
  );
}
