// What declares a function, and where a name gets one from.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isAssignment } from '../../symbols/syntax.ts';
import type { Family } from '../family.ts';
import { roleOf } from '../roles.ts';
import { holderOf, nameOf, type Site } from '../sites.ts';
import { isDefaultExport } from '../uses.ts';
import { forwardedBy } from './contexts.ts';

export const SIGNATURES = new Set([
  SyntaxKind.FunctionDeclaration,
  SyntaxKind.FunctionExpression,
  SyntaxKind.ArrowFunction,
  SyntaxKind.MethodDeclaration,
  SyntaxKind.MethodSignature,
]);
export const SLOTS = new Set([
  SyntaxKind.VariableDeclaration,
  SyntaxKind.PropertyDeclaration,
  SyntaxKind.PropertySignature,
  SyntaxKind.PropertyAssignment,
  SyntaxKind.JsxAttribute,
]);
/** A mock with no code of its own. What a test asserts about it is found among the uses. */
export const EMPTY_MOCK =
  /^(?:(?:vi|jest|mock)\.fn|sinon\.(?:stub|spy))(?:<.*>)?\(\)(?:\.(?:mock(?:Re|Name)|returns|resolves|rejects)|$)/;

export function exportsDefault({ sites }: Family): boolean {
  return sites.some((site) => isDefaultExport(holderOf(site)));
}

/** An import alone does not, and neither does a property of an untyped value. */
export function saysWhatItHolds(site: Site): boolean {
  const holder = holderOf(site);
  const role = roleOf(site);
  if (role === 'access') return isAssignment(holder.parent) && holder.parent.left === holder && isDeclaredBy(site);
  if (role === 'lexical')
    return nameOf(holder) === site.node && !/Import|Shorthand|Export/.test(SyntaxKind[holder.kind]);
  return role === 'member' || role === 'key';
}

/** In JavaScript, `this.f = …` and `exports.f = …` declare it. */
function isDeclaredBy({ file, node }: Site): boolean {
  return (file.project.checker.getSymbolAtLocation(node)?.declarations.length ?? 0) > 0;
}

/** The expressions whose value this one may have. */
export function partsOf(node: ts.Node): ts.Node[] {
  const forwarded = forwardedBy(node);
  if (forwarded) return [forwarded];
  const { whenTrue, whenFalse, left, right, operatorToken, expression } = node as ts.Node &
    Partial<Record<'whenTrue' | 'whenFalse' | 'left' | 'right' | 'operatorToken' | 'expression', ts.Node>>;
  if (node.kind === SyntaxKind.JsxExpression) return expression ? [expression] : [];
  if (whenTrue && whenFalse) return [whenTrue, whenFalse];
  if (!left || !right) return [];
  return operatorToken?.kind === SyntaxKind.BarBarToken || operatorToken?.kind === SyntaxKind.QuestionQuestionToken
    ? [left, right]
    : [right];
}
