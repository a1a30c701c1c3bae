// What the rules in ../rules and ../fallbacks act through. It stands for whichever task has its turn.
import { cached } from '../../model/collections.ts';
import { constantIndex, isConstant, levelOf, NONE, slotOf } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { Clock } from '../replay/clock.ts';
import type { Time } from '../replay/clock.ts';
import { Log } from '../replay/log.ts';
import { now } from '../replay/reading.ts';
import { Schedule } from '../replay/schedule.ts';
import type { Tracked } from '../replay/tracked.ts';
import { UNLIMITED } from './budget.ts';
import { constantCell } from './cells.ts';
import { Frame } from './frames.ts';
import type { Call, LibraryCall, Site } from './sites.ts';
import type { Program, Unit } from './program.ts';
import { MAX_NESTING } from './propagation.ts';
import type { Cell, Network } from './propagation.ts';
import { SolverTask, Workspace } from './solver-task.ts';
import { Phase, phaseOf, startOf, timeFor, Wait } from './timing.ts';
import { LibraryValue, NativeValue, ObjectValue, StringValue } from './values.ts';
import type { Module, Shape, TypeLike } from './values.ts';
import { Waste } from './waste.ts';

export type Job<A, B = undefined> = (s: Solver, a: A, b: B) => void;

/** The rules that this folder has to call, which would otherwise import each other. */
export interface Steps {
  applyFacts(s: Solver, frame: Frame): void;
  seed: Job<Cell, Cell>;
  useChecker: Job<Site>;
  callLibrary: Job<LibraryValue, Call>;
}

/** Above the id of any frame, and still a small integer to the engine. */
const FIRST_COPY = 2 ** 29;

export class Solver {
  readonly program: Program;
  readonly steps: Steps;
  readonly clock = new Clock(Wait.Step + 1);
  readonly schedule = new Schedule();
  /** Owns what belongs to no file: packages, the global object, and what rules set up before solving. */
  readonly commons: SolverTask;
  /** The jobs that it starts each run with. */
  readonly setUp: (() => void)[] = [];
  /** By id. After an update, some are no longer open. */
  readonly frames: Frame[] = [];
  readonly waste = new Waste();
  readonly packages = new Map<string, LibraryValue>();
  /** The top-level names of scripts. */
  readonly scripts: ObjectValue;
  readonly globals: LibraryValue;
  /** Rules have said before solving that a library's values may have these fields. */
  readonly expectedFields = new Set<string>();
  /** Lets framework rules add flow that a library causes. It is told of each callee of each library call. */
  onLibraryCall: ((call: Call, callee: LibraryValue, record: LibraryCall) => void) | undefined;
  /** They are told of each store to a field of a library's value, and of each such field that is read. */
  readonly onLibraryField: Record<'stored' | 'read', (holder: LibraryValue, name: string, cell: Cell) => void>[] = [];
  /** The text of the JSON file that `from` imports as `specifier`, where it is known. */
  readJson: ((from: string, specifier: string) => string | undefined) | undefined;
  task: SolverTask;
  own: Workspace;
  net: Network;
  private readonly strings = new Map<string, StringValue>();
  private readonly cloneNumbers = new Map<unknown, number>();
  private readonly shared = new Map<unknown, Map<unknown, unknown>>();

  constructor(program: Program, steps: Steps) {
    this.program = program;
    this.steps = steps;
    this.task = this.commons = this.addTask('', (task) => {
      for (const job of this.setUp) task.at(this.clock.start, job, 0, 0);
    });
    this.own = new Workspace(this.commons, UNLIMITED);
    this.net = this.own.net;
    this.scripts = new ObjectValue(this.commons, 'module');
    const host = { source: 'host', package: 'global' } as const;
    this.globals = new LibraryValue(this.commons, { kind: 'import', specifier: 'global' }, host);
  }

  get inTests(): boolean {
    return this.net.inTests;
  }

  /** Until then, calls of the project's functions wait. */
  get isLaidOut(): boolean {
    return now.time !== undefined && phaseOf(now.time) === Phase.Run;
  }

  addTask(name: string, begin: (task: SolverTask) => void): SolverTask {
    const task = new SolverTask(name, this, this.schedule, begin);
    this.schedule.add(task);
    return task;
  }

  enter(task: SolverTask, own: Workspace): void {
    this.task = task;
    this.own = own;
    this.net = own.net;
  }

  /** Has the owner of `target` do `job`: at once if that is this task, and else at the next step. */
  tell<A extends Tracked, B>(target: A, job: Job<A, B>, given: B): void {
    if (!now.task) this.setUp.push(() => this.tell(target, job, given));
    else if (target.task === now.task) this.nest(job, target, given);
    else now.task.send(target.task, job, target, given);
  }

