// When an expression needs parentheses in the place of another.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isAssignment, startOf } from '../../symbols/syntax.ts';

/** From the loosest. */
const OPERATORS = [
  [','],
  ['='],
  ['?'],
  ['||', '??'],
  ['&&'],
  ['|'],
  ['^'],
  ['&'],
  ['==', '!=', '===', '!=='],
  ['<', '>', '<=', '>=', 'in', 'instanceof', 'as'],
  ['<<', '>>', '>>>'],
  ['+', '-'],
  ['*', '/', '%'],
  ['**'],
  ['unary'],
  ['postfix'],
  ['new'],
  ['call'],
  ['primary'],
];

/** An expression as text, with its outermost operator: one of the language's, or a word from the list above. */
export interface Code {
  text: string;
  operator: string;
  /** It ends an optional chain, which would swallow what follows. */
  isChain?: boolean;
}

export function codeOf(node: ts.Node, text = node.getText()): Code {
  return { text, operator: operatorOf(node), isChain: (node.flags & NodeFlags.OptionalChain) !== 0 };
}

function operatorOf(node: ts.Node): string {
  switch (node.kind) {
    case SyntaxKind.BinaryExpression:
      return isAssignment(node) ? '=' : (node as ts.BinaryExpression).operatorToken.getText();
    case SyntaxKind.ArrowFunction:
    case SyntaxKind.YieldExpression:
      return '=';
    case SyntaxKind.ConditionalExpression:
      return '?';
    case SyntaxKind.AsExpression:
    case SyntaxKind.SatisfiesExpression:
      return 'as';
    case SyntaxKind.PrefixUnaryExpression:
    case SyntaxKind.TypeOfExpression:
    case SyntaxKind.VoidExpression:
    case SyntaxKind.DeleteExpression:
    case SyntaxKind.AwaitExpression:
    case SyntaxKind.TypeAssertionExpression:
      return 'unary';
    case SyntaxKind.PostfixUnaryExpression:
      return 'postfix';
    case SyntaxKind.NewExpression:
      return (node as ts.NewExpression).arguments ? 'call' : 'new';
    case SyntaxKind.CallExpression:
    case SyntaxKind.TaggedTemplateExpression:
    case SyntaxKind.PropertyAccessExpression:
    case SyntaxKind.ElementAccessExpression:
    case SyntaxKind.NonNullExpression:
      return 'call';
    default:
      return 'primary';
  }
}

function rank(operator: string): number {
  return OPERATORS.findIndex((it) => it.includes(operator));
}

/** The text, in parentheses if it needs them where `place` now stands. */
export function fitted(code: Code, place: ts.Node): string {
  return needsParentheses(code, place) ? `(${code.text})` : code.text;
}

/** The text, in parentheses if it binds less tightly than the operator. */
export function operandOf(operator: string, code: Code): string {
  return rank(code.operator) < rank(operator) ? `(${code.text})` : code.text;
}

export function needsParentheses(code: Code, place: ts.Node): boolean {
  const { parent } = place;
  const own = rank(code.operator);
  const isFirst = (parent as { expression?: ts.Node }).expression === place;
  if (isMisread(code.text, place)) return true;
  switch (parent.kind) {
    case SyntaxKind.BinaryExpression:
      return isLooseOperand(code, parent as ts.BinaryExpression, place);
    case SyntaxKind.ConditionalExpression:
      return own < ((parent as ts.ConditionalExpression).condition === place ? rank('||') : rank('='));
    case SyntaxKind.AsExpression:
    case SyntaxKind.SatisfiesExpression:
      return own < rank('unary') && code.operator !== 'as';
    case SyntaxKind.NewExpression:
      return isFirst ? !/^[\w$.]+$/.test(code.text) : own < rank('=');
    case SyntaxKind.PropertyAccessExpression:
    case SyntaxKind.ElementAccessExpression:
    case SyntaxKind.CallExpression:
    case SyntaxKind.NonNullExpression:
    case SyntaxKind.ExpressionWithTypeArguments:
      if (!isFirst) return own < rank('=');
      return own < rank('call') || code.isChain === true || /^(?:\d[\d_]*$|(?:async )?function\b)/.test(code.text);
    case SyntaxKind.TaggedTemplateExpression:
    case SyntaxKind.Decorator:
      return own < rank('call') || code.isChain === true;
    case SyntaxKind.ParenthesizedExpression:
    case SyntaxKind.ExpressionStatement:
    case SyntaxKind.ReturnStatement:
    case SyntaxKind.IfStatement:
      return false;
    default:
      if (!['unary', 'postfix'].includes(operatorOf(parent))) return own < rank('=');
      return own < rank('unary') || (/^[+-]/.test(code.text) && parent.getText().startsWith(code.text.charAt(0)));
  }
}

function isLooseOperand({ operator, text }: Code, parent: ts.BinaryExpression, place: ts.Node): boolean {
  const outer = operatorOf(parent);
  const isLeft = parent.left === place;
  const logical = ['??', '||', '&&'];
  if (logical.includes(outer) && logical.includes(operator)) return outer !== operator;
  if (outer === '=') return rank(operator) < rank('=');
  if (operator === 'as') return true;
  if (outer === '**') return rank(operator) < rank(isLeft ? 'postfix' : '**');
  // `a-b` with `-1` for `b` would count down.
  if (!isLeft && parent.operatorToken.end === startOf(place) && /^[-+/]/.test(text)) return true;
  const isComparison = rank(outer) === rank('==');
  return isLeft && !isComparison ? rank(operator) < rank(outer) : rank(operator) <= rank(outer);
}

/** At the start of a statement or of an arrow's body, these would be read as a block or a declaration. */
function isMisread(text: string, place: ts.Node): boolean {
  if (!/^(?:\{|(?:async\s+)?function\b|class\b)/.test(text)) return false;
  for (let node = place; node.kind !== SyntaxKind.SourceFile; node = node.parent) {
    const { parent } = node;
    if (parent.kind === SyntaxKind.ExpressionStatement) return true;
    if (parent.kind === SyntaxKind.ArrowFunction) return text.startsWith('{');
    if (parent.kind === SyntaxKind.ExportAssignment) return node !== place && !text.startsWith('{');
    if (startOf(parent) !== startOf(place)) return false;
  }
  return false;
}
