// Gives code that goes to another file that file's quotes and semicolons.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Span } from '../../components/translation.ts';
import type { Style } from '../style.ts';
import { spanInFile } from '../written.ts';

const ENDED = new Set([
  SyntaxKind.VariableStatement,
  SyntaxKind.ExpressionStatement,
  SyntaxKind.ReturnStatement,
  SyntaxKind.ThrowStatement,
  SyntaxKind.BreakStatement,
  SyntaxKind.ContinueStatement,
]);

/** The changes to this node itself. `text` is that of its file. */
export function restyled(node: ts.Node, text: string, { quote, semicolon }: Style): (Span & { text: string })[] {
  if (node.kind === SyntaxKind.StringLiteral && node.parent.kind !== SyntaxKind.JsxAttribute) {
    const { start, end } = spanInFile(node);
    const inner = text.slice(start + 1, end - 1);
    return text[start] === quote || /['"\n]/.test(inner) ? [] : [{ start, end, text: quote + inner + quote }];
  }
  if (!ENDED.has(node.kind)) return [];
  const { end } = spanInFile(node);
  if (text[end - 1] !== ';') return semicolon ? [{ start: end, end, text: semicolon }] : [];
  // A name that starts the next line cannot continue this one. The copier guards whatever replaces that name.
  const isClosed = /^[ \t]*(?:\/\/.*)?\r?\n\s*(?:\/\/.*\s+)*[}a-z_$]/i;
  const isSpare = !semicolon && /\S/.test(text.charAt(end - 2)) && isClosed.test(text.slice(end, end + 200));
  return isSpare ? [{ start: end - 1, end, text: '' }] : [];
}
