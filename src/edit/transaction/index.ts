// A change to several files as one transaction. docs/storage.md describes the journal and what survives a failure.
import type { FileChange, PreparedEdit, Transaction } from '../../model/edits.ts';
import { ChainMapError, EditConflictError, throwIfCancelled } from '../../model/errors.ts';
import type { RunOptions } from '../../model/progress.ts';
import {
  type Entry,
  listEntries,
  newEntry,
  readEntry,
  readTransaction,
  saveEntry,
  setState,
  toTransaction,
} from './journal.ts';
import { mayNeedRecovery } from './layout.ts';
import { lock, type Release, writeFailure } from './lock.ts';
import { confineChanges } from './paths.ts';
import { settleInterrupted } from './recover.ts';
import { Replacement } from './replacement.ts';
import { conflict, markClosed, markOpen, takeBack, writeAll } from './steps.ts';

export { recover } from './recover.ts';

/** Written but not final: if the process dies, the next command rolls it back. Other changes wait until it is ended. */
export interface PendingTransaction {
  id: string;
  files: string[];
  /** If this fails, the change is rolled back. */
  commit(): Promise<Transaction>;
  /** Throws `EditConflictError` naming the files edited meanwhile, having restored the others. Harmless once ended. */
  rollback(): Promise<void>;
}

type Edit = Pick<PreparedEdit, 'summary' | 'changes'>;

/** Writes all of the changes or none. It may wait for another change, so do not call it from inside a query. */
export function applyChanges(
  root: string,
  summary: string,
  changes: FileChange[],
  options: RunOptions & { pending: true },
): Promise<PendingTransaction>;
export function applyChanges(
  root: string,
  summary: string,
  changes: FileChange[],
  options?: RunOptions & { pending?: false },
): Promise<Transaction>;
export async function applyChanges(
  root: string,
  summary: string,
  changes: FileChange[],
  { pending = false, ...options }: RunOptions & { pending?: boolean } = {},
): Promise<Transaction | PendingTransaction> {
  const release = await lock(root, options);
  try {
    settleInterrupted(root, options);
    const entry = write(root, { summary, changes });
    if (pending) return leavePending(root, entry, release);
    const transaction = commit(root, entry);
    release();
    return transaction;
  } catch (error) {
    release();
    throw error;
  }
}

/** Holds the lock while `prepare` runs, so that no other change comes between checking an edit and writing it. */
export function prepareAndApply<Prepared extends Edit>(
  root: string,
  prepare: () => Promise<Prepared>,
  options: RunOptions,
): Promise<{ edit: Prepared; transaction: Transaction | null }> {
  return withLock(root, options, async () => {
    const edit = await prepare();
    throwIfCancelled(options.signal);
    return { edit, transaction: edit.changes.length > 0 ? commit(root, write(root, edit)) : null };
  });
}

/** Restores the bytes from before a change, by default the last one that is still applied. */
export async function undo(root: string, id?: string, options: RunOptions = {}): Promise<Transaction> {
  if (listEntries(root).length === 0 && !mayNeedRecovery(root)) throw nothingToUndo(root, id);
  return withLock(root, options, () => {
    const name = listEntries(root).findLast((it) => it.state === 'applied' && it.id === (id ?? it.id));
    if (!name) throw nothingToUndo(root, id);
    const entry = readEntry(root, name);
    const files = Replacement.of(root, { ...entry, state: 'undoing' });
    const edited = files.filter((file) => file.position() === 'other').map((file) => file.path);
    if (edited.length > 0) throw conflict(edited, `after "${entry.summary}", and undoing it would lose that work`);
    const unrestored = files.filter((file) => file.position() === 'start');
    orTakeBack(root, entry, () => {
      markOpen(root);
      setState(root, entry, 'undoing');
      writeAll(root, entry, unrestored);
    });
    conclude(root, entry, 'undone');
    return toTransaction(entry, 'undone');
  });
}

/** Newest first. An entry that cannot be read is left out; `undo` says what is wrong with it. */
export function listTransactions(root: string): Transaction[] {
  return listEntries(root)
    .toReversed()
    .flatMap(({ id, state }) => {
      try {
        return state === 'applied' || state === 'undone' ? [readTransaction(root, { id, state })] : [];
      } catch {
        return [];
      }
    });
}

async function withLock<T>(root: string, options: RunOptions, work: () => T | Promise<T>): Promise<T> {
  const release = await lock(root, options);
  try {
    settleInterrupted(root, options);
    return await work();
  } finally {
    release();
  }
}

function write(root: string, { summary, changes }: Edit): Entry {
  const entry = newEntry(root, summary, confineChanges(root, changes));
  const files = Replacement.of(root, entry);
  const changed = files.filter((file) => file.position() !== 'start').map((file) => file.path);
  if (changed.length > 0) throw conflict(changed, 'after the edit was worked out');
  orTakeBack(root, entry, () => {
    markOpen(root);
    saveEntry(root, entry);
    writeAll(root, entry, files);
  });
  return entry;
}

function commit(root: string, entry: Entry): Transaction {
  conclude(root, entry, 'applied');
  return toTransaction(entry, 'applied');
}

/** The rename is what makes it final. After that nothing may be reported as a failure, since the files have changed. */
function conclude(root: string, entry: Entry, state: Transaction['status']): void {
  orTakeBack(root, entry, () => {
    try {
      setState(root, entry, state);
      markClosed(root);
    } catch (error) {
      if (entry.state !== state) throw error;
    }
  });
}

function leavePending(root: string, entry: Entry, release: Release): PendingTransaction {
  orTakeBack(root, entry, () => setState(root, entry, 'pending'));
  let isOpen = true;
  const end = async <T>(work: () => T): Promise<T> => {
    if (!isOpen) throw new ChainMapError('invalid_argument', `Change ${entry.id} has already ended.`);
    isOpen = false;
    try {
      return work();
    } finally {
      release();
    }
  };
  return {
    id: entry.id,
    files: entry.changes.map((change) => change.path),
    commit: () => end(() => commit(root, entry)),
    rollback: async () => (isOpen ? end(() => rollBack(root, entry)) : undefined),
  };
}

function orTakeBack(root: string, entry: Entry, work: () => void): void {
  try {
    work();
  } catch (error) {
    rollBack(root, entry);
    throw writeFailure(error, 'Nothing was changed.');
  }
}

function rollBack(root: string, entry: Entry): void {
  let kept: string[];
  try {
    // An undo that failed before it began has nothing to take back.
    kept = entry.state === 'applied' ? [] : takeBack(root, entry);
    markClosed(root);
  } catch (error) {
    throw writeFailure(error, 'The next command will finish rolling the change back.');
  }
  if (kept.length === 0) return;
  const message = `"${entry.summary}" was rolled back, except in these files, which were edited meanwhile:`;
  throw new EditConflictError(message, kept, { items: kept });
}

function nothingToUndo(root: string, id: string | undefined): ChainMapError {
  if (id === undefined) return new ChainMapError('invalid_argument', 'There is no change to undo.');
  const isUndone = listEntries(root).some((entry) => entry.id === id && entry.state === 'undone');
  const message = isUndone ? `Change ${id} has already been undone.` : `No applied change has the id "${id}".`;
  return new ChainMapError('invalid_argument', message);
}
