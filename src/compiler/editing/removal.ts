// The text to cut so that declarations, specifiers and keys go, and what is left reads as if they had never been there.
import { getLeadingCommentRanges, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { originalText } from '../components/translation.ts';
import { isAssignment } from '../symbols/syntax.ts';
import type { LiveFile, TextEdit } from './state.ts';
import { isWrittenAsCode, spanInFile, triviaStart } from './written.ts';

type Span = [start: number, end: number];

/** Comments that belong to the file or to a region, wherever they stand. */
const NOT_ITS_OWN =
  /^\/\/\/\s*<|^\/\*!|@(?:license|preserve|file|fileoverview|module|packageDocumentation|typedef|callback|import|ts-(?:no)?check|jsx\w*|flow|\w+-environment)\b|copyright|SPDX-|#(?:end)?region|eslint-(?:dis|en)able(?!-(?:next-)?line)|^\/\*\s*(?:global|eslint(?:-env)?)\s/i;

/** Adds what is left empty: an import with no names, a `const` with no variables. Drops what lies inside another. */
export function widen(nodes: ts.Node[]): ts.Node[] {
  const removed = new Set(nodes);
  for (const node of removed) {
    const outer = emptiedBy(node, removed);
    if (outer) removed.add(outer);
  }
  const isInside = (node: ts.Node): boolean =>
    node.kind !== SyntaxKind.SourceFile && (removed.has(node.parent) || isInside(node.parent));
  return [...removed].filter((node) => !isInside(node));
}

function emptiedBy(node: ts.Node, removed: Set<ts.Node>): ts.Node | undefined {
  const { parent } = node;
  switch (parent.kind) {
    case SyntaxKind.NamedImports:
    case SyntaxKind.NamedExports:
    case SyntaxKind.ObjectBindingPattern:
    case SyntaxKind.VariableDeclarationList:
    case SyntaxKind.ImportClause:
      return siblingsOf(node).every((it) => removed.has(it)) ? parent : undefined;
    case SyntaxKind.ImportDeclaration:
    case SyntaxKind.ExportDeclaration:
    case SyntaxKind.VariableDeclaration:
    case SyntaxKind.VariableStatement:
    case SyntaxKind.ExpressionStatement:
      return parent;
    default:
      return undefined;
  }
}

function siblingsOf({ parent }: ts.Node): ts.Node[] {
  const children: ts.Node[] = [];
  parent.forEachChild((child) => void children.push(child));
  return children;
}

/** Whether the code around a node is still the same code without it. */
export function canRemove(node: ts.Node): boolean {
  const { parent } = node;
  if (node.kind === SyntaxKind.BindingElement) {
    // An array's elements go by position, and a rest element would gain the property.
    const hasRest = siblingsOf(node).some((it) => it !== node && (it as ts.BindingElement).dotDotDotToken);
    return parent.kind === SyntaxKind.ObjectBindingPattern && !hasRest;
  }
  if (!isWrittenAsCode(node) || isAssignment(node) || node.kind === SyntaxKind.VariableDeclarationList) return false;
  return isListed(node) || HOLDS_LINES.has(parent.kind);
}

const HOLDS_LINES = new Set([
  SyntaxKind.SourceFile,
  SyntaxKind.Block,
  SyntaxKind.ModuleBlock,
  SyntaxKind.CaseClause,
  SyntaxKind.DefaultClause,
  SyntaxKind.ClassDeclaration,
  SyntaxKind.ClassExpression,
]);

const HOLDS_COMMAS = new Set([
  SyntaxKind.EnumDeclaration,
  SyntaxKind.NamedImports,
  SyntaxKind.NamedExports,
  SyntaxKind.ImportClause,
  SyntaxKind.ObjectBindingPattern,
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.VariableDeclarationList,
]);

function isListed({ parent }: ts.Node): boolean {
  return HOLDS_COMMAS.has(parent.kind);
}

/** `nodes` have been widened. */
export function removalEdits({ path, source }: LiveFile, nodes: ts.Node[]): TextEdit[] {
  const text = originalText(source);
  const removed = new Set(nodes);
  const spans = nodes.flatMap((node) =>
    isListed(node) ? listedSpans(text, node, removed) : [withComments(text, node, spanInFile(node).end)],
  );
  const cuts = merge(
    merge(spans, text).map((span) => withSpace(text, span)),
    '',
  );
  const semicolons = nodes.flatMap((node) => neededSemicolon(text, node, removed) ?? []);
  return [
    ...semicolons.map((at) => ({ file: path, start: at, end: at, text: ';' })),
    ...cuts.map(([start, end]) => ({ file: path, start, end, text: '' })),
  ];
}

function listedSpans(text: string, node: ts.Node, removed: Set<ts.Node>): Span[] {
  const comma = commaAfter(text, node);
  const own = withComments(text, node, comma === undefined ? spanInFile(node).end : comma + 1);
  if (comma !== undefined) return [own];
  // The list has no trailing comma, so the last one that stays loses its own.
  const kept = siblingsOf(node).findLast((it) => !removed.has(it));
  const stray = kept && commaAfter(text, kept);
  return stray === undefined ? [own] : [[stray, stray + 1], own];
}

function commaAfter(text: string, node: ts.Node): number | undefined {
  const pattern = /(?:\s|\/\*(?:(?!\*\/)[^])*\*\/|\/\/.*$)*,/my;
  pattern.lastIndex = spanInFile(node).end;
  return pattern.test(text) ? pattern.lastIndex - 1 : undefined;
}

/** With the comments right above it, and one that ends its last line. */
export function withComments(text: string, node: ts.Node, last: number): Span {
  let { start } = spanInFile(node);
  for (const { pos, end } of (getLeadingCommentRanges(text, triviaStart(node)) ?? []).toReversed()) {
    if (/\n\s*\n/.test(text.slice(end, start)) || NOT_ITS_OWN.test(text.slice(pos, end))) break;
    start = pos;
  }
  // Where lines have no semicolons, one at the start of a line guards the next statement.
  const guard = /\s*\n\s*;$/.exec(text.slice(Math.max(start, last - 200), last));
  if (guard) return [start, last - guard[0].length];
  const remark = /^[ \t]*(?:\/\/.*|\/\*(?:(?!\*\/).)*\*\/(?=[ \t]*$))/m.exec(text.slice(last, lineEnd(text, last)));
  return [start, remark?.index === 0 && startsLine(text, start) ? last + remark[0].length : last];
}

/** Takes whole lines where it has them to itself, and leaves no more blank lines than there were on either side. */
function withSpace(text: string, [start, end]: Span): Span {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const rest = /^[ \t]*(?:\r?\n|$)/.exec(after)?.[0];
  const indent = before.length - before.replace(/[ \t]+$/, '').length;
  if (!startsLine(text, start)) {
    const isComma = text[start] === ',';
    if (rest !== undefined || isComma) return [isComma ? start : start - indent, end];
  }
  if (rest === undefined || !startsLine(text, start)) return [start, end + (/^[ \t]*/.exec(after)?.[0].length ?? 0)];
  const [from, to] = [start - indent, end + rest.length];
  const above = /(?<=\n)(?:[ \t]*\r?\n)+$/.exec(text.slice(Math.max(0, from - 200), from))?.[0].length ?? 0;
  const below = /^(?:[ \t]*\r?\n)+/.exec(text.slice(to))?.[0].length ?? 0;
  if (/^\s*(?:\}|$|<\/script|---)/.test(text.slice(to))) return [from - above, to];
  return above > 0 || from === 0 || /(?:\{|<script\b[^>]*>|^---)\s*$/.test(text.slice(Math.max(0, from - 200), from))
    ? [from, to + below]
    : [from, to];
}

function startsLine(text: string, offset: number): boolean {
  return offset === 0 || text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset).trim() === '';
}

