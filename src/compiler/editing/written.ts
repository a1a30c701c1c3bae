// Where a node is written in its file. The compiler's own offsets are those of a translation, if the file has one.
import type * as ts from 'typescript/ast';
import { type Span, translationOf } from '../components/translation.ts';
import { startOf } from '../symbols/syntax.ts';
import { isString } from './sites.ts';

export function spanInFile(node: ts.Node): Span {
  const span = { start: startOf(node), end: node.end };
  return translationOf(node.getSourceFile())?.originalSpan(span) ?? span;
}

/** Where the white space and the comments before it start. */
export function triviaStart(node: ts.Node): number {
  return translationOf(node.getSourceFile())?.startOfRun({ start: node.pos, end: startOf(node) }) ?? node.pos;
}

/** False for what a translation has made of markup. */
export function isWrittenAsCode(node: ts.Node): boolean {
  return translationOf(node.getSourceFile())?.isWritten({ start: startOf(node), end: node.end }) ?? true;
}

/** Of an identifier, or of what is between the quotes of a string. A tag may have two, and an added name has none. */
export function spansOfName(node: ts.Node): Span[] {
  const quote = isString(node) ? 1 : 0;
  const [source, { text: name }] = [node.getSourceFile(), node as ts.Identifier];
  const end = node.end - quote;
  const span = { start: source.text.endsWith(name, end) ? end - name.length : startOf(node) + quote, end };
  return translationOf(source)?.originalSpans(span) ?? [span];
}
