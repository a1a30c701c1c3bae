// A site is one call in one frame.
import { appended, snapshot } from '../../model/collections.ts';
import type { LinkVia, RunKind, RunVia } from '../../model/edges.ts';
import { NONE } from '../../model/flow-facts.ts';
import type { CallFact } from '../../model/flow-facts.ts';
import { now } from '../replay/reading.ts';
import type { Task } from '../replay/task.ts';
import { Tracked } from '../replay/tracked.ts';
import type { Cell } from './cells.ts';
import type { Frame } from './frames.ts';
import type { Holder, LibraryValue, Value } from './values.ts';

export interface Arguments {
  cells: readonly (Cell | undefined)[];
  /** Arrays whose elements follow `cells`. */
  spread?: readonly (Cell | undefined)[];
}

export const NO_ARGUMENTS: Arguments = { cells: [] };

export interface Target {
  frame: Frame;
  kind: RunKind;
  via: RunVia | LinkVia;
  args: Arguments;
}

/** What has been found out about a site, a bit each. */
export enum Mark {
  /** The language itself provides what is called. */
  BuiltIn = 1,
  /** A built-in model has dealt with the arguments. */
  Modelled = 2,
  /** It has dropped targets, or a field that the callee was read from has dropped values. */
  Saturated = 4,
  /** A framework's rule has matched its library call. */
  Followed = 8,
}

/** Its fact and cells are state too, so that a call outlives an edit that renumbers the variables around it. */
interface SiteState {
  ownFact: CallFact;
  ownArgs: Arguments;
  ownResult: Cell | undefined;
  ownSubject: Cell | undefined;
  ownTargets: readonly Target[];
  ownLibrary: LibraryCall | undefined;
  libraryArgs: Arguments;
  marks: number;
}

/** A call that is written nowhere. */
export const NO_CALL: CallFact = {
  kind: 'new',
  line: 0,
  text: '',
  callee: NONE,
  receiver: NONE,
  result: NONE,
  args: [],
};

const BLANK_SITE: SiteState = {
  ownFact: NO_CALL,
  ownArgs: NO_ARGUMENTS,
  ownResult: undefined,
  ownSubject: undefined,
  ownTargets: [],
  ownLibrary: undefined,
  libraryArgs: NO_ARGUMENTS,
  marks: 0,
};

export class Site extends Tracked<SiteState> implements SiteState {
  readonly frame: Frame;
  ownFact = NO_CALL;
  ownArgs = NO_ARGUMENTS;
  ownResult: Cell | undefined = undefined;
  ownSubject: Cell | undefined = undefined;
  ownTargets = BLANK_SITE.ownTargets;
  ownLibrary: LibraryCall | undefined = undefined;
  libraryArgs = NO_ARGUMENTS;
  marks = 0;
  /** What rules have made of it after solving. See results/marks.ts. */
  marked: { targets: readonly Target[]; isResolved: boolean } | undefined = undefined;
  /** Only its owner knows of these two. */
  clones: Frame[] | undefined = undefined;
  private memos: Map<unknown, unknown> | undefined = undefined;

  constructor(task: Task, frame: Frame) {
    super(task);
    this.frame = frame;
  }

  get fact(): CallFact {
    return this.seen().ownFact;
  }

  get args(): Arguments {
    return this.seen().ownArgs;
  }

  get result(): Cell | undefined {
    return this.seen().ownResult;
  }

  /** The cell that decides what is called: the receiver of a method call, else the callee. */
  get subject(): Cell | undefined {
    return this.seen().ownSubject;
  }

  get targets(): readonly Target[] {
    const { ownTargets } = this.seen();
    return this.marked && now.seesMarks ? this.marked.targets : ownTargets;
  }

  get library(): LibraryCall | undefined {
    return this.seen().ownLibrary;
  }

  /** Whether it runs a project function itself, as opposed to handing one over. */
  get callsProject(): boolean {
    return this.targets.some(({ kind }) => kind !== 'passed');
  }

  is(mark: Mark): boolean {
    return (this.seen().marks & mark) !== 0;
  }

  // For its owner.
  place(fact: CallFact, args: Arguments, result: Cell | undefined, subject: Cell | undefined): this {
    this.touch();
    this.ownFact = fact;
    this.ownArgs = args;
    this.ownResult = result;
    this.ownSubject = subject;
    return this;
  }

