// A task never attaches anything to another task's cell. It reads a copy of its own, which follows the original.
import { appended } from '../../model/collections.ts';
import type { Time } from '../replay/clock.ts';
import { now } from '../replay/reading.ts';
import type { Follower, Task } from '../replay/task.ts';
import { Cell, Field, Flag, mirroredFlags, passedOn } from './cells.ts';

export class Mirror extends Cell implements Follower {
  readonly order: number;
  private readonly source: Cell;
  private readonly owner: { enqueue(cell: Cell): void };
  /** How many of the original's values it has been through. */
  private copied = 0;

  constructor(source: Cell, task: Task, owner: Mirror['owner']) {
    super(task, false);
    this.source = source;
    this.owner = owner;
    this.order = task.follow(source);
    this.update();
    this.passed = this.held.length;
  }

  /** For tests: production code has finished with the original, so there will be nothing to follow. */
  get isFrozen(): boolean {
    const { source, task } = this;
    if (!(source instanceof Field)) return (source.flags & Flag.ForTests) === 0;
    return (source.stateFor(task, now.time as Time).flags & (Flag.Open | Flag.OpenedByTests)) === Flag.Open;
  }

  follow(forTests: boolean): this {
    const { source, task } = this;
    if (forTests) this.flags |= Flag.ForTests;
    source.mirrors = appended<Follower>(source.mirrors, this);
    for (const time of now.isRecording ? source.timesAhead(task, now.time as Time) : [])
      task.expect(this, { time, task: source.task });
    return this;
  }

  /** The original has many readers already, and need not be told of another. */
  get isOfHub(): boolean {
    return (this.source.stateFor(this.task, now.time as Time).flags & Flag.Hub) !== 0;
  }

  sync(): void {
    if (this.update()) this.owner.enqueue(this);
  }

  /** No other task sees it, so it has no history. */
  override touch(): boolean {
    return false;
  }

  private update(): boolean {
    const { held, flags } = this;
    const state = this.source.stateFor(this.task, now.time as Time);
    const added = state.passed > this.copied ? passedOn(state, this.copied) : undefined;
    if (added?.length) this.held = held.length > 0 ? held.concat(added) : added;
    this.copied = state.passed;
    this.flags = (flags & ~Flag.TableHops) | mirroredFlags(state);
    return this.held !== held || this.flags !== flags;
  }
}
