import type { Statements } from './database.ts';

/** As JSON, by path: the code of the files that the last link followed a request into. */
export function readOrderedCode(db: Statements): Map<string, string> {
  const rows = db.all<{ path: string; code: string }>('SELECT path, code FROM ordered_code');
  return new Map(rows.map(({ path, code }) => [path, code]));
}

export function writeOrderedCode(db: Statements, before: Map<string, string>, after: Map<string, string>): void {
  for (const path of before.keys()) if (!after.has(path)) db.run('DELETE FROM ordered_code WHERE path = ?', path);
  const changed = [...after].filter(([path, code]) => before.get(path) !== code);
  if (changed.length > 0) db.insertRows('INSERT OR REPLACE INTO ordered_code', 2, changed.flat());
}
