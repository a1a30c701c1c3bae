// The plain rows that scans emit and joins read. Nothing here knows the solver.
import { isDeepStrictEqual } from 'node:util';
import { Memos } from '../../flow/api.ts';
import type { Marking } from '../../flow/api.ts';
import type {
  Access,
  Authentication,
  Connection,
  Effect,
  Entry,
  EntryCategory,
  Middleware,
  Pin,
} from '../../model/behaviour.ts';
import { cached } from '../../model/collections.ts';
import { harmlessLabel, withoutUrlSecrets } from '../../model/redaction.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Task, Verdict } from '../families/access/task.ts';
import type { Project } from './project.ts';
import { RowStore } from './row-store.ts';
import { printable } from './targets.ts';

export type { Project };

export interface RowKind<Row> {
  name: string;
  /** Never set. It ties the kind to the type of its rows. */
  row?: Row;
}

export function rowKind<Row>(name: string): RowKind<Row> {
  return { name };
}

/** The project's code that a library runs, with its frames by number. */
export interface HandlerRow {
  symbol: SymbolId;
  clones: number[];
}

export interface EffectRow extends Effect {
  /** Which of its function's calls makes it, where its rule says. One line may hold several. */
  call?: number;
}

/** A call that hands functions to a library only registers them. */
export type RegistrationRow = Marking;

export const ENTRIES = rowKind<Entry>('entries');
export const EFFECTS = rowKind<EffectRow>('effects');
export const REGISTRATIONS = rowKind<RegistrationRow>('registrations');
/** A library runs `listeners` after the frame `clone`. Unlike those of a message, they need not lead to an outcome. */
export const LINKS = rowKind<Connection>('links');
export const PINS = rowKind<Pin>('pins');
export const CONVENTIONAL = rowKind<SymbolId>('conventional');
export const WARNINGS = rowKind<string>('warnings');

export interface EntryDescription {
  category: EntryCategory;
  label: string;
  trigger?: string | undefined;
  authentication?: Authentication | undefined;
  access?: Access | undefined;
  middleware?: Middleware[];
  needsOutcome?: boolean | undefined;
  line: number;
  rule: string;
}

/** What scans and joins leave for one another. It lasts as long as the solved program does. */
export class Findings {
  readonly project: Project;
  readonly store = new RowStore();
  readonly derived = new Memos<unknown, unknown>((old, fresh) => (isDeepStrictEqual(old, fresh) ? old : fresh));
  readonly kept = new Map<unknown, unknown>();

  constructor(project: Project) {
    this.project = project;
  }
}

/** What both a scan and a join can do. */
export abstract class Emitter {
  readonly project: Project;
  protected readonly findings: Findings;

  constructor(findings: Findings) {
    this.findings = findings;
    this.project = findings.project;
  }

  /** Something outside the compiled code finds the symbol by its name, and uses it. The first reason given stands. */
  pin(symbol: SymbolId, reason: string): void {
    this.emit(PINS, { symbol, reason, isUsed: true });
  }

  /** Nothing may change the row afterwards: it is kept for later links. */
  abstract emit<Row>(kind: RowKind<Row>, row: NoInfer<Row>): void;

  /** A framework uses it by convention. */
  keep(symbol: SymbolId): void {
    this.emit(CONVENTIONAL, symbol);
  }

  warn(text: string): void {
    this.emit(WARNINGS, text);
  }

  /** The same object from one link to the next, to hold memos and inputs. `make` is the key, so it must be a named function. */
  kept<T>(make: () => T): T {
    return cached(this.findings.kept, make, make) as T;
  }

  /** What `make` gives for this project, computed once. `make` is the key, so it must be a named function. */
  derived<T>(make: (project: Project) => T): T {
    const { derived, project } = this.findings;
    return derived.get(make, () => make(project)) as T;
  }
}

export class Join extends Emitter {
  /** Follows a request without credentials through a route. */
  readonly judge: (task: Task) => Verdict;

  constructor(findings: Findings, judge: (task: Task) => Verdict) {
    super(findings);
    this.judge = judge;
  }

  /**
   * Runs `work` as a memo, which may also read, emit and remove rows. While nothing that it read has changed, its rows
   * and its result are used again. `key` names it from one link to the next, and stands for all that it captures.
   */
  step<T>(key: unknown, work: () => T): T {
    return this.findings.store.step(key, work);
  }

  rows<Row>({ name }: RowKind<Row>): readonly Row[] {
    return this.findings.store.rows(name) as Row[];
  }

  emit<Row>({ name }: RowKind<Row>, row: NoInfer<Row>): void {
    this.findings.store.add(name, row);
  }

  remove<Row>(kind: RowKind<Row>, isRemoved: (row: Row) => boolean): void {
    const left = this.rows(kind).filter((row) => !isRemoved(row));
    this.findings.store.replace(kind.name, left);
  }

  addEntry(entry: EntryDescription & { file: string; handler: HandlerRow }): void {
    this.emit(ENTRIES, entryRow(entry, entry.file, entry.handler));
  }
}

export function entryRow(entry: EntryDescription, file: string, { symbol, clones }: HandlerRow): Entry {
  const { line, category, trigger, authentication = 'unknown', middleware = [], needsOutcome, rule } = entry;
  const label = harmlessLabel(category, printable(entry.label));
  return {
    category,
    label,
    trigger: trigger === undefined ? label : withoutUrlSecrets(printable(trigger)),
    authentication,
    ...(entry.access && { access: entry.access }),
    file,
    line,
    symbol,
    handlers: [...new Set(clones)],
    middleware,
    needsOutcome: needsOutcome ?? category !== 'public_export',
    rule,
  };
}
