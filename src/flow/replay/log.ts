// A list that any task may add to, such as the subclasses of a class. Each reader sees what was added before its turn.
import { appended } from '../../model/collections.ts';
import { compareMoments } from './clock.ts';
import type { Moment } from './clock.ts';
import { isEqual, now, Source } from './reading.ts';
import type { Follower, Turn } from './task.ts';

const NONE: never[] = [];

/** Items are compared from one run to the next with `isEqual`, so they hold no function. */
export class Log<Item> extends Source {
  private entries: Item[] = NONE;
  /** The turn that added each entry. Only while recording. */
  private turns: Turn[] = NONE;
  /** For those that have read only the first few entries, whom later ones do not concern. */
  private head: { source: Source; length: number } | undefined = undefined;
  private followers: Follower[] | undefined = undefined;

  get items(): readonly Item[] {
    this.note();
    // A task may add to the list while it goes through it.
    return now.task ? this.entries.slice(0, this.visible()) : this.entries;
  }

  get isEmpty(): boolean {
    return this.first(1).length === 0;
  }

  first(count: number): readonly Item[] {
    if (now.reading) {
      this.head ??= { source: new Source(), length: count };
      this.head.length = Math.max(this.head.length, count);
      this.head.source.note();
    }
    return this.entries.length === 0 ? NONE : this.entries.slice(0, Math.min(count, this.visible()));
  }

  some(test: (item: Item) => boolean): boolean {
    this.note();
    for (let index = this.visible() - 1; index >= 0; index--) if (test(this.entries[index] as Item)) return true;
    return false;
  }

  add(item: Item): void {
    const turn = now.task?.turn;
    if (!turn) throw new Error('Only a task can add to a log.');
    const at = this.visible();
    const isLast = at === this.entries.length;
    this.entries = isLast ? appended(this.entries, item) : this.entries.toSpliced(at, 0, item);
    if (now.isRecording) {
      if (this.turns[at - 1] !== turn) turn.logs.push(this);
      this.turns = isLast ? appended(this.turns, turn) : this.turns.toSpliced(at, 0, turn);
    }
    if (this.followers) for (const follower of this.followers) follower.task.expect(follower, turn);
  }

  /** Calls `visit` in the current task for each item, now or later. */
  watch(visit: (item: Item) => void): void {
    const { task } = now;
    if (!task) throw new Error('Only a task can watch a log.');
    let seen = 0;
    const sync = (): void => {
      this.note();
      while (seen < this.visible()) visit(this.entries[seen++] as Item);
    };
    const follower = task.follow(sync, () => (this.followers = undefined));
    (this.followers ??= []).push(follower);
    for (const turn of this.turns.slice(this.visible())) task.expect(follower, turn);
    sync();
  }

  /** Removes and returns what an earlier run added in this turn. */
  takeBack(turn: Turn): Item[] {
    const [start, end] = this.rangeOf(turn);
    const items = this.entries.slice(start, end);
    this.entries = this.entries.toSpliced(start, end - start);
    this.turns = this.turns.toSpliced(start, end - start);
    return items;
  }

  /** Tells its readers, if `turn` has added anything other than `old`. */
  check(turn: Turn, old: Item[]): void {
    const [start, end] = this.rangeOf(turn);
    if (isEqual(old, this.entries.slice(start, end))) return;
    this.changed();
    if (this.head && start < this.head.length) this.head.source.changed();
  }

  private visible(): number {
    const turn = now.task?.turn;
    const last = this.turns[this.turns.length - 1];
    return turn && last && compareMoments(last, turn) > 0 ? this.countUpTo(turn) : this.entries.length;
  }

  private rangeOf(turn: Moment): [start: number, end: number] {
    const end = this.countUpTo(turn);
    let start = end;
    while (start > 0 && compareMoments(this.turns[start - 1] as Turn, turn) === 0) start--;
    return [start, end];
  }

  private countUpTo(moment: Moment): number {
    let [low, high] = [0, this.turns.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compareMoments(this.turns[middle] as Turn, moment) > 0) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
