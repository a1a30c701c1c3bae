import type { AppliedEdit, EditPreview, Transaction } from '../index.ts';
import type { Problem } from '../model/edits.ts';
import { counted } from '../model/plain-text.ts';
import { oneLine } from './terminal.ts';

/** Git skips the lines after a diff, so the whole text can be piped to `git apply`. */
export function renderPreview(preview: EditPreview, howToApply: string): string {
  const { diff, files, summary } = preview;
  if (files.length === 0) return nothingToWrite(summary);
  return `${diff}\n${oneLine(summary)}: would change ${counted(files.length, 'file')}. ${howToApply}`;
}

export function renderApplied({ summary, transaction }: AppliedEdit): string {
  if (!transaction) return nothingToWrite(summary);
  return `${oneLine(summary)}: changed ${counted(transaction.files.length, 'file')} in transaction ${transaction.id}.`;
}

export function renderUndone({ id, summary, files }: Transaction): string[] {
  return [`Undid transaction ${id}: ${oneLine(summary)}`, ...files.map((file) => `  ${oneLine(file)}`)];
}

export function renderProblem({ file, line, message }: Problem): string {
  return `${oneLine(file)}:${line}  ${oneLine(message)}`;
}

function nothingToWrite(summary: string): string {
  return `${oneLine(summary)}: changes no file.`;
}
