// SQL text as statements of tokens, with every driver's placeholders and every string made plain.
import { HOLE } from '../../../../flow/api.ts';

/** `CALL` runs a stored procedure whose code is not known, and `UNKNOWN` a statement whose text is not. */
export type SqlOperation = 'INSERT' | 'UPDATE' | 'UPSERT' | 'DELETE' | 'SELECT' | 'DDL' | 'CALL' | 'UNKNOWN';

export interface TableUse {
  table: string;
  operation: SqlOperation;
}

/** An identifier that takes the place of text known only at run time, so that the statement can still be parsed. */
export const UNKNOWN = '__unknown__';
/** Stands for a whole statement that is known only at run time. */
export const UNREADABLE = '*';
/** Ends a statement inside the code of a routine, a trigger or a `DO` block. */
export const INNER_END = ';;';

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>--[^\n]*|/\*[^]*?\*/)`,
    String.raw`(?<string>'(?:[^'\\]|\\[^']|\\'(?=\w)|\\|'')*'|\$(?<tag>[A-Za-z_]*)\$(?<quoted>[^]*?)\$\k<tag>\$)`,
    String.raw`(?<name>\?\?|:\w+:(?!:)|\$\d+(?::name|~))`,
    String.raw`::|@@\w+`,
    String.raw`(?<placeholder>\?\d*|[$:@]\w+)`,
    '"[^"]*"|`[^`]*`',
    String.raw`\d+\.\d+|[\p{L}\p{N}_]+|[-+*/<>=~!@#%^&|]+|\S`,
  ].join('|'),
  'gu',
);

const STARTS =
  /^(select|with|insert|replace|upsert|merge|update|delete|truncate|create|alter|drop|rename|copy|load|refresh|call|exec|execute|\()$/i;
const EXPLAINED = /^(select|with|insert|merge|update|delete|create|execute)$/i;

export function statementsOf(sql: string): string[][] {
  const statements: string[][] = [[]];
  let blocks = 0;
  for (const { 0: text, groups = {} } of sql.replaceAll(HOLE, UNKNOWN).matchAll(TOKEN)) {
    const tokens = statements.at(-1) ?? [];
    if (groups['comment']) continue;
    if (text === ';' && blocks > 0) {
      tokens.push(INNER_END);
    } else if (text === ';') {
      statements.push([]);
      blocks = 0;
    } else if (groups['string'] && takesCode(tokens)) {
      const code = groups['quoted'] ?? text.slice(1, -1).replaceAll("''", "'");
      for (const token of statementsOf(code).flatMap((inner) => [INNER_END, ...inner])) tokens.push(token);
      tokens.push(INNER_END);
    } else {
      blocks += blockChange(text, tokens);
      tokens.push(plain(text, groups));
    }
  }
  return statements.map(withoutPrefix);
}

/** Where a `CREATE` statement says that it makes a function, a procedure or a trigger. Negative for any other statement. */
export function codeKindAt(tokens: string[]): number {
  if (!/^create$/i.test(tokens[0] ?? '')) return -1;
  const at = tokens.slice(0, 10).findIndex((token) => /^(function|procedure|trigger|table|view|index)$/i.test(token));
  return /^(function|procedure|trigger)$/i.test(tokens[at] ?? '') ? at : -1;
}

/** PostgreSQL takes code as a string. */
function takesCode(tokens: string[]): boolean {
  return /^do$/i.test(tokens[0] ?? '') || (/^as$/i.test(tokens.at(-1) ?? '') && codeKindAt(tokens) > 0);
}

/** Elsewhere code stands between `BEGIN` and `END`. `END` also closes `CASE`, and `END IF` and the like close no block. */
function blockChange(word: string, tokens: string[]): number {
  if (!/^(begin|case|end|if|loop|while|repeat)$/i.test(word) || codeKindAt(tokens) < 0) return 0;
  if (/^end$/i.test(word)) return -1;
  const isAfterEnd = /^end$/i.test(tokens.at(-1) ?? '');
  return Number(/^(begin|case)$/i.test(word) !== isAfterEnd);
}

function plain(text: string, groups: Record<string, string | undefined>): string {
  if (groups['string']) return "''";
  if (groups['name']) return UNKNOWN;
  return groups['placeholder'] ? '1' : text;
}

/** `EXPLAIN ANALYZE` runs its statement. */
function withoutPrefix(tokens: string[]): string[] {
  if (tokens[0] === UNKNOWN) return tokens.slice(1);
  const start = /^explain$/i.test(tokens[0] ?? '') ? tokens.findIndex((token) => EXPLAINED.test(token)) : -1;
  return start > 0 && tokens.slice(0, start).some((token) => /^analy[sz]e$/i.test(token))
    ? tokens.slice(start)
    : tokens;
}

/** Whether it can touch a table at all, unlike `BEGIN`, `PRAGMA` or text that is not SQL. */
export function isStatement(tokens: string[]): boolean {
  return STARTS.test(tokens[0] ?? '');
}

export function unquote(name: string): string {
  return /^["`]/.test(name) ? name.slice(1, -1) : name;
}
