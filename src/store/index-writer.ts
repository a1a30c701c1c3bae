import type { FileOutline } from '../model/facts.ts';
import type { Database } from './database.ts';
import { FileWriter, type PackedFacts } from './file-writer.ts';
import { INDEX_APPLICATION_ID, INDEX_TABLES, SYMBOL_LOOKUPS } from './schema.ts';
import { removeSearchDocuments, SEARCH_SCHEMA, SearchWriter } from './search-index.ts';

export interface FileChanges {
  /** Nothing that the database holds is to be kept. */
  isWhole?: boolean;
  removed: string[];
  updated: UpdatedFile[];
}

export interface UpdatedFile {
  path: string;
  facts: PackedFacts;
  /** Its facts differ from the stored ones. */
  isChanged: boolean;
  /** Only if it may differ from what search knows. */
  text: string | undefined;
}

/** Leaves empty tables of this version, whatever was there. */
export function resetIndex(db: Database): void {
  // Virtual tables go first, and take their own shadow tables with them.
  const tables = db.all<{ name: string }>(
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rootpage",
  );
  for (const { name } of tables) db.exec(`DROP TABLE IF EXISTS "${name.replaceAll('"', '""')}"`);
  db.exec(`PRAGMA application_id = ${INDEX_APPLICATION_ID}; ${INDEX_TABLES} ${SEARCH_SCHEMA}`);
}

export function writeFiles(db: Database, { removed, updated }: FileChanges): void {
  const rewritten = updated.filter(({ text }) => text !== undefined).map(({ path }) => path);
  for (const path of [...removed, ...rewritten]) removeSearchDocuments(db, path);
  const writer = new FileWriter(db);
  const search = new SearchWriter(db);
  for (const path of removed) writer.remove(path);
  for (const { facts, isChanged, text } of updated) {
    const outline = JSON.parse(facts.outline) as FileOutline;
    if (isChanged) writer.put(outline, facts);
    if (text !== undefined) search.add(outline, text);
  }
  writer.finish();
  search.finish();
  db.exec(SYMBOL_LOOKUPS);
}
