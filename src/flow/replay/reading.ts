// Who has read what, so that a change reaches only its readers.
//
// After an edit, the edited files are replayed from time zero, against the history of the tasks that sleep. A sleeping
// task wakes only if something that it read would have looked different at that time, or if it gets a message that
// changes something. Three things keep a change from spreading: a replay uses the objects of the last run again
// (spares.ts), a caller reads only its callee's traits (core/traits.ts), and no budget is shared.
import { appended } from '../../model/collections.ts';
import type { Time } from './clock.ts';
import type { Task } from './task.ts';

interface Now {
  /** Off where nothing will be updated later. Then no read or past state is kept. */
  isRecording: boolean;
  reading: Reading | undefined;
  /** Whose turn it is, and when. Both are absent outside solving. */
  task: Task | undefined;
  time: Time | undefined;
  /** Owns what is made outside any turn. */
  commons: Task | undefined;
  /** Rules have marked the calls, and what is read from now on has those marks. */
  seesMarks: boolean;
}

/** Linking never waits, so one of these serves a thread, and no getter needs to be handed its reader. */
export const now: Now = {
  isRecording: false,
  reading: undefined,
  task: undefined,
  time: undefined,
  commons: undefined,
  seesMarks: false,
};

/** One run of a task or of a memo. */
export class Reading {
  /** What this task owns is not noted piece by piece: the run ends whenever that task is replayed. */
  readonly home: Task | undefined;
  readonly isTask: boolean;
  readonly seesMarks = now.seesMarks;
  /** While it runs it sees each change for itself. Once it is over, another run has replaced it, or has to. */
  stage: 'running' | 'asleep' | 'over' = 'running';
  private readonly onChange: () => void;

  constructor(home: Task | undefined, isTask: boolean, onChange: () => void) {
    this.home = home;
    this.isTask = isTask;
    this.onChange = onChange;
  }

  end(): void {
    if (this.stage !== 'asleep') return;
    this.stage = 'over';
    this.onChange();
  }
}

/** Runs `work` with its reads going to `reading`, or to nobody. */
export function readingAs<T>(reading: Reading | undefined, work: () => T): T {
  const outer = now.reading;
  now.reading = reading;
  try {
    return work();
  } finally {
    now.reading = outer;
  }
}

/** Anything that can be read and can change. */
export class Source {
  protected readers: Reading[] | undefined = undefined;

  note(): void {
    const { reading } = now;
    if (!reading) return;
    const count = this.readers?.length ?? 0;
    if (this.readers?.[count - 1] === reading) return;
    // Swept at each doubling, so that a list never holds many more runs than are current.
    if (count >= 4 && (count & (count - 1)) === 0) this.readers = this.readers?.filter(({ stage }) => stage !== 'over');
    this.readers = appended(this.readers, reading);
  }

  /** Ends the runs that have read it: all of them, or only those of tasks or of memos. */
  changed(ofTasks?: boolean): void {
    for (const reading of this.readers ?? []) if (ofTasks === undefined || reading.isTask === ofTasks) reading.end();
  }

  /** Ends the runs that have read it with the marks of rules on it. */
  remarked(): void {
    for (const reading of this.readers ?? []) if (reading.seesMarks) reading.end();
  }

  hasSleepers(ofTasks?: boolean): boolean {
    return (
      this.readers?.some(({ stage, isTask }) => stage === 'asleep' && (ofTasks === undefined || isTask === ofTasks)) ??
      false
    );
  }
}

/** Arrays and plain objects by their contents, and all else by identity. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((it, i) => isEqual(it, b[i]));
  if (!isPlain(a) || !isPlain(b)) return false;
  let count = 0;
  for (const key in a) {
    if (!(key in b) || !isEqual(a[key], b[key])) return false;
    count++;
  }
  return count === Object.keys(b).length;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
