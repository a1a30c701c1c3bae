import fs from 'node:fs';
import path from 'node:path';
import { gitPlaces, originOf, STATE_FOLDER } from '../../workspace/places.ts';

const JOURNAL = 'journal';
export const OPEN = 'open';
export const LOCK = 'lock';

/** Not moved by `--db`: every process that opens the project has to find the same journal. */
export function journalFolder(root: string): string {
  const git = gitPlaces(root);
  return git?.isWritable ? path.join(git.own, JOURNAL) : localJournal(root);
}

/** Where the journal is outside a repository, or while git's directory is read-only. */
export function localJournal(root: string): string {
  return path.join(root, STATE_FOLDER, JOURNAL);
}

/** Exists from before a change's first write until after its last, and holds the files that it replaces. */
export function openFolder(root: string): string {
  return path.join(journalFolder(root), OPEN);
}

/** Where a repository's `.chain-map/journal/` came from, if it has one. */
export function localJournalOrigin(root: string): ReturnType<typeof originOf> | undefined {
  return fs.existsSync(localJournal(root)) && gitPlaces(root) ? originOf(root, JOURNAL) : undefined;
}

/** Asked before every query, so it runs no program. */
export function mayNeedRecovery(root: string): boolean {
  const [folder, local] = [journalFolder(root), localJournal(root)];
  return fs.existsSync(path.join(folder, OPEN)) || (folder !== local && fs.existsSync(local));
}
