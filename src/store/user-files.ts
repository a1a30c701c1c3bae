// Which files hold the user's data, and its way from `.chain-map/` into git's directory.
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseError } from '../model/errors.ts';
import { type GitPlaces, makeFolder, notUsed, originOf, STATE_FOLDER } from '../workspace/places.ts';
import { type Database, toDatabaseError } from './database.ts';
import { withProcessLock } from './process-lock.ts';
import { openUserDatabase } from './user-database.ts';
import { markChainsMerged, mergeAnnotations, mergeChains, mergeCheckpoint } from './user-merge.ts';
import { USER_MIGRATIONS } from './user-schema.ts';

const LOCAL_NAME = 'index.user.db';

/** The two are one file, except in a linked worktree. */
export interface UserFiles {
  /** Chains and annotations. */
  shared: string;
  /** The checkpoint. */
  own: string;
}

type Warn = (message: string) => void;
type Open = (file: string) => Database;

export function oneFile(file: string): UserFiles {
  return { shared: file, own: file };
}

/** Where the data is outside a repository, or while git's directory is read-only. */
export function localUserFile(root: string): string {
  return path.join(root, STATE_FOLDER, LOCAL_NAME);
}

/** Moves what `.chain-map/` holds into git's directory. What cannot be moved is used where it is. */
export function settleUserFiles(root: string, git: GitPlaces | undefined, warn: Warn): UserFiles {
  const local = localUserFile(root);
  if (!git) return oneFile(local);
  const kept = { shared: path.join(git.shared, 'user.db'), own: path.join(git.own, 'user.db') };
  const origin = fs.existsSync(local) ? originOf(root, LOCAL_NAME) : undefined;
  if (origin === 'tracked' || origin === 'link') {
    warn(notUsed(local, origin));
    return kept;
  }
  try {
    if (git.isWritable) {
      if (origin === 'unknown') throw new Error('git could not say whether it came with a clone.');
      if (origin === 'local') move(local, kept, path.basename(root), warn);
      return kept;
    }
    if (origin === undefined && fs.existsSync(kept.shared)) borrow(kept, local);
  } catch (error) {
    warn(`${local} is used in place of ${kept.shared} for now. ${(error as Error).message}`);
  }
  return oneFile(local);
}

/** The source is deleted only once all of it is on disk elsewhere. Until then, the next command does this again. */
function move(local: string, kept: UserFiles, suffix: string, warn: Warn): void {
  makeFolder(path.dirname(kept.own));
  withProcessLock(`${kept.own}-lock`, () => {
    if (!fs.existsSync(local)) return;
    const isUnused = withDatabases((open) => {
      const from = open(local);
      const isAlone = from.tryLeaveWriteAheadLog();
      from.transaction(() => {
        const shared = open(kept.shared);
        mergeAnnotations(from, shared);
        mergeCheckpoint(from, open(kept.own));
        for (const [before, after] of mergeChains(from, shared, suffix)) {
          warn(`The repository already has another chain called "${before}", so this one is now "${after}".`);
        }
      });
      return isAlone;
    });
    if (isUnused) removeIfPossible(local);
  });
}

/** SQLite cannot open a database with a log in a read-only folder, so the work goes on in a copy. `move` brings it back. */
function borrow(kept: UserFiles, local: string): void {
  makeFolder(path.dirname(local));
  withProcessLock(`${local}-lock`, () => {
    if (fs.existsSync(local)) return;
    const drafts = fs.mkdtempSync(`${local}-draft`);
    const whole = path.join(drafts, 'whole');
    try {
      withDatabases((open) => {
        const db = open(copyDatabase(kept.shared, path.join(drafts, 'shared')));
        markChainsMerged(db);
        db.exec('DELETE FROM checkpoint');
        mergeCheckpoint(open(copyDatabase(kept.own, path.join(drafts, 'own'))), db);
        db.run('VACUUM INTO ?', whole);
      });
      fs.renameSync(whole, local);
    } finally {
      removeIfPossible(drafts);
    }
  });
}

function copyDatabase(from: string, to: string): string {
  for (const suffix of ['', '-wal']) {
    // Not `copyFileSync`, which would copy a read-only mode too.
    if (fs.existsSync(from + suffix)) fs.writeFileSync(to + suffix, fs.readFileSync(from + suffix));
  }
  return to;
}

function withDatabases<Result>(work: (open: Open) => Result): Result {
  const opened: Database[] = [];
  try {
    return work((file) => {
      const db = openUserFile(file);
      opened.push(db);
      return db;
    });
  } finally {
    for (const db of opened) db.close();
  }
}

/** Created and migrated as needed. */
export function openUserFile(file: string): Database {
  try {
    makeFolder(path.dirname(file));
    return openUserDatabase(file, USER_MIGRATIONS);
  } catch (error) {
    throw error instanceof DatabaseError ? error : toDatabaseError(error, file);
  }
}

function removeIfPossible(file: string): void {
  try {
    fs.rmSync(file, { recursive: true, force: true });
  } catch {
    // Windows keeps a closed database locked for a while. Nothing in it is needed any more.
  }
}
