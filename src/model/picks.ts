import type { SymbolId } from './symbols.ts';

export type Relation =
  | 'caller'
  | 'template'
  | 'counterpart'
  | 'implementation'
  | 'declaration'
  | 'twin'
  | 'namesake'
  | 'callee'
  | 'neighbour'
  | 'type'
  | 'test';

/** A place that may have to change with a pick. `file:line` picks it in turn. */
export interface Companion {
  relation: Relation;
  /** The id of the pick. */
  of: SymbolId;
  /** Absent where the place is in no symbol, as in a template. */
  id?: SymbolId;
  name?: string;
  file: string;
  line: number;
  /** The line that uses the pick, a contract, or the title of a test. */
  text?: string;
  /** Further lines of it that use the pick. */
  otherLines?: number[];
  /** The use is matched by name alone. */
  isUncertain?: boolean;
}

/** What is known of a pick besides its source, which is in the context's `chain`. */
export interface ShownPick {
  id: SymbolId;
  /** Where the source starts: at the doc comment, or at the call that registers a handler. */
  firstLine: number;
  lastLine: number;
  /** The names that it takes from other modules. */
  imports: { from: string; names: string[]; line: number }[];
  /** The labels of the nearest routes that run it. */
  routes: string[];
  /** Such as `writes orders (INSERT)`. */
  tables: string[];
  /** How many uses, implementations and routes are not listed. */
  unlisted: Partial<Record<Relation | 'route', number>>;
}

export type MissedPick =
  | { pick: string; problem: 'unknown' | 'ambiguous'; choices: string[] }
  | { pick: string; problem: 'too_large'; /** The budget that would hold it too. */ needs: number };

/** The answer to `pick`. */
export interface Picked {
  shown: ShownPick[];
  missed: MissedPick[];
  companions: Companion[];
  /** Files that past commits often changed with those of the picks, and that no companion is in. */
  changedWith: string[];
}
