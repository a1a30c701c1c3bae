// Writes only the rows of a table that differ. It knows a row that it has written by its hash. Where it has written
// nothing yet, the digest that is stored for each file tells whether any of that file's rows differ.
import type { SqlValue, Statements } from './database.ts';
import { RowBatch } from './row-batch.ts';
import { minus, plus } from './row-hash.ts';
import { CLONES_PER_SYMBOL } from './schema.ts';

/** The id of a row that is not to be stored. */
export const ABSENT = -1;

/** In the order of a file's digests. */
const TABLES = {
  edges: { id: 'symbol', idsPerSymbol: 1 },
  findings: { id: 'symbol', idsPerSymbol: 1 },
  clones: { id: 'id', idsPerSymbol: CLONES_PER_SYMBOL },
};

type TableName = keyof typeof TABLES;

const NAMES = Object.keys(TABLES) as TableName[];

export class LinkedFile {
  readonly path: string;
  /** For each table. */
  readonly digests = NAMES.map(() => 0);
  /** Until its first write: the stored digests, which are none for a new file, and its symbols' keys. */
  found: { digests: string[]; keys: number[] } | undefined = undefined;

  constructor(path: string) {
    this.path = path;
  }
}

export class Row {
  id = ABSENT;
  file: LinkedFile | undefined = undefined;
  // These are the table's own.
  isTouched = false;
  /** Absent unless it is counted in its file's digest. */
  hash: number | undefined = undefined;
}

export abstract class LinkedTable<R extends Row> {
  readonly #name: TableName;
  readonly #place: number;
  #touched: R[] = [];
  /** By id, the hashes of the stored rows that were touched. */
  #released = new Map<number, number | undefined>();
  #files = new Set<LinkedFile>();

  constructor(name: TableName) {
    this.#name = name;
    this.#place = NAMES.indexOf(name);
  }

  /** Differs whenever `valuesOf` does. */
  protected abstract hashOf(row: R): number;
  protected abstract valuesOf(row: R): SqlValue[];

  /** Comes before any change to the row. */
  touch(row: R): void {
    if (row.isTouched) return;
    row.isTouched = true;
    this.#touched.push(row);
    if (row.hash === undefined || !row.file) return;
    this.#released.set(row.id, row.hash);
    this.#count(row.file, minus, row.hash);
    row.hash = undefined;
  }

  /** Something else may have changed the stored row, so the next write replaces it. */
  distrust(row: R): void {
    this.touch(row);
    if (row.id !== ABSENT) this.#released.set(row.id, undefined);
  }

  /** `unknown` are the files that have `found`. Gives the files whose digests may have changed. */
  write(db: Statements, unknown: LinkedFile[]): Set<LinkedFile> {
    const [rows, released, files] = [this.#touched, this.#released, this.#files];
    for (const row of rows) {
      row.isTouched = false;
      if (row.id !== ABSENT && row.file) this.#count(row.file, plus, (row.hash = this.hashOf(row)));
    }
    const stale = new Set(unknown.filter((it) => it.found?.digests[this.#place] !== String(it.digests[this.#place])));
    const cleared = [...stale].flatMap(({ found }) => (found?.digests.length ? found.keys : []));
    removeRows(db, this.#name, cleared);
    const differing = rows.filter(({ id, file, hash }) => {
      if (hash === undefined || !file) return false;
      if (file.found) return stale.has(file);
      return released.get(id) !== hash || !released.delete(id);
    });
    if (released.size > 0) {
      const sql = `DELETE FROM ${this.#name} WHERE ${TABLES[this.#name].id} IN (SELECT value FROM json_each(?))`;
      db.run(sql, JSON.stringify([...released.keys()]));
    }
    const batch = new RowBatch(db, this.#name);
    for (const row of differing.sort((a, b) => a.id - b.id)) batch.add(...this.valuesOf(row));
    batch.flush();
    this.#touched = [];
    this.#released = new Map();
    this.#files = new Set();
    return files;
  }

  #count(file: LinkedFile, change: typeof plus, hash: number): void {
    file.digests[this.#place] = change(file.digests[this.#place] ?? 0, hash);
    this.#files.add(file);
  }
}

/** Removes what is stored under these symbols. Edges that point at them go in the write of links that must follow. */
export function removeLinkedRows(db: Statements, symbolKeys: number[]): void {
  for (const name of NAMES) removeRows(db, name, symbolKeys);
}

function removeRows(db: Statements, name: TableName, symbolKeys: number[]): void {
  if (symbolKeys.length === 0) return;
  const { id, idsPerSymbol } = TABLES[name];
  db.run(
    `DELETE FROM ${name} WHERE ${id} IN (SELECT t.${id} FROM json_each(?) k
     CROSS JOIN ${name} t ON t.${id} >= k.value * ${idsPerSymbol} AND t.${id} < (k.value + 1) * ${idsPerSymbol})`,
    JSON.stringify(symbolKeys),
  );
}
