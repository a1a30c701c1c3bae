// The outcome graph as it is printed. Its fields are snake_case, as the tools that read such graphs expect.
// An `id` is a running number. A `key` holds no line number, so it survives edits.
import type { Authentication, EntryCategory, Evidence, OutcomeCategory, StrangerReach } from './behaviour.ts';
import type { UnresolvedCall } from './edges.ts';
import type { Explanation, FindingCause } from './finding-causes.ts';
import type { OutOfSight } from './sight.ts';
import type { SymbolId } from './symbols.ts';

/** What the user has said about the code. A link or trigger whose symbol no longer exists is ignored. */
export interface UserKnowledge {
  /** `from` makes `to` run, in a way that the analysis cannot see. */
  links: { from: SymbolId; to: SymbolId }[];
  /** Something outside the project runs `symbol`. Each becomes an entry point, by default a `message_consumer`. */
  triggers: { symbol: SymbolId; label: string; category?: EntryCategory }[];
  /** The keys of the findings that have an answer. */
  answered: ReadonlySet<string>;
}

export interface OutcomeFilter {
  /** An entry point's label, key or id. */
  entry?: string;
  /** A table, queue, host or the like. */
  target?: string;
  /** A category of entry points, or of outcomes. */
  category?: string;
  /** Only the routes with one of these verdicts. */
  auth?: Authentication | Authentication[];
  /** Only the pathways that a request without credentials can take, or may. */
  stranger?: boolean;
}

export interface Place {
  file: string;
  line: number;
}

export interface UnresolvedPlace extends Place {
  callee: string;
  reason: UnresolvedCall['reason'];
}

export interface EntryPoint extends Place {
  id: string;
  key: string;
  category: EntryCategory;
  label: string;
  symbol: string;
  trigger: string;
  authentication: Authentication;
  index_symbol_id: SymbolId;
  rule: string;
  /** In the order in which they run. */
  middleware: string[];
}

export interface TracedEntryPoint extends EntryPoint {
  /** The lines that `authentication` rests on, the most telling first. Only an entry point that takes requests has it. */
  evidence?: Evidence[];
  tables_read: string[];
  /** Packages that it calls and that have no rules, so it may do more than its pathways say. */
  unmodelled_packages: string[];
  /** The nearest 5. */
  unresolved_calls: UnresolvedPlace[];
  unresolved_call_count: number;
  /** It fans out so widely that it has one pathway for each outcome, and not for each branch too. */
  branches_merged: boolean;
  /** Past its requests, its pathways list only what each route does itself. Ask for the entry point to get them all. */
  requests_shortened?: true;
}

export interface FinalOutcome extends Place {
  id: string;
  key: string;
  category: OutcomeCategory;
  label: string;
  symbol: string;
  table_or_target: string;
  operation: string;
  index_symbol_id: SymbolId;
  rule: string;
  /** Only for a cascade: the table whose write causes it. */
  cascade_from?: string;
}

export type StepType = 'entry_point' | 'middleware' | 'logic' | 'fan_out' | 'listener' | 'request' | 'final_outcome';

/** `line` is where the entry point is registered, and in any other step where the function goes on to the next. */
export interface PathwayStep extends Place {
  symbol: string;
  type: StepType;
  /** For a fan-out or a listener, the event. For a request, the label of its route. */
  event?: string;
  /** For a request, the verdict of its route. */
  authentication?: Authentication;
}

/**
 * - `wide`, `guess`: it crosses such an edge, and no path without one exists.
 * - `middleware`: it starts in middleware, and the handler has no sure path of its own.
 * - `user_link`: it crosses a link that the user gave.
 * - `long`: it has more than 30 steps.
 */
export type PathwayMark = 'wide' | 'guess' | 'middleware' | 'user_link' | 'long';

export interface Pathway {
  id: string;
  entry_point: string;
  final_outcome: string;
  steps: PathwayStep[];
  /** `at_step` counts from 0, and `this_branch` from 1. */
  fan_outs: { event: string; at_step: number; branch_count: number; this_branch: number }[];
  /** One for each step. In a graph of over 5,000 pathways, only where a symbol first appears. */
  source_maps: { step: number; index_ref: SymbolId; helpers: SymbolId[] }[];
  marks: PathwayMark[];
  /** Where the entry point takes requests: whether one without credentials reaches the outcome, by this way or another. */
  stranger?: StrangerReach;
}

export interface FanOutPoint {
  key: string;
  event: string;
  kind: string;
  location: Place;
  branch_count: number;
  pathway_ids: string[];
  rule: string;
}

export interface InfrastructureSymbol extends Place {
  symbol: string;
  index_symbol_id: SymbolId;
  caller_count: number;
  /** The first 20 of the pathways with a step that it helps. */
  on_pathways: string[];
  pathway_count: number;
  classification: 'utility' | 'internal_helper' | 'dead_code';
}

