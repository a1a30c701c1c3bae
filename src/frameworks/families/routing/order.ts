// Which of two registrations runs first, even when they are made in different functions.
import type { FlowReader, Site } from '../../../flow/api.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import { callNumber } from '../../engine/ids.ts';

/** A call, then a call of the function that it is in, and so on outwards. */
export type Position = [fn: SymbolId, call: number][];

export function positionOf(flow: FlowReader, site: Site): Position {
  const stack = new Set([site]);
  for (const { frame } of stack) {
    const [caller] = flow.callers(frame);
    if (caller) stack.add(caller);
  }
  return [...stack].map((each) => [each.frame.fn.id, callNumber(each)]);
}

/** Later than that call, and earlier than the next. */
export function justAfter(position: Position): Position {
  return position.map(([fn, call], index) => [fn, index === 0 ? call + 0.5 : call]);
}

/** Negative if `a` runs first, positive if `b` does, and 0 if they are one call or nothing says. */
export function compareOrder(a: { position: Position }, b: { position: Position }): number {
  // From the outside in, since all that one call of a function does comes before all that the next does.
  for (const [fn, call] of a.position.toReversed()) {
    const other = b.position.findLast(([its]) => its === fn);
    if (other && other[1] !== call) return call - other[1];
  }
  return 0;
}
