// The state of one request's evaluation. All paths are followed at once: `paths` says which are at the current point,
// and a variable that differs between them holds a `Choice`.
import type { FlowReader, Fn, LibraryCall, Site, Value } from '../../../flow/api.ts';
import type { Expression, Statement } from '../../../model/ordered-code.ts';
import { altered } from './altered.ts';
import { ALWAYS, Conditions, NEVER, TooMuch } from './conditions.ts';
import type { Place, When } from './conditions.ts';
import type { Coverage } from './coverage.ts';
import type { Endings } from './endings.ts';
import type { Shape } from './rules.ts';
import type { Statics } from './statics.ts';
import type { AskJoin, Task, TaskStep } from './task.ts';
import { data, NOTHING, plain } from './values.ts';
import type { Alternative, Scope, Single, Thrown, Unknown, Val } from './values.ts';
import type { World } from './world.ts';

const MAX_ALTERNATIVES = 12;
const MAX_STEPS = 200_000;

export interface Invocation {
  m: Machine;
  args: Val[];
  receiver?: Val | undefined;
  site?: Site | undefined;
  /** The callee as written. */
  text: string;
  construct?: boolean | undefined;
  /** The framework makes this call, to run a step. */
  isStep?: boolean | undefined;
  // For rows: the library whose row it is, and the values of `member`, `step0`, `made0` and `result`.
  library?: string | undefined;
  member?: string | undefined;
  step?: Val[] | undefined;
  made?: LibraryCall | undefined;
  result?: Val | undefined;
  /** The named objects that are being made. */
  within?: string[] | undefined;
  /** Told of the paths on which middleware has dealt with the request, and so does not pass it on. */
  refused?: ((paths: When) => void) | undefined;
}

/** The parts that call one another. */
export interface Parts {
  evaluate(m: Machine, scope: Scope, expression: Expression): Val;
  execute(m: Machine, scope: Scope, statements: Statement[]): void;
  invoke(callee: Val, call: Invocation): Val;
  shape(shape: Shape, call: Invocation): Val;
  statics(m: Machine): Statics;
  endings(m: Machine): Endings;
  coverage(m: Machine): Coverage;
}

/** The paths on which a value is truthy, and what the lack of credentials has to do with either answer. */
export interface Test {
  yes: When;
  ifYes?: string | undefined;
  ifNo?: string | undefined;
}

/** The paths that have left a function, a loop or a label early. */
export interface Jumps {
  returns: [when: When, value: Val, at: Place][];
  breaks: Map<string, When>;
}

export class Machine {
  readonly world: World;
  readonly flow: FlowReader;
  readonly task: Task;
  readonly askJoin: AskJoin;
  readonly sets = new Conditions();
  readonly statics: Statics;
  readonly endings: Endings;
  readonly coverage: Coverage;
  /** The frameworks' named objects, and whatever else a library keeps for the request. */
  readonly objects = new Map<string, Val>();
  /** The names of the fields that the functions entered so far may assign to. */
  readonly assigned = new Set<string>();
  /** Where an error was first thrown for each cause. */
  readonly thrownAt = new Map<string, Place>();
  readonly stack: Fn[] = [];
  paths: When = ALWAYS;
  at: Place;
  /** Why the request is here, if that is for want of credentials. It is faint if others may get here as well. */
  cause: string | undefined = undefined;
  isFaint = false;
  /** The first missing credential that the code has met. */
  looked: (Place & { text: string }) | undefined = undefined;
  thrown: Thrown[] = [];
  jumps: Jumps = { returns: [], breaks: new Map() };
  /** Where the running step has returned, the innermost function first. */
  exits: Jumps['returns'] = [];
  /** Of the innermost `try`. */
  attempt: { hasFailed: boolean } | undefined = undefined;
  isCatching = false;
  /** Set while a value is worked out that was made before the request came. */
  quiet: 'variable' | 'argument' | undefined = undefined;
  step: TaskStep;
  /** The library of the running step's protocol. */
  library: string;
  steps = 0;
  private readonly parts: Parts;

  constructor(world: World, task: Task, askJoin: AskJoin, parts: Parts) {
    this.world = world;
    this.flow = world.flow;
    this.task = task;
    this.askJoin = askJoin;
    this.parts = parts;
    this.at = { file: task.file, line: task.line };
    this.step = task.handler;
    this.library = task.library;
    this.statics = parts.statics(this);
    this.endings = parts.endings(this);
    this.coverage = parts.coverage(this);
  }

