// Each route of a split handler runs its own copies of the handler's frames, without the other routes' calls.
import type { FlowReader } from '../../../../flow/api.ts';
import type { Connection } from '../../../../model/behaviour.ts';
import { addTo } from '../../../../model/collections.ts';
import type { LinkedGraph } from '../../../../model/edges.ts';
import { EFFECTS, rowKind } from '../../../engine/findings.ts';
import type { Join } from '../../../engine/findings.ts';
import { callNumber } from '../../../engine/ids.ts';
import { ROUTES, USES } from '../router-rows.ts';
import type { RouteRow, UseRow } from '../router-rows.ts';

export interface CopyRow {
  frame: number;
  /** The numbers of the calls that it leaves out. */
  skipped: number[];
}

type Graph = Pick<LinkedGraph, 'clones' | 'cloneEdges'>;

/** A part is a route, or what runs before a router is given the request. */
export const PARTS = rowKind<({ route: RouteRow } | { use: UseRow }) & { copies: CopyRow[] }>('routing/parts');
/** The copies of one route, each with its number among the graph's clones. */
const NUMBERED = rowKind<(CopyRow & { clone: number })[]>('routing/numbered copies');

/** Makes the parts routes. Their copies are numbered from the end of the graph that is still to be read. */
export function joinParts(found: Join, flow: FlowReader): void {
  if (found.rows(PARTS).length === 0) return;
  const functions = flow.files().flatMap((path) => flow.unit(path)?.functions ?? []);
  let next = functions.reduce((sum, fn) => sum + Math.max(1, flow.framesOfFn(fn).length), 0);
  for (const part of found.rows(PARTS)) {
    const numbered = part.copies.map((copy) => ({ ...copy, clone: next++ }));
    const { handler } = 'use' in part ? part.use.step : part.route.endpoint;
    const clones = (handler?.clones ?? []).flatMap((id) => numbered.find(({ frame }) => frame === id)?.clone ?? []);
    const copied = handler && { ...handler, clones };
    if ('use' in part) found.emit(USES, { ...part.use, step: { ...part.use.step, handler: copied } });
    else {
      const { endpoint } = part.route;
      found.emit(ROUTES, { ...part.route, endpoint: { ...endpoint, handler: copied, frames: clones } });
    }
    found.emit(NUMBERED, numbered);
  }
}

/** Comes before anything else adds clones to the graph. */
export function reserveCopies(found: Join, graph: Graph): void {
  for (const { frame, clone } of found.rows(NUMBERED).flat())
    graph.clones[clone] = { symbol: graph.clones[frame]?.symbol ?? '' };
}

/** Gives the copies their edges and effects, and returns their connections. Comes after all else that adds any. */
export function fillCopies(found: Join, flow: FlowReader, graph: Graph, connections: Connection[]): Connection[] {
  if (found.rows(NUMBERED).length === 0) return [];
  const edges = byClone(graph.cloneEdges, ({ from }) => from);
  const effects = byClone(found.rows(EFFECTS), ({ clone }) => clone);
  const sent = byClone(connections, ({ clone }) => clone);
  return found.rows(NUMBERED).flatMap((copies) => {
    const own = new Map(copies.map(({ frame, clone }) => [frame, clone]));
    return copies.flatMap((copy) => {
      const { frame, clone } = copy;
      const keeps = keeper(flow, copy);
      for (const edge of edges.get(frame) ?? [])
        if (keeps(edge.line, edge.to)) graph.cloneEdges.push({ ...edge, from: clone, to: own.get(edge.to) ?? edge.to });
      for (const effect of effects.get(frame) ?? []) {
        const isKept =
          effect.call === undefined ? keeps(effect.line, effect.callee) : !copy.skipped.includes(effect.call);
        if (isKept) found.emit(EFFECTS, { ...effect, clone });
      }
      return (sent.get(frame) ?? []).filter(({ line }) => keeps(line)).map((it) => ({ ...it, clone }));
    });
  });
}

/** Whether the copy has what is on a line. One line may hold several calls, which a target or a callee tells apart. */
function keeper(flow: FlowReader, { frame: id, skipped }: CopyRow): (line: number, what?: number | string) => boolean {
  const frame = flow.frame(id);
  const sites = frame ? flow.sites(frame) : [];
  return (line, what) => {
    const onLine = sites.filter(({ fact }) => fact.line === line);
    const exact = onLine.filter((it) => it.fact.text === what || flow.targets(it).some((to) => to.frame.id === what));
    return onLine.length === 0 || (exact.length > 0 ? exact : onLine).some((it) => !skipped.includes(callNumber(it)));
  };
}

function byClone<Row>(rows: readonly Row[], cloneOf: (row: Row) => number): Map<number, Row[]> {
  const groups = new Map<number, Row[]>();
  for (const row of rows) addTo(groups, cloneOf(row), row);
  return groups;
}
