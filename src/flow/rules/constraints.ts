// Opening a frame: each of its function's facts becomes a constraint between cells.
import {
  ArrayLiteral,
  Concat,
  Copy,
  Global,
  Import,
  LoadKey,
  MakeClass,
  MakeClosure,
  ObjectLiteral,
  OP,
  partsOfFact,
  Spread,
  Store,
  StoreKey,
  SUBJECT,
} from '../../model/fact-fields.ts';
import type { FactOf } from '../../model/fact-fields.ts';
import {
  FIRST_PARAMETER_SLOT,
  GETTER_PREFIX,
  NONE,
  Op,
  SETTER_PREFIX,
  slotOf,
  THIS_SLOT,
} from '../../model/flow-facts.ts';
import type { Fact, Var } from '../../model/flow-facts.ts';
import { isFact } from '../core/definitions.ts';
import type { Frame } from '../core/frames.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { Phase, Wait } from '../core/timing.ts';
import { isCalled } from '../core/traits.ts';
import { adoptMethods, openUncalled, supplyReceiver } from '../fallbacks/outside.ts';
import { ObjectValue } from '../core/values.ts';
import type { Holder, Shape, Value } from '../core/values.ts';
import { makeClosure, sharedFrame } from './frames.ts';
import { applyTypeFact } from './declared-types.ts';
import { addParent, defined, iterate, keys, load, spread, watchHolders, writable } from './heap.ts';
import { declareClass, prototypeIn } from './hierarchy.ts';
import { loadKey, loadMethodByKey, storeKey } from './keys.ts';
import { importModule, loadGlobal } from './modules.ts';
import { addAccess, addSite } from './sites.ts';
import { concat } from './strings.ts';

export function applyFacts(s: Solver, frame: Frame): void {
  const { facts, calls, usesThis } = frame.fn.facts;
  s.net.steps += facts.length + calls.length;
  s.own.budget.facts += facts.length + calls.length;
  for (const fact of facts) apply(s, frame, fact);
  for (const call of calls) addSite(s, frame, call);
  if (usesThis) s.later(Wait.Receivers, supplyReceiver, frame);
  for (const { closure, position, values } of frame.fn.supplied.items)
    if (closure === frame.closure) s.net.connect(values, frame.slot(FIRST_PARAMETER_SLOT + position));
}

function apply(s: Solver, frame: Frame, fact: Fact): void {
  const subject = s.cell(frame, fact[SUBJECT]);
  switch (fact[OP]) {
    case Op.Copy:
      return s.net.connect(s.cell(frame, fact[Copy.from]), subject);
    case Op.Object:
      return s.net.add(subject, sharedBlank(s, frame, fact, 'object') ?? allocateObject(s, frame, fact));
    case Op.Array:
      return s.net.add(
        subject,
        sharedBlank(s, frame, fact, 'array') ?? allocateArray(s, frame, fact[ArrayLiteral.values]),
      );
    case Op.Concat:
      return concat(s, s.cells(frame, fact[Concat.parts]), subject);
    case Op.Load:
      return applyLoad(s, frame, fact, subject);
    case Op.LoadKey:
      return applyLoadKey(s, frame, fact, subject);
    case Op.Store:
      return applyStore(s, frame, fact, subject);
    case Op.StoreKey:
      return storeKey(s, subject, s.cell(frame, fact[StoreKey.key]), s.cell(frame, fact[StoreKey.value]));
    case Op.Define:
      // The object is always allocated by an earlier fact, so the field is hidden before anything can inherit into it.
      for (const holder of subject?.values ?? [])
        withFields(s, frame, holder as Holder, [fact[Store.name]], [fact[Store.value]]);
      return;
    case Op.Spread:
      return watchHolders(s, subject, (holder) => spread(s, holder, s.cell(frame, fact[Spread.source])));
    case Op.Element:
      return iterate(s, s.cell(frame, fact[Spread.source]), subject);
    case Op.Keys:
      return watchHolders(s, s.cell(frame, fact[Spread.source]), (holder) => s.net.connect(keys(s, holder), subject));
    case Op.Closure:
      return addClosure(s, frame, fact[MakeClosure.fn], s.cell(frame, fact[MakeClosure.home]), subject);
    case Op.Class:
      return addValue(s, subject, declareClass(s, frame, fact[MakeClass.declaration]));
    case Op.Import:
      return importModule(s, frame.fn.unit, fact[Import.specifier], 'import', subject);
    case Op.Require:
      return importModule(s, frame.fn.unit, fact[Import.specifier], 'require', subject);
    case Op.Global:
      return loadGlobal(s, frame.fn.unit, fact[Global.name], subject);
    default:
      return applyTypeFact(s, frame, fact, subject);
  }
}

