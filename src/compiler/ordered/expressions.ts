import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { GETTER_PREFIX, NONE, Op } from '../../model/flow-facts.ts';
import type { Expression } from '../../model/ordered-code.ts';
import { isNamed, literalText, nameText, unwrap } from '../lower/syntax.ts';
import { lineAt, startOf } from '../symbols/syntax.ts';
import { orderClass } from './classes.ts';
import { UNDEFINED } from './ordering.ts';
import type { Ordering } from './ordering.ts';
import { assigned, keyOf } from './patterns.ts';

const WORDS = new Map<SyntaxKind, Expression>([
  [SyntaxKind.TrueKeyword, { is: 'constant', value: true }],
  [SyntaxKind.FalseKeyword, { is: 'constant', value: false }],
  [SyntaxKind.NullKeyword, { is: 'constant', value: null }],
  [SyntaxKind.ThisKeyword, { is: 'this' }],
  [SyntaxKind.SuperKeyword, { is: 'this' }],
]);
const UNARY = new Map<SyntaxKind, (Expression & { is: 'unary' })['operator']>([
  [SyntaxKind.TypeOfExpression, 'typeof'],
  [SyntaxKind.VoidExpression, 'void'],
  [SyntaxKind.AwaitExpression, 'await'],
  // Whatever drives a generator answers a `yield` as `await` would.
  [SyntaxKind.YieldExpression, 'await'],
]);

export function orderExpression(cx: Ordering, written: ts.Node): Expression {
  const node = unwrap(written);
  const operator = UNARY.get(node.kind);
  if (operator) return { is: 'unary', operator, of: cx.expression((node as ts.AwaitExpression).expression) };
  switch (node.kind) {
    case SyntaxKind.Identifier:
      return orderName(cx, (node as ts.Identifier).text);
    case SyntaxKind.StringLiteral:
    case SyntaxKind.NoSubstitutionTemplateLiteral:
      return { is: 'constant', value: (node as ts.StringLiteral).text };
    case SyntaxKind.NumericLiteral:
      return { is: 'constant', value: Number((node as ts.NumericLiteral).text) };
    case SyntaxKind.RegularExpressionLiteral:
      return { is: 'regexp', text: (node as ts.RegularExpressionLiteral).text };
    case SyntaxKind.PropertyAccessExpression:
    case SyntaxKind.ElementAccessExpression:
      return orderMember(cx, node as ts.PropertyAccessExpression | ts.ElementAccessExpression);
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
      return orderCall(cx, node as ts.CallExpression);
    case SyntaxKind.TaggedTemplateExpression:
      return orderTagged(cx, node as ts.TaggedTemplateExpression);
    case SyntaxKind.ArrowFunction:
    case SyntaxKind.FunctionExpression:
      return cx.closure(node);
    case SyntaxKind.ClassExpression:
      return orderClass(cx, node as ts.ClassExpression);
    case SyntaxKind.ObjectLiteralExpression:
      return orderObject(cx, node as ts.ObjectLiteralExpression);
    case SyntaxKind.ArrayLiteralExpression: {
      const items = (node as ts.ArrayLiteralExpression).elements.map(cx.expression);
      return { is: 'array', v: cx.trace.literals.get(node) ?? NONE, items };
    }
    case SyntaxKind.SpreadElement:
      return { is: 'spread', of: cx.expression((node as ts.SpreadElement).expression) };
    case SyntaxKind.TemplateExpression: {
      const { head, templateSpans } = node as ts.TemplateExpression;
      const rest = templateSpans.flatMap(({ expression, literal }) => [cx.expression(expression), text(literal.text)]);
      return { is: 'template', parts: [text(head.text), ...rest] };
    }
    case SyntaxKind.ConditionalExpression: {
      const { condition, whenTrue, whenFalse } = node as ts.ConditionalExpression;
      return {
        is: 'choice',
        test: cx.expression(condition),
        yes: cx.expression(whenTrue),
        no: cx.expression(whenFalse),
      };
    }
    case SyntaxKind.BinaryExpression:
      return orderBinary(cx, node as ts.BinaryExpression);
    case SyntaxKind.PrefixUnaryExpression:
    case SyntaxKind.PostfixUnaryExpression:
      return orderUnary(cx, node as ts.PrefixUnaryExpression);
    case SyntaxKind.DeleteExpression:
      return { is: 'assign', to: assigned(cx, (node as ts.DeleteExpression).expression), value: UNDEFINED };
    case SyntaxKind.MetaProperty:
      return cx.solved(Op.Global, 'import.meta');
    default:
      return WORDS.get(node.kind) ?? orderOther(cx, node);
  }
}

function text(value: string): Expression {
  return { is: 'constant', value };
}

function orderName(cx: Ordering, name: string): Expression {
  const binding = cx.binding(name);
  if (binding !== undefined) return { is: 'name', binding };
  if (name === 'undefined') return UNDEFINED;
  return name === 'arguments' ? { is: 'arguments' } : cx.solved(Op.Global, name);
}

