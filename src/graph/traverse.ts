import type { Edge, RunKind } from '../model/edges.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import type { CloneId, StoredCloneEdge } from '../store/rows.ts';
import { edgeKey } from './answers.ts';

export const RUN_KINDS: readonly RunKind[] = ['call', 'wide', 'passed', 'render', 'access', 'link'];

export type Direction = 'callees' | 'callers';

export interface TraverseOptions {
  direction: Direction;
  /** Unbounded by default. */
  maxDepth?: number;
  /** Whether to go along an edge. By default, along all. */
  follow?: (edge: Edge) => boolean;
  /** The clones to start at. By default, all that the starts have outside tests. */
  clones?: CloneId[];
}

/** An edge, and the fewest edges from a start to its far end that end with it. */
export interface Step extends Edge {
  depth: number;
}

/** A walk over clones, merged into symbols. Everything is in breadth-first order. */
export interface Traversal {
  steps: Step[];
  /** The edges that `follow` refused. */
  refused: Step[];
  /** `maxDepth` hid something. */
  truncated: boolean;
}

/** Walks the clone graph, so that a wrapper leads only to what it was given on the way there. */
export function traverse(reader: GraphReader, starts: SymbolId[], options: TraverseOptions): Traversal {
  const { direction, maxDepth = Infinity, follow = () => true } = options;
  const symbols = new Map<CloneId, SymbolId>();
  const symbolOf = (clone: CloneId): SymbolId => {
    const symbol = symbols.get(clone) ?? reader.clone(clone).symbol;
    symbols.set(clone, symbol);
    return symbol;
  };
  const edgesAt = (clone: CloneId): StoredCloneEdge[] =>
    direction === 'callees' ? reader.cloneEdgesFrom(clone) : reader.cloneEdgesTo(clone);

  const firstClones =
    options.clones ?? starts.flatMap((id) => reader.clonesOf(id)).flatMap(({ id, forTests }) => (forTests ? [] : id));
  // A map's iteration visits what is added meanwhile, so this is also the queue.
  const cloneDepths = new Map(firstClones.map((clone) => [clone, 0]));
  const steps = new Map<string, Step>();
  const refused = new Map<string, Step>();
  let truncated = false;

  for (const [clone, depth] of cloneDepths) {
    if (truncated) break;
    for (const edge of edgesAt(clone)) {
      const next = direction === 'callees' ? edge.to : edge.from;
      const step = { ...edge, from: symbolOf(edge.from), to: symbolOf(edge.to), depth: depth + 1 };
      const isFollowed = follow(step);
      if (depth >= maxDepth) {
        truncated ||= isFollowed && !cloneDepths.has(next);
        continue;
      }
      keepFirst(isFollowed ? steps : refused, step);
      if (!isFollowed || cloneDepths.has(next)) continue;
      cloneDepths.set(next, step.depth);
    }
  }
  return { steps: [...steps.values()], refused: [...refused.values()], truncated };
}

function keepFirst(steps: Map<string, Step>, step: Step): void {
  const key = edgeKey(step);
  const first = steps.get(key);
  if (!first) steps.set(key, step);
  else if (step.saturated) first.saturated = true;
}
