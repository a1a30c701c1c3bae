// What a file does with its values, reduced to a few operations over numbered variables.
// Facts have no order: each one holds throughout its function.
import type { Branch } from './branches.ts';
import type { SymbolId } from './symbols.ts';

/**
 * A variable, a constant string, or `NONE`. A variable is a slot of the function at some nesting level, the module
 * being level 0, so an inner function names a captured variable exactly as its owner does.
 */
export type Var = number;

/** A value that the analysis does not follow: a number, `null`, or a result that nothing uses. */
export const NONE: Var = -1;
export const MAX_LEVELS = 64;

/** In a module, `this` is the object of its exports and the result is `module.exports`. */
export const THIS_SLOT = 0;
export const RESULT_SLOT = 1;
export const FIRST_PARAMETER_SLOT = 2;

export const variable = (level: number, slot: number): Var => slot * MAX_LEVELS + level;
export const levelOf = (v: Var): number => v % MAX_LEVELS;
export const slotOf = (v: Var): number => Math.floor(v / MAX_LEVELS);
export const constant = (index: number): Var => -2 - index;
export const isConstant = (v: Var): boolean => v < NONE;
export const constantIndex = (v: Var): number => -2 - v;

// Types and accessors share objects with plain fields, under names that no property has.
export const TYPE_PREFIX = 'type ';
export const GETTER_PREFIX = 'get ';
export const SETTER_PREFIX = 'set ';

export enum Op {
  Copy,
  Object,
  Array,
  Concat,
  Load,
  LoadKey,
  Store,
  StoreKey,
  Define,
  Spread,
  Element,
  Keys,
  Closure,
  Class,
  Import,
  Require,
  Global,
  Type,
  ListType,
  GenericType,
  Declare,
  DeclareString,
  DeclareField,
  Implement,
}

export type Fact =
  | [op: Op.Copy, to: Var, from: Var]
  | [op: Op.Object, to: Var, names: string[], values: Var[]]
  | [op: Op.Array, to: Var, values: Var[]]
  | [op: Op.Concat, to: Var, parts: Var[]]
  /** `line` is 0 where no accessor can run. */
  | [op: Op.Load, to: Var, object: Var, name: string, line: number]
  | [op: Op.LoadKey, to: Var, object: Var, key: Var]
  | [op: Op.Store, object: Var, name: string, value: Var, line: number]
  | [op: Op.StoreKey, object: Var, key: Var, value: Var]
  /** A store that also hides any inherited field of that name. */
  | [op: Op.Define, object: Var, name: string, value: Var]
  /** `object` gains the fields or elements of `source`. */
  | [op: Op.Spread, object: Var, source: Var]
  | [op: Op.Element, to: Var, iterable: Var]
  | [op: Op.Keys, to: Var, object: Var]
  /** `home` is the object that the function is written as a method of. */
  | [op: Op.Closure, to: Var, fn: number, home: Var]
  | [op: Op.Class, to: Var, declaration: ClassFact]
  | [op: Op.Import, to: Var, specifier: string]
  | [op: Op.Require, to: Var, specifier: string]
  | [op: Op.Global, to: Var, name: string]
  /** An interface or object type. `symbol` is -1 for a type literal. */
  | [op: Op.Type, to: Var, symbol: number, supertypes: Var[], names: string[], memberTypes: Var[]]
  | [op: Op.ListType, to: Var, element: Var, keyed: boolean]
  | [op: Op.GenericType, to: Var, type: Var, typeArguments: Var[]]
  | [op: Op.Declare, variable: Var, type: Var]
  | [op: Op.DeclareString, variable: Var]
  | [op: Op.DeclareField, object: Var, name: string, type: Var]
  /** An object literal written as a value of `type`. */
  | [op: Op.Implement, object: Var, type: Var];

export interface ClassFact {
  symbol: number;
  /** The index of its constructor, written or implicit, which also holds the field initialisers. */
  construct: number;
  prototype: Var;
  extends: Var;
  implements: Var[];
  abstract: boolean;
}

/** What the checker says about the `m` of `x.m`. */
export interface MemberHint {
  /** The functions that the name is declared as. */
  bodies: SymbolId[];
  /** The project's classes and types that declare it. */
  owners: SymbolId[];
  /** It is declared as a property that holds a function, not as a method. */
  property?: boolean;
  outside?: 'builtIn' | 'library';
}

/** What a decorator is applied to. */
export interface Decorated {
  class: Var;
  /** Absent for the class itself and for its constructor's parameters. */
  member?: string;
  static?: boolean;
  /** The method's closure. */
  method?: Var;
  parameter?: number;
  /** The declared type of the property or parameter. */
  type?: Var;
}

/** `f()` has a `callee`; `x.m()` a `receiver` and `name`; `x[k]()` a `receiver` and `key`; `super.m()` has all but `key`. */
export interface CallFact {
  /** The solver makes an `access` for a read or write that may run an accessor. */
  kind: 'call' | 'new' | 'super' | 'render' | 'decorate' | 'access';
  line: number;
  /** The callee as written, shortened. */
  text: string;
  callee: Var;
  receiver: Var;
  name?: string;
  key?: Var;
  args: Var[];
  /** The first spread argument. It and those after it are each an array of arguments. */
  spreadAt?: number;
  result: Var;
  /** An index into the file's hints. */
  hint?: number;
  /** The callee is a path from a name that is bound once, such as an import or a function declaration. */
  fixed?: boolean;
  /** It is a tagged template. */
  tagged?: boolean;
  /** An argument is written as a function, or as an object that holds one. */
  passesFunction?: boolean;
  /** The arguments written as `true` or `false`, by position. They have no variable. */
  flags?: Record<number, boolean>;
  /** The first of several arguments, if it is written as a regular expression. */
  pattern?: string;
  /** Inside a `try` whose `catch` does not throw the error again. */
  caught?: boolean;
  awaited?: boolean;
  decorates?: Decorated;
}

/** A `throw` that the function does not catch itself. `name` is the error's type as far as the syntax tells. */
export interface ThrowFact {
  name?: string;
  value: Var;
}

export interface FunctionFacts {
  /** An index into the file's symbols. An implicit constructor has its class's. */
  symbol: number;
  level: number;
  slots: number;
  parameters: number;
  /** The last parameter collects the remaining arguments. */
  rest?: boolean;
  /** The slot of `arguments`, where the function uses it. */
  argumentsSlot?: number;
  /** The positions of parameters that are declared as functions. */
  callbacks?: number[];
  usesThis?: boolean;
  async?: boolean;
  /** The strings that its body starts with, such as `use server`, apart from `use strict`. */
  directives?: string[];
  /** For `x.m = function …`: the member's name, and the hint that says which type declares it. */
  assignedTo?: [name: string, hint: number];
  facts: Fact[];
  calls: CallFact[];
  throws?: ThrowFact[];
  branches?: Branch[];
}

export interface FlowFacts {
  /** A `script` shares its top-level names with every other file. */
  format: 'esm' | 'commonjs' | 'script';
  strings: string[];
  /** The first is the module's top-level code. */
  functions: FunctionFacts[];
  /** `null` where the checker knew nothing. */
  hints: (MemberHint | null)[];
}

export function emptyFlow(): FlowFacts {
  const module: FunctionFacts = {
    symbol: 0,
    level: 0,
    slots: FIRST_PARAMETER_SLOT,
    parameters: 0,
    facts: [],
    calls: [],
  };
  return { format: 'esm', strings: [], functions: [module], hints: [] };
}
