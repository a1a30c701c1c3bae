import { runnableParts } from '../graph/lookup.ts';
import { type Access, type Authentication, ENTRY_CATEGORIES, type OutcomeCategory } from '../model/behaviour.ts';
import { addTo, compareText, groupBy } from '../model/collections.ts';
import type { EntryPoint, FinalOutcome, UserKnowledge } from '../model/outcome-graph.ts';
import { harmlessCode, withoutUrlSecrets } from '../model/redaction.ts';
import { fileOfId, nameOfId, type SymbolId } from '../model/symbols.ts';
import type { NamedTable } from '../model/table-names.ts';
import type { StoredConnection, StoredEffect, StoredEntry, StoredRequest } from '../store/behaviour-reader.ts';
import type { CloneId } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { keyMaker, runningId } from './names.ts';

export const NO_KNOWLEDGE: UserKnowledge = { links: [], triggers: [], answered: new Set() };

export interface CataloguedEntry {
  point: EntryPoint;
  handlers: CloneId[];
  middleware: CloneId[];
  /** The clones of each middleware in order, and last the handlers. */
  steps: CloneId[][];
  /** Only if it takes requests. */
  access: Access | undefined;
  needsOutcome: boolean;
  isListed: boolean;
}

/** One place that publishes to one list of listeners, its clones merged. */
export interface FanOut {
  key: string;
  event: string;
  kind: string;
  symbol: SymbolId;
  line: number;
  rule: string;
  /** One for each branch. */
  listeners: SymbolId[];
}

/** Entry points, outcomes and fan-outs under their ids and keys, which do not depend on what is asked. */
export class Catalogue {
  readonly store: Store;
  readonly knowledge: UserKnowledge;
  readonly entries: CataloguedEntry[];
  /** By key, in the order of their ids. */
  readonly outcomes = new Map<string, FinalOutcome>();
  readonly fanOuts = new Map<string, FanOut>();
  readonly outcomesAt = new Map<CloneId, FinalOutcome[]>();
  readonly readsAt = new Map<CloneId, string[]>();
  /** The names of each table that is read or written, by its target. */
  readonly tables = new Map<string, NamedTable>();
  readonly fanOutsAt = new Map<CloneId, { fanOut: FanOut; listeners: CloneId[]; unselected: boolean }[]>();
  readonly requests: StoredRequest[];
  readonly requestsAt: Map<CloneId, StoredRequest[]>;
  #verdicts: Map<string, Authentication> | undefined;

  constructor(store: Store, knowledge: UserKnowledge = NO_KNOWLEDGE) {
    this.store = store;
    this.knowledge = knowledge;
    this.entries = catalogueEntries(store, knowledge);
    this.#addEffects(store.behaviour.effects());
    this.#addConnections(store.behaviour.connections());
    this.requests = store.behaviour.requests().sort(compareSites);
    this.requestsAt = groupBy(this.requests, ({ clone }) => clone);
  }

  /** The verdict of the route that a request at this place goes to. Two packages may each have a route of one label. */
  verdictOf(symbol: SymbolId, line: number, route: string): Authentication {
    return (this.#verdicts ??= this.#requestVerdicts()).get(`${symbol} ${line} ${route}`) ?? 'unknown';
  }

  #requestVerdicts(): Map<string, Authentication> {
    const routes = groupBy(this.entries, ({ point, handlers }) => `${point.label} ${handlers.join()}`);
    const verdicts = new Map<string, Authentication>();
    for (const { symbol, line, route, handlers } of this.requests) {
      const key = `${symbol} ${line} ${route}`;
      for (const { point } of routes.get(`${route} ${handlers.join()}`) ?? []) {
        const other = verdicts.get(key) ?? point.authentication;
        verdicts.set(key, other === point.authentication ? other : 'unknown');
      }
    }
    return verdicts;
  }

  #addEffects(effects: StoredEffect[]): void {
    const unique = keyMaker();
    const merged = new Map<string, FinalOutcome>();
    for (const effect of effects.sort(compareEffects)) {
      const { category, target, operation, symbol, line, clone, callee, rule, cascadeFrom } = effect;
      if (category.startsWith('data_')) this.tables.set(target, effect);
      if (category === 'data_read') {
        if (target !== '') addTo(this.readsAt, clone, target);
        continue;
      }
      const stem = `${category}:${target}:${operation}${cascadeFrom ? ':cascade' : ''}@${symbol}`;
      const outcome = merged.get(`${line} ${stem}`) ?? {
        id: runningId('FO', merged.size),
        key: unique(stem),
        category,
        label:
          outcomeLabel(category, operation, target, callee) + (cascadeFrom ? ` (cascade from ${cascadeFrom})` : ''),
        symbol: nameOfId(symbol),
        file: fileOfId(symbol),
        line,
        table_or_target: target,
        operation,
        index_symbol_id: symbol,
        rule,
        ...(cascadeFrom && { cascade_from: cascadeFrom }),
      };
      merged.set(`${line} ${stem}`, outcome);
      this.outcomes.set(outcome.key, outcome);
      if (!this.outcomesAt.get(clone)?.includes(outcome)) addTo(this.outcomesAt, clone, outcome);
    }
  }

  #addConnections(connections: StoredConnection[]): void {
    const unique = keyMaker();
    const merged = new Map<string, FanOut>();
    const symbols = new Map<CloneId, SymbolId>();
    const symbolOf = (clone: CloneId): SymbolId => {
      const symbol = symbols.get(clone) ?? this.store.graph.clone(clone).symbol;
      symbols.set(clone, symbol);
      return symbol;
    };
    const heard = connections.filter(({ listeners }) => listeners.length > 0);
    for (const { kind, name, symbol, line, rule, clone, listeners, unselected = false } of heard.sort(compareSites)) {
      const stem = `${kind}:${name}@${symbol}`;
      const heardBy = listeners.map(symbolOf);
      const identity = [line, stem, ...heardBy].join('\0');
      const fanOut = merged.get(identity) ?? {
        key: unique(stem),
        event: name || kind,
        kind,
        symbol,
        line,
        rule,
        listeners: heardBy,
      };
      merged.set(identity, fanOut);
      this.fanOuts.set(fanOut.key, fanOut);
      addTo(this.fanOutsAt, clone, { fanOut, listeners, unselected });
    }
  }
}

