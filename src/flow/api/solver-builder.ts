import { constantIndex, FIRST_PARAMETER_SLOT, isConstant, NONE, RESULT_SLOT } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import { constantCell } from '../core/cells.ts';
import type { Cell } from '../core/cells.ts';
import type { Arguments, Call, Frame, LibraryCall, Site } from '../core/frames.ts';
import type { Solver } from '../core/solver.ts';
import { Group, NativeValue, ObjectValue } from '../core/values.ts';
import type { ClassValue, Closure, LibraryValue, Holder, Value } from '../core/values.ts';
import { callFromOutside } from '../fallbacks/outside.ts';
import { argumentAt, bindArguments } from '../rules/arguments.ts';
import { sharedFrame } from '../rules/cloning.ts';
import * as heap from '../rules/heap.ts';
import { invoke, invokeAll, passedCall, sharedInstance } from '../rules/invoke.ts';
import type { FlowBuilder } from './builder.ts';
import type { FlowReader } from './reader.ts';
import { SolverReader } from './solver-reader.ts';

type Cells = readonly (Cell | undefined)[];

export class SolverBuilder implements FlowBuilder {
  readonly read: FlowReader;
  readonly globals: LibraryValue;
  private readonly s: Solver;
  private readonly slots = new Map<unknown, Map<unknown, Cell>>();

  constructor(solver: Solver) {
    this.s = solver;
    this.read = new SolverReader(solver);
    this.globals = solver.globals;
  }

  get inTests(): boolean {
    return this.s.inTests;
  }

  cell(value?: Value): Cell {
    return this.s.net.cell(value);
  }

  constant(value: Value): Cell {
    return constantCell(value);
  }

  text(text: string): Cell {
    return this.s.stringCell(text);
  }

  table(): Cell {
    return this.s.net.table();
  }

  slot(space: unknown, key: unknown): Cell {
    const byKey = this.slots.get(space) ?? new Map<unknown, Cell>();
    const cell = byKey.get(key) ?? this.cell();
    this.slots.set(space, byKey.set(key, cell));
    return cell;
  }

  variable(frame: Frame, v: Var): Cell | undefined {
    return this.s.cell(frame, v);
  }

  argument(args: Arguments, position: number): Cell | undefined {
    return argumentAt(this.s, args, position);
  }

  result(frame: Frame): Cell {
    return this.s.slot(frame, RESULT_SLOT);
  }

  add(cell: Cell | undefined, value: Value): void {
    this.s.net.add(cell, value);
  }

  connect(from: Cell | undefined, to: Cell | undefined): void {
    if (to && !from?.targets?.includes(to)) this.s.net.connect(from, to);
  }

  watch(cell: Cell | undefined, visit: (value: Value) => void): void {
    this.s.net.watch(cell, visit);
  }

  watchHolders(cell: Cell | undefined, visit: (holder: Holder) => void): void {
    heap.watchHolders(this.s, cell, visit);
  }

  watchTexts(cell: Cell | undefined, visit: (text: string) => void): void {
    this.watch(cell, (value) => void (value.kind === 'string' && visit(value.text)));
  }

  keepOnlyDerived(cell: Cell): void {
    this.s.net.keepOnly(cell, Group.Derived);
  }

  injectIfEmpty(cell: Cell, type: Value): void {
    this.s.waiting.injected.push({ cell, type: constantCell(type) });
  }

  field(holder: Holder, name: string): Cell {
    return heap.field(this.s, holder, name);
  }

  option(cell: Cell | undefined, name: string): Cell {
    const values = this.cell();
    this.watch(cell, (value) => void (value.kind === 'object' && this.connect(this.field(value, name), values)));
    return values;
  }

  load(value: Value, name: string, to: Cell | undefined): void {
    heap.load(this.s, value, name, to);
  }

  writable(holder: Holder, name: string): Cell {
    return heap.writable(this.s, holder, name);
  }

  defined(holder: Holder, name: string): Cell {
    return heap.defined(this.s, holder, name);
  }

  elements(holder: Holder): Cell {
    return heap.every(this.s, holder);
  }

  unnamed(holder: Holder): Cell {
    return heap.unnamed(this.s, holder);
  }

  keys(holder: Holder): Cell {
    return heap.keys(this.s, holder);
  }

  iterate(iterable: Cell | undefined, to: Cell | undefined): void {
    heap.iterate(this.s, iterable, to);
  }

