// Query builders, where one call of a chain names the table and another, before or after it, says what is done to it.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { addTo } from '../../../model/collections.ts';
import type { Text } from '../../../model/rules.ts';
import { memberName } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import type { Recognition } from '../../engine/recognition.ts';
import type { SqlOperation } from './sql.ts';
import { addTableUse, orUnknown } from './effects.ts';

export interface BuilderStep {
  /** The table that the query is about. */
  table?: Text;
  /** A table that is only read, as in a join. */
  reads?: Text;
  operation?: Exclude<SqlOperation, 'SELECT'>;
  /** It turns the insert before it into an upsert. */
  upserts?: (call: LibraryCall) => boolean;
}

export interface Builder {
  rule: string;
  /** By method name; `''` for a call of the value itself. */
  steps: Map<string, BuilderStep>;
  /** The tables of a chain in which no step names one. */
  defaultTables?: (start: Match) => string[];
  /** Names that are no tables, such as those that `WITH` defines. */
  hidden?: Set<string>;
  onWrite?: (call: LibraryCall, table: string, operation: SqlOperation) => void;
}

/** Each key is one or more method names, separated by spaces. */
export function builderSteps(steps: Record<string, BuilderStep>): Map<string, BuilderStep> {
  return new Map(
    Object.entries(steps).flatMap(([names, step]) => names.split(' ').map((name) => [name, step] as const)),
  );
}

export function readChains(cx: Recognition, builder: Builder, starts: Match[]): void {
  for (const start of starts) new Chain(cx, builder, start).report();
}

/** The first call of a query, and every call made on what it returned. */
class Chain {
  private readonly cx: Recognition;
  private readonly builder: Builder;
  private readonly start: Match;
  private readonly calls: LibraryCall[];

  constructor(cx: Recognition, builder: Builder, start: Match) {
    this.cx = cx;
    this.builder = builder;
    this.start = start;
    this.calls = this.from(start.call);
  }

  report(): void {
    const { cx, calls } = this;
    const writes = calls.filter((call) => this.stepOf(call).operation);
    for (const write of writes) this.reportWrite(write);
    for (const call of calls) for (const table of this.named(call, 'reads')) this.read(call, table);
    for (const [frame, first] of new Map(calls.toReversed().map((call) => [call.site.frame, call]))) {
      // A function that only starts a query for others to finish does not decide that it is a read.
      const own = calls.filter((call) => call.site.frame === frame);
      const isPassedOn = own.some((call) => followersOf(cx.solver, call).some(({ site }) => site.frame !== frame));
      const isWrite = writes.some((write) => this.from(write).some(({ site }) => site.frame === frame));
      if (isPassedOn || isWrite) continue;
      for (const table of this.tablesAround(first)) this.read(first, table);
    }
  }

  private reportWrite(write: LibraryCall): void {
    const written = this.stepOf(write).operation ?? 'UPDATE';
    const isUpsert = written === 'INSERT' && this.from(write).some((call) => this.stepOf(call).upserts?.(call));
    const operation = isUpsert ? 'UPSERT' : written;
    const own = this.named(write, 'table');
    for (const table of orUnknown(own.length > 0 ? own : this.tablesAround(write))) {
      addTableUse(this.cx, write, { table, operation }, this.builder.rule);
      this.builder.onWrite?.(write, table, operation);
    }
  }

  private read(call: LibraryCall, table: string): void {
    if (!this.builder.hidden?.has(table)) addTableUse(this.cx, call, { table, operation: 'SELECT' }, this.builder.rule);
  }

  private tablesAround(call: LibraryCall): string[] {
    const after = this.from(call);
    const related = this.calls.filter((other) => after.includes(other) || this.from(other).includes(call));
    const tables = related.flatMap((other) => this.named(other, 'table'));
    return tables.length > 0 ? tables : (this.builder.defaultTables?.(this.start) ?? []);
  }

  private named(call: LibraryCall, role: 'table' | 'reads'): string[] {
    const text = this.stepOf(call)[role];
    return text === undefined
      ? []
      : this.cx.read.texts(call === this.start.call ? this.start : { call }, text).map(bareName);
  }

  private stepOf(call: LibraryCall): BuilderStep {
    const name = call === this.start.call ? this.start.member : call.callees.map(memberName).find(Boolean);
    return this.builder.steps.get(name ?? '') ?? {};
  }

  /** `call` and all that follow it. */
  private from(call: LibraryCall): LibraryCall[] {
    const found = new Set([call]);
    for (const one of found) for (const next of followersOf(this.cx.solver, one)) found.add(next);
    return [...found];
  }
}

/** `users` for `public.users as u`. */
function bareName(table: string): string {
  return table.replace(/\s+as\s.*/is, '').replace(/.*\./s, '');
}

const followers = new WeakMap<Solver, Map<LibraryCall, LibraryCall[]>>();

/** The calls of methods of what `call` returned. */
function followersOf(s: Solver, call: LibraryCall): LibraryCall[] {
  let byCall = followers.get(s);
  if (!byCall) {
    followers.set(s, (byCall = new Map<LibraryCall, LibraryCall[]>()));
    for (const next of s.libraryCalls) {
      for (const { path } of next.site.frame.forTests ? [] : next.callees) {
        if (path.kind === 'member' && path.of.path.kind === 'result') addTo(byCall, path.of.path.call, next);
      }
    }
  }
  return byCall.get(call) ?? [];
}
