// The code that the checker does not read to find a type that other files can see.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isFunctionLiteral, unwrap } from '../lower/syntax.ts';
import { endsAbruptly, returnedValues } from '../symbols/return-types.ts';
import { isAssignment, isJsx } from '../symbols/syntax.ts';
import type { FunctionNode } from '../symbols/syntax.ts';
import type { SymbolEntry } from '../symbols/table.ts';

/** All that the checker learns from opaque code. Undefined for code that it reads. */
type Summary = string | undefined;

const NOTHING = '';
const JSX = '<jsx>';
const BARE_RETURN = '<bare>';

/** In JavaScript, assignments to `this` and `exports` declare members wherever they are, and `arguments` a parameter. */
const DECLARES_MEMBERS = /\b(?:exports|arguments)\b|\bthis\s*(?:\.\s*#?[\w$]+|\[[^\]]*\])\s*(?:[|&?]{2})?=(?!=)/;

/** `statement` is the top-level statement around the function. */
export function summaryOfBody(entry: SymbolEntry, statement: ts.Node, isJavaScript: boolean): Summary {
  const fn = entry.node as FunctionNode;
  const { body } = fn;
  if (!body || (isJavaScript && DECLARES_MEMBERS.test(body.getFullText()))) return undefined;
  if (fn.type || entry.kind === 'setter') return NOTHING;
  if (entry.kind === 'constructor') {
    return (fn.parent as ts.ClassDeclaration).members.every(hasOwnType) ? NOTHING : undefined;
  }
  if (entry.declaration !== fn && (entry.declaration as ts.VariableDeclaration).type) return NOTHING;
  if (entry.anonymous && isPlainCall(statement)) return NOTHING;
  return fn.asteriskToken ? undefined : summaryOfReturns(entry, body);
}

/** Of an element, a decorator or the value of a field. */
export function summaryOfPart(node: ts.Node, isJavaScript: boolean): Summary {
  if (isJavaScript && DECLARES_MEMBERS.test(node.getFullText())) return undefined;
  if (isJsx(node)) return mayNarrow(node) ? undefined : JSX;
  if (node.kind === SyntaxKind.Decorator) return NOTHING;
  // A hint names the function that a field is initialised with.
  return (node.parent as ts.PropertyDeclaration).type && !isFunctionLiteral(unwrap(node)) ? NOTHING : undefined;
}

function summaryOfReturns({ node: fn, kind }: SymbolEntry, body: ts.Node): Summary {
  const kinds = returnedValues(body).flatMap(kindsOfValue);
  if (!kinds.every((it) => it !== undefined)) return undefined;
  // An arrow function that always throws returns `never`; a declaration or a class's method returns `void` regardless.
  const isDeclared = fn.kind === SyntaxKind.FunctionDeclaration || fn.parent.kind === SyntaxKind.ClassDeclaration;
  if (isDeclared && kind !== 'getter' && kinds.every((it) => it === BARE_RETURN)) return NOTHING;
  // Whether the end can be reached may hang on the type of any call. That adds no more than a bare `return` does.
  const isComplete = kinds.includes(BARE_RETURN) || body.kind !== SyntaxKind.Block || endsAbruptly(body as ts.Block);
  return isComplete ? `<returns ${[...new Set(kinds)].sort().join()}>` : undefined;
}

function kindsOfValue(value: ts.Node | undefined): Summary[] {
  switch (value?.kind) {
    case undefined:
      return [BARE_RETURN];
    case SyntaxKind.NullKeyword:
      return ['null'];
    case SyntaxKind.ParenthesizedExpression:
      return kindsOfValue((value as ts.ParenthesizedExpression).expression);
    case SyntaxKind.ConditionalExpression: {
      const { whenTrue, whenFalse } = value as ts.ConditionalExpression;
      return [whenTrue, whenFalse].flatMap(kindsOfValue);
    }
    default:
      return [value && isJsx(value) ? JSX : undefined];
  }
}

/** An assignment changes how a variable is narrowed in the code around it. */
function mayNarrow(node: ts.Node): boolean {
  return node.kind > SyntaxKind.LastToken && (isAssignment(node) || node.forEachChild(mayNarrow) === true);
}

/** A field with neither a type nor a value takes its type from the constructor. */
function hasOwnType(member: ts.Node): boolean {
  if (member.kind !== SyntaxKind.PropertyDeclaration) return true;
  const { type, initializer } = member as ts.PropertyDeclaration;
  return type !== undefined || initializer !== undefined;
}

/** Nothing keeps the result of a statement such as `router.get('/', () => …)`. */
function isPlainCall(statement: ts.Node): boolean {
  if (statement.kind !== SyntaxKind.ExpressionStatement) return false;
  return !isAssignment((statement as ts.ExpressionStatement).expression);
}
