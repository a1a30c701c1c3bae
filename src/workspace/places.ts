// Where chain-map keeps its own files. docs/storage.md says what goes where.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseError } from '../model/errors.ts';
import { tryGit } from './git.ts';
import { enclosingFolders, gitFolder, realFolder, sharedGitFolder } from './repository.ts';

export const STATE_FOLDER = '.chain-map';

/** A project's folders in git's own directory, which no `git clean` empties and no clone fills. They may not exist yet. */
export interface GitPlaces {
  /** For all worktrees. */
  shared: string;
  /** For this worktree. In the main one it is `shared`. */
  own: string;
  isWritable: boolean;
}

/** Found without running git, since every query asks. */
export function gitPlaces(root: string): GitPlaces | undefined {
  const real = realFolder(root);
  const top = enclosingFolders(real).at(-1) ?? real;
  const ownGit = gitFolder(top);
  if (!fs.existsSync(path.join(ownGit, 'HEAD'))) return undefined;
  const sharedGit = sharedGitFolder(top) ?? ownGit;
  const project = projectFolder(path.relative(top, real));
  const [shared, own] = [path.join(sharedGit, project), path.join(ownGit, project)];
  return { shared, own, isWritable: [sharedGit, ownGit, shared, own].every(mayWrite) };
}

/** For what can be made again. It is `.chain-map/`, unless a write there could go through a link. */
export function stateFolder(root: string): string {
  const folder = path.join(root, STATE_FOLDER);
  const link = findLink(folder);
  if (link === undefined) return folder;
  const git = gitPlaces(root);
  if (git?.isWritable) return path.join(git.own, 'state');
  throw linkRefusal(link);
}

/** The first symbolic link at or under `file`. */
export function findLink(file: string): string | undefined {
  try {
    if (fs.lstatSync(file).isSymbolicLink()) return file;
    return fs
      .readdirSync(file, { withFileTypes: true })
      .filter((item) => !item.isFile())
      .map((item) => findLink(path.join(file, item.name)))
      .find((link) => link !== undefined);
  } catch {
    // It is absent, or no folder.
    return undefined;
  }
}

export function linkRefusal(link: string): DatabaseError {
  const advice = 'Remove it. To keep the index elsewhere, use --db <path>.';
  return new DatabaseError('unavailable', `${link} is a link, and chain-map writes through none. ${advice}`);
}

/**
 * Where something in a repository's `.chain-map/` came from. Only what is `local` was stored by this user: whatever git
 * tracks may have come with a clone. Names that start with `name` count too, as a database's log does.
 */
export function originOf(root: string, name: string): 'local' | 'tracked' | 'link' | 'unknown' {
  const folder = path.join(root, STATE_FOLDER);
  if (fs.lstatSync(folder).isSymbolicLink()) return 'link';
  const isNamed = (other: string): boolean => other.toLowerCase().startsWith(name);
  if (fs.readdirSync(folder).some((other) => isNamed(other) && findLink(path.join(folder, other)))) return 'link';
  const list = ['-c', 'core.fsmonitor=', 'ls-files', '-z', '--', `:(icase)${STATE_FOLDER}`];
  const tracked = tryGit(root, list, { env: { GIT_LITERAL_PATHSPECS: '0' } })?.split('\0');
  if (!tracked) return 'unknown';
  // The folder itself is listed if it is a submodule.
  const isHit = (file: string): boolean => file !== '' && isNamed(file.split('/')[1] ?? name);
  return tracked.some(isHit) ? 'tracked' : 'local';
}

const WHY_UNUSED = {
  tracked: `git tracks it, so it may be somebody else's. If it is yours, run \`git rm -r --cached ${STATE_FOLDER}\``,
  link: 'it lies behind a symbolic link. If it is yours, put the files themselves in place of the link',
  unknown: 'git could not say whether it came with a clone. See what `git status` says',
};

export function notUsed(file: string, origin: keyof typeof WHY_UNUSED): string {
  return `${file} is not used: ${WHY_UNUSED[origin]}.`;
}

/** Makes a folder. If it is a `.chain-map/`, it also keeps itself out of git. */
export function makeFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true });
  if (path.basename(folder) !== STATE_FOLDER) return;
  const ignoreFile = path.join(folder, '.gitignore');
  // A full disk leaves it empty.
  if (!fs.lstatSync(ignoreFile, { throwIfNoEntry: false })?.size) fs.writeFileSync(ignoreFile, '*\n');
}

/** The digest keeps projects apart whatever their depth, and the name lets a person find theirs. */
function projectFolder(subfolder: string): string {
  if (subfolder === '') return 'chain-map';
  const digest = createHash('sha1').update(subfolder.split(path.sep).join('/').normalize()).digest('hex');
  return path.join('chain-map', 'projects', `${path.basename(subfolder).slice(0, 40)}-${digest.slice(0, 12)}`);
}

function mayWrite(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT';
  }
}
