// SQL that the code reads from one of the project's files.
// The file is the nearest whose path ends as the code writes it.
import { posix } from 'node:path';
import { HOLE } from '../../../../flow/api.ts';
import type { Value } from '../../../../flow/api.ts';
import type { FileScan } from '../../../engine/file-scan.ts';

/** Enough for `readFileSync(fileURLToPath(new URL('a.sql', base))).toString()`. */
const MAX_CALLS = 5;

export function isSqlPath(text: string): boolean {
  return /\.sql(?:\?\w+)?$/.test(text) && !/^\s*\w+\s+\S+\s/.test(text);
}

/** The paths of SQL files among what the libraries that made `values` were given. */
export function pathsBehind({ flow }: FileScan, values: readonly Value[]): string[] {
  const paths = new Set<string>();
  function visit(value: Value, calls: number): void {
    if (value.kind === 'string') paths.add(value.text);
    if (value.kind !== 'library' || calls === MAX_CALLS) return;
    const { path } = value;
    if (path.kind === 'import') paths.add(path.specifier);
    else if ('of' in path) visit(path.of, calls);
    else {
      const given = path.call.args.cells.map((cell) => flow.values(cell));
      const parts = given.map((it) => flow.texts(it)).filter((texts) => texts.length > 0);
      const folder = parts.slice(0, -1).map((texts) => (texts.length === 1 ? texts[0] : HOLE));
      // `join(base, 'users', 'add.sql')` names one file.
      const joined = (parts.at(-1) ?? []).filter(isSqlPath).map((name) => [...folder, name].join('/'));
      for (const text of joined) paths.add(text);
      if (joined.length === 0) for (const it of [...given.flat(), ...flow.callees(path.call)]) visit(it, calls + 1);
    }
  }
  for (const value of values) visit(value, 0);
  return [...paths].filter(isSqlPath);
}

/** The folder that a path starts from is known only at run time, so it is the nearest file whose path ends that way. */
export function textOfFile({ project, path: from }: FileScan, written: string): string | undefined {
  const afterHoles = written.includes(HOLE)
    ? written.slice(written.lastIndexOf(HOLE)).replace(/^[^/]*\/?/, '')
    : written;
  const relative = afterHoles.replace(/\?\w+$/, '').replaceAll('\\', '/');
  const ending = `/${posix.normalize(relative).replace(/^(?:\.\.\/|[@~]?\/)+/, '')}`;
  const distance = (path: string): number => posix.relative(`/${posix.dirname(from)}`, `/${path}`).split('/').length;
  const [nearest] = [...project.documents.keys()]
    .filter((path) => `/${path}`.endsWith(ending))
    .sort((a, b) => distance(a) - distance(b));
  return project.documents.get(posix.join(posix.dirname(from), relative)) ?? project.documents.get(nearest ?? '');
}
