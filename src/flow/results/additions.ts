// What rules add to one file's part of the graph.
import { distinct, groupBy } from '../../model/collections.ts';
import type { Clone, CloneEdge, FileGraph, LinkedEdge, OutEdge } from '../../model/edges.ts';
import type { SymbolId } from '../../model/symbols.ts';

export interface Link extends CloneEdge {
  fromSymbol: SymbolId;
  toSymbol: SymbolId;
}

export interface Additions {
  /** Copies, and frames with other edges than their own. */
  clones: Clone[];
  /** It may hold duplicates. */
  links: Link[];
}

export function withAdditions(graph: FileGraph, { clones, links }: Additions): FileGraph {
  const byId = new Map([...graph.clones, ...clones].map((clone) => [clone.id, clone]));
  for (const [id, own] of groupBy(links, ({ from }) => from)) {
    const clone = byId.get(id);
    if (clone) byId.set(id, { ...clone, edges: [...clone.edges, ...edgesOf(own)] });
  }
  const merged = distinct(links, ({ fromSymbol, toSymbol, line, via }) => `${line} ${via}\n${fromSymbol}\n${toSymbol}`);
  const edges = merged.map(({ fromSymbol: from, toSymbol: to, kind, line, via }): LinkedEdge => ({
    from,
    to,
    kind,
    line,
    via,
  }));
  return { ...graph, clones: [...byId.values()], edges: graph.edges.concat(edges) };
}

/** Of the links that start at one clone. */
export function edgesOf(links: readonly Link[]): OutEdge[] {
  const unique = distinct(links, ({ to, line, via }) => `${to} ${line} ${via}`);
  return unique.map(({ to, kind, line, via }) => ({ to, kind, line, via }));
}

export function isSameAdditions(a: Additions | undefined, b: Additions | undefined): boolean {
  if (!a || !b) return a === b;
  return isSameList(a.clones, b.clones, isSameClone) && isSameList(a.links, b.links, isSameLink);
}

function isSameList<Item>(a: readonly Item[], b: readonly Item[], isSame: (a: Item, b: Item) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index] || isSame(item, b[index] as Item));
}

function isSameClone(a: Clone, b: Clone): boolean {
  return (
    a.id === b.id && a.symbol === b.symbol && a.forTests === b.forTests && isSameList(a.edges, b.edges, isSameEdge)
  );
}

function isSameLink(a: Link, b: Link): boolean {
  return a.from === b.from && a.fromSymbol === b.fromSymbol && a.toSymbol === b.toSymbol && isSameEdge(a, b);
}

function isSameEdge(a: OutEdge, b: OutEdge): boolean {
  return a.to === b.to && a.line === b.line && a.kind === b.kind && a.via === b.via && a.saturated === b.saturated;
}
