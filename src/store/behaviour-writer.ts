// Makes the stored behaviour equal a linked graph's. Only rows that differ are written.
import type { Access, Behaviour, Connection, Effect, Entry, Request } from '../model/behaviour.ts';
import { groupBy } from '../model/collections.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { BehaviourParts, StoredConnection, StoredEffect, StoredEntry, StoredRequest } from './behaviour-reader.ts';
import type { Statements } from './database.ts';
import { ListTable } from './list-table.ts';
import type { CloneId } from './rows.ts';
import { pageName } from './schema.ts';

/** Most edits change a few items and add none, which leaves the other pages as they are. */
const ITEMS_PER_PAGE = 64;

/** How the graph's clones are stored. */
interface Clones {
  readonly renumbered: ReadonlySet<number>;
  idOf(clone: number): CloneId | undefined;
  symbolOf(clone: number): SymbolId;
}

export class BehaviourWriter {
  readonly #clones: Clones;
  readonly #parts = new ListTable('behaviour');
  readonly #effects = new ListTable('effects');

  constructor(clones: Clones) {
    this.#clones = clones;
  }

  write(db: Statements, behaviour: Behaviour): void {
    const { entries, effects, connections, requests, ...plain } = behaviour;
    this.#setPages('entries', entries, (it) => this.#entry(it), clonesOfEntry);
    this.#setPages('connections', connections, (it) => this.#connection(it), clonesOfConnection);
    this.#setPages('requests', requests, (it) => this.#request(it), clonesOfRequest);
    for (const [part, items] of Object.entries<unknown[]>(plain))
      this.#setPages(part as keyof typeof plain, items, (it) => it);
    this.#parts.write(db);
    for (const [symbol, own] of groupBy(effects, ({ clone }) => this.#clones.symbolOf(clone))) {
      const isRenumbered = own.some(({ clone }) => this.#clones.renumbered.has(clone));
      this.#effects.set(symbol, own, (it): StoredEffect | undefined => this.#placed<Effect>(it), isRenumbered);
    }
    this.#effects.write(db);
  }

  /** The stored rows have been changed behind its back. */
  distrust(): void {
    this.#parts.distrust();
    this.#effects.distrust();
  }

  #setPages<Item>(
    part: keyof BehaviourParts,
    items: Item[],
    store: (item: Item) => unknown,
    clonesOf?: (item: Item) => number[],
  ): void {
    const { renumbered } = this.#clones;
    const isRenumbered = (item: Item): boolean => clonesOf?.(item).some((clone) => renumbered.has(clone)) ?? false;
    for (let start = 0; start < items.length; start += ITEMS_PER_PAGE) {
      const page = items.slice(start, start + ITEMS_PER_PAGE);
      const name = pageName(part, start / ITEMS_PER_PAGE);
      this.#parts.set(name, page, store, renumbered.size > 0 && page.some(isRenumbered));
    }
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

  #connection(connection: Connection): StoredConnection | undefined {
    const placed = this.#placed(connection);
    return placed && Object.assign(placed, { listeners: this.#ids(connection.listeners) });
  }

  #request(request: Request): StoredRequest | undefined {
    const placed = this.#placed(request);
    return placed && { ...placed, handlers: this.#ids(request.handlers), middleware: this.#ids(request.middleware) };
  }

  /** Undefined if its clone is not stored. */
  #placed<Item extends { clone: number }>(item: Item): (Item & { symbol: SymbolId }) | undefined {
    const clone = this.#clones.idOf(item.clone);
    return clone === undefined ? undefined : { ...item, clone, symbol: this.#clones.symbolOf(item.clone) };
  }

  #ids(clones: number[]): CloneId[] {
    return clones.map((clone) => this.#clones.idOf(clone)).filter((id) => id !== undefined);
  }
}

function clonesOfEntry({ handlers, middleware, access }: Entry): number[] {
  const all = handlers.slice();
  for (const { clones } of middleware) for (const clone of clones) all.push(clone);
  for (const frames of access ? [access.closed, access.unsure] : []) for (const [clone] of frames) all.push(clone);
  return all;
}

function clonesOfConnection({ clone, listeners }: Connection): number[] {
  return [clone, ...listeners];
}

function clonesOfRequest({ clone, handlers, middleware }: Request): number[] {
  return [clone, ...handlers, ...middleware];
}
