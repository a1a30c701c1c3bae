// What recent commits said and which source files they changed. Only names are read, never contents.
import { baseName } from '../model/paths.ts';
import { isSource } from './file-kinds.ts';
import { isInRepository, tryGit } from './git.ts';

export interface LoggedCommit {
  id: string;
  subject: string;
  /** Relative to the project root, under the names that they have now. */
  files: string[];
}

const MOST_COMMITS = 4000;
/** A commit that changes more says nothing about any one of its files. */
const MOST_FILES = 40;
const COMMIT_MARK = '\u0001';
/** Whatever a repository's settings say, git must run no other program. */
const LOG = ['-c', 'core.fsmonitor=false', 'log', '--no-show-signature', '--no-color', '--encoding=UTF-8'];

/** Changes when `HEAD` moves, or a shallow clone is made whole. Undefined where there is no history. */
export function historyVersion(root: string): string | undefined {
  return isInRepository(root) ? tryGit(root, ['rev-parse', '--is-shallow-repository', 'HEAD']) : undefined;
}

/** Newest first, and only the commits that lead to `HEAD`. Empty if git cannot tell. */
export function readLog(root: string): LoggedCommit[] {
  const range = ['--no-merges', `--max-count=${MOST_COMMITS}`, 'HEAD', '--'];
  const shape = [`--format=${COMMIT_MARK}%h %s`, '--name-status', '--find-renames=100%', '--relative', '-z'];
  const fields = (tryGit(root, [...LOG, ...shape, ...range]) ?? '').split('\0').values();
  const next = (): string => fields.next().value ?? '';
  const commits: LoggedCommit[] = [];
  const presentNames = new Map<string, string>();
  const nameNow = (file: string): string => presentNames.get(file) ?? file;
  for (const field of fields) {
    const status = field.trimStart();
    if (status.startsWith(COMMIT_MARK)) {
      const [id = '', ...words] = status.slice(1).split(' ');
      commits.push({ id, subject: words.join(' '), files: [] });
    } else if (status.startsWith('R')) {
      presentNames.set(next(), nameNow(next()));
    } else {
      const file = nameNow(next());
      if (isSource(baseName(file))) commits.at(-1)?.files.push(file);
    }
  }
  return commits.filter(({ files }) => files.length > 0 && files.length <= MOST_FILES);
}
