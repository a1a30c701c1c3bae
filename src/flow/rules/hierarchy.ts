// Classes and interfaces, and which extends or implements which.
import { MakeClass, OP } from '../../model/fact-fields.ts';
import { Op } from '../../model/flow-facts.ts';
import type { ClassFact, Var } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Frame } from '../core/frames.ts';
import type { Fn } from '../core/program.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { Wait } from '../core/timing.ts';
import { ClassValue } from '../core/values.ts';
import type { ObjectValue, TypeLike } from '../core/values.ts';
import { constructUnconstructed } from '../fallbacks/outside.ts';
import { makeClosure } from './frames.ts';
import { addParent, defined, load } from './heap.ts';

/** The object to make for the literal in `v`, if that is a class's prototype. */
export function prototypeIn(s: Solver, frame: Frame, v: Var): ObjectValue | undefined {
  const { fn } = frame;
  const fact = fn.children.length > 0 ? s.own.memo(classesIn, fn, () => classesIn(fn)).get(v) : undefined;
  const construct = fact && fn.unit.functions[fact.construct];
  return construct && s.object('prototype', frame, construct, `${fn.unit.symbolId(fact.symbol)} ${fact.abstract}`);
}

function classesIn({ facts }: Fn): Map<Var, ClassFact> {
  const classes = new Map<Var, ClassFact>();
  for (const fact of facts.facts)
    if (fact[OP] === Op.Class) classes.set(fact[MakeClass.declaration].prototype, fact[MakeClass.declaration]);
  return classes;
}

export function declareClass(s: Solver, frame: Frame, fact: ClassFact): ClassValue | undefined {
  const { unit } = frame.fn;
  const fn = unit.functions[fact.construct];
  const home = s.cell(frame, fact.prototype);
  const prototype = home?.values[0];
  if (!fn || prototype?.kind !== 'object') return undefined;
  const construct = makeClosure(s, frame, fn, home);
  const declared = s.keep(prototype, fn, new ClassValue(unit.symbolId(fact.symbol), fact, construct, prototype));
  declared.fact = fact;
  prototype.owner = declared;
  s.net.add(defined(s, declared, 'prototype'), prototype);
  s.net.add(defined(s, declared, 'name'), s.string(declared.name));
  s.net.add(defined(s, prototype, 'constructor'), declared);
  s.types(declared.id).add(declared);
  unit.classes.add(declared);
  s.later(Wait.Classes, constructUnconstructed, declared);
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
    supertype.subtypes.add(subtype);
    subtype.supertypes.add(supertype);
    const above = [supertype, ...supertype.ancestors.items];
    for (const { ancestors } of family(subtype)) {
      const known = new Set(ancestors.items);
      for (const ancestor of above) if (known.size < known.add(ancestor).size) ancestors.add(ancestor);
    }
  });
}

/** `type` and everything below it. */
export function family(type: TypeLike): Set<TypeLike> {
  const found = new Set([type]);
  for (const member of found) for (const subtype of member.subtypes.items) found.add(subtype);
  return found;
}

export function descendsFrom(type: TypeLike, ids: readonly (SymbolId | undefined)[]): boolean {
  return ids.includes(type.id) || type.ancestors.some(({ id }) => ids.includes(id));
}
