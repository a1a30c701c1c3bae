// Phase 6: makes the transaction final, and on request commits its files to git.
import type { PendingTransaction } from '../../edit/transaction/index.ts';
import type { PreparedEdit } from '../../model/edits.ts';
import { GitError } from '../../model/errors.ts';
import type { AgentResult } from '../../model/plans.ts';
import { currentCommit, runGit, tryGit } from '../../workspace/git.ts';
import type { Host } from '../host.ts';

/** A command line has room for only so many paths, on Windows above all. */
const PATHS_FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

/** Called before Mutate. A commit takes whole files, so it would take the user's own work in them too. */
export function requireCommittable(root: string, { changes }: PreparedEdit): void {
  const prefix = runGit(root, ['rev-parse', '--show-prefix']).toString().replace(/\n$/, '');
  const status = runGit(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '.']);
  const dirty = new Set(
    status
      .toString()
      .split('\0')
      .map((row) => row.slice(3)),
  );
  const files = changes.map(({ path }) => path).filter((path) => dirty.has(prefix + path));
  if (files.length === 0) return;
  const reason = 'These files hold uncommitted work, which a git commit would take too. Nothing was changed.';
  throw new GitError(reason, { items: files });
}

export async function commit(
  { root, options }: Host,
  pending: PendingTransaction,
  { changes }: PreparedEdit,
): Promise<NonNullable<AgentResult['commit']>> {
  const transaction = await pending.commit();
  if (!options.gitCommit) return { transaction };
  const created = changes.flatMap(({ path, before }) => (before ? [] : [path]));
  try {
    if (created.length > 0)
      runGit(root, ['add', '--intent-to-add', ...PATHS_FROM_INPUT], { input: pathspecs(created) });
    const args = ['commit', '--only', `--message=${transaction.summary}`, ...PATHS_FROM_INPUT];
    runGit(root, args, { input: pathspecs(transaction.files) });
    return { transaction, gitCommit: currentCommit(root) };
  } catch (cause) {
    for (const file of created) tryGit(root, ['rm', '--cached', '--quiet', '--', `:(literal)${file}`]);
    const kept = `The change is applied, as ${transaction.id}, which \`undo\` reverts.`;
    throw new GitError(`${(cause as Error).message}\n${kept}`, { cause });
  }
}

function pathspecs(files: string[]): string {
  return files.map((file) => `:(literal)${file}\0`).join('');
}
