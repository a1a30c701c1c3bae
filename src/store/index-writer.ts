import type { LinkedGraph } from '../model/edges.ts';
import type { FileFacts, FileOutline } from '../model/facts.ts';
import { isFunctionKind } from '../model/symbols.ts';
import { writeBehaviour } from './behaviour-writer.ts';
import type { Database, Statements } from './database.ts';
import { FileWriter, type PackedFacts } from './file-writer.ts';
import { writeGraph } from './graph-writer.ts';
import { writeMeta } from './index-state.ts';
import type { GraphCounts } from './rows.ts';
import { INDEX_APPLICATION_ID, INDEX_TABLES, SYMBOL_LOOKUPS } from './schema.ts';
import { removeSearchDocuments, SEARCH_SCHEMA, SearchWriter } from './search-index.ts';

export interface FileChanges {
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

/** `files` are all the stored files, and `graph` is what linking them gave. */
export function writeLinks(db: Statements, files: FileFacts[], graph: LinkedGraph): void {
  writeBehaviour(db, graph, writeGraph(db, graph));
  const symbols = files.flatMap((file) => file.symbols);
  const counts: GraphCounts = {
    files: files.length,
    symbols: symbols.length,
    functions: symbols.filter(({ kind }) => isFunctionKind(kind)).length,
    edges: graph.edges.length,
    calls: graph.counts,
  };
  writeMeta(db, 'counts', JSON.stringify(counts));
}
