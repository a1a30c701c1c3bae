// The declared types that inlined code would otherwise lose.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { type Type, TypeFormatFlags } from 'typescript/sync';
import { type Code, operandOf } from '../scope/parentheses.ts';
import type { LiveFile } from '../state.ts';
import { spanInFile } from '../written.ts';
import type { Callee } from './callee.ts';
import { type Copier, isTyped, type Patch, styleIn, withParentheses, word } from './text.ts';
import type { Use } from './use.ts';

export function keepsTypes({ home, file }: Use): boolean {
  return isTyped(home) && isTyped(file);
}

export function cast(code: Code, type: string | undefined): Code {
  return type === undefined ? code : { text: `${operandOf('unary', code)} as ${type}`, operator: 'as' };
}

/** As it can be written at a place, if it can. */
export function typeText(file: LiveFile, type: Type, place: ts.Node): string | undefined {
  const quotes = styleIn(file).quote === "'" ? TypeFormatFlags.UseSingleQuotesForStringLiteralType : 0;
  const text = file.project.checker.typeToString(type, place, TypeFormatFlags.NoTruncation | quotes);
  return text.length > 300 || /\bimport\(|\bunique symbol\b/.test(text) ? undefined : text;
}

/** In parentheses, if it has an operator and `place` is an operand. */
export function typeAt(text: string, place: ts.Node): Code {
  const { ArrayType, IndexedAccessType, TypeOperator, IntersectionType, UnionType } = SyntaxKind;
  const isOperand = [ArrayType, IndexedAccessType, TypeOperator, IntersectionType, UnionType].includes(
    place.parent.kind,
  );
  return word(isOperand && /[|&]|=>|^(?:readonly|keyof|typeof) | extends /.test(text) ? `(${text})` : text);
}

/** Puts the call's type arguments in the place of the type parameters. Returns the places that none can be written for. */
export function bindTypeParameters(callee: Callee, use: Use, call: ts.CallExpression, copier: Copier): ts.Node[] {
  const parameters = callee.node.typeParameters ?? [];
  if (parameters.length === 0 || !keepsTypes(use)) return [];
  const { checker } = use.file.project;
  const inferred = checker.getTypeArgumentsForResolvedSignature(checker.getResolvedSignature(call));
  return parameters.flatMap((parameter, at) => {
    const type = inferred[at];
    const text = call.typeArguments?.[at]?.getText() ?? (type && typeText(use.file, type, call));
    const places = callee.references
      .filter(({ binding }) => binding?.declarations[0] === parameter)
      .map(({ node }) => node);
    if (text === undefined) return places;
    for (const { parent } of places) copier.swaps.set(parent, typeAt(text, parent));
    return [];
  });
}

/** Of what a call gives, once awaited. A predicate is no type. */
export function resultType({ node, isAsync }: Callee): ts.Node | undefined {
  const type = isAsync ? (node.type as ts.TypeReferenceNode | undefined)?.typeArguments?.[0] : node.type;
  const isPlain = type && ![SyntaxKind.TypePredicate, SyntaxKind.VoidKeyword, SyntaxKind.ThisType].includes(type.kind);
  return isPlain ? type : undefined;
}

/** The variable that this expression initialises, if that takes its type from it. */
export function untypedVariable(expression: ts.Node): ts.VariableDeclaration | undefined {
  const { parent } = withParentheses(expression);
  const { name, type } = parent as ts.VariableDeclaration;
  const isPlain = parent.kind === SyntaxKind.VariableDeclaration && !type && name.kind === SyntaxKind.Identifier;
  return isPlain ? (parent as ts.VariableDeclaration) : undefined;
}

/** Gives such a variable the declared type, where `value` alone would give it another. */
export function annotation(
  use: Use,
  place: ts.Node,
  type: ts.Node | undefined,
  value: ts.Node | undefined,
  copier: Copier,
): Patch[] {
  const variable = untypedVariable(place);
  if (!variable || !type || !keepsTypes(use)) return [];
  const { checker } = use.home.project;
  const own = value && checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(value));
  const isFixed =
    value && ![SyntaxKind.ArrayLiteralExpression, SyntaxKind.ObjectLiteralExpression].includes(value.kind);
  if (isFixed && own?.id === checker.getTypeFromTypeNode(type as ts.TypeNode).id) return [];
  const { end } = spanInFile(variable.name);
  return [{ start: end, end, text: `: ${copier.code(type).text}` }];
}
