import { RESULT_SLOT } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Cell } from '../core/cells.ts';
import { Mark } from '../core/sites.ts';
import type { Frame } from '../core/frames.ts';
import type { LibraryCall, Site, Target } from '../core/sites.ts';
import type { Fn, Unit } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import type { ClassValue, Closure, LibraryValue, Module, ObjectValue } from '../core/values.ts';
import type { StringValue, Holder, TypeLike, Value } from '../core/values.ts';
import { callersOf } from '../results/callers.ts';
import { ClassNames } from '../results/class-names.ts';
import { HandedOut } from '../results/handed-out.ts';
import { framesIn, libraryCallsIn } from '../results/contents.ts';
import { Marks } from '../results/marks.ts';
import type { Marking } from '../results/marks.ts';
import * as objects from '../results/objects.ts';
import { family } from '../rules/hierarchy.ts';
import { sharedInstanceOf } from '../rules/instances.ts';
import { CONSTRUCTIONS } from '../rules/invoke.ts';
import { libraryBases } from '../rules/members.ts';
import { Copies } from '../specialise/copies.ts';
import type { Messages, Specialiser } from '../specialise/messages.ts';
import { bindingsOf, valuesUnder } from '../specialise/correlation.ts';
import type { Binding } from '../specialise/correlation.ts';
import type { FlowReader, OwnField } from './reader.ts';

type Behind = (base: LibraryValue) => ClassValue[];

export class SolverReader implements FlowReader {
  private readonly s: Solver;
  private readonly marks: Marks;
  private readonly outside = new HandedOut();
  private readonly classNames = new ClassNames();

  constructor(solver: Solver) {
    this.s = solver;
    this.marks = new Marks(solver.frames);
  }

  /** Comes after each solving. */
  update(): void {
    const { units } = this.s.program;
    this.outside.update(units.filter(({ isTest }) => !isTest));
    this.classNames.update(units);
  }

  files(): readonly string[] {
    return this.s.program.paths;
  }

  units(): readonly Unit[] {
    return this.s.program.units;
  }

  unit(file: string): Unit | undefined {
    return this.s.program.unit(file);
  }

  module(file: string): Module | undefined {
    return this.s.module(file);
  }

  frames(file: string): readonly Frame[] {
    return framesIn(this.unit(file));
  }

  libraryCalls(file: string): readonly LibraryCall[] {
    return libraryCallsIn(this.unit(file));
  }

  classes(file: string): readonly ClassValue[] {
    return this.unit(file)?.classes.items ?? [];
  }

  exportedSymbols(file: string): Map<string, SymbolId> {
    return this.s.program.names.exportedSymbols(file);
  }

  exported(file: string, name: string): readonly Value[] {
    const module = this.module(file);
    return module ? this.field(module.exports, name) : [];
  }

  values(cell: Cell | undefined): readonly Value[] {
    return cell?.values ?? [];
  }

  variable(frame: Frame, v: Var | undefined): readonly Value[] {
    return v === undefined ? [] : this.values(this.s.cell(frame, v));
  }

  returned(frame: Frame): readonly Value[] {
    return this.values(frame.slot(RESULT_SLOT));
  }

  texts(from: Cell | readonly Value[] | undefined): string[] {
    const strings = valuesIn(from).filter((value) => value.kind === 'string');
    return [...new Set(strings.map(({ text }) => text))];
  }

  string(text: string): StringValue {
    return this.s.string(text);
  }

  bindings(call: LibraryCall): (Binding | undefined)[] {
    return bindingsOf(this.s, call);
  }

  variableUnder(frame: Frame, v: Var, binding: Binding | undefined): readonly Value[] {
    return valuesUnder(this.s, frame, v, binding);
  }

  field(value: Value, name: string): readonly Value[] {
    return objects.fieldValues(value, name);
  }

  fieldNames(value: Value): string[] {
    return objects.fieldNames(value);
  }

  ownField(value: Value, name: string): OwnField | undefined {
    const cell = value.kind === 'string' ? undefined : value.ownField(name);
    return cell && { cell, written: cell.written, defined: cell.hides, read: cell.read };
  }

  ownFieldNames(value: Value): string[] {
    return value.kind === 'string' ? [] : [...value.writtenNames];
  }

  isAssigned(name: string): boolean {
    return this.s.isAssigned(name);
  }

