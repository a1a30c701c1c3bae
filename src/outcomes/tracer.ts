import type { StrangerReach } from '../model/behaviour.ts';
import { readTrace } from '../store/behaviour-traces.ts';
import type { CataloguedEntry, FanOut } from './catalogue.ts';
import { digestNodes, digestOf } from './digests.ts';
import { followsRender, type Node, type RunGraph } from './run-graph.ts';
import { type Hop, pathTo, type Surroundings, surroundingsOf, type Walk, Walker } from './walk.ts';

// Where hooks and queues feed each other, every branch leads to every outcome, and their product runs into millions.
// Past either of these, an entry point keeps one pathway for each outcome.
const MAX_BRANCHES = 100;
const MAX_REPEATS = 100;

/** What is cached for an entry point. */
interface EntryWalk {
  own: Walk;
  surroundings: Surroundings;
  mergesBranches: boolean;
}

export interface TracedPath {
  outcome: string;
  hops: Hop[];
  stranger?: StrangerReach;
}

export interface EntryTrace {
  entry: CataloguedEntry;
  /** Changes whenever anything that the entry point reaches does. */
  digest: string;
  isReused: boolean;
  surroundings: Surroundings;
  mergesBranches: boolean;
  shortensRequests?: boolean;
  /** One for each outcome and, unless they are merged, each branch of the first fan-out. */
  paths: TracedPath[];
}

/** Traces entry points, and walks again only from those whose digest the index has no walk for. */
export class Tracer {
  /** The walks that the index does not have yet. */
  readonly added = new Map<string, unknown>();
  /** Every walk used, stored or new. */
  readonly used = new Map<string, unknown>();
  readonly #graph: RunGraph;
  readonly #digests: Map<Node, string>;
  readonly #nodesByDigest: Map<string, Node>;
  #lazyWalker: Walker | undefined;

  constructor(graph: RunGraph, entries: CataloguedEntry[]) {
    this.#graph = graph;
    this.#digests = digestNodes(
      graph,
      entries.flatMap((entry) => rootsOf(graph, entry)),
    );
    this.#nodesByDigest = new Map(Array.from(this.#digests, ([node, digest]) => [digest, node]));
  }

  /** `entry` is one of those that the constructor was given. */
  trace(entry: CataloguedEntry, isWanted: (outcome: string) => boolean): EntryTrace {
    const renders = followsRender(entry.point);
    const [handlers, middleware] = [this.#graph.nodes(entry.handlers), this.#graph.nodes(entry.middleware)];
    const digest = digestOf(JSON.stringify([renders, handlers.map(this.#digestOf), middleware.map(this.#digestOf)]));
    const { own, ...rest } = this.#cached(digest, () => this.#walkEntry(handlers, middleware, renders));
    const paths = [...this.#paths(own, renders)].filter(({ outcome }) => isWanted(outcome));
    return { entry, digest, isReused: !this.added.has(digest), ...rest, paths };
  }

  readonly #digestOf = (node: Node): string => this.#digests.get(node) ?? '';

  get #walker(): Walker {
    return (this.#lazyWalker ??= new Walker(this.#graph, this.#digests.keys()));
  }

  #walkEntry(handlers: Node[], middleware: Node[], renders: boolean): EntryWalk {
    const graph = this.#graph;
    const visited: Node[] = [];
    const whole = this.#walker.walk(handlers, { followsRender: renders, middleware, visited });
    const surroundings = surroundingsOf(visited);
    const branches = countBranches(graph, visited);
    if (branches === 0 || branches > MAX_BRANCHES) return { own: whole, surroundings, mergesBranches: branches > 0 };

    const own = this.#walker.walk(handlers, { followsRender: renders, middleware, nameListener: this.#digestOf });
    const paths = this.#paths(own, renders);
    for (let left = whole.finds.length + MAX_REPEATS; left >= 0; left--) {
      if (paths.next().done) return { own, surroundings, mergesBranches: false };
    }
    return { own: whole, surroundings, mergesBranches: true };
  }

  *#paths(own: Walk, renders: boolean): Generator<TracedPath> {
    for (const [outcome, hop] of own.finds) yield { outcome, hops: pathTo(own, hop) };
    const outcomesByBranch = new Map<string, Set<string>>();
    for (const [listener, hop] of own.branches) {
      const rest = this.#listenerWalk(listener, renders);
      const start = pathTo(own, hop);
      // Clones of one publisher share their branches.
      const branch = String(start.at(-1)?.branch);
      const seen = outcomesByBranch.get(branch) ?? new Set();
      outcomesByBranch.set(branch, seen);
      for (const [outcome, end] of rest.finds) {
        if (!seen.has(outcome)) yield { outcome, hops: start.concat(pathTo(rest, end).slice(1)) };
        seen.add(outcome);
      }
    }
  }

  #listenerWalk(digest: string, renders: boolean): Walk {
    const node = this.#nodesByDigest.get(digest);
    return this.#cached(`${digest} ${renders}`, () =>
      this.#walker.walk(node ? [node] : [], { followsRender: renders }),
    );
  }

  #cached<Result>(name: string, make: () => Result): Result {
    let result = this.used.get(name) ?? readTrace(this.#graph.catalogue.store, name);
    if (result === undefined) this.added.set(name, (result = make()));
    this.used.set(name, result);
    return result as Result;
  }
}

export function rootsOf(graph: RunGraph, { handlers, middleware }: CataloguedEntry): Node[] {
  return graph.nodes([...handlers, ...middleware]);
}

/** It stops counting once there are too many. */
function countBranches(graph: RunGraph, nodes: Node[]): number {
  const seen = new Set<FanOut>();
  let count = 0;
  for (const node of nodes) {
    for (const { branch } of graph.arcs(node)) {
      if (!branch || seen.has(branch.fanOut)) continue;
      seen.add(branch.fanOut);
      count += branch.fanOut.listeners.length;
    }
    if (count > MAX_BRANCHES) break;
  }
  return count;
}
