// A frame is one analysed copy of a function.
import { appended, snapshot } from '../../model/collections.ts';
import { Log } from '../replay/log.ts';
import type { Task } from '../replay/task.ts';
import { Tracked } from '../replay/tracked.ts';
import { Cell } from './cells.ts';
import type { Fn } from './program.ts';
import type { Site } from './sites.ts';
import type { Closure, Holder, ObjectValue } from './values.ts';

/** Why a function has another frame than its shared one. */
export interface Cloning {
  /** For a call-site clone: the frame that it is made for, and one bit for each argument that it is made for. */
  caller?: Frame;
  handed?: number;
  receiver?: Holder;
}

interface FrameState {
  /** Absent until it is opened. */
  ownSites: readonly Site[] | undefined;
}

const NO_SITES: readonly Site[] = [];
const BLANK_FRAME: FrameState = { ownSites: undefined };

export class Frame extends Tracked<FrameState> implements FrameState {
  /** It depends on the order of earlier updates, so nothing may be sorted by it. */
  id = -1;
  readonly fn: Fn;
  /** Absent for a module. */
  readonly closure: Closure | undefined;
  /** The innermost call-site clone that this frame is, or is nested in. */
  readonly context: Frame | undefined;
  readonly caller: Frame | undefined;
  readonly handed: number;
  readonly receiver: Holder | undefined;
  /** How many call-site clones led to it. */
  readonly depth: number;
  /** It is a clone, or is nested in one. */
  readonly cloned: boolean;
  /** It serves all the calls of its closure that get no clone. */
  readonly isShared: boolean;
  readonly forTests: boolean;
  ownSites: readonly Site[] | undefined = undefined;
  /** The arrays behind its rest parameter and its `arguments`. */
  rest: ObjectValue | undefined = undefined;
  allArguments: ObjectValue | undefined = undefined;
  private readonly cells: (Cell | undefined)[];
  private knownCallers: Log<Site> | undefined = undefined;

  constructor(task: Task, fn: Fn, closure: Closure | undefined, forTests: boolean, cloning?: Cloning) {
    super(task);
    const around = closure?.environment;
    const { caller, handed = 0, receiver } = cloning ?? {};
    const made = receiver?.kind === 'object' ? receiver.frame : undefined;
    this.fn = fn;
    this.closure = closure;
    this.context = caller ? this : around?.context;
    this.caller = caller;
    this.handed = handed;
    this.receiver = receiver;
    this.depth = Math.max(around?.depth ?? 0, (caller ?? made)?.depth ?? 0) + (caller ? 1 : 0);
    this.cloned = cloning !== undefined || around?.cloned === true;
    this.isShared = cloning === undefined;
    this.forTests = forTests;
    this.cells = Array<Cell | undefined>(fn.room).fill(undefined);
  }

  get isOpen(): boolean {
    return this.seen().ownSites !== undefined;
  }

  get sites(): readonly Site[] {
    return this.seen().ownSites ?? NO_SITES;
  }

  /** The sites that run it or hand it over, once for each of their targets. */
  get callers(): Log<Site> {
    return (this.knownCallers ??= new Log());
  }

  override get identity(): unknown[] {
    return [this.closure, this.caller, this.handed, this.forTests];
  }

  slot(slot: number): Cell {
    return (this.cells[slot] ??= new Cell(this.task, this.forTests));
  }

  // For its owner.
  open(): void {
    this.touch();
    this.ownSites = NO_SITES;
  }

  addSite(site: Site): void {
    this.touch();
    this.ownSites = appended(this.ownSites as Site[], site);
  }

  protected get blank(): FrameState {
    return BLANK_FRAME;
  }

  protected copy(): FrameState {
    return { ownSites: snapshot(this.ownSites) };
  }

  protected clear(): void {
    this.ownSites = undefined;
  }
}