  isReassigned(name: string): boolean {
    return this.s.program.reassignedNames.has(name);
  }

  parts(value: Value): (readonly Value[])[] {
    return objects.partsOf(value);
  }

  flatten(values: readonly Value[]): (readonly Value[])[] {
    return objects.flatten(values);
  }

  elements(from: Cell | readonly Value[] | undefined): Value[] {
    return objects.elementsOf(valuesIn(from));
  }

  parents(value: Value): readonly Holder[] {
    return value.kind === 'string' ? [] : (value.parents ?? []);
  }

  libraryBases(value: Value): LibraryValue[] {
    return value.kind === 'string' ? [] : libraryBases(value);
  }

  lineage(owner: ClassValue, behind?: Behind): ClassValue[] {
    const found = new Set([owner]);
    for (const { parents = [] } of found) {
      for (const parent of parents) {
        if (parent.kind === 'class') found.add(parent);
        else if (parent.kind === 'library') for (const base of behind?.(parent) ?? []) found.add(base);
      }
    }
    return [...found];
  }

  family(type: TypeLike): TypeLike[] {
    return [...family(type)];
  }

  methods(owner: ClassValue, behind?: Behind): Map<string, Closure> {
    const methods = new Map<string, Closure>();
    for (const { prototype } of this.lineage(owner, behind)) {
      for (const { name, hides, values } of prototype.writtenFields) {
        if (hides && values[0]?.kind === 'closure' && !methods.has(name)) methods.set(name, values[0]);
      }
    }
    return methods;
  }

  instances(owner: ClassValue): readonly ObjectValue[] {
    return owner.instances.items;
  }

  fn(id: SymbolId): Fn | undefined {
    return this.s.program.fn(id);
  }

  closuresOfFn(fn: Fn): readonly Closure[] {
    return fn.closures.items;
  }

  framesOfFn(fn: Fn): readonly Frame[] {
    return fn.frames.items;
  }

  cloneNumber(key: unknown): number {
    return this.s.cloneNumber(key);
  }

  frame(id: number): Frame | undefined {
    return this.s.frames[id];
  }

  closures(value: Value): Closure[] {
    return objects.closuresOf(value);
  }

  wrapped(value: Value): Cell | undefined {
    return objects.wrappedBy(value);
  }

  unwrapped(closure: Closure): Closure {
    return objects.unwrapped(closure);
  }

  results({ frames }: Closure): Value[] {
    return frames.items.flatMap((frame) => this.returned(frame));
  }

  homes(closure: Closure): readonly Value[] {
    return this.values(closure.home);
  }

  framesOf(closure: Closure, site?: Site): Frame[] {
    return objects.framesOf(closure, site);
  }

  outsideFrame(closure: Closure, owner?: ClassValue): Frame | undefined {
    return (owner && closure.frameOn(sharedInstanceOf(owner))) ?? closure.frame;
  }

  sites(frame: Frame): readonly Site[] {
    return frame.sites;
  }

  targets(site: Site): readonly Target[] {
    return site.targets;
  }

  callsProject(site: Site): boolean {
    return site.callsProject;
  }

  libraryCall(site: Site): LibraryCall | undefined {
    return site.library;
  }

  callees(call: LibraryCall): readonly LibraryValue[] {
    return call.callees;
  }

  isFollowed({ site }: LibraryCall): boolean {
    return site.is(Mark.Followed);
  }

  receivers(call: LibraryCall): readonly Value[] {
    return call.receivers;
  }

  callers(frame: Frame): readonly Site[] {
    return callersOf(frame);
  }

  constructions(instance: ObjectValue): readonly Site[] {
    return this.s.log<Site>(CONSTRUCTIONS, instance).items;
  }

  handedOut(file: string): readonly ObjectValue[] {
    return this.outside.in(file);
  }

  isClassName(word: string): boolean {
    return this.classNames.has(word);
  }

  readsClassNames(): boolean {
    return !this.classNames.isEmpty;
  }

  specialiser(messages: Messages<Frame, Site>): Specialiser {
    return new Copies(this.s, messages);
  }

  mark(markings: readonly Marking[]): void {
    this.marks.set(markings);
  }
}

function valuesIn(from: Cell | readonly Value[] | undefined): readonly Value[] {
  return from && 'passed' in from ? from.values : (from ?? []);
}
