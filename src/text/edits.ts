import type { AppliedEdit, EditPreview, Transaction } from '../index.ts';
import type { Problem } from '../model/edits.ts';
import { counted, grouped } from '../model/plain-text.ts';
import { statementsByHeading } from '../model/diff-sentences.ts';
import { place } from './layout.ts';
import { oneLine } from './terminal.ts';

const NAMES_SHOWN = 3;
const STATEMENTS_SHOWN = 4;

/** Git skips the lines after a diff, so the whole text can be piped to `git apply`. */
export function renderPreview(preview: EditPreview, howToApply: string): string {
  const { diff, files, summary } = preview;
  if (files.length === 0) return nothingToWrite(summary);
  return `${diff}\n${oneLine(summary)}: would change ${counted(files.length, 'file')}. ${howToApply}${behaviourLines(preview)}`;
}

export function renderApplied(applied: AppliedEdit): string {
  const { summary, transaction } = applied;
  if (!transaction) return nothingToWrite(summary);
  return `${oneLine(summary)}: changed ${counted(transaction.files.length, 'file')} in transaction ${transaction.id}.${behaviourLines(applied)}`;
}

export function renderUndone({ id, summary, files }: Transaction): string[] {
  return [`Undid transaction ${id}: ${oneLine(summary)}`, ...files.map((file) => `  ${oneLine(file)}`)];
}

export function renderProblem({ file, line, message }: Problem): string {
  return `${oneLine(file)}:${line}  ${oneLine(message)}`;
}

/** Each starts with a line break. */
function behaviourLines({ behaviour }: EditPreview): string {
  if (!behaviour) return '';
  const { entries, changes } = behaviour;
  if (entries === 0) return '\nNo entry point was found, before or after, so no outcomes were compared.';
  if (changes.length === 0)
    return `\nNo entry point's outcomes or authentication change (${grouped(entries)} compared).`;
  const lines = statementsByHeading(behaviour, { code: oneLine, limit: NAMES_SHOWN }).flatMap(([heading, all]) => [
    `${heading}:`,
    ...all.slice(0, STATEMENTS_SHOWN).map(({ text, place: at }) => `  ${text}  ${place(at.file, at.line)}`),
    ...(all.length > STATEMENTS_SHOWN ? [`  and ${grouped(all.length - STATEMENTS_SHOWN)} more`] : []),
  ]);
  return `\n${lines.join('\n')}`;
}

function nothingToWrite(summary: string): string {
  return `${oneLine(summary)}: changes no file.`;
}
