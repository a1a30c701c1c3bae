// Makes the stored behaviour equal a linked graph's. Only rows that differ are written.
import type { Access, Behaviour, Connection, Effect, Entry, Request } from '../model/behaviour.ts';
import { groupBy } from '../model/collections.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { BehaviourParts, StoredConnection, StoredEffect, StoredEntry, StoredRequest } from './behaviour-reader.ts';
import type { Statements } from './database.ts';
import type { CloneId } from './rows.ts';

/** How the graph's clones are stored. */
interface Clones {
  idOf(clone: number): CloneId | undefined;
  symbolOf(clone: number): SymbolId;
}

type Table = 'behaviour' | 'effects';

export class BehaviourWriter {
  readonly #clones: Clones;
  /** The text of each stored row, once it is known. */
  #stored: Partial<Record<Table, Map<string, string>>> = {};

  constructor(clones: Clones) {
    this.#clones = clones;
  }

  write(db: Statements, behaviour: Behaviour): void {
    const { entries, effects, connections, requests, ...plain } = behaviour;
    const isStored = ({ clone }: { clone: number }): boolean => this.#clones.idOf(clone) !== undefined;
    const parts: BehaviourParts = {
      entries: entries.map((it) => this.#entry(it)),
      connections: connections.filter(isStored).map((it) => this.#connection(it)),
      requests: requests.filter(isStored).map((it) => this.#request(it)),
      ...plain,
    };
    const placed = effects.filter(isStored).map((it): StoredEffect => this.#placed<Effect>(it));
    this.#replaceRows(db, 'behaviour', Object.entries(parts));
    this.#replaceRows(
      db,
      'effects',
      groupBy(placed, ({ symbol }) => symbol),
    );
  }

  /** The stored rows have been changed behind its back. */
  distrust(): void {
    this.#stored = {};
  }

  #entry(entry: Entry): StoredEntry {
    const { handlers, middleware, access } = entry;
    const inFrames = (frames: Access['closed']): Access['closed'] =>
      frames.flatMap(([clone, lines]) => this.#ids([clone]).map((id): [CloneId, number[]] => [id, lines]));
    return {
      ...entry,
      handlers: this.#ids(handlers),
      middleware: middleware.map((step) => ({ ...step, clones: this.#ids(step.clones) })),
      access: access && { ...access, closed: inFrames(access.closed), unsure: inFrames(access.unsure) },
    };
  }

  #connection(connection: Connection): StoredConnection {
    return { ...this.#placed(connection), listeners: this.#ids(connection.listeners) };
  }

  #request(request: Request): StoredRequest {
    const { handlers, middleware } = request;
    return { ...this.#placed(request), handlers: this.#ids(handlers), middleware: this.#ids(middleware) };
  }

  #placed<Item extends { clone: number }>(item: Item): Item & { symbol: SymbolId } {
    return { ...item, clone: this.#clones.idOf(item.clone), symbol: this.#clones.symbolOf(item.clone) };
  }

  #ids(clones: number[]): CloneId[] {
    return clones.map((clone) => this.#clones.idOf(clone)).filter((id) => id !== undefined);
  }

  #replaceRows(db: Statements, table: Table, rows: Iterable<[string, unknown]>): void {
    const left = this.#stored[table] ?? readRows(db, table);
    const stored = new Map<string, string>();
    const changed: string[] = [];
    for (const [name, value] of rows) {
      const list = JSON.stringify(value);
      if (left.get(name) !== list) changed.push(name, list);
      left.delete(name);
      stored.set(name, list);
    }
    db.insertRows(`INSERT OR REPLACE INTO ${table}`, 2, changed);
    db.run(`DELETE FROM ${table} WHERE name IN (SELECT value FROM json_each(?))`, JSON.stringify([...left.keys()]));
    this.#stored[table] = stored;
  }
}

function readRows(db: Statements, table: Table): Map<string, string> {
  const rows = db.all<{ name: string; list: string }>(`SELECT name, list FROM ${table}`);
  return new Map(rows.map(({ name, list }) => [name, list]));
}
