import type { Declaration } from './chains.ts';
import type { Picked } from './picks.ts';
import type { OutOfSight } from './sight.ts';
import type { CodeSymbol, SymbolId } from './symbols.ts';
import type { TermReport } from './terms.ts';

export type GapType =
  | 'missing_do_annotation'
  | 'unresolved_call'
  | 'missing_dependency'
  | 'contract_mismatch'
  | 'implicit_state';

/** Something that a reader of the chain would lack or be misled by. */
export interface Gap {
  type: GapType;
  nodeId: SymbolId;
  description: string;
  severity: 'error' | 'warning';
  /** Functions outside the chain that would explain it. */
  explainedBy?: SymbolId[];
}

export interface Review {
  gaps: Gap[];
  /** No gap is an error. */
  isComplete: boolean;
}

export type Revision =
  | { action: 'expand_scope'; gap: Gap; add: SymbolId }
  | { action: 'annotate'; gap: Gap }
  | { action: 'manual_review'; gap: Gap };

export interface RevisionLimits {
  maxIterations: number;
  maxExpansionsPerIteration: number;
  maxExpansions: number;
}

export interface ContextFunction extends CodeSymbol {
  in: string;
  do: string;
  /** `doc` for the doc comment, `static` for a description made from the code's facts, else the provider's name. */
  doSource: string;
  out: string;
  /** What its own code does to the world, such as `writes orders (INSERT)`. */
  effects?: string[];
  reason: string;
  /** Ids of the functions in this context that it runs. */
  calls: SymbolId[];
  /** Those of `calls` that are not certain, and why. */
  uncertainCalls?: Record<SymbolId, 'guess' | 'wide' | 'saturated'>;
  /** To save room, `in` has no types, `out` is only a known type, and the Markdown leaves out `do`. */
  isBrief?: boolean;
  /** Only where the function is shown whole. */
  source?: string;
  /** Part of a function too large to show. */
  excerpt?: string;
}

/** What `build-context` answers. */
export interface WorkingContext {
  operation: string;
  entryPoint: { name: string; file: string; signature: string; description: string } | null;
  /** Callers before callees. */
  chain: ContextFunction[];
  /** Types, constants and state that the shown functions use. */
  declarations: Declaration[];
  /** Only where symbols were picked. `chain` then holds just those. */
  picked?: Picked;
  /** Names that the project lacks, and the lines that hold a term and are not in the source above. */
  search?: TermReport;
  gaps: Gap[];
  /** What the analysis does not follow, and may run the functions whose code is shown. */
  outOfSight?: (OutOfSight & { nodeId: SymbolId })[];
  /** Call sites in `chain` whose target is unknown. */
  unresolvedCalls: number;
  /** Functions that belong here but are left out: how many, and the names of the first few. */
  cut: { count: number; names: string[] };
  /** No gap is an error. */
  isComplete: boolean;
  /** In tokens of four characters. */
  budget: number;
  /** The length of the Markdown, in characters. */
  contextSize: number;
}
