import { compareText, distinct } from '../../model/collections.ts';
import type { Problem } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';

/** By place, and each only once. */
export function sortProblems(problems: Problem[]): Problem[] {
  const bare = problems.map(({ file, line, message }) => ({ file, line, message }));
  return distinct(bare, JSON.stringify).sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}

export function refuseIfAny(reason: string, problems: Problem[]): void {
  if (problems.length > 0) throw new VerificationError(reason, sortProblems(problems));
}
