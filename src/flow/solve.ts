// Solves a program, and solves it again after an edit by replaying the tasks that the edit reaches.
import type { FileFacts } from '../model/facts.ts';
import { levelOf, NONE } from '../model/flow-facts.ts';
import { installBuiltIns } from './built-ins/globals.ts';
import { Program } from './core/program.ts';
import type { LibraryNames, Tasks, Unit } from './core/program.ts';
import type { SolverTask } from './core/solver-task.ts';
import { Solver } from './core/solver.ts';
import { isInTests, Phase, startOf } from './core/timing.ts';
import { useChecker } from './fallbacks/dispatch.ts';
import { seed } from './fallbacks/seeds.ts';
import { applyFacts } from './rules/constraints.ts';
import { callLibrary } from './rules/libraries.ts';
import { layOutModule } from './rules/modules.ts';

/** Most large programs have a few such files, whose dropped values are marked at each call. */
const COARSE_SHARE = 0.1;
const COARSE =
  'Some files are so large, or pass functions around so much, that they are followed less closely. Some paths may be false.';

export class Solution implements Tasks {
  readonly solver: Solver;
  /** What rules do for each file before it is laid out. */
  readonly onFile: ((unit: Unit) => void)[] = [];
  private readonly tasks = new Map<string, SolverTask>();

  constructor(libraryNames: LibraryNames) {
    this.solver = new Solver(new Program(libraryNames), { applyFacts, callLibrary, seed, useChecker });
    installBuiltIns(this.solver);
  }

  get warnings(): string[] {
    let [all, coarse] = [0, 0];
    for (const { unit, wasCoarse } of this.tasks.values()) {
      const size = unit && !unit.isTest ? (unit.functions[0]?.size ?? 0) : 0;
      all += size;
      if (wasCoarse) coarse += size;
    }
    return coarse > all * COARSE_SHARE ? [COARSE] : [];
  }

  /** Wakes the tasks of the files that differ, and of those that have read what differs. */
  setFiles(files: FileFacts[], setupFiles: ReadonlySet<string>, usesLibraries: boolean): void {
    this.solver.program.update(files, setupFiles, usesLibraries, this);
  }

  /** Returns the names of the tasks that ran. */
  solve(): string[] {
    const { schedule } = this.solver;
    let isFrozen = false;
    const ran = schedule.run((time, awake) => {
      if (isFrozen || !isInTests(time)) return;
      isFrozen = true;
      for (const task of awake) (task as SolverTask).freeze();
    });
    for (const { name } of ran) {
      const task = this.tasks.get(name);
      if (task && !task.unit && this.tasks.delete(name)) schedule.remove(task);
    }
    return ran.map(({ name }) => name);
  }

  taskFor(path: string): SolverTask {
    let task = this.tasks.get(path);
    if (!task) this.tasks.set(path, (task = this.solver.addTask(path, (started) => this.begin(started))));
    return task;
  }

  assign(path: string, unit: Unit | undefined): void {
    const task = this.taskFor(path);
    task.unit = unit;
    this.solver.schedule.wake(task);
  }

  private begin(task: SolverTask): void {
    const { unit } = task;
    if (!unit) return;
    const at = (phase: Phase, job: (s: Solver, unit: Unit) => void): void =>
      task.at(startOf(phase, unit.isTest, this.solver.clock.start), job, unit, undefined);
    for (const visit of this.onFile) at(Phase.Declare, () => visit(unit));
    at(Phase.LayOut, layOutModule);
    at(Phase.Count, countConstructions);
  }
}

function countConstructions(s: Solver, unit: Unit): void {
  const module = s.module(unit.path);
  for (const fn of module ? unit.functions : []) {
    for (const { kind, callee, args } of fn.facts.calls) {
      if (!module || kind !== 'new' || args.length === 0 || callee <= NONE || levelOf(callee) > 0) continue;
      for (const value of s.cell(module.frame, callee)?.values ?? [])
        if (value.kind === 'class') value.constructions.add(true);
    }
  }
}
