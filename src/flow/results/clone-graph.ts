// The graph of clones as rules see it in one link: the solver's frames, with the copies and links that rules add.
import type { Behaviour, Connection } from '../../model/behaviour.ts';
import { addTo, cached } from '../../model/collections.ts';
import type { Clone, LinkedGraph, OutEdge } from '../../model/edges.ts';
import { fileOfId } from '../../model/symbols.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Solution } from '../solve.ts';
import { edgesOf } from './additions.ts';
import type { Additions, Link } from './additions.ts';
import { cloneOf } from './calls.ts';
import type { GraphParts } from './graph.ts';

/** Its reads are not noted, so no memo may use it. */
export class CloneGraph {
  private readonly solution: Solution;
  private readonly parts: GraphParts;
  private readonly overlay = new Map<number, Clone>();
  /** By the clone that they start at. */
  private readonly links = new Map<number, Link[]>();

  constructor(solution: Solution, parts: GraphParts) {
    this.solution = solution;
    this.parts = parts;
  }

  symbolOf(id: number): SymbolId | undefined {
    return this.overlay.get(id)?.symbol ?? this.solution.solver.frames[id]?.fn.id;
  }

  /** As it now stands: its own edges or those that replace them, and then its links. */
  edgesFrom(id: number): readonly OutEdge[] {
    const frame = this.solution.solver.frames[id];
    const { edges = [] } = this.overlay.get(id) ?? (frame ? cloneOf(frame) : {});
    const links = this.links.get(id);
    return links ? [...edges, ...edgesOf(links)] : edges;
  }

  /** Adds a copy, or replaces a frame or an earlier copy. A symbol's copies keep the order of their first `put`. */
  put(clone: Clone): void {
    this.overlay.set(clone.id, clone);
  }

  /** The copies at both ends must be there already. */
  addLinks(connections: Iterable<Pick<Connection, 'kind' | 'clone' | 'line' | 'listeners'>>): void {
    for (const { kind: via, clone: from, line, listeners } of connections) {
      const fromSymbol = this.symbolOf(from);
      for (const to of listeners) {
        const toSymbol = this.symbolOf(to);
        if (fromSymbol && toSymbol)
          addTo(this.links, from, { from, to, kind: 'link', line, via, fromSymbol, toSymbol });
      }
    }
  }

  /** `warnings` are those of the rules. */
  finish(behaviour: Behaviour, warnings: readonly string[]): LinkedGraph {
    const byFile = new Map<string, Additions>();
    const bySymbol = new Map<SymbolId, Additions>();
    const additionsTo = (symbol: SymbolId): Additions =>
      cached(bySymbol, symbol, () => cached(byFile, fileOfId(symbol), () => ({ clones: [], links: [] })));
    for (const clone of this.overlay.values()) additionsTo(clone.symbol).clones.push(clone);
    for (const links of this.links.values()) for (const link of links) additionsTo(link.fromSymbol).links.push(link);
    return { files: this.parts.collect(byFile), behaviour, warnings: [...this.solution.warnings, ...warnings] };
  }
}
