// Small questions about syntax that several parts of the lowering ask.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';

/** Strips parentheses and the wrappers that exist only for the type checker. */
export function unwrap(node: ts.Node): ts.Node {
  for (;;) {
    switch (node.kind) {
      case SyntaxKind.ParenthesizedExpression:
      case SyntaxKind.AsExpression:
      case SyntaxKind.SatisfiesExpression:
      case SyntaxKind.NonNullExpression:
      case SyntaxKind.TypeAssertionExpression:
      case SyntaxKind.ExpressionWithTypeArguments:
        node = (node as ts.ParenthesizedExpression).expression;
        break;
      default:
        return node;
    }
  }
}

export function isFunctionLiteral(node: ts.Node): node is ts.ArrowFunction | ts.FunctionExpression {
  const { kind } = node;
  return kind === SyntaxKind.ArrowFunction || kind === SyntaxKind.FunctionExpression;
}

/** The text of an identifier, or of a literal used as a name. */
export function nameText(node: ts.Node | undefined): string | undefined {
  switch (node?.kind) {
    case SyntaxKind.Identifier:
    case SyntaxKind.PrivateIdentifier:
      return (node as ts.Identifier).text;
    default:
      return literalText(node);
  }
}

export function literalText(node: ts.Node | undefined): string | undefined {
  switch (node?.kind) {
    case SyntaxKind.StringLiteral:
    case SyntaxKind.NumericLiteral:
    case SyntaxKind.NoSubstitutionTemplateLiteral:
      return (node as ts.StringLiteral).text;
    default:
      return undefined;
  }
}

export function isNamed(node: ts.Node, name: string): boolean {
  return node.kind === SyntaxKind.Identifier && (node as ts.Identifier).text === name;
}

/** The `Tag({ … })` of a translated template's `$$render(Tag({ … }))`. */
export function renderedBy(node: ts.Node): ts.CallExpression | undefined {
  if (node.kind !== SyntaxKind.CallExpression) return undefined;
  const call = node as ts.CallExpression;
  const element = isNamed(call.expression, '$$render') ? call.arguments[0] : undefined;
  return element?.kind === SyntaxKind.CallExpression ? (element as ts.CallExpression) : undefined;
}

export function modifiersOf(node: ts.Node): readonly ts.Node[] {
  return (node as ts.ClassDeclaration).modifiers ?? [];
}

export function hasModifier(node: ts.Node, kind: SyntaxKind): boolean {
  for (const modifier of modifiersOf(node)) if (modifier.kind === kind) return true;
  return false;
}

/** A callee for messages: its last few names, with no arguments. */
export function calleeText(written: ts.Node, names = 3): string {
  const node = unwrap(written);
  switch (node.kind) {
    case SyntaxKind.Identifier:
      return isNamed(node, '$$self') ? 'this' : (node as ts.Identifier).text;
    case SyntaxKind.ThisKeyword:
      return 'this';
    case SyntaxKind.SuperKeyword:
      return 'super';
    case SyntaxKind.PropertyAccessExpression: {
      const { expression, name } = node as ts.PropertyAccessExpression;
      return names > 1 ? `${calleeText(expression, names - 1)}.${name.text}` : name.text;
    }
    case SyntaxKind.ElementAccessExpression:
      return names > 0 ? `${calleeText((node as ts.ElementAccessExpression).expression, names - 1)}[…]` : '…';
    case SyntaxKind.CallExpression:
      return names > 0 ? `${calleeText((node as ts.CallExpression).expression, names - 1)}()` : '…';
    default:
      return '(…)';
  }
}
