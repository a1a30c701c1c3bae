// A table of JSON lists by name, of which only the rows that differ are written.
import type { Statements } from './database.ts';

interface List {
  items: readonly unknown[];
  /** Absent where nothing is to be stored. */
  text: string | undefined;
}

export class ListTable {
  readonly #name: 'behaviour' | 'effects';
  #last = new Map<string, List>();
  #next = new Map<string, List>();
  /** The stored rows are those of `#last`. */
  #isKnown = false;

  constructor(name: 'behaviour' | 'effects') {
    this.#name = name;
  }

  /**
   * Gives a row for the next write. `store` gives what to store for an item, if anything. It is not asked again about
   * the very same items, unless it `mayDiffer`.
   */
  set<Item>(name: string, items: readonly Item[], store: (item: Item) => unknown, mayDiffer: boolean): void {
    const last = mayDiffer ? undefined : this.#last.get(name);
    if (last?.items.length === items.length && items.every((item, index) => item === last.items[index])) {
      this.#next.set(name, last);
      return;
    }
    const stored = items.map(store).filter((item) => item !== undefined);
    this.#next.set(name, { items, text: stored.length > 0 ? JSON.stringify(stored) : undefined });
  }

  /** Removes the rows that were not set since the last write. */
  write(db: Statements): void {
    const stored = this.#isKnown ? this.#last : this.#read(db);
    const changed: string[] = [];
    for (const [name, { text }] of this.#next) {
      if (text === undefined) continue;
      if (stored.get(name)?.text !== text) changed.push(name, text);
      stored.delete(name);
    }
    db.insertRows(`INSERT OR REPLACE INTO ${this.#name}`, 2, changed);
    if (stored.size > 0)
      db.run(
        `DELETE FROM ${this.#name} WHERE name IN (SELECT value FROM json_each(?))`,
        JSON.stringify([...stored.keys()]),
      );
    this.#last = this.#next;
    this.#next = new Map();
    this.#isKnown = true;
  }

  /** The stored rows have been changed behind its back. */
  distrust(): void {
    this.#isKnown = false;
  }

  #read(db: Statements): Map<string, List> {
    const rows = db.all<{ name: string; list: string }>(`SELECT name, list FROM ${this.#name}`);
    return new Map(rows.map(({ name, list }) => [name, { items: [], text: list }]));
  }
}
