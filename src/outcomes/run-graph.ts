import { REGISTERS, REQUEST_LINK } from '../model/behaviour.ts';
import { addTo } from '../model/collections.ts';
import { DatabaseError } from '../model/errors.ts';
import type { EntryPoint, FinalOutcome, UnresolvedPlace } from '../model/outcome-graph.ts';
import { fileOfId, type SymbolId, type SymbolKind } from '../model/symbols.ts';
import {
  allRunnables,
  cloneNumberOf,
  symbolKeyOf,
  runnableById,
  runnableOfClone,
  type RunnableRow,
} from '../store/behaviour-scans.ts';
import type { CloneId, PackedCloneEdge } from '../store/rows.ts';
import { type Catalogue, clonesToRun, type FanOut } from './catalogue.ts';

/** A symbol whose code can run. */
export interface Runnable {
  id: SymbolId;
  kind: SymbolKind;
  isTest: boolean;
  file: string;
  line: number;
  endLine: number;
  nodes: Node[];
  unresolved: UnresolvedPlace[];
  /** Its calls into packages that have no rules, or none for that call. */
  unmodelled: { line: number; callee: string; package: string }[];
}

/** One clone. */
export interface Node {
  /** Counts the nodes in the order in which they were read. */
  index: number;
  clone: CloneId;
  runnable: Runnable;
  edges: PackedCloneEdge[];
  arcs: Arc[] | undefined;
  outcomes: readonly FinalOutcome[];
  reads: readonly string[];
  /** The last search that came here. Searches run one at a time, and this spares each a set of its own. */
  visitedBy: number;
}

export type ArcMark = 'wide' | 'guess' | 'user_link';

/** An edge that pathways may follow. */
export interface Arc {
  to: Node;
  line: number;
  renders: boolean;
  /** No call makes it, but a message, a request or the user's word. */
  isLink: boolean;
  mark: ArcMark | undefined;
  /** `number` counts from 1. */
  branch: { fanOut: FanOut; number: number } | undefined;
  /** For a request: the label of the route, and whether the arc leads to its middleware. */
  request: { route: string; isMiddleware: boolean } | undefined;
}

const NONE: readonly never[] = [];

/** The clone graph as pathways see it. It reads a symbol when first asked, unless `loadAll` has been called. */
export class RunGraph {
  readonly catalogue: Catalogue;
  readonly userLinks = new Map<CloneId, CloneId[]>();
  readonly #runnables = new Map<SymbolId, Runnable>();
  readonly #nodesBySymbolKey = new Map<number, Node[]>();
  readonly #modelled: Set<string>;
  readonly #unmatched = new Map<SymbolId, string[]>();
  readonly #uiEvents = new Map<CloneId, EntryPoint[]>();
  #all: Runnable[] | undefined;
  #searches = 0;
  #size = 0;

