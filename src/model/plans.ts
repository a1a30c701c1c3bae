// The agent's plans, and what each of its phases returns.
import type { EditOperation, Inspection, Problem, Transaction } from './edits.ts';
import type { OutOfSight } from './sight.ts';
import type { CodeSymbol, SymbolId } from './symbols.ts';

export type Phase = 'observe' | 'constrain' | 'plan' | 'mutate' | 'verify' | 'commit';

export type PlanStep = EditOperation;

/** Outcomes that an entry point is meant to gain or lose. `*` stands for any text. */
export interface OutcomeChange {
  entry: string;
  gains?: string[];
  loses?: string[];
}

/** What schema/plan.schema.json describes. */
export interface Plan {
  summary?: string;
  steps: PlanStep[];
  outcomeChanges?: OutcomeChange[];
  /** The SHA-256 that each of these files must still have. */
  expects?: Record<string, string>;
}

export type Intent =
  | { kind: 'callers' | 'callees' | 'find'; symbol: string }
  | { kind: 'all'; of: 'functions' | 'classes' }
  | { kind: 'search'; words: string }
  | { kind: 'rename'; symbol: string; to: string }
  | { kind: 'delete'; symbol: string }
  /** A move, an inlining, an extraction, a new signature, or the deletion of a file. */
  | { kind: 'refactor'; step: PlanStep }
  | { kind: 'remove_unused' }
  /** A change that only a model can plan. */
  | { kind: 'free_form'; task: string }
  | { kind: 'given_plan' };

export interface Observation {
  intent: Intent;
  /** The answer to a question, or what a change is about. */
  symbols: CodeSymbol[];
  /** The calls that were asked about, or the uses of `symbols`. */
  references: { from: SymbolId; to: SymbolId; file: string; line: number }[];
  /** Of the functions that a change is about. */
  controlFlow: { id: SymbolId; complexity: number }[];
  /** Calls that could not be followed, and may belong in the answer. */
  unresolved: Problem[];
  /** What the answer may lack. */
  outOfSight: OutOfSight[];
}

export interface Check {
  name: string;
  status: 'passed' | 'failed' | 'not_run';
  detail: string;
}

export interface CheckedPlan extends Plan {
  summary: string;
  /** What was left out of the plan, or overridden by `force`. Any other conflict is an error. */
  conflicts: Problem[];
  impact: { files: string[]; symbols: SymbolId[]; entryPoints: string[]; tests: string[] };
  rollback: { file: string; action: 'restore' | 'remove' }[];
  diff: string;
  inspections: Inspection[];
  /** The file that the plan was saved to. */
  savedTo?: string;
}

/** One field for each phase that ran. */
export interface AgentResult {
  status: 'answered' | 'unchanged' | 'planned' | 'applied';
  observe: Observation;
  /** The policies that the planned result keeps. */
  constrain?: { policies: string[] };
  plan?: CheckedPlan;
  mutate?: { files: string[] };
  verify?: { checks: Check[] };
  commit?: { transaction: Transaction; gitCommit?: string };
}

export interface AgentStatus {
  policies: string[];
  testCommand: string | null;
  /** Newest first. */
  transactions: Transaction[];
}
