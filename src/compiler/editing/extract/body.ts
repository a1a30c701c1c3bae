// The lines of the new function: the code as it was, with its jumps made into results.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Span } from '../../components/translation.ts';
import { isFromJsDoc, isJsx } from '../../symbols/syntax.ts';
import { freshName } from '../scope/free-names.ts';
import { indentAt, reindented, type Style, verbatimSpans } from '../style.ts';
import { spanInFile, triviaStart } from '../written.ts';
import { codeSpan, siblingsOf } from './range.ts';
import type { Region } from './region.ts';
import { type Result, wayOf } from './result.ts';

export interface Patch extends Span {
  text: string;
}

export interface Writing {
  region: Region;
  result: Result;
  style: Style;
  /** What keeps the type of an exit's name from widening, where no return type does. */
  asConst: string;
}

/** The key that says which way control left. */
export function exitKey({ changed, declared }: Result): string {
  const taken = [...changed, ...declared].map((it) => it.name);
  return freshName('exit', [], taken);
}

export function objectOf(members: string[]): string {
  return members.length > 0 ? `{ ${members.join(', ')} }` : '{}';
}

/** Its lines after the first are indented by `indent`. */
export function bodyOf(writing: Writing, lifted: ts.Node[], marks: Patch[], indent: string): string {
  const { region, result, style } = writing;
  const { text, span } = region;
  const jumps = region.jumps.flatMap((it) => jumpPatches(writing, it));
  const own = [
    ...jumps,
    ...lifted.flatMap((it) => assignmentPatches(writing, it)),
    ...lifted.flatMap((it) => commentRemoval(writing.region, it)),
  ];
  // Where two meet, what wraps a whole value goes outside what marks a part of it.
  const isCloser = (it: Patch): boolean => /^(?:\)? \}|\))$/.test(it.text);
  const patches = [...own.filter((it) => !isCloser(it)), ...marks, ...own.filter(isCloser)];
  const [from, verbatim] = [indentAt(text, span.start), verbatimSpans(region.nodes)];
  const isWrapped = region.isExpression && isJsx(region.first) && text.slice(span.start, span.end).includes('\n');
  const to = isWrapped ? indent + style.indent : indent;
  let [code, at] = ['', span.start];
  for (const patch of [...patches.sort((a, b) => a.start - b.start), { start: span.end, end: span.end, text: '' }]) {
    code += reindented(text, { start: at, end: patch.start }, from, to, verbatim) + patch.text;
    at = patch.end;
  }
  if (isWrapped) code = `(\n${to}${code}\n${indent})`;
  if (region.isExpression) return `return ${result.shape === 'box' ? `{ value: ${code} }` : code}${style.semicolon}`;
  const isSilent = !region.completes || result.shape === 'nothing' || result.shape === 'tail';
  const end = isSilent ? '' : `\n${indent}${ordinaryReturn(result)}${style.semicolon}`;
  return (code.trim() + end).trim();
}

function ordinaryReturn({ shape, changed, declared }: Result): string {
  const names = [...changed, ...declared].map((it) => it.name);
  if (shape === 'nothing') return 'return';
  if (shape === 'flag') return 'return false';
  if (shape === 'one') return `return ${names.join()}`;
  return `return ${names.length > 0 ? objectOf(names) : 'undefined'}`;
}

function jumpPatches({ region, result, style, asConst }: Writing, jump: ts.Node): Patch[] {
  const { shape, ordinary, changed, values } = result;
  if (shape === 'tail') return [];
  const whole = codeSpan(jump);
  const words = { start: whole.start, end: whole.end - (region.text[whole.end - 1] === ';' ? 1 : 0) };
  const way = wayOf(jump);
  if (way === ordinary) {
    const isNeedless = shape === 'nothing' && jump === region.last;
    return [isNeedless ? removal(region, jump) : { ...words, text: ordinaryReturn(result) }];
  }
  if (shape === 'flag') return [{ ...words, text: 'return true' }];
  const tag = shape === 'tagged' ? [`${exitKey(result)}: ${style.quote}${way}${style.quote}${asConst}`] : [];
  const { expression } = jump as ts.ReturnStatement;
  if (!expression) {
    const rest = way !== 'return' ? changed.map((it) => it.name) : values.length > 0 ? ['value: undefined'] : [];
    return [{ ...words, text: `return ${objectOf([...tag, ...rest])}` }];
  }
  const { end } = spanInFile(expression);
  // A comment before the value may be its cast.
  const start = words.start + (/^return[ \t]*/.exec(region.text.slice(words.start, end))?.[0].length ?? 0);
  const isList = (expression as ts.BinaryExpression).operatorToken?.kind === SyntaxKind.CommaToken;
  const key = region.text.slice(start, end) === 'value' ? '' : 'value: ';
  return [
    { start, end: start, text: `{ ${[...tag, key].join(', ')}${isList ? '(' : ''}` },
    { start: end, end, text: isList ? ') }' : ' }' },
  ];
}

