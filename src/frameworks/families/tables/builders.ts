// `builders` rows. A scan emits a row for each call of a query, and chains.ts joins them, since one file may start a
// query that another finishes.
import type { LibraryCall } from '../../../flow/api.ts';
import type { Text } from '../../../model/rules.ts';
import type { BuilderRule, BuilderStep } from '../../../model/table-rules.ts';
import { memberName } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Reading } from '../../engine/sources.ts';
import { placeOf } from './effects.ts';
import type { UseRow } from './effects.ts';
import { actionAt, entitiesAt } from './entities.ts';
import type { TableScan } from './entities.ts';

export interface Builder {
  id: string;
  rule: BuilderRule;
  steps: Map<string, BuilderStep>;
}

export interface StepRow extends Omit<UseRow, 'table' | 'operation' | 'relation'> {
  id: string;
  /** The calls whose results it is called on. */
  after: string[];
  /** The calls that hand it the query in a callback. */
  inside: string[];
  /** Only for a call that opens a query: its tables, should no step name one. */
  opens?: string[] | undefined;
  tables: string[];
  reads: string[];
  relations: string[];
  defines: string[];
  operation?: BuilderStep['operation'];
  upserts?: boolean | undefined;
  prepares?: boolean | undefined;
}

export const STEPS = rowKind<StepRow>('tables/steps');

/** How a call belongs to a query. */
interface Link {
  builder: Builder;
  opening?: Match[];
  after: LibraryCall[];
  inside: LibraryCall[];
}

export function toBuilder(rule: BuilderRule, id: string): Builder {
  const steps = Object.entries(rule.steps).flatMap(([names, step]) =>
    names.split(/\s+/).map((name) => [name === '()' ? '' : name, step] as const),
  );
  return { id, rule, steps: new Map(steps) };
}

export class StepScan {
  private readonly scan: TableScan;
  private readonly builders: Builder[];
  private readonly links = new Map<LibraryCall, Link | undefined>();

  constructor(scan: TableScan, builders: Builder[]) {
    this.scan = scan;
    this.builders = builders;
  }

  run(): void {
    for (const call of this.scan.file.libraryCalls) {
      const link = this.linkOf(call);
      if (!link) continue;
      this.scan.file.markMatched(call);
      this.scan.file.emit(STEPS, this.rowOf(call, link));
    }
  }

  private linkOf(call: LibraryCall): Link | undefined {
    if (this.links.has(call)) return this.links.get(call);
    // A query can come from itself, as in `query = query.where()`.
    this.links.set(call, undefined);
    const link = this.opening(call) ?? this.continuing(call);
    this.links.set(call, link);
    return link;
  }

  private opening(call: LibraryCall): Link | undefined {
    const { file, orm } = this.scan;
    for (const builder of this.builders) {
      const opening = file.matchesAt(call, orm.name, builder.rule.call, builder.rule);
      if (opening.length > 0) return { builder, opening, after: [], inside: [] };
    }
    return undefined;
  }

  private continuing(call: LibraryCall): Link | undefined {
    const owners = this.scan.file.flow
      .callees(call)
      .flatMap(({ path }) => (path.kind === 'member' ? [path.of.path] : []));
    const after = owners.flatMap((path) => (path.kind === 'result' ? path.call : []));
    const givers = owners.flatMap((path) => (path.kind === 'parameter' && path.position === 0 ? path.call : []));
    const passing = (how: BuilderStep['passes']): LibraryCall[] =>
      givers.filter((giver) => this.stepOf(giver, this.linkOf(giver)).passes === how);
    const [inside, apart] = [passing('same'), passing('new')];
    const builder = [...after, ...inside, ...apart].map((other) => this.linkOf(other)).find(Boolean)?.builder;
    return builder && { builder, after, inside, ...(apart.length > 0 && { opening: [] }) };
  }

  private nameOf(call: LibraryCall, link: Link | undefined): string {
    const [match] = link?.opening ?? [];
    return (match ? match.member : this.scan.file.flow.callees(call).map(memberName).find(Boolean)) ?? '';
  }

  private stepOf(call: LibraryCall, link: Link | undefined): BuilderStep {
    return link?.builder.steps.get(this.nameOf(call, link)) ?? {};
  }

  private rowOf(call: LibraryCall, link: Link): StepRow {
    const { scan } = this;
    const { file, orm } = scan;
    const { builder, opening } = link;
    const step = this.stepOf(call, link);
    const plain = { call, member: this.nameOf(call, link) };
    const readings: Reading[] = opening?.length ? opening : [plain];
    const names = (text: Text | undefined): string[] =>
      readings.flatMap((at) => entitiesAt(scan, at, text)).map(({ name }) => name);
    const defaults = opening?.flatMap((match) => {
      const found = entitiesAt(scan, match, builder.rule.table);
      return (orm.entities?.(file, match, found) ?? found).map(({ name }) => name);
    });
    return {
      ...placeOf(call),
      ...actionAt(scan, opening?.[0] ?? plain, step),
      id: file.idOf(call),
      rule: builder.id,
      after: link.after.map((other) => file.idOf(other)),
      inside: link.inside.map((other) => file.idOf(other)),
      opens: defaults,
      tables: names(step.table).map(bareName),
      reads: names(step.reads).map(bareName),
      relations: names(step.relation),
      defines: names(step.defines).map((name) => name.replace(/\(.*/s, '')),
      operation: step.operation,
      upserts: step.upserts,
      prepares: step.prepares,
      soft: step.soft,
    };
  }
}

/** `users` for `public.users as u`. */
function bareName(table: string): string {
  return table.replace(/\s+as\s.*/is, '').replace(/.*\./s, '');
}
