// What runs the code that no pathway covers.
import { REGISTERS } from '../model/behaviour.ts';
import { addTo } from '../model/collections.ts';
import { STORY_OR_SUPPORT } from '../model/conventions.ts';
import { isMigrationFile } from '../model/migrations.ts';
import type { FinalOutcome } from '../model/outcome-graph.ts';
import { placedReason } from '../model/sight.ts';
import { isFunctionKind, moduleId, nameOfId, type SymbolId, type SymbolRecord } from '../model/symbols.ts';
import type { Usage } from '../usage/index.ts';
import { TOOL_CONFIG } from '../usage/packages.ts';
import { type Callers, isMentioned } from './callers.ts';
import type { Roles } from './roles.ts';
import type { Node, RunGraph, Runnable } from './run-graph.ts';

const SCRIPT = /^(?:(?:apps|packages)\/[^/]+\/)?(?:scripts?|bench(?:marks?)?)\/|(?:^|\/)(?:seed|migrate)\.\w+$/;
const PROVIDER_FACTORY = /\.useFactory(?:~\d+)?$/;

/** Where the chain of callers above a symbol starts. */
export interface Origin {
  symbol: SymbolId;
  /**
   * - `entry`: an entry point that has no outcome runs it.
   * - `unseen`: it is in use, but no rule says when it runs.
   * - `uncalled`: a method that is dead, unless a package calls it on an instance.
   */
  kind: 'start_up' | 'unseen' | 'entry' | 'script' | 'test' | 'uncalled' | 'dead';
  cause: string;
}

export interface Origins {
  /** Of the symbols that are neither on a route nor helpers. */
  symbols: Map<Runnable, Origin>;
  /** Of the outcomes that those symbols lead to, also in functions that pathways call with other arguments. */
  outcomes: Map<FinalOutcome, Origin>;
}

type Start = [Runnable, Omit<Origin, 'symbol'>];

/** What is in use comes first, so code is called dead only when nothing else explains it. */
export function findOrigins(graph: RunGraph, roles: Roles, callers: Callers, usage: Usage): Origins {
  const search = new OriginSearch(graph, roles, callers, usage);
  const own = graph.loadAll().filter(({ isTest }) => !isTest);
  const open = own.filter((runnable) => search.isOpen(runnable));
  const loaded = own.filter(({ kind }) => kind === 'module').map(whenLoaded);
  const uncalled = open
    .filter((it) => it.kind !== 'module' && search.isUncalled(it))
    .map((it) => search.whyUncalled(it));
  const reached = open.filter((it) => roles.reached.has(it)).map(fromIdleEntry);
  const roots = [...reached, ...loaded, ...uncalled];
  const ofKind = (kind: Origin['kind']): Start[] => roots.filter(([, origin]) => origin.kind === kind);

  search.spread(ofKind('entry'));
  search.spread(ofKind('start_up'));
  search.spread([...search.besidePathways(own), ...ofKind('unseen')]);
  for (const kind of ['script', 'test', 'uncalled', 'dead'] as const) search.spread(ofKind(kind));
  for (const runnable of open) {
    const cause = `${nameOfId(runnable.id)} is called only from a cycle that nothing in sight leads into.`;
    search.spread([[runnable, { kind: 'unseen', cause }]]);
  }
  return { symbols: search.origins, outcomes: originsOfOutcomes(graph, search.origins) };
}

export function isScript(file: string): boolean {
  return SCRIPT.test(file) || isMigrationFile(file) || TOOL_CONFIG.test(file) || STORY_OR_SUPPORT.test(file);
}

function whenLoaded(module: Runnable): Start {
  return [
    module,
    { kind: isScript(module.file) ? 'script' : 'start_up', cause: `It runs when ${module.file} is loaded.` },
  ];
}

function fromIdleEntry(runnable: Runnable): Start {
  return [runnable, { kind: 'entry', cause: 'Only entry points that have no outcome reach it.' }];
}

