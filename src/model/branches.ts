// The branches of a function that compare names, so that a job can be followed into its own branch alone.

/** A constant, or a variable and the fields that are read from it in turn. */
export type Operand = [root: number, ...fields: string[]];

/** `null` is a condition that says nothing about names. */
export type Condition =
  /** For `matches`, the other is the text of a regular expression, as `/source/flags`. */
  | [test: 'equals' | 'includes' | 'startsWith' | 'matches', subject: Operand, other: Operand]
  /** `a.b?.c` is truthy. */
  | [test: 'has', subject: Operand]
  | [test: 'not', operand: Condition]
  | [test: 'all' | 'any', operands: Condition[]]
  | null;

/** The function's calls from index `start` up to `end` run only if `condition` holds. */
export type Branch = [start: number, end: number, condition: Condition];
