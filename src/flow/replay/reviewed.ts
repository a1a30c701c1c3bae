// Results that many memos read. Those are outdated only if the result comes out different, which `review` finds out.
import { Input, Inputs, Memo } from './memo.ts';
import { readingAs } from './reading.ts';

/** One result for each key, worked out when it is first asked for. */
export class ReviewedMemos<Key, T> {
  private readonly inputs = new Map<Key, Input<T>>();
  private readonly outdated: (() => void)[] = [];

  /** The key must stand for all that `compute` captures. */
  get(key: Key, compute: () => T): T {
    return (this.inputs.get(key) ?? this.add(key, compute)).value;
  }

  review(): void {
    for (const review of this.outdated.splice(0)) review();
  }

  private add(key: Key, compute: () => T): Input<T> {
    const review = (): void => (input.hasSleepers() ? input.set(memo.value) : void this.inputs.delete(key));
    const memo = new Memo(compute, undefined, () => this.outdated.push(review));
    const input = new Input(readingAs(undefined, () => memo.value));
    this.inputs.set(key, input);
    return input;
  }
}

/** A map that is worked out as a whole, when it is first needed, and is read by key. */
export class ReviewedMap<Key, T> {
  private readonly memo: Memo<ReadonlyMap<Key, T>>;
  private readonly inputs = new Inputs<Key, T>();
  private last: ReadonlyMap<Key, T> | undefined = undefined;

  constructor(compute: () => ReadonlyMap<Key, T>) {
    this.memo = new Memo(compute);
  }

  get(key: Key): T | undefined {
    if (!this.last) readingAs(undefined, () => this.inputs.setAll((this.last = this.memo.value)));
    return this.inputs.get(key);
  }

  review(): void {
    if (this.last && this.last !== this.memo.value) this.inputs.setAll((this.last = this.memo.value));
  }
}
