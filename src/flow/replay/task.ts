// A task is the work of one file. It changes only what it owns, and asks other tasks by message to change the rest.
//
// It owns its frames, their cells and objects, the clones made at its calls, and the clones of methods on its objects.
// One more task owns packages and globals. It reads another's cell through a mirror, which follows the original, and
// adds to a shared list through a log. At each time, tasks take turns in the order of their paths.
import { addTo, cached } from '../../model/collections.ts';
import type { Moment, Time } from './clock.ts';
import { Inbox, run } from './inbox.ts';
import type { Jobs, Message } from './inbox.ts';
import type { Log } from './log.ts';
import { now, Source } from './reading.ts';
import { Spares } from './spares.ts';
import type { Before, Tracked } from './tracked.ts';
import { TurnReading } from './turn-reading.ts';

/** What a task did at one time that others can see, besides changing its own state. */
export interface Turn extends Moment {
  readonly task: Task;
  readonly sent: Map<Task, Jobs>;
  readonly logs: Log<unknown>[];
}

/** Keeps a task up to date with something that others change. Syncing with nothing new must do nothing. */
export interface Follower {
  readonly task: Task;
  /** Followers sync in the order of their making, whatever order the changes came in. */
  readonly order: number;
  sync(): void;
}

interface Agenda {
  jobs: Jobs;
  followers: Follower[];
  /** What changed at this time in the last run. */
  checks: Tracked[];
}

/** What a task needs of whatever orders the turns. */
export interface Planner {
  /** Some tasks have run before. */
  readonly isUpdate: boolean;
  plan(task: Task, time: Time): void;
  wake(task: Task): void;
  isOver(task: Task, time: Time): boolean;
  whenDone(work: () => void): void;
}

/** As a source, it changes whenever it is woken. */
export abstract class Task extends Source {
  /** Tasks are ranked by name, so adding one changes the order of no others. */
  readonly name: string;
  rank = 0;
  isAwake = false;
  turn: Turn | undefined = undefined;
  private readonly planner: Planner;
  private readonly onChange = (): void => this.planner.wake(this);
  private hasRun = false;
  // The record of its last run.
  private readings: TurnReading[] = [];
  private readonly inbox = new Map<Time, Inbox>();
  private readonly turns = new Map<Time, Turn>();
  private touched: Tracked[] = [];
  private made: unknown[] = [];
  /** While it sleeps: whether what it read at each time is still the same. */
  private readonly doubts = new Map<Time, (() => boolean)[]>();
  // Only while it is awake.
  private following: TurnReading | undefined = undefined;
  private readonly agenda = new Map<Time, Agenda>();
  private followers = 0;
  private replay: { before: Map<Tracked, Before>; spares: Spares; changed: Tracked[] } | undefined;

  constructor(name: string, planner: Planner) {
    super();
    this.name = name;
    this.planner = planner;
  }

  /** Sets up a run, and gives it its first jobs. */
  protected abstract start(): void;
  /** Does a turn's `work`, and all that follows from it within the task. */
  protected abstract perform(work: (context: unknown) => void): void;
  protected abstract finish(): void;
  /** Whether a message would change nothing about its last run. See `IsIdle`. */
  protected abstract isIdle(time: Time, message: Message, earlier: Message[], isNew: boolean): boolean;

  at<A, B>(time: Time, job: (context: never, a: A, b: B) => void, a: A, b: B): void {
    this.agendaAt(time).jobs.push(job, a, b);
  }

  /** `to` does the job at the next step. Its arguments are compared from one run to the next with `isEqual`. */
  send<A, B>(to: Task, job: (context: never, a: A, b: B) => void, a: A, b: B): void {
    const { sent } = this.turn as Turn;
    const jobs = sent.get(to);
    if (jobs) jobs.push(job, a, b);
    else sent.set(to, [job, a, b]);
  }

  /** Gives `fresh`, or its like from the last run. `parent` and `label` only say where to look for that. */
  keep<T extends Tracked>(parent: unknown, label: unknown, fresh: T): T {
    if (!now.isRecording || now.task !== this) return fresh;
    const kept = this.replay?.spares.take(parent, label, fresh) ?? fresh;
    this.made.push(parent, label, kept);
    return kept;
  }

  /** From now on, any change to `source` matters to this run. Returns the order of the follower that will see to it. */
  follow(source: Source): number {
    const { reading, time } = now;
    if (reading && time) {
      now.reading = this.following ??= this.startReading(time, true);
      source.note();
      now.reading = reading;
    }
    return this.followers++;
  }

  /** Has `follower` sync as soon as it can see a change. Since none syncs later than that, an extra sync is harmless. */
  expect(follower: Follower, change: Moment): void {
    const time = change.task.rank < this.rank ? change.time : change.time.step;
    if (this === now.task || !this.planner.isOver(this, time)) this.agendaAt(time).followers.push(follower);
  }

  noteChange(item: Tracked, isFirst: boolean): void {
    if (isFirst) this.touched.push(item);
    if (this.replay && item.hasSleepers(true)) this.replay.changed.push(item);
  }