  mark(marks: number): void {
    if ((this.marks & marks) === marks) return;
    this.touch();
    this.marks |= marks;
  }

  addTarget(target: Target): void {
    this.touch();
    this.ownTargets = appended(this.ownTargets as Target[], target);
  }

  callLibrary(call: LibraryCall, args: Arguments): void {
    this.touch();
    this.ownLibrary = call;
    this.libraryArgs = args;
  }

  /** What `make` gave the first time this site asked for `key`. It keeps the values that a site makes finite. */
  memo<T>(key: unknown, make: () => T): T {
    this.memos ??= new Map();
    if (!this.memos.has(key)) this.memos.set(key, make());
    return this.memos.get(key) as T;
  }

  /** True only the first time for each key. */
  first(key: unknown): boolean {
    this.memos ??= new Map();
    if (this.memos.has(key)) return false;
    this.memos.set(key, true);
    return true;
  }

  /** Its owner has done with it. */
  forget(): void {
    this.clones = this.memos = undefined;
  }

  protected get blank(): SiteState {
    return BLANK_SITE;
  }

  protected copy(): SiteState {
    const { ownFact, ownArgs, ownResult, ownSubject, ownTargets, ownLibrary, libraryArgs, marks } = this;
    return {
      ownFact,
      ownArgs,
      ownResult,
      ownSubject,
      ownTargets: snapshot(ownTargets),
      ownLibrary,
      libraryArgs,
      marks,
    };
  }

  protected clear(): void {
    Object.assign(this, BLANK_SITE);
    this.forget();
  }
}

/** One way in which a site runs something. `f.call(x, y)` and `items.map(f)` each derive a call of `f` from their own. */
export interface Call {
  site: Site;
  kind: RunKind;
  via: RunVia | LinkVia;
  args: Arguments;
  /** The `this` of the call: one value, or any value of a cell. */
  receiver: Holder | Cell | undefined;
  result: Cell | undefined;
  construct: boolean;
}

/** The same call on another receiver. It is written out, as a spread would be much slower. */
export function callOn(call: Call, receiver: Call['receiver'], via = call.via): Call {
  const { site, kind, args, result, construct } = call;
  return { site, kind, via, args, receiver, result, construct };
}

interface LibraryCallState {
  ownCallees: readonly LibraryValue[];
  ownReceivers: readonly Value[];
  ownResult: LibraryValue | undefined;
  ownWrapped: Cell | undefined;
}

const BLANK_CALL: LibraryCallState = { ownCallees: [], ownReceivers: [], ownResult: undefined, ownWrapped: undefined };

/** A site's call of something outside the project. */
export class LibraryCall extends Tracked<LibraryCallState> implements LibraryCallState {
  readonly site: Site;
  readonly construct: boolean;
  ownCallees = BLANK_CALL.ownCallees;
  ownReceivers = BLANK_CALL.ownReceivers;
  ownResult: LibraryValue | undefined = undefined;
  ownWrapped: Cell | undefined = undefined;

  constructor(site: Site, construct: boolean) {
    super(site.task);
    this.site = site;
    this.construct = construct;
  }

  get args(): Arguments {
    return this.site.seen().libraryArgs;
  }

  get callees(): readonly LibraryValue[] {
    return this.seen().ownCallees;
  }

  /** The project's own objects that inherit a callee, such as a subclass of a library's model. */
  get receivers(): readonly Value[] {
    return this.seen().ownReceivers;
  }

  get result(): LibraryValue | undefined {
    return this.seen().ownResult;
  }

  /** The functions among its arguments. Its result may be a wrapper around them. */
  get wrapped(): Cell | undefined {
    return this.seen().ownWrapped;
  }

  override get identity(): unknown[] {
    return [this.construct];
  }

  /** For its owner. */
  change(state: Partial<LibraryCallState>): void {
    this.touch();
    Object.assign(this, state);
  }

  protected get blank(): LibraryCallState {
    return BLANK_CALL;
  }

  protected copy(): LibraryCallState {
    const { ownCallees, ownReceivers, ownResult, ownWrapped } = this;
    return { ownCallees, ownReceivers, ownResult, ownWrapped };
  }

  protected clear(): void {
    Object.assign(this, BLANK_CALL);
  }
}