/** The comment that gives the type of a variable, with the gap after it. It goes where the declaration goes. */
export function typeCommentOf({ text, span }: Region, list: ts.Node): Span | undefined {
  const { declarations } = list as ts.VariableDeclarationList;
  const [from, end] = [Math.max(triviaStart(list), span.start), spanInFile(list).start];
  const comment = /\/\*\* @type .*\*\/\s*$/.exec(text.slice(from, end));
  return comment && declarations.length === 1 ? { start: from + comment.index, end } : undefined;
}

function commentRemoval(region: Region, list: ts.Node): Patch[] {
  const comment = typeCommentOf(region, list);
  const hasValue = (list as ts.VariableDeclarationList).declarations[0]?.initializer !== undefined;
  return comment && hasValue ? [{ ...comment, text: '' }] : [];
}

/** Makes `const a = 1, b` into `a = 1`. */
function assignmentPatches({ region, style }: Writing, list: ts.Node): Patch[] {
  const { declarations } = list as ts.VariableDeclarationList;
  const { parent } = list;
  const isHead = parent.kind === SyntaxKind.ForInStatement || parent.kind === SyntaxKind.ForOfStatement;
  const kept = declarations.filter((it) => isHead || it.initializer);
  const isAlone = parent.kind === SyntaxKind.VariableStatement;
  const [first, whole] = [kept[0], spanInFile(list)];
  if (!first) return [isAlone ? removal(region, parent, typeCommentOf(region, list)?.start) : { ...whole, text: '' }];
  const isWrapped = isAlone && first.name.kind === SyntaxKind.ObjectBindingPattern;
  const guard = isAlone && first.name.kind !== SyntaxKind.Identifier ? guardBefore(parent, region, style) : '';
  const patches = [{ start: whole.start, end: spanInFile(first).start, text: guard + (isWrapped ? '(' : '') }];
  declarations.forEach((it, index) => {
    const before = declarations[index - 1];
    if (it.pos < first.pos) return;
    if (!kept.includes(it) && before)
      patches.push({ start: spanInFile(before).end, end: spanInFile(it).end, text: '' });
    else if (it.type && !isFromJsDoc(it.type))
      patches.push({ start: spanInFile(it.name).end, end: spanInFile(it.type).end, text: '' });
  });
  return isWrapped ? [...patches, { start: whole.end, end: whole.end, text: ')' }] : patches;
}

/** What keeps a statement that starts with a bracket from continuing the one before it. */
export function guardBefore(statement: ts.Node, { text }: Region, style: Style): string {
  const siblings = siblingsOf(statement);
  const before = siblings?.[siblings.indexOf(statement) - 1];
  if (!before) return '';
  const isOpen = before.kind === SyntaxKind.VariableStatement || text[codeSpan(before).end - 1] !== '}';
  return style.semicolon === '' || (isOpen && text[codeSpan(before).end - 1] !== ';') ? ';' : '';
}

function removal({ text, span }: Region, statement: ts.Node, start = codeSpan(statement).start): Patch {
  const { end } = codeSpan(statement);
  if (!siblingsOf(statement)) return { start, end, text: '{}' };
  const isLastOnLine = /^[ \t]*(?:\r?\n|$)/.test(text.slice(end, span.end));
  return { start: isLastOnLine ? span.start + text.slice(span.start, start).trimEnd().length : start, end, text: '' };
}
