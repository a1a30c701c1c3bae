import type { Solver } from '../../flow/core/solver.ts';
import type { LibraryRules, Path } from '../../model/rules.ts';
import type { Feedback } from './feedback.ts';
import type { Recognition } from './recognition.ts';

/** A built-in library: rows, and code for what rows cannot say. It is used only if the project imports one of its packages. */
export interface Library extends LibraryRules {
  /** Use it even if nothing imports its packages, as for a framework that goes by file names. */
  always?: boolean;
  /** The calls on its clients, where code and not rows gives their effects. Any that no rule matches is unmodelled. */
  clients?: Path[];
  /** Runs before solving, to add flow that the library causes. */
  prepare?(solver: Solver, feedback: Feedback): void;
  /** Runs after solving and after every library's rows, before routes are assembled and channels joined. */
  recognise?(cx: Recognition): void;
  /** Runs last, when every other entry point is known. */
  conclude?(cx: Recognition): void;
}
