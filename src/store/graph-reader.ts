import { compareText } from '../model/collections.ts';
import type { EdgeKind, LibraryUse, LinkedEdge, UnresolvedCall } from '../model/edges.ts';
import { DatabaseError } from '../model/errors.ts';
import type { FileOutline, ImportFact } from '../model/facts.ts';
import type { Mentions } from '../model/mentions.ts';
import type { CodeSymbol, SymbolId, SymbolKind } from '../model/symbols.ts';
import type { Database, SqlValue } from './database.ts';
import {
  type CloneId,
  type GraphCounts,
  type PackedCloneEdge,
  type PackedEdge,
  SELECT_SYMBOLS,
  type StoredClone,
  type StoredCloneEdge,
  type StoredFile,
  type StoredSymbol,
  type SymbolRow,
  toCloneEdge,
  toEdge,
  toSymbol,
} from './rows.ts';
import { CLONES_PER_SYMBOL, lastName } from './schema.ts';

export type Span = Pick<CodeSymbol, 'id' | 'kind' | 'startLine' | 'endLine'>;

/** Row-level reads of the graph. Symbols come by file and then in source order; edges by source, line and target. */
export class GraphReader {
  readonly #store: { readonly index: Database };

  constructor(store: { readonly index: Database }) {
    this.#store = store;
  }

  symbol(id: SymbolId): StoredSymbol | undefined {
    const row = this.#db.get<SymbolRow>(`${SELECT_SYMBOLS} WHERE s.id = ?`, id);
    return row && toSymbol(row);
  }

  /** By whole qualified name, such as `UserService.create`. */
  symbolsNamed(name: string): StoredSymbol[] {
    return this.#symbols('s.last_name = ? AND s.name = ?', lastName(name), name);
  }

  /** Those whose qualified name is `name`, or ends with a dot and `name`. */
  symbolsEndingWith(name: string): StoredSymbol[] {
    const candidates = this.#symbols('s.last_name = ?', lastName(name));
    return candidates.filter((symbol) => symbol.name === name || symbol.name.endsWith(`.${name}`));
  }

  symbolsInFile(path: string): StoredSymbol[] {
    return this.#symbols('f.path = ?', path);
  }

  /** Every symbol that spans the line, so the module comes first and the innermost last. */
  symbolsAtLine(path: string, line: number): StoredSymbol[] {
    return this.#symbols('f.path = ? AND ? BETWEEN s.start_line AND s.end_line', path, line);
  }

  /** Quicker than `symbolsInFile`, where kinds and lines are enough. */
  spansInFile(path: string): Span[] {
    const sql = `SELECT json_group_array(json_array(id, kind, start_line, end_line) ORDER BY position) AS list
      FROM symbols WHERE file = (SELECT key FROM files WHERE path = ?)`;
    const packed = this.#list<[SymbolId, SymbolKind, number, number]>(sql, path);
    return packed.map(([id, kind, startLine, endLine]) => ({ id, kind, startLine, endLine }));
  }

  /** By path: the files that may declare a field of this name, or of any name. */
  outlinesWithField(name?: string): FileOutline[] {
    const sql = `SELECT x.outline FROM facts x JOIN files f ON f.key = x.file WHERE instr(x.outline, ?) ORDER BY f.path`;
    const rows = this.#db.all<{ outline: string }>(
      sql,
      name === undefined ? '"fields":[' : `[${JSON.stringify(name)},`,
    );
    return rows.map(({ outline }) => this.#db.parse(outline) as FileOutline);
  }

  allSymbols(): StoredSymbol[] {
    return this.#symbols('TRUE');
  }

