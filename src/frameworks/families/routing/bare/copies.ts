// Each route of a split handler runs its own copies of the handler's frames, without the other routes' calls.
import type { CloneGraph, FlowReader, Site } from '../../../../flow/api.ts';
import { groupBy } from '../../../../model/collections.ts';
import { EFFECTS, rowKind } from '../../../engine/findings.ts';
import type { Join } from '../../../engine/findings.ts';
import { callNumber } from '../../../engine/ids.ts';
import { CONNECTIONS } from '../../channels/delivery.ts';
import { ROUTES, USES } from '../router-rows.ts';
import type { RouteRow, UseRow } from '../router-rows.ts';
import type { Run } from './runs.ts';

export interface CopyRow {
  frame: number;
  /** The numbers of the calls that it leaves out. */
  skipped: number[];
  /** What a library that is called on a line does not run for it. */
  unheard?: { line: number; listeners: number[] }[];
}

/** A part is a route, or what runs before a router is given the request. */
export const PARTS = rowKind<({ route: RouteRow } | { use: UseRow }) & { copies: CopyRow[] }>('routing/parts');
/** The copies of one route, each with its number among the graph's clones. */
const NUMBERED = rowKind<(CopyRow & { clone: number })[]>('routing/numbered copies');

/** The first run is the handler's, and `sites` are the calls to keep. */
export function copiesOf(flow: FlowReader, runs: Run[], sites: Set<Site>): CopyRow[] {
  return runs
    .filter(({ frame }, index) => index === 0 || flow.sites(frame).some((site) => sites.has(site)))
    .map(({ frame }) => ({
      frame: frame.id,
      skipped: flow
        .sites(frame)
        .filter((it) => !sites.has(it))
        .map(callNumber),
    }));
}

/** Gives the number of each frame's copy. They call one another where their frames do. */
export function addCopies(found: Join, copies: CopyRow[], numberOf: (frame: number) => number): Map<number, number> {
  const numbered = copies.map((copy) => ({ ...copy, clone: numberOf(copy.frame) }));
  if (numbered.length > 0) found.emit(NUMBERED, numbered);
  return new Map(numbered.map(({ frame, clone }) => [frame, clone]));
}

/** Makes the parts routes. */
export function joinParts(found: Join, flow: FlowReader): void {
  found.step(joinParts, () => numberParts(found, flow));
}

function numberParts(found: Join, flow: FlowReader): void {
  // Counted for each frame, so that a new route renumbers the copies of no other handler.
  const counts = new Map<number, number>();
  const numberOf = (frame: number): number => {
    const count = counts.get(frame) ?? 0;
    counts.set(frame, count + 1);
    return flow.cloneNumber(`part ${frame} ${count}`);
  };
  for (const part of found.rows(PARTS)) {
    const numbers = addCopies(found, part.copies, numberOf);
    const { handler } = 'use' in part ? part.use.step : part.route.endpoint;
    const clones = (handler?.clones ?? []).flatMap((id) => numbers.get(id) ?? []);
    const copied = handler && { ...handler, clones };
    if ('use' in part) found.emit(USES, { ...part.use, step: { ...part.use.step, handler: copied } });
    else {
      const { endpoint } = part.route;
      found.emit(ROUTES, { ...part.route, endpoint: { ...endpoint, handler: copied, frames: clones } });
    }
  }
}

/** Comes before anything else adds clones to the graph. */
export function reserveCopies(found: Join, graph: CloneGraph): void {
  for (const { frame, clone } of found.rows(NUMBERED).flat())
    graph.put({ id: clone, symbol: graph.symbolOf(frame) ?? '', edges: [] });
}

/** Gives the copies their edges, effects and connections. Comes after all else that adds any. */
export function fillCopies(found: Join, flow: FlowReader, graph: CloneGraph): void {
  for (const copies of found.rows(NUMBERED)) {
    const own = new Map(copies.map(({ frame, clone }) => [frame, clone]));
    for (const copy of copies) {
      const keeps = keeper(flow, copy);
      const kept = graph.edgesFrom(copy.frame).filter(({ line, to }) => keeps(line, to) && isHeard(copy, line, to));
      const edges = kept.map((edge) => ({ ...edge, to: own.get(edge.to) ?? edge.to }));
      graph.put({ id: copy.clone, symbol: graph.symbolOf(copy.clone) ?? '', edges });
    }
  }
  found.step(copyRows, () => copyRows(found, flow));
}

function copyRows(found: Join, flow: FlowReader): void {
  const copies = found.rows(NUMBERED).flat();
  if (copies.length === 0) return;
  const effects = groupBy(found.rows(EFFECTS), ({ clone }) => clone);
  const sent = groupBy(found.rows(CONNECTIONS), ({ clone }) => clone);
  for (const copy of copies) {
    const { frame, clone, skipped } = copy;
    const keeps = keeper(flow, copy);
    for (const effect of effects.get(frame) ?? []) {
      const isKept = effect.call === undefined ? keeps(effect.line, effect.callee) : !skipped.includes(effect.call);
      if (isKept) found.emit(EFFECTS, { ...effect, clone });
    }
    for (const connection of sent.get(frame) ?? []) {
      const listeners = connection.listeners.filter((to) => isHeard(copy, connection.line, to));
      if (keeps(connection.line) && listeners.length > 0) found.emit(CONNECTIONS, { ...connection, clone, listeners });
    }
  }
}

function isHeard({ unheard = [] }: CopyRow, line: number, listener: number): boolean {
  return !unheard.some((it) => it.line === line && it.listeners.includes(listener));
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
