import type { FileOutline } from '../model/facts.ts';
import { type DocumentRole, searchDocumentsOf } from '../model/search-documents.ts';
import type { SymbolId } from '../model/symbols.ts';
import { separateWords } from '../model/words.ts';
import { Database } from './database.ts';
import { RowBatch } from './row-batch.ts';
import { lastName } from './schema.ts';
import type { Store } from './store.ts';

/** The parts of a document. `owner` is the class or object, and `file` the base name. */
export const FIELDS = ['name', 'owner', 'file', 'folder', 'body'] as const;
export type Field = (typeof FIELDS)[number];

const TOKENIZER = `tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"`;

// FTS5 only keeps the word positions. Its own `bm25` cannot weigh a field's length apart from the others, and without
// the text it does not correct its statistics on delete.
export const SEARCH_SCHEMA = `
  CREATE TABLE search_documents (
    id INTEGER PRIMARY KEY,
    symbol TEXT NOT NULL,
    file TEXT NOT NULL,
    role TEXT NOT NULL,
    length INTEGER NOT NULL,
    body_hash TEXT NOT NULL
  );
  CREATE INDEX search_documents_by_file ON search_documents (file);
  CREATE VIRTUAL TABLE search_text USING fts5 (${FIELDS.join(', ')}, content = '', contentless_delete = 1, ${TOKENIZER});
  CREATE VIRTUAL TABLE search_words USING fts5vocab (search_text, instance);
`;

const INSERT_TEXT = `INSERT INTO search_text (rowid, ${FIELDS.join(', ')}) VALUES (?, ?, ?, ?, ?, ?)`;
const AFTER_EVERY_CHARACTER = '\u{10ffff}';

export interface IndexedDocument {
  /** It depends on the order of updates, so never sort by it. */
  number: number;
  symbol: SymbolId;
  file: string;
  role: DocumentRole;
  /** Of its body, in characters. */
  length: number;
}

/** A word's place: the document's number, the field, and how many words of that field come before it. */
export type Occurrence = [document: number, field: Field, position: number];

/** Adds the documents of files that have none. */
export class SearchWriter {
  readonly #db: Database;
  readonly #documents: RowBatch;
  #lastId: number;

  constructor(db: Database) {
    this.#db = db;
    this.#documents = new RowBatch(db, 'search_documents');
    this.#lastId = db.get<{ id: number | null }>('SELECT max(id) AS id FROM search_documents')?.id ?? 0;
  }

  add(facts: FileOutline, text: string): void {
    const slash = facts.path.lastIndexOf('/') + 1;
    const file = separateWords(facts.path.slice(slash).replace(/\.[^.]+$/, ''));
    const folder = separateWords(facts.path.slice(0, slash));
    for (const { symbol, body, role } of searchDocumentsOf(facts, text)) {
      const id = ++this.#lastId;
      this.#documents.add(id, symbol.id, facts.path, role, body.length, symbol.bodyHash);
      const name = symbol.kind === 'module' ? '' : lastName(symbol.name);
      const owner = name === '' ? '' : symbol.name.slice(0, -name.length);
      const words = separateWords(body.replaceAll('\0', ' '));
      this.#db.run(INSERT_TEXT, id, separateWords(name), separateWords(owner), file, folder, words);
    }
  }

  finish(): void {
    this.#documents.flush();
  }
}

export function removeSearchDocuments(db: Database, path: string): void {
  for (const { id } of db.all<{ id: number }>('SELECT id FROM search_documents WHERE file = ?', path)) {
    db.run('DELETE FROM search_text WHERE rowid = ?', id);
    db.run('DELETE FROM search_documents WHERE id = ?', id);
  }
}

export function readDocuments(db: Database): Map<number, IndexedDocument> {
  const sql = 'SELECT json_group_array(json_array(id, symbol, file, role, length)) AS list FROM search_documents';
  const rows = readList<[number, SymbolId, string, DocumentRole, number]>(db, sql);
  return new Map(rows.map(([number, symbol, file, role, length]) => [number, { number, symbol, file, role, length }]));
}

export function occurrencesOf(db: Database, stem: string): Occurrence[] {
  const sql = 'SELECT json_group_array(json_array(doc, col, offset)) AS list FROM search_words WHERE term = ?';
  return readList(db, sql, stem);
}

/** Those of the longer words that start with `stem`. */
export function occurrencesAfter(db: Database, stem: string): Occurrence[] {
  const sql = `SELECT json_group_array(json_array(doc, col, offset)) AS list FROM search_words
    WHERE term >= ? AND term <= ?`;
  return readList(db, sql, `${stem}0`, stem + AFTER_EVERY_CHARACTER);
}

/** The documents in which these words follow one another. The words hold only letters, digits and marks. */
export function holdersOfPhrase(db: Database, words: string[], field?: Field): number[] {
  const sql = 'SELECT json_group_array(rowid) AS list FROM search_text WHERE search_text MATCH ?';
  return readList(db, sql, `${field ? `${field}: ` : ''}"${words.join(' ')}"`);
}

export function countDocuments(db: Database): number {
  return db.get<{ count: number }>('SELECT count(*) AS count FROM search_documents')?.count ?? 0;
}

/** What models have said that functions do, by document number. */
export function readDescriptions(store: Store): [document: number, action: string][] {
  if (!store.hasUserData) return [];
  const sql = `SELECT json_group_array(json_array(body_hash, action) ORDER BY annotated_at, provider, version) AS list
    FROM annotations WHERE provider != 'static'`;
  const actions = new Map(readList<[string, string]>(store.user, sql));
  if (actions.size === 0) return [];
  const hashes =
    "SELECT json_group_array(json_array(id, body_hash)) AS list FROM search_documents WHERE role = 'function'";
  return readList<[number, string]>(store.index, hashes).flatMap(([document, hash]): [number, string][] => {
    const action = actions.get(hash);
    return action === undefined ? [] : [[document, action]];
  });
}

/** Each word as the index would hold it. SQLite offers its stemmer only through a table. */
export function stemsOf(words: string[]): Map<string, string> {
  const db = new Database(':memory:');
  try {
    db.exec(`CREATE VIRTUAL TABLE words USING fts5 (word, ${TOKENIZER});
      CREATE VIRTUAL TABLE stems USING fts5vocab (words, instance);`);
    db.run('INSERT INTO words (rowid, word) SELECT key, value FROM json_each(?)', JSON.stringify(words));
    const stems = new Map(
      readList<[number, string]>(db, 'SELECT json_group_array(json_array(doc, term)) AS list FROM stems'),
    );
    return new Map(words.map((word, index) => [word, stems.get(index) ?? word]));
  } finally {
    db.close();
  }
}

/** Parsing JSON is quicker than having the driver build an object for each row. */
function readList<Item>(db: Database, sql: string, ...parameters: string[]): Item[] {
  return db.parse(db.get<{ list: string }>(sql, ...parameters)?.list ?? '[]') as Item[];
}
