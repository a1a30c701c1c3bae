// The functions of `Object` and `Reflect` that copy fields, link prototypes and define properties.
import type { Call, Site } from '../core/sites.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { ObjectValue } from '../core/values.ts';
import { argumentAt } from '../rules/arguments.ts';
import {
  addParent,
  defined,
  field,
  iterate,
  keys,
  load,
  parentsOf,
  spread,
  watchHolders,
  writable,
} from '../rules/heap.ts';
import { invokeAll, passedCall } from '../rules/invoke.ts';
import { loadKey, storeKey } from '../rules/keys.ts';

/** A property descriptor that was read from an object. */
class Descriptor extends ObjectValue {
  /** The objects that it was read from. */
  readonly described: Cell | undefined;

  constructor({ task, frame }: Site, described: Cell | undefined) {
    super(task, 'object', frame);
    this.described = described;
  }

  override get identity(): unknown[] {
    return [this.described];
  }
}

export function identity(s: Solver, { args, result }: Call): void {
  s.net.connect(argumentAt(s, args, 0), result);
}

export function assign(s: Solver, call: Call): void {
  const [target, ...sources] = call.args.cells;
  for (const list of call.args.spread ?? []) {
    const items = s.net.cell();
    iterate(s, list, items);
    sources.push(items);
  }
  watchHolders(s, target, (holder) => sources.forEach((source) => spread(s, holder, source)));
  identity(s, call);
}

export function create(s: Solver, call: Call): void {
  const made = s.object('object', call.site.frame, call.site);
  s.net.add(call.result, made);
  spread(s, made, call.args.cells[0]);
  defineEach(s, call, s.net.cell(made), call.args.cells[1]);
}

export function setPrototype(s: Solver, call: Call): void {
  const [target, prototypes] = call.args.cells;
  // Error classes reset their own prototype, which must not make every subclass inherit from every other.
  watchHolders(s, target, (holder) => {
    const isClassInstance = holder.kind === 'object' && holder.owner?.kind === 'class';
    if (!isClassInstance) s.net.watch(prototypes, (parent) => addParent(s, holder, parent));
  });
  identity(s, call);
}

export function getPrototype(s: Solver, { args, result }: Call): void {
  watchHolders(s, args.cells[0], (holder) => parentsOf(holder).forEach((parent) => s.net.add(result, parent)));
}

/** The values that a property descriptor gives. Its accessors are taken to run where it is defined. */
function describedValue(s: Solver, { site }: Call, targets: Cell | undefined, descriptors: Cell | undefined): Cell {
  const value = s.net.cell();
  watchHolders(s, descriptors, (descriptor) => {
    if (descriptor.kind !== 'object') return;
    if (descriptor instanceof Descriptor) return copyDescribed(s, targets, descriptor);
    s.net.connect(field(s, descriptor, 'value'), value);
    invokeAll(s, field(s, descriptor, 'get'), { ...passedCall(site, [], value), receiver: targets });
    invokeAll(s, field(s, descriptor, 'set'), { ...passedCall(site, [], undefined), receiver: targets });
  });
  return value;
}

export function defineProperty(s: Solver, call: Call): void {
  const [target, key, descriptor] = call.args.cells;
  storeKey(s, target, key, describedValue(s, call, target, descriptor));
  identity(s, call);
}

export function defineProperties(s: Solver, call: Call): void {
  defineEach(s, call, call.args.cells[0], call.args.cells[1]);
  identity(s, call);
}

function defineEach(s: Solver, call: Call, targets: Cell | undefined, tables: Cell | undefined): void {
  watchHolders(s, tables, (table) => {
    if (table instanceof Descriptor) return copyDescribed(s, targets, table);
    s.net.watch(keys(s, table), (key) => {
      if (key.kind !== 'string') return;
      const value = describedValue(s, call, targets, field(s, table, key.text));
      watchHolders(s, targets, (holder) => s.net.connect(value, writable(s, holder, key.text)));
    });
  });
}

/** `getOwnPropertyDescriptor` and its plural. */
export function getDescriptor(s: Solver, { site, args, result }: Call): void {
  const [object, key] = args.cells;
  const descriptor = s.keep(site, Descriptor, new Descriptor(site, object));
  if (key) loadKey(s, object, key, defined(s, descriptor, 'value'));
  s.net.add(result, descriptor);
}

/** Defining by another object's descriptors is how a mixin copies fields, and each must keep its name. */
function copyDescribed(s: Solver, targets: Cell | undefined, { described }: Descriptor): void {
  watchHolders(s, targets, (target) => spread(s, target, described));
}

/** Node's `util.inherits`. */
export function inherits(s: Solver, { args }: Call): void {
  const [children, parents] = args.cells.map((constructors) => {
    const prototypes = s.net.cell();
    s.net.watch(constructors, (value) => load(s, value, 'prototype', prototypes));
    return prototypes;
  });
  watchHolders(s, children, (child) => spread(s, child, parents));
}
