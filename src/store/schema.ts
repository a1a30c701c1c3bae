/** The tables of the derived index. They need no migrations: any change to them makes a new `INDEX_VERSION`. */
export const INDEX_TABLES = `
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE files (
  key INTEGER PRIMARY KEY,
  path TEXT NOT NULL UNIQUE,
  is_test INTEGER NOT NULL,
  digests TEXT, -- of its symbols' rows in edges, findings and clones
  mentions TEXT, -- JSON: Mentions
  imports TEXT NOT NULL -- JSON: ImportFact[]
);

-- The sources of IndexState, as JSON: [path, SourceStamp]. The rest of it is in meta.
CREATE TABLE stamps (path TEXT PRIMARY KEY, entry TEXT NOT NULL) WITHOUT ROWID;

-- The two parts of PackedFacts.
CREATE TABLE facts (file INTEGER PRIMARY KEY, outline TEXT NOT NULL, rest TEXT NOT NULL);

-- JSON: OrderedCode, or null. Only of the files that a request was followed into.
CREATE TABLE ordered_code (path TEXT PRIMARY KEY, code TEXT NOT NULL);

-- A symbol keeps its key for as long as its id exists. Keys depend on the index's history: never sort by them.
CREATE TABLE symbols (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL,
  file INTEGER NOT NULL,
  position INTEGER NOT NULL, -- in source order within the file
  name TEXT NOT NULL,
  last_name TEXT NOT NULL,
  kind TEXT NOT NULL,
  start_line INTEGER NOT NULL,
  end_line INTEGER NOT NULL,
  details TEXT NOT NULL -- JSON: the rest of SymbolRecord
);

-- Each list holds a symbol's edges in one direction, as JSON: PackedEdge[].
CREATE TABLE edges (
  symbol INTEGER PRIMARY KEY,
  outgoing TEXT NOT NULL,
  incoming TEXT NOT NULL
);

-- What linking found out about a symbol besides edges. There is a row only where one list is not empty.
CREATE TABLE findings (
  symbol INTEGER PRIMARY KEY,
  throws TEXT, -- JSON: string[]
  unresolved TEXT, -- JSON: [line, callee, reason][]
  library_uses TEXT -- JSON: [line, callee, package][]
);

-- id is a CloneId. Each list holds a clone's edges in one direction, as JSON: PackedCloneEdge[].
CREATE TABLE clones (
  id INTEGER PRIMARY KEY,
  for_tests INTEGER NOT NULL,
  outgoing TEXT NOT NULL,
  incoming TEXT NOT NULL
);

-- What framework rules found, as JSON: a row for each page of each of BehaviourParts, named by pageName,
-- and one for each symbol id with effects.
CREATE TABLE behaviour (name TEXT PRIMARY KEY, list TEXT NOT NULL);
CREATE TABLE effects (name TEXT PRIMARY KEY, list TEXT NOT NULL);

-- Traced pathways as JSON, under a digest of all that the trace could reach, so that no update has to clear them.
CREATE TABLE traces (name TEXT PRIMARY KEY, trace TEXT NOT NULL);

-- At most one row: PastCommit[] as JSON, under the commit that was checked out when it was read.
CREATE TABLE history (version TEXT PRIMARY KEY, commits TEXT NOT NULL);
`;

/** Built after a bulk load, which is several times quicker than keeping them in order during it. */
export const SYMBOL_LOOKUPS = `
CREATE UNIQUE INDEX IF NOT EXISTS symbols_by_id ON symbols (id);
CREATE INDEX IF NOT EXISTS symbols_by_file ON symbols (file, position);
CREATE INDEX IF NOT EXISTS symbols_by_last_name ON symbols (last_name);
`;

/** Marks a file as an index, so that nobody else's database is ever rebuilt. "cmIX" in ASCII. */
export const INDEX_APPLICATION_ID = 0x636d4958;

/** A clone's id is its symbol's key times this, plus its number among that symbol's clones. */
export const CLONES_PER_SYMBOL = 2 ** 20;

/** The pages of a part sort in their order, and match `${part}/*`. */
export function pageName(part: string, page: number): string {
  return `${part}/${String(page).padStart(6, '0')}`;
}

/** The part of a qualified name after its last dot. */
export function lastName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}
