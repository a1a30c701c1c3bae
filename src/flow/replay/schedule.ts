// Gives the tasks that are awake their turns, in order. A first run is the case in which all of them are.
import { compareText } from '../../model/collections.ts';
import { compareMoments } from './clock.ts';
import type { Moment, Time } from './clock.ts';
import type { Planner, Task } from './task.ts';

interface Planned extends Moment {
  readonly task: Task;
}

/** A task that was replayed with the inputs of its last run did something else. Only a new start is then exact. */
export class Unrepeatable extends Error {}

export class Schedule implements Planner {
  isUpdate = false;
  private readonly tasks = new Set<Task>();
  private readonly toWake = new Set<Task>();
  private awake: Task[] = [];
  /** A binary heap. */
  private readonly planned: Planned[] = [];
  /** The latest turn, not counting those of a task that is catching up. */
  private cursor: Moment | undefined;
  private lastWork: (() => void)[] = [];
  private isRanked = true;

  add(task: Task): void {
    this.tasks.add(task);
    this.isRanked = false;
    this.wake(task);
  }

  /** The task must have had a run that left nothing behind. */
  remove(task: Task): void {
    this.tasks.delete(task);
  }

  wake(task: Task): void {
    if (!task.isAwake) this.toWake.add(task);
  }

  isOver(task: Task, time: Time): boolean {
    const { cursor } = this;
    return cursor !== undefined && (time.order - cursor.time.order || task.rank - cursor.task.rank) <= 0;
  }

  whenDone(work: () => void): void {
    this.lastWork.push(work);
  }

  /** Returns the tasks that ran. `onTime` hears of each new time. */
  run(onTime: (time: Time, awake: readonly Task[]) => void): Task[] {
    this.rank();
    for (this.wakeAll(); this.planned.length > 0; this.wakeAll()) {
      const next = this.pop();
      if (this.isOver(next.task, next.time)) continue;
      if (!next.task.isAwake) {
        next.task.settleDoubts(next.time);
        continue;
      }
      if (next.time !== this.cursor?.time) onTime(next.time, this.awake);
      this.cursor = next;
      next.task.takeTurn(next.time);
    }
    const ran = this.awake;
    for (const work of this.lastWork) work();
    [this.awake, this.cursor, this.lastWork, this.isUpdate] = [[], undefined, [], true];
    for (const task of ran) task.sleep();
    return ran;
  }

  plan(task: Task, time: Time): void {
    const { planned } = this;
    const added = { task, time };
    let index = planned.length;
    for (; index > 0 && compareMoments(added, planned[(index - 1) >> 1] as Planned) < 0; index = (index - 1) >> 1)
      planned[index] = planned[(index - 1) >> 1] as Planned;
    planned[index] = added;
  }

  private pop(): Planned {
    const { planned } = this;
    const [first, last] = [planned[0], planned.pop()] as [Planned, Planned];
    let index = 0;
    for (let child = 1; child < planned.length; index = child, child = 2 * child + 1) {
      const right = planned[child + 1];
      if (right && compareMoments(right, planned[child] as Planned) < 0) child++;
      if (compareMoments(last, planned[child] as Planned) <= 0) break;
      planned[index] = planned[child] as Planned;
    }
    if (planned.length > 0) planned[index] = last;
    return first;
  }

  private rank(): void {
    if (this.isRanked) return;
    [...this.tasks].sort((a, b) => compareText(a.name, b.name)).forEach((task, rank) => (task.rank = rank));
    this.isRanked = true;
  }

  private wakeAll(): void {
    if (this.toWake.size === 0) return;
    for (const task of this.toWake) {
      this.toWake.delete(task);
      this.awake.push(task);
      task.wake();
      this.catchUp(task);
    }
  }

  /** Up to now its inputs are those of its last run, so it does the same again, and wakes nobody. */
  private catchUp(task: Task): void {
    if (!this.cursor) return;
    const waiting = this.toWake.size;
    for (let time = task.nextTime; time && this.isOver(task, time); time = task.nextTime) task.takeTurn(time);
    if (this.toWake.size > waiting) throw new Unrepeatable(task.name);
  }
}
