import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { NONE, Op } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import { lowerCall, lowerNew, lowerSuper, lowerTaggedTemplate } from './calls.ts';
import { lowerClass } from './classes.ts';
import { lowerArguments, lowerFunction, lowerThis, noteImplementation } from './functions.ts';
import type { FunctionNode } from './functions.ts';
import { lowerJsx } from './jsx.ts';
import type { Lowering } from './lowering.ts';
import { lowerArray, lowerObject, spread } from './objects.ts';
import { lowerBinary, lowerTemplate } from './operators.ts';
import { isModuleExports, loadKey, store } from './patterns.ts';
import { literalText } from './syntax.ts';
import { lowerType } from './types.ts';

/** Emits an expression's facts and returns the variable of its value, which may be `NONE` if it is not `wanted`. */
export function lowerExpression(cx: Lowering, node: ts.Node, wanted: boolean): Var {
  switch (node.kind) {
    case SyntaxKind.Identifier:
      return wanted ? lowerName(cx, (node as ts.Identifier).text) : NONE;
    case SyntaxKind.StringLiteral:
    case SyntaxKind.NoSubstitutionTemplateLiteral:
      return wanted ? cx.string((node as ts.StringLiteral).text) : NONE;
    case SyntaxKind.ThisKeyword:
      return lowerThis(cx);
    case SyntaxKind.SuperKeyword:
      return lowerSuper(cx);
    case SyntaxKind.PropertyAccessExpression:
      return lowerAccess(cx, node as ts.PropertyAccessExpression, wanted);
    case SyntaxKind.ElementAccessExpression:
      return lowerElement(cx, node as ts.ElementAccessExpression, wanted);
    case SyntaxKind.CallExpression:
      return lowerCall(cx, node as ts.CallExpression, wanted);
    case SyntaxKind.NewExpression:
      return lowerNew(cx, node as ts.NewExpression);
    case SyntaxKind.TaggedTemplateExpression:
      return lowerTaggedTemplate(cx, node as ts.TaggedTemplateExpression);
    case SyntaxKind.ArrowFunction:
    case SyntaxKind.FunctionExpression:
      return lowerFunction(cx, node as FunctionNode);
    case SyntaxKind.ClassExpression:
      return lowerClass(cx, node as ts.ClassExpression);
    case SyntaxKind.ObjectLiteralExpression:
      return lowerObject(cx, node as ts.ObjectLiteralExpression);
    case SyntaxKind.ArrayLiteralExpression:
      return lowerArray(cx, node as ts.ArrayLiteralExpression);
    case SyntaxKind.BinaryExpression:
      return lowerBinary(cx, node as ts.BinaryExpression, wanted);
    case SyntaxKind.TemplateExpression:
      return lowerTemplate(cx, node as ts.TemplateExpression);
    case SyntaxKind.ConditionalExpression: {
      const { condition, whenTrue, whenFalse } = node as ts.ConditionalExpression;
      cx.effect(condition);
      return cx.union([lowerExpression(cx, whenTrue, wanted), lowerExpression(cx, whenFalse, wanted)]);
    }
    // A promise stands for what it resolves to, so `await` changes nothing.
    case SyntaxKind.AwaitExpression:
    case SyntaxKind.ParenthesizedExpression:
    case SyntaxKind.NonNullExpression:
    case SyntaxKind.ExpressionWithTypeArguments:
      return lowerExpression(cx, (node as ts.AwaitExpression).expression, wanted);
    case SyntaxKind.AsExpression:
    case SyntaxKind.SatisfiesExpression:
    case SyntaxKind.TypeAssertionExpression:
      return lowerCast(cx, node as ts.AsExpression, wanted);
    case SyntaxKind.PrefixUnaryExpression:
    case SyntaxKind.PostfixUnaryExpression:
      return lowerUnary(cx, node as ts.PrefixUnaryExpression);
    case SyntaxKind.YieldExpression:
      return lowerYield(cx, node as ts.YieldExpression);
    case SyntaxKind.JsxElement:
      lowerJsx(cx, (node as ts.JsxElement).openingElement, (node as ts.JsxElement).children);
      return NONE;
    case SyntaxKind.JsxSelfClosingElement:
      lowerJsx(cx, node as ts.JsxSelfClosingElement, []);
      return NONE;
    case SyntaxKind.MetaProperty:
      return (node as ts.MetaProperty).keywordToken === SyntaxKind.ImportKeyword ? importMeta(cx) : NONE;
    default:
      node.forEachChild((child) => cx.effect(child));
      return NONE;
  }
}

