import fs from 'node:fs';
import { ChainMapError, DatabaseError } from '../model/errors.ts';
import { readOptional } from '../workspace/repository.ts';
import { Database, hasReason, IN_MEMORY } from './database.ts';
import type { Store } from './store.ts';

/**
 * Whether `error` came of an index that is damaged or gone. SQLite reports only the damage that it trips over. The rest
 * gives rows that make no sense, and fails in whatever reads them, so an unexplained failure has the file checked.
 */
export function isIndexAtFault(store: Store, error: unknown): boolean {
  if (error instanceof ChainMapError && !(error instanceof DatabaseError)) return false;
  if (error instanceof DatabaseError) {
    if ([store.userPath, store.worktree.path].some((file) => file !== store.indexPath && error.message.includes(file)))
      return false;
    if (error.reason !== 'unavailable') return error.reason === 'corruption';
  }
  return store.isIndexGone || !isSound(store);
}

/**
 * Damage can also just hide rows. Checking the file takes too long for every query, so it is done when the file is not
 * as chain-map last left it. A damaged one is replaced.
 */
export function checkUnlessSealed(store: Store): void {
  if (store.isIndexGone || readOptional(sealFile(store)) === sealOf(store)) return;
  if (!isSound(store)) store.discardIndex();
}

/** Notes how the file stands, after a query that began with `checkUnlessSealed`. */
export function seal(store: Store): void {
  const now = sealOf(store);
  try {
    if (now !== undefined && readOptional(sealFile(store)) !== now) fs.writeFileSync(sealFile(store), now);
  } catch {
    // Then the next query checks the file again.
  }
}

function sealFile({ indexPath }: Store): string {
  return `${indexPath}-seal`;
}

function sealOf({ indexPath }: Store): string | undefined {
  const stats = fs.statSync(indexPath, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeNs}`;
}

function isSound({ indexPath }: Store): boolean {
  if (indexPath === IN_MEMORY) return true;
  // The store's own connection would check the pages that it remembers.
  const db = new Database(indexPath);
  try {
    return db.get<{ integrity_check: string }>('PRAGMA integrity_check(1)')?.integrity_check === 'ok';
  } catch (error) {
    return !hasReason(error, 'corruption');
  } finally {
    db.close();
  }
}
