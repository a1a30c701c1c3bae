// Copies code with some of its nodes replaced. A copy is indented as if it started a file, until `indented` places it.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isJavaScript } from '../../../model/extensions.ts';
import { originalText, type Span } from '../../components/translation.ts';
import { isFromJsDoc, startOf } from '../../symbols/syntax.ts';
import { type Code, codeOf, fitted } from '../scope/parentheses.ts';
import { ancestorsOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { indentAt, type Style, styleOf, verbatimSpans } from '../style.ts';
import { isWrittenAsCode, spanInFile } from '../written.ts';
import { commentsBefore } from './comments.ts';
import { restyled } from './habits.ts';
import { holdsStatementList, isCallee, isStatement } from './order.ts';

export interface Patch extends Span {
  text: string;
}

/** Stands for a line end inside a template, after which nothing may be added. */
const KEPT_LINE_END = '\0';
/** A line that starts so continues the one before, unless that ends in a semicolon. */
export const CONTINUES = /^[([`+\-/<]/;

const styles = new WeakMap<ts.SourceFile, Style>();

export function styleIn({ source }: LiveFile): Style {
  const style = styles.get(source) ?? styleOf(source);
  styles.set(source, style);
  return style;
}

export function isTyped({ source }: LiveFile): boolean {
  return !isJavaScript(source.fileName);
}

export function word(text: string): Code {
  return { text, operator: 'primary' };
}

/** Of the comment that makes a cast of the parenthesis at which an expression of JavaScript starts. */
function castLength(node: ts.Node): number {
  const { text, fileName } = node.getSourceFile();
  const start = startOf(node);
  if (text[start] !== '(' || !isJavaScript(fileName) || isStatement(node)) return 0;
  return /\/\*\* *@(?:type|satisfies) *\{(?:(?!\*\/).)*\*\/[ \t]*$/.exec(text.slice(node.pos, start))?.[0].length ?? 0;
}

export function bare(node: ts.Node): ts.Node {
  return node.kind === SyntaxKind.ParenthesizedExpression && castLength(node) === 0
    ? bare((node as ts.ParenthesizedExpression).expression)
    : node;
}

export function withParentheses(node: ts.Node): ts.Node {
  return node.parent.kind === SyntaxKind.ParenthesizedExpression ? withParentheses(node.parent) : node;
}

export function indented(text: string, indent: string): string {
  return text.replace(/\n(?!\n)/g, `\n${indent}`);
}

export function finished(text: string): string {
  return text.replaceAll(KEPT_LINE_END, '\n');
}

export function joined(statements: string[]): string {
  const lines = statements.filter((it) => it !== '');
  const isOpen = (at: number): boolean => at > 0 && !lines[at - 1]?.endsWith(';');
  return lines.map((it, at) => (isOpen(at) && CONTINUES.test(it) ? `;${it}` : it)).join('\n');
}

export function block(text: string, { indent }: Style): string {
  return text === '' ? '{}' : `{${indented(`\n${text}`, indent)}\n}`;
}

/** With its cast, and without the semicolon that, at the start of a line, guards the next statement. */
export function spanOf(node: ts.Node): Span {
  const { start, end } = spanInFile(node);
  const guard = /\s*\n\s*;$/.exec(originalText(node.getSourceFile()).slice(Math.max(start, end - 200), end));
  return { start: start - castLength(node), end: end - (guard?.[0].length ?? 0) };
}

/** What to write so that `code` stands where `node` does. */
export function patchFor(node: ts.Node, code: Code): Patch {
  const { parent } = node;
  const span = spanOf(node);
  const { name, propertyName, dotDotDotToken } = parent as ts.BindingElement;
  const isKeyToo =
    parent.kind === SyntaxKind.ShorthandPropertyAssignment ||
    (parent.parent?.kind === SyntaxKind.ObjectBindingPattern && !propertyName && !dotDotDotToken);
  if (isKeyToo && name === node && code.text !== node.getText())
    return { ...span, text: `${node.getText()}: ${fitted(code, node)}` };
  const text = originalText(node.getSourceFile());
  const plain = /^(?:'((?:[^'\\`$]|\\[\\nrt])*)'|"((?:[^"\\`$]|\\[\\nrt])*)"|([1-9]\d{0,14}|0))$/.exec(code.text);
  if (plain && parent.kind === SyntaxKind.TemplateSpan && text[span.start - 1] === '{' && text[span.end] === '}') {
    const isTagged = parent.parent.parent.kind === SyntaxKind.TaggedTemplateExpression;
    const isSafe = !/[$\\]0?$/.test(text.slice(Math.max(0, span.start - 4), span.start - 2));
    if (!isTagged && isSafe && isWrittenAsCode(parent.parent))
      return { start: span.start - 2, end: span.end + 1, text: plain[1] ?? plain[2] ?? code.text };
  }
  const isAttribute = parent.kind === SyntaxKind.JsxExpression && parent.parent.kind === SyntaxKind.JsxAttribute;
  if (isAttribute && /^(['"])[^'"\\&]*\1$/.test(code.text))
    return { ...spanInFile(parent), text: `"${code.text.slice(1, -1)}"` };
  return { ...span, text: code.operator === 'statement' ? code.text : fitted(code, node) };
}

/** Keeps a replacement that starts a statement from continuing the one before, which may have no semicolon. */
function guarded(node: ts.Node, patch: Patch, to: LiveFile): Patch {
  if (!CONTINUES.test(patch.text)) return patch;
  const statement = ancestorsOf(node).find(isStatement);
  if (!statement || startOf(statement) !== startOf(node) || !holdsStatementList(statement.parent)) return patch;
  const { statements } = statement.parent as ts.Block;
  const previous = statements[statements.findIndex((it) => it === statement) - 1];
  const isRestyled = node.getSourceFile() !== to.source;
  const isOpen = previous && (isRestyled ? styleIn(to).semicolon === '' : !previous.getText().endsWith(';'));
  return isOpen ? { ...patch, text: `;${patch.text}` } : patch;
}

export class Copier {
  readonly swaps = new Map<ts.Node, Code>();
  /** The identifiers that have been copied as they are. */
  readonly names: ts.Node[] = [];
  readonly #from: LiveFile;
  readonly #to: LiveFile;
  readonly #text: string;
  readonly #erasesTypes: boolean;

  constructor(from: LiveFile, to: LiveFile) {
    this.#from = from;
    this.#to = to;
    this.#text = originalText(from.source);
    this.#erasesTypes = isTyped(from) && !isTyped(to);
  }

  code(written: ts.Node): Code {
    const node = bare(written);
    if (this.#erasesTypes && ASSERTS_TYPE.has(node.kind)) return this.code((node as ts.AsExpression).expression);
    return this.swaps.get(node) ?? this.#decided(node) ?? codeOf(node, this.#copy([node], spanOf(node)));
  }

  /** Statements in a row, with the comments before and after them. */
  statements(nodes: readonly ts.Node[]): string {
    const [first, last] = [nodes[0], nodes.at(-1)];
    if (!first || !last) return '';
    const { end } = spanOf(last);
    const remark = /^[ \t]*\/\/[^\r\n]*/.exec(this.#text.slice(end, end + 400))?.[0] ?? '';
    const body = this.#copy(nodes, { start: spanOf(first).start, end: end + remark.length });
    return [...commentsBefore(first), body].join('\n');
  }

  /** A node with patches in it, which are indented for where it stands. */
  patched(node: ts.Node, patches: Patch[]): string {
    const unindented = (it: Patch): Patch => ({
      ...it,
      text: it.text.replaceAll(`\n${indentAt(this.#text, it.start)}`, '\n'),
    });
    const { start, end } = spanOf(node);
    const span = {
      start: Math.min(start, ...patches.map((it) => it.start)),
      end: Math.max(end, ...patches.map((it) => it.end)),
    };
    return this.#copy([node], span, patches.map(unindented));
  }

  #copy(nodes: readonly ts.Node[], span: Span, patches: Patch[] = []): string {
    for (const node of nodes) this.#collect(node, patches);
    const verbatim = verbatimSpans(nodes);
    const base = indentAt(this.#text, span.start);
    const [unit, newUnit] = [styleIn(this.#from).indent, styleIn(this.#to).indent];
    const slice = (start: number, end: number): string =>
      this.#text.slice(start, end).replace(/\r?\n([ \t]*)/g, (_whole, blanks: string, index: number) => {
        if (verbatim.some((it) => it.start <= start + index && start + index < it.end)) return KEPT_LINE_END + blanks;
        return `\n${blanks.slice(base.length).replaceAll(unit, newUnit)}`;
      });
    let [result, at] = ['', span.start];
    for (const patch of patches.sort((a, b) => a.start - b.start)) {
      result += slice(at, patch.start);
      result += indented(patch.text, indentAt(result, result.length));
      at = patch.end;
    }
    return result + slice(at, span.end);
  }

  /** The branch of `flag ? a : b` that a literal argument chooses. */
  #decided(node: ts.Node): Code | undefined {
    if (node.kind !== SyntaxKind.ConditionalExpression || isCallee(node)) return undefined;
    const { condition, whenTrue, whenFalse } = node as ts.ConditionalExpression;
    const flag = this.swaps.get(bare(condition))?.text ?? '';
    if (flag === 'true') return this.code(whenTrue);
    return /^(?:false|null|undefined)$/.test(flag) ? this.code(whenFalse) : undefined;
  }

  #collect(node: ts.Node, patches: Patch[]): void {
    // The compiler puts an assertion around the operand of a cast in a comment.
    if (isFromJsDoc(node))
      return ASSERTS_TYPE.has(node.kind) ? this.#collect((node as ts.AsExpression).expression, patches) : undefined;
    const swap = this.swaps.get(node) ?? this.#decided(node);
    if (swap) return void patches.push(guarded(node, patchFor(node, swap), this.#to));
    if (this.#erasesTypes && ASSERTS_TYPE.has(node.kind)) return void patches.push(patchFor(node, this.code(node)));
    if (node.kind === SyntaxKind.Identifier) this.names.push(node);
    if (this.#from !== this.#to) patches.push(...restyled(node, this.#text, styleIn(this.#to)));
    const erased = this.#erasesTypes ? typeSyntaxOf(node, this.#text) : [];
    patches.push(...erased.map((it) => ({ ...it, text: '' })));
    node.forEachChild((child) => {
      const { start, end } = spanInFile(child);
      if (!erased.some((it) => it.start <= start && end <= it.end)) this.#collect(child, patches);
    });
  }
}

const ASSERTS_TYPE = new Set([
  SyntaxKind.AsExpression,
  SyntaxKind.SatisfiesExpression,
  SyntaxKind.NonNullExpression,
  SyntaxKind.TypeAssertionExpression,
]);

/** The annotation and the type arguments or parameters that a node has itself. */
function typeSyntaxOf(node: ts.Node, text: string): Span[] {
  const { type, typeArguments, typeParameters } = node as Partial<ts.CallExpression & ts.ArrowFunction>;
  const list: readonly ts.Node[] = typeArguments ?? typeParameters ?? [];
  const [first, last] = [list[0], list.at(-1)];
  const spans: Span[] = [];
  if (first && last)
    spans.push({ start: text.lastIndexOf('<', spanOf(first).start), end: text.indexOf('>', spanOf(last).end) + 1 });
  if (type) {
    const colon = text.lastIndexOf(':', spanOf(type).start);
    spans.push({ start: text[colon - 1] === '?' ? colon - 1 : colon, end: spanOf(type).end });
  }
  return spans;
}
