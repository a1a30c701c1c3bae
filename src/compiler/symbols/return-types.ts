// The return type of a function that declares none: from its syntax where that is enough, else from the checker.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { TypeFormatFlags } from 'typescript/sync';
import type { ProgramIds } from '../client/handles.ts';
import { type Question, request } from '../client/questions.ts';
import { hasModifier } from '../lower/syntax.ts';
import { holdsStatements, oneLine } from './syntax.ts';
import type { FunctionNode } from './syntax.ts';
import { inferredTypeText, writtenTypeText } from './type-text.ts';

const BOOLEAN_OPERATORS = new Set([
  SyntaxKind.EqualsEqualsToken,
  SyntaxKind.EqualsEqualsEqualsToken,
  SyntaxKind.ExclamationEqualsToken,
  SyntaxKind.ExclamationEqualsEqualsToken,
  SyntaxKind.LessThanToken,
  SyntaxKind.LessThanEqualsToken,
  SyntaxKind.GreaterThanToken,
  SyntaxKind.GreaterThanEqualsToken,
  SyntaxKind.InstanceOfKeyword,
  SyntaxKind.InKeyword,
]);

export function evidentReturnType(fn: FunctionNode): string | undefined {
  if (fn.asteriskToken || !fn.body) return undefined;
  const values = returnedValues(fn.body);
  const types = new Set(values.map((value) => (value ? evidentType(value) : 'void')));
  const [type = 'void'] = types;
  const mayFallOff = fn.body.kind === SyntaxKind.Block && !endsAbruptly(fn.body as ts.Block);
  if (types.has(undefined) || types.size > 1 || (mayFallOff && type !== 'void')) return undefined;
  if (!hasModifier(fn, SyntaxKind.AsyncKeyword) || type.startsWith('Promise<')) return type;
  return `Promise<${type}>`;
}

/** One for each `return`; undefined for a bare one. */
export function returnedValues(body: ts.Node): (ts.Node | undefined)[] {
  if (body.kind !== SyntaxKind.Block) return [body];
  const values: (ts.Node | undefined)[] = [];
  const visit = (node: ts.Node): void => {
    if (node.kind === SyntaxKind.ReturnStatement) values.push((node as ts.ReturnStatement).expression);
    else if (holdsStatements(node.kind)) node.forEachChild(visit);
  };
  visit(body);
  return values;
}

export function endsAbruptly({ statements }: ts.Block): boolean {
  const kind = statements.at(-1)?.kind;
  return kind === SyntaxKind.ReturnStatement || kind === SyntaxKind.ThrowStatement;
}

function evidentType(node: ts.Node): string | undefined {
  switch (node.kind) {
    case SyntaxKind.ParenthesizedExpression:
      return evidentType((node as ts.ParenthesizedExpression).expression);
    case SyntaxKind.StringLiteral:
    case SyntaxKind.NoSubstitutionTemplateLiteral:
    case SyntaxKind.TemplateExpression:
      return 'string';
    case SyntaxKind.NumericLiteral:
      return 'number';
    case SyntaxKind.TrueKeyword:
    case SyntaxKind.FalseKeyword:
      return 'boolean';
    case SyntaxKind.PrefixUnaryExpression:
      return (node as ts.PrefixUnaryExpression).operator === SyntaxKind.ExclamationToken ? 'boolean' : undefined;
    case SyntaxKind.BinaryExpression:
      return BOOLEAN_OPERATORS.has((node as ts.BinaryExpression).operatorToken.kind) ? 'boolean' : undefined;
    case SyntaxKind.JsxElement:
    case SyntaxKind.JsxSelfClosingElement:
    case SyntaxKind.JsxFragment:
      return 'JSX.Element';
    case SyntaxKind.AsExpression: {
      const type = oneLine((node as ts.AsExpression).type);
      return type === 'const' ? undefined : writtenTypeText(type);
    }
    default:
      return undefined;
  }
}

/** `location` is the function's handle. No answer where the checker knows nothing. */
export function* inferReturnType(location: string, program: ProgramIds): Question<string | undefined> {
  const flags = TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
  const signature = yield* request('getSignatureFromDeclaration', { ...program, location });
  const type = yield* request('getReturnTypeOfSignature', { ...program, objectId: signature.id });
  const text = yield* request('typeToString', { ...program, type: type.id, flags });
  return typeof text === 'string' && text !== '' && text !== 'any' ? inferredTypeText(text) : undefined;
}