function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

/** Joins spans that overlap, or that have only white space of `text` between them. */
function merge(spans: Span[], text: string): Span[] {
  const merged: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    const gap = last && text.slice(last[1], start);
    const isNext =
      last &&
      (start <= last[1] || (text !== '' && gap?.trim() === '' && !(text[last[0]] === ',' && gap.includes('\n'))));
    if (isNext) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** Without the statement between them, `a = b` and `(c)()` would be one. */
function neededSemicolon(text: string, node: ts.Node, removed: Set<ts.Node>): number | undefined {
  const siblings = isListed(node) ? [] : siblingsOf(node);
  const at = siblings.indexOf(node);
  const previous = siblings[at - 1];
  const next = siblings.slice(at).find((it) => !removed.has(it));
  if (!previous || !next || removed.has(previous) || !isWrittenAsCode(next)) return undefined;
  const [{ end }, gap] = [spanInFile(previous), triviaStart(next)];
  if (/\n\s*;$/.test(text.slice(gap - 200, gap))) return undefined;
  const isOpen = text[end - 1] !== ';' && OPEN_ENDED.has(previous.kind);
  return isOpen && /[([`+\-/*<]/.test(text[spanInFile(next).start] ?? '') ? end : undefined;
}

const OPEN_ENDED = new Set([
  SyntaxKind.ExpressionStatement,
  SyntaxKind.VariableStatement,
  SyntaxKind.ExportAssignment,
  SyntaxKind.ReturnStatement,
  SyntaxKind.IfStatement,
  SyntaxKind.PropertyDeclaration,
]);