  constructor(catalogue: Catalogue) {
    const { store, entries, knowledge } = catalogue;
    this.catalogue = catalogue;
    this.#modelled = new Set(store.behaviour.modelledPackages());
    for (const { symbol, callee } of store.behaviour.unmatched()) addTo(this.#unmatched, symbol, callee);
    for (const { point, handlers } of entries) {
      if (point.category === 'ui_event') for (const clone of handlers) addTo(this.#uiEvents, clone, point);
    }
    for (const link of knowledge.links) {
      const targets = clonesToRun(store, link.to);
      for (const from of clonesToRun(store, link.from)) for (const to of targets) addTo(this.userLinks, from, to);
    }
  }

  /** How many nodes have been read. */
  get size(): number {
    return this.#size;
  }

  /** By file and then in source order. */
  loadAll(read = allRunnables): Runnable[] {
    return (this.#all ??= read(this.catalogue.store).map((row) => this.#add(row)));
  }

  runnable(id: SymbolId): Runnable | undefined {
    const known = this.#runnables.get(id);
    if (known) return known;
    const row = runnableById(this.catalogue.store, id);
    return row && this.#add(row);
  }

  node(clone: CloneId): Node {
    const known = this.#nodesBySymbolKey.get(symbolKeyOf(clone))?.[cloneNumberOf(clone)];
    if (known) return known;
    const { store } = this.catalogue;
    const row = runnableOfClone(store, clone);
    const node = row && this.#add(row).nodes[cloneNumberOf(clone)];
    if (!node) throw new DatabaseError('corruption', `The index ${store.indexPath} has an edge to nowhere.`);
    return node;
  }

  nodes(clones: CloneId[]): Node[] {
    return clones.map((clone) => this.node(clone));
  }

  arcs(node: Node): Arc[] {
    return (node.arcs ??= this.#findArcs(node));
  }

  /** A value for `visitedBy` that no node has yet. */
  newSearch(): number {
    return ++this.#searches;
  }

  /** The roots and all that they lead to, nearest first. */
  reach(roots: Iterable<Node>, followsRender: boolean): Node[] {
    const search = this.newSearch();
    const reached = [...new Set(roots)];
    for (const root of reached) root.visitedBy = search;
    for (const node of reached) {
      for (const { to, renders } of this.arcs(node)) {
        if (to.visitedBy === search || (renders && !followsRender)) continue;
        to.visitedBy = search;
        reached.push(to);
      }
    }
    return reached;
  }

  /** Those of `nodes` that lead to a goal, or are one. */
  leadingTo(nodes: Node[], isGoal: (node: Node) => boolean, followsRender: boolean): Set<Node> {
    const callers = new Map<Node, Node[]>();
    for (const node of nodes) {
      for (const { to, renders } of this.arcs(node)) if (followsRender || !renders) addTo(callers, to, node);
    }
    const leading = new Set(nodes.filter(isGoal));
    for (const node of leading) for (const caller of callers.get(node) ?? NONE) leading.add(caller);
    return leading;
  }

  #add([id, kind, isTest, line, endLine, unresolved, uses, clones]: RunnableRow): Runnable {
    const known = this.#runnables.get(id);
    if (known) return known;
    const file = fileOfId(id);
    const runnable: Runnable = {
      id,
      kind,
      isTest: isTest === 1,
      file,
      line,
      endLine,
      nodes: [],
      unresolved: (unresolved ?? []).map(([at, callee, reason]) => ({ file, line: at, callee, reason })),
      unmodelled: (uses ?? [])
        .filter(
          ([, callee, name]) =>
            !this.#modelled.has(name) || (name !== 'global' && this.#unmatched.get(id)?.includes(callee)),
        )
        .map(([at, callee, name]) => ({ line: at, callee, package: name })),
    };
    for (const [clone, edges] of clones) {
      const outcomes = this.catalogue.outcomesAt.get(clone) ?? NONE;
      const reads = this.catalogue.readsAt.get(clone) ?? NONE;
      const node = { index: this.#size++, clone, runnable, edges, arcs: undefined, outcomes, reads, visitedBy: 0 };
      runnable.nodes.push(node);
    }
    if (clones[0]) this.#nodesBySymbolKey.set(symbolKeyOf(clones[0][0]), runnable.nodes);
    this.#runnables.set(id, runnable);
    return runnable;
  }

  #findArcs(node: Node): Arc[] {
    const arcs: Arc[] = [];
    const add = (clone: CloneId, line: number, more: Partial<Arc>): void => {
      const to = this.node(clone);
      if (to.runnable.isTest) return;
      arcs.push({
        to,
        line,
        renders: more.renders ?? false,
        isLink: more.isLink ?? true,
        mark: more.mark,
        branch: more.branch,
        request: more.request,
      });
    };
    const published = this.catalogue.fanOutsAt.get(node.clone) ?? NONE;
    const requests = this.catalogue.requestsAt.get(node.clone) ?? NONE;
    for (const { line, route = '', handlers, middleware } of requests) {
      for (const to of handlers) add(to, line, { request: { route, isMiddleware: false } });
      for (const to of middleware) add(to, line, { request: { route, isMiddleware: true } });
    }
    for (const [to, kind, line, via] of node.edges) {
      if (via === REQUEST_LINK && requests.length > 0) continue;
      if (kind === 'passed' && (via === REGISTERS || this.#isOwnUiHandler(node, to))) continue;
      if (kind === 'link' && published.some(({ listeners }) => listeners.includes(to))) continue;
      add(to, line, {
        renders: kind === 'render',
        isLink: kind === 'link',
        mark: via === 'guess' ? 'guess' : kind === 'wide' ? kind : undefined,
      });
    }
    for (const { fanOut, listeners, unselected } of published) {
      const mark = unselected ? 'wide' : undefined;
      listeners.forEach((to, index) => add(to, fanOut.line, { mark, branch: { fanOut, number: index + 1 } }));
    }
    for (const to of this.userLinks.get(node.clone) ?? NONE) add(to, node.runnable.line, { mark: 'user_link' });
    return arcs;
  }

  /** A component that hands its handler to a library, to memoise it say, does not run it. */
  #isOwnUiHandler({ runnable }: Node, handler: CloneId): boolean {
    const events = this.#uiEvents.get(handler) ?? NONE;
    return events.some(({ file, line }) => file === runnable.file && line >= runnable.line && line <= runnable.endLine);
  }
}

/** What a click renders is not what it does, and rendering one component leads to most of the others. */
export function followsRender({ category }: EntryPoint): boolean {
  return category !== 'ui_event';
}