/** `counter.value++` reads the field, and assigns to it. */
function lowerUnary(cx: Lowering, { operator, operand }: ts.PrefixUnaryExpression): Var {
  const assigns = operator === SyntaxKind.PlusPlusToken || operator === SyntaxKind.MinusMinusToken;
  if (!assigns || operand.kind !== SyntaxKind.PropertyAccessExpression) {
    cx.effect(operand);
    return NONE;
  }
  const { expression, name } = operand as ts.PropertyAccessExpression;
  const object = cx.value(expression);
  if (object > NONE) cx.emit([Op.Load, NONE, object, name.text, cx.line(name)]);
  store(cx, object, name, NONE);
  return NONE;
}

function importMeta(cx: Lowering): Var {
  return cx.global('import.meta');
}

function lowerName(cx: Lowering, name: string): Var {
  const binding = cx.at.scope.find(name);
  if (binding) return cx.read(binding);
  if (name === 'undefined' || name === 'Infinity' || name === 'NaN') return NONE;
  if (name === 'arguments') return lowerArguments(cx);
  if (name !== 'exports') return cx.global(name);
  if (cx.format === 'script') cx.format = 'commonjs';
  // `exports = module.exports = f` is common, so the two names are one.
  return cx.moduleExports;
}

function lowerAccess(cx: Lowering, node: ts.PropertyAccessExpression, wanted: boolean): Var {
  if (isModuleExports(cx, node)) return cx.moduleExports;
  const name = node.name.text;
  const object = cx.value(node.expression);
  if (wanted) return cx.load(object, name, cx.line(node));
  // The value is dropped, but reading it may run a getter.
  if (object > NONE && name !== 'length') cx.emit([Op.Load, NONE, object, name, cx.line(node)]);
  return NONE;
}

function lowerElement(cx: Lowering, node: ts.ElementAccessExpression, wanted: boolean): Var {
  const object = cx.value(node.expression);
  const name = literalText(node.argumentExpression);
  if (name !== undefined) return cx.load(object, name, cx.line(node));
  const key = lowerExpression(cx, node.argumentExpression, wanted);
  return wanted ? loadKey(cx, object, key) : NONE;
}

function lowerCast(cx: Lowering, { expression, type }: ts.AsExpression, wanted: boolean): Var {
  const value = lowerExpression(cx, expression, wanted);
  if (!wanted) return NONE;
  if (expression.kind === SyntaxKind.ObjectLiteralExpression) {
    noteImplementation(cx, expression, value, type);
    return value;
  }
  const declared = lowerType(cx, type);
  if (declared === NONE) return value;
  const to = cx.temp();
  cx.copy(to, value);
  cx.emit([Op.Declare, to, declared]);
  return to;
}

function lowerYield(cx: Lowering, { expression, asteriskToken }: ts.YieldExpression): Var {
  const value = expression ? cx.value(expression) : NONE;
  if (asteriskToken) spread(cx, cx.at.yields, value);
  else if (value !== NONE && cx.at.yields !== NONE) cx.emit([Op.StoreKey, cx.at.yields, NONE, value]);
  // Whatever drives a generator that reads its `yield`s, such as co or MobX's flow, answers each as `await` would.
  return asteriskToken ? NONE : value;
}
