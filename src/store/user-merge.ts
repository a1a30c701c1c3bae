// Adds one database of user data to another. Doing it again adds nothing, so a crash at any point is harmless.
import type { Database, SqlValue } from './database.ts';

interface ChainRow {
  name: string;
  entry_point: string;
  within: string;
  traced_at: string;
  git_commit: string | null;
  route: string | null;
}

/** In the source. One that another process has open cannot be deleted, and must not bring back a chain removed since. */
const MERGED = 'CREATE TABLE IF NOT EXISTS merged_chains (name TEXT, traced_at TEXT, PRIMARY KEY (name, traced_at))';

/** A chain whose name is taken by a different one gets `suffix`. Returns those, as old and new name. */
export function mergeChains(from: Database, to: Database, suffix: string): [string, string][] {
  from.exec(MERGED);
  const chains = from.all<ChainRow>(
    'SELECT * FROM chains WHERE (name, traced_at) NOT IN (SELECT name, traced_at FROM merged_chains)',
  );
  const names = to.transaction(() =>
    chains.map((chain): [string, string] => [chain.name, mergeChain(from, to, chain, suffix)]),
  );
  markChainsMerged(from);
  return names.filter(([before, after]) => before !== after);
}

export function markChainsMerged(db: Database): void {
  db.exec(`${MERGED}; INSERT OR IGNORE INTO merged_chains SELECT name, traced_at FROM chains`);
}

/** Where one provider has described the same code twice, the later description stands, as it does in one database. */
export function mergeAnnotations(from: Database, to: Database): void {
  const upsert = `INSERT INTO annotations VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET action = excluded.action, side_effects = excluded.side_effects, error_conditions = excluded.error_conditions,
      annotated_at = excluded.annotated_at
    WHERE excluded.annotated_at > annotated_at`;
  to.transaction(() => rowsOf(from, 'SELECT * FROM annotations').forEach((row) => to.run(upsert, ...row)));
}

/** A checkpoint is one moment of one tree, so two are never mixed. */
export function mergeCheckpoint(from: Database, to: Database): void {
  to.transaction(() => {
    if (to.get('SELECT 1 FROM checkpoint')) return;
    to.insertRows('INSERT INTO checkpoint', 3, rowsOf(from, 'SELECT * FROM checkpoint').flat());
  });
}

function mergeChain(from: Database, to: Database, chain: ChainRow, suffix: string): string {
  for (let attempt = 0; ; attempt++) {
    const name = attempt === 0 ? chain.name : `${chain.name}@${suffix}${attempt === 1 ? '' : `-${attempt}`}`;
    const held = to.get<ChainRow>('SELECT * FROM chains WHERE name = ?', name);
    if (held && !startsAlike(held, chain)) continue;
    if (!held || held.traced_at < chain.traced_at) copyChain(from, to, chain, name);
    return name;
  }
}

/** Two traces of one chain, of which the later would have replaced the earlier. */
function startsAlike(one: ChainRow, other: ChainRow): boolean {
  return one.entry_point === other.entry_point && one.route === other.route && one.within === other.within;
}

function copyChain(from: Database, to: Database, chain: ChainRow, name: string): void {
  const values = [name, chain.entry_point, chain.within, chain.traced_at, chain.git_commit, chain.route];
  to.run('REPLACE INTO chains VALUES (?, ?, ?, ?, ?, ?)', ...values);
  to.run('DELETE FROM chain_members WHERE chain = ?', name);
  const members = rowsOf(from, 'SELECT * FROM chain_members WHERE chain = ?', chain.name);
  const renamed = members.flatMap(([, ...columns]) => [name, ...columns]);
  to.insertRows('INSERT INTO chain_members', 6, renamed);
}

function rowsOf(db: Database, sql: string, ...parameters: SqlValue[]): SqlValue[][] {
  return db.all<Record<string, SqlValue>>(sql, ...parameters).map((row) => Object.values(row));
}
