// The search for shortest paths. Its results are cached, so they are plain data that name no clone.
import type { PathwayMark, UnresolvedPlace } from '../model/outcome-graph.ts';
import type { SymbolId } from '../model/symbols.ts';
import { digestOf } from './digests.ts';
import type { Arc, Node, RunGraph } from './run-graph.ts';

const UNRESOLVED_LISTED = 5;
/** No walk is handed over before this many calls, so only very long chains ever are. */
const SHORTEST_STRETCH = 40;

/** A function on a path, and how it was entered. A root has no `from`. */
export interface Hop {
  symbol: SymbolId;
  /** The index of the hop before, and the line there. */
  from?: [hop: number, line: number];
  mark?: PathwayMark;
  branch?: [fanOut: string, number: number];
  /** The label of the route that a request enters here. */
  route?: string;
}

/** A tree of shortest paths, with only the hops that lead somewhere. Surer and shorter paths come first. */
export interface Walk {
  hops: Hop[];
  finds: [outcome: string, hop: number][];
  /** Where a walk from an entry point stopped: the hop is the listener, whose own walk goes on from there. */
  branches: [listener: string, hop: number][];
  /** Where it had narrowed to one function in a long chain, and left the rest to a walk from there, which others share. */
  sequels: [node: string, hop: number][];
}

/** What an entry point touches besides its outcomes, across fan-outs too. */
export interface Surroundings {
  reads: string[];
  packages: string[];
  unresolved: UnresolvedPlace[];
  unresolvedCount: number;
}

export interface WalkOptions {
  followsRender: boolean;
  stopsAtFanOuts: boolean;
  /** A sequel starts only at a function of a higher level than this. */
  level?: number;
  middleware?: Node[];
  /** Given, it is filled with every node that the walk comes to. */
  visited?: Node[];
}

// A path's rank is the sum of its penalties. A lower rank wins over any length.
const IN_MIDDLEWARE = 1;
const DOUBTFUL = 2;
const RANKS = 4;
// Further flags of an arc, beside those two.
const RENDERS = 4;
const FANS_OUT = 8;

const NONE = -1;
const COST_OF_RANK = 2 ** 28;
const UNREACHED = RANKS * COST_OF_RANK;

/** Hundreds of walks each cover much of the graph, so it is laid out in typed arrays. */
export class Walker {
  readonly #nodes: Node[];
  readonly #names: Map<Node, string>;
  readonly #arcs: Arc[] = [];
  // By node: the range of its arcs, and whether it has outcomes.
  readonly #first: Int32Array;
  readonly #end: Int32Array;
  readonly #acts: Uint8Array;
  // By arc.
  readonly #sources: Int32Array;
  readonly #targets: Int32Array;
  readonly #flags: Uint8Array;
  // By node, for the walk under way: the best path's rank and length as one number, and its last arc.
  readonly #costs: Int32Array;
  readonly #cameBy: Int32Array;

  /** `names` holds all that its members lead to. */
  constructor(graph: RunGraph, names: Map<Node, string>) {
    const { size } = graph;
    const sources: number[] = [];
    this.#nodes = Array.from({ length: size });
    this.#names = names;
    this.#first = new Int32Array(size);
    this.#end = new Int32Array(size);
    this.#acts = new Uint8Array(size);
    this.#costs = new Int32Array(size).fill(UNREACHED);
    this.#cameBy = new Int32Array(size);
    for (const node of names.keys()) {
      this.#nodes[node.index] = node;
      this.#acts[node.index] = Number(node.outcomes.length > 0);
      this.#first[node.index] = this.#arcs.length;
      for (const arc of graph.arcs(node)) {
        this.#arcs.push(arc);
        sources.push(node.index);
      }
      this.#end[node.index] = this.#arcs.length;
    }
    this.#sources = new Int32Array(sources);
    this.#targets = new Int32Array(this.#arcs.map(({ to }) => to.index));
    this.#flags = new Uint8Array(this.#arcs.map(flagsOf));
  }

