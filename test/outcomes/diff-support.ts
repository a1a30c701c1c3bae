import { execFileSync } from 'node:child_process';
import type { BehaviourDiff } from '../../src/index.ts';
import { makeProject } from '../support/project.ts';

export function git(root: string, ...args: string[]) {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false', 'core.autocrlf=false'];
  const flags = settings.flatMap((setting) => ['-c', setting]);
  return execFileSync('git', [...flags, ...args], { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commitAll(root: string) {
  git(root, 'add', '-A');
  git(root, 'commit', '--allow-empty', '-m', 'Change');
  return git(root, 'rev-parse', 'HEAD');
}

/** A repository whose `main` has one commit, of `files`. */
export function makeRepository(files: Record<string, string>) {
  const root = makeProject(files);
  git(root, 'init', '-b', 'main');
  commitAll(root);
  return root;
}

/** One line for each change. */
export function linesOf({ changes }: BehaviourDiff) {
  return changes.map((change) => {
    const head = `${change.kind} ${'entry' in change ? change.entry.label : change.symbol.id}`;
    if ('outcomes' in change) return `${head}: ${change.outcomes.map(({ label }) => label).join(', ')}`;
    if ('outcome' in change) {
      const { label, through, doubts } = change.outcome;
      const path = through.map((id) => id.split('::')[1]).join(' > ');
      return `${head}: ${label} through ${path}${doubts.map((doubt) => ` [${doubt}]`).join('')}`;
    }
    if ('before' in change) return `${head}: ${change.before} to ${change.entry.authentication}`;
    if ('added' in change) return `${head}: +${change.added.join()} -${change.removed.join()}`;
    if ('why' in change) return `${head}: ${change.why.reason}`;
    if ('isNew' in change) return change.isNew ? `${head} (new)` : head;
    const parts = change.differences.map(({ part, before = '', after = '' }) => `${part} (${before}) to (${after})`);
    return `${head}: ${parts.join('; ')}`;
  });
}
