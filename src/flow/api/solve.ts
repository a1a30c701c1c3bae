import type { LinkedGraph } from '../../model/edges.ts';
import type { FileFacts } from '../../model/facts.ts';
import { Program } from '../core/program.ts';
import type { LibraryNames } from '../core/program.ts';
import { collectGraph } from '../results/graph.ts';
import { solve } from '../solve.ts';
import type { FlowBuilder } from './builder.ts';
import type { FlowReader } from './reader.ts';
import { SolverBuilder } from './solver-builder.ts';
import { SolverReader } from './solver-reader.ts';

export interface FlowOptions<Prepared> {
  /** They serve the tests, though their paths do not say so. */
  setupFiles: ReadonlySet<string>;
  libraryNames: LibraryNames;
  /** The text of the JSON file that `from` imports as `specifier`, where it is known. */
  readJson: (from: string, specifier: string) => string | undefined;
  /** Runs before solving, and again if solving has to start anew. */
  prepare: (flow: FlowBuilder) => Prepared;
}

export interface SolvedFlow<Prepared> {
  flow: FlowReader;
  /** What `prepare` returned for the attempt that finished. */
  prepared: Prepared;
  /** Reads the edges off, with the notes that `flow` has been given by then. */
  graph: () => Omit<LinkedGraph, 'behaviour'>;
}

export function solveFlow<Prepared>(files: FileFacts[], options: FlowOptions<Prepared>): SolvedFlow<Prepared> {
  const solution = solve(new Program(files, options.setupFiles, options.libraryNames), (solver) => {
    solver.readJson = options.readJson;
    return options.prepare(new SolverBuilder(solver));
  });
  const { solver, prepared } = solution;
  return { flow: new SolverReader(solver), prepared, graph: () => collectGraph(solution, files) };
}
