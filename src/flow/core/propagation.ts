// One task's worklist, which moves each new value along the inclusions between cells.
// A hub is a variable with more than 8 users. One that overflows belongs to a generic helper, and what it holds is
// wrong for nearly every caller. So it is muted: it passes on only that it overflowed, and the fallbacks take over.
import { appended } from '../../model/collections.ts';
import type { Time } from '../replay/clock.ts';
import { now } from '../replay/reading.ts';
import type { Task } from '../replay/task.ts';
import { alone, Cell, Field, Flag, Group, HOPS_SHIFT, mutedGroups, REFUSES_SHIFT, tableHopsOf } from './cells.ts';
import { addValue, countReader, MAX_FAN_OUT, saturate, widen } from './messages.ts';
import { Mirror } from './mirror.ts';
import { Wait } from './timing.ts';
import type { Value } from './values.ts';

export type { Cell, Field };

/** The most values that a cell keeps of each `Group`. Each must be under 64. */
export type Bounds = readonly [objects: number, callables: number, strings: number, libraries: number, derived: number];

/** The most values that a table keeps. */
const MAX_TABLE_SIZE = 512;
/** How many values the cells of one task may keep beyond their bounds. */
const MAX_TABLE_VALUES = 4000;
/** How many cells on from a table its values are still kept whole: enough for a loop, a callback and a field or two. */
export const TABLE_REACH = 8;
/** How deep jobs and watchers may run within one another. The rest of a longer chain waits a step, to spare the stack. */
export const MAX_NESTING = 100;
const COUNT_BITS = 6;
const COUNT_MASK = 63;

/** What a task has told another's cell, so that it says nothing twice. */
interface Sent {
  values: Value[];
  dropped: number;
  hops: number;
}

const NO_VALUES: Value[] = [];

const passHubs = ({ net }: { net: Network }): void => net.passHubs();
const watch = ({ net }: { net: Network }, cell: Cell, watcher: (value: Value) => void): void =>
  net.watch(cell, watcher);

export class Network {
  steps = 0;
  nesting = 0;
  /** Lowering them takes nothing from a cell, but it grows no further. */
  bounds: Bounds;
  inTests = false;
  private readonly task: Task;
  private readonly mirrors = new Map<Cell, Mirror>();
  private readonly sent = new Map<Cell, Sent>();
  /** The cells that have targets or watchers. */
  private wired: Cell[] = [];
  private queue: Cell[] = [];
  private hubs: Cell[] = [];
  /** The table hops due to whatever receives the value now being passed on. */
  private tableHops = 0;
  private tableValues = 0;

  constructor(task: Task, bounds: Bounds) {
    this.task = task;
    this.bounds = bounds;
  }

  /** `parent` is what it is made for. See `Task.keep`. */
  cell(value?: Value, parent: unknown = this.task): Cell {
    const cell = this.task.keep(parent, Cell, new Cell(this.task, this.inTests));
    if (value) this.add(cell, value);
    return cell;
  }

  /** Drops all that only serves to pass values on, which is a third of all memory. */
  unwire(): void {
    for (const cell of this.wired) cell.targets = cell.watchers = undefined;
    this.wired = [];
    for (const source of this.mirrors.keys()) source.mirrors = undefined;
    this.mirrors.clear();
    this.sent.clear();
  }

  add(cell: Cell | undefined, value: Value): void {
    if (!cell || this.isReadOnly(cell)) return;
    if (cell.task !== this.task) return this.sendValue(cell, value);
    const { group } = value;
    const { flags } = cell;
    if (flags & (1 << (REFUSES_SHIFT + group))) return;
    const isFull = ((cell.counts >>> (group * COUNT_BITS)) & COUNT_MASK) >= this.bounds[group];
    // Full cells are the longest to search, and one that has overflowed already has nothing more to learn.
    if (isFull && flags & (1 << group) && (flags & Flag.TableHops) === 0 && this.tableHops === 0) return;
    if (cell.held.includes(value)) return;
    if (this.tableHops > 0) this.widen(cell, this.tableHops);
    if (isFull && !this.takesMore(cell, group)) return this.saturate(cell, 1 << group);
    cell.touch();
    if (!isFull) cell.counts += 1 << (group * COUNT_BITS);
    this.steps++;
    cell.held = cell.held.length === 0 ? alone(value) : appended(cell.held as Value[], value);
    this.enqueue(cell);
  }