  /** Forgets its state, and plans a turn at each time at which its last run did or got anything. */
  wake(): void {
    this.isAwake = true;
    this.doubts.clear();
    if (this.hasRun) {
      for (const reading of this.readings) reading.stage = 'over';
      this.replay = { before: new Map(), spares: new Spares(this.made), changed: [] };
      for (const item of this.touched) this.rewind(item);
      for (const time of [...this.inbox.keys(), ...this.turns.keys()]) this.agendaAt(time);
      [this.readings, this.touched, this.made] = [[], [], []];
      this.changed();
    }
    this.hasRun = true;
    this.start();
  }

  /** Something that it read has changed earlier on. It may have changed back by the time of the read. */
  doubt({ time }: TurnReading, isSame: () => boolean): void {
    if (!this.doubts.has(time)) this.planner.plan(this, time);
    addTo(this.doubts, time, isSame);
  }

  settleDoubts(time: Time): void {
    if (this.doubts.get(time)?.some((isSame) => !isSame())) this.planner.wake(this);
    this.doubts.delete(time);
  }

  get nextTime(): Time | undefined {
    let next: Time | undefined;
    for (const time of this.agenda.keys()) if (!next || time.order < next.order) next = time;
    return next;
  }

  takeTurn(time: Time): void {
    const agenda = this.agenda.get(time);
    if (!agenda) return;
    this.agenda.delete(time);
    const old = this.turns.get(time);
    const taken = old && new Map(old.logs.map((log) => [log, log.takeBack(old)]));
    const turn: Turn = { time, task: this, sent: new Map(), logs: [] };
    this.turn = turn;
    now.task = this;
    now.time = time;
    now.reading = now.isRecording ? this.startReading(time, false) : undefined;
    this.perform((context) => this.work(context, time, agenda));
    this.turn = this.following = now.task = now.time = now.reading = undefined;
    this.publish(turn, old, taken);
    this.checkState(turn, agenda);
  }

  sleep(): void {
    const { replay } = this;
    for (const item of replay ? [...replay.before.keys(), ...this.touched] : [])
      item.checkEnd(replay?.before.get(item));
    this.finish();
    for (const reading of this.readings) reading.stage = 'asleep';
    [this.isAwake, this.replay] = [false, undefined];
  }

  /** For what another task's object has to forget once the run is over. */
  whenDone(work: () => void): void {
    this.planner.whenDone(work);
  }

  private startReading(time: Time, follows: boolean): TurnReading {
    const reading = new TurnReading(this, time, follows, this.onChange);
    this.readings.push(reading);
    return reading;
  }

  private rewind(item: Tracked): void {
    const before = item.rewind();
    if (!before) return;
    this.replay?.before.set(item, before);
    if (item.hasSleepers(true)) for (const { time } of before.versions) this.agendaAt(time).checks.push(item);
  }

  private agendaAt(time: Time): Agenda {
    let agenda = this.agenda.get(time);
    if (!agenda) {
      this.agenda.set(time, (agenda = { jobs: [], followers: [], checks: [] }));
      this.planner.plan(this, time);
    }
    return agenda;
  }

  private work(context: unknown, time: Time, { jobs, followers }: Agenda): void {
    const inbox = this.inbox.get(time);
    for (const batch of inbox?.batches ?? []) run(context, batch);
    if (inbox && !now.isRecording) this.inbox.delete(time);
    for (const follower of followers.sort(byOrder)) follower.sync();
    run(context, jobs);
  }

  private publish(turn: Turn, old: Turn | undefined, taken: Map<Log<unknown>, unknown[]> | undefined): void {
    const { time, sent, logs } = turn;
    for (const [to, jobs] of sent) to.receive(this, time.step, jobs);
    for (const to of old?.sent.keys() ?? []) if (!sent.has(to)) to.receive(this, time.step, undefined);
    for (const log of logs) if (this.planner.isUpdate && !taken?.has(log)) this.checkLog(log, turn, []);
    for (const [log, items] of taken ?? []) this.checkLog(log, turn, items);
    if (now.isRecording && (sent.size > 0 || logs.length > 0)) this.turns.set(time, turn);
    else if (old) this.turns.delete(time);
  }

  receive(from: Task, time: Time, jobs: Jobs | undefined): void {
    const inbox = cached(this.inbox, time, () => new Inbox());
    if (!this.isAwake && !inbox.hasSameEffect(from, jobs ?? [], (...message) => this.isIdle(time, ...message)))
      this.planner.wake(this);
    if (jobs) inbox.bySender.set(from, jobs);
    else if (inbox.bySender.delete(from) && inbox.bySender.size === 0) this.inbox.delete(time);
    if (this.isAwake && !this.planner.isOver(this, time)) this.agendaAt(time);
  }

  private checkLog(log: Log<unknown>, turn: Turn, old: unknown[]): void {
    if (log.check(turn, old)) this.planner.whenDone(() => log.checkEnd());
  }

  private checkState(turn: Turn, { checks }: Agenda): void {
    const { replay } = this;
    if (!replay) return;
    for (const item of new Set([...checks, ...replay.changed]))
      item.checkAfter(
        turn,
        cached(replay.before, item, () => ({ versions: [], hasDiffered: false })),
      );
    replay.changed = [];
  }
}

const byOrder = (a: Follower, b: Follower): number => a.order - b.order;
