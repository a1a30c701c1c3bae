import type { StrangerReach } from '../model/behaviour.ts';
import { cached, distinct } from '../model/collections.ts';
import { readTrace } from '../store/behaviour-traces.ts';
import type { CataloguedEntry, FanOut } from './catalogue.ts';
import { digestNodes, digestOf } from './digests.ts';
import { comparePaths, type Path, pathTo } from './paths.ts';
import { followsRender, type Node, type RunGraph } from './run-graph.ts';
import { levelOf, type Surroundings, surroundingsOf, type Walk, Walker, type WalkOptions } from './walk.ts';

// Where hooks and queues feed each other, every branch leads to every outcome, and their product runs into millions.
// Past either of these, an entry point keeps one pathway for each outcome.
const MAX_BRANCHES = 100;
const MAX_REPEATS = 100;

/** How a walk goes. Its sequels go the same way. */
type Manner = Pick<WalkOptions, 'followsRender' | 'stopsAtFanOuts'>;

/** What is cached for an entry point. */
interface EntryWalk {
  own: Walk;
  manner: Manner;
  surroundings: Surroundings;
  mergesBranches: boolean;
}

export interface TracedPath {
  outcome: string;
  path: Path;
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
  readonly #tellingBySequel = new Map<string, Node[]>();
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
    const { own, manner, ...rest } = this.#cached(digest, () => this.#walkEntry(handlers, middleware, renders));
    const paths = [...this.#paths(own, manner)].filter(({ outcome }) => isWanted(outcome));
    return { entry, digest, isReused: !this.added.has(digest), ...rest, paths };
  }

  readonly #digestOf = (node: Node): string => this.#digests.get(node) ?? '';

  get #walker(): Walker {
    return (this.#lazyWalker ??= new Walker(this.#graph, this.#digests));
  }

  #walkEntry(handlers: Node[], middleware: Node[], renders: boolean): EntryWalk {
    const visited: Node[] = [];
    const across = { followsRender: renders, stopsAtFanOuts: false };
    const whole = this.#walker.walk(handlers, { ...across, middleware, visited });
    const reached = visited.concat(this.#tellingBeyond(whole, across));
    const branches = countBranches(this.#graph, reached);
    const merged = { own: whole, manner: across, surroundings: surroundingsOf(reached), mergesBranches: branches > 0 };
    if (branches === 0 || branches > MAX_BRANCHES) return merged;

    const manner = { ...across, stopsAtFanOuts: true };
    const own = this.#walker.walk(handlers, { ...manner, middleware });
    const paths = this.#paths(own, manner);
    for (let left = this.#ends('finds', whole, across).length + MAX_REPEATS; left >= 0; left--) {
      if (paths.next().done) return { ...merged, own, manner, mergesBranches: false };
    }
    return merged;
  }

  /** Of the nodes that the sequels reach, those that add to an entry point's surroundings or its branches. */
  #tellingBeyond({ sequels }: Walk, manner: Manner): Node[] {
    const isTelling = (node: Node): boolean =>
      node.reads.length + node.runnable.unmodelled.length + node.runnable.unresolved.length > 0 ||
      this.#graph.arcs(node).some(({ branch }) => branch);
    return sequels.flatMap(([digest]) =>
      cached(this.#tellingBySequel, `${digest} ${manner.followsRender}`, () => {
        const visited: Node[] = [];
        const walk = this.#walkFrom(digest, { ...manner, visited });
        return visited.filter(isTelling).concat(this.#tellingBeyond(walk, manner));
      }),
    );
  }

  *#paths(own: Walk, manner: Manner): Generator<TracedPath> {
    for (const [outcome, path] of this.#ends('finds', own, manner)) yield { outcome, path };
    const across = { ...manner, stopsAtFanOuts: false };
    const outcomesByBranch = new Map<string, Set<string>>();
    for (const [listener, start] of this.#ends('branches', own, manner)) {
      // Clones of one publisher share their branches.
      const seen = cached(outcomesByBranch, String(start.walk.hops[start.hop]?.branch), () => new Set());
      for (const [outcome, path] of this.#ends('finds', this.#sharedWalk(listener, across), across, start)) {
        if (!seen.has(outcome)) yield { outcome, path };
        seen.add(outcome);
      }
    }
  }

  /** The paths to the outcomes, or to the listeners, of a walk and its sequels. */
  #ends(kind: 'finds' | 'branches', walk: Walk, manner: Manner, before?: Path): [name: string, path: Path][] {
    const own = walk[kind].map(([name, hop]): [string, Path] => [name, pathTo(walk, hop, before)]);
    if (walk.sequels.length === 0) return own;
    const later = walk.sequels.flatMap(([digest, hop]) =>
      this.#ends(kind, this.#sharedWalk(digest, manner), manner, pathTo(walk, hop, before)),
    );
    const all = own.concat(later).sort(([, a], [, b]) => comparePaths(a, b));
    return kind === 'finds' ? distinct(all, ([outcome]) => outcome) : all;
  }

  #sharedWalk(digest: string, manner: Manner): Walk {
    const name = `${digest} ${manner.followsRender} ${manner.stopsAtFanOuts}`;
    return this.#cached(name, () => this.#walkFrom(digest, manner));
  }

  #walkFrom(digest: string, options: WalkOptions): Walk {
    const node = this.#nodesByDigest.get(digest);
    return this.#walker.walk(node ? [node] : [], { ...options, level: node && levelOf(node) });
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
