// The abstract values. Each stands for all the run-time values made at one place in one frame.
import type { ClassFact } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Call, Frame, LibraryCall } from './frames.ts';
import type { Fn, Unit } from './program.ts';
import type { Cell, Field } from './propagation.ts';

/** Each group has its own bound in a cell, so that a flood of strings cannot crowd out a function. */
export enum Group {
  Object,
  Callable,
  String,
  /** A library's exports and types, and the objects that it is asked to make, such as routers and models. */
  Library,
  /** Whatever else comes out of a library. These are many, and a few of them say as much as all. */
  Derived,
}

export class StringValue {
  readonly kind = 'string';
  readonly group = Group.String;
  readonly text: string;
  /** The cell that holds just this string. */
  cell: Cell | undefined = undefined;

  constructor(text: string) {
    this.text = text;
  }
}

/** Anything that has fields. */
abstract class Fielded {
  fields: Map<string, Field> | undefined = undefined;
  /** Prototypes, and objects that were spread or assigned into this one. */
  parents: Holder[] | undefined = undefined;
  /** Those that have it as a parent. */
  children: Holder[] | undefined = undefined;
  /** What was stored under a key that is not known. */
  unnamed: Cell | undefined = undefined;
  /** Every field's values. */
  every: Cell | undefined = undefined;
  keys: Cell | undefined = undefined;
  /** The names of its written fields, from when they are asked for until another is written. */
  writtenNames: string[] | undefined = undefined;
}

export type Shape = 'object' | 'prototype' | 'instance' | 'module' | 'array' | 'map';

export class ObjectValue extends Fielded {
  readonly kind = 'object';
  readonly group = Group.Object;
  shape: Shape;
  /** The frame that allocated it, where one did. */
  frame: Frame | undefined = undefined;
  /** For an instance or a class's prototype: its class or constructor function. */
  owner: ClassValue | Closure | undefined = undefined;
  /** An instance that belongs to one `new`, and so has its own clones of its methods. */
  perSite = false;
  /** It is no real object, but stands for any value of this type. */
  standsFor: TypeLike | undefined = undefined;
  /** For a map: its keys, which `keys` cannot hold since they need not be strings. */
  mapKeys: Cell | undefined = undefined;

  constructor(shape: Shape, frame?: Frame) {
    super();
    this.shape = shape;
    this.frame = frame;
  }
}

export class Closure extends Fielded {
  readonly kind = 'closure';
  readonly group = Group.Callable;
  readonly fn: Fn;
  /** The frame whose variables it captures. */
  readonly environment: Frame;
  /** The objects that it is a method of. */
  home: Cell | undefined = undefined;
  /** The frame shared by all calls that get no clone. */
  frame: Frame | undefined = undefined;
  /** Those that it runs in, tests aside. */
  frames: Frame[] | undefined = undefined;
  framesByReceiver: Map<Holder, Frame> | undefined = undefined;
  /** Arguments that a framework gives to every call, by position. */
  supplied: [position: number, argument: Cell][] | undefined = undefined;
  /** The instance shared by every `new` of it. */
  instance: ObjectValue | undefined = undefined;

  constructor(fn: Fn, environment: Frame, home: Cell | undefined) {
    super();
    this.fn = fn;
    this.environment = environment;
    this.home = home;
  }
}

export class ClassValue extends Fielded {
  readonly kind = 'class';
  readonly group = Group.Callable;
  readonly id: SymbolId;
  readonly fact: ClassFact;
  readonly construct: Closure;
  readonly prototype: ObjectValue;
  readonly supertypes: TypeLike[] = [];
  readonly subtypes: TypeLike[] = [];
  /** The ids of itself and all its supertypes, once they have been asked for. */
  lineage: Set<SymbolId | undefined> | undefined = undefined;
  /** Object literals that are declared to have this type. */
  readonly literals: Holder[] = [];
  readonly instances: ObjectValue[] = [];
  /** The instance shared by every `new` that gets none of its own. */
  instance: ObjectValue | undefined = undefined;
  standIn: ObjectValue | undefined = undefined;
  /** How many places construct it by name with arguments. */
  constructions = 0;

  constructor(id: SymbolId, fact: ClassFact, construct: Closure, prototype: ObjectValue) {
    super();
    this.id = id;
    this.fact = fact;
    this.construct = construct;
    this.prototype = prototype;
  }

