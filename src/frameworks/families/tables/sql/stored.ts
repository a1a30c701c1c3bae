// The functions, procedures and triggers that the project's SQL files define.
// A routine writes what its code writes on any branch, and a trigger fires whatever its conditions. Of several
// definitions, the last by path stands. Files over 1 MB, those in test folders and `down` migrations are not read for
// this.
import type { ProjectInfo } from '../../../../model/rules.ts';
import { statementsIn, statementsRun } from './code.ts';
import { codeKindAt, INNER_END, statementsOf, unquote } from './tokens.ts';

interface Trigger {
  table: string;
  /** `INSERT`, `UPDATE` or `DELETE`. */
  events: string[];
  statements: string[][];
}

/** By name, in lower case. */
export interface StoredCode {
  routines: Map<string, string[][]>;
  triggers: Map<string, Trigger>;
}

const MENTION = /\b(?:function|procedure|trigger)\b/i;
/** The databases' own functions that are called as a statement of their own. */
const BUILT_IN =
  /^(?:pg_|sqlite_|json|array|to_|gen|uuid|current_|txid_|has_|st_|date|string_|regexp_|last_insert|(?:get|release|is_free)_lock$|(?:now|version|count|exists|coalesce|set_config|setval|nextval|currval|lastval|unnest|changes|total_changes|found_rows|row_count|database|user|sleep|cast|extract|max|min|sum|lower|upper|concat|length|random|md5|crypt|not|case|distinct)$)/;

/** Migrations are in the order of their paths, so the last definition stands. */
export function storedCodeOf({ documents }: ProjectInfo): StoredCode {
  const stored: StoredCode = { routines: new Map(), triggers: new Map() };
  for (const [path, text] of documents) {
    if (!path.endsWith('.sql') || /(?:^|[/._-])down\.sql$/.test(path) || !MENTION.test(text)) continue;
    for (const tokens of statementsOf(forwardPart(text))) define(stored, tokens);
  }
  return stored;
}

/** Without what undoes a migration, and without the delimiter that MySQL's client is told to use. */
function forwardPart(text: string): string {
  const [forward = ''] = text.split(/^--\s*(?:migrate:down|down migration|\+goose down)/im);
  const parts = forward.split(/^[ \t]*delimiter[ \t]+(\S+)/im);
  return parts.map((part, at) => (at % 2 === 1 ? ';' : part.replaceAll(parts[at - 1] ?? ';', ';'))).join('\n');
}

function define({ routines, triggers }: StoredCode, tokens: string[]): void {
  const words = tokens.map((token) => unquote(token).toLowerCase());
  const nameAfter = (at: number): string => {
    while (/^(if|not|exists)$/.test(words[at + 1] ?? '')) at++;
    return words[words[at + 2] === '.' ? at + 3 : at + 1] ?? '';
  };
  if (words[0] === 'drop' && words[1] === 'trigger') {
    const onTable = words.includes('on') ? nameAfter(words.indexOf('on')) : '';
    for (const key of triggers.keys())
      if (`${key} `.startsWith(`${nameAfter(1)} ${onTable}`.trim() + ' ')) triggers.delete(key);
  }
  const kind = codeKindAt(tokens);
  if (kind < 0) return;
  if (words[kind] !== 'trigger') {
    const start = words.findIndex((word) => word === INNER_END || word === 'begin');
    routines.set(nameAfter(kind), statementsIn(tokens.slice(start < 0 ? kind : start)));
    return;
  }
  const on = words.indexOf('on');
  const [table, runs] = [nameAfter(on), words.indexOf('execute')];
  triggers.set(`${nameAfter(kind)} ${table}`, {
    table,
    events: words.slice(kind, on).map((word) => word.toUpperCase()),
    statements: runs < 0 ? statementsIn(tokens.slice(on)) : [['call', nameAfter(runs + 1), '(']],
  });
}

/** The statements, and those of the routines that they call. A routine that is not the project's stays a `CALL`. */
export function withRoutines(statements: string[][], { routines }: StoredCode): string[] {
  const all = new Set(statements.flatMap(statementsRun));
  const texts: string[] = [];
  for (const tokens of all) {
    const words = tokens.map((token) => unquote(token).toLowerCase());
    const alone = calledAlone(words);
    const isDefinition = /^(create|alter|drop|grant|revoke|comment)$/.test(words[0] ?? '');
    const called = words.filter((word, at) => word === alone || (words[at + 1] === '(' && !isDefinition));
    for (const inner of called.flatMap((name) => routines.get(name) ?? [])) all.add(inner);
    if (alone === undefined || !routines.has(alone) || words[0] === 'select') texts.push(tokens.join(' '));
    if (alone !== undefined && !routines.has(alone) && !BUILT_IN.test(alone)) texts.push('CALL');
  }
  return texts;
}

/** `f` in `CALL f(…)`, and in `SELECT f(…)` or `SELECT * FROM f(…)` if no table is read. */
function calledAlone(words: string[]): string | undefined {
  const [, name] =
    /^(?:call|exec|select(?: \* from)?) (?:\S+ \. )?([a-z_]\w*)(?: \(|$)/.exec(words.slice(0, 8).join(' ')) ?? [];
  if (words[0] !== 'select') return name;
  return words.includes('(') && words.lastIndexOf('from') <= 2 ? name : undefined;
}
