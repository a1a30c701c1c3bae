// A list that any task may add to, such as the subclasses of a class. Each reader sees what was added before its turn.
import { appended, snapshot } from '../../model/collections.ts';
import { compareMoments } from './clock.ts';
import type { Moment } from './clock.ts';
import { isEqual, now, Source } from './reading.ts';
import type { Reading } from './reading.ts';
import type { Follower, Turn } from './task.ts';
import { sleepingTasks } from './turn-reading.ts';

const NONE: never[] = [];

interface Contents<Item> {
  entries: Item[];
  turns: Turn[];
}

interface Watch extends Follower {
  /** Where the entries start that its own task has added in its latest turn. */
  own: { turn: Turn; start: number } | undefined;
}

/** The readers of only the first few entries, whom later ones do not concern. */
class Head extends Source {
  length = 0;

  get all(): readonly Reading[] | undefined {
    return this.readers;
  }
}

/** Items are compared from one run to the next with `isEqual`, so they hold no function. */
export class Log<Item> extends Source {
  private entries: Item[] = NONE;
  /** The turn that added each entry. Only while recording. */
  private turns: Turn[] = NONE;
  private head: Head | undefined = undefined;
  /** What it held in the last run, from when it first differs in this one. */
  private before: Contents<Item> | undefined = undefined;
  private followers: Watch[] | undefined = undefined;

  get items(): readonly Item[] {
    this.note();
    // A task may add to the list while it goes through it, and an update while a memo holds it.
    if (now.task) return this.entries.slice(0, this.visible());
    return now.isRecording ? snapshot(this.entries) : this.entries;
  }

  get isEmpty(): boolean {
    return this.first(1).length === 0;
  }

  first(count: number): readonly Item[] {
    if (now.reading) {
      this.head ??= new Head();
      this.head.length = Math.max(this.head.length, count);
      this.head.note();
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
    if (!this.followers) return;
    for (const follower of this.followers) {
      if (follower.task === turn.task && follower.own?.turn !== turn) follower.own = { turn, start: at };
      follower.task.expect(follower, turn);
    }
  }

  /** Calls `visit` in the current task for each item, now or later. */
  watch(visit: (item: Item) => void): void {
    const { task } = now;
    if (!task) throw new Error('Only a task can watch a log.');
    let seen = 0;
    const sync = (): void => {
      // What this turn adds is for the next step, even if an entry that a replay has taken back causes a sync now.
      const { own } = follower;
      const end = own && own.turn === task.turn ? own.start : this.visible();
      while (seen < end) visit(this.entries[seen++] as Item);
    };
    const follower: Watch = { task, own: undefined, order: task.follow(this), sync };
    if (!this.followers) task.whenDone(() => (this.followers = undefined));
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

  /** Sees to its sleeping readers, if `turn` has added anything other than `old`. Returns whether it had not differed yet. */
  check(turn: Turn, old: Item[]): boolean {
    const [start, end] = this.rangeOf(turn);
    if (isEqual(old, this.entries.slice(start, end))) return false;
    for (const reading of sleepingTasks(this.readers))
      if (reading.follows && compareMoments(reading, turn) < 0) reading.end();
    if (this.before) return false;
    this.before = {
      entries: [...this.entries.slice(0, start), ...old, ...this.entries.slice(end)],
      turns: [...this.turns.slice(0, start), ...old.map(() => turn), ...this.turns.slice(end)],
    };
    this.doubt(this.readers, turn, Infinity);
    if (this.head) this.doubt(this.head.all, turn, this.head.length);
    return true;
  }

  /** After a run in which it differed: ends the memos that have read it, unless it has ended up the same. */
  checkEnd(): void {
    const { before, entries, head } = this;
    this.before = undefined;
    if (!isEqual(before?.entries, entries)) this.changed(false);
    if (head && !isEqual(before?.entries.slice(0, head.length), entries.slice(0, head.length))) head.changed(false);
  }

  private doubt(readers: readonly Reading[] | undefined, since: Turn, most: number): void {
    const before = this.before as Contents<Item>;
    for (const reading of sleepingTasks(readers)) {
      const seenIn = ({ entries, turns }: Contents<Item>): Item[] =>
        entries.slice(0, Math.min(most, countUpTo(turns, reading)));
      const isSame = (): boolean => isEqual(seenIn(before), seenIn({ entries: this.entries, turns: this.turns }));
      if (compareMoments(reading, since) > 0) reading.task.doubt(reading, isSame);
    }
  }

  private visible(): number {
    const turn = now.task?.turn;
    const last = this.turns[this.turns.length - 1];
    return turn && last && compareMoments(last, turn) > 0 ? countUpTo(this.turns, turn) : this.entries.length;
  }

  private rangeOf(turn: Moment): [start: number, end: number] {
    const end = countUpTo(this.turns, turn);
    let start = end;
    while (start > 0 && compareMoments(this.turns[start - 1] as Turn, turn) === 0) start--;
    return [start, end];
  }
}

function countUpTo(turns: readonly Turn[], moment: Moment): number {
  let [low, high] = [0, turns.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compareMoments(turns[middle] as Turn, moment) > 0) high = middle;
    else low = middle + 1;
  }
  return low;
}
