// A library that has rows about tables, and may have code for what those cannot say.
import type { Cell, Holder, Value } from '../../../flow/api.ts';
import type { TableRules } from '../../../model/table-rules.ts';
import type { Match } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Library } from '../../engine/library.ts';
import type { Model, Models } from './models.ts';

/** What a query is about. */
export interface Entity {
  name: string;
  value?: Value;
  /** The alternative of the row's `table` that gave it. */
  source?: string;
}

export interface HookOccasion {
  event: string;
  model: Model;
  /** What the method was called on or with. */
  given: Value;
  row: Cell;
  options: Cell | undefined;
}

export interface Orm<State = unknown> extends Omit<Library<State>, 'prepare' | 'scan'>, TableRules {
  /** Runs before solving, to declare models. What it returns is handed to `scanMore`. */
  declare?(feedback: Feedback, models: Models): State;
  scanMore?(file: FileScan, state: State): void;
  /** How the library calls the hooks that `declare` adds. They are followed while solving, so each gets its row. */
  hookCall?(occasion: HookOccasion): { receiver: Holder | undefined; args: (Cell | undefined)[] };
  /** Corrects what a row's `table` gave. */
  entities?(file: FileScan, match: Match, found: Entity[]): Entity[];
}
