import { hash } from 'node:crypto';
import type { LinkedGraph } from '../model/edges.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { Statements } from './database.ts';
import { EdgeLists } from './edge-lists.ts';
import { NumberDigest } from './number-digest.ts';
import { RowBatch } from './row-batch.ts';
import type { CloneId } from './rows.ts';
import { CLONES_PER_SYMBOL } from './schema.ts';

/** The part of the graph that is stored under one symbol. */
interface LinkedSymbol {
  key: number;
  /** Its place among all symbols. */
  node: number;
  /** Indexes into the graph's clones. */
  clones: number[];
  throws?: string[];
  unresolved?: unknown[];
  libraryUses?: unknown[];
}

type Symbols = Map<SymbolId, LinkedSymbol>;

interface LinkedFile {
  key: number;
  /** One for each table, as last written. */
  oldDigests: string[];
  digests: string[];
  symbols: LinkedSymbol[];
}

/** What one table should hold. */
interface Rows {
  /** Differs whenever the rows of these symbols do. */
  digest(symbols: LinkedSymbol[]): string;
  write(symbol: LinkedSymbol, batch: RowBatch): void;
}

/** For each table, how to remove the rows of a JSON list of symbol keys. */
const REMOVALS = {
  edges: 'DELETE FROM edges WHERE symbol IN (SELECT value FROM json_each(?))',
  findings: 'DELETE FROM findings WHERE symbol IN (SELECT value FROM json_each(?))',
  clones: `DELETE FROM clones WHERE id IN (
    SELECT c.id FROM json_each(?) k
    CROSS JOIN clones c ON c.id >= k.value * ${CLONES_PER_SYMBOL} AND c.id < (k.value + 1) * ${CLONES_PER_SYMBOL})`,
};

type Table = keyof typeof REMOVALS;

/**
 * Makes the stored graph equal `graph`, given that its symbols are stored. Only files whose rows differ are written.
 * Gives the id of each of the graph's clones, or undefined if its symbol is not stored.
 */
export function writeGraph(db: Statements, graph: LinkedGraph): (CloneId | undefined)[] {
  const symbols: Symbols = new Map();
  const files = readFiles(db, symbols);
  const cloneIds = graph.clones.map((clone, index) => {
    const symbol = symbols.get(clone.symbol);
    return symbol && cloneId(symbol, symbol.clones.push(index) - 1);
  });
  writeTable(db, 'edges', edgeRows(graph, symbols), files);
  writeTable(db, 'findings', findingRows(graph, symbols), files);
  writeTable(db, 'clones', cloneRows(graph, cloneIds), files);
  const changed = files.flatMap(({ key, oldDigests, digests }) =>
    digests.join() === oldDigests.join() ? [] : [[key, digests.join()]],
  );
  db.run(
    'UPDATE files SET digests = d.value ->> 1 FROM json_each(?) d WHERE files.key = d.value ->> 0',
    JSON.stringify(changed),
  );
  return cloneIds;
}

/** Appends to each file's `digests`. */
function writeTable(db: Statements, table: Table, rows: Rows, files: LinkedFile[]): void {
  for (const { digests, symbols } of files) digests.push(rows.digest(symbols));
  const stale = files.filter(({ digests, oldDigests }) => digests.at(-1) !== oldDigests[digests.length - 1]);
  const written = stale.filter(({ oldDigests }) => oldDigests.length > 0).flatMap(({ symbols }) => symbols);
  if (written.length > 0) db.run(REMOVALS[table], JSON.stringify(written.map(({ key }) => key)));
  const batch = new RowBatch(db, table);
  for (const { symbols } of stale) for (const symbol of symbols) rows.write(symbol, batch);
  batch.flush();
}

/** Removes what is stored under these symbols. Edges that point at them go in the `writeGraph` that must follow. */
export function removeLinkedRows(db: Statements, symbolKeys: number[]): void {
  if (symbolKeys.length === 0) return;
  for (const removal of Object.values(REMOVALS)) db.run(removal, JSON.stringify(symbolKeys));
}

/** Also fills `symbols`. */
function readFiles(db: Statements, symbols: Symbols): LinkedFile[] {
  const rows = db.all<{ key: number; digests: string | null; list: string }>(`
    SELECT f.key, f.digests,
      (SELECT json_group_array(json_array(s.id, s.key) ORDER BY s.key) FROM symbols s WHERE s.file = f.key) AS list
    FROM files f ORDER BY f.key`);
  return rows.map((row) => ({
    key: row.key,
    oldDigests: row.digests?.split(',') ?? [],
    digests: [],
    symbols: (db.parse(row.list) as [SymbolId, number][]).map(([id, key]) => {
      const symbol: LinkedSymbol = { key, node: symbols.size, clones: [] };
      symbols.set(id, symbol);
      return symbol;
    }),
  }));
}

function edgeRows(graph: LinkedGraph, symbols: Symbols): Rows {
  const keys = Array.from(symbols.values(), ({ key }) => key);
  const lists = new EdgeLists(keys, graph.edges, (edge, end) => symbols.get(edge[end])?.node);
  const digest = new NumberDigest();
  return {
    digest(ofFile) {
      for (const { node } of ofFile) lists.addTo(digest, node);
      return digest.take();
    },
    write: ({ key, node }, batch) => batch.add(key, lists.outgoing(node), lists.incoming(node)),
  };
}

function findingRows(graph: LinkedGraph, symbols: Symbols): Rows {
  for (const { from, line, callee, reason } of graph.unresolved) {
    const symbol = symbols.get(from);
    if (symbol) (symbol.unresolved ??= []).push([line, callee, reason]);
  }
  for (const use of graph.libraryUses) {
    const symbol = symbols.get(use.from);
    if (symbol) (symbol.libraryUses ??= []).push([use.line, use.callee, use.package]);
  }
  for (const [id, types] of graph.throws) {
    const symbol = symbols.get(id);
    if (symbol && types.length > 0) symbol.throws = types;
  }
  const hasAny = ({ throws, unresolved, libraryUses }: LinkedSymbol): boolean =>
    Boolean(throws ?? unresolved ?? libraryUses);
  return {
    digest(ofFile) {
      const found = ofFile.filter(hasAny).map((it) => [it.key, it.throws, it.unresolved, it.libraryUses]);
      return hash('sha1', JSON.stringify(found), 'base64');
    },
    write(symbol, batch) {
      const { key, throws, unresolved, libraryUses } = symbol;
      if (hasAny(symbol)) batch.add(key, toJson(throws), toJson(unresolved), toJson(libraryUses));
    },
  };
}

function cloneRows({ clones, cloneEdges }: LinkedGraph, ids: (CloneId | undefined)[]): Rows {
  const keys = ids.map((id) => id ?? 0);
  const lists = new EdgeLists(keys, cloneEdges, (edge, end) => (ids[edge[end]] === undefined ? undefined : edge[end]));
  const forTests = (index: number): number => (clones[index]?.forTests ? 1 : 0);
  const digest = new NumberDigest();
  return {
    digest(ofFile) {
      for (const symbol of ofFile) {
        for (const index of symbol.clones) {
          digest.add(forTests(index));
          lists.addTo(digest, index);
        }
      }
      return digest.take();
    },
    write(symbol, batch) {
      symbol.clones.forEach((index, number) => {
        batch.add(cloneId(symbol, number), forTests(index), lists.outgoing(index), lists.incoming(index));
      });
    },
  };
}

function cloneId({ key }: LinkedSymbol, number: number): number {
  return key * CLONES_PER_SYMBOL + number;
}

function toJson(list: unknown[] | undefined): string | null {
  return list ? JSON.stringify(list) : null;
}
