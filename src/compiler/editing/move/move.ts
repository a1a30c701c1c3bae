// What is known about the move of a declaration before its edits are worked out.
import type { Problem } from '../../../model/edits.ts';
import type { JsxFactory } from '../../../workspace/jsx-settings.ts';
import type { LiveFile, ProjectState } from '../state.ts';
import type { Cargo } from './cargo.ts';

export interface Move {
  state: ProjectState;
  cargo: Cargo;
  to: LiveFile;
  importers: string[];
  factories: JsxFactory[];
  /** Why the old file has to go on offering the names, if something out of sight says so. */
  offered: Problem | undefined;
  /** Importers that have to go on asking the old file, each with the reason. */
  pinned: Map<string, Problem>;
  oldActs: boolean;
  /** Whether the old file has to load the new one, even if it takes nothing from it. */
  loadsBack: boolean;
}

export interface Route {
  from: string;
  /** By the name that the old module gave out: the new module's, and the declaration's own. */
  names: Map<string, { exported: string; local: string; isType: boolean }>;
  isCommonJs: boolean;
  /** Whether the old module does something when it loads, so that a load of it may not simply be swapped. */
  acts: boolean;
}
