import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Expression, Pattern } from '../../model/ordered-code.ts';
import { nameText, unwrap } from '../lower/syntax.ts';
import type { Ordering } from './ordering.ts';

type Parts = Pattern & { is: 'parts' };
type Element = Pick<ts.BindingElement, 'name' | 'initializer' | 'dotDotDotToken'> & { propertyName?: ts.Node };

export function keyOf(cx: Ordering, name: ts.Node): Expression {
  if (name.kind === SyntaxKind.ComputedPropertyName) return cx.expression((name as ts.ComputedPropertyName).expression);
  return { is: 'constant', value: nameText(name) ?? '' };
}

/** What a declaration binds. */
export function declared(cx: Ordering, name: ts.Node | undefined): Pattern {
  if (!name) return { is: 'nothing' };
  if (name.kind === SyntaxKind.Identifier) return cx.named((name as ts.Identifier).text);
  return declaredParts(cx, (name as ts.ObjectBindingPattern).elements, name.kind === SyntaxKind.ArrayBindingPattern);
}

/** Parameters are a list too. */
export function declaredParts(cx: Ordering, elements: readonly Element[], isList: boolean): Pattern {
  const pattern: Parts = { is: 'parts', parts: [], ...(isList && { isList }) };
  elements.forEach(({ name, propertyName, initializer, dotDotDotToken }, position) => {
    const to = withDefault(cx, declared(cx, name), initializer);
    const key = isList ? undefined : (propertyName ?? name);
    if (dotDotDotToken) pattern.rest = to;
    else pattern.parts.push({ key: key ? keyOf(cx, key) : { is: 'constant', value: position }, to });
  });
  return pattern;
}

/** What the left side of `=` changes. */
export function assigned(cx: Ordering, written: ts.Node): Pattern {
  const node = unwrap(written);
  switch (node.kind) {
    case SyntaxKind.Identifier:
      return cx.named((node as ts.Identifier).text, true);
    case SyntaxKind.BinaryExpression:
      return withDefault(cx, assigned(cx, (node as ts.BinaryExpression).left), (node as ts.BinaryExpression).right);
    case SyntaxKind.ArrayLiteralExpression:
      return assignedParts(cx, (node as ts.ArrayLiteralExpression).elements, true);
    case SyntaxKind.ObjectLiteralExpression:
      return assignedParts(cx, (node as ts.ObjectLiteralExpression).properties, false);
    default: {
      const place = cx.expression(node);
      return place.is === 'member' ? place : { is: 'nothing' };
    }
  }
}

function assignedParts(cx: Ordering, parts: readonly ts.Node[], isList: boolean): Pattern {
  const pattern: Parts = { is: 'parts', parts: [], ...(isList && { isList }) };
  parts.forEach((part, position) => {
    if (part.kind === SyntaxKind.SpreadElement || part.kind === SyntaxKind.SpreadAssignment) {
      pattern.rest = assigned(cx, (part as ts.SpreadElement).expression);
    } else if (part.kind === SyntaxKind.PropertyAssignment) {
      const { name, initializer } = part as ts.PropertyAssignment;
      pattern.parts.push({ key: keyOf(cx, name), to: assigned(cx, initializer) });
    } else if (part.kind === SyntaxKind.ShorthandPropertyAssignment) {
      const { name, objectAssignmentInitializer: fallback } = part as ts.ShorthandPropertyAssignment;
      pattern.parts.push({ key: keyOf(cx, name), to: withDefault(cx, assigned(cx, name), fallback) });
    } else {
      pattern.parts.push({ key: { is: 'constant', value: position }, to: assigned(cx, part) });
    }
  });
  return pattern;
}

function withDefault(cx: Ordering, to: Pattern, value: ts.Node | undefined): Pattern {
  return value ? { is: 'default', to, value: cx.expression(value) } : to;
}
