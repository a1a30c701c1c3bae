// The comments of code that is copied.
import { getLeadingCommentRanges, getTrailingCommentRanges, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isFromJsDoc } from '../../symbols/syntax.ts';
import { descendantsOf } from '../sites.ts';
import { indentAt } from '../style.ts';

function commentTexts(text: string, ranges: readonly { pos: number; end: number }[] | undefined): string[] {
  return (ranges ?? []).map(({ pos, end }) =>
    text
      .slice(pos, end)
      .replaceAll('\r', '')
      .replaceAll(`\n${indentAt(text, pos)}`, '\n'),
  );
}

export function commentsBefore(node: ts.Node): string[] {
  const { text } = node.getSourceFile();
  return commentTexts(text, getLeadingCommentRanges(text, node.pos));
}

/** The comments inside these nodes that `copy` does not have. */
export function lostComments(roots: readonly ts.Node[], copy: string): string[] {
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  const comments = roots.flatMap((root) => {
    const { text } = root.getSourceFile();
    const nodes = descendantsOf(root).filter((it) => !isFromJsDoc(it));
    const isInText = (at: number): boolean =>
      nodes.some((it) => it.kind === SyntaxKind.JsxText && it.pos <= at && at < it.end);
    const ranges = nodes
      .flatMap((it) => [it.pos, it.end])
      .filter((at) => !isInText(at))
      .flatMap((at) => [...(getTrailingCommentRanges(text, at) ?? []), ...(getLeadingCommentRanges(text, at) ?? [])]);
    const start = root.end - root.getText().length;
    const inside = ranges.filter(({ pos, end }) => pos > start && end < root.end);
    return commentTexts(
      text,
      inside.sort((a, b) => a.pos - b.pos),
    );
  });
  // A type would apply to whatever came to stand below it.
  const isType = (it: string): boolean => /^\/\*\*[\s*]*@(?:type|satisfies)\b/.test(it);
  return [...new Set(comments)].filter((it) => !isType(it) && !squeezed(copy).includes(squeezed(it)));
}
