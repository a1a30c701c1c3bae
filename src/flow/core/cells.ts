// A cell is the set of values that one variable or field may hold.
import { Group } from './values.ts';
import type { Value } from './values.ts';

/** A cell with more targets and watchers than this is a hub. */
const MAX_FAN_OUT = 8;
export const PROJECT_GROUPS = (1 << Group.Object) | (1 << Group.Callable);
const EMPTY: readonly Value[] = [];
/** Lower than any other id, so a constant is always read-only. */
const CONSTANT_ID = -1;

/** The values that a variable or a field may hold. It only ever grows. */
export class Cell {
  readonly id: number;
  values: readonly Value[] = EMPTY;
  /** How many of `values` its targets and watchers have seen. Only the rest is passed on. */
  passed = 0;
  /** How many values it holds of each group, packed into one number. */
  counts = 0;
  targets: Cell[] | undefined = undefined;
  watchers: ((value: Value) => void)[] | undefined = undefined;
  /** How many targets and watchers it has had. */
  fanOut = 0;
  /** One bit for each group of which it, or a cell that flows into it, had to drop a value. */
  saturated = 0;
  /** One bit for each group that its declared type rules out. */
  refuses = 0;
  /** Above 0, it is a table or is filled from one, and outgrows its bounds. It is one less at each step from the table. */
  tableHops = 0;
  queued = false;

  constructor(id: number) {
    this.id = id;
  }

  get isConstant(): boolean {
    return this.id === CONSTANT_ID;
  }
}

export class Field extends Cell {
  /** Code stores to it. */
  written = false;
  /** Code reads it directly, and not only through a child. */
  read = false;
  /** It hides its parents' field of that name. */
  hides = false;
}

/** A cell that holds `value` and never anything else. */
export function constantCell(value: Value): Cell {
  const cell = new Cell(CONSTANT_ID);
  cell.values = [value];
  cell.passed = 1;
  return cell;
}

export function isHub({ fanOut }: Cell): boolean {
  return fanOut > MAX_FAN_OUT;
}

/**
 * A hub that overflows is a generic helper's parameter or result, shared by unrelated callers. What it holds would be
 * wrong for nearly all of them, so it passes on only the fact that it overflowed.
 */
export function mutedGroups(cell: Cell): number {
  const { saturated } = cell;
  if (saturated === 0) return 0;
  // A few of a library's values still say which library it is, except in a variable that any function passes through.
  const derived = saturated & (1 << Group.Callable) ? 1 << Group.Derived : 0;
  return isHub(cell) ? derived | (saturated & (PROJECT_GROUPS | (1 << Group.String))) : derived;
}
