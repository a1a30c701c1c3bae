import type { Access, Behaviour } from '../model/behaviour.ts';
import { groupBy } from '../model/collections.ts';
import type { Clone } from '../model/edges.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { BehaviourParts } from './behaviour-reader.ts';
import type { Statements } from './database.ts';
import type { CloneId } from './rows.ts';

interface Linked {
  clones: Clone[];
  behaviour?: Behaviour;
}

/** Makes the stored behaviour equal the graph's, given what `writeGraph` gave. Only rows that differ are written. */
export function writeBehaviour(db: Statements, { clones, behaviour }: Linked, cloneIds: (CloneId | undefined)[]): void {
  const { entries = [], effects = [], connections = [], requests = [] } = behaviour ?? {};
  const ids = (indexes: number[]): CloneId[] => indexes.flatMap((index) => cloneIds[index] ?? []);
  const placed = <Item extends { clone: number }>(item: Item): (Item & { symbol: SymbolId })[] => {
    const [clone, symbol] = [cloneIds[item.clone], clones[item.clone]?.symbol];
    return clone === undefined || symbol === undefined ? [] : [{ ...item, clone, symbol }];
  };
  const inFrames = (frames: Access['closed']): Access['closed'] =>
    frames.flatMap(([index, lines]) => ids([index]).map((id): [CloneId, number[]] => [id, lines]));

  const parts: BehaviourParts = {
    entries: entries.map((entry) => ({
      ...entry,
      handlers: ids(entry.handlers),
      middleware: entry.middleware.map((step) => ({ ...step, clones: ids(step.clones) })),
      access: entry.access && {
        ...entry.access,
        closed: inFrames(entry.access.closed),
        unsure: inFrames(entry.access.unsure),
      },
    })),
    connections: connections.flatMap(placed).map((found) => ({ ...found, listeners: ids(found.listeners) })),
    requests: requests
      .flatMap(placed)
      .map((it) => ({ ...it, handlers: ids(it.handlers), middleware: ids(it.middleware) })),
    conventional: behaviour?.conventional ?? [],
    pinned: behaviour?.pinned ?? [],
    frameworks: behaviour?.frameworks ?? [],
    modelledPackages: behaviour?.modelledPackages ?? [],
    unmatched: behaviour?.unmatched ?? [],
  };
  const effectsBySymbol = groupBy(effects.flatMap(placed), ({ symbol }) => symbol);
  replaceRows(db, 'behaviour', Object.entries(parts));
  replaceRows(db, 'effects', effectsBySymbol);
}

function replaceRows(db: Statements, table: 'behaviour' | 'effects', rows: Iterable<[string, unknown]>): void {
  const stored = db.all<{ name: string; list: string }>(`SELECT name, list FROM ${table}`);
  const left = new Map(stored.map(({ name, list }) => [name, list]));
  const changed: string[] = [];
  for (const [name, value] of rows) {
    const list = JSON.stringify(value);
    if (left.get(name) !== list) changed.push(name, list);
    left.delete(name);
  }
  db.insertRows(`INSERT OR REPLACE INTO ${table}`, 2, changed);
  db.run(`DELETE FROM ${table} WHERE name IN (SELECT value FROM json_each(?))`, JSON.stringify([...left.keys()]));
}
