import type { FileFacts } from '../../model/facts.ts';
import type { LibraryNames } from '../core/program.ts';
import { now, Reading, readingAs } from '../replay/reading.ts';
import { CloneGraph } from '../results/clone-graph.ts';
import { GraphParts } from '../results/graph.ts';
import { Solution } from '../solve.ts';
import type { FlowBuilder } from './builder.ts';
import type { FlowReader } from './reader.ts';
import { SolverBuilder } from './solver-builder.ts';
import { SolverReader } from './solver-reader.ts';

export interface FlowOptions {
  /** It will be updated, and so records who reads what. That takes time and memory. */
  isKept: boolean;
  libraryNames: LibraryNames;
  /** The text of the JSON file that `from` imports as `specifier`, where it is known. */
  readJson: (from: string, specifier: string) => string | undefined;
}

/** The flow of one program. Every method but `during` must be called within `during`. */
export class Flow {
  readonly read: FlowReader;
  /** Something that `prepare` read has changed, so only a new `Flow` can give the right answer. */
  isOutdated = false;
  private readonly reader: SolverReader;
  private readonly solution: Solution;
  private readonly parts: GraphParts;
  private readonly isKept: boolean;

  constructor({ isKept, libraryNames, readJson }: FlowOptions) {
    this.isKept = isKept;
    this.solution = new Solution(libraryNames);
    this.solution.solver.readJson = readJson;
    this.parts = new GraphParts(this.solution.solver);
    this.read = this.reader = new SolverReader(this.solution.solver);
  }

  /** Earlier updates have left so much behind that a new `Flow` would take about half the memory. */
  get isWasteful(): boolean {
    const { waste, frames } = this.solution.solver;
    return waste.outweighsLiving(frames.length);
  }

  /** `work` must not wait. If it throws, this flow is of no more use. */
  during<T>(work: () => T): T {
    const outer = { ...now };
    Object.assign(now, { isRecording: this.isKept, commons: this.solution.solver.commons, seesMarks: false });
    try {
      return work();
    } finally {
      Object.assign(now, outer);
    }
  }

  /** `setupFiles` serve the tests, though their paths do not say so. `usesLibraries`: it imports a package that has rules. */
  setFiles(files: FileFacts[], setupFiles: ReadonlySet<string>, usesLibraries = true): void {
    this.solution.setFiles(files, setupFiles, usesLibraries);
  }

  /** Once, between the first `setFiles` and the first `solve`. */
  prepare<Prepared>(work: (flow: FlowBuilder) => Prepared): Prepared {
    const reading = this.isKept ? new Reading(undefined, false, () => (this.isOutdated = true)) : undefined;
    const prepared = readingAs(reading, () => work(new SolverBuilder(this.solution, this.reader)));
    if (reading) reading.stage = 'asleep';
    return prepared;
  }

  /** Returns the names of the tasks that ran. That of a file is its path. */
  solve(): string[] {
    const ran = this.solution.solve();
    this.reader.update();
    return ran;
  }

  /** Its edges have the marks that `read` has been given. */
  graph(): CloneGraph {
    return new CloneGraph(this.solution, this.parts);
  }
}