export interface Finding extends Place {
  key: string;
  cause: FindingCause;
  symbol: string;
  index_symbol_id: SymbolId;
  observation: string;
  answered: boolean;
}

/** `id` is that of the entry point or outcome. */
export interface OpenQuestion extends Finding {
  id: string;
  label: string;
  question: string;
}

export interface GraphGap extends Finding {
  caller_count: number;
  likely_cause: string;
  /** Where the chain of calls starts, which is the gap itself. */
  origin: SymbolId;
}

/** The symbol is the listener that reaches no outcome. */
export interface IncompleteFanOut extends Finding {
  event: string;
  branch: number;
  branch_count: number;
}

/** The symbol sends it. `label` is what it asks for, such as `POST /api/orders/*`. */
export interface UnroutedRequest extends Finding {
  label: string;
}

/** `id` is that of the pathway. */
export interface LongPathway extends Finding {
  id: string;
  step_count: number;
}

export interface FindingGroup {
  cause: FindingCause;
  title: string;
  /** What to do about them. */
  advice: string;
  unanswered: number;
  /** Of its findings, in any of the lists. */
  keys: string[];
}

/** What is on no pathway for a reason that calls for no action. */
export interface ExplainedGroup {
  reason: Explanation;
  title: string;
  /** The ids of entry points that reach no outcome. */
  entry_points: string[];
  /** The ids of outcomes that no entry point reaches. */
  final_outcomes: string[];
  function_count: number;
}

export interface Coverage {
  symbols_on_pathways: number;
  symbols_as_infrastructure: number;
  symbols_unclassified: number;
  index_coverage_pct: number;
}

export interface Validation {
  entry_points_total: number;
  final_outcomes_total: number;
  pathways_total: number;
  infrastructure_symbols: number;
  orphan_entry_points: OpenQuestion[];
  unreachable_outcomes: OpenQuestion[];
  graph_gaps: GraphGap[];
  incomplete_fan_outs: IncompleteFanOut[];
  long_pathways: LongPathway[];
  unrouted_requests: UnroutedRequest[];
  /** The findings of all six lists by cause, the most serious first. */
  groups: FindingGroup[];
  explained: ExplainedGroup[];
  unanswered_findings: number;
  coverage: Coverage;
}

export type AnyFinding = OpenQuestion | GraphGap | IncompleteFanOut | LongPathway | UnroutedRequest;

export function allFindings(validation: Validation): AnyFinding[] {
  return [
    ...validation.unrouted_requests,
    ...validation.orphan_entry_points,
    ...validation.unreachable_outcomes,
    ...validation.graph_gaps,
    ...validation.incomplete_fan_outs,
    ...validation.long_pathways,
  ];
}

export interface UnmodelledPackage {
  package: string;
  entry_point_count: number;
  call_count: number;
  /** The first 5. */
  calls: (Place & { callee: string })[];
}

export interface OutcomeStatistics {
  entry_points: number;
  final_outcomes: number;
  pathways: number;
  fan_out_points: number;
  avg_pathway_length: number;
  max_pathway_length: number;
  infrastructure_symbols: number;
  dead_code_symbols: number;
  index_coverage_pct: number;
}

export interface OutcomeGraph {
  generated_at: string;
  repo: string;
  product: string;
  /** Where there is one, every list and figure covers only what it selects. */
  filter?: OutcomeFilter;
  /** With a target: the tables that it names, as `tables_read` spells them. */
  target_tables?: string[];
  /** With verdicts that leave out `unknown`: how many such routes the rest of the filter selects. */
  unknown_routes_left_out?: number;
  entry_points: TracedEntryPoint[];
  final_outcomes: FinalOutcome[];
  pathways: Pathway[];
  fan_out_points: FanOutPoint[];
  infrastructure: InfrastructureSymbol[];
  /** Of those that the entry points reach. */
  unmodelled_packages: UnmodelledPackage[];
  unresolved_calls: UnresolvedPlace[];
  /** What may hold entry points that were not found. It is left empty for one entry point. */
  out_of_sight: OutOfSight[];
  validation: Validation;
  statistics: OutcomeStatistics;
}

export interface EntryChange {
  key: string;
  label: string;
  change: 'added' | 'removed' | 'changed';
  /** Keys of outcomes. */
  outcomes_gained: string[];
  outcomes_lost: string[];
}

/** How a whole trace differs from the one before it. */
export interface TraceReport {
  /** Entry points whose pathways had to be traced. */
  traced: number;
  /** Entry points that reach nothing that was edited. */
  reused: number;
  /** Empty the first time. */
  changes: EntryChange[];
}
