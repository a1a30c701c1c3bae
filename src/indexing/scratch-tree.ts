// A copy of a project in which imports resolve as they do in the original.
import fs from 'node:fs';
import path from 'node:path';
import { ChainMapError } from '../model/errors.ts';
import { findConfigFiles } from '../workspace/config-files.ts';
import { isToolFolder } from '../workspace/file-kinds.ts';
import { namesIn } from '../workspace/installs.ts';
import {
  enclosingFolders,
  gitFolder,
  isRepositoryTop,
  readOptional,
  realFolder,
  sharedGitFolder,
} from '../workspace/repository.ts';
import type { WorkspaceScan } from '../workspace/scan.ts';
import { statOrUndefined } from '../workspace/readings.ts';

export interface ScratchChange {
  path: string;
  /** Null removes the file. */
  after: Uint8Array | null;
}

/** Nothing larger is indexed, so only its name matters. */
const LARGEST_COPIED_BYTES = 4 * 2 ** 20;
/** Never linked, so that a build run in the copy cannot write to the user's own. */
const OUTPUT_NAMES = new Set(['dist', 'build', 'out', 'coverage']);

/** Copies the files that are not ignored, applies `changes`, and links the rest. Gives the root of the copy. */
export function copyTree(scan: WorkspaceScan, changes: ScratchChange[], destination: string): string {
  const { root } = scan;
  // Folders above the root may hold its tsconfig, its dependencies and its ignore rules.
  const folders = enclosingFolders(root);
  const top = folders.at(-1) ?? root;
  const inCopy = (original: string): string => path.join(destination, path.basename(top), path.relative(top, original));

  const files = [...scan.files.map((file) => file.path), ...scan.otherFiles];
  const contents = new Map<string, Uint8Array | null | undefined>(files.map((file) => [file, undefined]));
  for (const change of changes) contents.set(requireInside(change.path), change.after);
  const made = new Set(folders);
  fs.mkdirSync(inCopy(root), { recursive: true });
  for (const [file, bytes] of contents) {
    if (bytes === null) continue;
    const original = path.join(root, file);
    if (!made.has(path.dirname(original))) fs.mkdirSync(inCopy(path.dirname(original)), { recursive: true });
    for (let folder = path.dirname(original); !made.has(folder); folder = path.dirname(folder)) made.add(folder);
    if (bytes) fs.writeFileSync(inCopy(original), bytes, { mode: statOrUndefined(original)?.mode });
    else copyFile(original, inCopy(original));
  }

  // Links come last, so that nothing above is written through one.
  const { outputFolders } = findConfigFiles(root, { files, installs: [], skipped: [] });
  const settled = new Set([...made, ...[...contents.keys(), ...outputFolders].map((it) => path.join(root, it))]);
  const link = (original: string): void => {
    const real = realFolder(original);
    // A workspace package is installed as a link into the project, and has to lead into the copy.
    makeLink(original, made.has(real) ? inCopy(real) : real, inCopy(original));
  };
  for (const folder of made) {
    for (const name of namesIn(folder)) {
      const original = path.join(folder, name);
      if (name === 'node_modules') linkPackages(original, inCopy, link);
      else if (!settled.has(original) && !isToolFolder(name) && !OUTPUT_NAMES.has(name)) link(original);
    }
  }
  if (isRepositoryTop(top)) copyExcludes(top, inCopy(top));
  return inCopy(root);
}

function requireInside(file: string): string {
  const normal = path.posix.normalize(file.replaceAll(path.sep, '/'));
  if (!path.isAbsolute(file) && normal.split('/')[0] !== '..') return normal;
  throw new ChainMapError('invalid_argument', `${file} is outside the project.`);
}

function copyFile(from: string, to: string): void {
  try {
    if (fs.statSync(from).size > LARGEST_COPIED_BYTES) fs.writeFileSync(to, '');
    else fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  } catch (error) {
    // A file that has gone, or cannot be read, is not in the user's index either.
    if (!['ENOENT', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

function linkPackages(folder: string, inCopy: (original: string) => string, link: (original: string) => void): void {
  if (!statOrUndefined(folder)?.isDirectory()) return;
  fs.mkdirSync(inCopy(folder), { recursive: true });
  for (const name of namesIn(folder)) {
    const original = path.join(folder, name);
    if (name.startsWith('@')) linkPackages(original, inCopy, link);
    else if (!(name.startsWith('.') && isToolFolder(name)) && !fs.existsSync(inCopy(original))) link(original);
  }
}

/** On Windows only a junction, which is for folders, can be made without privileges. */
function makeLink(original: string, target: string, link: string): void {
  const stats = statOrUndefined(original);
  if (stats?.isDirectory()) fs.symlinkSync(target, link, 'junction');
  else if (stats?.isFile()) copyFile(original, link);
}

/** The `.git` folder is no repository: it only marks the top, and carries the ignore rules that git keeps there. */
function copyExcludes(top: string, copy: string): void {
  const rules = readOptional(path.join(sharedGitFolder(top) ?? gitFolder(top), 'info', 'exclude'));
  fs.mkdirSync(path.join(copy, '.git', 'info'), { recursive: true });
  fs.writeFileSync(path.join(copy, '.git', 'info', 'exclude'), rules ?? '');
}
