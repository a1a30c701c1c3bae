// How the behaviour of the working tree differs from that of a commit.
import type { Authentication, EntryCategory, Evidence, OutcomeCategory, StrangerReach } from './behaviour.ts';
import type { OutOfSight } from './sight.ts';
import type { SymbolId, SymbolKind } from './symbols.ts';

/** In the order in which they are reported. */
export const CHANGE_KINDS = [
  'not_judged',
  'authentication_dropped',
  'outcome_exposed',
  'authentication_added',
  'request_unrouted',
  'entry_added',
  'entry_removed',
  'outcome_gained',
  'outcome_lost',
  'middleware_changed',
  'contract_changed',
  'newly_unused',
] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];

/**
 * Why a change may not be real. `wide`, `guess`: every path crosses such an edge. `unresolved`: the side without the
 * outcome has a call of its own that could not be followed. `unknown`: one side's target or authentication is not known.
 */
export type ChangeDoubt = 'wide' | 'guess' | 'unresolved' | 'unknown';

/** Whatever is gone has its place in the base. Everything else has its place in the working tree. */
export interface DiffPlace {
  file: string;
  line: number;
}

export interface DiffEntry extends DiffPlace {
  category: EntryCategory;
  label: string;
  trigger: string;
  authentication: Authentication;
}

export interface DiffOutcome extends DiffPlace {
  category: OutcomeCategory;
  /** Empty if it is not known. */
  target: string;
  operation: string;
  label: string;
  /** Only for a cascade: the table whose write causes it. */
  cascadeFrom?: string;
  /** The surest and shortest path, from the handler or middleware to the function that holds the outcome. */
  through: SymbolId[];
  doubts: ChangeDoubt[];
  /** Where the entry point takes requests: whether one without credentials reaches it. */
  stranger?: StrangerReach;
}

export interface DiffSymbol extends DiffPlace {
  id: SymbolId;
  name: string;
  kind: SymbolKind;
}

/** With only `after` the part is new, and with only `before` it is gone. */
export interface ContractDifference {
  part: 'parameter' | 'field' | 'order' | 'returns' | 'async' | 'throws' | 'type';
  before?: string;
  after?: string;
}

export type BehaviourChange =
  | { kind: 'entry_added' | 'entry_removed'; entry: DiffEntry; outcomes: DiffOutcome[] }
  /** An outcome is exposed if it was behind a check, and a stranger now reaches it. */
  | { kind: 'outcome_gained' | 'outcome_lost' | 'outcome_exposed'; entry: DiffEntry; outcome: DiffOutcome }
  | {
      kind: 'authentication_added' | 'authentication_dropped';
      entry: DiffEntry;
      before: Authentication;
      doubts: ChangeDoubt[];
      evidence: Evidence[];
      /** Its places are those of the base. */
      evidenceBefore: Evidence[];
      /** What was behind the check that was dropped. */
      exposed: DiffOutcome[];
    }
  | { kind: 'middleware_changed'; entry: DiffEntry; added: string[]; removed: string[] }
  | { kind: 'contract_changed'; symbol: DiffSymbol; differences: ContractDifference[] }
  /** The symbol's line is that of the request. `route` answered it in the base. */
  | { kind: 'request_unrouted'; symbol: DiffSymbol; request: string; route?: string }
  /** `routes` are unknown on both sides, for another reason. The symbol is then the first one's handler. */
  | { kind: 'not_judged'; symbol: DiffSymbol; why: OutOfSight; routes?: string[] }
  | { kind: 'newly_unused'; symbol: DiffSymbol; isNew: boolean };

export interface DiffBase {
  /** As given, or the default branch. */
  ref: string;
  /** Null before the first commit, when everything is new. */
  commit: string | null;
  /** The commit is where HEAD left `ref`. */
  isMergeBase: boolean;
}

/** Functions, and variables outside functions. Tests are left out, and so are formatting and comments. */
export interface CodeChanges {
  edited: DiffSymbol[];
  added: DiffSymbol[];
  removed: DiffSymbol[];
  /** Moved or renamed, and otherwise the same. */
  moved: (DiffSymbol & { from: SymbolId })[];
}

/** What an edit changes for the entry points: their outcomes, authentication and middleware. */
export interface EditBehaviour {
  /** How many were compared. */
  entries: number;
  /** Empty for a refactoring. */
  changes: BehaviourChange[];
}

export interface BehaviourDiff {
  base: DiffBase;
  /** Empty for a refactoring. */
  changes: BehaviourChange[];
  code: CodeChanges;
  /** The entry points and test files that can run edited or added code. */
  affected: { entries: DiffEntry[]; tests: string[] };
  /** Only if a check was asked for. `failures` index `changes`. */
  check?: { failOn: string[]; failures: number[] };
  /** What limits this comparison, such as a file that only one side could parse. */
  warnings: string[];
}