  /** Quicker than `allSymbols`, where names and places are enough. */
  allCodeSymbols(): CodeSymbol[] {
    // Parsing JSON is quicker than having the driver build an object for each row.
    const files = this.#db.all<{ file: string; list: string }>(`
      SELECT f.path AS file, (
        SELECT json_group_array(json_array(id, name, kind, start_line, end_line) ORDER BY position)
        FROM symbols WHERE file = f.key
      ) AS list FROM files f ORDER BY f.path`);
    return files.flatMap(({ file, list }) => {
      const packed = this.#db.parse(list) as [SymbolId, string, SymbolKind, number, number][];
      return packed.map(([id, name, kind, startLine, endLine]) => ({ id, name, kind, file, startLine, endLine }));
    });
  }

  edgesFrom(id: SymbolId, kinds?: readonly EdgeKind[]): LinkedEdge[] {
    const packed = this.#packedEdges(id, 'outgoing', kinds);
    const idOf = this.#idsOfOtherEnds(packed);
    return packed.map((edge) => toEdge(id, idOf(edge), edge)).sort(compareEdges);
  }

  edgesTo(id: SymbolId, kinds?: readonly EdgeKind[]): LinkedEdge[] {
    const packed = this.#packedEdges(id, 'incoming', kinds);
    const idOf = this.#idsOfOtherEnds(packed);
    return packed.map((edge) => toEdge(idOf(edge), id, edge)).sort(compareEdges);
  }

  countEdgesTo(id: SymbolId): number {
    return this.#packedEdges(id, 'incoming', undefined).length;
  }

  /** How many different symbols have such an edge to it. */
  countSourcesOf(id: SymbolId, kinds: readonly EdgeKind[]): number {
    return new Set(this.#packedEdges(id, 'incoming', kinds).map(([key]) => key)).size;
  }

  allEdges(kinds?: readonly EdgeKind[]): LinkedEdge[] {
    const rows = this.#db.all<{ key: number; id: SymbolId; list: string }>(
      'SELECT s.key, s.id, e.outgoing AS list FROM symbols s JOIN edges e ON e.symbol = s.key',
    );
    const idOf = this.#idFinder(new Map(rows.map(({ key, id }) => [key, id])));
    return rows
      .sort((a, b) => compareText(a.id, b.id))
      .flatMap(({ id, list }) => {
        const packed = ofKinds(this.#db.parse(list) as PackedEdge[], kinds);
        return packed.map((edge) => toEdge(id, idOf(edge), edge)).sort(compareEdges);
      });
  }

  clonesOf(id: SymbolId): StoredClone[] {
    const rows = this.#db.all<{ id: CloneId; forTests: number }>(
      `SELECT c.id, c.for_tests AS forTests FROM symbols s
       JOIN clones c ON c.id >= s.key * ${CLONES_PER_SYMBOL} AND c.id < (s.key + 1) * ${CLONES_PER_SYMBOL}
       WHERE s.id = ? ORDER BY c.id`,
      id,
    );
    return rows.map((row) => ({ id: row.id, symbol: id, forTests: row.forTests === 1 }));
  }

  clone(id: CloneId): StoredClone {
    const row = this.#db.get<{ symbol: SymbolId; forTests: number }>(
      `SELECT s.id AS symbol, c.for_tests AS forTests FROM clones c
       JOIN symbols s ON s.key = c.id / ${CLONES_PER_SYMBOL} WHERE c.id = ?`,
      id,
    );
    if (!row) throw new DatabaseError('unavailable', 'The index changed while it was being read. Try again.');
    return { id, symbol: row.symbol, forTests: row.forTests === 1 };
  }

  cloneEdgesFrom(id: CloneId): StoredCloneEdge[] {
    const packed = this.#list<PackedCloneEdge>('SELECT outgoing AS list FROM clones WHERE id = ?', id);
    return packed.map((edge) => toCloneEdge(id, edge[0], edge));
  }

  cloneEdgesTo(id: CloneId): StoredCloneEdge[] {
    const packed = this.#list<PackedCloneEdge>('SELECT incoming AS list FROM clones WHERE id = ?', id);
    return packed.map((edge) => toCloneEdge(edge[0], id, edge));
  }

  unresolvedCalls(from: SymbolId): UnresolvedCall[] {
    const sql = 'SELECT n.unresolved AS list FROM symbols s JOIN findings n ON n.symbol = s.key WHERE s.id = ?';
    return toUnresolvedCalls(from, this.#list(sql, from));
  }

  allUnresolvedCalls(): UnresolvedCall[] {
    const rows = this.#db.all<{ id: SymbolId; list: string }>(
      `SELECT s.id, n.unresolved AS list FROM findings n JOIN symbols s ON s.key = n.symbol
       WHERE n.unresolved IS NOT NULL ORDER BY s.id`,
    );
    return rows.flatMap(({ id, list }) => toUnresolvedCalls(id, this.#db.parse(list) as PackedUnresolvedCall[]));
  }

  libraryUses(from: SymbolId): LibraryUse[] {
    const sql = 'SELECT n.library_uses AS list FROM symbols s JOIN findings n ON n.symbol = s.key WHERE s.id = ?';
    const packed = this.#list<[line: number, callee: string, name: string]>(sql, from);
    return packed.map(([line, callee, name]) => ({ from, line, package: name, callee }));
  }

  imports(path: string): ImportFact[] {
    return this.#list('SELECT imports AS list FROM files WHERE path = ?', path);
  }

  /** The packages that any of these files imports. */
  packagesImportedBy(paths: string[]): string[] {
    const sql = `SELECT json_group_array(DISTINCT i.value ->> '$.target.name') AS list FROM files f, json_each(f.imports) i
      WHERE f.path IN (SELECT value FROM json_each(?)) AND i.value ->> '$.target.kind' = 'package'`;
    return this.#list(sql, JSON.stringify(paths));
  }

  /** By path, for the files that have any. */
  mentions(): Map<string, Mentions> {
    const sql = `SELECT json_group_array(json_array(path, json(mentions)) ORDER BY path) AS list FROM files WHERE mentions <> ?`;
    return new Map(this.#list<[string, Mentions]>(sql, '{}'));
  }

  files(): StoredFile[] {
    const sql = 'SELECT json_group_array(json_array(path, is_test) ORDER BY path) AS list FROM files';
    return this.#list<[string, number]>(sql).map(([path, isTest]) => ({ path, isTest: isTest === 1 }));
  }

  /** `folder` is empty, or ends in `/`. */
  pathsUnder(folder: string): string[] {
    const sql = 'SELECT json_group_array(path ORDER BY path) AS list FROM files WHERE path >= ? AND path < ?';
    return this.#list(sql, folder, `${folder}\u{10ffff}`);
  }

  counts(): GraphCounts {
    const row = this.#db.get<{ value: string }>("SELECT value FROM meta WHERE name = 'counts'");
    if (!row) throw new DatabaseError('corruption', `The index ${this.#db.path} is incomplete.`);
    return this.#db.parse(row.value) as GraphCounts;
  }

  get #db(): Database {
    return this.#store.index;
  }

