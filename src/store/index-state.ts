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
  /** The names of the files that can be imported but are not indexed, or a digest of many. */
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
  configs: [string, Stamp][];
}

/** What each connection last read or wrote. Every write has an id of its own, so one that was rolled back never matches. */
const known = new WeakMap<Database, { id: string; state: IndexState }>();

/** Undefined where there is no index yet, or one that another version made. Do not modify it: it is given again. */
export function readIndexState(db: Database): IndexState | undefined {
  return db.snapshot(() => {
    if (!db.get("SELECT 1 FROM sqlite_schema WHERE name = 'meta'")) return undefined;
    const id = readMeta(db, 'version') === INDEX_VERSION ? readMeta(db, 'state id') : undefined;
    if (id === undefined) return undefined;
    const last = known.get(db);
    if (last?.id === id) return last.state;
    const json = readMeta(db, 'state');
    if (json === undefined) return undefined;
    const saved = db.parse(json) as SavedState;
    const entries = db.get<{ list: string | null }>('SELECT group_concat(entry) AS list FROM stamps')?.list ?? '';
    const sources = new Map(db.parse(`[${entries}]`) as [string, SourceStamp][]);
    const state = { ...saved, sources, configs: new Map(saved.configs) };
    known.set(db, { id, state });
    return state;
  });
}

/** `before` is what the index holds. Only the stamps that are not its very objects are written. */
export function writeIndexState(db: Database, state: IndexState, before: IndexState | undefined): void {
  const { sources, configs, ...rest } = state;
  const rows: string[] = [];
  sources.forEach((stamp, path) => {
    if (stamp !== before?.sources.get(path)) rows.push(path, JSON.stringify([path, stamp]));
  });
  db.insertRows('INSERT OR REPLACE INTO stamps', 2, rows);
  for (const path of before?.sources.keys() ?? []) {
    if (!sources.has(path)) db.run('DELETE FROM stamps WHERE path = ?', path);
  }
  const id = `${Date.now()} ${Math.random()}`;
  writeMeta(db, 'version', INDEX_VERSION);
  writeMeta(db, 'state', JSON.stringify({ ...rest, configs: [...configs] } satisfies SavedState));
  writeMeta(db, 'state id', id);
  known.set(db, { id, state });
}

/** Replaces the state, unless that would mean waiting or another process has updated the index since `expected` was read. */
export function tryReplaceIndexState(db: Database, expected: IndexState, state: IndexState): void {
  if (!db.tryBegin()) return;
  try {
    if (readIndexState(db) !== expected) return;
    writeIndexState(db, state, expected);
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
