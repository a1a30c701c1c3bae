// The text of imports and exports, and where it goes in a file.
import { getLeadingCommentRanges, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { groupBy } from '../../../model/collections.ts';
import { frameworkOf } from '../../../model/extensions.ts';
import { originalText } from '../../components/translation.ts';
import { isFromJsDoc } from '../../symbols/syntax.ts';
import { withComments } from '../removal.ts';
import type { LiveFile, TextEdit } from '../state.ts';
import { indentAt, type Style } from '../style.ts';
import { isWrittenAsCode, spanInFile } from '../written.ts';
import type { Imported } from './bound.ts';

export interface Dialect extends Style {
  isCommonJs: boolean;
  /** Whether it writes `{ type A, b }` rather than a statement for the types. */
  hasInlineTypes: boolean;
}

/** In a re-export, `local` is the name that is given out. */
export type Keyword = 'import' | 'export';

export function isListed({ exported }: Imported, keyword: Keyword, { isCommonJs }: Dialect): boolean {
  return exported !== '*' && exported !== '=' && (exported !== 'default' || keyword === 'export' || isCommonJs);
}

export function elementText({ local, exported, isType }: Imported, isCommonJs: boolean, marksType: boolean): string {
  const name = /^[\p{ID_Continue}$]+$/u.test(exported) ? exported : JSON.stringify(exported);
  const pair = local === exported ? name : `${name}${isCommonJs ? ':' : ' as'} ${local}`;
  return isType && marksType ? `type ${pair}` : pair;
}

export function loadLine(specifier: string, { quote, semicolon, isCommonJs }: Dialect): string {
  const written = quote + specifier + quote;
  return (isCommonJs ? `require(${written})` : `import ${written}`) + semicolon;
}

/** As few statements as will bind these names. */
export function statementsFor(wanted: Imported[], keyword: Keyword, dialect: Dialect): string[] {
  const { quote, semicolon, isCommonJs, hasInlineTypes } = dialect;
  const keyOf = (it: Imported): string => {
    if (it.exported === '*' || it.exported === '=') return it.local;
    const isApart = it.isType && (!hasInlineTypes || !isListed(it, keyword, dialect));
    return `${it.specifier} ${isApart} ${isApart && isListed(it, keyword, dialect)}`;
  };
  return [...groupBy(wanted, keyOf).values()].map((group) => {
    const [{ specifier, exported, local, attributes }] = group as [Imported];
    const [from, isType] = [quote + specifier + quote, group.every((it) => it.isType)];
    const lead = isType ? `${keyword} type` : keyword;
    if (exported === '=') return `${lead} ${local} = require(${from})${semicolon}`;
    const first = group.find((it) => !isListed(it, keyword, dialect));
    const names = group.filter((it) => it !== first).map((it) => elementText(it, isCommonJs, !isType));
    const whole = first && (exported === '*' && !isCommonJs ? `* as ${local}` : first.local);
    const clause = [...(whole ? [whole] : []), ...(names.length > 0 ? [`{ ${names.join(', ')} }`] : [])].join(', ');
    if (isCommonJs) return `const ${clause} = require(${from})${semicolon}`;
    return `${lead} ${clause} from ${from}${attributes ? ` ${attributes}` : ''}${semicolon}`;
  });
}

/** Adds to a list in braces, of which `kept` are the elements that stay. A sorted list stays sorted. */
export function addedToList({ path, source }: LiveFile, kept: ts.Node[], element: string): TextEdit {
  const text = originalText(source);
  const keyOf = (written: string): string => written.replace(/^type\s+/, '').toLowerCase();
  const keys = kept.map((it) => keyOf(it.getText()));
  const isSorted = kept.length > 1 && keys.every((key, at) => (keys[at - 1] ?? '') <= key);
  const next = isSorted ? kept[keys.findIndex((key) => key > keyOf(element))] : undefined;
  const neighbour = next ?? (kept.at(-1) as ts.Node);
  const { start, end } = spanInFile(neighbour);
  const indent = indentAt(text, start);
  const gap = text.slice(0, start).endsWith(`\n${indent}`) ? `,\n${indent}` : ', ';
  const at = next ? withComments(text, next, end)[0] : end;
  return { file: path, start: at, end: at, text: next ? element + gap : gap + element };
}

export function linesAfter({ path, source }: LiveFile, statement: ts.Node, lines: string[]): TextEdit {
  const text = originalText(source);
  const { start, end } = spanInFile(statement);
  const indented = lines.map((line) => line && indentAt(text, start) + line).join('\n');
  const rest = /^[ \t]*(?:\/\/.*|\/\*.*\*\/[ \t]*)?\r?\n/.exec(text.slice(end, end + 1000))?.[0];
  const at = end + (rest?.length ?? 0);
  const closing = text.slice(start, end).endsWith(';') || end === text.length ? '' : '\n';
  return { file: path, start: at, end: at, text: rest ? `${indented}\n` : `\n${indented}${closing}` };
}

/** Above the statement and its comments. */
export function linesBefore({ path, source }: LiveFile, statement: ts.Node, lines: string[]): TextEdit {
  const text = originalText(source);
  const [start] = withComments(text, statement, spanInFile(statement).end);
  const indent = indentAt(text, start);
  const at = text.slice(0, start).endsWith(`\n${indent}`) ? start - indent.length : start;
  return { file: path, start: at, end: at, text: lines.map((line) => `${line && indent + line}\n`).join('') };
}

export function linesAtEnd({ path, source }: LiveFile, lines: string[]): TextEdit {
  const text = originalText(source);
  const gap = text.trim() === '' || /\n\s*\n$/.test(text.slice(-20)) ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return { file: path, start: text.length, end: text.length, text: `${gap}${lines.join('\n')}\n` };
}

/** Where the imports of a file that has none go: below its directives and the comments that head it. */
export function linesAtTop(file: LiveFile, lines: string[]): TextEdit {
  const { path, source } = file;
  const text = originalText(source);
  if (text !== source.text) return atTopOfScript(path, text, lines);
  const first = writtenStatements(source).find((it) => directiveOf(it) === undefined);
  if (!first) return linesAtEnd(file, lines);
  const heading = getLeadingCommentRanges(text, first.pos)?.findLast(({ pos, end }) =>
    /@(?:ts-(?:no)?check|jsx|flow)|^\/\/\/|eslint-disable\s/.test(text.slice(pos, end)),
  );
  const edit = linesBefore(file, first, [...lines, '']);
  const at = Math.max(edit.start, heading ? text.indexOf('\n', heading.end) + 1 : 0);
  return { ...edit, start: at, end: at };
}

function atTopOfScript(file: string, text: string, lines: string[]): TextEdit {
  const opening =
    frameworkOf(file) === 'astro' ? /^\s*---[ \t]*\r?\n/ : /<script\b(?:"[^"]*"|'[^']*'|[^>])*>(?:[ \t]*\r?\n)?/;
  const found = opening.exec(text);
  if (found) {
    const at = found.index + found[0].length;
    const body = lines.map((line) => `${found[0].endsWith('\n') ? indentAt(text, at) : ''}${line}\n`).join('');
    return { file, start: at, end: at, text: `${found[0].endsWith('\n') ? '' : '\n'}${body}\n` };
  }
  const tag = frameworkOf(file) === 'vue' ? '<script setup>' : '<script>';
  const [open, close] = frameworkOf(file) === 'astro' ? ['---', '---'] : [tag, '</script>'];
  return { file, start: 0, end: 0, text: `${[open, ...lines, close].join('\n')}\n\n` };
}

export function writtenStatements({ statements }: ts.SourceFile): ts.Node[] {
  return statements.filter((it) => !isFromJsDoc(it) && isWrittenAsCode(it));
}

/** The `use strict` of a statement that is only that string. */
export function directiveOf(statement: ts.Node): string | undefined {
  const { expression } = statement as ts.ExpressionStatement;
  const isString = statement.kind === SyntaxKind.ExpressionStatement && expression.kind === SyntaxKind.StringLiteral;
  return isString ? (expression as ts.StringLiteral).text : undefined;
}
