// The members of a library's values, and of the project's objects that extend one.
import { TYPE_PREFIX } from '../../model/flow-facts.ts';
import type { Field } from '../core/cells.ts';
import type { Solver } from '../core/solver.ts';
import { LibraryValue } from '../core/values.ts';
import type { Holder } from '../core/values.ts';

/** `a.b.c.d` is followed below an import or a result, and no further. */
const MAX_MEMBER_DEPTH = 4;

export function libraryMember(of: LibraryValue, written: string): LibraryValue | undefined {
  const name = written.startsWith(TYPE_PREFIX) ? written.slice(TYPE_PREFIX.length) : written;
  // Bundlers and Node both let a CommonJS package be its own default export.
  if (name === 'default' && of.path.kind === 'import') return of;
  let member = of.members?.get(name);
  if (!member && of.depth < MAX_MEMBER_DEPTH) {
    // `a.prototype.prototype` must end somewhere, like any other path.
    if (name === 'prototype' && hasInstanceStep(of)) return undefined;
    member =
      name === 'prototype'
        ? new LibraryValue(of.task, { kind: 'instance', of }, of)
        : new LibraryValue(of.task, { kind: 'member', of, name }, of, of.depth + 1);
    (of.members ??= new Map()).set(name, member);
  }
  return member;
}

function hasInstanceStep({ path }: LibraryValue): boolean {
  return path.kind === 'instance' || (path.kind === 'member' && hasInstanceStep(path.of));
}

/** A field that the project never writes is inherited from the library class that the object extends, if there is one. */
export function inheritFromLibrary(s: Solver, cell: Field): void {
  const { holder, name } = cell;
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
    else for (const parent of ancestor.parents ?? []) ancestors.add(parent);
  }
  if (unlessWritten === undefined || bases.length === 0) return bases;
  return [...ancestors].some((it) => it.kind !== 'library' && it.ownField(unlessWritten)?.written) ? [] : bases;
}
