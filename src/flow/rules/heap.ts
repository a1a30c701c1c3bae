// Fields. Each object has its own cell for each name, and a parent's field flows into it unless it is hidden.
import { RESULT_SLOT, THIS_SLOT, TYPE_PREFIX } from '../../model/flow-facts.ts';
import type { Cell, Field } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { isArray, LibraryValue, ObjectValue } from '../core/values.ts';
import type { Closure, Holder, Value } from '../core/values.ts';
import { sharedFrame } from './cloning.ts';

/** `a.b.c.d` is followed below an import or a result, and no further. */
const MAX_MEMBER_DEPTH = 4;
/** An object that code merges many others into is a generic helper's, and says nothing about any of them. */
const MAX_PARENTS = 16;
/** A literal with more entries than a cell keeps objects is a table, wherever it is written. */
const MAX_PLAIN_LITERAL = 24;
const ITERATOR_METHODS = ['Symbol.iterator', 'Symbol.asyncIterator'];
const INDEX = /^\d/;

export function field(s: Solver, holder: Holder, name: string): Field {
  return holder.fields?.get(name) ?? addField(s, holder, name, false);
}

function addField(s: Solver, holder: Holder, name: string, hides: boolean): Field {
  const cell = s.net.field();
  cell.hides = hides;
  (holder.fields ??= new Map()).set(name, cell);
  if (hides) return cell;
  if (isArray(holder) && INDEX.test(name)) s.net.connect(unnamed(s, holder), cell);
  else if (name === 'prototype' && holder.kind === 'closure') s.net.add(cell, makePrototype(s, holder));
  if (holder.parents) for (const parent of holder.parents) inherit(s, parent, name, cell);
  return cell;
}

function makePrototype(s: Solver, owner: Closure): ObjectValue {
  const prototype = new ObjectValue('prototype');
  prototype.owner = owner;
  s.net.add(defined(s, prototype, 'constructor'), owner);
  return prototype;
}

function inherit(s: Solver, parent: Holder, name: string, cell: Cell): void {
  if (parent.kind === 'library') return;
  // `export *` leaves out the default export.
  if (name === 'default' && parent.kind === 'object' && parent.shape === 'module') return;
  s.net.connect(field(s, parent, name), cell);
}

/** The cell that a store to `holder.name` writes. */
export function writable(s: Solver, holder: Holder, name: string): Cell {
  return markWritten(s, holder, name, field(s, holder, name));
}

function markWritten(s: Solver, holder: Holder, name: string, cell: Field): Cell {
  if (cell.written) return cell;
  cell.written = true;
  holder.writtenNames = undefined;
  if ((holder.keys || holder.every) && isEnumerable(holder, name)) {
    if (holder.keys) s.net.add(holder.keys, s.string(name));
    s.net.connect(cell, holder.every);
  }
  return cell;
}

/** Like `writable`, for a field that hides any inherited one. */
export function defined(s: Solver, holder: Holder, name: string): Cell {
  const cell = holder.fields?.get(name) ?? addField(s, holder, name, true);
  cell.hides = true;
  return markWritten(s, holder, name, cell);
}

/** The cell that a read of `holder.name` sees, the member of a library aside. */
export function readable(s: Solver, holder: Holder, name: string): Cell {
  const cell = field(s, holder, name);
  if (!cell.read) {
    cell.read = true;
    if (!cell.written && holder.kind === 'object' && holder.standsFor) noteDeclaredMember(s, holder, name, cell);
    if (!cell.written && holder.parents) s.waiting.inherited.push({ holder, name, cell });
  }
  return cell;
}

function noteDeclaredMember(s: Solver, { standsFor }: ObjectValue, name: string, cell: Cell): void {
  if (standsFor?.kind === 'type') s.waiting.parameters.push({ cell, type: field(s, standsFor, name) });
}

export function load(s: Solver, value: Value, name: string, to: Cell | undefined): void {
  if (value.kind === 'string' || !to) return;
  if (value.kind === 'library') {
    const member = libraryMember(value, name);
    if (member) s.net.add(to, member);
    if (!mayHaveField(s, value, name)) return;
  }
  s.net.connect(readable(s, value, name), to);
}

