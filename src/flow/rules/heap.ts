// Fields. Each object has its own cell for each name, and a parent's field flows into it unless it is hidden.
// A function here that gives a field only names it. Its owner sets it up, in the job of the same name below.
import { RESULT_SLOT, THIS_SLOT, TYPE_PREFIX } from '../../model/flow-facts.ts';
import { Field, Flag } from '../core/cells.ts';
import type { Cell } from '../core/cells.ts';
import { TABLE_REACH } from '../core/propagation.ts';
import type { Job, Solver } from '../core/solver.ts';
import { Wait } from '../core/timing.ts';
import { isArray } from '../core/values.ts';
import type { Closure, Holder, LibraryValue, ObjectValue, Value } from '../core/values.ts';
import { inheritFromLibrary, libraryMember } from './members.ts';
import { sharedFrame } from './frames.ts';
import { now } from '../replay/reading.ts';

/** An object that code merges many others into is a generic helper's, and says nothing about any of them. */
const MAX_PARENTS = 16;
/** A literal with more entries than a cell keeps objects is a table, wherever it is written. */
const MAX_PLAIN_LITERAL = 24;
const ITERATOR_METHODS = ['Symbol.iterator', 'Symbol.asyncIterator'];
const INDEX = /^\d/;

/** Asks for `job`, after which the field has `flag`. */
export function ask(s: Solver, cell: Field, job: Job<Field>, flag: Flag): Field {
  // Asking again would do nothing. Only where nothing is replayed is another task's state sure to be the present one.
  const isDone = (cell.flags & flag) !== 0 && (cell.task === now.task || !now.isRecording);
  return isDone ? cell : s.tellOnce(cell, job, flag);
}

/** For its owner. Returns false if it is open already. */
export function markOpen(s: Solver, cell: Field): boolean {
  if (cell.flags & Flag.Open) return false;
  cell.raise(s.inTests ? Flag.Open | Flag.OpenedByTests | Flag.ForTests : Flag.Open);
  return true;
}

export function field(s: Solver, holder: Holder, name: string): Field {
  return ask(s, holder.fieldNamed(name), openField, Flag.Open);
}

function openField(s: Solver, cell: Field): void {
  if (!markOpen(s, cell)) return;
  cell.holder.addInheriting(cell);
  const { holder, name } = cell;
  if (isArray(holder) && INDEX.test(name)) s.net.connect(unnamed(s, holder), cell);
  else if (name === 'prototype' && holder.kind === 'closure') s.net.add(cell, makePrototype(s, holder));
  if (holder.parents) for (const parent of holder.parents) inherit(s, parent, name, cell);
}

function makePrototype(s: Solver, owner: Closure): ObjectValue {
  const prototype = s.object('prototype', undefined, owner);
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
  return ask(s, holder.fieldNamed(name), markWritten, Flag.Written);
}

function markWritten(s: Solver, cell: Field): void {
  openField(s, cell);
  if (cell.written) return;
  const { holder, name } = cell;
  cell.raise(Flag.Written);
  holder.addName(name);
  const [all, names] = [opened(holder.extrasIfAny?.every), opened(holder.extrasIfAny?.keys)];
  if ((all || names) && isEnumerable(holder, name)) {
    s.net.add(names, s.string(name));
    s.net.connect(cell, all);
  }
}

function opened(cell: Field | undefined): Field | undefined {
  return cell?.isOpen ? cell : undefined;
}

/** Like `writable`, for a field that hides any inherited one. */
export function defined(s: Solver, holder: Holder, name: string): Cell {
  return ask(s, holder.fieldNamed(name), markDefined, Flag.Hides);
}

function markDefined(s: Solver, cell: Field): void {
  markOpen(s, cell);
  cell.raise(Flag.Hides);
  markWritten(s, cell);
}

/** The cell that a read of `holder.name` sees, the member of a library aside. */
export function readable(s: Solver, holder: Holder, name: string): Cell {
  return ask(s, holder.fieldNamed(name), markRead, Flag.Read);
}

function markRead(s: Solver, cell: Field): void {
  openField(s, cell);
  if (cell.read) return;
  cell.raise(Flag.Read);
  const { holder, name } = cell;
  if (holder.kind === 'library') for (const hooks of s.onLibraryField) hooks.read(holder, name, cell);
  if (cell.written) return;
  const type = holder.kind === 'object' ? holder.standsFor : undefined;
  if (type?.kind === 'type') s.later(Wait.Parameters, s.steps.seed, cell, field(s, type, name));
  if (holder.parents) s.later(Wait.Inherited, inheritFromLibrary, cell);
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
  return value.source !== 'language' && s.isAssigned(name);
}

export function addParent(s: Solver, holder: Holder, parent: Value): void {
  if (parent === holder || parent.kind === 'string' || holder.kind === 'library') return;
  if (parent.kind !== 'library' || parent.source !== 'language') s.tell(holder, adoptParent, parent);
}

function adoptParent(s: Solver, holder: Holder, parent: Holder): void {
  const { parents = [] } = holder;
  const isModule = holder.kind === 'object' && holder.shape === 'module';
  if (parents.includes(parent) || (parents.length >= MAX_PARENTS && !isModule)) return;
  const mayInheritFromLibrary = parent.kind === 'library' || parents.length === 0;
  holder.addParent(parent);
  const fields = holder.inheriting?.slice() ?? [];
  if (mayInheritFromLibrary)
    for (const cell of fields) if (cell.read) s.later(Wait.Inherited, inheritFromLibrary, cell);
  if (parent.kind === 'library') return;
  parent.children.add(holder);
  for (const cell of fields) if (!cell.hides) inherit(s, parent, cell.name, cell);
  if (!isListed(parent)) return;
  if (opened(holder.extrasIfAny?.every)) s.net.connect(every(s, parent), holder.extrasIfAny?.every);
  if (opened(holder.extrasIfAny?.keys)) s.net.connect(keys(s, parent), holder.extrasIfAny?.keys);
}

