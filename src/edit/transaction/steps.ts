// The order of writes that makes a change atomic. All are synchronous, and the caller holds the lock.
import fs from 'node:fs';
import path from 'node:path';
import { EditConflictError } from '../../model/errors.ts';
import { folderOf } from '../../model/paths.ts';
import { removeFile, removeFolderIfEmpty, statsOf, syncFolder } from './disk.ts';
import { type Entry, entryFile, setState } from './journal.ts';
import { journalFolder, openFolder } from './layout.ts';
import { isFolderStillInside } from './paths.ts';
import { Replacement } from './replacement.ts';

export function markOpen(root: string): void {
  fs.mkdirSync(openFolder(root));
  syncFolder(journalFolder(root));
}

export function markClosed(root: string): void {
  fs.rmSync(openFolder(root), { recursive: true, force: true });
}

/** Stages every file before it replaces the first. */
export function writeAll(root: string, entry: Entry, files: Replacement[]): void {
  for (const { file } of files) fs.mkdirSync(path.dirname(file), { recursive: true });
  for (const file of files) file.stage();
  syncFolders(root, entry);
  syncFolder(openFolder(root));
  for (const file of files) {
    // An editor takes no lock of ours.
    if (file.position() !== 'start') throw conflict([file.path], 'while it was being written');
    file.moveToEnd();
  }
  tidy(root, entry, entry.state === 'undoing');
}

/** Moves the files that an interrupted change had not reached. */
export function finish(root: string, entry: Entry): void {
  for (const file of Replacement.of(root, entry)) if (file.position() === 'start') file.moveToEnd();
  tidy(root, entry, entry.state === 'undoing');
  setState(root, entry, entry.state === 'undoing' ? 'undone' : 'applied');
}

/** Takes back an unfinished change or undo. Returns the files that keep their part of it, under later work. */
export function takeBack(root: string, entry: Entry): string[] {
  const kept: string[] = [];
  const isUndo = entry.state === 'undoing';
  for (const file of Replacement.of(root, entry)) {
    const position = file.position();
    const wasRestoredByHand = isUndo && !file.isStaged() && !file.wasSwapped();
    if (position === 'end' && !wasRestoredByHand) file.moveToStart();
    if (position === 'other' && (entry.state === 'pending' || file.wasSwapped())) kept.push(file.path);
  }
  tidy(root, entry, !isUndo);
  if (isUndo) setState(root, entry, 'applied');
  else if (kept.length === 0) forget(root, entry);
  else if (statsOf(entryFile(root, entry))) setState(root, entry, 'abandoned');
  return kept;
}

export function conflict(files: string[], when: string): EditConflictError {
  return new EditConflictError(`Nothing was written, as these files changed ${when}:`, files, { items: files });
}

function forget(root: string, entry: Entry): void {
  removeFile(entryFile(root, entry));
  syncFolder(journalFolder(root));
}

/** `isReverted`: the files are as they were before the change, so the folders that it made go. Else those that it emptied do. */
function tidy(root: string, entry: Entry, isReverted: boolean): void {
  for (const file of Replacement.of(root, entry)) file.cleanUp();
  for (const folder of (isReverted ? entry.folders : foldersLeft(entry)).toReversed()) {
    if (isFolderStillInside(root, folder)) removeFolderIfEmpty(path.join(root, folder));
  }
  syncFolders(root, entry);
}

/** Parents first. */
function foldersLeft({ changes }: Entry): string[] {
  const folders = new Set(changes.filter(({ after }) => after === null).map((change) => folderOf(change.path)));
  for (const folder of folders) folders.add(folderOf(folder));
  return [...folders].filter((folder) => folder !== '').sort();
}

function syncFolders(root: string, { changes, folders }: Entry): void {
  const parents = [...changes.map((change) => change.path), ...folders].map((name) => path.dirname(name));
  for (const parent of new Set(parents)) syncFolder(path.join(root, parent));
}
