import type { AppliedEdit, EditPreview, Transaction } from '../index.ts';
import { distinct } from '../model/collections.ts';
import type { Problem } from '../model/edits.ts';
import { counted, grouped } from '../model/plain-text.ts';
import { statementsByHeading } from '../model/diff-sentences.ts';
import { place } from './layout.ts';
import { limitOf, shortList, someLines, withHint } from './limits.ts';
import { oneLine } from './terminal.ts';

const NAMES_SHOWN = 3;
const STATEMENTS_SHOWN = 4;
const WARNINGS_SHOWN = 20;

/** Git skips the lines after a diff, so the whole text can be piped to `git apply`. */
export function renderPreview(preview: EditPreview, howToApply: string, verbose?: boolean): string {
  const { diff, files, summary } = preview;
  if (files.length === 0) return nothingToWrite(summary);
  return `${diff}\n${oneLine(summary)}: would change ${counted(files.length, 'file')}. ${howToApply}${behaviourLines(preview, verbose)}`;
}

export function renderApplied(applied: AppliedEdit, verbose?: boolean): string {
  const { summary, transaction } = applied;
  if (!transaction) return nothingToWrite(summary);
  return `${oneLine(summary)}: changed ${counted(transaction.files.length, 'file')} in transaction ${transaction.id}.${behaviourLines(applied, verbose)}`;
}

export function renderUndone({ id, summary, files }: Transaction, verbose?: boolean): string[] {
  const lines = files.map((file) => `  ${oneLine(file)}`);
  return [`Undid transaction ${id}: ${oneLine(summary)}`, ...someLines(lines, limitOf(verbose))];
}

export function renderWarnings(warnings: Problem[], verbose?: boolean): string[] {
  const lines = warnings.map(({ file, line, message }) => `${oneLine(file)}:${line}  ${oneLine(message)}`);
  return someLines(distinct(lines), limitOf(verbose, WARNINGS_SHOWN), '');
}

/** Each starts with a line break. */
function behaviourLines({ behaviour }: EditPreview, verbose: boolean | undefined): string {
  if (!behaviour) return '';
  const { entries, changes } = behaviour;
  if (entries === 0) return '\nNo entry point was found, before or after, so no outcomes were compared.';
  if (changes.length === 0)
    return `\nNo entry point's outcomes or authentication change (${grouped(entries)} compared).`;
  const wording = { code: oneLine, limit: limitOf(verbose, NAMES_SHOWN) };
  const lines = statementsByHeading(behaviour, wording).flatMap(([heading, all]) => [
    `${heading}:`,
    ...shortList(all, limitOf(verbose, STATEMENTS_SHOWN), (shown) =>
      shown.map(({ text, place: at }) => `  ${text}  ${place(at.file, at.line)}`),
    ),
  ]);
  return `\n${withHint(lines, verbose).join('\n')}`;
}

function nothingToWrite(summary: string): string {
  return `${oneLine(summary)}: changes no file.`;
}
