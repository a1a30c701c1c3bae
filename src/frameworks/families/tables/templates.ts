// The SQL that a call runs, with every table in sight: those in a template's values, in a file, and in stored routines.
import { HOLE } from '../../../flow/api.ts';
import type { LibraryCall } from '../../../flow/api.ts';
import type { EffectRule } from '../../../model/rules.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Reading } from '../../engine/sources.ts';
import { isSqlPath, pathsBehind, textOfFile } from './sql/files.ts';
import { storedCodeOf, withRoutines } from './sql/stored.ts';
import { statementsOf, UNREADABLE } from './sql/tokens.ts';

const BEFORE_TABLE = /\b(?:from|into|update|join|table)\s+$/i;
const TABLE_NAME = /^[\w.]+$/;
const MAX_TEXTS = 16;

/** The verb is in a part that is known only at run time. */
const UNKNOWN_START = `^\\s*${HOLE}(?![\\s;]*(?:select|insert|update|delete|with|SELECT|INSERT|UPDATE|DELETE|WITH)\\s)(?!.*[.]sql$)`;

/** The rows for a call that runs whole statements. What cannot be read of them may write any table. */
export function runsSql(call: string | string[], source: string): EffectRule[] {
  return [
    { call, category: 'sql', target: `{${source}|=${UNREADABLE}}` },
    { call, category: 'sql', target: UNREADABLE, when: { [`{${source}}`]: UNKNOWN_START } },
  ];
}

export function withTables(file: FileScan, at: Reading, sql: string): string[] {
  const texts = sql === UNREADABLE || isSqlPath(sql) ? fromFiles(file, at, sql) : filledIn(file, at, sql);
  return texts.flatMap((text) => withRoutines(statementsOf(text), file.derived(storedCodeOf)));
}

function fromFiles(file: FileScan, at: Reading, sql: string): string[] {
  if (at.call && isFragment(file, at.call)) return [];
  // A prepared statement was given its text by the call that made it.
  const readings = [at];
  for (const { subject } of readings) if (subject) readings.push(subject.hit);
  const given = readings.flatMap((it) => (it === at || it.call ? file.read.values(it, 'arg0.text|arg0.sql|arg0') : []));
  const paths = sql === UNREADABLE ? pathsBehind(file, given) : [sql];
  return paths.length === 0 ? [UNREADABLE] : paths.map((path) => textOfFile(file, path) ?? UNREADABLE);
}

/** Its result is handed to the same library, alone or as a field, as a part of another query. */
function isFragment({ flow }: FileScan, { site, result }: LibraryCall): boolean {
  if (!result) return false;
  return flow.sites(site.frame).some((outer) => {
    const call = flow.libraryCall(outer);
    if (!call || !flow.callees(call).some((callee) => callee.package === result.package)) return false;
    const given = outer.args.cells.flatMap((cell) => flow.values(cell));
    const fields = given.flatMap((value) =>
      value.kind === 'object' && value.shape !== 'array' ? flow.parts(value) : [],
    );
    return given.includes(result) || fields.flat().includes(result);
  });
}

/** A tagged template has a `?` for each value. This gives its text once for each table that a value may be. */
function filledIn(file: FileScan, at: Reading, sql: string): string[] {
  const [head = '', ...rest] = sql.split('?');
  if (rest.length === 0 || rest.length + 1 !== at.call?.args.cells.length) return [sql];
  return rest.reduce(
    (texts, part, index) => {
      const names = BEFORE_TABLE.test(texts[0] ?? '') ? tablesAt(file, at, index + 1) : [];
      const fillings = names.length > 0 ? names : ['?'];
      return texts.flatMap((start) => fillings.map((name) => start + name + part)).slice(0, MAX_TEXTS);
    },
    [head],
  );
}

/** A plain string is sent as a parameter. Only a library's own value stands for a name. */
function tablesAt({ read }: FileScan, at: Reading, position: number): string[] {
  const values = read.values(at, `arg${position}`).filter(({ kind }) => kind === 'library');
  return [...new Set(values.flatMap((value) => read.textsOf(value)))].filter((name) => TABLE_NAME.test(name));
}
