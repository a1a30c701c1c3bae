// What a range of lines holds: whole statements of one block, or one expression.
import { isExpression, NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { lineFinder } from '../../../model/plain-text.ts';
import { originalText, type Span } from '../../components/translation.ts';
import { isFromJsDoc, isJsx, withWrappers } from '../../symbols/syntax.ts';
import { useOf } from '../scope/free-names.ts';
import { descendantsOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { isWrittenAsCode, spanInFile } from '../written.ts';

export type Lines = [from: number, to: number];

export interface Selection {
  file: LiveFile;
  /** As the file has it. */
  text: string;
  nodes: ts.Node[];
  first: ts.Node;
  last: ts.Node;
  isExpression: boolean;
  /** The text that moves. That of statements has their comments. */
  span: Span;
}

const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
/** Such a comment is about the next line, so it goes where that goes. */
const PRAGMA_ABOVE =
  /^[ \t]*\/\/\s*(?:@ts-(?:expect-error|ignore)|\w+-(?:disable-next-line|ignore))\b.*\r?\n[ \t]*(?![^])/m;
const SUGGESTIONS = 3;

export function select(file: LiveFile, [from, to]: Lines): Selection | undefined {
  const text = originalText(file.source);
  const starts = [0, ...Array.from(text.matchAll(/\n/g), (it) => it.index + 1)];
  const lines = { start: starts[from - 1] ?? text.length, end: starts[to] ?? text.length };
  const nodes = outermostIn(file.source, lines);
  const [first, last] = [nodes[0], nodes.at(-1)];
  if (!first || !last) return undefined;
  const around = [text.slice(lines.start, codeSpan(first).start), text.slice(codeSpan(last).end, lines.end)];
  const [before, after] = around.map((it) => it.replace(COMMENT, '').trim());
  if (nodes.every((it) => isStatement(it) && it.parent === first.parent)) {
    if (!/^;?$/.test(before ?? '') || after !== '' || (nodes.length > 1 && !siblingsOf(first))) return undefined;
    return { file, text, nodes, first, last, isExpression: false, span: withComments(text, lines) };
  }
  const value = first.kind === SyntaxKind.JsxExpression ? (first as ts.JsxExpression).expression : first;
  if (nodes.length > 1 || before !== '' || !/^[,;]?$/.test(after ?? '') || !value || !isValue(value)) return undefined;
  return { file, text, nodes: [value], first: value, last: value, isExpression: true, span: spanInFile(value) };
}

/** The ranges of whole statements that are most like these lines. */
export function nearestRanges(file: LiveFile, [from, to]: Lines): Lines[] {
  const lineAt = lineFinder(originalText(file.source));
  const linesOf = (node: ts.Node): Lines => [lineAt(codeSpan(node).start), lineAt(codeSpan(node).end - 1)];
  const joined = (all: Lines[]): Lines[] => (all[0] ? [[all[0][0], all.at(-1)?.[1] ?? 0]] : []);
  const distance = ([start, end]: Lines): number => Math.abs(start - from) + Math.abs(end - to);
  const ranges = descendantsOf(file.source).flatMap((node) => {
    const statements = [...((node as Partial<ts.Block>).statements ?? [])].filter(isWrittenAsCode).map(linesOf);
    const touched = statements.filter(([start, end]) => start <= to && from <= end);
    return [...joined(touched), ...joined(touched.filter(([start, end]) => from <= start && end <= to))];
  });
  return [...new Map(ranges.map((it) => [it.join(), it])).values()]
    .sort((a, b) => distance(a) - distance(b))
    .filter((it) => select(file, it))
    .slice(0, SUGGESTIONS);
}

/** The statements of the block, `case` or file that has this one. None for a body without braces. */
export function siblingsOf(statement: ts.Node): ts.Node[] | undefined {
  const siblings: ts.Node[] = [...((statement.parent as Partial<ts.Block>).statements ?? [])];
  return siblings.includes(statement) ? siblings : undefined;
}

export function isStatement(node: ts.Node): boolean {
  if (node.kind === SyntaxKind.SourceFile) return false;
  const { thenStatement, elseStatement, statement } = node.parent as Partial<ts.IfStatement & ts.ForStatement>;
  const isBody = [thenStatement, elseStatement, statement].some((it) => it === node);
  return isBody ? node.parent.kind !== SyntaxKind.LabeledStatement : siblingsOf(node) !== undefined;
}

/** Without a semicolon that is written at the start of the next statement's line. */
export function codeSpan(node: ts.Node): Span {
  const { start, end } = spanInFile(node);
  const text = originalText(node.getSourceFile());
  if (text[end - 1] !== ';' || !/\n[ \t]*;$/.test(text.slice(start, end))) return { start, end };
  let inner = start + (/^\w*/.exec(text.slice(start, end))?.[0].length ?? 0);
  node.forEachChild((child) => void (inner = Math.max(inner, codeSpan(child).end)));
  return { start, end: inner };
}

function outermostIn(root: ts.Node, lines: Span): ts.Node[] {
  const found: ts.Node[] = [];
  root.forEachChild((node) => {
    if (isFromJsDoc(node) || (node.kind === SyntaxKind.JsxText && (node as ts.JsxText).text.trim() === '')) return;
    if (!isWrittenAsCode(node)) return void found.push(...outermostIn(node, lines));
    const { start, end } = codeSpan(node);
    if (start >= end || end <= lines.start || lines.end <= start) return;
    found.push(...(lines.start <= start && end <= lines.end ? [node] : outermostIn(node, lines)));
  });
  return found;
}

function withComments(text: string, lines: Span): Span {
  const own = text.slice(lines.start, lines.end);
  const start = lines.end - own.trimStart().length;
  const pragma = PRAGMA_ABOVE.exec(text.slice(0, start))?.[0].trimStart() ?? '';
  return { start: start - pragma.length, end: lines.start + own.trimEnd().length };
}

/** Whether only its value counts where it stands, so that a call can stand in for it. */
function isValue(node: ts.Node): boolean {
  const { SpreadElement, SuperKeyword, OmittedExpression } = SyntaxKind;
  if (!isExpression(node) || [SpreadElement, SuperKeyword, OmittedExpression].includes(node.kind)) return false;
  const whole = withWrappers(node);
  const parent = whole.parent as ts.Node & Partial<Record<'name' | 'expression' | 'initializer' | 'body', ts.Node>>;
  if (useOf(node) !== 'read' || parent.name === whole) return false;
  switch (parent.kind) {
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
      return parent.expression !== whole;
    case SyntaxKind.PropertyAccessExpression:
    case SyntaxKind.ElementAccessExpression:
      return (node.flags & NodeFlags.OptionalChain) === 0 && !isConstructed(node);
    case SyntaxKind.JsxElement:
    case SyntaxKind.JsxFragment:
      return isJsx(node);
    default:
      return TAKES_VALUE.has(parent.kind) || parent.initializer === whole || parent.body === whole;
  }
}

/** In `new a.B()`, a call in the place of `a` would be what is constructed. */
function isConstructed(node: ts.Node): boolean {
  const { kind, expression } = node.parent as ts.Node & { expression?: ts.Node };
  if (expression !== node) return false;
  const isAccess = kind === SyntaxKind.PropertyAccessExpression || kind === SyntaxKind.ElementAccessExpression;
  return isAccess ? isConstructed(node.parent) : kind === SyntaxKind.NewExpression;
}

const TAKES_VALUE = new Set([
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.BinaryExpression,
  SyntaxKind.ConditionalExpression,
  SyntaxKind.ExportAssignment,
  SyntaxKind.IfStatement,
  SyntaxKind.JsxExpression,
  SyntaxKind.ReturnStatement,
  SyntaxKind.TemplateSpan,
  SyntaxKind.ThrowStatement,
  SyntaxKind.WhileStatement,
]);