  evaluate(scope: Scope, expression: Expression): Val {
    if (++this.steps > MAX_STEPS) throw new TooMuch();
    return this.paths === NEVER ? NOTHING : this.parts.evaluate(this, scope, expression);
  }

  execute(scope: Scope, statements: Statement[]): void {
    this.parts.execute(this, scope, statements);
  }

  invoke(callee: Val, call: Omit<Invocation, 'm'>): Val {
    return this.parts.invoke(callee, 'm' in call ? (call as Invocation) : altered(call, { m: this }));
  }

  /** Calls a function back, as a library or the language does. */
  call(callee: Val, args: Val[], site?: Site): Val {
    return this.invoke(callee, { args, text: 'a callback', site: callee.kind === 'function' ? site : undefined });
  }

  shape(shape: Shape, call: Invocation): Val {
    return this.parts.shape(shape, call);
  }

  /** A handler that redirects where signed-in clients may get too has only finished its work. */
  get firmCause(): string | undefined {
    return this.isFaint && this.endings.isAtWork ? undefined : this.cause;
  }

  setCause(cause: string | undefined, isFaint: boolean): void {
    this.cause = cause;
    this.isFaint = isFaint;
  }

  /** What `idOf` gave this id. */
  find(id: string): Value | LibraryCall | undefined {
    return this.world.find(id);
  }

  /** The paths on which a setting, or code out of sight, does what `text` says. */
  doubt(text: string): When {
    return this.sets.ask({ file: this.at.file, line: this.at.line, text });
  }

  /** Asks each question of a value once. */
  ask(value: Unknown, question: unknown): When {
    let yes = value.tests.get(question);
    if (yes === undefined) {
      const what = value.origin === 'setting' ? 'a setting' : 'out of sight';
      yes =
        value.origin === 'data'
          ? this.sets.ask('input')
          : this.doubt(`depends on ${value.text || 'a value'}, which is ${what}`);
      value.tests.set(question, yes);
    }
    return yes;
  }

  /** Notes that the code has met a missing credential. */
  see<T extends Val>(value: T): T {
    if (value.kind !== 'choice' && value.cause !== undefined && !this.quiet)
      this.looked ??= { ...this.at, text: value.cause };
    return value;
  }

  /** Those that the current paths may meet, each with exactly its paths. */
  alternatives(value: Val): Alternative[] {
    if (value.kind !== 'choice') return [[this.paths, value]];
    const found: Alternative[] = [];
    let left = this.paths;
    for (let index = 0; index < value.among.length && left !== NEVER; index++) {
      const each = value.among[index] as Alternative;
      const here = index === value.among.length - 1 ? left : this.sets.and(left, each[0]);
      if (here !== NEVER) found.push([here, each[1]]);
      left = this.sets.without(left, here);
    }
    return found;
  }

  /** The value as far as the current paths go. */
  narrow(value: Val): Val {
    if (value.kind !== 'choice') return value;
    const among = this.alternatives(value);
    return among.length > 1 ? value : (among[0]?.[1] ?? NOTHING);
  }

  /** One value for several sets of paths. The first that fits counts. */
  merge(parts: [When, Val][]): Val {
    const live = parts.filter((it) => it[0] !== NEVER);
    const first = live[0]?.[1] ?? NOTHING;
    if (live.length < 2 || (first.kind !== 'choice' && live.every((it) => it[1] === first))) return first;
    const among: Alternative[] = [];
    const saved = this.paths;
    let taken = NEVER;
    for (const { 0: when, 1: value } of live) {
      this.paths = this.sets.without(when, taken);
      taken = this.sets.or(taken, when);
      for (const { 0: here, 1: single } of this.paths === NEVER ? [] : this.alternatives(value)) {
        const same = among.find((it) => isSame(single, it[1]));
        const alike = same ?? (isPlainData(single) ? among.find((it) => isPlainData(it[1])) : undefined);
        if (alike) alike[0] = this.sets.or(alike[0], here);
        else among.push([here, single]);
        if (alike && !same) alike[1] = data();
      }
    }
    this.paths = saved;
    if (among.length > MAX_ALTERNATIVES) return this.coarsen(among);
    return among.length === 1 ? (among[0] as Alternative)[1] : { kind: 'choice', among };
  }

  either(when: When, yes: Val, no: Val): Val {
    if (when === NEVER) return no;
    if (when === ALWAYS && yes.kind !== 'choice') return yes;
    return this.merge([
      [when, yes],
      [ALWAYS, no],
    ]);
  }

