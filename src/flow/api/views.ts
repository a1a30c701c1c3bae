// The solver's objects as a rule sees them: only the members that never change. The solver's own classes satisfy these
// types, so a view costs nothing and keeps its identity. Everything else about them is read through a `FlowReader`.
import type { RunKind } from '../../model/edges.ts';
import type { CallFact, ClassFact } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Fn, Unit } from '../core/program.ts';
import type { LibrarySource, Shape } from '../core/values.ts';

export type { Fn, Unit };

/** The values that one variable or field may hold. */
export interface Cell {
  /** It holds one value that is written there, such as a string. */
  readonly isConstant: boolean;
}

/** One analysed copy of a function. */
export interface Frame {
  readonly id: number;
  readonly fn: Fn;
  /** Absent for a module. */
  readonly closure: Closure | undefined;
  /** The innermost call-site clone that this frame is, or is nested in. */
  readonly context: Frame | undefined;
  /** For a call-site clone: the frame that it was made for. */
  readonly caller: Frame | undefined;
  /** It is a clone, or is nested in one. */
  readonly cloned: boolean;
  readonly forTests: boolean;
}

export interface Arguments {
  readonly cells: readonly (Cell | undefined)[];
  /** Arrays whose elements follow `cells`. */
  readonly spread?: readonly (Cell | undefined)[];
}

/** One call in one frame. */
export interface Site {
  readonly frame: Frame;
  readonly fact: CallFact;
  readonly args: Arguments;
  readonly result: Cell | undefined;
  /** What decides the callee: the receiver of a method call, else the callee itself. */
  readonly subject: Cell | undefined;
}

export interface Target {
  readonly frame: Frame;
  readonly kind: RunKind;
  readonly via: string;
  readonly args: Arguments;
}

/** One way in which a site runs something. `f.call(x, y)` derives a call of `f` from its own. */
export interface Call {
  readonly site: Site;
  readonly kind: RunKind;
  readonly args: Arguments;
  /** The `this` of the call: one value, or any value of a cell. */
  readonly receiver: Holder | Cell | undefined;
  readonly result: Cell | undefined;
  readonly construct: boolean;
}

/** A site's call of something outside the project. */
export interface LibraryCall {
  readonly site: Site;
  readonly args: Arguments;
  readonly construct: boolean;
  readonly result: LibraryValue | undefined;
}

export interface StringValue {
  readonly kind: 'string';
  readonly text: string;
}

export interface ObjectValue {
  readonly kind: 'object';
  readonly shape: Shape;
  /** The frame that made it, where one did. */
  readonly frame: Frame | undefined;
  /** For an instance or a prototype: its class or constructor function. */
  readonly owner: ClassValue | Closure | undefined;
  /** It is no real object, but stands for any value of this type. */
  readonly standsFor: TypeLike | undefined;
}

export interface Closure {
  readonly kind: 'closure';
  readonly fn: Fn;
  /** The frame whose variables it captures. */
  readonly environment: Frame;
}

export interface ClassValue {
  readonly kind: 'class';
  readonly id: SymbolId;
  readonly name: string;
  readonly fact: ClassFact;
  readonly construct: Closure;
  readonly prototype: ObjectValue;
}

/** An interface or object type. */
export interface TypeValue {
  readonly kind: 'type';
  readonly id: SymbolId | undefined;
}

/** A function whose behaviour is written in the analysis, such as a bound one. */
export interface NativeValue {
  readonly kind: 'native';
}

/** How a value from outside the project was obtained. Following `of` and `call` leads back to an import. */
export type LibraryPath = Readonly<
  | { kind: 'import'; specifier: string }
  | { kind: 'member'; of: LibraryValue; name: string }
  /** A value declared to have the type `of`, or an instance of a project class that extends `of`. */
  | { kind: 'instance'; of: LibraryValue }
  | { kind: 'generic'; of: LibraryValue; typeArguments: (Cell | undefined)[] }
  | { kind: 'result'; call: LibraryCall }
  /** A parameter of a function that was handed to `call`, as its argument `argument` or in that argument's `property`. */
  | { kind: 'parameter'; call: LibraryCall; argument: number; property: string | undefined; position: number }
>;

export interface LibraryValue {
  readonly kind: 'library';
  readonly path: LibraryPath;
  readonly source: LibrarySource;
  /** The package's name, or `global`. */
  readonly package: string;
  /** The import that it was first found to come from. */
  readonly specifier: string;
}

export type TypeLike = ClassValue | TypeValue;
/** Anything that has fields. */
export type Holder = ObjectValue | Closure | ClassValue | TypeValue | NativeValue | LibraryValue;
export type Value = Holder | StringValue;

export interface Module {
  readonly unit: Unit;
  readonly frame: Frame;
  /** What `import` sees. `require` sees what the frame returns. */
  readonly exports: ObjectValue;
}
