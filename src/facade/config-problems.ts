// A tsconfig or a manifest that cannot be read can send any import astray, so every answer has to own up to it.
import type { IndexReport } from '../model/index-report.ts';
import type { RunOptions } from '../model/progress.ts';
import { isConventionalTest } from '../workspace/file-kinds.ts';

const SHOWN = 5;
/** Every fresh clone has these, and nothing in it is broken. `index` and edits still name them. */
const UNINSTALLED_BASE = /: File '(?![./]|\w:)[^']+' not found/;

export function announceConfigProblems({ configProblems = [] }: IndexReport, { onProgress }: RunOptions): void {
  // Each starts with its file. A fixture may be broken on purpose, and says nothing about the project's code.
  const problems = configProblems.filter(
    (it) => !UNINSTALLED_BASE.test(it) && !isConventionalTest(/^.*?\.(?:json|yaml)(?=:| is )/.exec(it)?.[0] ?? ''),
  );
  if (problems.length === 0) return;
  const more = problems.length > SHOWN ? [`${problems.length - SHOWN} more configs cannot be read in full`] : [];
  const details = { warnings: [...problems.slice(0, SHOWN), ...more] };
  onProgress?.({ stage: 'config', status: 'failed', message: 'A config cannot be read in full', details });
}
