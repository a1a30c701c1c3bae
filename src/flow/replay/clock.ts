// Time is a row of counters, the slowest first. Work that waits at some level is done when that counter next rises,
// which zeroes the faster ones. So the time of any work follows from the time of its cause alone, and an edit that
// needs an extra round somewhere does not move what happens elsewhere.

export class Time {
  readonly counters: readonly number[];
  /** Its place among all times so far. It changes as times are added, but never the order of two. */
  order = 0;
  private readonly clock: Clock;
  private readonly successors: (Time | undefined)[] = [];

  constructor(clock: Clock, counters: readonly number[]) {
    this.clock = clock;
    this.counters = counters;
  }

  next(level: number): Time {
    return (this.successors[level] ??= this.clock.at(
      this.counters.map((count, index) => (index < level ? count : index === level ? count + 1 : 0)),
    ));
  }

  /** The time right after it. */
  get step(): Time {
    return this.next(this.counters.length - 1);
  }
}

export class Clock {
  readonly start: Time;
  private readonly times: Time[] = [];

  constructor(levels: number) {
    this.start = this.at(Array<number>(levels).fill(0));
  }

  at(counters: readonly number[]): Time {
    const { times } = this;
    let [low, high] = [0, times.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const time = times[middle] as Time;
      const level = counters.findIndex((count, index) => count !== time.counters[index]);
      if (level < 0) return time;
      if ((counters[level] ?? 0) < (time.counters[level] ?? 0)) high = middle;
      else low = middle + 1;
    }
    const time = new Time(this, counters);
    times.splice(low, 0, time);
    for (let order = low; order < times.length; order++) (times[order] as Time).order = order;
    return time;
  }
}

/** At each time, tasks take their turns in the order of their ranks. */
export interface Moment {
  readonly time: Time;
  readonly task: { readonly rank: number };
}

export function compareMoments(a: Moment, b: Moment): number {
  return a.time.order - b.time.order || a.task.rank - b.task.rank;
}
