import { constantIndex, FIRST_PARAMETER_SLOT, isConstant, NONE, RESULT_SLOT } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import { constantCell, Group } from '../core/cells.ts';
import type { Cell } from '../core/cells.ts';
import { Mark } from '../core/sites.ts';
import type { Frame } from '../core/frames.ts';
import type { Arguments, Call, LibraryCall, Site } from '../core/sites.ts';
import type { Unit } from '../core/program.ts';
import { TABLE_REACH } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { Phase, Wait } from '../core/timing.ts';
import { ObjectValue } from '../core/values.ts';
import type { ClassValue, Closure, Holder, LibraryValue, NativeValue, Value } from '../core/values.ts';
import { callFromOutside } from '../fallbacks/outside.ts';
import { seed } from '../fallbacks/seeds.ts';
import { now } from '../replay/reading.ts';
import { argumentAt, bindArguments } from '../rules/arguments.ts';
import { keepOnly } from '../rules/declared-types.ts';
import { sharedFrame } from '../rules/frames.ts';
import * as heap from '../rules/heap.ts';
import { sharedInstance } from '../rules/instances.ts';
import { invoke, invokeAll, passedCall } from '../rules/invoke.ts';
import { libraryMember } from '../rules/members.ts';
import type { Solution } from '../solve.ts';
import type { FlowBuilder, LibraryFieldHooks } from './builder.ts';
import type { FlowReader } from './reader.ts';
import { RuleState } from './rule-state.ts';

type Cells = readonly (Cell | undefined)[];

const mark = (_: Solver, site: Site, marks: Mark): void => site.mark(marks);
const dropWrapped = (_: Solver, record: LibraryCall): void => record.change({ ownWrapped: undefined });
const run = (_: Solver, work: () => void): void => work();

export class SolverBuilder extends RuleState implements FlowBuilder {
  readonly read: FlowReader;
  readonly globals: LibraryValue;
  private readonly solution: Solution;
  private standingTasks = 0;

  constructor(solution: Solution, read: FlowReader) {
    super(solution.solver);
    this.solution = solution;
    this.read = read;
    this.globals = this.s.globals;
  }

  cell(value?: Value): Cell {
    const cell = this.s.net.cell(undefined, this.about);
    if (value) this.add(cell, value);
    return cell;
  }

  constant(value: Value): Cell {
    return constantCell(value);
  }

  text(text: string): Cell {
    return this.s.stringCell(text);
  }

  table(): Cell {
    const cell = this.cell();
    this.act(() => this.s.net.widen(cell, TABLE_REACH));
    return cell;
  }

  variable(frame: Frame, v: Var): Cell | undefined {
    return this.s.cell(frame, v);
  }

  argument(args: Arguments, position: number): Cell | undefined {
    return argumentAt(this.s, args, position);
  }

  result(frame: Frame): Cell {
    return frame.slot(RESULT_SLOT);
  }

  add(cell: Cell | undefined, value: Value): void {
    this.act(() => this.s.net.add(cell, value));
  }

  connect(from: Cell | undefined, to: Cell | undefined): void {
    this.act(() => void (from && to && !this.s.net.isConnected(from, to) && this.s.net.connect(from, to)));
  }

  watch(cell: Cell | undefined, visit: (value: Value) => void): void {
    const watcher = this.resumed(visit);
    this.act(() => this.s.net.watch(cell, watcher));
  }

  watchHolders(cell: Cell | undefined, visit: (holder: Holder) => void): void {
    this.watch(cell, (value) => void (value.kind !== 'string' && visit(value)));
  }

  watchTexts(cell: Cell | undefined, visit: (text: string) => void): void {
    this.watch(cell, (value) => void (value.kind === 'string' && visit(value.text)));
  }

  keepOnlyDerived(cell: Cell): void {
    this.s.tell(cell, keepOnly, Group.Derived);
  }

