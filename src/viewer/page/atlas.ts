// The packed data as objects that point at each other.
import type { FindingCause } from '../../model/finding-causes.ts';
import type { BehaviourChange } from '../../model/behaviour-diff.ts';
import type { Authentication, EntryCategory, Evidence, OutcomeCategory, StrangerReach } from '../../model/behaviour.ts';
import { cached } from '../../model/collections.ts';
import type { PathwayMark, Place, StepType } from '../../model/outcome-graph.ts';
import { MARKS, type PackedEntry, type PackedOutcome, type PageData, REACHES, type TrailId } from '../data.ts';
import { at } from './lists.ts';
import { OUTCOME_NAMES } from './terms.ts';

export type EntryChange = Extract<BehaviourChange, { entry: unknown }>;
export type PathwayChange = 'gained' | 'lost' | 'exposed';

export interface Fn {
  /** -1 for one that only the diff names. */
  position: number;
  file: string;
  name: string;
}

export interface Entry extends Place {
  key: string;
  category: EntryCategory;
  label: string;
  trigger: string;
  authentication: Authentication;
  /** Only if it takes requests. */
  evidence: Evidence[] | undefined;
  handler: Fn;
  middleware: string[];
  reads: string[];
  unmodelled: string[];
  unresolved: number;
  pathways: Pathway[];
  /** Those that only the diff has, such as the lost ones. They are drawn, but never counted. */
  pathwaysOfDiff: Pathway[];
  changes: EntryChange[];
}

/** Every outcome of one category with one table, queue, host or the like. A table that is only read has none. */
export interface Target {
  key: string;
  category: OutcomeCategory;
  label: string;
  outcomes: Outcome[];
  pathways: Pathway[];
  pathwaysOfDiff: Pathway[];
}

export interface Outcome extends Place {
  target: Target;
  operation: string;
  label: string;
  fn: Fn;
  isCascade: boolean;
}

export interface Step {
  type: StepType;
  fn: Fn;
  line: number;
  event: string;
  branches: number;
  /** For a request, that of its route. */
  verdict: string;
}

export interface Pathway {
  entry: Entry;
  outcome: Outcome;
  /** A pathway of the diff has its steps spelled out. */
  trail: TrailId | Step[];
  /** How many steps `stepsOf` gives, and how many of those are fan-outs. Rank by these: `stepsOf` goes along them all. */
  stepCount: number;
  fanOutCount: number;
  /** Its first request to one of the project's routes. */
  request: Step | undefined;
  marks: number;
  stranger: StrangerReach | undefined;
  change?: PathwayChange;
}

export interface Contract {
  line: number;
  in: string[];
  do: string;
  doSource: string;
  out: string;
  throws: string[];
}

export interface Finding extends Place {
  kind: FindingCause;
  key: string;
  label: string;
  observation: string;
  advice: string;
  fn: Fn;
  answered: boolean;
  entry: Entry | undefined;
  pathway: Pathway | undefined;
}

export class Atlas {
  readonly map = readPart('map');
  readonly notes = readPart('notes');
  readonly entries: Entry[];
  /** The entry points that the diff names, removed ones too, the most serious first. */
  readonly changed: Entry[] = [];
  readonly targets = new Map<string, Target>();
  readonly pathways: Pathway[];
  readonly functions: Fn[];
  readonly #steps: Step[];
  #contracts: PageData['contracts'] | undefined;
  #findings: Finding[] | undefined;

