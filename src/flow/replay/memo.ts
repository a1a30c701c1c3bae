// Results that are worked out from the solved program, and kept until something that they read changes.
import { isEqual, now, Reading, readingAs, Source } from './reading.ts';
import type { Task } from './task.ts';

/** `compute` may read only the solved program, other memos and inputs. Whatever else it uses must never change. */
export class Memo<T> extends Source {
  private readonly compute: () => T;
  private readonly home: Task | undefined;
  private readonly onEnd: (() => void) | undefined;
  private result: { value: T } | undefined = undefined;

  /** It ends whenever `home` is replayed, which spares noting each read of that task's state. */
  constructor(compute: () => T, home?: Task, onEnd?: () => void) {
    super();
    this.compute = compute;
    this.home = home;
    this.onEnd = onEnd;
  }

  get value(): T {
    // While solving, what it would read is still changing.
    if (now.task) return this.compute();
    this.note();
    return (this.result ??= { value: now.isRecording ? this.record() : this.compute() }).value;
  }

  private record(): T {
    const reading = new Reading(this.home, false, () => {
      this.result = undefined;
      this.onEnd?.();
      this.changed();
    });
    try {
      return readingAs(reading, () => {
        this.home?.note();
        return this.compute();
      });
    } finally {
      // Whoever catches its error depends on what it has read too.
      reading.stage = 'asleep';
    }
  }
}

/** A memo for each key. The key must stand for all that `compute` captures. */
export class Memos<Key, T> {
  private readonly memos = new Map<Key, Memo<T>>();

  get(key: Key, compute: () => T, home?: Task): T {
    if (now.task) return compute();
    let memo = this.memos.get(key);
    if (!memo) this.memos.set(key, (memo = new Memo(compute, home, () => this.memos.delete(key))));
    return memo.value;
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

/** A memo whose readers are outdated only if it comes out different. Its owner calls `review` before they are asked. */
export class Reviewed<T> extends Source {
  private readonly memo: Memo<T>;
  private readonly isSame: (a: T, b: T) => boolean;
  private computed: T;
  private held: T;

  constructor(compute: () => T, isSame: (a: T, b: T) => boolean = isEqual) {
    super();
    this.memo = new Memo(compute);
    this.isSame = isSame;
    this.held = this.computed = readingAs(undefined, () => this.memo.value);
  }

  get value(): T {
    this.note();
    return this.held;
  }

  review(): void {
    const { value } = this.memo;
    const isNew = value !== this.computed && !this.isSame(this.held, value);
    this.computed = value;
    if (!isNew) return;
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