function originsOfOutcomes(graph: RunGraph, origins: Map<Runnable, Origin>): Map<FinalOutcome, Origin> {
  const found = new Map<FinalOutcome, Origin>();
  const seen = new Set<Node>();
  for (const [runnable, origin] of origins) {
    const queue = origin.kind === 'entry' ? [] : [...runnable.nodes];
    for (const node of queue) {
      if (seen.has(node)) continue;
      seen.add(node);
      for (const outcome of node.outcomes) if (!found.has(outcome)) found.set(outcome, origin);
      for (const { to } of graph.arcs(node))
        if ((origins.get(to.runnable)?.kind ?? 'entry') === 'entry') queue.push(to);
    }
  }
  return found;
}

class OriginSearch {
  readonly origins = new Map<Runnable, Origin>();
  readonly #graph: RunGraph;
  readonly #roles: Roles;
  readonly #callers: Callers;
  readonly #usage: Usage;
  readonly #callees = new Map<Runnable, Runnable[]>();
  /** The functions that nothing calls, under the function in which they are written. They live and die with it. */
  readonly #inner = new Map<Runnable, Runnable[]>();
  readonly #isInner = new Set<Runnable>();
  readonly #handed: Start[] = [];

  constructor(graph: RunGraph, roles: Roles, callers: Callers, usage: Usage) {
    this.#graph = graph;
    this.#roles = roles;
    this.#callers = callers;
    this.#usage = usage;
    for (const runnable of graph.loadAll()) {
      if (!this.isOpen(runnable)) continue;
      const outer = this.#functionAround(runnable);
      if (outer && !this.isUncalled(runnable) && this.isOpen(outer)) this.#addCallback(outer, runnable);
      else for (const caller of callers(runnable)) addTo(this.#callees, caller, runnable);
      if (!outer || !this.isUncalled(runnable)) continue;
      addTo(this.#inner, outer, runnable);
      this.#isInner.add(runnable);
    }
  }

  /** Nothing has explained it yet. */
  isOpen(runnable: Runnable): boolean {
    return !runnable.isTest && !this.#isExplained(runnable) && !this.origins.has(runnable);
  }

  /** Neither the application calls it, nor is it part of another function. */
  isUncalled(runnable: Runnable): boolean {
    return !this.#isInner.has(runnable) && this.#callers(runnable).every(({ isTest }) => isTest);
  }

  /** Gives each start's origin to all that it runs. What running code only hands over is an origin of its own. */
  spread(starts: Start[]): void {
    const queue: [Runnable, Origin][] = [];
    const add = (runnable: Runnable, origin: Origin): void => {
      if (!this.isOpen(runnable)) return;
      this.origins.set(runnable, origin);
      queue.push([runnable, origin]);
    };
    for (const [start, origin] of starts) add(start, { symbol: start.id, ...origin });
    for (const [caller, origin] of queue) {
      // What lies beyond an entry point's reach is not its doing.
      if (origin.kind === 'entry') continue;
      const handovers = origin.kind === 'start_up' ? this.#handovers(caller) : undefined;
      for (const callee of this.#runBy(caller)) {
        const cause = handovers?.get(callee);
        if (cause === undefined) add(callee, origin);
        else this.#handed.push([callee, { kind: 'unseen', cause }]);
      }
    }
  }

  /** What running code has handed over, and what the code on pathways runs where no pathway follows. */
  besidePathways(own: Runnable[]): Start[] {
    const explained = own.filter((it) => this.#roles.reached.has(it) || this.#roles.onRoutes.has(it));
    const beside = explained.flatMap((caller) => {
      const handovers = this.#handovers(caller);
      return this.#runBy(caller).map((callee): Start => {
        const cause =
          handovers.get(callee) ?? `${nameOfId(caller.id)} runs ${nameOfId(callee.id)} where no pathway goes.`;
        return [callee, { kind: 'unseen', cause }];
      });
    });
    return [...this.#handed, ...beside];
  }

  whyUncalled(runnable: Runnable): Start {
    const { id, file } = runnable;
    const { layout, triggers } = this.#usage;
    const name = nameOfId(id);
    const start = (kind: Origin['kind'], cause: string): Start => [runnable, { kind, cause }];
    const inUse = (kind: Origin['kind'], cause: string): Start => start(isScript(file) ? 'script' : kind, cause);
    const symbol = layout.store.graph.symbol(id);
    const owner = this.#parentOf(symbol);
    const made = symbol?.kind === 'constructor' ? owner : symbol?.kind === 'class' ? symbol : undefined;
    const isLoadedLazily = (it: SymbolRecord): boolean =>
      it.exported === true && layout.store.graph.edgesTo(moduleId(file), ['import']).some(({ via }) => via === 'lazy');
    const isValue = (it: SymbolRecord): boolean =>
      it.anonymous === true || it.inline === true || isLoadedLazily(it) || isMentioned(layout.store, it);
    if (made && (layout.conventional.has(made.id) || isValue(made)))
      return inUse('start_up', `A framework or a container constructs ${made.name}.`);
    if (PROVIDER_FACTORY.test(name)) return inUse('start_up', `A container calls ${name}.`);
    if (layout.conventional.has(id)) return inUse('unseen', `A framework or a tool runs ${name} by convention.`);
    const [hidden] = triggers.around([id]);
    if (hidden) return inUse('unseen', `Nothing in sight calls ${name} (${placedReason(hidden)}).`);
    if (this.#callers(runnable).length > 0) return start('test', `Only tests call ${name}.`);
    if ((owner?.kind !== 'class' && name.includes('.')) || (symbol && isValue(symbol)))
      return inUse('unseen', `${name} is used as a value, and nothing in sight calls it.`);
    const isMethod = !made && owner?.kind === 'class';
    return isMethod ? start('uncalled', `Nothing in sight calls ${name}.`) : start('dead', `Nothing calls ${name}.`);
  }

  /** A wrapper that pathways also use, such as one for transactions, runs it only for the function that it is written in. */
  #addCallback(outer: Runnable, callback: Runnable): void {
    const callers = this.#callers(callback).map((caller) => (this.#isExplained(caller) ? outer : caller));
    for (const caller of new Set(callers)) addTo(this.#callees, caller, callback);
  }

  #isExplained(runnable: Runnable): boolean {
    // A route that only a package handles has its file as its symbol.
    if (runnable.kind === 'module' && !this.#roles.reached.has(runnable)) return false;
    return this.#roles.onRoutes.has(runnable) || this.#roles.helpers.has(runnable);
  }

  #runBy(caller: Runnable): Runnable[] {
    return [...(this.#callees.get(caller) ?? []), ...(this.#inner.get(caller) ?? [])];
  }

  /** What the caller leaves for something else to run, and how. */
  #handovers(caller: Runnable): Map<Runnable, string> {
    const inner = this.#inner.get(caller) ?? [];
    const causes = new Map(inner.map((it) => [it, `Nothing in sight calls the callback ${nameOfId(it.id)}.`]));
    const edges = this.#callees.has(caller) ? caller.nodes.flatMap((it) => it.edges) : [];
    const takers = new Map(caller.unmodelled.map((it) => [it.line, it.package]));
    for (const [to, kind, line, via] of edges) {
      if (kind !== 'passed') continue;
      const { runnable } = this.#graph.node(to);
      const [at, name, taker] = [`${caller.file}:${line}`, nameOfId(runnable.id), takers.get(line)];
      if (via === REGISTERS) causes.set(runnable, `${at} registers ${name}, but no rule makes it an entry point.`);
      else if (taker) causes.set(runnable, `${at} hands ${name} to ${taker}, which has no rules.`);
    }
    return causes;
  }

  #functionAround({ id }: Runnable): Runnable | undefined {
    let symbol = this.#parentOf(this.#usage.layout.store.graph.symbol(id));
    while (symbol && !isFunctionKind(symbol.kind)) symbol = this.#parentOf(symbol);
    return symbol && this.#graph.runnable(symbol.id);
  }

  #parentOf(symbol: SymbolRecord | undefined): SymbolRecord | undefined {
    return symbol?.parent === undefined ? undefined : this.#usage.layout.store.graph.symbol(symbol.parent);
  }
}
