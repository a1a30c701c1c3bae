// Classes and interfaces, and which extends or implements which.
import { addTo } from '../../model/collections.ts';
import type { ClassFact } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Frame } from '../core/frames.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { ClassValue, Closure, ObjectValue } from '../core/values.ts';
import type { Holder, TypeLike } from '../core/values.ts';
import { addParent, defined, load } from './heap.ts';
import { sharedInstance } from './invoke.ts';

export function declareClass(s: Solver, frame: Frame, fact: ClassFact): ClassValue | undefined {
  const { unit } = frame.fn;
  const fn = unit.functions[fact.construct];
  const home = s.cell(frame, fact.prototype);
  const prototype = home?.values[0];
  if (!fn || prototype?.kind !== 'object') return undefined;
  const construct = new Closure(fn, frame, home);
  addTo(s.closures, fn, construct);
  const declared = new ClassValue(unit.symbolId(fact.symbol), fact, construct, prototype);
  prototype.shape = 'prototype';
  prototype.owner = declared;
  s.net.add(defined(s, declared, 'prototype'), prototype);
  s.net.add(defined(s, declared, 'name'), s.string(declared.name));
  s.net.add(defined(s, prototype, 'constructor'), declared);
  addTo(s.types, declared.id, declared);
  s.classes.push(declared);
  s.waiting.classes.push(declared);
  extend(s, declared, s.cell(frame, fact.extends));
  for (const type of fact.implements) linkSubtype(s, declared, s.cell(frame, type));
  return declared;
}

function extend(s: Solver, declared: ClassValue, parents: Cell | undefined): void {
  if (!parents) return;
  const prototypes = s.net.cell();
  s.net.watch(parents, (parent) => {
    addParent(s, declared, parent);
    load(s, parent, 'prototype', prototypes);
  });
  s.net.watch(prototypes, (parent) => addParent(s, declared.prototype, parent));
  linkSubtype(s, declared, parents);
}

export function linkSubtype(s: Solver, subtype: TypeLike, supertypes: Cell | undefined): void {
  s.net.watch(supertypes, (supertype) => {
    if (supertype.kind !== 'class' && supertype.kind !== 'type') return;
    supertype.subtypes.push(subtype);
    subtype.supertypes.push(supertype);
    for (const below of family(subtype)) below.lineage = undefined;
  });
}

/** `type` and everything below it. */
export function family(type: TypeLike): Set<TypeLike> {
  const found = new Set([type]);
  for (const member of found) for (const subtype of member.subtypes) found.add(subtype);
  return found;
}

export function descendsFrom(type: TypeLike, ids: readonly SymbolId[]): boolean {
  const lineage = (type.lineage ??= lineageOf(type));
  for (const id of ids) if (lineage.has(id)) return true;
  return false;
}

function lineageOf(type: TypeLike): Set<SymbolId | undefined> {
  const ancestors = new Set([type]);
  for (const ancestor of ancestors) for (const supertype of ancestor.supertypes) ancestors.add(supertype);
  return new Set([...ancestors].map(({ id }) => id));
}

/** The objects that are known to have `type`. A class that nothing constructs is taken to be constructed from outside. */
export function implementersOf(s: Solver, type: TypeLike): Holder[] {
  const found: Holder[] = [];
  for (const member of family(type)) {
    for (const literal of member.literals) found.push(literal);
    if (member.kind !== 'class' || (member.fact.abstract && member.subtypes.length > 0)) continue;
    if (member.instances.length === 0) sharedInstance(s, member);
    for (const instance of member.instances) found.push(instance);
  }
  return found;
}

/** One object for every value of `type`. A method call on it goes to all implementers. */
export function standInFor(s: Solver, type: TypeLike): ObjectValue {
  if (!type.standIn) {
    type.standIn = new ObjectValue('object');
    type.standIn.standsFor = type;
    if (type.kind === 'class') addParent(s, type.standIn, sharedInstance(s, type));
  }
  return type.standIn;
}
