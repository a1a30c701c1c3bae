// What the new function gives back: the variables that later code uses, and which way control left.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { type Checker, type Type, TypeFlags } from 'typescript/sync';
import { unwrap } from '../../lower/syntax.ts';
import { isFunctionNode } from '../../symbols/syntax.ts';
import { descendantsOf } from '../sites.ts';
import { endedBy, handlersOf, isUsing, targetOf } from './control.ts';
import type { Input, Variable } from './inputs.ts';
import type { Declared } from './outputs.ts';
import type { Region } from './region.ts';

/**
 * - `tail`: the caller returns whatever the function does.
 * - `flag`: true if the caller has to jump.
 * - `box`: `{ value }` if the caller has to return it.
 * - `tagged`: an object whose `exit` says which way to leave, if any.
 */
export type Shape = 'nothing' | 'one' | 'object' | 'tail' | 'flag' | 'box' | 'tagged';

export interface Result {
  shape: Shape;
  changed: Input[];
  declared: Declared[];
  /** The jumps that the caller has to be told of, each once, as `wayOf` spells them. */
  ways: string[];
  /** A jump that does what reaching the end does. */
  ordinary: string | undefined;
  /** Whether the caller has to make that jump. */
  isRepeated: boolean;
  /** The values that the code returns. */
  values: ts.Node[];
}

export function resultOf(region: Region, changed: Input[], declared: Declared[]): Result {
  const { jumps, last, container, completes } = region;
  const values = region.isExpression ? [last] : jumps.flatMap((it) => (it as ts.ReturnStatement).expression ?? []);
  const all = [...new Set(jumps.map(wayOf))];
  const bare = all.filter((it) => it !== 'return' || values.length === 0);
  const ended = region.isExpression || declared.length > 0 ? undefined : endedBy(last);
  const result = { changed, declared, ways: [], ordinary: undefined, isRepeated: false, values };
  if (region.isExpression) return { ...result, shape: mustBox(region, values) ? 'box' : 'tail' };
  const mayReturn =
    isFunctionNode(container) && container.kind !== SyntaxKind.Constructor && container.kind !== SyntaxKind.SetAccessor;
  const onlyReturns =
    all.every((it) => it === 'return') && (values.length > 0 || (jumps.length === 0 && !completes && mayReturn));
  if (onlyReturns && (!completes || ended === container) && !(isGuarded(region) && mustBox(region, values))) {
    return { ...result, changed: [], declared: [], shape: 'tail' };
  }
  const isIdle = (jump: ts.Node): boolean =>
    jump.kind === SyntaxKind.ReturnStatement
      ? ended === container
      : jump.kind === SyntaxKind.ContinueStatement && targetOf(jump) === ended;
  const idle = jumps
    .filter(isIdle)
    .map(wayOf)
    .find((it) => bare.includes(it));
  const ordinary =
    idle ?? (completes ? undefined : (bare.find((it) => it === wayOf(jumps.at(-1) as ts.Node)) ?? bare[0]));
  const ways = all.filter((it) => it !== ordinary);
  return {
    ...result,
    ways,
    ordinary,
    isRepeated: ordinary !== idle,
    shape: shapeOf(region, [...changed, ...declared], ways, values),
  };
}

/** `return`, `break` or `continue outer`. */
export function wayOf(jump: ts.Node): string {
  if (jump.kind === SyntaxKind.ReturnStatement) return 'return';
  const { label } = jump as ts.BreakStatement;
  return `${jump.kind === SyntaxKind.BreakStatement ? 'break' : 'continue'}${label ? ` ${label.text}` : ''}`;
}

/** Whether something around the code must see it fail or end, so that even a call that is returned is awaited. */
export function isGuarded({ first, container, isAsync }: Region): boolean {
  return isAsync && (handlersOf(first).length > 0 || descendantsOf(container).some(isUsing));
}

export function mayBeThenable(checker: Checker, type: Type): boolean {
  if (type.isUnionType()) return type.getTypes().some((it) => mayBeThenable(checker, it));
  if (type.flags & (TypeFlags.AnyOrUnknown | TypeFlags.Instantiable | TypeFlags.NonPrimitive)) return true;
  return checker.getPropertyOfType(type, 'then') !== undefined;
}

/** An async function would wait for a promise that the code only hands on. */
function mustBox({ isAsync, file }: Region, values: ts.Node[]): boolean {
  const { checker } = file.project;
  const open = isAsync ? values.filter((it) => !isAwaited(it)) : [];
  return open.length > 0 && checker.getTypeAtLocation(open).some((it) => mayBeThenable(checker, it));
}

function isAwaited(value: ts.Node | undefined): boolean {
  return value !== undefined && unwrap(value).kind === SyntaxKind.AwaitExpression;
}

function shapeOf(region: Region, outputs: Variable[], ways: string[], values: ts.Node[]): Shape {
  const [only] = outputs;
  if (ways.length > 1 || (ways.length === 1 && only)) return 'tagged';
  if (ways.length === 1) return values.length > 0 ? 'box' : 'flag';
  if (!only) return 'nothing';
  const { name, initializer, kind, type } = only.declaration as ts.VariableDeclaration;
  const isSettled =
    kind === SyntaxKind.VariableDeclaration && isAwaited(initializer) && !only.uses.some((it) => it.writes);
  // The first value of a variable without a type says nothing about its later ones.
  const assigned = only.uses.flatMap(({ node, writes }) => {
    const { operatorToken, right } = node.parent as Partial<ts.BinaryExpression>;
    return (!type && writes && /^(?:\|\||&&|\?\?)?=$/.test(operatorToken?.getText() ?? '') && right) || [];
  });
  return outputs.length === 1 && (isSettled || !mustBox(region, [name, ...assigned])) ? 'one' : 'object';
}
