import fs from 'node:fs';
import { ChainMapError } from '../model/errors.ts';
import { isSource, isToolFolder } from './file-kinds.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { readOnce, statOrUndefined } from './readings.ts';
import { readOptional, sharedGitFolder } from './repository.ts';
import type { Selection } from './selection.ts';
import { systemErrorCode } from './system-error.ts';

export interface SkippedFile {
  /** A whole folder ends in `/`. */
  path: string;
  reason: string;
}

export interface Listing {
  /** Every regular file that is not ignored. */
  files: string[];
  /** Every `node_modules` folder beside such files. */
  installs: string[];
  skipped: SkippedFile[];
}

type Entry = Pick<fs.Dirent, 'name' | 'isFile' | 'isDirectory' | 'isSymbolicLink'>;

const FOREIGN_MANIFESTS = ['composer.json', 'go.mod', 'Gemfile'];

/** Symbolic links are never followed, so there are no loops and no file is listed twice. */
export function listFiles(
  root: string,
  selection: Selection,
  read = readOnce,
  presence?: ReadonlyMap<string, boolean>,
): Listing {
  const listing: Listing = { files: [], installs: [], skipped: [] };

  function visit(folder: string, inherited: IgnoreRules): void {
    const absolute = `${root}/${folder}`;
    const onDisk = read(() => entriesIn(absolute), absolute);
    const entries = presence ? withPresence(onDisk, folder, presence) : onDisk;
    if (typeof entries === 'string') {
      if (folder === '')
        throw new ChainMapError('invalid_argument', `The project folder ${root} cannot be read (${entries}).`);
      listing.skipped.push({ path: folder, reason: `unreadable (${entries})` });
      return;
    }
    const holds = (name: string): boolean => entries.some((entry) => entry.name === name);
    if (
      folder !== '' &&
      holds('.git') &&
      read(() => sharedGitFolder(absolute)) &&
      !selection.names(folder.slice(0, -1))
    ) {
      listing.skipped.push({ path: folder, reason: 'another git worktree' });
      return;
    }
    const ignoreFile = `${absolute}.gitignore`;
    const ignored = holds('.gitignore') ? read(() => readOptional(ignoreFile), ignoreFile) : undefined;
    const rules = ignored === undefined ? inherited : inherited.inside(folder, ignored);

    for (const entry of entries) {
      const path = folder + entry.name;
      if (entry.name === 'node_modules') listing.installs.push(path);
      if (entry.isDirectory()) {
        const isForeign = isToolFolder(entry.name) || (entry.name === 'vendor' && FOREIGN_MANIFESTS.some(holds));
        if (!isForeign && !rules.ignores(entry.name, `${path}/`)) visit(`${path}/`, rules);
        else if (selection.names(path)) visit(`${path}/`, IgnoreRules.none());
      } else if (entry.name !== '.git' && (!rules.ignores(entry.name, path) || selection.names(path))) {
        if (entry.isFile()) listing.files.push(path);
        else if (entry.isSymbolicLink() && !isToolFolder(entry.name)) addLink(path);
      }
    }
  }

  function addLink(path: string): void {
    const target = read(() => kindOf(`${root}/${path}`));
    if (target === 'folder') listing.skipped.push({ path: `${path}/`, reason: 'symbolic link' });
    else if (isSource(path)) listing.skipped.push({ path, reason: 'symbolic link' });
    else if (target === 'file') listing.files.push(path);
  }

  visit('', IgnoreRules.above(root, read));
  listing.files.sort();
  return listing;
}

/** Or the code of the error. */
function entriesIn(folder: string): fs.Dirent[] | string {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return systemErrorCode(error);
  }
}

/** A folder's entries once these files have come (true) and gone (false). */
function withPresence(
  onDisk: Entry[] | string,
  folder: string,
  presence: ReadonlyMap<string, boolean>,
): Entry[] | string {
  const inside = [...presence].filter(([path]) => path.startsWith(folder));
  if (inside.length === 0) return onDisk;
  const entries = new Map((typeof onDisk === 'string' ? [] : onDisk).map((entry) => [entry.name, entry]));
  for (const [path, isThere] of inside) {
    const [name = '', below] = path.slice(folder.length).split('/');
    const isFile = below === undefined;
    if (isThere)
      entries.set(name, { name, isFile: () => isFile, isDirectory: () => !isFile, isSymbolicLink: () => false });
    else if (isFile && !entries.get(name)?.isDirectory()) entries.delete(name);
  }
  return [...entries.values()];
}

function kindOf(path: string): 'folder' | 'file' | undefined {
  const stats = statOrUndefined(path);
  if (stats?.isDirectory()) return 'folder';
  return stats?.isFile() ? 'file' : undefined;
}
