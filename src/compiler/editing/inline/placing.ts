// Where the statements of an inlined body go.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { originalText } from '../../components/translation.ts';
import { removalEdits } from '../removal.ts';
import type { Evaluation } from '../scope/evaluation.ts';
import type { LiveFile } from '../state.ts';
import { indentAt } from '../style.ts';
import { isWrittenAsCode } from '../written.ts';
import { isHandler } from './components.ts';
import { anchorFor, holdsStatementList, isArrowBody } from './order.ts';
import { bare, block, Copier, indented, joined, type Patch, spanOf, styleIn } from './text.ts';
import { isInMarkup, replacing, settled } from './use.ts';

/** Statements take the place of the call's whole statement. */
export function asStatements(file: LiveFile, place: ts.Node, text: string): Patch[] | undefined {
  if (isInMarkup(file, place)) return inMarkup(file, place, text);
  const anchor = isArrowBody(place) ? place : place.parent;
  const isListed = holdsStatementList(anchor.parent);
  if (text === '' && isListed) return removalEdits(file, [anchor]);
  // Only one plain statement can do without braces: an `if` could take the caller's `else`.
  const isSimple = isOneStatement(text) && !isArrowBody(anchor);
  const isGuarded = file.source.text.slice(anchor.end).trimStart().startsWith('else') && !text.endsWith(';');
  return [
    settled(file, anchor, {
      ...spanOf(anchor),
      text: isListed || (isSimple && !isGuarded) ? closed(file, text, anchor) : block(text, styleIn(file)),
    }),
  ];
}

function isOneStatement(text: string): boolean {
  return text !== '' && !/\n|\/\/|;.|^\{|^(?:if|const|let|var|class|function|for|while|do|try|switch)\b/.test(text);
}

/** Markup has room for one expression. */
function inMarkup(file: LiveFile, place: ts.Node, text: string): Patch[] | undefined {
  if (!isOneStatement(text) || /^(?:;|(?:return|throw|debugger)\b)/.test(text)) return undefined;
  const expression = text.replace(/;$/, '');
  if (place.parent.kind === SyntaxKind.ExpressionStatement)
    return [replacing(file, bare(place), { text: expression, operator: 'statement' })];
  return isArrowBody(place) && isWrittenAsCode(place.parent)
    ? [
        replacing(file, isWrittenAsCode(place) ? place : bare(place), {
          text: `{ ${expression} }`,
          operator: 'statement',
        }),
      ]
    : undefined;
}

/** Whether nothing takes its value. A translation may make a statement of an expression that the markup shows. */
export function isDiscarded(file: LiveFile, place: ts.Node): boolean {
  if (place.parent.kind !== SyntaxKind.ExpressionStatement) return false;
  if (!isInMarkup(file, place)) return true;
  return (
    isHandler(file, place) || (place.parent.parent.kind === SyntaxKind.Block && isWrittenAsCode(place.parent.parent))
  );
}

/** So that it takes in nothing that follows the statement on its line, or starts the next. */
function closed(file: LiveFile, text: string, statement: ts.Node): string {
  const rest = originalText(file.source).slice(spanOf(statement).end);
  const sharesLine = /^[ \t]*(?!\/\/)\S/.test(rest);
  if (/\/\/.*$/.test(text) && sharesLine) return `${text}\n`;
  return !text.endsWith(';') && statement.getText().endsWith(';') && /^(?:[ \t]*[^\s/}]|\s*[([`+-])/.test(rest)
    ? `${text};`
    : text;
}

/** Adds statements before the one that holds the call. */
export function preceded(
  file: LiveFile,
  place: ts.Node,
  lines: string,
  patches: Patch[],
  weight: Evaluation,
): Patch[] | undefined {
  const anchor = isInMarkup(file, place) ? undefined : anchorFor(file, place, weight);
  if (!anchor) return undefined;
  const text = originalText(file.source);
  const { start, end } = spanOf(anchor);
  const indent = indentAt(text, start);
  if (holdsStatementList(anchor.parent)) {
    const first = patches.find((it) => it.start === start)?.text ?? text.charAt(start);
    const guard = /^[([`+\-/<]/.test(first) && !lines.endsWith(';') ? ';' : '';
    // The comments right above a statement are about it, and may tell a tool to pass over its line.
    const above =
      /(?<=^|\n)(?:[ \t]*(?:\/\/ *(?:@ts-|eslint-|prettier-).*|\/\*\*(?:(?!\*\/)[^])*\*\/)\r?\n)+[ \t]*$/.exec(
        text.slice(Math.max(0, start - 2000), start),
      );
    const at = guard ? start : start - (above?.[0].trimStart().length ?? 0);
    const lead = settled(file, anchor, { start: at, end: at, text: lines });
    return [{ ...lead, text: `${lead.text}\n${indent}${guard}` }, ...patches];
  }
  // The statement or the arrow's expression moves into a new block.
  const whole = new Copier(file, file).patched(isArrowBody(anchor) ? bare(anchor) : anchor, patches);
  const last = isArrowBody(anchor) ? `return ${whole}${styleIn(file).semicolon}` : whole;
  const gap = isArrowBody(anchor) ? (/\s*$/.exec(text.slice(Math.max(0, start - 200), start))?.[0].length ?? 0) : 0;
  const isJoined = gap > 0 && text.startsWith('=>', start - gap - 2);
  const from = isJoined ? start - gap : start;
  return [
    {
      start: from,
      end,
      text: (isJoined ? ' ' : '') + indented(block(joined([lines, last]), styleIn(file)), indentAt(text, from)),
    },
  ];
}