  inherit(holder: Holder, parent: Value): void {
    heap.addParent(this.s, holder, parent);
  }

  expectField(name: string): void {
    this.s.program.storedNames.add(name);
  }

  expectFieldsNamedBy(methods: RegExp): void {
    for (const { functions, facts } of this.s.program.units.values()) {
      for (const { name, args } of functions.flatMap((fn) => fn.facts.calls)) {
        const [key = NONE] = args;
        const text = args.length > 1 && isConstant(key) ? facts.flow.strings[constantIndex(key)] : undefined;
        if (text !== undefined && name !== undefined && methods.test(name)) this.expectField(text);
      }
    }
  }

  object(frame?: Frame): ObjectValue {
    return new ObjectValue('object', frame);
  }

  objectLike(other: ObjectValue): ObjectValue {
    const made = new ObjectValue(other.shape);
    made.owner = other.owner;
    this.inherit(made, other.owner?.kind === 'class' ? other.owner.prototype : other);
    return made;
  }

  list(elements?: Cell, frame?: Frame): ObjectValue {
    const list = new ObjectValue('array', frame);
    if (elements) this.connect(elements, this.unnamed(list));
    return list;
  }

  native(run: (call: Call) => void): NativeValue {
    return new NativeValue(run);
  }

  instance(of: ClassValue | Closure): ObjectValue {
    return sharedInstance(this.s, of);
  }

  instances(classes: Cell | undefined): Cell {
    const cell = this.cell();
    this.watch(classes, (value) => {
      if (value.kind === 'class') this.add(cell, this.instance(value));
      const instance = value.kind === 'library' ? heap.libraryMember(value, 'prototype') : undefined;
      if (instance) this.add(cell, instance);
    });
    return cell;
  }

  callWith(
    site: Site,
    callees: Cell | Value | undefined,
    args: Cells,
    {
      result,
      receiver,
      kind,
    }: { result?: Cell | undefined; receiver?: Holder | undefined; kind?: 'call' | 'render' } = {},
  ): void {
    const call = { ...passedCall(site, [...args], result), receiver, ...(kind && { kind }) };
    if (callees && 'kind' in callees) invoke(this.s, callees, call);
    else invokeAll(this.s, callees, call);
  }

  link(site: Site, callees: Cell | undefined, args: Cells, via: string): void {
    invokeAll(this.s, callees, { ...passedCall(site, [...args], undefined), kind: 'link', via });
  }

  callFromOutside(
    closure: Closure,
    { receiver, args, apart }: { receiver?: Holder | undefined; args?: Cells; apart?: boolean } = {},
  ): Frame {
    const frame = callFromOutside(this.s, closure, receiver, apart);
    if (args) bindArguments(this.s, { cells: args }, frame);
    return frame;
  }

  results(functions: Cell | undefined): Cell {
    const cell = this.cell();
    this.watch(functions, (value) => {
      if (value.kind === 'closure') this.connect(this.result(sharedFrame(this.s, value)), cell);
    });
    return cell;
  }

  supply(closure: Closure, position: number, values: Cell): void {
    if (position >= closure.fn.facts.parameters) return;
    (closure.supplied ??= []).push([position, values]);
    for (const frame of this.s.framesOf.get(closure.fn) ?? []) {
      if (frame.closure === closure) this.connect(values, this.s.slot(frame, FIRST_PARAMETER_SLOT + position));
    }
  }

  returnsNoWrapper(record: LibraryCall): void {
    record.wrapped = undefined;
  }

  markResolved(site: Site): void {
    site.builtIn = true;
  }

  memo<T>(site: Site, key: unknown, make: () => T): T {
    return site.memo(key, make);
  }

  first(site: Site, key: unknown): boolean {
    return site.first(key);
  }

  onLibraryCall(run: NonNullable<Solver['onLibraryCall']>): void {
    const earlier = this.s.onLibraryCall;
    this.s.onLibraryCall = (call, callee, record) => {
      earlier?.(call, callee, record);
      run(call, callee, record);
    };
  }

  whenLaidOut(work: () => void): void {
    if (this.s.postponed) this.s.postponed.push(work);
    else work();
  }

  whenSettled(work: () => void): void {
    this.s.waiting.keys.push({ key: this.cell(), whenUnknown: work });
  }

  whenGuessed(work: () => void): void {
    this.s.waiting.texts.push(work);
  }
}
