// Results that are worked out from the solved program, and kept until something that they read changes.
//
// A change ends the memos that read it, then those that read them, and so on. It stops at a memo that has `reuse`, whose
// readers are only put in doubt. When one of those is next asked, it has that memo worked out first, and ends only if
// the result differs. So nobody has to bring memos up to date, or to know in which order.
import { appended } from '../../model/collections.ts';
import { isEqual, now, Reading, readingAs, Source } from './reading.ts';
import type { Task } from './task.ts';

/** Gives `old` itself if `fresh` comes to the same. */
export type Reuse<T> = (old: T, fresh: T) => T;

export function reuseEqual<T>(old: T, fresh: T): T {
  return isEqual(old, fresh) ? old : fresh;
}

/** For a result that reaches its reader through an input instead. */
export function unnoted<T>(work: () => T): T {
  return readingAs(undefined, work);
}

interface MemoOptions<T> {
  /** With it, readers are outdated only if the result comes out different. */
  reuse?: Reuse<T> | undefined;
  /** It ends whenever this task is replayed, which spares noting each read of that task's state. */
  home?: Task;
  onEnd?: () => void;
}

interface Doubtable {
  settle(): void;
  doubtReaders(): void;
}

class MemoReading extends Reading {
  /** The memos that it has read, and that may now come out different. */
  doubts: Doubtable[] | undefined = undefined;
  private readonly memo: Doubtable;

  constructor(memo: Doubtable, home: Task | undefined, onChange: () => void) {
    super(home, false, onChange);
    this.memo = memo;
  }

  doubt(read: Doubtable): void {
    if (this.stage !== 'asleep') return;
    this.doubts = appended(this.doubts, read);
    if (this.doubts.length === 1) this.memo.doubtReaders();
  }

  /** The first that differs ends it, and the rest are then left for whoever still asks them. */
  settleDoubts(): void {
    while (this.doubts) {
      const { doubts } = this;
      this.doubts = undefined;
      for (const read of doubts) if (this.stage === 'asleep') read.settle();
    }
  }
}

/** `compute` may read only the solved program, other memos and inputs. Whatever else it uses must never change. */
export class Memo<T> extends Source implements Doubtable {
  private readonly compute: () => T;
  private readonly reuse: Reuse<T> | undefined;
  private readonly home: Task | undefined;
  private readonly onEnd: (() => void) | undefined;
  /** With `reuse` it outlasts its reading, to be compared with the next. */
  private result: { value: T } | undefined = undefined;
  private reading: MemoReading | undefined = undefined;

  constructor(compute: () => T, { reuse, home, onEnd }: MemoOptions<T> = {}) {
    super();
    this.compute = compute;
    this.reuse = reuse;
    this.home = home;
    this.onEnd = onEnd;
  }

  get value(): T {
    // While solving, what it would read is still changing.
    if (now.task) return this.compute();
    this.note();
    this.settle();
    return (this.result ??= { value: now.isRecording ? this.record() : this.compute() }).value;
  }

  /** Finds out whether its result still holds, and ends its readers if not. */
  settle(): void {
    this.reading?.settleDoubts();
    const { result, reuse } = this;
    if (!result || !reuse || this.reading?.stage !== 'over') return;
    this.result = undefined;
    try {
      const value = reuse(result.value, this.record());
      this.result = value === result.value ? result : { value };
    } finally {
      if (this.result !== result) this.changed();
    }
  }

  doubtReaders(): void {
    for (const reading of this.readers ?? []) {
      if (reading instanceof MemoReading) reading.doubt(this);
      else reading.end();
    }
  }

  /** Forgets its result, so that what it has read lets go of it. */
  drop(): void {
    if (this.reading) this.reading.stage = 'over';
    this.result = this.reading = undefined;
    this.changed();
  }

  private record(): T {
    const reading = new MemoReading(this, this.home, () => this.end());
    try {
      return readingAs(reading, () => {
        this.home?.note();
        return this.compute();
      });
    } finally {
      // Whoever catches its error depends on what it has read too.
      reading.stage = 'asleep';
      this.reading = reading;
    }
  }

  private end(): void {
    if (this.reuse && this.result) this.doubtReaders();
    else this.drop();
    this.onEnd?.();
  }
}

/** A memo for each key. The key must stand for all that `compute` captures. */
export class Memos<Key, T> {
  private readonly memos = new Map<Key, Memo<T>>();
  private readonly reuse: Reuse<T> | undefined;

  constructor(reuse?: Reuse<T>) {
    this.reuse = reuse;
  }

  get keys(): Key[] {
    return [...this.memos.keys()];
  }

  get(key: Key, compute: () => T): T {
    if (now.task) return compute();
    // Settling may end it, and so remove it.
    if (now.isRecording) this.memos.get(key)?.settle();
    return (this.memos.get(key) ?? this.add(key, compute)).value;
  }

  /** Drops those that no other memo depends on, and says whether there were any. */
  sweep(): boolean {
    const { size } = this.memos;
    if (now.isRecording) for (const [key, memo] of this.memos) this.dropIfUnread(key, memo);
    return this.memos.size < size;
  }

  private add(key: Key, compute: () => T): Memo<T> {
    const memo: Memo<T> = new Memo(compute, { reuse: this.reuse, onEnd: () => this.dropIfUnread(key, memo) });
    this.memos.set(key, memo);
    return memo;
  }

  private dropIfUnread(key: Key, memo: Memo<T>): void {
    if (memo.hasSleepers()) return;
    memo.drop();
    this.memos.delete(key);
  }
}

/** A map that is worked out as a whole. A reader is outdated only if its own key's value differs. */
export class MemoMap<Key, T> {
  private readonly byKey = new Inputs<Key, T>();
  private readonly filling: Memo<void>;

  constructor(compute: () => ReadonlyMap<Key, T>) {
    this.filling = new Memo(() => this.byKey.setAll(compute()), { reuse: reuseEqual });
  }

  get(key: Key): T | undefined {
    void this.filling.value;
    return this.byKey.get(key);
  }
}

/** A value from outside that memos read. Setting an equal one changes nothing, so it also stops a change from spreading. */
export class Input<T> extends Source {
  private held: T;

  constructor(value: T) {
    super();
    this.held = value;
  }

  get value(): T {
    this.note();
    return this.held;
  }

  set(value: T): void {
    if (isEqual(this.held, value)) return;
    this.held = value;
    this.changed();
  }
}

/** An input for each key. */
export class Inputs<Key, T> {
  private readonly values = new Map<Key, T>();
  private readonly sources = new Map<Key, Source>();

  get(key: Key): T | undefined {
    if (now.reading) {
      let source = this.sources.get(key);
      if (!source) this.sources.set(key, (source = new Source()));
      source.note();
    }
    return this.values.get(key);
  }

  /** `undefined` removes the key. */
  set(key: Key, value: T | undefined): void {
    if (isEqual(this.values.get(key), value)) return;
    if (value === undefined) this.values.delete(key);
    else this.values.set(key, value);
    this.sources.get(key)?.changed();
  }

  /** Makes it hold just these. */
  setAll(values: ReadonlyMap<Key, T>): void {
    for (const key of this.values.keys()) if (!values.has(key)) this.set(key, undefined);
    for (const [key, value] of values) this.set(key, value);
  }
}