  /** From now on one of its own cells takes only values of `group`. Those that it has not passed on yet are dropped too. */
  keepOnly(cell: Cell, group: Group): void {
    cell.raise((~(1 << group) << REFUSES_SHIFT) & Flag.Refuses);
    if (cell.passed > 0 || cell.held.length === 0) return;
    cell.touch();
    cell.held = cell.held.filter((value) => value.group === group);
  }

  /** Every value of `from`, now or later, is a value of `to`. */
  connect(from: Cell | undefined, to: Cell | undefined): void {
    if (!from || !to || from === to || this.isReadOnly(to)) return;
    this.steps++;
    const cell = this.local(from);
    if (this.attachTo(cell)) cell.targets = appended(cell.targets, to);
    const muted = mutedGroups(cell);
    const outer = this.enter(cell);
    if (this.tableHops > 0) this.widen(to, this.tableHops);
    for (let i = 0; i < cell.passed; i++) {
      const value = cell.held[i] as Value;
      if ((muted & (1 << value.group)) === 0) this.add(to, value);
    }
    this.tableHops = outer;
    if (cell.flags & Flag.Saturated) this.saturate(to, cell.flags & Flag.Saturated);
  }

  isConnected(from: Cell, to: Cell): boolean {
    return (from.task === this.task ? from : this.mirrors.get(from))?.targets?.includes(to) ?? false;
  }

  /** Calls `watcher` once for each value of `watched`, now or later. */
  watch(watched: Cell | undefined, watcher: (value: Value) => void): void {
    if (!watched) return;
    if (this.nesting === MAX_NESTING) return this.task.at((now.time as Time).step, watch, watched, watcher);
    const cell = this.local(watched);
    if (this.attachTo(cell)) cell.watchers = appended(cell.watchers, watcher);
    const muted = mutedGroups(cell);
    const outer = this.enter(cell);
    this.nesting++;
    for (let i = 0, seen = cell.passed; i < seen; i++) {
      const value = cell.held[i] as Value;
      if ((muted & (1 << value.group)) === 0) watcher(value);
    }
    this.nesting--;
    this.tableHops = outer;
  }

  /** Passes values on until there is no new one. Returns whether there was any. */
  propagate(): boolean {
    const worked = this.queue.length > 0;
    while (this.queue.length > 0) {
      const batch = this.queue;
      this.queue = [];
      for (const cell of batch) this.passOn(cell);
    }
    return worked;
  }

  passHubs(): void {
    const batch = this.hubs;
    this.hubs = [];
    for (const cell of batch) this.passOn(cell);
  }

  /** Lets a cell outgrow its bounds, as those of a route list or a task registry must: they are long, and all meant. */
  widen(cell: Cell, hops: number): void {
    if (cell.task !== this.task) {
      const sent = this.sentTo(cell);
      if (hops > sent.hops) this.task.send(cell.task, widen, cell, (sent.hops = hops));
      return;
    }
    if (hops <= tableHopsOf(cell) || this.isReadOnly(cell)) return;
    cell.touch();
    cell.flags = (cell.flags & ~Flag.TableHops) | (hops << HOPS_SHIFT);
  }

  saturate(cell: Cell, dropped: number): void {
    if (this.isReadOnly(cell)) return;
    if (cell.task !== this.task) {
      const sent = this.sentTo(cell);
      if (dropped & ~sent.dropped) this.task.send(cell.task, saturate, cell, (sent.dropped |= dropped));
      return;
    }
    const groups = dropped & ~(cell.flags >> REFUSES_SHIFT);
    if ((cell.flags & groups) === groups) return;
    cell.raise(groups);
    this.enqueue(cell);
  }

