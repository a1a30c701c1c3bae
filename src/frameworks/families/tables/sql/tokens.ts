// SQL text as statements of tokens, with every driver's placeholders and every string made plain.
import { HOLE } from '../../../../flow/rules/strings.ts';

export type SqlOperation = 'INSERT' | 'UPDATE' | 'UPSERT' | 'DELETE' | 'SELECT' | 'DDL';

export interface TableUse {
  table: string;
  operation: SqlOperation;
}

/** An identifier that takes the place of text known only at run time, so that the statement can still be parsed. */
export const UNKNOWN = '__unknown__';

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>--[^\n]*|/\*[^]*?\*/)`,
    String.raw`(?<string>'(?:[^'\\]|\\[^']|\\'(?=\w)|\\|'')*'|\$(?<tag>[A-Za-z_]*)\$[^]*?\$\k<tag>\$)`,
    String.raw`(?<name>\?\?|:\w+:(?!:)|\$\d+(?::name|~))`,
    String.raw`::|@@\w+`,
    String.raw`(?<placeholder>\?\d*|[$:@]\w+)`,
    '"[^"]*"|`[^`]*`',
    String.raw`\d+\.\d+|[\p{L}\p{N}_]+|[-+*/<>=~!@#%^&|]+|\S`,
  ].join('|'),
  'gu',
);

const STARTS = /^(select|with|insert|replace|merge|update|delete|truncate|create|alter|drop|copy|refresh|\()$/i;

export function statementsOf(sql: string): string[][] {
  const statements: string[][] = [[]];
  for (const { 0: text, groups = {} } of sql.replaceAll(HOLE, UNKNOWN).matchAll(TOKEN)) {
    if (text === ';') statements.push([]);
    else if (!groups['comment']) statements.at(-1)?.push(plain(text, groups));
  }
  return statements.map((tokens) => (tokens[0] === UNKNOWN ? tokens.slice(1) : tokens));
}

function plain(text: string, groups: Record<string, string | undefined>): string {
  if (groups['string']) return "''";
  if (groups['name']) return UNKNOWN;
  return groups['placeholder'] ? '1' : text;
}

/** Whether it can touch a table at all, unlike `BEGIN`, `PRAGMA` or text that is not SQL. */
export function isStatement(tokens: string[]): boolean {
  return STARTS.test(tokens[0] ?? '');
}

export function unquote(name: string): string {
  return /^["`]/.test(name) ? name.slice(1, -1) : name;
}