  constructor() {
    const { map } = this;
    this.functions = map.functions.map(([file, name], position) => ({
      position,
      file: this.#text(file),
      name: this.#text(name),
    }));
    this.#steps = map.steps.map(([type, fn, line, event, branches, verdict]) => ({
      type,
      fn: at(this.functions, fn),
      line,
      event: this.#text(event),
      branches,
      verdict: this.#text(verdict),
    }));
    this.entries = map.entries.map((entry) => this.#toEntry(entry));
    const outcomes = map.outcomes.map((outcome) => this.#addOutcome(outcome));
    const stepCountOf = this.#counter(() => true);
    const fanOutCountOf = this.#counter(({ type }) => type === 'fan_out');
    for (const { reads } of this.entries) for (const table of reads) this.targetOf('data_mutation', table);
    const requestOf = this.#requestFinder();
    this.pathways = map.pathways.map(([entry, outcome, trail, marks, stranger]) => ({
      entry: at(this.entries, entry),
      outcome: at(outcomes, outcome),
      trail,
      stepCount: stepCountOf(trail),
      fanOutCount: fanOutCountOf(trail),
      request: requestOf(trail),
      marks,
      stranger: REACHES[stranger],
    }));
    for (const pathway of this.pathways) {
      pathway.entry.pathways.push(pathway);
      pathway.outcome.target.pathways.push(pathway);
    }
  }

  /** Those after the entry point. */
  stepsOf(pathway: Pathway): Step[] {
    if (Array.isArray(pathway.trail)) return pathway.trail;
    const { firsts, seconds } = this.map.joins;
    const found: Step[] = [];
    const pending = [pathway.trail];
    for (let trail = pending.pop(); trail !== undefined; trail = pending.pop()) {
      if (trail < 0) found.push(at(this.#steps, -trail - 1));
      else pending.push(at(firsts, trail), at(seconds, trail));
    }
    return found.reverse();
  }

  /** Makes it if need be. */
  targetOf(category: OutcomeCategory, name: string): Target {
    const key = `${category}:${name}`;
    const label = name || OUTCOME_NAMES[category].unnamed;
    return cached(this.targets, key, () => ({ key, category, label, outcomes: [], pathways: [], pathwaysOfDiff: [] }));
  }

  /** Top-level code has none. */
  contractOf(fn: Fn): Contract | undefined {
    const { rows, texts } = (this.#contracts ??= readPart('contracts'));
    const row = rows[fn.position];
    if (!row) return undefined;
    const text = (id: number): string => at(texts, id);
    return {
      line: row.line,
      in: row.in.map(text),
      do: text(row.do),
      doSource: text(row.doSource),
      out: text(row.out),
      throws: row.throws.map(text),
    };
  }

  get findings(): Finding[] {
    return (this.#findings ??= this.#readFindings());
  }

  /** Tells how many steps of a trail pass a test. */
  #counter(isCounted: (step: Step) => boolean): (trail: TrailId) => number {
    const { firsts, seconds } = this.map.joins;
    const counts: number[] = [];
    const countOf = (trail: TrailId): number =>
      trail < 0 ? Number(isCounted(at(this.#steps, -trail - 1))) : at(counts, trail);
    firsts.forEach((first, join) => counts.push(countOf(first) + countOf(at(seconds, join))));
    return countOf;
  }

  #requestFinder(): (trail: TrailId) => Step | undefined {
    const { firsts, seconds } = this.map.joins;
    const requests: (Step | undefined)[] = [];
    const requestOf = (trail: TrailId): Step | undefined => {
      const step = trail < 0 ? at(this.#steps, -trail - 1) : requests[trail];
      return step?.type === 'request' ? step : undefined;
    };
    firsts.forEach((first, join) => requests.push(requestOf(first) ?? requestOf(at(seconds, join))));
    return requestOf;
  }

  #readFindings(): Finding[] {
    const { groups, texts } = readPart('findings');
    return groups.flatMap(({ cause: kind, rows }) =>
      rows.map(([key, label, observation, advice, fn, file, line, answered, entry, pathway]) => ({
        kind,
        key,
        label: at(texts, label),
        observation: at(texts, observation),
        advice: at(texts, advice),
        fn: at(this.functions, fn),
        file: at(texts, file),
        line,
        answered: answered === 1,
        entry: this.entries[entry],
        pathway: this.pathways[pathway],
      })),
    );
  }

  #text(id: number): string {
    return at(this.map.texts, id);
  }

  #toEntry(entry: PackedEntry): Entry {
    const texts = (ids: number[]): string[] => ids.map((id) => this.#text(id));
    return {
      ...entry,
      trigger: this.#text(entry.trigger),
      evidence: entry.evidence?.map(([kind, file, line, text]) => ({
        kind,
        file: this.#text(file),
        line,
        text: this.#text(text),
      })),
      handler: at(this.functions, entry.handler),
      file: this.#text(entry.file),
      middleware: texts(entry.middleware),
      reads: texts(entry.reads),
      unmodelled: texts(entry.unmodelled),
      pathways: [],
      pathwaysOfDiff: [],
      changes: [],
    };
  }

  #addOutcome([category, name, operation, label, position, line, cascade]: PackedOutcome): Outcome {
    const target = this.targetOf(category, this.#text(name));
    const fn = at(this.functions, position);
    const outcome = {
      target,
      operation: this.#text(operation),
      label: this.#text(label),
      fn,
      file: fn.file,
      line,
      isCascade: cascade === 1,
    };
    target.outcomes.push(outcome);
    return outcome;
  }
}

export function hasMark(pathway: Pathway, mark: PathwayMark): boolean {
  return (pathway.marks & (1 << MARKS.indexOf(mark))) !== 0;
}

export function isDoubtful(pathway: Pathway): boolean {
  return hasMark(pathway, 'wide') || hasMark(pathway, 'guess');
}

/** The entry point's own code surely does it: no middleware, listener, route or cascade does it for it. */
export function isDirect({ marks, fanOutCount, request, outcome }: Pathway): boolean {
  return marks === 0 && fanOutCount === 0 && !request && !outcome.isCascade;
}

function readPart<Name extends keyof PageData>(name: Name): PageData[Name] {
  return JSON.parse(document.getElementById(`data-${name}`)?.textContent ?? '') as PageData[Name];
}
