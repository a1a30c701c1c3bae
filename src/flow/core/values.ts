// The abstract values. Each stands for all the run-time values made at one place in one frame.
// What is `readonly` here never changes. The rest belongs to the task that made the value, or is a log.
import { cached } from '../../model/collections.ts';
import type { ClassFact } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { Log } from '../replay/log.ts';
import { now } from '../replay/reading.ts';
import type { Task } from '../replay/task.ts';
import { Cell, Group } from './cells.ts';
import { Fielded } from './fielded.ts';
import { Frame } from './frames.ts';
import type { Call, LibraryCall } from './sites.ts';
import type { Fn, Unit } from './program.ts';

export class StringValue {
  readonly kind = 'string';
  readonly group = Group.String;
  readonly text: string;
  readonly task: Task;
  constant: Cell | undefined = undefined;
  alone: readonly Value[] | undefined = undefined;

  constructor(task: Task, text: string) {
    this.task = task;
    this.text = text;
  }
}

export type Shape = 'object' | 'prototype' | 'instance' | 'module' | 'array' | 'map';

export class ObjectValue extends Fielded {
  readonly kind = 'object';
  readonly group = Group.Object;
  readonly shape: Shape;
  /** The frame that allocated it, where one did. */
  readonly frame: Frame | undefined;
  // These three are set before any other task can see it.
  /** For an instance or a prototype: its class or constructor function. */
  owner: ClassValue | Closure | undefined = undefined;
  /** An instance that belongs to one `new`, and so has its own clones of its methods. */
  perSite = false;
  /** It is no real object, but stands for any value of this type. */
  standsFor: TypeLike | undefined = undefined;

  constructor(task: Task, shape: Shape, frame?: Frame) {
    super(task);
    this.shape = shape;
    this.frame = frame;
  }

  override get identity(): unknown[] {
    // A prototype is made before its class, under a label that stands for it.
    return [this.shape, this.frame, this.shape !== 'prototype' && this.owner, this.perSite];
  }
}

export class Closure extends Fielded {
  readonly kind = 'closure';
  readonly group = Group.Callable;
  readonly fn: Fn;
  /** The frame whose variables it captures. */
  readonly environment: Frame;
  /** The instance shared by every `new` of it. */
  instance: ObjectValue | undefined = undefined;
  private shared: Frame | undefined = undefined;
  private others: Map<Holder | undefined, [production?: Frame, tests?: Frame]> | undefined = undefined;
  private knownHome: Cell | undefined = undefined;
  private knownFrames: Log<Frame> | undefined = undefined;

  constructor(fn: Fn, environment: Frame) {
    super(environment.task);
    this.fn = fn;
    this.environment = environment;
  }

  /** The objects that it is a method of. */
  get home(): Cell {
    return (this.knownHome ??= new Cell(this.task, this.environment.forTests));
  }

  /** Those that it runs in, tests aside. */
  get frames(): Log<Frame> {
    return (this.knownFrames ??= new Log());
  }

  /** The shared one among those. */
  get frame(): Frame | undefined {
    const frame = now.reading ? this.frameFor(undefined, this.environment.forTests) : this.shared;
    return frame?.isOpen ? frame : undefined;
  }

  frameOn(receiver: Holder): Frame | undefined {
    const frame = now.reading ? this.frameFor(receiver, false) : this.others?.get(receiver)?.[0];
    return frame?.isOpen ? frame : undefined;
  }

  /** The same frame each time, which may not be open. */
  frameFor(receiver: Holder | undefined, forTests: boolean): Frame {
    if (!receiver && forTests === this.environment.forTests)
      return (this.shared ??= new Frame(this.task, this.fn, this, forTests));
    const frames = cached((this.others ??= new Map()), receiver, () => []) as (Frame | undefined)[];
    return (frames[Number(forTests)] ??= new Frame(
      (receiver ?? this).task,
      this.fn,
      this,
      forTests,
      receiver && { receiver },
    ));
  }
}