  injectIfEmpty(cell: Cell, type: Value): void {
    this.act(() => this.s.later(Wait.Injected, seed, cell, constantCell(type)));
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
    this.act(() => heap.load(this.s, value, name, to));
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
    this.act(() => heap.iterate(this.s, iterable, to));
  }

  inherit(holder: Holder, parent: Value): void {
    heap.addParent(this.s, holder, parent);
  }

  expectField(name: string): void {
    this.s.expectField(name);
  }

  expectFieldsNamedBy(methods: RegExp): void {
    this.onFile(({ functions, facts }) => {
      for (const fn of functions) {
        for (const { name, args } of fn.facts.calls) {
          const [key = NONE] = args;
          const text = args.length > 1 && isConstant(key) ? facts.flow.strings[constantIndex(key)] : undefined;
          if (text !== undefined && name !== undefined && methods.test(name)) this.expectField(text);
        }
      }
    });
  }

  object(frame?: Frame): ObjectValue {
    return this.s.object('object', frame, this.about);
  }

  objectLike(other: ObjectValue): ObjectValue {
    const { shape, owner } = other;
    const made = this.s.keep(this.about, owner, Object.assign(new ObjectValue(this.s.task, shape), { owner }));
    this.inherit(made, owner?.kind === 'class' ? owner.prototype : other);
    return made;
  }

  list(elements?: Cell, frame?: Frame): ObjectValue {
    const list = this.s.object('array', frame, this.about);
    if (elements) this.connect(elements, this.unnamed(list));
    return list;
  }

  native(answer: (call: Call) => void): NativeValue {
    return this.s.native(this.about, (call) => this.concerning(call.site, answer, call));
  }

  instance(of: ClassValue | Closure): ObjectValue {
    return sharedInstance(this.s, of);
  }

  instances(classes: Cell | undefined): Cell {
    const cell = this.cell();
    this.watch(classes, (value) => {
      if (value.kind === 'class') this.add(cell, this.instance(value));
      const instance = value.kind === 'library' ? libraryMember(value, 'prototype') : undefined;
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
    if (position >= closure.fn.traits.parameters) return;
    closure.fn.supplied.add({ closure, position, values });
    const frames = this.inTests ? closure.fn.frames.items.filter((it) => it.closure === closure) : closure.frames.items;
    for (const frame of frames) this.connect(values, frame.slot(FIRST_PARAMETER_SLOT + position));
  }

  returnsNoWrapper(record: LibraryCall): void {
    this.s.tell(record, dropWrapped, undefined);
  }

  markResolved(site: Site): void {
    this.s.tell(site, mark, Mark.BuiltIn);
  }

  markFollowed({ site }: LibraryCall): void {
    this.s.tell(site, mark, Mark.Followed);
  }

  onLibraryCall(hook: NonNullable<Solver['onLibraryCall']>): void {
    const earlier = this.s.onLibraryCall;
    this.s.onLibraryCall = (call, callee, record) => {
      earlier?.(call, callee, record);
      this.concerning(call.site, () => hook(call, callee, record), undefined);
    };
  }

  onLibraryField(hooks: LibraryFieldHooks): void {
    this.s.onLibraryField.push(hooks);
  }

  onFile(visit: (unit: Unit) => void): void {
    this.solution.onFile.push(visit);
  }

  whenLaidOut(work: () => void): void {
    if (this.s.isLaidOut) work();
    else this.plan(work, (job) => this.s.inPhase(Phase.Run, run, job));
  }

  whenSettled(work: () => void): void {
    this.plan(work, (job) => this.s.later(Wait.Keys, run, job));
  }

  whenGuessed(work: () => void): void {
    this.plan(work, (job) => this.s.later(Wait.Texts, run, job));
  }

  /** Work that is planned before solving belongs to no file, and gets a task of its own. */
  private plan(work: () => void, later: (job: () => void) => void): void {
    if (now.task) return later(this.resumed<void>(work));
    const name = `\0${String(this.standingTasks++).padStart(4, '0')}`;
    this.s.addTask(name, (task) => task.at(this.s.clock.start, () => later(work), 0, 0));
  }
}
