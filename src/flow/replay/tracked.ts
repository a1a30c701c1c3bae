// State that one task owns and changes, and that any other may read.
import type { Time } from './clock.ts';
import { isEqual, now, Source } from './reading.ts';
import type { Task } from './task.ts';

export interface Version<State> {
  time: Time;
  state: State;
}

/**
 * A subclass holds the fields of `State` itself, and gives them out only through `seen`. It calls `touch` before it
 * changes any.
 */
export abstract class Tracked<State = unknown> extends Source {
  readonly task: Task;
  protected changedAt: Time | undefined = undefined;
  /** Its states before the latest, for tasks that are replayed while its owner sleeps. */
  private past: Version<State>[] | undefined = undefined;

  constructor(task: Task) {
    super();
    this.task = task;
  }

  /** Its state before its owner has done anything. */
  protected abstract get blank(): State;
  protected abstract copy(): State;
  protected abstract clear(): void;

  /** All that never changes about it. A replay keeps the object if it makes another with the same. */
  get identity(): unknown[] {
    return [];
  }

  /** Its state as the current reader has to see it. */
  seen(): State {
    const { reading, task, time } = now;
    if (!reading || reading.home === this.task) return this as unknown as State;
    this.note();
    if (!task || !time || !this.changedAt || this.isVisible(this.changedAt, task, time))
      return this as unknown as State;
    return this.past?.findLast((version) => this.isVisible(version.time, task, time))?.state ?? this.blank;
  }

  /** Returns whether this is the first change in this turn. */
  touch(): boolean {
    const { changedAt } = this;
    if (changedAt === now.time) return false;
    if (now.isRecording) {
      if (changedAt) (this.past ??= []).push({ time: changedAt, state: this.copy() });
      this.task.noteChange(this, changedAt === undefined);
    }
    this.changedAt = now.time;
    return true;
  }

  /** When it changes that `task` cannot see yet. Only a sleeping owner, or one that is ahead, has such times. */
  timesAhead(task: Task, time: Time): Time[] {
    if (!this.changedAt || this.isVisible(this.changedAt, task, time)) return [];
    const times = [...(this.past ?? []).map((version) => version.time), this.changedAt];
    return times.filter((each) => !this.isVisible(each, task, time));
  }

  /** Makes it blank for a replay of its owner. Returns its versions, if anything that is asleep has read it. */
  rewind(): Version<State>[] | undefined {
    const { past = [], changedAt } = this;
    const versions = changedAt && this.hasSleepers() ? [...past, { time: changedAt, state: this.copy() }] : undefined;
    this.past = this.changedAt = undefined;
    this.clear();
    return versions;
  }

  /** During a replay: wakes the tasks that have read it, if it is no longer what it was at this time. */
  checkAt(time: Time, versions: Version<State>[] | undefined): void {
    if (!this.hasSleepers(true)) return;
    const old = versions?.findLast((version) => version.time.order <= time.order);
    if (!isEqual(old?.state ?? this.blank, this.copy())) this.changed(true);
  }

  /** After a replay: ends the memos that have read it, if it has ended up otherwise. */
  checkEnd(versions: Version<State>[] | undefined): void {
    if (this.hasSleepers(false) && !this.looksAlike(versions?.at(-1)?.state ?? this.blank)) this.changed(false);
  }

  /** Whether a reader that comes after solving could not tell its state from `old`. */
  protected looksAlike(old: State): boolean {
    return isEqual(old, this.copy());
  }

  private isVisible(changedAt: Time, reader: Task, time: Time): boolean {
    return changedAt === time ? this.task.rank < reader.rank : changedAt.order < time.order;
  }
}
