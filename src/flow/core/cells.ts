// A cell is the set of values that one variable or field may hold.
import { snapshot } from '../../model/collections.ts';
import { isEqual } from '../replay/reading.ts';
import type { Follower, Task } from '../replay/task.ts';
import { Tracked } from '../replay/tracked.ts';
import type { Holder, Value } from './values.ts';

/** Each group has its own bound in a cell, so that a flood of strings cannot crowd out a function. */
export enum Group {
  Object,
  Callable,
  String,
  /** A library's exports and types, and the objects that it is asked to make, such as routers and models. */
  Library,
  /** Whatever else comes out of a library. These are many, and a few of them say as much as all. */
  Derived,
}

export const PROJECT_GROUPS = (1 << Group.Object) | (1 << Group.Callable);

/** The parts of a cell's `flags`. There are millions of cells, so they share one number. */
export enum Flag {
  /** One bit for each group of which it, or a cell that flows into it, had to drop a value. */
  Saturated = 0b11111,
  /** Above 0, it is a table or is filled from one, and outgrows its bounds. It is one less at each step from the table. */
  TableHops = 0b1111 << 5,
  /** It has many readers. */
  Hub = 1 << 9,
  /** For a field: its holder's parents flow into it, or it hides them. */
  Open = 1 << 10,
  Written = 1 << 11,
  Read = 1 << 12,
  Hides = 1 << 13,
  OpenedByTests = 1 << 14,
  // Only its owner sees the rest.
  Queued = 1 << 15,
  /** Tests may add to it. They are solved last, and cannot change production code. */
  ForTests = 1 << 16,
  Constant = 1 << 17,
  /** One bit for each group that its declared type rules out. */
  Refuses = 0b11111 << 18,
}

export const HOPS_SHIFT = 5;
export const REFUSES_SHIFT = 18;
const PUBLIC_FLAGS = Flag.Queued - 1;
const SOLVED_FLAGS = PUBLIC_FLAGS & ~(Flag.TableHops | Flag.Hub | Flag.OpenedByTests);

export interface CellState {
  held: readonly Value[];
  /** How many of `held` its targets and watchers have seen. Only the rest is passed on. */
  passed: number;
  flags: number;
}

const BLANK: CellState = { held: [], passed: 0, flags: 0 };

/** The values that a variable or a field may hold. Within a run it only ever grows. */
export class Cell extends Tracked<CellState> implements CellState {
  held = BLANK.held;
  passed = 0;
  flags: number;
  /** How many values it holds of each group, packed into one number. */
  counts = 0;
  targets: Cell[] | undefined = undefined;
  watchers: ((value: Value) => void)[] | undefined = undefined;
  /** How many targets, watchers and reading tasks it has had. */
  fanOut = 0;
  /** Its copies in other tasks. */
  mirrors: Follower[] | undefined = undefined;

  constructor(task: Task, forTests: boolean) {
    super(task);
    this.flags = forTests ? Flag.ForTests : 0;
  }

  get values(): readonly Value[] {
    return (this.isConstant ? this : this.seen()).held;
  }

  get saturated(): number {
    return (this.isConstant ? this : this.seen()).flags & Flag.Saturated;
  }

  get isConstant(): boolean {
    return (this.flags & Flag.Constant) !== 0;
  }

  override get identity(): unknown[] {
    return [this.flags & Flag.ForTests];
  }

  override touch(): boolean {
    const isFirst = super.touch();
    const { mirrors, task } = this;
    if (isFirst && mirrors && task.turn) for (const mirror of mirrors) mirror.task.expect(mirror, task.turn);
    return isFirst;
  }

  /** For its owner. */
  raise(flags: number): void {
    if ((this.flags & flags) === flags) return;
    this.touch();
    this.flags |= flags;
  }

  protected get blank(): CellState {
    return BLANK;
  }

  protected override get isBlank(): boolean {
    return this.held.length === 0 && (this.flags & PUBLIC_FLAGS) === 0;
  }

  protected copy(): CellState {
    return { held: snapshot(this.held), passed: this.passed, flags: this.flags & PUBLIC_FLAGS };
  }

  protected clear(): void {
    this.held = BLANK.held;
    this.passed = this.counts = this.fanOut = 0;
    this.flags &= Flag.ForTests;
  }

  protected override looksAlike({ held, flags }: CellState): boolean {
    return ((flags ^ this.flags) & SOLVED_FLAGS) === 0 && isEqual(held, this.held);
  }

  protected override followsAlike(old: CellState): boolean {
    return mirroredFlags(old) === mirroredFlags(this) && isEqual(passedOn(old, 0), passedOn(this, 0));
  }

  protected override startsAlike(old: CellState): boolean {
    return ((old.flags ^ this.flags) & Flag.Hub) === 0 && this.followsAlike(old);
  }
}

/** Any task may name a field, but it takes part in the flow only once its owner has opened it. */
export class Field extends Cell {
  readonly holder: Holder;
  readonly name: string;

  constructor(holder: Holder, name: string) {
    super(holder.task, false);
    this.holder = holder;
    this.name = name;
  }

  get isOpen(): boolean {
    return (this.seen().flags & Flag.Open) !== 0;
  }

  /** Code stores to it. */
  get written(): boolean {
    return (this.seen().flags & Flag.Written) !== 0;
  }

  /** Code reads it directly, and not only through a child. */
  get read(): boolean {
    return (this.seen().flags & Flag.Read) !== 0;
  }

  /** It hides its parents' field of that name. */
  get hides(): boolean {
    return (this.seen().flags & Flag.Hides) !== 0;
  }

  protected override clear(): void {
    super.clear();
    this.flags = 0;
  }
}

/** Most cells hold one value, and share its list. `appended` never changes so short a list in place. */
export function alone(value: Value): readonly Value[] {
  return (value.alone ??= [value]);
}

/** The cell that holds `value` and never anything else. */
export function constantCell(value: Value): Cell {
  return ((value.kind === 'string' ? value : value.extras).constant ??= Object.assign(new Cell(value.task, false), {
    held: alone(value),
    passed: 1,
    flags: Flag.Constant,
  }));
}

export function tableHopsOf({ flags }: Cell): number {
  return (flags & Flag.TableHops) >> HOPS_SHIFT;
}

/**
 * A hub that overflows is a generic helper's parameter or result, shared by unrelated callers. What it holds would be
 * wrong for nearly all of them, so it passes on only the fact that it overflowed.
 */
export function mutedGroups({ flags }: CellState): number {
  if ((flags & Flag.Saturated) === 0) return 0;
  // A few of a library's values still say which library it is, except in a variable that any function passes through.
  const derived = flags & (1 << Group.Callable) ? 1 << Group.Derived : 0;
  return flags & Flag.Hub ? derived | (flags & (PROJECT_GROUPS | (1 << Group.String))) : derived;
}

/** What another task gets of a cell: these flags, and the values from `start` on that have been passed on. */
export function mirroredFlags({ flags }: CellState): number {
  return flags & (Flag.Saturated | Flag.TableHops | (flags & Flag.Saturated ? Flag.Hub : 0));
}

export function passedOn(state: CellState, start: number): readonly Value[] {
  const { held, passed } = state;
  const values = start === 0 && passed === held.length ? snapshot(held) : held.slice(start, passed);
  const muted = mutedGroups(state);
  return muted ? values.filter(({ group }) => (muted & (1 << group)) === 0) : values;
}