function addValue(s: Solver, cell: Cell | undefined, value: Value | undefined): void {
  if (value) s.net.add(cell, value);
}

/**
 * `this.queue = []` in a method that is cloned for each call. If each clone made its own, the field would gather them
 * all, and every clone would then go through all of them.
 */
function sharedBlank(
  s: Solver,
  frame: Frame,
  fact: FactOf<Op.Object | Op.Array>,
  shape: Shape,
): ObjectValue | undefined {
  const { closure, caller, fn } = frame;
  if (!closure || !caller || partsOfFact(fact).length > 0 || frame.forTests) return undefined;
  const isWhole = (v: Var, slot: number, of = fn.originOf(v)): boolean => of?.slot === slot && !of.loaded;
  const store = fn.facts.facts.find(
    (it) => it[OP] === Op.Store && isWhole(it[SUBJECT], THIS_SLOT) && isWhole(it[Store.value], slotOf(fact[SUBJECT])),
  );
  if (!isFact(store, Op.Store)) return undefined;
  return s.common(closure, `${shape} ${store[Store.name]}`, () => new ObjectValue(closure.task, shape));
}

function allocateObject(s: Solver, frame: Frame, fact: FactOf<Op.Object>): ObjectValue {
  const names = fact[ObjectLiteral.names];
  const object = prototypeIn(s, frame, fact[SUBJECT]) ?? s.object('object', frame, frame, names[0]);
  return withFields(s, frame, object, names, fact[ObjectLiteral.values]);
}

function withFields<T extends Holder>(s: Solver, frame: Frame, holder: T, names: string[], values: Var[]): T {
  const mayHoldMethods = !frame.cloned && holder.kind === 'object' && holder.shape === 'object';
  names.forEach((name, i) => {
    const value = values[i] ?? NONE;
    const cell = defined(s, holder, name);
    s.net.connect(s.cell(frame, value), cell);
    if (mayHoldMethods && value > NONE) s.later(Wait.Members, adoptMethods, holder, cell);
  });
  return holder;
}

function allocateArray(s: Solver, frame: Frame, values: Var[]): ObjectValue {
  const array = s.object('array', frame);
  values.forEach((v, i) => void (v !== NONE && s.net.connect(s.cell(frame, v), writable(s, array, String(i)))));
  return array;
}

function applyLoad(
  s: Solver,
  frame: Frame,
  [, result, object, name, line]: FactOf<Op.Load>,
  to: Cell | undefined,
): void {
  if (to) s.net.watch(s.cell(frame, object), (value) => load(s, value, name, to));
  if (line > 0 && s.program.getters.has(name)) {
    addAccess(s, frame, object, GETTER_PREFIX + name, line, { args: [], result });
  }
}

function applyLoadKey(s: Solver, frame: Frame, fact: FactOf<Op.LoadKey>, to: Cell | undefined): void {
  const [object, key] = s.cells(frame, [fact[LoadKey.object], fact[LoadKey.key]]);
  loadKey(s, object, key, to);
  if (isCalled(frame.fn, fact[SUBJECT])) loadMethodByKey(s, object, key, to);
}

function applyStore(
  s: Solver,
  frame: Frame,
  [, object, name, v, line]: FactOf<Op.Store>,
  objects: Cell | undefined,
): void {
  const value = s.cell(frame, v);
  watchHolders(s, objects, (holder) => {
    if (holder.kind === 'library' && holder.source === 'language') return;
    if (name === '__proto__') return s.net.watch(value, (parent) => addParent(s, holder, parent));
    // A method that top-level code puts on a prototype overrides the inherited one.
    const overrides = !frame.closure && value?.values[0]?.kind === 'closure';
    if (value && holder.kind === 'object' && holder.shape === 'prototype')
      s.later(Wait.Members, adoptMethods, holder, value);
    s.net.connect(value, overrides ? defined(s, holder, name) : writable(s, holder, name));
    if (value && holder.kind === 'library') for (const hooks of s.onLibraryField) hooks.stored(holder, name, value);
  });
  if (line > 0 && s.program.setters.has(name)) {
    addAccess(s, frame, object, SETTER_PREFIX + name, line, { args: [v], result: NONE });
  }
}

function addClosure(s: Solver, frame: Frame, index: number, home: Cell | undefined, to: Cell | undefined): void {
  const fn = frame.fn.unit.functions[index];
  if (!fn) return;
  const closure = makeClosure(s, frame, fn, home);
  s.net.add(to, closure);
  // Every function is analysed, called or not. One that may only ever run as a clone waits to see whether it does.
  if (frame.cloned || fn.traits.wrapper) s.later(Wait.Closures, openUncalled, closure);
  else if (s.isLaidOut) sharedFrame(s, closure);
  else s.inPhase(Phase.Run, sharedFrame, closure);
}
