// Tells a request that a route's server code sends from one that a page sends.
import type { FlowReader } from '../../../flow/api.ts';
import { REGISTERS } from '../../../model/behaviour.ts';
import { renders } from './callers.ts';
import type { Served } from './route-table.ts';
import type { ServedBy } from './routing.ts';

export function servedBy(flow: FlowReader, routes: readonly Served[]): ServedBy {
  return (clone) => {
    const running = framesAbove(flow, clone);
    return routes.filter(({ handlers, middleware }) => [...middleware, ...handlers].some((step) => running.has(step)));
  };
}

/** It stops below components. */
export function framesAbove(flow: FlowReader, clone: number): Set<number> {
  const found = new Set([clone]);
  for (const id of found) {
    const frame = flow.frame(id);
    for (const site of frame ? flow.callers(frame) : []) {
      const runs = flow.targets(site).some((it) => it.frame === frame && it.kind !== 'render' && it.via !== REGISTERS);
      if (runs && !renders(site.frame)) found.add(site.frame.id);
    }
  }
  return found;
}
