// What a task read in one turn. A replay of another task disturbs it only if the thing would have looked different then.
import type { Moment, Time } from './clock.ts';
import { Reading } from './reading.ts';
import type { Task } from './task.ts';

export class TurnReading extends Reading implements Moment {
  readonly task: Task;
  readonly time: Time;
  /** It has also seen every change since. Otherwise it only looked once. */
  readonly follows: boolean;

  constructor(task: Task, time: Time, follows: boolean, onChange: () => void) {
    super(task, true, onChange);
    this.task = task;
    this.time = time;
    this.follows = follows;
  }
}

export function sleepingTasks(readers: readonly Reading[] | undefined): TurnReading[] {
  return (readers ?? []).filter((it): it is TurnReading => it.stage === 'asleep' && it.isTask);
}