/** A long literal, or a collection that top-level code makes, is a table, and keeps more than the usual bounds allow. */
function openContents(s: Solver, cell: Field): boolean {
  if (!markOpen(s, cell)) return false;
  const { holder } = cell;
  const isTable = holder.kind === 'object' && holder.frame && (!holder.frame.closure || isLongLiteral(holder));
  if (isTable && !s.inTests) s.net.widen(cell, TABLE_REACH);
  return true;
}

function isLongLiteral(object: ObjectValue): boolean {
  if (object.writtenNames.length <= MAX_PLAIN_LITERAL) return false;
  if (object.shape === 'array') return object.ownField(String(MAX_PLAIN_LITERAL))?.written === true;
  return object.shape === 'object' && object.writtenFields.filter(({ hides }) => hides).length > MAX_PLAIN_LITERAL;
}

export function unnamed(s: Solver, holder: Holder): Cell {
  return ask(s, holder.unnamed, openUnnamed, Flag.Open);
}

function openUnnamed(s: Solver, cell: Field): void {
  if (openContents(s, cell)) s.net.connect(cell, opened(cell.holder.extrasIfAny?.every));
}

/** The values of all fields and elements, inherited ones included. */
export function every(s: Solver, holder: Holder): Cell {
  return ask(s, (holder.extras.every ??= new Field(holder, '')), openEvery, Flag.Open);
}

function openEvery(s: Solver, all: Field): void {
  if (!openContents(s, all)) return;
  const { holder } = all;
  // Nothing is known of a library's collection but that its elements come from there, so it stands for them.
  if (holder.kind === 'library' && holder.source !== 'language') s.net.add(all, holder);
  s.net.connect(opened(holder.extrasIfAny?.unnamed), all);
  for (const name of holder.writtenNames) if (isEnumerable(holder, name)) s.net.connect(holder.fieldNamed(name), all);
  for (const parent of holder.parents ?? []) if (isListed(parent)) s.net.connect(every(s, parent), all);
}

export function keys(s: Solver, holder: Holder): Cell {
  return ask(s, (holder.extras.keys ??= new Field(holder, '')), openKeys, Flag.Open);
}

function openKeys(s: Solver, all: Field): void {
  if (!openContents(s, all)) return;
  const { holder } = all;
  for (const name of holder.writtenNames) if (isEnumerable(holder, name)) s.net.add(all, s.string(name));
  for (const parent of holder.parents ?? []) if (isListed(parent)) s.net.connect(keys(s, parent), all);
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
  const ancestors = new Set(parentsOf(holder));
  for (const ancestor of ancestors) for (const parent of ancestor.parents ?? []) ancestors.add(parent);
  return [...ancestors].filter(isClassPrototype).map((prototype) => every(s, prototype));
}

/** An instance may reach a task before its owner has set it up. */
export function parentsOf(holder: Holder): readonly Holder[] {
  const owner = holder.kind === 'object' && holder.shape === 'instance' ? holder.owner : undefined;
  return holder.parents ?? (owner?.kind === 'class' ? [owner.prototype] : []);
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
    else if (holder.kind === 'object' && s.program.uses.has('iterators')) s.net.connect(yielded(s, holder), to);
  });
}

/** A cell of the analysis's own, under a name that no property has. */
function hidden(s: Solver, holder: Holder, name: string, open: Job<Field>): Cell {
  return ask(s, holder.fieldNamed(`${TYPE_PREFIX}(${name})`), open, Flag.Open);
}

/** What an object's own `Symbol.iterator` or `next` gives. */
function yielded(s: Solver, holder: Holder): Cell {
  return hidden(s, holder, 'yielded', openYielded);
}

function openYielded(s: Solver, cell: Field): void {
  if (!markOpen(s, cell)) return;
  cell.raise(Flag.Hides);
  for (const method of ITERATOR_METHODS) iterate(s, resultOf(s, cell.holder, method), cell);
  s.net.watch(resultOf(s, cell.holder, 'next'), (step) => load(s, step, 'value', cell));
}

/** The result of a method that the language calls with no call written. */
function resultOf(s: Solver, holder: Holder, method: string): Cell {
  const result = s.net.cell();
  s.net.watch(field(s, holder, method), (value) => {
    if (value.kind !== 'closure') return;
    const frame = sharedFrame(s, value);
    s.net.add(frame.slot(THIS_SLOT), holder);
    s.net.connect(frame.slot(RESULT_SLOT), result);
  });
  return result;
}

/** A cell that holds one `[key, value]` pair for all of `holder`'s entries. */
export function entries(s: Solver, holder: Holder): Cell {
  return hidden(s, holder, 'entries', openEntries);
}

function openEntries(s: Solver, cell: Field): void {
  if (!markOpen(s, cell)) return;
  const { holder } = cell;
  const pair = s.object('array', undefined, cell);
  cell.raise(Flag.Hides);
  s.net.add(cell, pair);
  const names = holder.kind === 'object' && holder.shape === 'map' ? mapKeys(s, holder) : keys(s, holder);
  s.net.connect(names, defined(s, pair, '0'));
  s.net.connect(every(s, holder), defined(s, pair, '1'));
}

/** A map's keys need not be strings, so `keys` cannot hold them. */
export function mapKeys(s: Solver, map: ObjectValue): Cell {
  return hidden(s, map, 'keys', openMapKeys);
}

function openMapKeys(s: Solver, cell: Field): void {
  if (openContents(s, cell)) cell.raise(Flag.Hides);
}
