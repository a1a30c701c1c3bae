// Tells what a route does on the server from what its page leaves for the browser to do.
import type { FlowReader, Frame } from '../../../flow/api.ts';
import type { Entry } from '../../../model/behaviour.ts';
import { REGISTERS } from '../../../model/behaviour.ts';
import { renders } from './callers.ts';
import type { ServedBy } from './routing.ts';

export function stepsOf({ handlers, middleware }: Entry): number[] {
  return [...middleware.flatMap(({ clones }) => clones), ...handlers];
}

export function servedBy(flow: FlowReader, routes: readonly Entry[]): ServedBy {
  return (clone) => {
    const running = framesAbove(flow, [clone], (frame) => !renders(frame));
    return routes.filter((route) => stepsOf(route).some((step) => running.has(step)));
  };
}

/**
 * While it renders, a component hands functions to libraries: to memoise or debounce them, or to run them on a key.
 * The library is taken to run them, so a page's route would gain the writes of its buttons. This marks the handing over
 * as a registration, where the function leads to one of `writing`.
 */
export function markDeferred(flow: FlowReader, entries: readonly Entry[], writing: number[]): void {
  if (writing.length === 0) return;
  const leading = framesAbove(flow, writing, () => true);
  const frames = (ids: number[]): Frame[] => ids.flatMap((id) => flow.frame(id) ?? []);
  const roots = frames(entries.flatMap(stepsOf));
  const isAction = ({ category }: Entry): boolean => category !== 'http_route';
  const acting = framesBelow(
    flow,
    [...roots.filter((frame) => !renders(frame)), ...frames(entries.filter(isAction).flatMap(stepsOf))],
    false,
  );
  for (const frame of framesBelow(flow, roots, true)) {
    if (acting.has(frame) && !renders(frame)) continue;
    for (const site of flow.sites(frame).filter((each) => flow.libraryCall(each))) {
      const handed = flow.targets(site).map((target) => target.frame);
      flow.markRegistered(
        site,
        handed.filter((each) => leading.has(each.id) && !renders(each)),
      );
    }
  }
}

function framesAbove(flow: FlowReader, clones: number[], isEntered: (frame: Frame) => boolean): Set<number> {
  const found = new Set(clones);
  for (const id of found) {
    const frame = flow.frame(id);
    for (const site of frame ? flow.callers(frame) : []) {
      const runs = flow.targets(site).some((it) => it.frame === frame && it.kind !== 'render' && it.via !== REGISTERS);
      if (runs && isEntered(site.frame)) found.add(site.frame.id);
    }
  }
  return found;
}

function framesBelow(flow: FlowReader, roots: Frame[], followsRender: boolean): Set<Frame> {
  const found = new Set(roots);
  for (const frame of found) {
    for (const { frame: next, kind, via } of flow.sites(frame).flatMap((site) => flow.targets(site))) {
      if (via !== REGISTERS && (followsRender || kind !== 'render')) found.add(next);
    }
  }
  return found;
}
