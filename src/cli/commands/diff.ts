import type { Command } from 'commander';
import { EXIT_CODES } from '../failure.ts';
import { formatOption, printSarif, settleFormat } from '../formats.ts';
import { examples } from '../options.ts';
import { type Session, withSession } from '../session.ts';

interface DiffFlags {
  mergeBase?: boolean;
  check?: boolean;
  failOn?: string[];
  format?: 'text' | 'markdown' | 'json' | 'sarif';
}

export function addDiffCommand(program: Command): void {
  program
    .command('diff')
    .description('say how behaviour differs from a git ref')
    .argument('[ref]', 'a branch, tag or commit (default: the merge base with the default branch)')
    .option('--merge-base', 'compare with the commit at which HEAD left the ref')
    .option('--check', 'exit with 5 on the kinds of change under diff.failOn in the settings')
    .option('--fail-on <kinds>', 'check for these kinds instead, separated by commas', addKinds)
    .addOption(formatOption('text', 'markdown', 'json', 'sarif'))
    .addHelpText(
      'after',
      examples('diff', 'diff HEAD~3 --format markdown', 'diff --fail-on authentication_dropped,outcome_gained'),
    )
    .action((ref: string | undefined, flags: DiffFlags, command: Command) => {
      settleFormat(program, flags.format);
      return withSession(command, (session) => runDiff(session, ref, flags));
    });
}

function addKinds(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((kind) => kind.trim())];
}

async function runDiff(session: Session, ref: string | undefined, own: DiffFlags): Promise<void> {
  const { map, run, flags, print } = session;
  const { mergeBase, check, failOn, format } = own;
  const diff = await map.outcomes.diff({ ...run, ref, mergeBase, check: failOn ?? check });
  if (format === 'sarif') printSarif(session, diff, (await import('../../facade/sarif.ts')).formatDiffAsSarif);
  else if (format === 'markdown') print(diff, (await import('../../text/diff-markdown.ts')).renderDiffMarkdown);
  else {
    const { renderDiff } = await import('../../text/diff.ts');
    print(diff, () => renderDiff(diff, flags.verbose === true));
  }
  // The answer is still printed whole, so this is an exit code and not an error.
  if (diff.check && diff.check.failures.length > 0) process.exitCode = EXIT_CODES.check_failed;
}
