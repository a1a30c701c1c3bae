// A file's functions with their statements in order, which flow facts leave out. It is plain JSON, and is made only for
// the files that a request is followed into. Functions and calls have the numbers that they have in the flow facts.
import type { Var } from './flow-facts.ts';

export type Expression =
  /** Without a `value` it is `undefined`. */
  | { is: 'constant'; value?: string | number | boolean | null }
  | { is: 'regexp'; text: string }
  | { is: 'name'; binding: number }
  /** What only the solver knows: a global, a module or a class. */
  | { is: 'solved'; v: Var; text: string }
  | { is: 'this' }
  | { is: 'arguments' }
  | Member
  | Call
  | { is: 'function'; fn: number }
  /** A part without a key is spread. `v` holds the solver's object. */
  | { is: 'object'; v: Var; parts: { key?: Expression; value: Expression }[] }
  | { is: 'array'; v: Var; items: Expression[] }
  | { is: 'spread'; of: Expression }
  | { is: 'template'; parts: Expression[] }
  | { is: 'unary'; operator: '!' | '-' | 'typeof' | 'void' | 'await'; of: Expression }
  | { is: 'binary'; operator: string; left: Expression; right: Expression }
  | { is: 'choice'; test: Expression; yes: Expression; no: Expression }
  | { is: 'assign'; to: Pattern; value: Expression }
  /** Its value is not followed. It evaluates `parts`, and makes the calls `sites`, as markup does. */
  | { is: 'other'; parts: Expression[]; sites?: number[] };

export interface Member {
  is: 'member';
  of: Expression;
  key: Expression;
  /** It is in a chain with `?.`. */
  optional?: true;
}

export interface Call {
  is: 'call';
  /** Absent for `super(…)` and `super.m(…)`. */
  callee?: Expression;
  args: Expression[];
  site: number;
  optional?: true;
}

export type Pattern =
  | { is: 'name'; binding: number }
  | Member
  /** An array's keys are its positions. */
  | { is: 'parts'; parts: { key: Expression; to: Pattern }[]; rest?: Pattern; isList?: true }
  | { is: 'default'; to: Pattern; value: Expression }
  | { is: 'nothing' };

/** `at` is an index into the file's `lines`. */
export type Statement =
  | { is: 'do'; value: Expression; at: number }
  | Declaration
  | { is: 'return' | 'throw'; value: Expression; at: number }
  | If
  | Loop
  | Switch
  | Try
  | { is: 'break' | 'continue'; label?: string }
  | { is: 'labelled'; label: string; body: Statement[] };

export interface Declaration {
  is: 'let';
  to: Pattern;
  value: Expression;
  at: number;
}

export interface If {
  is: 'if';
  test: Expression;
  yes: Statement[];
  no: Statement[];
  at: number;
}

export interface Loop {
  is: 'loop';
  each?: { to: Pattern; of: Expression; isKeys: boolean };
  test?: Expression;
  /** The body runs once before the first test. */
  testsLast?: true;
  update?: Expression;
  body: Statement[];
  label?: string;
}

export interface Switch {
  is: 'switch';
  on: Expression;
  clauses: { test?: Expression; body: Statement[] }[];
}

export interface Try {
  is: 'try';
  body: Statement[];
  handler?: { to: Pattern; body: Statement[] };
  last: Statement[];
}

export interface OrderedFunction {
  params: Pattern;
  body: Statement[];
  isArrow?: true;
  /** Those of the classes that it declares. They are never run, but their arguments can be worked out. */
  decorators?: Expression[];
}

export interface OrderedBinding {
  name: string;
  /** The function that declares it, and its variable in the flow facts. */
  fn: number;
  v: Var;
  /** It is assigned to, besides where it is declared. */
  changes?: true;
  from?: [specifier: string, exported: string];
}

export interface OrderedCode {
  functions: OrderedFunction[];
  bindings: OrderedBinding[];
  lines: number[];
}

/** Undefined for a file that cannot be read. */
export type ReadCode = (path: string) => OrderedCode | undefined;
