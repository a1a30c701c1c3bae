// Tables that are interpolated into a tagged template, whose text has a `?` for each value.
import type { Recognition } from '../../engine/recognition.ts';
import type { Reading } from '../../engine/sources.ts';

const BEFORE_TABLE = /\b(?:from|into|update|join|table)\s+$/i;
const TABLE_NAME = /^[\w.]+$/;
const MAX_TEXTS = 16;

/** The text with the tables' names filled in, once for each table that a value may be. */
export function withTables(cx: Recognition, at: Reading, sql: string): string[] {
  const [head = '', ...rest] = sql.split('?');
  if (rest.length === 0 || rest.length + 1 !== at.call?.args.cells.length) return [sql];
  return rest.reduce(
    (texts, part, index) => {
      const names = BEFORE_TABLE.test(texts[0] ?? '') ? tablesAt(cx, at, index + 1) : [];
      const fillings = names.length > 0 ? names : ['?'];
      return texts.flatMap((start) => fillings.map((name) => start + name + part)).slice(0, MAX_TEXTS);
    },
    [head],
  );
}

/** A plain string is sent as a parameter. Only a library's own value stands for a name. */
function tablesAt({ read }: Recognition, at: Reading, position: number): string[] {
  const values = read.values(at, `arg${position}`).filter(({ kind }) => kind === 'library');
  return [...new Set(values.flatMap((value) => read.textsOf(value)))].filter((name) => TABLE_NAME.test(name));
}