function chained(node: ts.Node): { optional?: true } {
  return node.flags & NodeFlags.OptionalChain ? { optional: true } : {};
}

function orderMember(cx: Ordering, node: ts.PropertyAccessExpression | ts.ElementAccessExpression): Expression {
  const of = cx.expression(node.expression);
  const isNamedMember = node.kind === SyntaxKind.PropertyAccessExpression;
  const key = isNamedMember ? text(node.name.text) : cx.expression(node.argumentExpression);
  return { is: 'member', of, key, ...chained(node) };
}

function orderCall(cx: Ordering, node: ts.CallExpression): Expression {
  const callee = unwrap(node.expression);
  const given = (node as ts.Node as ts.NewExpression).arguments ?? [];
  const site = cx.site(node);
  const specifier = literalText(given[0]);
  if (site < 0 && specifier !== undefined)
    return cx.solved(isNamed(callee, 'require') ? Op.Require : Op.Import, specifier);
  const args = given.map(cx.expression);
  const start =
    callee.kind === SyntaxKind.PropertyAccessExpression ? (callee as ts.PropertyAccessExpression).expression : callee;
  if (start.kind === SyntaxKind.SuperKeyword) return { is: 'call', args, site };
  return { is: 'call', callee: cx.expression(callee), args, site, ...chained(node) };
}

/** As in the flow facts, a tag is given one text and then the values. */
function orderTagged(cx: Ordering, node: ts.TaggedTemplateExpression): Expression {
  const { tag, template } = node;
  const spans = template.kind === SyntaxKind.TemplateExpression ? [...template.templateSpans] : [];
  const head = template.kind === SyntaxKind.TemplateExpression ? template.head.text : template.text;
  const whole = text([head, ...spans.map(({ literal }) => literal.text)].join('?'));
  const args = [whole, ...spans.map(({ expression }) => cx.expression(expression))];
  return { is: 'call', callee: cx.expression(tag), args, site: cx.site(node) };
}

function orderObject(cx: Ordering, node: ts.ObjectLiteralExpression): Expression {
  const parts = node.properties.flatMap((property) => {
    switch (property.kind) {
      case SyntaxKind.PropertyAssignment:
        return { key: keyOf(cx, property.name), value: cx.expression(property.initializer) };
      case SyntaxKind.ShorthandPropertyAssignment:
        return { key: keyOf(cx, property.name), value: cx.expression(property.name) };
      case SyntaxKind.SpreadAssignment:
        return { value: cx.expression(property.expression) };
      case SyntaxKind.GetAccessor:
        return { key: text(GETTER_PREFIX + (nameText(property.name) ?? '')), value: cx.closure(property) };
      case SyntaxKind.MethodDeclaration:
        return { key: keyOf(cx, property.name), value: cx.closure(property) };
      default:
        return [];
    }
  });
  return { is: 'object', v: cx.trace.literals.get(node) ?? NONE, parts };
}

function orderBinary(cx: Ordering, { left, operatorToken, right }: ts.BinaryExpression): Expression {
  const { kind } = operatorToken;
  if (kind === SyntaxKind.EqualsToken) return { is: 'assign', to: assigned(cx, left), value: cx.expression(right) };
  const operator = cx.source.text.slice(startOf(operatorToken), operatorToken.end);
  const binary = { is: 'binary', operator, left: cx.expression(left), right: cx.expression(right) } as const;
  if (kind < SyntaxKind.FirstAssignment || kind > SyntaxKind.LastAssignment) return binary;
  return { is: 'assign', to: assigned(cx, left), value: { ...binary, operator: operator.slice(0, -1) } };
}

function orderUnary(cx: Ordering, { operator, operand }: ts.PrefixUnaryExpression): Expression {
  const of = cx.expression(operand);
  if (operator === SyntaxKind.ExclamationToken) return { is: 'unary', operator: '!', of };
  if (operator === SyntaxKind.MinusToken) return { is: 'unary', operator: '-', of };
  const other: Expression = { is: 'other', parts: [of] };
  const counts = operator === SyntaxKind.PlusPlusToken || operator === SyntaxKind.MinusMinusToken;
  return counts ? { is: 'assign', to: assigned(cx, operand), value: other } : other;
}

/** Markup, and whatever else has a value that no check depends on. */
function orderOther(cx: Ordering, node: ts.Node): Expression {
  const parts: Expression[] = [];
  const collect = (child: ts.Node): void => {
    if (child.kind !== SyntaxKind.JsxExpression) child.forEachChild(collect);
    else parts.push(cx.expression((child as ts.JsxExpression).expression));
  };
  node.forEachChild(collect);
  const [first, last] = [cx.firstLine(node), lineAt(cx.source, node.end)];
  const sites = (cx.fn?.calls ?? []).flatMap(({ kind, line }, site) =>
    kind === 'render' && line >= first && line <= last ? site : [],
  );
  return { is: 'other', parts, sites };
}
