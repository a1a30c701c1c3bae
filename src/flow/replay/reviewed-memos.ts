// Small questions that many memos ask. An edit that leaves an answer as it was outdates none of those that have asked.
import { isEqual, now, Reading, readingAs, Source } from './reading.ts';

class Answer<T> extends Source {
  value: T;
  reading: Reading | undefined;

  constructor(value: T, reading: Reading | undefined) {
    super();
    this.value = value;
    this.reading = reading;
  }
}

/** Only memos may ask. Its owner calls `review` in each link before any of them is used, and `sweep` after all are. */
export class ReviewedMemos<Key, T> {
  private readonly compute: (key: Key) => T;
  private readonly answers = new Map<Key, Answer<T>>();
  private readonly outdated = new Set<Key>();

  constructor(compute: (key: Key) => T) {
    this.compute = compute;
  }

  get keys(): Key[] {
    return [...this.answers.keys()];
  }

  get(key: Key): T {
    let answer = this.answers.get(key);
    if (!answer) this.answers.set(key, (answer = this.find(key)));
    answer.note();
    return answer.value;
  }

  /** Those that `compute` asks in turn must have been reviewed already. */
  review(): void {
    for (const key of this.outdated) {
      this.outdated.delete(key);
      const answer = this.answers.get(key) as Answer<T>;
      if (!answer.hasSleepers()) {
        this.answers.delete(key);
        continue;
      }
      const { value, reading } = this.find(key);
      answer.reading = reading;
      if (isEqual(answer.value, value)) continue;
      answer.value = value;
      answer.changed();
    }
  }

  /** Drops the answers that no memo depends on any more. */
  sweep(): void {
    for (const [key, answer] of this.answers) {
      if (!answer.reading || answer.hasSleepers()) continue;
      answer.reading.stage = 'over';
      this.answers.delete(key);
      this.outdated.delete(key);
    }
  }

  private find(key: Key): Answer<T> {
    if (!now.isRecording) return new Answer(this.compute(key), undefined);
    const reading = new Reading(undefined, false, () => this.outdated.add(key));
    const value = readingAs(reading, () => this.compute(key));
    reading.stage = 'asleep';
    return new Answer(value, reading);
  }
}

/** For a result that reaches its reader through an input instead. */
export function unnoted<T>(work: () => T): T {
  return readingAs(undefined, work);
}