  get name(): string {
    return this.id.slice(Math.max(this.id.lastIndexOf('::') + 2, this.id.lastIndexOf('.') + 1));
  }
}

/** An interface or object type. Its fields hold the types of its properties. */
export class TypeValue extends Fielded {
  readonly kind = 'type';
  readonly group = Group.Object;
  readonly id: SymbolId | undefined;
  readonly supertypes: TypeLike[] = [];
  readonly subtypes: TypeLike[] = [];
  lineage: Set<SymbolId | undefined> | undefined = undefined;
  readonly literals: Holder[] = [];
  /** For `T[]` and `Map<K, T>`: the shape of the collection, and `T`. */
  list: { shape: 'array' | 'map'; element: Cell } | undefined = undefined;
  standIn: ObjectValue | undefined = undefined;

  constructor(id: SymbolId | undefined) {
    super();
    this.id = id;
  }
}

/** A function whose behaviour is written in the analysis: a bound function, or a promise's `resolve`. */
export class NativeValue extends Fielded {
  readonly kind = 'native';
  readonly group = Group.Callable;
  readonly run: (call: Call) => void;
  /** For a bound function: what it is bound to. */
  bound: Cell | undefined = undefined;

  constructor(run: (call: Call) => void) {
    super();
    this.run = run;
  }
}

/** How a value from outside the project was obtained. Following `of` and `call` leads back to an import. */
export type LibraryPath =
  | { kind: 'import'; specifier: string }
  | { kind: 'member'; of: LibraryValue; name: string }
  /** A value declared to have the type `of`, or an instance of a project class that extends `of`. */
  | { kind: 'instance'; of: LibraryValue }
  /** The type `of`, applied to type arguments. */
  | { kind: 'generic'; of: LibraryValue; typeArguments: (Cell | undefined)[] }
  | { kind: 'result'; call: LibraryCall }
  /** A parameter of a function that was handed to `call`, as its argument `argument` or in that argument's `property`. */
  | { kind: 'parameter'; call: LibraryCall; argument: number; property: string | undefined; position: number };

/** `language` is what ECMAScript defines, `missing` an import that leads nowhere. */
export type LibrarySource = 'package' | 'host' | 'language' | 'missing';

export class LibraryValue extends Fielded {
  readonly kind = 'library';
  readonly group: Group;
  readonly path: LibraryPath;
  readonly source: LibrarySource;
  /** The package's name, or `global`. */
  readonly package: string;
  /** The import that it was first found to come from. */
  readonly specifier: string;
  /** How many members deep it is below an import, a result or a parameter. */
  readonly depth: number;
  members: Map<string, LibraryValue> | undefined = undefined;
  /** The analysis's own account of what calling it does. */
  model: ((call: Call) => void) | undefined;

  constructor(path: LibraryPath, from: { source: LibrarySource; package: string; specifier?: string }, depth = 0) {
    super();
    this.path = path;
    this.source = from.source;
    this.package = from.package;
    this.specifier = path.kind === 'import' ? path.specifier : (from.specifier ?? from.package);
    this.depth = depth;
    this.group = isDerived(path) ? Group.Derived : Group.Library;
  }
}

function isDerived(path: LibraryPath): boolean {
  if (path.kind === 'member') return path.of.group === Group.Derived || path.of.path.kind !== 'import';
  if (path.kind !== 'result') return path.kind === 'parameter';
  const { site, callees } = path.call;
  const isThroughVariable = site.fact.kind === 'call' && site.fact.name === undefined && !site.fact.fixed;
  // What `setTimeout` or `Buffer.from` gives is no resource, even in top-level code.
  if (callees[0]?.source === 'host' && site.fact.kind !== 'new') return true;
  return site.frame.closure !== undefined && (isThroughVariable || callees[0]?.group !== Group.Library);
}

export type TypeLike = ClassValue | TypeValue;
export type Holder = ObjectValue | Closure | ClassValue | TypeValue | NativeValue | LibraryValue;
export type Value = Holder | StringValue;

export interface Module {
  unit: Unit;
  frame: Frame;
  /** What `import` sees. `require` sees the frame's result. */
  exports: ObjectValue;
}

/** Whether the project's own code made it. */
export function isProjectValue(value: Value): boolean {
  return value.group === Group.Object || value.group === Group.Callable;
}

export function isArray(value: Value): value is ObjectValue & { shape: 'array' } {
  return value.kind === 'object' && value.shape === 'array';
}