/** Much less work than a whole `Catalogue`. */
export function catalogueEntries(store: Store, { triggers }: UserKnowledge = NO_KNOWLEDGE): CataloguedEntry[] {
  const entries = [...store.behaviour.entries(), ...triggers.flatMap((trigger) => triggeredEntry(store, trigger))];
  const unique = keyMaker();
  return entries.sort(compareEntries).map((entry, index) => {
    const {
      category,
      label,
      symbol,
      file,
      line,
      trigger,
      authentication,
      rule,
      handlers,
      needsOutcome,
      isListed = false,
    } = entry;
    const point: EntryPoint = {
      id: runningId('EP', index),
      // A route is the same route whatever handles it. Labels such as `click` need their handler to tell them apart.
      key: unique(isRoute(entry) ? `${category}:${label}` : `${category}:${label}@${symbol}`),
      category,
      label,
      symbol: nameOfId(symbol),
      file,
      line,
      trigger,
      authentication,
      index_symbol_id: symbol,
      rule,
      middleware: entry.middleware.map(({ name }) => name),
    };
    const before = entry.middleware.map(({ clones }) => clones);
    const steps = [...before, handlers];
    return { point, handlers, needsOutcome, isListed, middleware: before.flat(), steps, access: accessOf(entry) };
  });
}

/** Of a route that was not followed, a stranger may reach everything. */
function accessOf(entry: StoredEntry): Access | undefined {
  const { access, middleware } = entry;
  if (!access) {
    const unfollowed = {
      evidence: [],
      entered: middleware.length + 1,
      surelyEntered: 0,
      followed: [],
      closed: [],
      unsure: [],
    };
    return isRoute(entry) ? unfollowed : undefined;
  }
  const evidence = access.evidence.map((it) => ({ ...it, text: withoutUrlSecrets(harmlessCode(it.text)) }));
  return { ...access, evidence };
}

export function isRoute({ category }: Pick<EntryPoint, 'category'>): boolean {
  return category === 'http_route' || category === 'webhook_receiver';
}

/** The clones that run when a symbol is called outside tests. None if it does not exist. */
export function clonesToRun({ graph }: Store, id: SymbolId): CloneId[] {
  const symbol = graph.symbol(id);
  const clones = symbol ? runnableParts(graph, symbol).flatMap((part) => graph.clonesOf(part)) : [];
  return clones.filter(({ forTests }) => !forTests).map((clone) => clone.id);
}

function triggeredEntry(store: Store, trigger: UserKnowledge['triggers'][number]): StoredEntry[] {
  const { symbol, label, category = 'message_consumer' } = trigger;
  const found = store.graph.symbol(symbol);
  if (!found) return [];
  const place = { symbol, file: found.file, line: found.startLine };
  const runs = { handlers: clonesToRun(store, symbol), middleware: [], needsOutcome: category !== 'public_export' };
  return [
    {
      category,
      label,
      trigger: label,
      authentication: 'unknown',
      rule: 'user/trigger',
      isListed: true,
      ...place,
      ...runs,
    },
  ];
}

function outcomeLabel(category: OutcomeCategory, operation: string, target: string, callee: string): string {
  if (category === 'data_mutation') return `${operation} ${target || '(unknown table)'}`.trim();
  return target === '' ? callee : `${operation || callee} ${target}`;
}

function compareEntries(a: StoredEntry, b: StoredEntry): number {
  return (
    ENTRY_CATEGORIES.indexOf(a.category) - ENTRY_CATEGORIES.indexOf(b.category) ||
    compareText(a.file, b.file) ||
    a.line - b.line ||
    compareText(a.label, b.label) ||
    compareText(a.symbol, b.symbol)
  );
}

function compareSites(a: { symbol: SymbolId; line: number }, b: { symbol: SymbolId; line: number }): number {
  if (a.symbol === b.symbol) return a.line - b.line;
  return compareText(fileOfId(a.symbol), fileOfId(b.symbol)) || a.line - b.line || compareText(a.symbol, b.symbol);
}

function compareEffects(a: StoredEffect, b: StoredEffect): number {
  return (
    compareSites(a, b) ||
    compareText(a.category, b.category) ||
    compareText(a.target, b.target) ||
    compareText(a.operation, b.operation)
  );
}
