import { isDeepStrictEqual } from 'node:util';
import type { Database, Statements } from './database.ts';

/** A hash of the sources that make an index, defined by scripts/build.mjs. */
declare const BUILT_INDEX_VERSION: string | undefined;

export const INDEX_VERSION = typeof BUILT_INDEX_VERSION === 'string' ? BUILT_INDEX_VERSION : 'unbundled';

/** A source or config file as it was last seen. */
export interface Stamp {
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  /** Of its bytes. Absent when the file changed while it was being analysed. */
  hash?: string;
  /** It was modified so shortly before it was seen that another edit could leave the same times. */
  recent?: boolean;
}

export interface SourceStamp extends Stamp {
  isTest?: boolean;
  /** Why its text is not source code that can be read. */
  skipped?: string;
  /** Why it has no facts, although the compiler was given it. */
  failed?: string;
  /** It is not UTF-8, so the compiler has to be handed its text. */
  decoded?: boolean;
}

/** The working tree that the index stands for. */
export interface IndexState {
  sources: Map<string, SourceStamp>;
  configs: Map<string, Stamp>;
  /** The JSON files that the code imports, and the files outside the root that lend it values. */
  data?: [path: string, stamp: Stamp][];
  /** A digest of the names of the files that can be imported but are not indexed. */
  otherFiles: string;
  /** The places outside the scan where an import was looked for, and the names that were there. */
  lookups?: [path: string, names: string][];
  /** A digest of the applications' folders and configs, which also depend on which files there are. */
  apps?: string;
  /** A digest of the part of them that facts depend on. */
  resolution?: string;
  warnings: { compiler: string[]; files: string[]; linker: string[] };
}

interface SavedState extends Omit<IndexState, 'sources' | 'configs'> {
  sources: [string, SourceStamp][];
  configs: [string, Stamp][];
}

/** Undefined where there is no index yet, or one that another version made. */
export function readIndexState(db: Database): IndexState | undefined {
  return db.snapshot(() => {
    if (!db.get("SELECT 1 FROM sqlite_schema WHERE name = 'meta'")) return undefined;
    const json = readMeta(db, 'version') === INDEX_VERSION ? readMeta(db, 'state') : undefined;
    if (json === undefined) return undefined;
    const saved = db.parse(json) as SavedState;
    return { ...saved, sources: new Map(saved.sources), configs: new Map(saved.configs) };
  });
}

export function writeIndexState(db: Statements, state: IndexState): void {
  const saved: SavedState = { ...state, sources: [...state.sources], configs: [...state.configs] };
  writeMeta(db, 'version', INDEX_VERSION);
  writeMeta(db, 'state', JSON.stringify(saved));
}

/** Replaces the state, unless that would mean waiting or another process has updated the index since `expected` was read. */
export function tryReplaceIndexState(db: Database, expected: IndexState, state: IndexState): void {
  if (!db.tryBegin()) return;
  try {
    if (!isDeepStrictEqual(readIndexState(db), expected)) return;
    writeIndexState(db, state);
    db.exec('COMMIT');
    db.tryCheckpoint();
  } finally {
    db.rollback();
  }
}

/** Every version keeps the shape of `meta`, so that any other can tell that the index is not its own. */
export function readMeta(db: Statements, name: string): string | undefined {
  return db.get<{ value: string }>('SELECT value FROM meta WHERE name = ?', name)?.value;
}

export function writeMeta(db: Statements, name: string, value: string): void {
  db.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', name, value);
}