  walk(roots: Node[], options: WalkOptions): Walk {
    const { order, stops, handedOver } = this.#search(roots, options);
    const result: Walk = { hops: [], finds: [], branches: [], sequels: [] };
    const recorded = new Map<number, number>();
    const found = new Set<string>();
    for (const index of order) {
      options.visited?.push(this.#node(index));
      if (!this.#acts[index]) continue;
      for (const { key } of this.#node(index).outcomes) {
        if (!found.has(key)) result.finds.push([key, this.#record(index, result.hops, recorded)]);
        found.add(key);
      }
    }
    for (const at of stops) {
      const arc = this.#arcs[at] as Arc;
      const hop = hopAlong(arc, this.#record(this.#sources[at] as number, result.hops, recorded));
      result.branches.push([this.#names.get(arc.to) ?? '', result.hops.push(hop) - 1]);
    }
    for (const index of handedOver) {
      result.sequels.push([this.#names.get(this.#node(index)) ?? '', this.#record(index, result.hops, recorded)]);
    }
    for (const reached of [order, handedOver]) for (const index of reached) this.#costs[index] = UNREACHED;
    return result;
  }

  /** Dijkstra's algorithm with a bucket for each cost. Gives the nodes by cost, and the arcs and nodes that it stopped at. */
  #search(roots: Node[], options: WalkOptions): Record<'order' | 'stops' | 'handedOver', number[]> {
    const [first, end, targets, flags, cameBy] = [this.#first, this.#end, this.#targets, this.#flags, this.#cameBy];
    const costs = this.#costs;
    const barred = (options.followsRender ? 0 : RENDERS) | (options.stopsAtFanOuts ? FANS_OUT : 0);
    const buckets = Array.from({ length: RANKS }, (): (number[] | undefined)[] => []);
    const offer = (node: number, rank: number, length: number, arc: number): void => {
      const cost = rank * COST_OF_RANK + length;
      if (cost >= (costs[node] as number)) return;
      costs[node] = cost;
      cameBy[node] = arc;
      const byLength = buckets[rank] ?? [];
      (byLength[length] ??= []).push(node);
    };
    for (const { index } of roots) offer(index, 0, 0, NONE);
    for (const { index } of options.middleware ?? []) offer(index, IN_MIDDLEWARE, 0, NONE);

    const order: number[] = [];
    const stops: number[] = [];
    const handedOver: number[] = [];
    for (const [rank, byLength] of buckets.entries()) {
      for (const [length, bucket = []] of byLength.entries()) {
        const isNarrow = length >= SHORTEST_STRETCH && bucket.length === 1 && length === byLength.length - 1;
        for (const node of bucket) {
          if (costs[node] !== rank * COST_OF_RANK + length) continue;
          if (isNarrow && levelOf(this.#node(node)) > (options.level ?? 0)) {
            handedOver.push(node);
            continue;
          }
          order.push(node);
          for (let arc = first[node] as number; arc < (end[node] as number); arc++) {
            const flag = flags[arc] as number;
            if (!(flag & barred))
              offer(targets[arc] as number, rank | (flag & (DOUBTFUL | IN_MIDDLEWARE)), length + 1, arc);
            else if (flag & FANS_OUT) stops.push(arc);
          }
        }
      }
    }
    return { order, stops, handedOver };
  }

  /** Adds the hops to a node that are not there yet, and returns the index of the last. */
  #record(last: number, hops: Hop[], recorded: Map<number, number>): number {
    const missing: number[] = [];
    let node = last;
    for (; node !== NONE && !recorded.has(node); node = this.#sources[this.#cameBy[node] as number] ?? NONE) {
      missing.push(node);
    }
    let before = recorded.get(node) ?? NONE;
    for (const index of missing.reverse()) {
      const arc = this.#arcs[this.#cameBy[index] as number];
      const hop: Hop = arc ? hopAlong(arc, before) : { symbol: this.#node(index).runnable.id };
      if (!arc && this.#costs[index] !== 0) hop.mark = 'middleware';
      before = hops.push(hop) - 1;
      recorded.set(index, before);
    }
    return before;
  }

  #node(index: number): Node {
    return this.#nodes[index] as Node;
  }
}

function flagsOf({ mark, renders, branch, request }: Arc): number {
  const penalties = (mark === 'wide' || mark === 'guess' ? DOUBTFUL : 0) | (request?.isMiddleware ? IN_MIDDLEWARE : 0);
  return penalties | (renders ? RENDERS : 0) | (branch ? FANS_OUT : 0);
}

function hopAlong({ to, line, mark, branch, request }: Arc, before: number): Hop {
  const hop: Hop = { symbol: to.runnable.id, from: [before, line] };
  if (mark) hop.mark = mark;
  if (request) hop.route = request.route;
  if (request?.isMiddleware) hop.mark = 'middleware';
  if (branch) hop.branch = [branch.fanOut.key, branch.number];
  return hop;
}

/**
 * Each level has a quarter of the functions of the one below, as in a skip list. Walks that enter a chain at any link
 * then meet at the same few functions, and a path crosses only as many walks as there are levels.
 */
export function levelOf({ runnable }: Node): number {
  return Math.clz32(Buffer.from(digestOf(runnable.id), 'base64').readUInt32BE()) >> 1;
}

export function surroundingsOf(reached: Node[]): Surroundings {
  const reads = new Set<string>();
  const packages = new Set<string>();
  const unresolved = new Set<UnresolvedPlace>();
  for (const node of reached) {
    for (const table of node.reads) reads.add(table);
    for (const use of node.runnable.unmodelled) packages.add(use.package);
    for (const call of node.runnable.unresolved) unresolved.add(call);
  }
  return {
    reads: [...reads].sort(),
    packages: [...packages].sort(),
    unresolved: [...unresolved].slice(0, UNRESOLVED_LISTED),
    unresolvedCount: unresolved.size,
  };
}