/** A library's value has a field of its own only if the project stores one, as in `request.user = user`. */
export function mayHaveField(s: Solver, value: LibraryValue, name: string): boolean {
  return value.source !== 'language' && s.program.storedNames.has(name);
}

export function libraryMember(of: LibraryValue, written: string): LibraryValue | undefined {
  const name = written.startsWith(TYPE_PREFIX) ? written.slice(TYPE_PREFIX.length) : written;
  // Bundlers and Node both let a CommonJS package be its own default export.
  if (name === 'default' && of.path.kind === 'import') return of;
  let member = of.members?.get(name);
  if (!member && of.depth < MAX_MEMBER_DEPTH) {
    member =
      name === 'prototype'
        ? new LibraryValue({ kind: 'instance', of }, of)
        : new LibraryValue({ kind: 'member', of, name }, of, of.depth + 1);
    // `a.prototype.prototype` must end somewhere, like any other path.
    if (name === 'prototype' && hasInstanceStep(of)) return undefined;
    (of.members ??= new Map()).set(name, member);
  }
  return member;
}

function hasInstanceStep({ path }: LibraryValue): boolean {
  return path.kind === 'instance' || (path.kind === 'member' && hasInstanceStep(path.of));
}

export function addParent(s: Solver, holder: Holder, parent: Value): void {
  if (parent === holder || parent.kind === 'string' || holder.kind === 'library') return;
  if (parent.kind === 'library' && parent.source === 'language') return;
  const parents = (holder.parents ??= []);
  const isModule = holder.kind === 'object' && holder.shape === 'module';
  if (parents.includes(parent) || (parents.length >= MAX_PARENTS && !isModule)) return;
  parents.push(parent);
  if (parent.kind === 'library' || parents.length === 1) {
    for (const [name, cell] of holder.fields ?? []) if (cell.read) s.waiting.inherited.push({ holder, name, cell });
  }
  if (parent.kind === 'library') return;
  (parent.children ??= []).push(holder);
  for (const [name, cell] of holder.fields ?? []) if (!cell.hides) inherit(s, parent, name, cell);
  if (!isListed(parent)) return;
  if (holder.every) s.net.connect(every(s, parent), holder.every);
  if (holder.keys) s.net.connect(keys(s, parent), holder.keys);
}

/** A long literal, or a collection that top-level code makes, is a table, and keeps more than the usual bounds allow. */
function contentsCell(s: Solver, holder: Holder): Cell {
  const isTable = holder.kind === 'object' && holder.frame && (!holder.frame.closure || isLongLiteral(holder));
  return isTable && !s.inTests && !s.precision.wrappersOnly ? s.net.table() : s.net.cell();
}

function isLongLiteral({ shape, fields }: ObjectValue): boolean {
  if (!fields || fields.size <= MAX_PLAIN_LITERAL) return false;
  if (shape === 'array') return fields.get(String(MAX_PLAIN_LITERAL))?.written === true;
  return shape === 'object' && [...fields.values()].filter(({ hides }) => hides).length > MAX_PLAIN_LITERAL;
}

export function unnamed(s: Solver, holder: Holder): Cell {
  if (!holder.unnamed) {
    holder.unnamed = contentsCell(s, holder);
    s.net.connect(holder.unnamed, holder.every);
  }
  return holder.unnamed;
}

/** The values of all fields and elements, inherited ones included. */
export function every(s: Solver, holder: Holder): Cell {
  if (holder.every) return holder.every;
  const all = (holder.every = contentsCell(s, holder));
  // Nothing is known of a library's collection but that its elements come from there, so it stands for them.
  if (holder.kind === 'library' && holder.source !== 'language') s.net.add(all, holder);
  s.net.connect(holder.unnamed, all);
  for (const [name, cell] of holder.fields ?? [])
    if (cell.written && isEnumerable(holder, name)) s.net.connect(cell, all);
  for (const parent of holder.parents ?? []) if (isListed(parent)) s.net.connect(every(s, parent), all);
  return all;
}

