// Binary operators and templates.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isConstant, NONE, Op } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import { isLoop } from '../symbols/syntax.ts';
import { lowerFunction } from './functions.ts';
import type { Lowering } from './lowering.ts';
import { spread } from './objects.ts';
import { assign, isModuleExports, store } from './patterns.ts';
import { isFunctionLiteral, isNamed, literalText, nameText, unwrap } from './syntax.ts';

/** A longer concatenation builds a document, not a name, path or query. */
const MAX_PARTS = 40;

export function lowerBinary(cx: Lowering, node: ts.BinaryExpression, wanted: boolean): Var {
  const operator = node.operatorToken.kind;
  if (operator >= SyntaxKind.FirstAssignment && operator <= SyntaxKind.LastAssignment) {
    return lowerAssignment(cx, node, operator);
  }
  const operands = operandsOf(node, operator);
  if (wanted && operator === SyntaxKind.PlusToken) {
    return concat(
      cx,
      operands.map((operand) => cx.value(operand)),
    );
  }
  if (wanted && (operator === SyntaxKind.BarBarToken || operator === SyntaxKind.QuestionQuestionToken)) {
    return cx.union(operands.map((operand) => cx.value(operand)));
  }
  // `a && b` is `a` only when that is falsy, and no falsy value is followed.
  const givesLast = wanted && (operator === SyntaxKind.AmpersandAmpersandToken || operator === SyntaxKind.CommaToken);
  const last = givesLast ? operands.pop() : undefined;
  for (const operand of operands) cx.effect(operand);
  return last ? cx.value(last) : NONE;
}

/** The operands of `a + b + c`, found without recursion, since generated code chains thousands. */
function operandsOf(node: ts.Node, operator: SyntaxKind): ts.Node[] {
  const operands: ts.Node[] = [];
  let rest: ts.Node = node;
  while (rest.kind === SyntaxKind.BinaryExpression && (rest as ts.BinaryExpression).operatorToken.kind === operator) {
    operands.push((rest as ts.BinaryExpression).right);
    rest = (rest as ts.BinaryExpression).left;
  }
  operands.push(rest);
  return operands.toReversed();
}

export function lowerTemplate(cx: Lowering, { head, templateSpans }: ts.TemplateExpression): Var {
  const parts = head.text ? [cx.string(head.text)] : [];
  for (const { expression, literal } of templateSpans) {
    parts.push(cx.value(expression));
    if (literal.text) parts.push(cx.string(literal.text));
  }
  return concat(cx, parts);
}

function concat(cx: Lowering, parts: Var[]): Var {
  const isArithmetic = parts.includes(NONE) && !parts.some(isConstant);
  if (isArithmetic || parts.length > MAX_PARTS) return NONE;
  const to = cx.temp();
  cx.emit([Op.Concat, to, parts]);
  return to;
}

function lowerAssignment(cx: Lowering, { left, right }: ts.BinaryExpression, operator: SyntaxKind): Var {
  switch (operator) {
    case SyntaxKind.EqualsToken:
      return assignValue(cx, left, right);
    case SyntaxKind.BarBarEqualsToken:
    case SyntaxKind.QuestionQuestionEqualsToken:
    case SyntaxKind.AmpersandAmpersandEqualsToken:
      return cx.union([assignValue(cx, left, right), isRepeatable(left) ? cx.value(left) : NONE]);
    default:
      if (operator === SyntaxKind.PlusEqualsToken && left.kind === SyntaxKind.Identifier && startsWithSlash(right))
        assign(cx, left, concat(cx, [cx.value(left), cx.value(right)]));
      else lowerUnfollowed(cx, left, right);
      return NONE;
  }
}

function lowerUnfollowed(cx: Lowering, left: ts.Node, right: ts.Node): void {
  cx.effect(right);
  if (isRepeatable(left)) cx.effect(left);
  assign(cx, left, NONE);
}

/** Of all that is appended to a text, only the segments of a path are followed. */
function startsWithSlash(written: ts.Node): boolean {
  const [first = written] = operandsOf(written, SyntaxKind.PlusToken);
  const text =
    first.kind === SyntaxKind.TemplateExpression ? (first as ts.TemplateExpression).head.text : literalText(first);
  return text?.startsWith('/') === true;
}

/** Whether lowering `node` twice is harmless, as it is when it holds no call or function. */
function isRepeatable(written: ts.Node): boolean {
  const node = unwrap(written);
  if (node.kind === SyntaxKind.PropertyAccessExpression)
    return isRepeatable((node as ts.PropertyAccessExpression).expression);
  if (node.kind !== SyntaxKind.ElementAccessExpression) return node.kind === SyntaxKind.ThisKeyword || !!nameText(node);
  const { expression, argumentExpression } = node as ts.ElementAccessExpression;
  return isRepeatable(expression) && isRepeatable(argumentExpression);
}

function assignValue(cx: Lowering, left: ts.Node, right: ts.Node): Var {
  const target = unwrap(left);
  const source = unwrap(right);
  if (target.kind === SyntaxKind.PropertyAccessExpression && isFunctionLiteral(source)) {
    const access = target as ts.PropertyAccessExpression;
    if (!isModuleExports(cx, access)) return assignMethod(cx, access, source);
  }
  if (copiesSameKey(target, source)) {
    const [to, from] = [target, source] as [ts.ElementAccessExpression, ts.ElementAccessExpression];
    spread(cx, cx.value(to.expression), cx.value(from.expression));
    return NONE;
  }
  const value = cx.value(right);
  assign(cx, left, value);
  return value;
}

function assignMethod(
  cx: Lowering,
  target: ts.PropertyAccessExpression,
  fn: ts.ArrowFunction | ts.FunctionExpression,
): Var {
  const home = cx.value(target.expression);
  const closure = lowerFunction(cx, fn, { home, assignedTo: [target.name.text, cx.ask(target.name)] });
  store(cx, home, target.name, closure);
  return closure;
}

/** `to[key] = from[key]` is how a mixin copies fields, and each must keep its name. */
function copiesSameKey(target: ts.Node, source: ts.Node): boolean {
  if (target.kind !== SyntaxKind.ElementAccessExpression || source.kind !== target.kind) return false;
  const key = (target as ts.ElementAccessExpression).argumentExpression;
  const otherKey = (source as ts.ElementAccessExpression).argumentExpression;
  if (key.kind !== SyntaxKind.Identifier || !isNamed(otherKey, (key as ts.Identifier).text)) return false;
  return isInLoop(target);
}

function isInLoop(start: ts.Node): boolean {
  for (let node = start.parent; node.kind !== SyntaxKind.SourceFile; node = node.parent) {
    if (isLoop(node)) return true;
    if (isFunctionLiteral(node)) return node.parent.kind === SyntaxKind.CallExpression;
  }
  return false;
}
