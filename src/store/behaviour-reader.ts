import type { Connection, Effect, Entry, Pin, Request, UnmatchedCall } from '../model/behaviour.ts';
import { gather } from '../model/collections.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { Database } from './database.ts';

/** In what is stored, every number that stands for a clone is a `CloneId`. */
export type StoredEntry = Entry;
export type StoredEffect = Effect & { symbol: SymbolId };
export type StoredConnection = Connection & { symbol: SymbolId };
export type StoredRequest = Request & { symbol: SymbolId };

export interface BehaviourParts {
  entries: StoredEntry[];
  connections: StoredConnection[];
  requests: StoredRequest[];
  conventional: SymbolId[];
  pinned: Pin[];
  frameworks: string[];
  modelledPackages: string[];
  unmatched: UnmatchedCall[];
}

/** Reads what the framework rules found. */
export class BehaviourReader {
  readonly #store: { readonly index: Database };

  constructor(store: { readonly index: Database }) {
    this.#store = store;
  }

  entries(): StoredEntry[] {
    return this.#part('entries');
  }

  /** By symbol. One call has an effect for each clone of its function. */
  effects(): StoredEffect[] {
    return this.#lists('SELECT list FROM effects ORDER BY name') as StoredEffect[];
  }

  /** Those of the symbol's own code. */
  effectsOf(symbol: SymbolId): StoredEffect[] {
    return this.#lists('SELECT list FROM effects WHERE name = ?', symbol) as StoredEffect[];
  }

  connections(): StoredConnection[] {
    return this.#part('connections');
  }

  requests(): StoredRequest[] {
    return this.#part('requests');
  }

  conventional(): SymbolId[] {
    return this.#part('conventional');
  }

  pinned(): Pin[] {
    return this.#part('pinned');
  }

  frameworks(): string[] {
    return this.#part('frameworks');
  }

  modelledPackages(): string[] {
    return this.#part('modelledPackages');
  }

  unmatched(): UnmatchedCall[] {
    return this.#part('unmatched');
  }

  #part<Name extends keyof BehaviourParts>(name: Name): BehaviourParts[Name] {
    return this.#lists(
      'SELECT list FROM behaviour WHERE name GLOB ? ORDER BY name',
      `${name}/*`,
    ) as BehaviourParts[Name];
  }

  /** The lists of all rows, as one. */
  #lists(sql: string, ...parameters: string[]): unknown[] {
    const db = this.#store.index;
    return gather(db.all<{ list: string }>(sql, ...parameters), ({ list }) => db.parse(list) as unknown[]);
  }
}
