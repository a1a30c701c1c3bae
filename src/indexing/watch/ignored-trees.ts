// Which folders a watcher has to hear from, and which it must stay out of.
import fs from 'node:fs';
import { folderOf } from '../../model/paths.ts';
import { isToolFolder } from '../../workspace/file-kinds.ts';
import { IgnoreRules } from '../../workspace/ignore-rules.ts';
import { readOptional } from '../../workspace/repository.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';

/** Relative to the root, each ending in `/`. The root itself is empty. */
export interface Folders {
  watched: string[];
  /** The top of each ignored tree. */
  ignored: string[];
}

/** A folder with a scanned file is watched. So is an empty one, unless a file in it would be left out. */
export function sortFolders({ root, files, otherFiles, skipped }: WorkspaceScan): Folders {
  const holders = new Set([...files.map(({ path }) => path), ...otherFiles].map(folderOf));
  const occupied = new Set([...holders].flatMap((folder) => foldersOf(`${folder}/`)));
  const leftOut = new Set(skipped.map(({ path }) => path));
  const folders: Folders = { watched: [], ignored: [] };

  function visit(folder: string, inherited: IgnoreRules): void {
    folders.watched.push(folder);
    const rules = inherited.inside(folder, readOptional(`${root}/${folder}.gitignore`));
    for (const name of subfoldersOf(`${root}/${folder}`)) {
      const path = `${folder}${name}/`;
      const isIgnored = leftOut.has(path) || isToolFolder(name) || rules.ignores(name, path);
      // The settings can bring back an ignored folder, and then no outer rule holds inside it.
      if (occupied.has(path)) visit(path, isIgnored ? IgnoreRules.none() : rules);
      else if (isIgnored || holdsUnscannedVendor(root, path)) folders.ignored.push(path);
      else visit(path, rules);
    }
  }
  visit('', IgnoreRules.above(root));
  return folders;
}

/** The scan passes over the packages of other languages. */
function holdsUnscannedVendor(root: string, folder: string): boolean {
  return /(?:^|\/)vendor\/$/.test(folder) && subfoldersOf(`${root}/${folder}`).length > 0;
}

function foldersOf(file: string): string[] {
  return Array.from(file.matchAll(/\//g), ({ index }) => file.slice(0, index + 1));
}

function subfoldersOf(folder: string): string[] {
  try {
    const entries = fs.readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  } catch {
    // It has gone since the scan, and an event says so.
    return [];
  }
}
