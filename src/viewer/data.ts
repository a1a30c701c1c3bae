// What `view` embeds and the page reads. Both come from one build, so the format is free to change.
import type { BehaviourDiff } from '../model/behaviour-diff.ts';
import type { Authentication, EntryCategory, Evidence, OutcomeCategory, StrangerReach } from '../model/behaviour.ts';
import type { FindingCause } from '../model/finding-causes.ts';
import type { PathwayMark, StepType } from '../model/outcome-graph.ts';
import type { OutOfSight } from '../model/sight.ts';

/** An index into the `texts` of the same part. */
export type TextId = number;

/** An index into `joins`, or else one step: -1 is the first of `steps`, and -2 the second. */
export type TrailId = number;

/** Only `map` and `notes` are parsed when the page opens. */
export interface PageData {
  map: MapPart;
  notes: NotesPart;
  contracts: ContractsPart;
  findings: FindingsPart;
}

export interface MapPart {
  product: string;
  root: string;
  editor: string;
  generatedAt: string;
  findingCount: number;
  texts: string[];
  /** Other rows name a function by its position here. */
  functions: [file: TextId, name: TextId][];
  entries: PackedEntry[];
  outcomes: PackedOutcome[];
  steps: PackedStep[];
  /** Each is two trails in a row, both listed before it. So pathways share beginnings, middles and ends. */
  joins: { firsts: TrailId[]; seconds: TrailId[] };
  pathways: PackedPathway[];
}

export interface NotesPart {
  outOfSight: OutOfSight[];
  diff: Pick<BehaviourDiff, 'base' | 'changes' | 'warnings'> | undefined;
}

export interface PackedEntry {
  key: string;
  category: EntryCategory;
  label: string;
  trigger: TextId;
  authentication: Authentication;
  evidence?: [kind: Evidence['kind'], file: TextId, line: number, text: TextId][];
  handler: number;
  file: TextId;
  line: number;
  middleware: TextId[];
  reads: TextId[];
  unmodelled: TextId[];
  unresolved: number;
}

export type PackedOutcome = [
  category: OutcomeCategory,
  target: TextId,
  operation: TextId,
  label: TextId,
  fn: number,
  line: number,
  isCascade: 0 | 1,
];
export type PackedStep = [type: StepType, fn: number, line: number, event: TextId, branches: number, verdict: TextId];
/** `trail` starts after the entry point's own step. `marks` has a bit for each of `MARKS`, and `stranger` indexes `REACHES`. */
export type PackedPathway = [entry: number, outcome: number, trail: TrailId, marks: number, stranger: number];

export const REACHES: readonly (StrangerReach | undefined)[] = [undefined, 'no', 'unsure', 'yes'];
export const MARKS: readonly PathwayMark[] = ['wide', 'guess', 'middleware', 'user_link', 'long'];

export interface PackedContract {
  line: number;
  in: TextId[];
  do: TextId;
  doSource: TextId;
  out: TextId;
  throws: TextId[];
}

export interface ContractsPart {
  texts: string[];
  /** In the order of `functions`. */
  rows: (PackedContract | null)[];
}

/** `entry` and `pathway` are -1 where the finding is about neither. */
export type PackedFinding = [
  key: string,
  label: TextId,
  observation: TextId,
  advice: TextId,
  fn: number,
  file: TextId,
  line: number,
  answered: 0 | 1,
  entry: number,
  pathway: number,
];

export interface FindingsPart {
  texts: string[];
  /** The most serious first. */
  groups: { cause: FindingCause; rows: PackedFinding[] }[];
}
