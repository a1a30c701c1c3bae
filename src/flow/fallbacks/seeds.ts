// A variable that no value reaches is given the values of its declared type. This is what resolves dependency injection.
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { isProjectValue, ObjectValue } from '../core/values.ts';
import type { TypeLike, TypeValue } from '../core/values.ts';
import { unnamed } from '../rules/heap.ts';
import { family } from '../rules/hierarchy.ts';
import { implementersOf, standInFor } from '../rules/instances.ts';
import { libraryBases, libraryMember } from '../rules/members.ts';

/** With more implementers than this, one stand-in takes their place. */
const MAX_SEEDED = 8;

export function seed(s: Solver, cell: Cell, type: Cell): void {
  if (!cell.values.some(isProjectValue)) seedFrom(s, type, cell);
}

function seedFrom(s: Solver, types: Cell | undefined, cell: Cell): void {
  s.net.watch(types, (type) => {
    if (type.kind === 'library') {
      const instance = type.source === 'language' ? undefined : libraryMember(type, 'prototype');
      if (instance) s.net.add(cell, instance);
    } else if (type.kind === 'type' && type.list) {
      s.net.add(cell, listFor(s, type, type.list));
    } else if (type.kind === 'type' || type.kind === 'class') {
      seedObjects(s, type, cell);
    }
  });
}

function listFor(s: Solver, type: TypeValue, { shape, element }: NonNullable<TypeValue['list']>): ObjectValue {
  const list = (type.standIn ??= new ObjectValue(type.task, shape));
  s.tell(list, fillList, element);
  return list;
}

function fillList(s: Solver, list: ObjectValue, element: Cell | undefined): void {
  if (list.setUp()) seedFrom(s, element, unnamed(s, list));
}

function seedObjects(s: Solver, type: TypeLike, cell: Cell): void {
  const implementers = implementersOf(s, family(type), MAX_SEEDED + 1);
  const isFew = implementers.length <= MAX_SEEDED;
  if (isFew) for (const implementer of implementers) s.net.add(cell, implementer);
  if (!isFew || (type.kind === 'type' && implementers.length === 0)) s.net.add(cell, standInFor(s, type));
  if (type.kind === 'class') return;
  // `interface Context extends Request` is a library's request too.
  for (const base of libraryBases(type)) {
    const instance = libraryMember(base, 'prototype');
    if (instance) s.net.add(cell, instance);
  }
}
