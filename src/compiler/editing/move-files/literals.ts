// The text of a string, a template or a sum of them, and where its first part is written.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { startOf } from '../../symbols/syntax.ts';
import { isString } from '../sites.ts';
import { isWrittenAsCode, spanInFile } from '../written.ts';

/** A string, or the start of one whose other parts are known only when it runs, and stand as `*`. */
export interface Literal {
  start: number;
  end: number;
  text: string;
  isWhole: boolean;
}

export function literalOf(node: ts.Node): Literal | undefined {
  if (isString(node)) return joinedParts([node]);
  if (node.kind === SyntaxKind.TemplateExpression) {
    const { head, templateSpans } = node as ts.TemplateExpression;
    return joinedParts([head, ...templateSpans.map((it) => it.literal)]);
  }
  const { left, right, operatorToken } = node as ts.BinaryExpression;
  const first = operatorToken?.kind === SyntaxKind.PlusToken ? literalOf(left) : undefined;
  return (
    first && { ...first, text: first.text + (first.isWhole ? '*' : (literalOf(right)?.text ?? '*')), isWhole: false }
  );
}

export function joinedParts(parts: ts.Node[]): Literal | undefined {
  const [first] = parts;
  if (!first || first.end <= Math.max(first.pos, 0) || startOf(first) === first.end || !isWrittenAsCode(first))
    return undefined;
  const { start, end } = spanInFile(first);
  const text = parts.map((it) => (it as ts.StringLiteral).text).join('*');
  return { start: start + 1, end: end - (parts.length > 1 ? 2 : 1), text, isWhole: parts.length === 1 };
}
