// Running git. Only `git commit` may use the network, through the user's hooks.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { GitError } from '../model/errors.ts';
import { isRepositoryTop } from './repository.ts';

/** A file as one commit has it. `path` is relative to the project root. */
export interface CommittedFile {
  path: string;
  blob: string;
  /** The folder of the submodule that holds it. */
  submodule?: string;
}

/** All that a commit has under the project root. */
export interface CommittedTree {
  /** The regular files, with those of submodules. */
  files: CommittedFile[];
  links: string[];
  /** Submodules that are not checked out, or whose clone lacks the commit that is asked for. */
  unread: string[];
}

interface GitOptions {
  input?: string;
  /** Added to this process's variables. */
  env?: Record<string, string>;
}

/** Git sets these for a hook. They hold for the hook's own folder, and are wrong for a subfolder or a submodule. */
const LOCATION =
  /^GIT_(?:DIR|(?:IMPLICIT_)?WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|(?:GRAFT|SHALLOW)_FILE)$/i;
/** A partial clone fetches what it lacks. Versions of git that do not know the first variable obey the second. */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
const NOT_FETCHED = /promisor remote|lazy fetching disabled/;
const FETCH_HINT = 'chain-map fetches nothing. In a partial clone, `git diff --stat <base>` brings what is missing.';

/** Runs git in `root`, with no shell, and gives its output. */
export function runGit(root: string, args: string[], { input, env }: GitOptions = {}): Buffer {
  const { status, stdout, stderr, error } = spawnSync('git', ['-C', root, ...args], {
    // Windows looks for a program in the working directory first, and a project's files must never run.
    cwd: dirname(process.execPath),
    input,
    // The untranslated messages are read below.
    env: { ...inheritedVariables(root), ...(args[0] !== 'commit' && { ...OFFLINE, LANGUAGE: 'en' }), ...env },
    maxBuffer: 2 ** 31,
    windowsHide: true,
  });
  // A git that fails before it has read its input also breaks the pipe, and its own message says more.
  if (error && !status) throw new GitError(`git cannot be run: ${error.message}`, { cause: error });
  if (status === 0) return stdout;
  const reason = stderr.toString().trim();
  if (NOT_FETCHED.test(reason)) throw new GitError(`This clone does not have all of that commit. ${FETCH_HINT}`);
  throw new GitError(`git ${args[0]} failed: ${reason.replace(/^fatal: /, '')}`);
}

/** Where no `.git` leads to the repository, the variables are all that does. */
function inheritedVariables(root: string): NodeJS.ProcessEnv {
  if (!isInRepository(root)) return process.env;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATION.test(name)));
}

export function isInRepository(folder: string): boolean {
  const parent = dirname(folder);
  return isRepositoryTop(folder) || (parent !== folder && isInRepository(parent));
}

/** The trimmed output, or undefined if git fails. */
export function tryGit(root: string, args: string[], options?: GitOptions): string | undefined {
  try {
    return runGit(root, args, options).toString().trim();
  } catch {
    return undefined;
  }
}

/** The commit checked out at `root`. There is none without git, outside a repository, or before the first commit. */
export function currentCommit(root: string): string | undefined {
  return tryGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD']);
}

/** The commit that `ref` names. Undefined for `HEAD` before the first commit, when every file is new. */
export function resolveRef(root: string, ref: string): string | undefined {
  const isShallow = runGit(root, ['rev-parse', '--is-shallow-repository']).toString().trim() === 'true';
  const commit = ref.startsWith('-')
    ? undefined
    : tryGit(root, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
  if (commit !== undefined || ref === 'HEAD') return commit;
  const hint = isShallow ? ' This is a shallow clone: `git fetch --unshallow` brings older commits.' : '';
  throw new GitError(`"${ref}" names no commit in this repository.${hint}`);
}

export function listCommit(root: string, commit: string): CommittedTree {
  const tree: CommittedTree = { files: [], links: [], unread: [] };
  const add = (id: string, submodule?: string): void => {
    const folder = join(root, submodule ?? '');
    for (const entry of runGit(folder, ['ls-tree', '-r', '-z', id]).toString().split('\0')) {
      const [, mode, object = '', name] = /^(\d+) \w+ (\w+)\t(.+)$/s.exec(entry) ?? [];
      if (name === undefined) continue;
      const path = submodule === undefined ? name : `${submodule}/${name}`;
      if (mode === '120000') tree.links.push(path);
      else if (mode !== '160000') tree.files.push({ path, blob: object, submodule });
      else if (hasCommit(join(root, path), object)) add(object, path);
      else tree.unread.push(path);
    }
  };
  add(commit);
  return tree;
}

function hasCommit(folder: string, commit: string): boolean {
  return isRepositoryTop(folder) && tryGit(folder, ['cat-file', '-e', `${commit}^{tree}`]) !== undefined;
}

/** The bytes of each file, in order. */
export function readBlobs(root: string, files: CommittedFile[]): Buffer[] {
  const blobs = new Map<CommittedFile, Buffer | undefined>();
  for (const submodule of new Set(files.map((file) => file.submodule))) {
    const own = files.filter((file) => file.submodule === submodule);
    const read = readBatch(join(root, submodule ?? ''), own);
    own.forEach((file, index) => blobs.set(file, read[index]));
  }
  return files.flatMap((file) => blobs.get(file) ?? []);
}

function readBatch(folder: string, files: CommittedFile[]): Buffer[] {
  const output = runGit(folder, ['cat-file', '--batch'], { input: files.map(({ blob }) => `${blob}\n`).join('') });
  let at = 0;
  return files.map(({ path }) => {
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('latin1', at, start).split(' ')[2]);
    if (Number.isNaN(size))
      throw new GitError(`This clone does not have the committed contents of ${path}. ${FETCH_HINT}`);
    at = start + size + 1;
    return output.subarray(start, start + size);
  });
}

/** The id that git gives these bytes, in a repository whose ids are as long as `like`. */
export function blobIdOf(bytes: Uint8Array, like = ''): string {
  const hash = createHash(like.length === 64 ? 'sha256' : 'sha1');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}
