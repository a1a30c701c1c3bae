import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseError, throwIfCancelled } from '../../model/errors.ts';
import type { RunOptions } from '../../model/progress.ts';
import { notUsed } from '../../workspace/places.ts';
import { statsOf } from './disk.ts';
import { entriesIn, type Entry, entryFile, isUnfinished, listEntries, readEntry } from './journal.ts';
import { journalFolder, localJournal, localJournalOrigin, OPEN } from './layout.ts';
import { POLL_MS, tryLock, writeFailure } from './lock.ts';
import { Replacement } from './replacement.ts';
import { finish, markClosed, takeBack } from './steps.ts';

/** Writing takes milliseconds, so a writer that takes longer than this has probably been suspended. */
const WRITER_PATIENCE_MS = 3000;

/** Settles a change whose process died. One that is still alive is left alone. Warnings go to `onProgress`. */
export async function recover(root: string, options: RunOptions = {}): Promise<void> {
  const origin = localJournalOrigin(root);
  const local = localJournal(root);
  if (origin && origin !== 'local') {
    warn(options, notUsed(local, origin));
    if (journalFolder(root) === local) return;
  }
  const folders = [journalFolder(root), ...(origin === 'local' ? [local] : [])];
  const isOpen = (): boolean => folders.some((folder) => statsOf(path.join(folder, OPEN)));
  if (origin === 'local' && !isOpen()) return moveIfPossible(root, options);
  const deadline = Date.now() + WRITER_PATIENCE_MS;
  while (isOpen()) {
    const release = tryLock(root);
    if (release) {
      try {
        return settleInterrupted(root, options);
      } finally {
        release();
      }
    }
    // A pending change is whole, and may stay for minutes.
    if (folders.flatMap(entriesIn).some(({ state }) => state === 'pending')) return;
    if (Date.now() > deadline) return warn(options, 'Another process is in the middle of changing files.');
    await sleep(POLL_MS);
    throwIfCancelled(options.signal);
  }
}

/** With no change open, a query does not depend on the journal. */
function moveIfPossible(root: string, options: RunOptions): void {
  try {
    tryLock(root)?.();
  } catch (error) {
    if (!(error instanceof DatabaseError)) throw error;
    warn(options, error.message);
  }
}

/** The caller holds the lock, so whatever is unfinished has no owner. */
export function settleInterrupted(root: string, options: RunOptions): void {
  try {
    const unfinished = listEntries(root).filter(isUnfinished);
    for (const name of unfinished.toReversed()) warn(options, settle(root, readEntry(root, name)));
    markClosed(root);
  } catch (error) {
    throw writeFailure(error, 'An interrupted change is still to be rolled back. The next command will try again.');
  }
}

function settle(root: string, entry: Entry): string {
  const what = `${entry.state === 'undoing' ? 'The undo of' : 'The change'} "${entry.summary}" was interrupted`;
  if (isBuiltUpon(root, entry)) {
    const unchecked = entry.state === 'pending' ? ' Its checks may not have finished.' : '';
    finish(root, entry);
    return `${what}. Later work builds on it, so all of it was kept.${unchecked}`;
  }
  const kept = takeBack(root, entry);
  if (kept.length === 0) return `${what}, and has been rolled back.`;
  return (
    `${what}, and has been rolled back except in ${kept.join(', ')}, where there is later work. ` +
    `The earlier bytes are in ${entryFile(root, entry)}.`
  );
}

/** Later work is never overwritten. If it all lies on top of the change, only going forward leaves the tree whole. */
function isBuiltUpon(root: string, entry: Entry): boolean {
  const files = Replacement.of(root, entry);
  const edited = files.filter((file) => file.position() === 'other');
  const behind = files.filter((file) => file.position() === 'start');
  if (edited.length === 0) return false;
  if (entry.state === 'pending') return behind.length === 0;
  return edited.every((file) => file.wasSwapped()) && behind.every((file) => file.isStaged());
}

function warn({ onProgress }: RunOptions, message: string): void {
  onProgress?.({ stage: 'recover', status: 'completed', message, details: { warnings: [message] } });
}
