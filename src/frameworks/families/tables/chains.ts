// Joins the steps of query builders into queries.
import { addTo } from '../../../model/collections.ts';
import { LINK_OPERATIONS } from '../../../model/table-rules.ts';
import type { StepRow } from './builders.ts';
import { libraryOf, orUnknown } from './effects.ts';
import type { Related, UseRow } from './effects.ts';

type Followers = Map<string, StepRow[]>;

export function usesOfChains(steps: readonly StepRow[]): UseRow[] {
  const [results, callbacks]: [Followers, Followers] = [new Map(), new Map()];
  for (const step of steps) {
    for (const id of step.after) addTo(results, id, step);
    for (const id of step.inside) addTo(callbacks, id, step);
  }
  const uses = steps.flatMap((step) => (step.opens ? new Chain(step, results, callbacks).uses() : []));
  // What `WITH` defines is no table, unless a query writes one of that name.
  const defined = new Set(steps.flatMap((step) => step.defines.map((name) => `${libraryOf(step)} ${name}`)));
  const written = new Set(uses.flatMap(({ table, operation }) => (operation === 'SELECT' ? [] : table)));
  return uses.filter((use) => written.has(use.table) || !defined.has(`${libraryOf(use)} ${use.table}`));
}

/** The first call of a query, and every call made on what it returned or passed on. */
class Chain {
  private readonly start: StepRow;
  private readonly results: Followers;
  private readonly callbacks: Followers;
  private readonly steps: StepRow[];

  constructor(start: StepRow, results: Followers, callbacks: Followers) {
    this.start = start;
    this.results = results;
    this.callbacks = callbacks;
    this.steps = this.from(start);
  }

  uses(): UseRow[] {
    const writes = this.steps.filter((step) => this.isWrite(step));
    const joined = this.steps.flatMap((step) =>
      step.reads.map((table): UseRow => ({ ...at(step), table, operation: 'SELECT' })),
    );
    return [...writes.flatMap((write) => this.written(write)), ...joined, ...this.read(writes)];
  }

  private isWrite(step: StepRow): boolean {
    if (!LINK_OPERATIONS.some((link) => link === step.operation)) return step.operation !== undefined;
    return this.around(step).some(({ relations }) => relations.length > 0);
  }

  private written(write: StepRow): UseRow[] {
    const { operation: own = 'UPDATE', nested, events, skipsOwnHooks, soft } = write;
    const operation = own === 'INSERT' && this.from(write).some(({ upserts }) => upserts) ? 'UPSERT' : own;
    const runs = this.from(write).flatMap(({ id, prepares }) => (prepares && this.results.get(id)) || []);
    const action = { operation, nested, events, skipsOwnHooks, soft };
    return (runs.length > 0 ? runs : [write]).flatMap((step) =>
      this.subjectsOf(write).map((subject) => ({ ...at(step), ...subject, ...action })),
    );
  }

  /** Once in each function that finishes the query without writing. One that only starts it does not decide. */
  private read(writes: StepRow[]): UseRow[] {
    const outer = this.from(this.start, false);
    if (writes.some((write) => !outer.includes(write))) return [];
    return [...new Map(outer.toReversed().map((step) => [step.clone, step]))].flatMap(([clone, first]) => {
      const own = outer.filter((step) => step.clone === clone);
      const isPassedOn = own.some(({ id }) => this.results.get(id)?.some((next) => next.clone !== clone));
      if (isPassedOn || writes.some((write) => this.from(write).some((step) => step.clone === clone))) return [];
      const include = merged(this.around(first).flatMap((step) => step.include ?? []));
      return this.subjectsOf(first).map((subject): UseRow => ({
        ...at(first),
        ...subject,
        operation: 'SELECT',
        include,
      }));
    });
  }

  private subjectsOf(step: StepRow): Pick<UseRow, 'table' | 'relation'>[] {
    const around = this.around(step);
    const named = step.operation && step.tables.length > 0 ? step.tables : around.flatMap(({ tables }) => tables);
    const relations = around.flatMap((other) => other.relations);
    return orUnknown(named.length > 0 ? named : (this.start.opens ?? [])).flatMap((table) =>
      relations.length > 0 ? relations.map((relation) => ({ table, relation })) : [{ table }],
    );
  }

  /** The steps before and after it, but not those of another query that shares its start. */
  private around(step: StepRow): StepRow[] {
    const after = this.from(step);
    return this.steps.filter((other) => after.includes(other) || this.from(other).includes(step));
  }

  /** `step` and all that follow it. */
  private from(step: StepRow, withCallbacks = true): StepRow[] {
    const found = new Set([step]);
    for (const { id } of found) {
      for (const next of this.results.get(id) ?? []) found.add(next);
      for (const next of (withCallbacks && this.callbacks.get(id)) || []) found.add(next);
    }
    return [...found];
  }
}

function at({ clone, line, callee, rule }: StepRow): Omit<UseRow, 'table' | 'operation'> {
  return { clone, line, callee, rule };
}

function merged(all: Related[]): Related {
  return { tables: all.flatMap(({ tables }) => tables), fields: all.flatMap(({ fields }) => fields) };
}
