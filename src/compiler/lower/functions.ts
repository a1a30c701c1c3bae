import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { FIRST_PARAMETER_SLOT, NONE, Op, RESULT_SLOT, THIS_SLOT, variable } from '../../model/flow-facts.ts';
import type { FunctionFacts, Var } from '../../model/flow-facts.ts';
import { hoistVars } from './hoisting.ts';
import type { Lowering, Position } from './lowering.ts';
import { bindPattern, forEachName } from './patterns.ts';
import { Scope } from './scope.ts';
import { hasModifier, isNamed, nameText, unwrap } from './syntax.ts';
import { declareType, declareTypeParameters, isUnfollowed, lowerType } from './types.ts';

export type FunctionNode = ts.Node & ts.FunctionLikeWithBodyBase;

export interface FunctionOptions {
  /** The object that it is written as a method of. */
  home?: Var;
  assignedTo?: FunctionFacts['assignedTo'];
}

/** Lowers a function into facts of its own, and returns the variable that holds its closure. */
export function lowerFunction(
  cx: Lowering,
  node: FunctionNode,
  { home = NONE, assignedTo }: FunctionOptions = {},
): Var {
  const symbol = cx.symbols.indexOf(node);
  if (!node.body || symbol === undefined) return NONE;
  const closure = cx.temp();
  cx.emit([Op.Closure, closure, cx.functions.length, home]);
  const fn = cx.addFunction(symbol, cx.at.fn.level + 1, valueParameters(node).length);
  if (assignedTo) fn.assignedTo = assignedTo;
  const outer = new Scope(cx.at.scope, cx.at.fn);
  const ownName = node.kind === SyntaxKind.FunctionExpression && nameText((node as ts.FunctionExpression).name);
  if (ownName) Object.assign(outer.declare(ownName), { variable: closure, fixed: true });
  cx.within(enter(fn, outer, node.kind === SyntaxKind.ArrowFunction), () => lowerFunctionBody(cx, node));
  return closure;
}

/** The position at the start of `fn`. An arrow function keeps the `this` around it. */
export function enter(fn: FunctionFacts, outer: Scope, isArrow: boolean): Partial<Position> {
  const position = { fn, scope: new Scope(outer, fn), yields: NONE, caught: false };
  return isArrow ? position : { ...position, owner: fn, self: variable(fn.level, THIS_SLOT) };
}

/** The parameters that take arguments, which a declared `this` does not. */
export function valueParameters({ parameters }: FunctionNode): readonly ts.ParameterDeclaration[] {
  const first = parameters[0];
  return first && isNamed(first.name, 'this') ? parameters.slice(1) : parameters;
}

export function lowerFunctionBody(cx: Lowering, node: FunctionNode): void {
  const { fn } = cx.at;
  const { body, type } = node;
  cx.trace?.enter(node, cx.at);
  const result = variable(fn.level, RESULT_SLOT);
  if (hasModifier(node, SyntaxKind.AsyncKeyword)) fn.async = true;
  declareTypeParameters(cx, node.typeParameters);
  lowerParameters(cx, node);
  declareType(cx, result, type);
  if (node.asteriskToken) {
    cx.at.yields = cx.array([]);
    cx.copy(result, cx.at.yields);
  }
  if (body?.kind === SyntaxKind.Block) {
    noteDirectives(fn, (body as ts.Block).statements);
    hoistVars(cx, body);
    cx.statements((body as ts.Block).statements);
  } else if (isUnfollowed(type)) {
    cx.effect(body);
  } else if (body) {
    lowerReturn(cx, body, type);
  }
}

export function noteDirectives(fn: FunctionFacts, statements: readonly ts.Node[]): void {
  for (const statement of statements) {
    if (statement.kind !== SyntaxKind.ExpressionStatement) return;
    const { expression } = statement as ts.ExpressionStatement;
    if (expression.kind !== SyntaxKind.StringLiteral) return;
    const { text } = expression as ts.StringLiteral;
    if (text !== 'use strict') (fn.directives ??= []).push(text);
  }
}

export function lowerReturn(cx: Lowering, expression: ts.Node, type?: ts.Node): void {
  const value = cx.value(expression);
  cx.copy(variable(cx.at.fn.level, RESULT_SLOT), value);
  noteImplementation(cx, expression, value, type);
}

/** Records that an object literal is written as a value of `typeNode`. */
export function noteImplementation(cx: Lowering, written: ts.Node, value: Var, typeNode: ts.Node | undefined): void {
  if (!typeNode || unwrap(written).kind !== SyntaxKind.ObjectLiteralExpression) return;
  const type = typeNode.kind === SyntaxKind.TypeReference ? lowerType(cx, typeNode) : NONE;
  if (type !== NONE) cx.emit([Op.Implement, value, type]);
}

function lowerParameters(cx: Lowering, node: FunctionNode): void {
  const { fn, scope, self } = cx.at;
  const parameters = valueParameters(node);
  if (parameters.length < node.parameters.length) declareType(cx, self, node.parameters[0]?.type);
  parameters.forEach(({ name, type }, index) => {
    if (name.kind !== SyntaxKind.Identifier) forEachName(name, (text) => scope.declare(text));
    else scope.declare(name.text).variable = isUnfollowed(type) ? NONE : parameterVariable(fn, index);
  });
  parameters.forEach(({ name, type, initializer, dotDotDotToken }, index) => {
    const parameter = parameterVariable(fn, index);
    if (dotDotDotToken) fn.rest = true;
    if (type?.kind === SyntaxKind.FunctionType) (fn.callbacks ??= []).push(index);
    declareType(cx, parameter, type);
    if (initializer) cx.copy(parameter, cx.value(initializer));
    if (name.kind !== SyntaxKind.Identifier) bindPattern(cx, name, parameter);
  });
}

export function parameterVariable(fn: FunctionFacts, index: number): Var {
  return variable(fn.level, FIRST_PARAMETER_SLOT + index);
}

export function lowerThis(cx: Lowering): Var {
  const { owner, self } = cx.at;
  if (self === variable(owner.level, THIS_SLOT)) owner.usesThis = true;
  return self;
}

export function lowerArguments(cx: Lowering): Var {
  const { owner } = cx.at;
  return owner.level === 0 ? NONE : variable(owner.level, (owner.argumentsSlot ??= owner.slots++));
}