export function keys(s: Solver, holder: Holder): Cell {
  if (holder.keys) return holder.keys;
  const all = (holder.keys = contentsCell(s, holder));
  for (const [name, cell] of holder.fields ?? []) {
    if (cell.written && isEnumerable(holder, name)) s.net.add(all, s.string(name));
  }
  for (const parent of holder.parents ?? []) if (isListed(parent)) s.net.connect(keys(s, parent), all);
  return all;
}

/** Whether a loop over a child sees this parent's fields. It never sees a class's methods. */
function isListed(parent: Holder): boolean {
  return parent.kind !== 'library' && !isClassPrototype(parent);
}

function isClassPrototype(holder: Holder): boolean {
  return holder.kind === 'object' && holder.shape === 'prototype' && holder.owner?.kind === 'class';
}

/** What `every` leaves out: one cell for the methods of each class that `holder` inherits from. */
export function inheritedMethods(s: Solver, holder: Holder): Cell[] {
  const ancestors = new Set(holder.parents);
  for (const ancestor of ancestors) for (const parent of ancestor.parents ?? []) ancestors.add(parent);
  return [...ancestors].filter(isClassPrototype).map((prototype) => every(s, prototype));
}

function isEnumerable(holder: Holder, name: string): boolean {
  if (name === 'prototype' || name === 'constructor' || /^(type|get|set) /.test(name)) return false;
  return name !== 'name' || holder.kind !== 'class';
}

/** Calls `visit` for each value of `cell` that can have fields. */
export function watchHolders(s: Solver, cell: Cell | undefined, visit: (holder: Holder) => void): void {
  s.net.watch(cell, (value) => {
    if (value.kind !== 'string') visit(value);
  });
}

/** `object` gains the fields or elements of `source`. */
export function spread(s: Solver, object: Holder, source: Cell | undefined): void {
  if (isArray(object)) iterate(s, source, unnamed(s, object));
  else s.net.watch(source, (value) => addParent(s, object, value));
}

/** What `for (const x of iterable)` sees. */
export function iterate(s: Solver, iterable: Cell | undefined, to: Cell | undefined): void {
  watchHolders(s, iterable, (holder) => {
    if (isArray(holder) || holder.kind === 'library') s.net.connect(every(s, holder), to);
    else if (holder.kind === 'object' && holder.shape === 'map') s.net.connect(entries(s, holder), to);
    else if (holder.kind === 'object' && s.program.hasIterators) s.net.connect(yielded(s, holder), to);
  });
}

/** What an object's own `Symbol.iterator` or `next` gives. */
function yielded(s: Solver, holder: Holder): Cell {
  const name = `${TYPE_PREFIX}(yielded)`;
  const known = holder.fields?.get(name);
  if (known) return known;
  const cell = addField(s, holder, name, true);
  for (const method of ITERATOR_METHODS) iterate(s, resultOf(s, holder, method), cell);
  s.net.watch(resultOf(s, holder, 'next'), (step) => load(s, step, 'value', cell));
  return cell;
}

/** The result of a method that the language calls with no call written. */
function resultOf(s: Solver, holder: Holder, method: string): Cell {
  const result = s.net.cell();
  s.net.watch(field(s, holder, method), (value) => {
    if (value.kind !== 'closure') return;
    const frame = sharedFrame(s, value);
    s.net.add(s.slot(frame, THIS_SLOT), holder);
    s.net.connect(s.slot(frame, RESULT_SLOT), result);
  });
  return result;
}

/** A cell that holds one `[key, value]` pair for all of `holder`'s entries. */
export function entries(s: Solver, holder: Holder): Cell {
  const name = `${TYPE_PREFIX}(entries)`;
  const known = holder.fields?.get(name);
  if (known) return known;
  const pair = new ObjectValue('array');
  const cell = addField(s, holder, name, true);
  s.net.add(cell, pair);
  s.net.connect(
    holder.kind === 'object' && holder.shape === 'map' ? mapKeys(s, holder) : keys(s, holder),
    defined(s, pair, '0'),
  );
  s.net.connect(every(s, holder), defined(s, pair, '1'));
  return cell;
}

export function mapKeys(s: Solver, map: ObjectValue): Cell {
  return (map.mapKeys ??= contentsCell(s, map));
}
