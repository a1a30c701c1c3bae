import type { Var } from '../../model/flow-facts.ts';
import type { FlowReader } from './reader.ts';
import type {
  Arguments,
  Call,
  Cell,
  ClassValue,
  Closure,
  Frame,
  Holder,
  LibraryCall,
  LibraryValue,
  NativeValue,
  ObjectValue,
  Site,
  Unit,
  Value,
} from './views.ts';

/** A call that a library makes at no place in the project's code. */
export interface OutsideCall {
  receiver?: Holder | undefined;
  args?: readonly (Cell | undefined)[];
  /** Give it a frame that no other call shares. */
  apart?: boolean;
}

/** A list that any task may add to. Items are compared with `isEqual`: plain data and the solver's objects, no function. */
export interface SharedList<Item> {
  add(item: Item): void;
  /** Those added so far. After solving, all of them. */
  readonly items: readonly Item[];
  readonly isEmpty: boolean;
  /** Calls `visit` once for each item, now or later. */
  watch(visit: (item: Item) => void): void;
}

/** What the project does with fields of a library's values, as with `request.user`. */
export interface LibraryFieldHooks {
  /** For each assignment, in the task that makes it. */
  stored(holder: LibraryValue, name: string, values: Cell): void;
  /** Once for each field that is read, in its holder's task. Only a name that is assigned or expected has a field. */
  read(holder: LibraryValue, name: string, field: Cell): void;
}

/** Adds the flow that a library causes, while the solver runs. A missing cell is a value that is not followed. */
export interface FlowBuilder {
  /** What is known so far. More may arrive, so prefer `watch`. */
  readonly read: FlowReader;
  /** The global object. */
  readonly globals: LibraryValue;
  /** Production code is solved and frozen. */
  readonly inTests: boolean;

  // Cells
  cell(value?: Value): Cell;
  /** Holds `value` at once, and never anything else. */
  constant(value: Value): Cell;
  text(text: string): Cell;
  /** Keeps more values than the usual bounds allow. */
  table(): Cell;
  /** The same cell for the same two keys, such as an injector and a token. */
  slot(space: unknown, key: unknown): Cell;
  /** The same list for the same two keys. It is the only way to keep anything but values from one file to another. */
  shared<Item>(space: unknown, key?: unknown): SharedList<Item>;
  /** What `make` gave the first time that the current task asked for these two keys. Other tasks have their own. */
  local<T>(space: unknown, key: unknown, make: () => T): T;
  /** The same value for a package in every task. It is apart from the one that the project imports. */
  sharedPackage(space: unknown, specifier: string): LibraryValue;
  /** The frames that belong to the current task so far, whichever file their functions are written in. */
  ownFrames(): Frame[];
  variable(frame: Frame, v: Var): Cell | undefined;
  /** One argument, even if it is inside a spread. */
  argument(args: Arguments, position: number): Cell | undefined;
  /** What a frame returns. For a module's frame that is `module.exports`. */
  result(frame: Frame): Cell;

  // Flow
  add(cell: Cell | undefined, value: Value): void;
  connect(from: Cell | undefined, to: Cell | undefined): void;
  /** Calls `visit` once for each value, now or later. */
  watch(cell: Cell | undefined, visit: (value: Value) => void): void;
  watchHolders(cell: Cell | undefined, visit: (holder: Holder) => void): void;
  watchTexts(cell: Cell | undefined, visit: (text: string) => void): void;
  /** From now on the cell takes only what comes out of a library's calls and objects. */
  keepOnlyDerived(cell: Cell): void;
  /** If no object reaches `cell`, it gets the implementers of `type`. */
  injectIfEmpty(cell: Cell, type: Value): void;

  // Fields and elements
  /** To read from. Inherited values arrive in it. */
  field(holder: Holder, name: string): Cell;
  /** That field of the project's objects in `cell`. */
  option(cell: Cell | undefined, name: string): Cell;
  /** As `to = value.name` does, so a library's value gives its member. */
  load(value: Value, name: string, to: Cell | undefined): void;
  /** To store to. */
  writable(holder: Holder, name: string): Cell;
  /** To store to, hiding any inherited field. */
  defined(holder: Holder, name: string): Cell;
  /** The values of all fields and elements. */
  elements(holder: Holder): Cell;
  /** The elements that have no known position or key. Store to it to add one. */
  unnamed(holder: Holder): Cell;
  keys(holder: Holder): Cell;
  /** As `for (to of iterable)` does. */
  iterate(iterable: Cell | undefined, to: Cell | undefined): void;
  inherit(holder: Holder, parent: Value): void;
  /** Lets a library's values have a field of this name, though no code assigns to it. */
  expectField(name: string): void;
  /** The same for each constant that such a method is given first, before a value, as in `app.decorate('db', db)`. */
  expectFieldsNamedBy(methods: RegExp): void;

  // Objects
  object(frame?: Frame): ObjectValue;
  /** Another of the same class, or else one that inherits from it. */
  objectLike(other: ObjectValue): ObjectValue;
  list(elements?: Cell, frame?: Frame): ObjectValue;
  /** A function or constructor whose calls `run` answers. */
  native(run: (call: Call) => void): NativeValue;
  /** The instance shared by every `new` that has none of its own. */
  instance(of: ClassValue | Closure): ObjectValue;
  /** An instance of each class in `classes`, the project's or a library's. */
  instances(classes: Cell | undefined): Cell;

  // Calls
  /** The library called at `site` calls `callees`. That is a `passed` edge, unless `kind` names another. */
  callWith(
    site: Site,
    callees: Cell | Value | undefined,
    args: readonly (Cell | undefined)[],
    more?: { result?: Cell | undefined; receiver?: Holder | undefined; kind?: 'call' | 'render' },
  ): void;
  /** The same, as a `link` edge, for functions that the library calls in a way of its own. */
  link(site: Site, callees: Cell | undefined, args: readonly (Cell | undefined)[], via: string): void;
  /** Makes no edge, and returns the frame that runs. An inherited method has one for each receiver. */
  callFromOutside(closure: Closure, call?: OutsideCall): Frame;
  /** What the functions in `functions` return when they are called from outside. */
  results(functions: Cell | undefined): Cell;
  /** Gives an argument to every call of `closure`. */
  supply(closure: Closure, position: number, values: Cell): void;
  /** What the call returns does not run the functions that it was given, as a wrapper would. */
  returnsNoWrapper(record: LibraryCall): void;
  /** What is called at `site` is known, so it is not reported as unresolved. */
  markResolved(site: Site): void;
  /** A rule knows this call, so it is not reported as unmodelled. */
  markFollowed(call: LibraryCall): void;
  /** What `make` gave the first time this site asked for `key`. It keeps the values that a site makes finite. */
  memo<T>(site: Site, key: unknown, make: () => T): T;
  /** True only the first time for each site and key. */
  first(site: Site, key: unknown): boolean;

  // Time
  /** Runs for each callee of each library call. `call` has the receiver and the cell of the result. */
  onLibraryCall(run: (call: Call, callee: LibraryValue, record: LibraryCall) => void): void;
  /** Only `prepare` itself may call this. */
  onLibraryField(hooks: LibraryFieldHooks): void;
  /** Runs in each file's own task, before any file is laid out. Only `prepare` itself may call this. */
  onFile(visit: (unit: Unit) => void): void;
  /** Runs once imports, classes and prototypes are laid out, which may be now. */
  whenLaidOut(work: () => void): void;
  /** Runs once values have settled, before anything is guessed from types or names. */
  whenSettled(work: () => void): void;
  /** Runs after the guesses too. */
  whenGuessed(work: () => void): void;
}
