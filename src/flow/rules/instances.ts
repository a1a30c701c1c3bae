// The objects of a class or a type. Those that all tasks share belong to the task of the class.
import type { Site } from '../core/sites.ts';
import type { Solver } from '../core/solver.ts';
import { ObjectValue } from '../core/values.ts';
import type { ClassValue, Closure, Holder, TypeLike } from '../core/values.ts';
import { allocatesPerSite } from './cloning.ts';
import { addParent, field } from './heap.ts';

export function instanceFor(s: Solver, constructed: ClassValue | Closure, site: Site): ObjectValue {
  if (!allocatesPerSite(constructed, site)) return sharedInstance(s, constructed);
  // Keyed by call-site clone and not by frame: a method that makes an instance of its own class would never end.
  const { context } = site.frame;
  const made = s.own.memo(site.fact, context, (): ObjectValue[] => []);
  let instance = made.find(({ owner }) => owner === constructed);
  if (!instance) {
    const fresh = Object.assign(new ObjectValue(s.task, 'instance', context), { owner: constructed, perSite: true });
    made.push((instance = s.keep(site, constructed, fresh)));
    setUpInstance(s, instance);
  }
  return instance;
}

/** The instance of every `new` that gets none of its own. */
export function sharedInstance(s: Solver, owner: ClassValue | Closure): ObjectValue {
  return s.tellOnce(sharedInstanceOf(owner), setUpInstance, 1);
}

/** The same, which may not be set up. */
export function sharedInstanceOf(owner: ClassValue | Closure): ObjectValue {
  return (owner.instance ??= Object.assign(new ObjectValue(owner.task, 'instance'), { owner }));
}

function setUpInstance(s: Solver, instance: ObjectValue): void {
  const { owner } = instance;
  if (!owner || !instance.setUp()) return;
  if (owner.kind === 'closure')
    return s.net.watch(field(s, owner, 'prototype'), (prototype) => addParent(s, instance, prototype));
  owner.instances.add(instance);
  addParent(s, instance, owner.prototype);
}

/** The objects that are known to have these types. A class that nothing constructs is taken to be constructed from outside. `most` limits those of each type. */
export function implementersOf(s: Solver, types: Iterable<TypeLike>, most?: number): Holder[] {
  const found: Holder[] = [];
  for (const type of types) {
    for (const literal of most ? type.literals.first(most) : type.literals.items) found.push(literal);
    if (type.kind !== 'class' || (type.isAbstract && !type.subtypes.isEmpty)) continue;
    const instances = most ? type.instances.first(most) : type.instances.items;
    if (instances.length === 0) found.push(sharedInstance(s, type));
    for (const instance of instances) found.push(instance);
  }
  return found;
}

/** One object for every value of `type`. A method call on it goes to all implementers. */
export function standInFor(s: Solver, type: TypeLike): ObjectValue {
  type.standIn ??= Object.assign(new ObjectValue(type.task, 'object'), { standsFor: type });
  return type.kind === 'class' ? s.tellOnce(type.standIn, setUpStandIn, 1) : type.standIn;
}

function setUpStandIn(s: Solver, standIn: ObjectValue): void {
  if (standIn.standsFor?.kind === 'class') addParent(s, standIn, sharedInstance(s, standIn.standsFor));
}