  #symbols(condition: string, ...parameters: SqlValue[]): StoredSymbol[] {
    const sql = `${SELECT_SYMBOLS} WHERE ${condition} ORDER BY f.path, s.position`;
    return this.#db.all<SymbolRow>(sql, ...parameters).map(toSymbol);
  }

  #packedEdges(id: SymbolId, direction: 'outgoing' | 'incoming', kinds: readonly EdgeKind[] | undefined): PackedEdge[] {
    const sql = `SELECT e.${direction} AS list FROM symbols s JOIN edges e ON e.symbol = s.key WHERE s.id = ?`;
    return ofKinds(this.#list(sql, id), kinds);
  }

  #idsOfOtherEnds(edges: PackedEdge[]): (edge: PackedEdge) => SymbolId {
    const sql =
      'SELECT json_group_array(json_array(key, id)) AS list FROM symbols WHERE key IN (SELECT value FROM json_each(?))';
    const pairs =
      edges.length > 0 ? this.#list<[number, SymbolId]>(sql, JSON.stringify(edges.map(([key]) => key))) : [];
    return this.#idFinder(new Map(pairs));
  }

  #idFinder(ids: Map<number, SymbolId>): (edge: PackedEdge) => SymbolId {
    return ([key]) => {
      const id = ids.get(key);
      if (id === undefined) throw new DatabaseError('corruption', `The index ${this.#db.path} has an edge to nowhere.`);
      return id;
    };
  }

  #list<Item>(sql: string, ...parameters: SqlValue[]): Item[] {
    const list = this.#db.get<{ list: string | null }>(sql, ...parameters)?.list;
    return list ? (this.#db.parse(list) as Item[]) : [];
  }
}

type PackedUnresolvedCall = [line: number, callee: string, reason: UnresolvedCall['reason']];

function toUnresolvedCalls(from: SymbolId, packed: PackedUnresolvedCall[]): UnresolvedCall[] {
  return packed.map(([line, callee, reason]) => ({ from, line, callee, reason }));
}

function ofKinds(edges: PackedEdge[], kinds: readonly EdgeKind[] | undefined): PackedEdge[] {
  return kinds ? edges.filter(([, kind]) => kinds.includes(kind)) : edges;
}

function compareEdges(a: LinkedEdge, b: LinkedEdge): number {
  return (
    compareText(a.from, b.from) ||
    a.line - b.line ||
    compareText(a.to, b.to) ||
    compareText(a.kind, b.kind) ||
    compareText(a.via, b.via)
  );
}
