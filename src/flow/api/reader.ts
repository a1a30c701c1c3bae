import type { Var } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Marking } from '../results/marks.ts';
import type { Messages, Specialiser } from '../specialise/messages.ts';
import type {
  Cell,
  ClassValue,
  Closure,
  Fn,
  Frame,
  Holder,
  LibraryCall,
  LibraryValue,
  Module,
  ObjectValue,
  Site,
  StringValue,
  Target,
  TypeLike,
  Unit,
  Value,
} from './views.ts';

export interface OwnField {
  cell: Cell;
  /** Code stores to it. */
  written: boolean;
  /** It is written in a literal or a class body, and hides any inherited field. */
  defined: boolean;
  /** Code reads it. */
  read: boolean;
}

/** One value that a variable is taken to have. */
export interface Binding {
  variable: Var;
  value: Value;
}

/** Reads what the solver has found. It adds no flow. */
export interface FlowReader {
  // Files. Frames, calls and classes include those made for tests: see `Frame.forTests`.
  /** The paths of all files, tests included, in order. */
  files(): readonly string[];
  units(): readonly Unit[];
  unit(file: string): Unit | undefined;
  module(file: string): Module | undefined;
  /** The frames of the functions that are written in a file. */
  frames(file: string): readonly Frame[];
  libraryCalls(file: string): readonly LibraryCall[];
  classes(file: string): readonly ClassValue[];
  /** By name, re-exports included. */
  exportedSymbols(file: string): Map<string, SymbolId>;
  exported(file: string, name: string): readonly Value[];

  // Cells
  values(cell: Cell | undefined): readonly Value[];
  variable(frame: Frame, v: Var | undefined): readonly Value[];
  /** For a module's frame that is `module.exports`. */
  returned(frame: Frame): readonly Value[];
  /** The distinct constant strings. A part that is not known is a `HOLE`. */
  texts(from: Cell | readonly Value[] | undefined): string[];
  string(text: string): StringValue;
  /** The ways to read a call whose arguments only go together in some ways. Mostly one, with no binding. */
  bindings(call: LibraryCall): (Binding | undefined)[];
  variableUnder(frame: Frame, v: Var, binding: Binding | undefined): readonly Value[];

  // Fields and elements
  /** Own or inherited. A library's value gives its member. */
  field(value: Value, name: string): readonly Value[];
  /** Those that code writes, inherited ones included. */
  fieldNames(value: Value): string[];
  ownField(value: Value, name: string): OwnField | undefined;
  /** Those that code writes on the value itself. */
  ownFieldNames(value: Value): string[];
  /** Whether any code assigns to a property of this name. */
  isAssigned(name: string): boolean;
  /** The same, but for what a constructor assigns to `this`. */
  isReassigned(name: string): boolean;
  /** An object's field values or an array's elements: the alternatives for each, in order. */
  parts(value: Value): (readonly Value[])[];
  /** Replaces each array by its elements. Each resulting list holds the alternatives for one position. */
  flatten(values: readonly Value[]): (readonly Value[])[];
  /** The distinct values, with arrays replaced by their elements in order. */
  elements(from: Cell | readonly Value[] | undefined): Value[];

  // Classes
  /** Prototypes, base classes, and objects that were spread or assigned into it. */
  parents(value: Value): readonly Holder[];
  /** The library values that it inherits from, however far up. */
  libraryBases(value: Value): LibraryValue[];
  /** A class, then those that it extends. `behind` gives the classes that a library's base stands for. */
  lineage(owner: ClassValue, behind?: (base: LibraryValue) => ClassValue[]): ClassValue[];
  /** A type, then all that extend or implement it. */
  family(type: TypeLike): TypeLike[];
  /** By name, inherited ones included. */
  methods(owner: ClassValue, behind?: (base: LibraryValue) => ClassValue[]): Map<string, Closure>;
  instances(owner: ClassValue): readonly ObjectValue[];

  // Functions
  fn(id: SymbolId): Fn | undefined;
  closuresOfFn(fn: Fn): readonly Closure[];
  framesOfFn(fn: Fn): readonly Frame[];
  frame(id: number): Frame | undefined;
  /** The id for a copy. The same key gives the same one in every link, and it is never a frame's. */
  cloneNumber(key: unknown): number;
  /** The project's functions that run when `value` is called, through `bind` and libraries' wrappers. */
  closures(value: Value): Closure[];
  /** The functions that a bound function or a library's result directly wraps. */
  wrapped(value: Value): Cell | undefined;
  /** The function that a person would name: what a wrapper was given, rather than what it returned. */
  unwrapped(closure: Closure): Closure;
  /** What it returns in any frame outside tests. */
  results(closure: Closure): Value[];
  /** The objects that it is a method of. */
  homes(closure: Closure): readonly Value[];
  /** Where it runs when a library calls it. `site` is where it was handed over, if it was. */
  framesOf(closure: Closure, site?: Site): Frame[];
  /** Where it runs when it is called from outside: on the shared instance of `owner`, if that is given. */
  outsideFrame(closure: Closure, owner?: ClassValue): Frame | undefined;

  // Calls
  sites(frame: Frame): readonly Site[];
  targets(site: Site): readonly Target[];
  /** Whether it runs a project function itself, as opposed to handing one over. */
  callsProject(site: Site): boolean;
  libraryCall(site: Site): LibraryCall | undefined;
  callees(call: LibraryCall): readonly LibraryValue[];
  /** Whether a rule has matched it while solving. */
  isFollowed(call: LibraryCall): boolean;
  /** The project's own objects that it is called on, which inherit the callee. */
  receivers(call: LibraryCall): readonly Value[];

  // Only once solving has ended
  /** The sites outside tests that run a frame or hand it over. */
  callers(frame: Frame): readonly Site[];
  /** The `new` expressions outside tests that may give an instance. */
  constructions(instance: ObjectValue): readonly Site[];
  /** The instances of a file's classes that a package is given, or that a function returns which the project never calls. */
  handedOut(file: string): readonly ObjectValue[];
  /** Whether some code reads the name of a class that is called this, in any case. */
  isClassName(word: string): boolean;
  /** Whether any word is one. */
  readsClassNames(): boolean;
  /** Gives each message its own copies of its listeners, without the branches that it does not select. Keep it for later links. */
  specialiser(messages: Messages): Specialiser;

  /** Replaces what rules have said of calls. Whatever is read afterwards in this link has these marks. */
  mark(markings: readonly Marking[]): void;
}
