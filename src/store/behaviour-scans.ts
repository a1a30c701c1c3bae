// All that tracing needs of a symbol, in one row, since a trace reads thousands of them.
import type { UnresolvedCall } from '../model/edges.ts';
import type { SymbolId, SymbolKind } from '../model/symbols.ts';
import type { SqlValue } from './database.ts';
import type { CloneId, PackedCloneEdge } from './rows.ts';
import { CLONES_PER_SYMBOL } from './schema.ts';
import type { Store } from './store.ts';

export type RunnableRow = [
  id: SymbolId,
  kind: SymbolKind,
  isTest: 0 | 1,
  startLine: number,
  endLine: number,
  unresolved: [line: number, callee: string, reason: UnresolvedCall['reason']][] | null,
  libraryUses: [line: number, callee: string, name: string][] | null,
  clones: [id: CloneId, outgoing: PackedCloneEdge[]][],
];

const OWN_CLONES = `clones c WHERE c.id >= s.key * ${CLONES_PER_SYMBOL} AND c.id < (s.key + 1) * ${CLONES_PER_SYMBOL}`;
const SELECT_RUNNABLE = `
  SELECT json_array(s.id, s.kind, f.is_test, s.start_line, s.end_line, json(n.unresolved), json(n.library_uses),
    json((SELECT json_group_array(json_array(c.id, json(c.outgoing))) FROM ${OWN_CLONES}))) AS list
  FROM symbols s JOIN files f ON f.key = s.file LEFT JOIN findings n ON n.symbol = s.key`;

/** Every symbol that has clones, by file and then in source order. */
export function allRunnables(store: Store): RunnableRow[] {
  return rows(store, `EXISTS (SELECT 1 FROM ${OWN_CLONES}) ORDER BY f.path, s.position`);
}

/** Gives what `allRunnables` does, for one database that changes little. It reads only the files whose links differ. */
export class KeptRunnables {
  #files = new Map<string, { digests: string | null; rows: RunnableRow[] }>();

  /** Their symbols have been written again. */
  forget(paths: string[]): void {
    for (const path of paths) this.#files.delete(path);
  }

  all(store: Store): RunnableRow[] {
    const files = store.index.all<{ key: number; path: string; digests: string | null }>(
      'SELECT key, path, digests FROM files ORDER BY path',
    );
    const own = `s.file = ? AND EXISTS (SELECT 1 FROM ${OWN_CLONES}) ORDER BY s.position`;
    this.#files = new Map(
      files.map(({ key, path, digests }) => {
        const known = this.#files.get(path);
        return [path, known && known.digests === digests ? known : { digests, rows: rows(store, own, key) }];
      }),
    );
    return [...this.#files.values()].flatMap((file) => file.rows);
  }
}

export function runnableById(store: Store, id: SymbolId): RunnableRow | undefined {
  return rows(store, 's.id = ?', id)[0];
}

export function runnableOfClone(store: Store, clone: CloneId): RunnableRow | undefined {
  return rows(store, 's.key = ?', symbolKeyOf(clone))[0];
}

/** Small and dense, so it can index an array. */
export function symbolKeyOf(clone: CloneId): number {
  return Math.floor(clone / CLONES_PER_SYMBOL);
}

/** Its place among its symbol's clones. */
export function cloneNumberOf(clone: CloneId): number {
  return clone - symbolKeyOf(clone) * CLONES_PER_SYMBOL;
}

function rows({ index }: Store, condition: string, ...parameters: SqlValue[]): RunnableRow[] {
  const found = index.all<{ list: string }>(`${SELECT_RUNNABLE} WHERE ${condition}`, ...parameters);
  return found.map(({ list }) => index.parse(list) as RunnableRow);
}
