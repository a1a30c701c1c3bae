// Small questions about syntax that symbols and names both ask.
import { NodeFlags, SyntaxKind, skipTrivia } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { translationOf } from '../components/translation.ts';
import { isNamed, literalText, unwrap } from '../lower/syntax.ts';

/** Any node that can have parameters and a body, with the children that they share. */
export type FunctionNode = ts.Node &
  Pick<ts.FunctionDeclaration, 'parameters' | 'type' | 'asteriskToken'> & { body?: ts.Node };

export function isFunctionNode(node: ts.Node): node is FunctionNode {
  switch (node.kind) {
    case SyntaxKind.FunctionDeclaration:
    case SyntaxKind.FunctionExpression:
    case SyntaxKind.ArrowFunction:
    case SyntaxKind.MethodDeclaration:
    case SyntaxKind.Constructor:
    case SyntaxKind.GetAccessor:
    case SyntaxKind.SetAccessor:
      return true;
    default:
      return false;
  }
}

export function isJsx({ kind }: ts.Node): boolean {
  return kind === SyntaxKind.JsxElement || kind === SyntaxKind.JsxSelfClosingElement || kind === SyntaxKind.JsxFragment;
}

/** The outermost of the parentheses and type assertions around an expression, or else the expression. */
export function withWrappers(node: ts.Node): ts.Node {
  for (;;) {
    switch (node.parent.kind) {
      case SyntaxKind.ParenthesizedExpression:
      case SyntaxKind.AsExpression:
      case SyntaxKind.SatisfiesExpression:
      case SyntaxKind.NonNullExpression:
      case SyntaxKind.TypeAssertionExpression:
        node = node.parent;
        break;
      default:
        return node;
    }
  }
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  if (node.kind !== SyntaxKind.BinaryExpression) return false;
  const { kind } = (node as ts.BinaryExpression).operatorToken;
  return kind >= SyntaxKind.FirstAssignment && kind <= SyntaxKind.LastAssignment;
}

/** The value at the end of `a = b = value`. */
export function assignedValue(written: ts.Node): ts.Node {
  let node = unwrap(written);
  while (isAssignment(node) && node.operatorToken.kind === SyntaxKind.EqualsToken) node = unwrap(node.right);
  return node;
}

/** The names in `a.b['c']`, where the expression is nothing else. */
export function dottedNames(written: ts.Node): string[] | undefined {
  const names: string[] = [];
  for (let node = unwrap(written); ; node = unwrap((node as ts.PropertyAccessExpression).expression)) {
    if (node.kind === SyntaxKind.Identifier) return [(node as ts.Identifier).text, ...names.reverse()];
    if (node.kind === SyntaxKind.ThisKeyword) return ['this', ...names.reverse()];
    const name = memberName(node);
    if (name === undefined) return undefined;
    names.push(name);
  }
}

export function memberName(node: ts.Node): string | undefined {
  if (node.kind === SyntaxKind.PropertyAccessExpression) return (node as ts.PropertyAccessExpression).name.text;
  if (node.kind !== SyntaxKind.ElementAccessExpression) return undefined;
  return literalText((node as ts.ElementAccessExpression).argumentExpression);
}

/** What follows `exports` or `module.exports` in a dotted name. */
export function afterExports(names: string[] | undefined): string[] | undefined {
  if (names?.[0] === 'exports') return names.slice(1);
  return names?.[0] === 'module' && names[1] === 'exports' ? names.slice(2) : undefined;
}

/** The specifier of `require('…')` or `import('…')`. */
export function loadedSpecifier(node: ts.Node): string | undefined {
  if (node.kind !== SyntaxKind.CallExpression) return undefined;
  const call = node as ts.CallExpression;
  const { expression } = call;
  const loads = expression.kind === SyntaxKind.ImportKeyword || isNamed(expression, 'require');
  return loads ? literalText(call.arguments[0]) : undefined;
}

/** The specifier and members of `require('a').b` or `(await import('a')).b`. */
export function loadedPath(written: ts.Node | undefined): [string, ...string[]] | undefined {
  if (!written) return undefined;
  const node = unwrap(written);
  const { expression } = node as ts.CallExpression;
  if (node.kind === SyntaxKind.AwaitExpression) {
    const awaited = loadedSpecifier(unwrap(expression));
    return awaited === undefined ? undefined : [awaited];
  }
  const specifier = loadedSpecifier(node);
  if (specifier !== undefined) return expression.kind === SyntaxKind.ImportKeyword ? undefined : [specifier];
  const name = memberName(node);
  if (name === undefined) return undefined;
  const path = loadedPath(expression);
  return path && [...path, name];
}

/** The compiler turns JSDoc tags in JavaScript into ordinary nodes that point into the comment. */
export function isFromJsDoc(node: ts.Node): boolean {
  return (node.flags & NodeFlags.Reparsed) !== 0;
}

export function startOf(node: ts.Node): number {
  return Math.min(skipTrivia(node.getSourceFile().text, node.pos), node.end);
}

/** A node as written, on one line and without comments. */
export function oneLine(node: ts.Node): string {
  const text = node.getSourceFile().text.slice(startOf(node), node.end);
  if (!/[\n/]/.test(text)) return text;
  return text
    .replace(/("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)|\/\*[^]*?\*\/|\/\/.*/g, '$1')
    .replace(/\s+/g, ' ')
    .replace(/([(<[]) |,? ([)\]])/g, '$1$2')
    .replace(/[,;] \}/g, ' }')
    .replace(/^[|&] /, '');
}

export function shorten(text: string, limit: number): string {
  // Cutting between the halves of a surrogate pair would leave text that cannot be stored.
  return text.length <= limit
    ? text
    : `${text
        .slice(0, limit - 1)
        .replace(/[\ud800-\udbff]$/, '')
        .trimEnd()}…`;
}

/** The line of the file as it is on disk. */
export function lineAt(source: ts.SourceFile, offset: number): number {
  const translation = translationOf(source);
  if (translation) return translation.lineAt(translation.originalOffset(offset));
  const starts = source.getLineStarts();
  let low = 1;
  for (let high = starts.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((starts[middle] as number) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Whether a walk over one function's statements has to look inside a node of this kind. */
export function holdsStatements(kind: SyntaxKind): boolean {
  if (kind === SyntaxKind.ExpressionStatement || kind === SyntaxKind.ReturnStatement) return false;
  return (
    (kind >= SyntaxKind.FirstStatement && kind <= SyntaxKind.LastStatement) ||
    kind === SyntaxKind.Block ||
    kind === SyntaxKind.CaseBlock ||
    kind === SyntaxKind.CaseClause ||
    kind === SyntaxKind.DefaultClause ||
    kind === SyntaxKind.CatchClause
  );
}

export function isLoop({ kind }: ts.Node): boolean {
  return kind >= SyntaxKind.DoStatement && kind <= SyntaxKind.ForOfStatement;
}
