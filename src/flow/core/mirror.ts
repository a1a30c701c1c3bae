// A task never attaches anything to another task's cell. It reads a copy of its own, which follows the original.
import { appended } from '../../model/collections.ts';
import type { Time } from '../replay/clock.ts';
import type { Follower, Task } from '../replay/task.ts';
import { Cell, Flag } from './cells.ts';

const COPIED = Flag.Saturated | Flag.TableHops | Flag.Hub;

export class Mirror extends Cell implements Follower {
  readonly order: number;
  private readonly source: Cell;
  private readonly owner: { enqueue(cell: Cell): void };

  constructor(source: Cell, task: Task, time: Time, forTests: boolean, owner: Mirror['owner']) {
    super(task, forTests);
    this.source = source;
    this.owner = owner;
    this.order = task.followerCount;
    source.mirrors = appended<Follower>(source.mirrors, task.adopt(this));
    for (const ahead of source.timesAhead(task, time)) task.expect(this, { time: ahead, task: source.task });
    this.update();
    this.passed = this.held.length;
  }

  sync(): void {
    if (this.update()) this.owner.enqueue(this);
  }

  release(): void {
    this.source.mirrors = undefined;
  }

  /** No other task sees it, so it has no history. */
  override touch(): boolean {
    return false;
  }

  private update(): boolean {
    const { held, passed, flags } = this.source.seen();
    const merged = (this.flags & ~Flag.TableHops) | (flags & COPIED);
    if (passed === this.held.length && merged === this.flags) return false;
    if (passed !== this.held.length) this.held = held.slice(0, passed);
    this.flags = merged;
    return true;
  }
}
