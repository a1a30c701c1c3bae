import type { FileFacts, FileOutline } from '../model/facts.ts';
import type { SymbolId, SymbolRecord } from '../model/symbols.ts';
import type { Database, SqlValue, Statements } from './database.ts';
import { removeLinkedRows } from './linked-table.ts';
import { RowBatch } from './row-batch.ts';
import { lastName } from './schema.ts';

/** Each read from the worker waits for another thread, but the text of all files is too much to hold at once. */
const FILES_PER_READ = 50;

/** A file's facts as JSON. The thread that writes them has to parse only the outline. */
export interface PackedFacts {
  outline: string;
  rest: string;
}

export function packFacts({ path, isTest, symbols, imports, mentions, fields, ...rest }: FileFacts): PackedFacts {
  return { outline: JSON.stringify({ path, isTest, symbols, imports, mentions, fields }), rest: JSON.stringify(rest) };
}

export function unpackFacts(db: Statements, { outline, rest }: PackedFacts): FileFacts {
  return Object.assign(db.parse(outline) as FileOutline, db.parse(rest)) as FileFacts;
}

export function readAllFacts(db: Statements): Map<string, FileFacts> {
  const files = db.all<{ key: number; path: string }>('SELECT key, path FROM files');
  const facts = new Map<string, FileFacts>();
  for (let start = 0; start < files.length; start += FILES_PER_READ) {
    const batch = files.slice(start, start + FILES_PER_READ);
    const rows = db.all<PackedFacts & { file: number }>(
      'SELECT file, outline, rest FROM facts WHERE file IN (SELECT value FROM json_each(?))',
      JSON.stringify(batch.map(({ key }) => key)),
    );
    for (const { key, path } of batch) {
      const { outline = '', rest = '' } = rows.find(({ file }) => file === key) ?? {};
      facts.set(path, unpackFacts(db, { outline, rest }));
    }
  }
  return facts;
}

/** A small part of the facts. */
export function readSurfaces(db: Statements): Map<string, Pick<FileFacts, 'surface' | 'imports'>> {
  const rows = db.all<{ path: string; imports: string; surface: string }>(
    "SELECT f.path, f.imports, t.rest -> '$.surface' AS surface FROM files f JOIN facts t ON t.file = f.key",
  );
  return new Map(
    rows.map(({ path, imports, surface }) => [
      path,
      { imports: db.parse(imports) as FileFacts['imports'], surface: db.parse(surface) as FileFacts['surface'] },
    ]),
  );
}

/** Writes files' facts and symbols, each file once. A symbol whose id survives keeps its key, so rows that point at it stay valid. */
export class FileWriter {
  readonly #db: Database;
  readonly #symbols: RowBatch;
  // Never goes back to a key freed during this update: rows about the old symbol would then pass for the new one's.
  #lastSymbolKey: number;

  constructor(db: Database) {
    this.#db = db;
    this.#symbols = new RowBatch(db, 'symbols');
    this.#lastSymbolKey = db.get<{ key: number | null }>('SELECT max(key) AS key FROM symbols')?.key ?? 0;
  }

  put(facts: FileOutline, packed: PackedFacts): void {
    const db = this.#db;
    const known = this.#fileKey(facts.path);
    const oldKeys = known === undefined ? new Map<SymbolId, number>() : this.#takeSymbols(known);
    const file = known ?? db.run("INSERT INTO files (path, is_test, imports) VALUES (?, 0, '')", facts.path);
    db.run(
      'UPDATE files SET is_test = ?, imports = ?, mentions = ? WHERE key = ?',
      Number(facts.isTest),
      JSON.stringify(facts.imports),
      JSON.stringify(facts.mentions),
      file,
    );
    db.run('INSERT OR REPLACE INTO facts VALUES (?, ?, ?)', file, packed.outline, packed.rest);

    facts.symbols.forEach((symbol, position) => {
      this.#symbols.add(...symbolRow(oldKeys.get(symbol.id) ?? ++this.#lastSymbolKey, file, position, symbol));
      oldKeys.delete(symbol.id);
    });
    removeLinkedRows(db, [...oldKeys.values()]);
  }

  remove(path: string): void {
    const file = this.#fileKey(path);
    if (file === undefined) return;
    removeLinkedRows(this.#db, [...this.#takeSymbols(file).values()]);
    this.#db.run('DELETE FROM facts WHERE file = ?', file);
    this.#db.run('DELETE FROM files WHERE key = ?', file);
  }

  finish(): void {
    this.#symbols.flush();
  }

  #fileKey(path: string): number | undefined {
    return this.#db.get<{ key: number }>('SELECT key FROM files WHERE path = ?', path)?.key;
  }

  #takeSymbols(file: number): Map<SymbolId, number> {
    const rows = this.#db.all<{ id: SymbolId; key: number }>(
      'DELETE FROM symbols WHERE file = ? RETURNING id, key',
      file,
    );
    return new Map(rows.map(({ id, key }) => [id, key]));
  }
}

function symbolRow(key: number, file: number, position: number, symbol: SymbolRecord): SqlValue[] {
  const { id, name, kind, file: _path, startLine, endLine, ...details } = symbol;
  return [key, id, file, position, name, lastName(name), kind, startLine, endLine, JSON.stringify(details)];
}
