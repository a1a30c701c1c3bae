// The rules that a planned change has to keep.
import type { Plan } from './plans.ts';
import type { SymbolId } from './symbols.ts';

export interface CommandPolicy {
  name: string;
  /** A shell line, run in a copy of the project that holds the change. */
  command: string;
  timeoutSeconds?: number;
}

/** As the settings file has them. The three switches are on unless set to false. */
export interface PolicySettings {
  noNewAny?: boolean;
  testsPreserved?: boolean;
  outcomesPreserved?: boolean;
  maxComplexity?: number;
  custom?: CommandPolicy[];
}

/** What a plan would do. Nothing has been written. */
export interface PlannedChange {
  plan: Plan;
  /** Sorted by path. `before` is null for a new file. One that is deleted or moved away `isRemoved`, with an empty `after`. */
  files: { path: string; before: string | null; after: string; isRemoved?: true }[];
  /** Old id to new. */
  renamed: Record<SymbolId, SymbolId>;
  deleted: SymbolId[];
}

export interface Objection {
  message: string;
  file?: string;
  line?: number;
}

/** A rule of the caller's own. The change goes ahead only if `check` returns an empty list. */
export interface Policy {
  name: string;
  check(change: PlannedChange): Objection[] | Promise<Objection[]>;
}

export interface Violation extends Objection {
  policy: string;
}