/** What classes and interfaces share. */
abstract class Type extends Fielded {
  readonly supertypes = new Log<TypeLike>();
  readonly subtypes = new Log<TypeLike>();
  /** All its supertypes, however far up. */
  readonly ancestors = new Log<TypeLike>();
  /** Object literals that are declared to have this type. */
  readonly literals = new Log<Holder>();
  standIn: ObjectValue | undefined = undefined;
}

export class ClassValue extends Type {
  readonly kind = 'class';
  readonly group = Group.Callable;
  readonly id: SymbolId;
  readonly isAbstract: boolean;
  readonly construct: Closure;
  readonly prototype: ObjectValue;
  readonly instances = new Log<ObjectValue>();
  /** An entry for each place that constructs it by name with arguments. */
  readonly constructions = new Log<true>();
  /** The instance shared by every `new` that gets none of its own. */
  instance: ObjectValue | undefined = undefined;
  private declaration: ClassFact;

  constructor(id: SymbolId, fact: ClassFact, construct: Closure, prototype: ObjectValue) {
    super(construct.task);
    this.id = id;
    this.isAbstract = fact.abstract;
    this.declaration = fact;
    this.construct = construct;
    this.prototype = prototype;
  }

  get fact(): ClassFact {
    this.construct.fn.unit.see();
    return this.declaration;
  }

  set fact(fact: ClassFact) {
    this.declaration = fact;
  }

  get name(): string {
    return this.id.slice(Math.max(this.id.lastIndexOf('::') + 2, this.id.lastIndexOf('.') + 1));
  }

  override get identity(): unknown[] {
    return [this.id, this.isAbstract, this.construct, this.prototype];
  }
}

/** An interface or object type. Its fields hold the types of its properties. */
export class TypeValue extends Type {
  readonly kind = 'type';
  readonly group = Group.Object;
  readonly id: SymbolId | undefined;
  /** For `T[]` and `Map<K, T>`: the shape of the collection, and `T`. */
  readonly list: { shape: 'array' | 'map'; element: Cell | undefined } | undefined;

  constructor(task: Task, id: SymbolId | undefined, list?: TypeValue['list']) {
    super(task);
    this.id = id;
    this.list = list;
  }

  override get identity(): unknown[] {
    return [this.id, this.list];
  }
}

/** A function whose behaviour is written in the analysis: a bound function, or a promise's `resolve`. */
export class NativeValue extends Fielded {
  readonly kind = 'native';
  readonly group = Group.Callable;
  /** For a bound function: what it is bound to. */
  readonly bound: Cell | undefined;
  /** All that `run` depends on, where that is known. */
  private readonly captures: unknown[] | undefined;
  private behaviour: (call: Call) => void;

  constructor(task: Task, run: (call: Call) => void, captures?: unknown[], bound?: Cell) {
    super(task);
    this.behaviour = run;
    this.captures = captures;
    this.bound = bound;
  }

  /** It runs in the caller's task. Functions cannot be compared, so by default a caller is replayed whenever its maker is. */
  get run(): (call: Call) => void {
    if (!this.captures) this.task.note();
    return this.behaviour;
  }

  set run(run: (call: Call) => void) {
    this.behaviour = run;
  }

  override get identity(): unknown[] {
    return [this.captures, this.bound];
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

export interface LibraryOrigin {
  source: LibrarySource;
  package: string;
  specifier?: string;
}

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
  /** The analysis's own account of what calling it does. It is set before solving. */
  model: ((call: Call) => void) | undefined = undefined;

  constructor(task: Task, path: LibraryPath, from: LibraryOrigin, depth = 0) {
    super(task);
    this.path = path;
    this.source = from.source;
    this.package = from.package;
    this.specifier = path.kind === 'import' ? path.specifier : (from.specifier ?? from.package);
    this.depth = depth;
    this.group = isDerived(path) ? Group.Derived : Group.Library;
  }

  override get identity(): unknown[] {
    return [this.path, this.source, this.package, this.specifier, this.group];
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