  /** The same for a job that does nothing the second time. `bit` tells it from the other such jobs for `target`. */
  tellOnce<A extends Tracked>(target: A, job: Job<A>, bit: number): A {
    if (target.task === now.task) this.nest(job, target, undefined);
    else if (!now.task || this.isNew(target, bit)) this.tell(target, job as Job<A, unknown>, bit);
    return target;
  }

  /** Does `job` in this task, once all that comes before `wait` is done everywhere. */
  later<A, B>(wait: Wait, job: Job<A, B>, a: A, b?: B): void {
    this.task.at(timeFor(wait, now.time as Time), job, a, b as B);
  }

  inPhase<A, B>(phase: Phase, job: Job<A, B>, a: A, b?: B): void {
    this.task.at(startOf(phase, this.inTests, now.time as Time), job, a, b as B);
  }

  /** What a task makes must pass through here, so that it stays the same object when the task is replayed. */
  keep<T extends Tracked>(parent: unknown, label: unknown, fresh: T): T {
    return this.task.keep(parent, label, fresh);
  }

  object(shape: Shape, frame: Frame | undefined, parent: unknown = frame, label: unknown = shape): ObjectValue {
    return this.keep(parent, label, new ObjectValue(this.task, shape, frame));
  }

  native(parent: unknown, run: (call: Call) => void, captures?: unknown[], bound?: Cell): NativeValue {
    const native = this.keep(parent, NativeValue, new NativeValue(this.task, run, captures, bound));
    native.run = run;
    return native;
  }

  /** The same thing for the same two keys, in every task and run. `make` must do nothing but make it. */
  common<T>(space: unknown, key: unknown, make: () => T): T {
    return cached(
      cached(this.shared, space, () => new Map()),
      key,
      make,
    ) as T;
  }

  /** The id of a clone that is no frame: the same for the same key, for as long as the program is kept. */
  cloneNumber(key: unknown): number {
    return cached(this.cloneNumbers, key, () => FIRST_COPY + this.cloneNumbers.size);
  }

  log<Item>(space: unknown, key: unknown): Log<Item> {
    return this.common(space, key, newLog) as Log<Item>;
  }

  types(id: SymbolId): Log<TypeLike> {
    return this.log('types', id);
  }

  /** Whether some code assigns to a property of this name, or a rule has said that a library does. */
  isAssigned(name: string): boolean {
    return this.expectedFields.has(name) || this.program.storedNames.has(name) || !this.log('expected', name).isEmpty;
  }

  expectField(name: string): void {
    if (now.task) this.log('expected', name).add(true);
    else this.expectedFields.add(name);
  }

  /** A test's is not there while production code is solved. */
  module(path: string): Module | undefined {
    const unit = this.program.unit(path);
    return unit && (!unit.isTest || !now.task || this.inTests) ? moduleOf(unit) : undefined;
  }

  /** The cell of a variable as `frame` sees it. */
  cell(frame: Frame, v: Var): Cell | undefined {
    if (v === NONE) return undefined;
    if (isConstant(v)) return this.constant(frame.fn.unit, constantIndex(v));
    const level = levelOf(v);
    while (frame.closure && frame.fn.level > level) frame = frame.closure.environment;
    return frame.slot(slotOf(v));
  }

  cells(frame: Frame, variables: Var[]): (Cell | undefined)[] {
    return variables.map((v) => this.cell(frame, v));
  }

  string(text: string): StringValue {
    let value = this.strings.get(text);
    if (!value) this.strings.set(text, (value = new StringValue(this.commons, text)));
    return value;
  }

  stringCell(text: string): Cell {
    return constantCell(this.string(text));
  }

  private nest<A, B>(job: Job<A, B>, a: A, b: B): void {
    const { net } = this;
    if (net.nesting === MAX_NESTING) return this.task.at((now.time as Time).step, job, a, b);
    net.nesting++;
    job(this, a, b);
    net.nesting--;
  }

  private constant(unit: Unit, index: number): Cell {
    const { strings } = unit.facts.flow;
    return (unit.constants[index] ??= this.stringCell(strings[index] ?? ''));
  }

  private isNew(target: object, bit: number): boolean {
    const asked = this.own.asked.get(target) ?? 0;
    if ((asked & bit) === 0) this.own.asked.set(target, asked | bit);
    return (asked & bit) === 0;
  }
}

function newLog(): Log<unknown> {
  return new Log();
}

function moduleOf(unit: Unit): Module | undefined {
  if (unit.module) return unit.module;
  // Its first function is the top-level code, which no edit replaces.
  const fn = unit.derived(topLevelOf);
  if (!fn) return undefined;
  const frame = new Frame(unit.task, fn, undefined, unit.isTest);
  return (unit.module = { unit, frame, exports: new ObjectValue(unit.task, 'module', frame) });
}

function topLevelOf({ functions }: Unit): Unit['functions'][number] | undefined {
  return functions[0];
}
