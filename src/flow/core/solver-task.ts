// The solver's work for one file, or for a rule that belongs to no file.
import type { Time } from '../replay/clock.ts';
import type { Message } from '../replay/inbox.ts';
import { now } from '../replay/reading.ts';
import { Task } from '../replay/task.ts';
import type { Planner } from '../replay/task.ts';
import { Budget, UNLIMITED } from './budget.ts';
import type { Grant } from './budget.ts';
import type { Frame } from './frames.ts';
import { isIdle } from './messages.ts';
import type { Unit } from './program.ts';
import { Network } from './propagation.ts';
import type { Solver } from './solver.ts';
import { isInTests } from './timing.ts';

/** What a task needs only while it is awake. */
export class Workspace {
  readonly budget: Budget;
  readonly net: Network;
  readonly frames: Frame[] = [];
  /** Frames whose facts have not been applied yet. */
  unopened: Frame[] = [];
  /** The bits already asked for, of each of another task's objects. */
  readonly asked = new Map<object, number>();
  private readonly memos = new Map<unknown, Map<unknown, unknown>>();

  constructor(task: Task, grant: Grant, unit?: Unit) {
    this.budget = new Budget(unit?.functions[0]?.size ?? 0, unit?.isTest ?? false, grant);
    this.net = new Network(task, this.budget.bounds);
  }

  /** Frees all that only serves to find more flow in what it has so far. */
  release(): void {
    this.net.unwire();
    this.asked.clear();
    for (const { ownSites = [] } of this.frames) for (const site of ownSites) site.forget();
  }

  /** What `make` gave the first time that this task asked for these two keys. */
  memo<T>(space: unknown, key: unknown, make: () => T): T {
    let memos = this.memos.get(space);
    if (!memos) this.memos.set(space, (memos = new Map()));
    if (!memos.has(key)) memos.set(key, make());
    return memos.get(key) as T;
  }
}

export class SolverTask extends Task {
  unit: Unit | undefined = undefined;
  /** Its last run left something out to stay within its budget. */
  wasCoarse = false;
  workspace: Workspace | undefined = undefined;
  private frameCount = 0;
  private readonly s: Solver;
  private readonly begin: (task: SolverTask) => void;

  /** `begin` gives it the first jobs of each run. */
  constructor(name: string, s: Solver, planner: Planner, begin: (task: SolverTask) => void) {
    super(name, planner);
    this.s = s;
    this.begin = begin;
  }

  /** Production code is solved, so none of its cells will pass anything on again. */
  freeze(): void {
    const net = this.workspace?.net;
    if (!net || net.inTests) return;
    this.workspace?.release();
    net.inTests = true;
  }

  protected start(): void {
    this.workspace = new Workspace(this, this.unit ? this.s.program.grant : UNLIMITED, this.unit);
    this.begin(this);
  }

  protected perform(work: (s: Solver) => void): void {
    const { s } = this;
    const own = this.workspace as Workspace;
    if (now.time && isInTests(now.time)) this.freeze();
    s.enter(this, own);
    work(s);
    do {
      while (own.unopened.length > 0) {
        const frames = own.unopened;
        own.unopened = [];
        for (const frame of frames) s.steps.applyFacts(s, frame);
      }
      own.net.bounds = own.budget.boundsAfter(own.net.steps);
    } while (own.net.propagate() || own.unopened.length > 0);
  }

  protected isIdle(time: Time, message: Message, earlier: Message[], isNew: boolean): boolean {
    return isIdle(message, earlier, time, isNew);
  }

  protected finish(): void {
    this.wasCoarse = this.unit?.isTest === false && this.workspace?.budget.isExceeded === true;
    const frameCount = this.workspace?.frames.length ?? 0;
    this.s.waste.noteRun(this.frameCount, frameCount);
    this.frameCount = frameCount;
    this.workspace?.release();
    this.workspace = undefined;
  }
}
