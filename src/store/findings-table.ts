// What linking found out about each symbol besides edges.
import { groupBy } from '../model/collections.ts';
import type { FileGraph } from '../model/edges.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { SqlValue } from './database.ts';
import { ABSENT, type LinkedFile, LinkedTable, Row } from './linked-table.ts';
import { RowHash } from './row-hash.ts';

class Findings extends Row {
  /** As JSON. */
  lists: (string | null)[] = [];
}

export class FindingsTable extends LinkedTable<Findings> {
  readonly #rows = new Map<LinkedFile, Findings[]>();
  readonly #hash = new RowHash();

  constructor() {
    super('findings');
  }

  /** Replaces the file's rows. */
  set(file: LinkedFile, graph: FileGraph | undefined, keyOf: (symbol: SymbolId) => number | undefined): void {
    for (const row of this.#rows.get(file) ?? []) {
      this.touch(row);
      row.id = ABSENT;
    }
    const throws = new Map(graph?.throws);
    const unresolved = groupBy(graph?.unresolved ?? [], ({ from }) => from);
    const uses = groupBy(graph?.libraryUses ?? [], ({ from }) => from);
    const rows = Array.from(new Set([...throws.keys(), ...unresolved.keys(), ...uses.keys()]), (symbol) => {
      const row = new Findings();
      this.touch(row);
      row.id = keyOf(symbol) ?? ABSENT;
      row.file = file;
      row.lists = [
        throws.get(symbol),
        unresolved.get(symbol)?.map(({ line, callee, reason }) => [line, callee, reason]),
        uses.get(symbol)?.map((use) => [use.line, use.callee, use.package]),
      ].map((list) => (list ? JSON.stringify(list) : null));
      return row;
    });
    if (rows.length > 0) this.#rows.set(file, rows);
    else this.#rows.delete(file);
  }

  distrustFile(file: LinkedFile): void {
    for (const row of this.#rows.get(file) ?? []) this.distrust(row);
  }

  protected hashOf({ id, lists }: Findings): number {
    this.#hash.add(id);
    for (const list of lists) this.#hash.addText(list ?? '');
    return this.#hash.take();
  }

  protected valuesOf({ id, lists }: Findings): SqlValue[] {
    return [id, ...lists];
  }
}
