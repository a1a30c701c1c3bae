// One use of what is being inlined, and what takes its place.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { frameworkOf } from '../../../model/extensions.ts';
import { originalText, type Span, translationOf } from '../../components/translation.ts';
import { startOf } from '../../symbols/syntax.ts';
import { type Code, fitted } from '../scope/parentheses.ts';
import { ancestorsOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { indentAt } from '../style.ts';
import { spanInFile } from '../written.ts';
import { holdsStatementList, isStatement } from './order.ts';
import { CONTINUES, Copier, indented, type Patch, patchFor, word } from './text.ts';

/** How much of the declared types is written out. Each is tried only if the one before does not type-check. */
export const TYPING = { none: 0, result: 1, arguments: 2, signature: 3 } as const;

export interface Use {
  /** Where the declaration is. */
  home: LiveFile;
  file: LiveFile;
  /** The name, with the namespace or the object that it is read from. */
  node: ts.Node;
  typing: number;
  isOnly: boolean;
  /** The variables that other uses have just added to this function. */
  taken: Set<string>;
  /** The names of the declaration that are spelled otherwise in this file. */
  respelled: ReadonlyMap<ts.Node, string>;
}

/** For the declaration's code, on its way to a use. */
export function copierFor({ home, file, respelled }: Use): Copier {
  const copier = new Copier(home, file);
  // The copier writes out a shorthand by itself.
  for (const [node, text] of respelled) copier.swaps.set(node, word(text.replace(/^.*: /, '')));
  return copier;
}

export interface Rewrite {
  patches: Patch[];
  /** The identifiers that came from the declaration. */
  names: ts.Node[];
  declared?: string[];
  /** It rests on what runs earlier in its statement. */
  dependsOnStatement?: boolean;
  warning?: string;
  doubt?: string;
}

/** Why a use cannot be replaced. */
export class Obstacle extends Error {}

export function isInMarkup({ path, source }: LiveFile, node: ts.Node): boolean {
  if (!translationOf(source)) return false;
  const before = originalText(source).slice(0, spanInFile(node).start);
  if (frameworkOf(path) === 'astro' && before.match(/^---/gm)?.length === 1) return false;
  return before.lastIndexOf('<script') <= before.lastIndexOf('</script');
}

export function statementAround(node: ts.Node): ts.Node | undefined {
  return [node, ...ancestorsOf(node)].find(
    (it) => it.kind !== SyntaxKind.SourceFile && (isStatement(it) || holdsStatementList(it.parent)),
  );
}

/** Indents the new text for its place, and keeps it from continuing a statement that has no semicolon. */
export function settled(file: LiveFile, node: ts.Node, patch: Patch): Patch {
  const text = originalText(file.source);
  const statement = statementAround(node);
  const siblings = statement && holdsStatementList(statement.parent) ? (statement.parent as ts.Block).statements : [];
  const previous = siblings[siblings.findIndex((it) => it === statement) - 1];
  const isOpen = previous && startOf(statement ?? node) === startOf(node) && !previous.getText().endsWith(';');
  const guard = isOpen && !isInMarkup(file, node) && CONTINUES.test(patch.text) && !endsInBlock(previous) ? ';' : '';
  return { ...patch, text: guard + indented(patch.text, indentAt(text, patch.start)) };
}

function endsInBlock(node: ts.Node): boolean {
  const { FunctionDeclaration, ClassDeclaration, Block, TryStatement, SwitchStatement } = SyntaxKind;
  const { elseStatement, thenStatement, statement } = node as Partial<ts.IfStatement & ts.ForStatement>;
  const last = elseStatement ?? thenStatement ?? statement;
  return last
    ? endsInBlock(last)
    : [FunctionDeclaration, ClassDeclaration, Block, TryStatement, SwitchStatement].includes(node.kind);
}

/** Puts an expression in the place of another. */
export function replacing(file: LiveFile, node: ts.Node, code: Code): Patch {
  if (!isInMarkup(file, node)) return settled(file, node, patchFor(node, code));
  const [text, span] = [originalText(file.source), spanInFile(node)];
  if (!frameworkOf(file.path)) throw new Obstacle('this template cannot hold the code');
  const written = { ...code, text: frameworkOf(file.path) === 'vue' ? forAttribute(code.text, text, span) : code.text };
  const shorthand = translationOf(file.source)?.shorthands.find(({ name }) => name.start === span.start);
  if (shorthand) {
    const { start, end, between, after } = shorthand;
    return { start, end, text: text.slice(span.start, span.end) + between + fitted(written, node) + after };
  }
  const lead = text.slice(0, span.start);
  const isName = /(?:<\/?|\$|\b(?:use|in|out|transition|animate):|\sref=["']|\sv-)$/.test(lead.slice(-20));
  if (
    isName ||
    text.slice(span.start, span.end) !== node.getText() ||
    lead.lastIndexOf('<style') > lead.lastIndexOf('</style')
  )
    throw new Obstacle('the markup needs a name here');
  return settled(file, node, patchFor(node, written));
}

function forAttribute(code: string, text: string, { start }: Span): string {
  const lead = text.slice(0, start);
  if (lead.lastIndexOf('{{') > lead.lastIndexOf('}}')) {
    if (code.includes('}}')) throw new Obstacle('the code has "}}", which would end the interpolation');
    return code;
  }
  const quote = /=\s*"[^"]*$/.test(lead.slice(-2000)) ? '"' : "'";
  const other = quote === '"' ? "'" : '"';
  if (!code.includes(quote)) return code;
  if (code.includes(other) || /[`\\/]/.test(code.replace(/(["'])[^"'`\\]*\1/g, '')))
    throw new Obstacle('the code has quotes that would end the attribute');
  return code.replaceAll(quote, other);
}