  /** Counts one more reader. False for a cell that has nothing more to pass on. */
  attachTo(cell: Cell): boolean {
    if (this.isReadOnly(cell)) return false;
    if (cell.fanOut === 0) {
      this.wired.push(cell);
      cell.enrol();
    }
    if (++cell.fanOut > MAX_FAN_OUT) cell.raise(Flag.Hub);
    return true;
  }

  /** Hubs go last, so that one that is going to overflow has done so before it passes anything on. */
  enqueue(cell: Cell): void {
    if (cell.flags & Flag.Queued) return;
    cell.flags |= Flag.Queued;
    if (cell.fanOut <= MAX_FAN_OUT) this.queue.push(cell);
    else if (this.hubs.push(cell) === 1) this.task.at((now.time as Time).next(Wait.Hubs), passHubs, 0, 0);
  }

  private sendValue(cell: Cell, value: Value): void {
    if (this.tableHops > 0) this.widen(cell, this.tableHops);
    // Asking again would do nothing. Only where nothing is replayed is another task's state sure to be the present one.
    if (!now.isRecording && cell.held.includes(value)) return;
    const sent = this.sentTo(cell);
    if (sent.values.includes(value)) return;
    sent.values = appended(sent.values, value);
    this.task.send(cell.task, addValue, cell, value);
  }

  private sentTo(cell: Cell): Sent {
    let sent = this.sent.get(cell);
    if (!sent) this.sent.set(cell, (sent = { values: NO_VALUES, dropped: 0, hops: 0 }));
    return sent;
  }

  private isReadOnly(cell: Cell): boolean {
    if (!this.inTests) return (cell.flags & Flag.Constant) !== 0;
    // Whether a field was first opened for tests is for its owner to say.
    return (cell.task === this.task || !(cell instanceof Field)) && (cell.flags & Flag.ForTests) === 0;
  }

  private local(cell: Cell): Cell {
    if (cell.task === this.task || cell.flags & Flag.Constant) return cell;
    let mirror = this.mirrors.get(cell);
    if (!mirror) {
      mirror = new Mirror(cell, this.task, this);
      if (this.inTests && mirror.isFrozen) return mirror;
      this.mirrors.set(cell, mirror.follow(this.inTests));
      if (!this.inTests && !mirror.isOfHub) this.task.send(cell.task, countReader, cell, 0);
    }
    return mirror;
  }

  private takesMore(cell: Cell, group: Group): boolean {
    const isTable = (cell.flags & Flag.TableHops) !== 0 && group !== Group.Derived;
    return isTable && cell.held.length < MAX_TABLE_SIZE && this.tableValues++ < MAX_TABLE_VALUES;
  }

  /** Lets what a long table's values flow into next keep them whole too. Returns the hops to go back to. */
  private enter(cell: Cell): number {
    const outer = this.tableHops;
    // A table that is no longer than the usual bound for its keys fits anywhere.
    if (tableHopsOf(cell) > outer && cell.held.length > this.bounds[Group.String])
      this.tableHops = tableHopsOf(cell) - 1;
    return outer;
  }

  private passOn(cell: Cell): void {
    const outer = this.enter(cell);
    cell.touch();
    while (cell.passed < cell.held.length) {
      const value = cell.held[cell.passed++] as Value;
      if (mutedGroups(cell) & (1 << value.group)) continue;
      // What is attached from here on gets this value when it is attached, so the counts are read first.
      const { targets, watchers } = cell;
      const watching = watchers?.length ?? 0;
      if (targets) for (const target of targets) this.add(target, value);
      for (let i = 0; i < watching; i++) watchers?.[i]?.(value);
      this.steps += watching;
    }
    this.tableHops = outer;
    cell.flags &= ~Flag.Queued;
    const dropped = cell.flags & Flag.Saturated;
    if (dropped) for (const target of cell.targets ?? []) this.saturate(target, dropped);
  }
}