  /** Does `work` for each alternative, on its own paths. */
  each(value: Val, work: (single: Single) => Val): Val {
    if (this.paths === NEVER) return NOTHING;
    if (value.kind !== 'choice') return work(value);
    const results = this.alternatives(value).map(([when, single]): [When, Val] => {
      this.paths = when;
      const result = work(single);
      return [this.paths, result];
    });
    this.paths = results.reduce((all, [when]) => this.sets.or(all, when), NEVER);
    return this.merge(results);
  }

  test(value: Val): Test {
    const test: Test = { yes: NEVER };
    for (const { 0: when, 1: single } of this.alternatives(value)) {
      const yes = this.sets.and(when, this.truthOf(single));
      test.yes = this.sets.or(test.yes, yes);
      if (yes !== NEVER) test.ifYes ??= single.cause;
      if (yes !== when) test.ifNo ??= single.cause;
      this.see(single);
    }
    return test;
  }

  truthOf(value: Single): When {
    if (value.kind === 'plain') return value.value ? ALWAYS : NEVER;
    return value.kind !== 'unknown' || value.isTruthy ? ALWAYS : this.ask(value, 'truthy');
  }

  boolean({ yes, ifYes, ifNo }: Test): Val {
    if (this.paths === NEVER) return NOTHING;
    const here = this.sets.and(this.paths, yes);
    if (here === NEVER || here === this.paths) return here === NEVER ? plain(false, ifNo) : plain(true, ifYes);
    const other = this.sets.without(this.paths, yes);
    return {
      kind: 'choice',
      among: [
        [here, plain(true, ifYes)],
        [other, plain(false, ifNo)],
      ],
    };
  }

  branch({ yes, ifYes, ifNo }: Test, onYes: () => Val | void, onNo: () => Val | void = () => NOTHING): Val {
    const { paths, cause, isFaint } = this;
    let lingering: string | undefined;
    const arm = (when: When, why: string | undefined, work: () => Val | void): [When, Val] => {
      this.paths = when;
      if (when === NEVER) return [NEVER, NOTHING];
      this.setCause(why ?? cause, why === undefined && isFaint);
      const result = work() ?? NOTHING;
      if (this.paths !== NEVER && this.cause !== (why ?? cause)) lingering = this.cause;
      return [this.paths, result];
    };
    const first = arm(this.sets.and(paths, yes), ifYes, onYes);
    const second = arm(this.sets.without(paths, yes), ifNo, onNo);
    this.paths = this.sets.or(first[0], second[0]);
    this.setCause(cause ?? lingering, isFaint || (cause === undefined && lingering !== undefined));
    return this.merge([first, second]);
  }

  /** Does `work` on some paths, as the data decides. */
  perhaps(work: () => Val | void): Val {
    return this.branch({ yes: this.sets.ask('input') }, work);
  }

  /** Ends the current paths with an error. */
  raise(value: Val): Val {
    for (const [when, single] of this.paths === NEVER ? [] : this.alternatives(value)) {
      const cause = single.kind === 'object' && single.answer ? this.firmCause : this.cause;
      this.thrown.push({ when, value: single, cause: single.cause ?? cause, at: this.at });
    }
    this.paths = NEVER;
    return NOTHING;
  }

  /** What `work` throws is returned, and not passed on. */
  catching<T>(work: () => T): [T, Thrown[]] {
    const outer = this.thrown;
    const thrown: Thrown[] = (this.thrown = []);
    const result = work();
    this.thrown = outer;
    return [result, thrown];
  }

  /** One call that is not followed is enough to get into a `catch`. */
  mayFail(): void {
    if (!this.attempt || this.attempt.hasFailed || this.quiet) return;
    this.attempt.hasFailed = true;
    this.branch({ yes: this.sets.ask('accident') }, () => this.raise(data('an error')));
  }

  /** Gives up telling apart what has nothing to do with credentials. */
  private coarsen(among: Alternative[]): Val {
    const kept = among.filter(([, it]) => it.cause !== undefined || it.kind === 'function').slice(0, MAX_ALTERNATIVES);
    return kept.length === 0 ? data() : { kind: 'choice', among: [...kept, [ALWAYS, data()]] };
  }
}

/** Telling two of these apart costs much and gains nothing. */
function isPlainData(value: Single): boolean {
  return (
    value.kind === 'unknown' &&
    value.origin === 'data' &&
    value.cause === undefined &&
    !value.isTruthy &&
    !value.mayBeToken
  );
}

function isSame(a: Single, b: Single): boolean {
  if ((a.cause === undefined) !== (b.cause === undefined)) return false;
  return a.kind === 'plain' ? b.kind === 'plain' && a.value === b.value : b.kind !== 'plain' && a.fields === b.fields;
}
