// What one task may ask of another's cell, and which messages change nothing. A replay that sends other messages than
// before wakes their receiver, unless all that differs is of that kind.
import type { Time } from '../replay/clock.ts';
import type { Message } from '../replay/inbox.ts';
import { WIDEST_BOUNDS } from './budget.ts';
import { Cell, Flag } from './cells.ts';
import type { CellState } from './cells.ts';
import { Frame } from './frames.ts';
import type { Network } from './propagation.ts';
import type { Value } from './values.ts';

/** A cell with more targets, watchers and reading tasks than this is a hub. */
export const MAX_FAN_OUT = 8;

interface Context {
  net: Network;
}

export const addValue = ({ net }: Context, cell: Cell, value: Value): void => net.add(cell, value);
export const saturate = ({ net }: Context, cell: Cell, groups: number): void => net.saturate(cell, groups);
export const widen = ({ net }: Context, cell: Cell, hops: number): void => net.widen(cell, hops);
export const countReader = ({ net }: Context, cell: Cell): void => void net.attachTo(cell);

/** For a sleeping receiver. `earlier` are the messages with the same job and target that come before it at `time`. */
export function isIdle({ job, target, given }: Message, earlier: Message[], time: Time, isNew: boolean): boolean {
  if (target instanceof Frame) return earlier.length > 0 || target.stateFor(target.task, time).ownSites !== undefined;
  if (!(target instanceof Cell)) return false;
  const state = target.stateFor(target.task, time);
  if (job === countReader)
    return (state.flags & Flag.Hub) !== 0 || earlier.length > MAX_FAN_OUT || staysQuiet(target, isNew);
  // A table may take a value that it had no room for a moment ago.
  if (job === addValue) return (target.flags & Flag.TableHops) === 0 && addsNothing(given as Value, state, earlier);
  if (earlier.some((it) => it.given === given)) return true;
  return raisesFlags(job, given) && (state.flags & given) === given;
}

/** `saturate` is given the flags that it raises, and so is a request to open, read or write a field. */
function raisesFlags(job: unknown, given: unknown): given is number {
  return typeof given === 'number' && (job === saturate || given >= Flag.Open);
}

/** Whether it is no hub with or without this reader. It counts a new one, since its owner will not. */
function staysQuiet(cell: Cell, isNew: boolean): boolean {
  return cell.fanOut > 0 && (isNew ? ++cell.fanOut : cell.fanOut) <= MAX_FAN_OUT;
}

function addsNothing(value: Value, { held, flags }: CellState, earlier: Message[]): boolean {
  const { group } = value;
  const before = new Set([...held, ...earlier.map((it) => it.given as Value)].filter((it) => it.group === group));
  const hasOverflowed =
    before.size > WIDEST_BOUNDS[group] || (before.size === WIDEST_BOUNDS[group] && flags & (1 << group));
  return before.has(value) || Boolean(hasOverflowed);
}
