import { addTo } from '../../model/collections.ts';
import type { WorkingContext } from '../../model/context.ts';
import type { TermReport, TermSearch } from '../../model/terms.ts';
import { reportTerms } from './report.ts';

const BUDGET_SHARE = 0.25;
const MOST_CHARS = 2400;
const JUMP = /^\/\/ \u2026 line (\d+):$/;

/** What the search found on lines that `context` does not print. `chars` is the whole budget. */
export function reportBesideContext(search: TermSearch, context: WorkingContext, chars: number): TermReport {
  const shown = new Map<string, [first: number, last: number][]>();
  for (const { file, startLine, endLine } of context.declarations) addTo(shown, file, [startLine, endLine]);
  for (const { file, startLine, endLine, source, excerpt } of context.chain) {
    if (source !== undefined) addTo(shown, file, [startLine, endLine]);
    let line = startLine;
    for (const text of excerpt?.split('\n') ?? []) {
      const next = JUMP.exec(text)?.[1];
      if (next === undefined) addTo(shown, file, [line, line]);
      line = next === undefined ? line + 1 : Number(next);
    }
  }
  const isShown = (file: string, line: number): boolean =>
    shown.get(file)?.some(([first, last]) => first <= line && line <= last) ?? false;
  return reportTerms(search, isShown, Math.min(MOST_CHARS, chars * BUDGET_SHARE));
}
