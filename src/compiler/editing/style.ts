// How a file is written, so that new code in it reads like the old.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { originalText, type Span } from '../components/translation.ts';
import { descendantsOf } from './sites.ts';
import { isWrittenAsCode, spanInFile } from './written.ts';

export interface Style {
  /** One level. */
  indent: string;
  quote: string;
  /** What ends a statement: `;` or nothing. */
  semicolon: string;
}

const ENDS_IN_SEMICOLON = new Set([
  SyntaxKind.VariableStatement,
  SyntaxKind.ExpressionStatement,
  SyntaxKind.ReturnStatement,
  SyntaxKind.ImportDeclaration,
  SyntaxKind.ExportDeclaration,
  SyntaxKind.TypeAliasDeclaration,
]);

/** What most of the file does. */
export function styleOf(source: ts.SourceFile): Style {
  const text = originalText(source);
  const lastCharacters = (wanted: (node: ts.Node) => boolean): string[] =>
    nodes.filter((it) => wanted(it) && isWrittenAsCode(it)).map((it) => text.charAt(spanInFile(it).end - 1));
  const nodes = descendantsOf(source);
  const quotes = lastCharacters(
    (it) => it.kind === SyntaxKind.StringLiteral && it.parent.kind !== SyntaxKind.JsxAttribute,
  );
  // A semicolon that starts the next line is the mark of a file without them.
  const ends = nodes
    .filter((it) => ENDS_IN_SEMICOLON.has(it.kind) && isWrittenAsCode(it))
    .map((it) => (/\S;$/.test(text.slice(spanInFile(it).end - 2, spanInFile(it).end)) ? ';' : ''));
  return {
    indent: commonest(indentSteps(text)) ?? '  ',
    quote: commonest(quotes.filter((it) => it === '"' || it === "'")) ?? "'",
    semicolon: commonest(ends) ?? ';',
  };
}

/** The white space that starts the line of an offset. */
export function indentAt(text: string, offset: number): string {
  const blanks = /[ \t]*/y;
  blanks.lastIndex = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  return blanks.exec(text)?.[0] ?? '';
}

/** The parts of these nodes in which white space is data: templates, and strings over several lines. In the file's offsets. */
export function verbatimSpans(nodes: readonly ts.Node[]): Span[] {
  const { StringLiteral, NoSubstitutionTemplateLiteral, TemplateHead, TemplateMiddle, TemplateTail } = SyntaxKind;
  const kinds = new Set([StringLiteral, NoSubstitutionTemplateLiteral, TemplateHead, TemplateMiddle, TemplateTail]);
  return nodes.flatMap((node) => descendantsOf(node).filter((it) => kinds.has(it.kind))).map(spanInFile);
}

/**
 * A span of `text`, in which each line after the first starts with `to` where it started with `from`.
 * Empty lines and lines that start inside one of `verbatim` stay as they are.
 */
export function reindented(text: string, span: Span, from: string, to: string, verbatim: readonly Span[]): string {
  return text.slice(span.start, span.end).replace(/\n([ \t]*)/g, (whole, blanks: string, index: number) => {
    const at = span.start + index;
    const isEmpty = /[\r\n]/.test(text.charAt(at + whole.length));
    if (isEmpty || verbatim.some(({ start, end }) => start <= at && at < end)) return whole;
    return `\n${to}${blanks.slice(from.length)}`;
  });
}

function indentSteps(text: string): string[] {
  const indents = Array.from(text.matchAll(/^[ \t]*(?=[^\s*])/gm), ([blanks]) => blanks);
  return indents.flatMap((blanks, index) => {
    const before = indents[index - 1] ?? '';
    return blanks.length > before.length && blanks.startsWith(before) ? blanks.slice(before.length) : [];
  });
}

function commonest(items: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
