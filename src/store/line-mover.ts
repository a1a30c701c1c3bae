// Moves the line numbers in linked rows, after edits that changed nothing else about the graph.
import type { Access } from '../model/behaviour.ts';
import type { SymbolId } from '../model/symbols.ts';
import { symbolKeyOf } from './behaviour-scans.ts';
import type { SqlValue, Statements } from './database.ts';
import { CLONES_PER_SYMBOL } from './schema.ts';

/** From old lines to new ones. A line that is not in it stays. */
export type LineMap = ReadonlyMap<number, number>;

type PackedEdge = [other: number, kind: string, line: number, ...rest: unknown[]];
type Finding = [line: number, ...rest: unknown[]];
type Row = Record<string, SqlValue>;

/** An entry names the file of its line. For anything else it is the file of the symbol. */
interface Placed {
  line: number;
  file?: string;
  symbol: SymbolId;
  access?: Access;
}

interface EdgeTable {
  name: string;
  id: string;
  idsPerSymbol: number;
}

const EDGE_TABLES: EdgeTable[] = [
  { name: 'edges', id: 'symbol', idsPerSymbol: 1 },
  { name: 'clones', id: 'id', idsPerSymbol: CLONES_PER_SYMBOL },
];
const PLACED_PARTS = ['entries', 'connections', 'requests'];
const IN_LIST = 'IN (SELECT value FROM json_each(?))';

/** Equal to no digest, so a writer that does not know the file's rows writes them all again. */
const NO_DIGESTS = 'moved';

/** Moves every site in the files that `byPath` names. Their symbols must have kept their ids. */
export function moveLines(db: Statements, byPath: ReadonlyMap<string, LineMap>): void {
  if (byPath.size === 0) return;
  const symbols = db.all<{ id: SymbolId; key: number; path: string }>(
    `SELECT s.id, s.key, f.path FROM files f JOIN symbols s ON s.file = f.key WHERE f.path ${IN_LIST}`,
    listOf(byPath.keys()),
  );
  const byKey = new Map(symbols.map(({ key, path }) => [key, byPath.get(path)]));
  const byId = new Map(symbols.map(({ id, path }) => [id, byPath.get(path)]));

  const targets = EDGE_TABLES.flatMap((table) => moveEdges(db, table, byKey));
  const findings = db.all<Row>(`SELECT * FROM findings WHERE symbol ${IN_LIST}`, listOf(byKey.keys()));
  rewriteLists<Finding>(db, 'findings', findings, ['unresolved', 'library_uses'], (finding, { symbol }) => {
    finding[0] = moved(finding[0], byKey.get(Number(symbol)));
  });
  const behaviour = PLACED_PARTS.flatMap((part) =>
    db.all<Row>('SELECT * FROM behaviour WHERE name GLOB ?', `${part}/*`),
  );
  const effects = db.all<Row>(`SELECT * FROM effects WHERE name ${IN_LIST}`, listOf(byId.keys()));
  for (const [table, rows] of Object.entries({ behaviour, effects })) {
    rewriteLists<Placed>(db, table, rows, ['list'], (item) => {
      item.line = moved(item.line, item.file === undefined ? byId.get(item.symbol) : byPath.get(item.file));
      if (item.access) moveAccess(item.access, byPath, byKey);
    });
  }
  db.run(
    `UPDATE files SET digests = ? WHERE key IN (SELECT file FROM symbols WHERE key ${IN_LIST})`,
    NO_DIGESTS,
    listOf(new Set([...byKey.keys(), ...targets])),
  );
}

function moveAccess(
  { evidence, closed, unsure }: Access,
  byPath: ReadonlyMap<string, LineMap>,
  byKey: Map<number, LineMap | undefined>,
): void {
  for (const item of evidence) item.line = moved(item.line, byPath.get(item.file));
  for (const frame of [...closed, ...unsure]) {
    frame[1] = frame[1].map((line) => moved(line, byKey.get(symbolKeyOf(frame[0]))));
  }
}

/** An edge's line is in the file that it starts in, and is stored at both ends. Returns the symbols at the far ends. */
function moveEdges(db: Statements, table: EdgeTable, byKey: Map<number, LineMap | undefined>): number[] {
  const { name, id, idsPerSymbol } = table;
  const symbolOf = (node: number): number => Math.floor(node / idsPerSymbol);
  const targets = new Set<number>();
  const sources = db.all<Row>(
    `SELECT t.* FROM json_each(?) k
     CROSS JOIN ${name} t ON t.${id} >= k.value * ${idsPerSymbol} AND t.${id} < (k.value + 1) * ${idsPerSymbol}`,
    listOf(byKey.keys()),
  );
  rewriteLists<PackedEdge>(db, name, sources, ['outgoing'], (edge, row) => {
    const line = moved(edge[2], byKey.get(symbolOf(Number(row[id]))));
    if (line !== edge[2]) targets.add(edge[0]);
    edge[2] = line;
  });
  const ends = db.all<Row>(`SELECT * FROM ${name} WHERE ${id} ${IN_LIST}`, listOf(targets));
  rewriteLists<PackedEdge>(db, name, ends, ['incoming'], (edge) => {
    edge[2] = moved(edge[2], byKey.get(symbolOf(edge[0])));
  });
  return [...targets].map(symbolOf);
}

/** Lets `change` alter each item of the JSON lists in `columns`, and writes back the whole rows that then differ. */
function rewriteLists<Item>(
  db: Statements,
  table: string,
  rows: Row[],
  columns: string[],
  change: (item: Item, row: Row) => void,
): void {
  const changed = rows.flatMap((row) => {
    const next = { ...row };
    for (const column of columns) {
      const list = row[column];
      if (typeof list !== 'string') continue;
      const items = db.parse(list) as Item[];
      for (const item of items) change(item, row);
      next[column] = JSON.stringify(items);
    }
    return columns.some((column) => next[column] !== row[column]) ? [next] : [];
  });
  const names = Object.keys(changed[0] ?? {});
  if (names.length === 0) return;
  const values = changed.flatMap((row) => Object.values(row));
  db.insertRows(`INSERT OR REPLACE INTO ${table} (${names.join()})`, names.length, values);
}

function moved(line: number, lines: LineMap | undefined): number {
  return lines?.get(line) ?? line;
}

function listOf(values: Iterable<string | number>): string {
  return JSON.stringify([...values]);
}
