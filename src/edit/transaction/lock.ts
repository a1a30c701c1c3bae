import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseError, throwIfCancelled } from '../../model/errors.ts';
import type { RunOptions } from '../../model/progress.ts';
import { tryProcessLock } from '../../store/process-lock.ts';
import { findLink, linkRefusal, makeFolder, notUsed } from '../../workspace/places.ts';
import { systemErrorCode } from '../../workspace/system-error.ts';
import { statsOf, syncFolder } from './disk.ts';
import { journalFolder, localJournal, localJournalOrigin, LOCK } from './layout.ts';
import { moveJournal, removeMovedJournal } from './move-journal.ts';

export const POLL_MS = 25;
/** The holder may be running a project's tests. */
const PATIENCE_MS = 15 * 60_000;

export type Release = () => void;

/** Whoever holds it finds the whole journal in `journalFolder`. */
export function tryLock(root: string): Release | undefined {
  const [folder, local] = [journalFolder(root), localJournal(root)];
  const origin = localJournalOrigin(root);
  if (folder === local) {
    const link = findLink(path.dirname(local));
    if (link !== undefined) throw linkRefusal(link);
    if (origin && origin !== 'local') throw new DatabaseError('unavailable', notUsed(local, origin));
  }
  makeJournalFolder(folder);
  const release = tryProcessLock(path.join(folder, LOCK));
  if (!release || folder === local || origin !== 'local') return release;
  let isMoved = false;
  try {
    isMoved = tryMove(local, folder);
    return isMoved ? release : undefined;
  } finally {
    if (!isMoved) release();
  }
}

/** A process that cannot write to git's directory, or an earlier release, may be in the middle of a change. */
function tryMove(local: string, folder: string): boolean {
  if (!statsOf(local)?.isDirectory()) return true;
  const release = tryProcessLock(path.join(local, LOCK));
  if (!release) return false;
  try {
    try {
      moveJournal(local, folder);
    } finally {
      release();
    }
    removeMovedJournal(local);
    return true;
  } catch (error) {
    throw writeFailure(error, `The next command will finish moving the journal to ${folder}.`);
  }
}

/** Waits until no other change is being made, by this process or any other. */
export async function lock(root: string, { signal, onProgress }: RunOptions): Promise<Release> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let attempt = 0; Date.now() < deadline; attempt++) {
    throwIfCancelled(signal);
    const release = tryLock(root);
    if (release) return release;
    if (attempt === 0) onProgress?.({ stage: 'edit', status: 'progress', message: 'Waiting for another change' });
    await sleep(POLL_MS);
  }
  throw new DatabaseError('locked', `Gave up waiting for another change to ${root} to finish.`);
}

/** A failed system call as an error that says what became of the files. Any other error is returned as it is. */
export function writeFailure(error: unknown, outcome: string): unknown {
  if (!(error instanceof Error && 'syscall' in error)) return error;
  const isFull = ['ENOSPC', 'EDQUOT'].includes(systemErrorCode(error));
  const message = `${isFull ? 'The disk is full' : 'A file cannot be written'} (${error.message}). ${outcome}`;
  return new DatabaseError(isFull ? 'disk_full' : 'unavailable', message, { cause: error });
}

function makeJournalFolder(folder: string): void {
  const parent = path.dirname(folder);
  try {
    makeFolder(parent);
    if (fs.mkdirSync(folder, { recursive: true })) for (const name of [parent, path.dirname(parent)]) syncFolder(name);
  } catch (error) {
    throw writeFailure(error, 'Nothing was changed.');
  }
}
