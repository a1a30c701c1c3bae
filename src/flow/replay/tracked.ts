// State that one task owns and changes, and that any other may read.
import { appended } from '../../model/collections.ts';
import { compareMoments } from './clock.ts';
import type { Moment, Time } from './clock.ts';
import { isEqual, now, Source } from './reading.ts';
import type { Task } from './task.ts';
import { sleepingTasks } from './turn-reading.ts';

export interface Version<State> {
  time: Time;
  state: State;
}

/** What a thing was in its owner's last run. */
export interface Before<State = unknown> {
  versions: Version<State>[];
  /** It has differed in this run, and each later read of it is going to be checked. */
  hasDiffered: boolean;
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
  /** True only if it certainly is. It saves keeping that state, which most things would. */
  protected get isBlank(): boolean {
    return false;
  }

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
    return task && time ? this.stateFor(task, time) : (this as unknown as State);
  }

  /** The same, without noting a read. */
  stateFor(task: Task, time: Time): State {
    if (!this.changedAt || this.isVisible(this.changedAt, task, time)) return this as unknown as State;
    return this.versionFor(this.past, task, time);
  }

  /** Returns whether this is the first change in this turn. */
  touch(): boolean {
    const { changedAt } = this;
    if (changedAt === now.time) return false;
    if (now.isRecording) {
      if (changedAt && (this.past || !this.isBlank))
        this.past = appended(this.past, { time: changedAt, state: this.copy() });
      this.task.noteChange(this, changedAt === undefined);
    }
    this.changedAt = now.time;
    return true;
  }

  /** Has it cleared before a replay, for a change that no other task can see. */
  enrol(): void {
    if (now.isRecording && !this.changedAt) this.touch();
  }

  /** When it changes that `task` cannot see yet. Only a sleeping owner, or one that is ahead, has such times. */
  timesAhead(task: Task, time: Time): Time[] {
    if (!this.changedAt || this.isVisible(this.changedAt, task, time)) return [];
    const times = [...(this.past ?? []).map((version) => version.time), this.changedAt];
    return times.filter((each) => !this.isVisible(each, task, time));
  }

  /** Makes it blank for a replay of its owner. Returns its versions, if anything that is asleep has read it. */
  rewind(): Before<State> | undefined {
    const { past = [], changedAt } = this;
    const versions = changedAt && this.hasSleepers() ? [...past, { time: changedAt, state: this.copy() }] : undefined;
    this.past = this.changedAt = undefined;
    this.clear();
    return versions && { versions, hasDiffered: false };
  }

  /**
   * After a turn of its owner's replay, sees to the sleeping tasks that have read it. One that looked earlier is not
   * concerned, one that has been following it wakes if it now gets something else, and one that reads it later is
   * asked then, since it may have changed back.
   */
  checkAfter(turn: Moment, before: Before<State>): void {
    const old = before.versions.findLast(({ time }) => time.order <= turn.time.order)?.state ?? this.blank;
    if (!this.followsAlike(old))
      for (const reading of sleepingTasks(this.readers))
        if (reading.follows && compareMoments(reading, turn) < 0) reading.end();
    if (before.hasDiffered || (this.looksAlike(old) && this.startsAlike(old))) return;
    before.hasDiffered = true;
    for (const reading of sleepingTasks(this.readers)) {
      if (compareMoments(reading, turn) < 0) continue;
      reading.task.doubt(reading, () => {
        const seen = this.versionFor(before.versions, reading.task, reading.time);
        return reading.follows ? this.startsAlike(seen) : this.looksAlike(seen);
      });
    }
  }

  /** After a replay: ends the memos that have read it, if it has ended up otherwise. */
  checkEnd(before: Before<State> | undefined): void {
    if (this.hasSleepers(false) && !this.looksAlike(before?.versions.at(-1)?.state ?? this.blank)) this.changed(false);
  }

  /** Whether one look could not tell its state from `old`. */
  protected looksAlike(old: State): boolean {
    return isEqual(old, this.copy());
  }

  /** The same for a task that has been following it, and for one that starts to. */
  protected followsAlike(_old: State): boolean {
    return true;
  }

  protected startsAlike(old: State): boolean {
    return this.followsAlike(old);
  }

  private versionFor(versions: Version<State>[] | undefined, task: Task, time: Time): State {
    return versions?.findLast((version) => this.isVisible(version.time, task, time))?.state ?? this.blank;
  }

  private isVisible(changedAt: Time, reader: Task, time: Time): boolean {
    return changedAt === time ? this.task.rank < reader.rank : changedAt.order < time.order;
  }
}
