// Moves the journal from `.chain-map/` into git's directory. Each file is on disk there before it is deleted here, and
// nothing uses the journal until all have moved, so after a crash the next command just carries on.
import fs from 'node:fs';
import path from 'node:path';
import { rename } from '../../workspace/write.ts';
import { contentOf, isSame, removeFile, removeFolderIfEmpty, statsOf, syncFolder, writeNewFile } from './disk.ts';
import { entriesIn, type EntryName, isUnfinished } from './journal.ts';
import { LOCK, OPEN } from './layout.ts';

const DRAFT = 'draft';

/** The caller holds the locks of both. */
export function moveJournal(from: string, to: string): void {
  const [open, newOpen] = [path.join(from, OPEN), path.join(to, OPEN)];
  if (statsOf(open)) {
    fs.mkdirSync(newOpen, { recursive: true });
    for (const name of fs.readdirSync(open)) copy(path.join(open, name), path.join(newOpen, name), to);
    syncFolder(to);
  }
  const held = entriesIn(to);
  for (const entry of entriesIn(from)) {
    const file = fileIn(from, entry);
    const isCopy = (other: EntryName): boolean =>
      tagOf(other) === tagOf(entry) && isSame(contentOf(fileIn(to, other)), contentOf(file));
    if (!held.some(isCopy)) {
      const moved = placedAfter(held, entry);
      copy(file, fileIn(to, moved), to);
      held.push(moved);
    }
    removeFile(file);
  }
  fs.rmSync(open, { recursive: true, force: true });
  syncFolder(from);
}

/** Once its lock has been released. */
export function removeMovedJournal(folder: string): void {
  fs.rmSync(path.join(folder, LOCK), { force: true, maxRetries: 3 });
  removeFolderIfEmpty(folder);
}

/** `undo` takes the highest number for the latest. An unfinished entry keeps its id, which its staged files bear. */
function placedAfter(held: EntryName[], entry: EntryName): EntryName {
  const last = held.reduce((most, { id }) => Math.max(most, parseInt(id)), 0);
  return isUnfinished(entry) || parseInt(entry.id) > last ? entry : { ...entry, id: `${last + 1}-${tagOf(entry)}` };
}

/** A rename would fail where a worktree and its repository are on different disks. */
function copy(from: string, to: string, journal: string): void {
  const draft = path.join(journal, DRAFT);
  writeNewFile(draft, fs.readFileSync(from), statsOf(from));
  rename(draft, to);
  syncFolder(path.dirname(to));
}

function fileIn(folder: string, { id, state }: EntryName): string {
  return path.join(folder, `${id}.${state}`);
}

function tagOf({ id }: EntryName): string {
  return id.slice(id.indexOf('-') + 1);
}
