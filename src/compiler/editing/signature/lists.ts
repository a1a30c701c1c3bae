// A list of parameters or arguments as it is laid out, so that its items can move with their comments.
import type * as ts from 'typescript/ast';
import { originalText, type Span, translationOf } from '../../components/translation.ts';
import { indentAt } from '../style.ts';
import { spanInFile } from '../written.ts';
import type { Part, Splice } from './splices.ts';

export interface Item {
  /** The comments before it. */
  lead: string;
  parts: Part[];
  /** The comments after it: before its comma, and after that on the same line. */
  trail: string;
  remark: string;
}

/** Its span includes the brackets. */
export interface List extends Span {
  items: Item[];
  /** The white space before each item. */
  gaps: string[];
  hasLastComma: boolean;
  /** From the last item to the end, with the bracket. */
  closing: string;
  opening: string;
  indent: string;
}

const TRIVIA = /(?:\s|\/\*[^]*?\*\/|\/\/[^\r\n]*)*/y;
const REMARK = /(?:[ \t]*\/\*(?:(?!\*\/).)*\*\/)*(?:[ \t]*\/\/[^\r\n]*)?(?=[ \t]*\r?\n)/y;

function matchAt(pattern: RegExp, text: string, offset: number): string {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0] ?? '';
}

export function itemOf(...parts: Part[]): Item {
  return { lead: '', parts, trail: '', remark: '' };
}

/** `nodes` follow the bracket that ends at `position`. None if the file does not have it so, as where markup makes a call. */
export function listAt(source: ts.SourceFile, position: number, nodes: readonly ts.Node[]): List | undefined {
  const text = originalText(source);
  const bracket = { start: position - 1, end: position };
  const translation = translationOf(source);
  const { start } = translation?.originalSpan(bracket) ?? bracket;
  const opening = text.charAt(start);
  if (!/[([]/.test(opening) || translation?.isWritten(bracket) === false) return undefined;
  const [items, gaps]: [Item[], string[]] = [[], []];
  let [at, hasLastComma] = [start + 1, false];
  for (const node of nodes) {
    const span = spanInFile(node);
    const above = matchAt(TRIVIA, text, at);
    if (at + above.length !== span.start) return undefined;
    const below = matchAt(TRIVIA, text, span.end);
    hasLastComma = text[span.end + below.length] === ',';
    const isInline = hasLastComma || !below.includes('\n');
    const trail = isInline ? below.trimEnd() : '';
    at = span.end + (hasLastComma ? below.length + 1 : trail.length);
    const remark = matchAt(REMARK, text, at);
    at += remark.length;
    const lead = above.trimStart();
    gaps.push(above.slice(0, above.length - lead.length));
    const isLine = trail.includes('//');
    items.push({ lead, parts: [span], trail: isLine ? '' : trail, remark: isLine ? trail + remark : remark });
  }
  const end = at + matchAt(TRIVIA, text, at).length + 1;
  if (!/[)\]]/.test(text.charAt(end - 1))) return undefined;
  return {
    start,
    end,
    items,
    gaps,
    hasLastComma,
    opening,
    closing: text.slice(at, end),
    indent: indentAt(text, start),
  };
}

/** The list with these items instead. */
export function relisted(list: List, items: Item[]): Splice {
  const { start, end, gaps, opening, closing, indent } = list;
  if (items.length === 0) return { start, end, parts: [opening, closing.trim().length > 1 ? closing : closing.trim()] };
  const [first = ''] = gaps;
  const usual = gaps.length > 1 ? (gaps.at(-1) ?? ' ') : first.includes('\n') ? first : ' ';
  const broken = gaps.find((it) => it.includes('\n')) ?? `\n${indent}`;
  const parts = items.flatMap(({ lead, parts: own, trail, remark }, index) => {
    const gap = index === 0 ? first : (gaps[index] ?? usual);
    const mustBreak = items[index - 1]?.remark.includes('//') && !gap.includes('\n');
    const comma = index < items.length - 1 || list.hasLastComma ? ',' : '';
    return [mustBreak ? broken : gap, lead, ...own, trail, comma, remark];
  });
  const mustBreak = items.at(-1)?.remark.includes('//') && !/^[ \t]*\r?\n/.test(closing);
  return { start, end, parts: [opening, ...parts, mustBreak ? `\n${indent}` : '', closing] };
}
