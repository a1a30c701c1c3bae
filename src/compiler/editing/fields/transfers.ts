// The expressions whose value goes somewhere else: to a parameter, a caller, a variable with a type or an attribute.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Type } from 'typescript/sync';
import { calleeText, literalText, unwrap } from '../../lower/syntax.ts';
import { isAssignment, isJsx, withWrappers } from '../../symbols/syntax.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';

export interface Transfer {
  /** Without its casts. */
  value: ts.Node;
  type: Type;
  /** The types that it is cast to, and the one that its place asks for. */
  slots: () => Type[];
}

const ASSERTS = /^(?:expect|assert|should|t\.(?:is|like|same|\w*[eE]qual))\b|^(?:deep|strict|deepStrict)?[eE]qual$/;

const known = new WeakMap<LiveFile, Transfer[]>();

export function transfersIn(file: LiveFile): Transfer[] {
  let transfers = known.get(file);
  if (transfers) return transfers;
  const values = [...new Set(descendantsOf(file.source).flatMap(valuesGivenBy).map(unwrap))].filter(mayBeObject);
  const types = values.length > 0 ? file.project.checker.getTypeAtLocation(values) : [];
  transfers = values.flatMap((value, at) => {
    let slots: Type[] | undefined;
    return types[at] ? [{ value, type: types[at], slots: () => (slots ??= slotsOf(file, value)) }] : [];
  });
  known.set(file, transfers);
  return transfers;
}

/** The outermost assertion of a test that the node is part of, and the value that it is about. */
export function assertionAround(node: ts.Node): { call: ts.CallExpression; subject: ts.Node } | undefined {
  const around = ancestorsOf(node);
  const end = around.findIndex(({ kind }) => kind === SyntaxKind.Block);
  for (const call of around.slice(0, end < 0 ? undefined : end).reverse() as ts.CallExpression[]) {
    if (call.kind !== SyntaxKind.CallExpression) continue;
    let first = call;
    for (let at: ts.Node | undefined = call.expression; at; at = (at as ts.CallExpression).expression)
      if (at.kind === SyntaxKind.CallExpression) first = at as ts.CallExpression;
    const [subject] = first.arguments;
    if (subject && ASSERTS.test(calleeText(first.expression))) return { call, subject };
  }
  return undefined;
}

function slotsOf({ project: { checker } }: LiveFile, value: ts.Node): Type[] {
  const outer = withWrappers(value);
  const subject = outer.parent.kind === SyntaxKind.CallExpression ? assertionAround(outer)?.subject : undefined;
  // What a test expects stands for what it gets.
  const compared =
    subject && subject !== outer ? checker.getAwaitedType(checker.getTypeAtLocation(subject)) : undefined;
  const cast = outer === value ? undefined : checker.getTypeAtLocation(outer);
  const isSpread = outer.parent.kind === SyntaxKind.JsxSpreadAttribute;
  const expected = checker.getContextualType((isSpread ? outer.parent.parent : outer) as ts.Expression);
  return [compared, cast, expected].filter((it) => it !== undefined);
}

function valuesGivenBy(node: ts.Node): readonly ts.Node[] {
  const { expression, initializer, type, body } = node as Partial<
    Record<'expression' | 'initializer' | 'type' | 'body', ts.Node>
  >;
  switch (node.kind) {
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
      return ((node as ts.NewExpression).arguments ?? []).map((it) =>
        it.kind === SyntaxKind.SpreadElement ? (it as ts.SpreadElement).expression : it,
      );
    case SyntaxKind.ReturnStatement:
    case SyntaxKind.ThrowStatement:
    case SyntaxKind.YieldExpression:
    case SyntaxKind.AsExpression:
    case SyntaxKind.SatisfiesExpression:
    case SyntaxKind.TypeAssertionExpression:
    case SyntaxKind.JsxExpression:
    case SyntaxKind.JsxSpreadAttribute:
    case SyntaxKind.SpreadAssignment:
      return expression ? [expression] : [];
    case SyntaxKind.ArrowFunction:
      return body && body.kind !== SyntaxKind.Block ? [body] : [];
    case SyntaxKind.VariableDeclaration:
    case SyntaxKind.PropertyDeclaration:
    case SyntaxKind.Parameter:
      return type && initializer ? [initializer] : [];
    case SyntaxKind.PropertyAssignment:
      return initializer ? [initializer] : [];
    case SyntaxKind.ShorthandPropertyAssignment:
      return [(node as ts.ShorthandPropertyAssignment).name];
    default:
      return isAssignment(node) ? [node.right] : [];
  }
}

const PLAIN = new Set([
  SyntaxKind.TrueKeyword,
  SyntaxKind.FalseKeyword,
  SyntaxKind.NullKeyword,
  SyntaxKind.TemplateExpression,
  SyntaxKind.PrefixUnaryExpression,
  SyntaxKind.RegularExpressionLiteral,
]);

function mayBeObject(value: ts.Node): boolean {
  return literalText(value) === undefined && !PLAIN.has(value.kind) && !isJsx(value);
}
