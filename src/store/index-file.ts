import fs from 'node:fs';
import path from 'node:path';
import { DatabaseError } from '../model/errors.ts';
import { makeFolder } from '../workspace/places.ts';
import { Database, hasReason, IN_MEMORY, toDatabaseError } from './database.ts';
import { originOf } from './origin.ts';
import { withProcessLock } from './process-lock.ts';
import { INDEX_APPLICATION_ID } from './schema.ts';

const DATABASE_EXTENSION = /\.(db3?|sqlite3?)$/i;
const SQLITE_HEADER = 'SQLite format 3\0';
const FILE_SUFFIXES = ['-wal', '-shm', ''];

export interface IndexFile {
  db: Database;
  /** Tells this file from a later one at the same path. */
  identity: string;
}

/** Opens the index, replacing one that is damaged, read-only or made elsewhere. Its tables are made by the first update. */
export function openIndexFile(file: string): IndexFile {
  if (file === IN_MEMORY) return { db: new Database(file), identity: '' };
  prepareFolder(file);
  // Opened in the middle of a replacement, one file could be paired with the log of another.
  if (!fs.existsSync(lockOf(file))) {
    const opened = openUsable(file);
    if (opened && !fs.existsSync(lockOf(file))) return opened;
    opened?.db.close();
  }
  return whileLocked(file, () => openUsable(file) ?? replace(file));
}

/** For damage found after opening. Another process may have replaced the file already, and be writing to the new one. */
export function replaceIndexFile(file: string, identity: string): IndexFile {
  if (file === IN_MEMORY) return openIndexFile(file);
  prepareFolder(file);
  return whileLocked(file, () => (identify(file) === identity ? undefined : openUsable(file)) ?? replace(file));
}

/** It exists only once the index has had to be replaced. */
function lockOf(file: string): string {
  return `${file}-lock`;
}

function whileLocked(file: string, open: () => IndexFile): IndexFile {
  if (!mayBeDatabase(file)) throw notAnIndex(file);
  return withProcessLock(lockOf(file), open);
}

function openUsable(file: string): IndexFile | undefined {
  try {
    const db = connect(file);
    const isWritable = !FILE_SUFFIXES.some((suffix) => isReadOnly(file + suffix));
    if (isWritable && claim(db)) return { db, identity: identify(file) };
    db.close();
  } catch (error) {
    if (!hasReason(error, 'corruption')) throw error;
  }
  return undefined;
}

function replace(file: string): IndexFile {
  try {
    for (const suffix of FILE_SUFFIXES) fs.rmSync(file + suffix, { force: true });
  } catch (error) {
    throw toDatabaseError(error, file);
  }
  const db = connect(file);
  claim(db);
  return { db, identity: identify(file) };
}

/** Marks an empty index as made here. False if it holds tables that were not. */
function claim(db: Database): boolean {
  try {
    const origin = originOf(db.path);
    const found = db.get<{ origin: number; tables: number }>(
      'SELECT user_version AS origin, (SELECT count(*) FROM sqlite_schema) AS tables FROM pragma_user_version',
    );
    if (origin === 0 || found?.origin === origin) return true;
    if (found?.tables !== 0) return false;
    // Whoever holds the lock has marked it, or is about to.
    if (db.tryBegin()) db.exec(`PRAGMA user_version = ${origin}; COMMIT`);
    return true;
  } catch (error) {
    db.close();
    throw error instanceof DatabaseError ? error : toDatabaseError(error, db.path);
  }
}

function connect(file: string): Database {
  const db = new Database(file);
  try {
    // Finds most damage without preparing a statement, which would keep the file open, and on Windows undeletable.
    db.exec('SELECT count(*) FROM sqlite_schema');
    const found = db.get<{ application: number; tables: number }>(
      'SELECT application_id AS application, (SELECT count(*) FROM sqlite_schema) AS tables FROM pragma_application_id',
    );
    if (found && found.tables > 0 && found.application !== INDEX_APPLICATION_ID) throw notAnIndex(file);
    db.exec('PRAGMA page_size = 16384');
    db.useWriteAheadLog();
    // A power cut may lose the last update but cannot damage the file, and the next update redoes it.
    db.exec('PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536; PRAGMA journal_size_limit = 4194304');
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function prepareFolder(file: string): void {
  try {
    makeFolder(path.dirname(file));
  } catch (error) {
    throw toDatabaseError(error, file);
  }
}

/** No other file can have it while this one is open. */
export function fileNumber(file: string): string {
  const stats =
    file !== IN_MEMORY && fs.existsSync(file) ? fs.statSync(file, { bigint: true, throwIfNoEntry: false }) : undefined;
  return `${stats?.dev}:${stats?.ino}`;
}

/** Whether its file has been deleted or replaced since it was opened. */
export function isGone({ db, identity }: IndexFile): boolean {
  return db.path !== IN_MEMORY && !identity.startsWith(`${fileNumber(db.path)}:`);
}

function identify(file: string): string {
  return `${fileNumber(file)}:${fs.statSync(file, { throwIfNoEntry: false })?.birthtimeMs}`;
}

function isReadOnly(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.W_OK);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOENT';
  }
}

/** Keeps a slip such as `--db package.json` from being taken for a damaged index. */
function mayBeDatabase(file: string): boolean {
  if (DATABASE_EXTENSION.test(file) || !fs.existsSync(file)) return true;
  const header = Buffer.alloc(SQLITE_HEADER.length);
  const descriptor = fs.openSync(file, 'r');
  try {
    fs.readSync(descriptor, header);
  } finally {
    fs.closeSync(descriptor);
  }
  return header.toString('latin1') === SQLITE_HEADER;
}

function notAnIndex(file: string): DatabaseError {
  return new DatabaseError(
    'unavailable',
    `${file} is not a chain-map index. It was left untouched; choose another path.`,
  );
}
