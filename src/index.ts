export { ChainMap, type OpenOptions } from './chain-map.ts';
export { anthropicProvider } from './annotate/anthropic-provider.ts';
export { formatCandidates } from './context/candidates-text.ts';
export { fileCWAStore } from './context/cwa/file-store.ts';
export { staticProvider } from './annotate/static-provider.ts';
export { generateWorkingContext } from './context/generate.ts';
export { formatContextAsMarkdown } from './context/markdown.ts';
export { reviewChain } from './context/review.ts';
export { determineRevisions } from './context/revise.ts';
export { formatDiffAsSarif, formatUnusedAsSarif } from './facade/sarif.ts';
export {
  AgentError,
  AmbiguousSymbolError,
  AnnotationError,
  ChainMapError,
  DatabaseError,
  type ErrorCode,
  EditConflictError,
  GitError,
  NoControlFlowError,
  ParseError,
  PolicyViolationError,
  PathOverflowError,
  UnknownSymbolError,
  VerificationError,
} from './model/errors.ts';

export type { AnnotationProvider, ProviderOptions } from './annotate/provider.ts';
export type { Offer, OfferedFunction } from './context/candidates-text.ts';
export type { ModelChoice } from './context/choose/choose.ts';
export type { BuildContextOptions } from './context/pipeline.ts';
export type { PathQuery } from './facade/cfg.ts';
export type {
  BasicBlock,
  BlockEdge,
  ControlFlow,
  ControlFlowDominators,
  ControlFlowLoops,
  ControlFlowPaths,
  ControlFlowView,
  ControlPath,
  NaturalLoop,
} from './model/control-flow.ts';
export type { CandidatesOptions, ChainsOptions, TraceOptions } from './facade/context.ts';
export type { CallOptions, DepthOptions } from './facade/graph.ts';
export type { OutcomeOptions } from './facade/outcomes.ts';
export type { Stats } from './facade/runtime.ts';
export type { SearchOptions, SearchResults } from './facade/search.ts';
export type { IndexOptions } from './facade/shared-update.ts';
export type { WatchOptions } from './facade/watching.ts';
export type { LibrarySite, RelatedSymbol, Site, UnresolvedSite, WideSite } from './graph/answers.ts';
export type { OutOfSight } from './model/sight.ts';
export type { Callees, Callers } from './graph/calls.ts';
export type { Cycle, Cycles } from './graph/cycles.ts';
export type { SymbolDetails } from './graph/details.ts';
export type { DiagramFormat } from './graph/diagram.ts';
export type { GraphExport } from './graph/export.ts';
export type { FindQuery, FoundSymbols } from './graph/find.ts';
export type { References } from './graph/references.ts';
export type { ModelOptions } from './annotate/model-client.ts';
export type { CWAContent } from './context/cwa/entries.ts';
export type { CWAEntry, CWAStore } from './context/cwa/store.ts';
export type { AnnotateOptions } from './facade/annotate.ts';
export type { CWAContexts, CWASyncReport } from './facade/cwa.ts';
export type { Annotation, AnnotationReport, FunctionToAnnotate, TokenUsage } from './model/annotations.ts';
export type { ChangedFunction, Invalidation } from './model/changes.ts';
export type { Chain, ChainNode, Declaration, NamedChain } from './model/chains.ts';
export type { ContextFunction, Gap, GapType, Review, Revision, WorkingContext } from './model/context.ts';
export type { Companion, MissedPick, Picked, ShownPick } from './model/picks.ts';
export type { SearchHit } from './graph/search.ts';
export type { CallCounts, Edge, EdgeKind } from './model/edges.ts';
export type { IndexReport, SkippedFile } from './model/index-report.ts';
export type { Authentication, EntryCategory, Evidence, OutcomeCategory, StrangerReach } from './model/behaviour.ts';
export type {
  EntryPoint,
  FinalOutcome,
  Finding,
  OutcomeFilter,
  OutcomeGraph,
  Pathway,
  PathwayMark,
  PathwayStep,
  TracedEntryPoint,
  TraceReport,
} from './model/outcome-graph.ts';
export type { ProgressEvent, RunOptions } from './model/progress.ts';
export type { CodeSymbol, Contract, Parameter, SymbolContract, SymbolId, SymbolKind } from './model/symbols.ts';
export type { AbsentTerm, FileRole, FoldedHits, TermHit, TermLine, TermReport, TermSearch } from './model/terms.ts';
export type { AffectedSymbol, AffectedTestFile, Impact } from './analysis/impact.ts';
export type { UncertainSymbol, UnusedCode } from './analysis/unused/index.ts';
export type { UnusedOptions } from './facade/analysis.ts';
export type { QuestionOptions } from './facade/interview.ts';
export type { Answer, AnswerChoice, Question, Questions } from './model/interview.ts';
export type { EditPreview } from './edit/preview.ts';
export type { AppliedEdit, EditVerdict, PreviewOptions } from './facade/edit.ts';
export type { EditOperation, Inspection, Problem, Transaction } from './model/edits.ts';
export type { AgentOptions } from './facade/agent.ts';
export type {
  AgentResult,
  AgentStatus,
  Check,
  CheckedPlan,
  Observation,
  OutcomeChange,
  Phase,
  Plan,
  PlanStep,
} from './model/plans.ts';
export type { Objection, PlannedChange, Policy, Violation } from './model/policies.ts';
export type { DiffOptions } from './facade/diff.ts';
export type { MapPage, ViewOptions } from './facade/view.ts';
export type {
  BehaviourChange,
  BehaviourDiff,
  EditBehaviour,
  ChangeDoubt,
  ChangeKind,
  ContractDifference,
  DiffEntry,
  DiffOutcome,
  DiffPlace,
  DiffSymbol,
} from './model/behaviour-diff.ts';
