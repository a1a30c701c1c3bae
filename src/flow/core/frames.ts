// A frame is one analysed copy of a function; a site is one of its calls.
import { type LinkVia, type RunKind, type RunVia } from '../../model/edges.ts';
import type { CallFact } from '../../model/flow-facts.ts';
import type { Fn } from './program.ts';
import type { Cell } from './propagation.ts';
import type { Closure, LibraryValue, ObjectValue, Holder, Value } from './values.ts';

export class Frame {
  readonly id: number;
  readonly fn: Fn;
  /** Absent for a module. */
  readonly closure: Closure | undefined;
  readonly cells: (Cell | undefined)[];
  readonly sites: Site[] = [];
  /** The innermost call-site clone that this frame is, or is nested in. */
  context: Frame | undefined = undefined;
  /** For a call-site clone: the frame that it was made for. */
  caller: Frame | undefined = undefined;
  /** For a call-site clone: one bit for each argument that it was made for. */
  handed = 0;
  /** How many call-site clones led to it. */
  depth = 0;
  /** It is a clone, or is nested in one. */
  cloned = false;
  forTests = false;
  /** The arrays behind its rest parameter and its `arguments`. */
  rest: ObjectValue | undefined = undefined;
  allArguments: ObjectValue | undefined = undefined;

  constructor(id: number, fn: Fn, closure: Closure | undefined) {
    this.id = id;
    this.fn = fn;
    this.closure = closure;
    this.cells = Array<Cell | undefined>(fn.facts.slots).fill(undefined);
  }
}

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

export class Site {
  readonly frame: Frame;
  readonly fact: CallFact;
  readonly args: Arguments;
  readonly result: Cell | undefined;
  /** The cell that decides what is called: the receiver of a method call, else the callee. */
  readonly subject: Cell | undefined;
  targets: Target[] = [];
  library: LibraryCall | undefined = undefined;
  /** The language itself provides what is called. */
  builtIn = false;
  /** A built-in model has dealt with the arguments. */
  modelled = false;
  /** It has dropped targets, or a field that the callee was read from has dropped values. */
  saturated = false;
  clones: { closure: Closure; frame: Frame }[] | undefined = undefined;
  private memos: Map<unknown, unknown> | undefined = undefined;

  constructor(frame: Frame, fact: CallFact, args: Arguments, result: Cell | undefined, subject: Cell | undefined) {
    this.frame = frame;
    this.fact = fact;
    this.args = args;
    this.result = result;
    this.subject = subject;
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

  /** Whether it runs a project function itself, as opposed to handing one over. */
  get callsProject(): boolean {
    return this.targets.some(({ kind }) => kind !== 'passed');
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

/** A site's call of something outside the project. */
export interface LibraryCall {
  site: Site;
  args: Arguments;
  construct: boolean;
  callees: LibraryValue[];
  /** The project's own objects that inherit a callee, such as a subclass of a library's model. */
  receivers: Value[];
  result: LibraryValue | undefined;
  /** The functions among its arguments. Its result may be a wrapper around them. */
  wrapped: Cell | undefined;
}
