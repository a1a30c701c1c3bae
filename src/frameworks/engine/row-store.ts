// Keeps rows from one link to the next, so that a join whose rows are as they were does not run again.
import { Input, Inputs, isEqual, Memo } from '../../flow/api.ts';
import { addTo, cached, gather } from '../../model/collections.ts';

type List = readonly unknown[];
/** By the name of their kind. */
export type Rows = ReadonlyMap<string, List>;

const NO_ROWS: List = [];
/** How many rows in a row may have gone before the rest are no longer recognised. */
const MAX_GAP = 64;

/** `fresh`, with the objects of `old` for the rows that are equal. It is `old` itself if all are. */
export function reuseRows<Row>(old: readonly Row[], fresh: readonly Row[]): readonly Row[] {
  if (old === fresh) return old;
  const rows = [...fresh];
  let own: Set<Row> | undefined;
  const take = (at: number, from: number): void => {
    // Joins tell rows apart by identity, so one object never stands for two.
    if (rows[at] !== old[from] && !(own ??= new Set(fresh)).has(old[from] as Row)) rows[at] = old[from] as Row;
  };
  let [end, oldEnd] = [fresh.length, old.length];
  while (end > 0 && oldEnd > 0 && isEqual(fresh[end - 1], old[oldEnd - 1])) take(--end, --oldEnd);
  if (end === 0 && oldEnd === 0) return old;
  for (let at = 0, next = 0; at < end && next < oldEnd; at++) {
    const last = Math.min(oldEnd, next + MAX_GAP);
    let from = next;
    while (from < last && !isEqual(fresh[at], old[from])) from++;
    if (from === last) continue;
    take(at, from);
    next = from + 1;
  }
  return rows;
}

/** The same for each kind. */
export function reuseKinds(old: Rows, fresh: Rows): Rows {
  const merged = new Map([...fresh].map(([kind, rows]) => [kind, reuseRows(old.get(kind) ?? NO_ROWS, rows)]));
  return merged.size === old.size && [...merged].every(([kind, rows]) => old.get(kind) === rows) ? old : merged;
}

/** What a join has done to the rows that were there before it. */
class Draft {
  /** The whole list, for the kinds that it has read after changing them, or has removed from. */
  readonly whole = new Map<string, unknown[]>();
  readonly added = new Map<string, unknown[]>();
  private readonly before: (kind: string) => List;

  constructor(before: (kind: string) => List) {
    this.before = before;
  }

  rows(kind: string): List {
    const added = this.added.get(kind);
    if (added) this.replace(kind, this.before(kind).concat(added));
    return this.whole.get(kind) ?? this.before(kind);
  }

  add(kind: string, row: unknown): void {
    addTo(this.whole.has(kind) ? this.whole : this.added, kind, row);
  }

  replace(kind: string, rows: unknown[]): void {
    this.added.delete(kind);
    this.whole.set(kind, rows);
  }
}

interface Outcome {
  whole: Rows;
  added: Rows;
  value: unknown;
}

/** One join. It runs again only if the rows that it has read differ, or anything else that a memo would notice. */
class Step {
  /** Only while it runs. */
  draft: Draft | undefined = undefined;
  private readonly inputs = new Map<string, Input<List>>();
  private readonly runs = new Input(0);
  private readonly memo = new Memo(() => this.perform());
  private readonly appended = new Map<string, { before: List; added: List; after: List }>();
  private count = 0;
  private lists = new Map<string, List>();
  private work: (() => unknown) | undefined = undefined;
  private last: Outcome | undefined = undefined;

  /** Changes `lists` as the join does, and gives its result. */
  run(lists: Map<string, List>, work: () => unknown): unknown {
    [this.lists, this.work] = [lists, work];
    for (const [kind, input] of this.inputs) input.set(lists.get(kind) ?? NO_ROWS);
    const { whole, added, value } = this.memo.value;
    this.work = undefined;
    for (const [kind, rows] of whole) lists.set(kind, rows);
    for (const [kind, rows] of added) lists.set(kind, this.append(kind, lists.get(kind) ?? NO_ROWS, rows));
    return value;
  }

  rows(kind: string): List {
    const draft = this.draft as Draft;
    // A memo within the join that reads the join's own rows holds for this run only.
    if (draft.whole.has(kind) || draft.added.has(kind)) void this.runs.value;
    return draft.rows(kind);
  }

  private perform(): Outcome {
    this.runs.set(++this.count);
    const before = (kind: string): List =>
      cached(this.inputs, kind, () => new Input(this.lists.get(kind) ?? NO_ROWS)).value;
    const { whole, added } = (this.draft = new Draft(before));
    const value = this.work?.();
    this.draft = undefined;
    const { last } = this;
    if (!last) return (this.last = { whole, added, value });
    return (this.last = {
      whole: reuseKinds(last.whole, whole),
      added: reuseKinds(last.added, added),
      value: Array.isArray(value) && Array.isArray(last.value) ? reuseRows(last.value, value) : value,
    });
  }

  private append(kind: string, before: List, added: List): List {
    const known = this.appended.get(kind);
    if (known?.before === before && known.added === added) return known.after;
    const after = before.concat(added);
    this.appended.set(kind, { before, added, after });
    return after;
  }
}

export class RowStore {
  /** Changes with each link. */
  readonly link = new Input(0);
  private readonly scanned = new Inputs<string, List>();
  private readonly scannedLists = new Map<string, List>();
  private readonly steps = new Map<unknown, Step>();
  /** The rows so far in this link. */
  private lists = new Map<string, List>();
  /** What has been done outside any step since the last one. */
  private loose = this.draft();
  private current: Step | undefined = undefined;

  /** Starts a link's joins. `files` has the rows of each scan, which differ from the last link's only in `kinds`. */
  begin(files: readonly Rows[], kinds: Iterable<string>): void {
    const withRows = files.filter(({ size }) => size > 0);
    for (const kind of kinds) {
      const rows = gather(withRows, (file) => file.get(kind) ?? NO_ROWS);
      this.scanned.set(kind, rows);
      this.scannedLists.set(kind, rows);
    }
    this.lists = new Map(this.scannedLists);
    this.loose = this.draft();
    this.link.set(this.link.value + 1);
  }

  step<T>(key: unknown, work: () => T): T {
    if (this.current) throw new Error('A step cannot hold another.');
    for (const kind of [...this.loose.whole.keys(), ...this.loose.added.keys()])
      this.lists.set(kind, this.loose.rows(kind));
    this.loose = this.draft();
    const step = (this.current = cached(this.steps, key, () => new Step()));
    const value = step.run(this.lists, work) as T;
    this.current = undefined;
    return value;
  }

  rows(kind: string): List {
    if (!this.current?.draft) {
      void this.link.value;
      return this.loose.rows(kind);
    }
    // A memo that several steps share may be asked by one that comes before the step that made it.
    void this.scanned.get(kind);
    return this.current.rows(kind);
  }

  add(kind: string, row: unknown): void {
    (this.current?.draft ?? this.loose).add(kind, row);
  }

  replace(kind: string, rows: unknown[]): void {
    (this.current?.draft ?? this.loose).replace(kind, rows);
  }

  private draft(): Draft {
    return new Draft((kind) => this.lists.get(kind) ?? NO_ROWS);
  }
}
