// Tells whether what was read from the store earlier still holds, whichever process has written since.
import type { Database, Statements } from './database.ts';
import { writeMeta } from './index-state.ts';
import type { Store } from './store.ts';

/** Every update leaves a new one. */
export function readRevision(db: Statements): string | undefined {
  return db.get<{ value: string }>("SELECT value FROM meta WHERE name = 'revision'")?.value;
}

export function writeRevision(db: Statements, revision: string): void {
  writeMeta(db, 'revision', revision);
}

/** Keeps what `read` gives for each store, until its index is updated. */
export function perRevision<Value>(read: (store: Store) => Value): (store: Store) => Value {
  const kept = new WeakMap<Store, { revision: string | undefined; value: Value }>();
  return (store) => {
    const revision = readRevision(store.index);
    let known = kept.get(store);
    if (!known || known.revision !== revision) kept.set(store, (known = { revision, value: read(store) }));
    return known.value;
  };
}

/** Differs after any write to the index or to the user's data. It compares only with others from the same store. */
export function versionOf(store: Store): string {
  return [readRevision(store.index), writesTo(store.index), store.hasUserData ? writesTo(store.user) : ''].join(' ');
}

/** `data_version` moves when another connection commits, and `total_changes` when this one writes. */
function writesTo(db: Database): string {
  const row = db.get<{ writes: string }>(
    "SELECT data_version || '+' || total_changes() AS writes FROM pragma_data_version",
  );
  return `${db.serial}:${row?.writes}`;
}
