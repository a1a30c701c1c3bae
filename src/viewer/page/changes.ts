// Lays a behaviour diff over the atlas. What only the base has is made up from the diff, and kept apart from the rest.
import type { DiffEntry, DiffOutcome } from '../../model/behaviour-diff.ts';
import { cached, groupBy } from '../../model/collections.ts';
import { fileOfId, nameOfId } from '../../model/symbols.ts';
import { tableKey } from '../../model/table-names.ts';
import { MARKS } from '../data.ts';
import type { Atlas, Entry, EntryChange, Fn, Pathway, PathwayChange, Step } from './atlas.ts';

export function markChanges(atlas: Atlas): void {
  const changes = atlas.notes.diff?.changes.filter((change) => 'entry' in change) ?? [];
  if (changes.length === 0) return;
  const marker = new Marker(atlas);
  for (const change of changes) marker.mark(change);
}

class Marker {
  readonly #atlas: Atlas;
  readonly #entries: Map<string, Entry[]>;
  readonly #functions: Map<string, Fn>;
  readonly #routes: Map<Fn, Entry>;

  constructor(atlas: Atlas) {
    this.#atlas = atlas;
    this.#entries = groupBy(atlas.entries, identityOf);
    this.#functions = new Map(atlas.functions.map((fn) => [`${fn.file}::${fn.name}`, fn]));
    this.#routes = new Map(atlas.entries.flatMap((entry) => (entry.evidence ? [[entry.handler, entry]] : [])));
  }

  mark(change: EntryChange): void {
    const [outcomes, how] = outcomesOf(change);
    const entry = this.#entryOf(change, outcomes);
    if (entry.changes.push(change) === 1) this.#atlas.changed.push(entry);
    for (const outcome of outcomes) {
      const own = how === 'lost' ? [] : entry.pathways.filter((pathway) => leadsTo(pathway, outcome, how));
      for (const pathway of own) pathway.change = how;
      // The map may have cut a pathway short, as past a request.
      if (own.length === 0) this.#addPathway(entry, outcome, how);
    }
  }

  /** Several buttons on one line may share a label. The outcome's path tells which one it is. */
  #entryOf({ kind, entry }: EntryChange, [outcome]: DiffOutcome[]): Entry {
    const handler = this.#function(outcome?.through[0] ?? `${entry.file}::`);
    const identity = kind === 'entry_removed' ? `removed ${identityOf(entry)}` : identityOf(entry);
    const known = cached(this.#entries, identity, () => []);
    const found = known.find((it) => it.handler === handler) ?? known[0];
    if (found) return found;
    const made: Entry = {
      ...entry,
      key: identity,
      evidence: entry.category === 'http_route' || entry.category === 'webhook_receiver' ? [] : undefined,
      handler,
      middleware: [],
      reads: [],
      unmodelled: [],
      unresolved: 0,
      pathways: [],
      pathwaysOfDiff: [],
      changes: [],
    };
    known.push(made);
    return made;
  }

  #addPathway(entry: Entry, from: DiffOutcome, change: PathwayChange): void {
    const { category, operation, label, file, line, through, doubts, stranger } = from;
    const target = this.#atlas.targetOf(category, from.target);
    const functions = through.map((id) => this.#function(id));
    const steps = functions.flatMap((fn, position) => this.#stepsInto(fn, functions[position - 1], entry));
    const pathway: Pathway = {
      entry,
      outcome: {
        target,
        operation,
        label,
        file,
        line,
        fn: functions.at(-1) ?? entry.handler,
        isCascade: 'cascadeFrom' in from,
      },
      trail: steps,
      stepCount: steps.length,
      fanOutCount: 0,
      request: steps.find(({ type }) => type === 'request'),
      marks: doubts.length > 0 ? 1 << MARKS.indexOf('guess') : 0,
      stranger,
      change,
    };
    entry.pathwaysOfDiff.push(pathway);
    target.pathwaysOfDiff.push(pathway);
  }

  /** A step from elsewhere into a route's handler is a request. */
  #stepsInto(fn: Fn, previous: Fn | undefined, entry: Entry): Step[] {
    const step: Step = { type: 'logic', fn, line: 1, event: '', branches: 0, verdict: '' };
    const route = this.#routes.get(fn);
    if (!route || !previous || entry.evidence) return [step];
    return [{ ...step, type: 'request', fn: previous, event: route.label, verdict: route.authentication }, step];
  }

  #function(id: string): Fn {
    return cached(this.#functions, id, () => ({ position: -1, file: fileOfId(id), name: nameOfId(id) }));
  }
}

function identityOf({ category, label, file, line }: DiffEntry): string {
  return `${category}:${label}@${file}:${line}`;
}

function outcomesOf(change: EntryChange): [DiffOutcome[], PathwayChange] {
  if ('outcomes' in change) return [change.outcomes, change.kind === 'entry_added' ? 'gained' : 'lost'];
  if ('exposed' in change) return [change.exposed, 'exposed'];
  if (!('outcome' in change)) return [[], 'gained'];
  const how = ({ outcome_gained: 'gained', outcome_lost: 'lost', outcome_exposed: 'exposed' } as const)[change.kind];
  return [[change.outcome], how];
}

/** A gain is of a kind of outcome, wherever it is. What is exposed is one place. */
function leadsTo({ outcome }: Pathway, other: DiffOutcome, how: PathwayChange): boolean {
  const { target, operation, file, line } = outcome;
  if (operation !== other.operation || (how === 'exposed' && (file !== other.file || line !== other.line)))
    return false;
  const key = `${other.category}:${other.target}`;
  return other.category === 'data_mutation' ? tableKey(target.key) === tableKey(key) : target.key === key;
}
