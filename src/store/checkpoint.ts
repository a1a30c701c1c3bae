// The functions as they were at the last `invalidate`. It is the user's data, since no later index can bring it back.
import type { FilePrints, FunctionPrint } from '../model/changes.ts';
import { DatabaseError } from '../model/errors.ts';
import { readIndexState } from './index-state.ts';
import type { Store } from './store.ts';

/** A row with this path marks that there is a checkpoint, even of a project with no files. */
const MARK = '';

function hasCheckpoint(store: Store): boolean {
  return store.worktree.exists && store.worktree.db.get('SELECT 1 FROM checkpoint WHERE file = ?', MARK) !== undefined;
}

export function readCheckpoint(store: Store): Map<string, FilePrints> | undefined {
  if (!hasCheckpoint(store)) return undefined;
  const rows = store.worktree.db.all<{ file: string; hash: string; functions: string }>(
    'SELECT * FROM checkpoint WHERE file <> ?',
    MARK,
  );
  return new Map(
    rows.map(({ file, hash, functions }) => [file, { hash, functions: JSON.parse(functions) as FunctionPrint[] }]),
  );
}

/** `undefined` removes a file. */
export function updateCheckpoint(store: Store, files: Map<string, FilePrints | undefined>): void {
  const db = store.worktree.db;
  db.transaction(() => {
    db.run("REPLACE INTO checkpoint VALUES (?, '', '[]')", MARK);
    for (const [file, prints] of files) {
      if (prints)
        db.run('REPLACE INTO checkpoint VALUES (?, ?, ?)', file, prints.hash, JSON.stringify(prints.functions));
      else db.run('DELETE FROM checkpoint WHERE file = ?', file);
    }
  });
}

/** Until the first check, changes count from the first index. */
export function startCheckpoint(store: Store): void {
  if (hasCheckpoint(store)) return;
  const sources = readIndexState(store.index)?.sources;
  if (!sources) return;
  const rows = store.index.all<{ path: string; functions: string }>(`
    SELECT f.path, (
      SELECT json_group_array(json_object('id', s.id, 'line', s.start_line, 'bodyHash', s.details ->> 'bodyHash'))
      FROM symbols s WHERE s.file = f.key AND s.kind IN ('function', 'method', 'constructor', 'getter', 'setter')
    ) AS functions FROM files f`);
  const values = rows.flatMap(({ path, functions }) => [path, sources.get(path)?.hash ?? '', functions]);
  store.worktree.db.transaction(() => {
    if (!hasCheckpoint(store)) store.worktree.db.insertRows('INSERT INTO checkpoint', 3, [MARK, '', '[]', ...values]);
  });
}

/** After an update. Data that is damaged, read-only or short of room must not cost an answer that does not need it. */
export function tryStartCheckpoint(store: Store): void {
  try {
    startCheckpoint(store);
  } catch (error) {
    if (!(error instanceof DatabaseError)) throw error;
  }
}
