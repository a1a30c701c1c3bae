// Reads a statement that the parser does not accept, by the keywords that stand before a table's name.
// Text with run-time parts often is not valid SQL, and a write must not be lost for that.
import { unquote } from './tokens.ts';
import type { SqlOperation, TableUse } from './tokens.ts';

const MODIFIERS =
  /^(into|from|only|table|if|not|exists|ignore|low_priority|high_priority|delayed|quick|or|replace|rollback|abort|fail|lateral|concurrently|\[)$/;
const NOT_A_NAME = /^(select|set|where|values|with|default|cascade|restrict)$/;
const NAME = /^["`\p{L}_]/u;

export function scanStatement(tokens: string[]): TableUse[] {
  const words = tokens.map((token) => token.toLowerCase());
  const nameAt = (start: number): Name => readName(tokens, words, start);
  switch (words[0]) {
    case 'create':
    case 'alter':
    case 'drop':
    case 'refresh':
    case 'rename':
      return changedBySchema(words, nameAt).map((table) => ({ table, operation: 'DDL' }));
    case 'truncate':
      return listAt(1, words, nameAt).map((table) => ({ table, operation: 'DELETE' }));
    case 'copy':
      return [{ table: nameAt(1).table, operation: words[1] !== '(' && words.includes('from') ? 'INSERT' : 'SELECT' }];
    case 'load':
      if (!words.includes('into')) return [];
      return [
        { table: nameAt(words.indexOf('into')).table, operation: words.includes('replace') ? 'UPSERT' : 'INSERT' },
      ];
    case 'call':
    case 'exec':
    case 'execute':
      return [{ table: '', operation: 'CALL' }];
    default:
      return scanData(tokens, words, nameAt);
  }
}

/** The writes that a statement's first words do not show: by `SELECT … INTO`, and to the joined tables that `SET` names. */
export function withHiddenWrites(tokens: string[], uses: TableUse[]): TableUse[] {
  const words = tokens.map((token) => token.toLowerCase());
  const outer = outerPositions(words);
  const nameAt = (start: number): Name => readName(tokens, words, start);
  if (words[0] === 'update') {
    const written = tablesSet(tokens, words, outer, nameAt);
    if (written.length === 0) return uses;
    const read = uses.filter(({ table }) => !written.includes(table));
    return [
      ...written.map((table): TableUse => ({ table, operation: 'UPDATE' })),
      ...read.map(({ table }): TableUse => ({ table, operation: 'SELECT' })),
    ];
  }
  const [verb, into] = outer.filter((at) => /^(select|insert|replace|upsert|merge|into)$/.test(words[at] ?? ''));
  if (verb === undefined || into === undefined || words[verb] !== 'select' || words[into] !== 'into') return uses;
  const isTemporary = /^(temp|temporary|unlogged)$/.test(words[into + 1] ?? '') && words[into + 2] !== 'from';
  const { table } = nameAt(into + (isTemporary ? 2 : 1));
  return /^(|outfile|dumpfile)$/i.test(table) ? uses : [{ table, operation: 'INSERT' }, ...uses];
}

/** Those outside all parentheses. */
function outerPositions(words: string[]): number[] {
  let depth = 0;
  return words.flatMap((word, at) => {
    depth += Number(word === '(') - Number(word === ')');
    return depth === 0 ? at : [];
  });
}

/** Empty unless several tables stand before `SET`. A column without a table is taken to be of the first. */
function tablesSet(tokens: string[], words: string[], outer: number[], nameAt: NameAt): string[] {
  const set = outer.find((at) => words[at] === 'set') ?? 0;
  const tables = outer
    .filter((at) => at < set && /^(update|join|,)$/.test(words[at] ?? ''))
    .map((at) => nameAt(at + 1))
    .map(({ table, end }) => ({ table, alias: unquote(tokens[words[end] === 'as' ? end + 1 : end] ?? '') }));
  if (tables.length < 2) return [];
  return outer
    .filter((at) => at === set || (at > set && words[at] === ',' && words.slice(at, at + 5).includes('=')))
    .map((at) => (words[at + 2] === '.' ? unquote(tokens[at + 1] ?? '') : undefined))
    .flatMap((name) => (tables.find(({ table, alias }) => name === table || name === alias) ?? tables[0])?.table ?? []);
}

interface Name {
  table: string;
  /** The position after it. */
  end: number;
}

type NameAt = (start: number) => Name;

function readName(tokens: string[], words: string[], start: number): Name {
  let at = start;
  while (MODIFIERS.test(words[at] ?? '')) at++;
  while (words[at + 1] === '.') at += 2;
  const token = tokens[at] ?? '';
  return { table: NAME.test(token) && !NOT_A_NAME.test(words[at] ?? '') ? unquote(token) : '', end: at + 1 };
}

function listAt(start: number, words: string[], nameAt: NameAt): string[] {
  const names = [nameAt(start)];
  for (const { end } of names) if (words[end] === ',') names.push(nameAt(end + 1));
  return names.map(({ table }) => table);
}

function changedBySchema(words: string[], nameAt: NameAt): string[] {
  const kind = words.slice(0, 6).findIndex((word) => /^(table|view|index|trigger)$/.test(word));
  if (kind < 0) return [''];
  if (words[kind] === 'index' || words[kind] === 'trigger') {
    return [words.includes('on') ? nameAt(words.indexOf('on') + 1).table : ''];
  }
  return listAt(kind + 1, words, nameAt);
}

function scanData(tokens: string[], words: string[], nameAt: NameAt): TableUse[] {
  const temporary = words[0] === 'with' ? temporaryNames(tokens, words) : [];
  const uses: TableUse[] = [];
  // For each open parenthesis, whether a query has begun in it: the FROM of `extract(year FROM day)` names no table.
  const inQuery = [false];
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    const operation = writeAt(words, at);
    if (word === '(') inQuery.push(false);
    else if (word === ')') inQuery.pop();
    else if (operation || word === 'select') inQuery.splice(-1, 1, true);
    if (operation) {
      const { table, end } = nameAt(operation === 'DELETE' ? Math.max(at, words.indexOf('from', at)) + 1 : at + 1);
      uses.push({ table, operation });
      if (table !== '') at = end - 1;
    } else if (inQuery.at(-1) && /^(from|join|using)$/.test(word ?? '') && words[at - 1] !== 'distinct') {
      const { table, end } = nameAt(at + 1);
      if (words[end] !== '(' && !temporary.includes(table)) uses.push({ table, operation: 'SELECT' });
    }
  }
  return uses;
}

/** A write starts a statement or a `WITH` query, which sets it apart from `FOR UPDATE` and `DO UPDATE`. */
function writeAt(words: string[], at: number): SqlOperation | undefined {
  const starts = at === 0 || (words[0] === 'with' && /^[()]$/.test(words[at - 1] ?? '') && words[at + 1] !== '(');
  if (!starts) return undefined;
  switch (words[at]) {
    case 'insert':
      return /^insert or replace| do update | duplicate key update /.test(clauseAt(words, at)) ? 'UPSERT' : 'INSERT';
    case 'replace':
    case 'upsert':
    case 'merge':
      return 'UPSERT';
    case 'update':
      return 'UPDATE';
    case 'delete':
      return 'DELETE';
    default:
      return undefined;
  }
}

/** The text from `start` to the parenthesis that closes around it. */
function clauseAt(words: string[], start: number): string {
  let end = start;
  for (let depth = 0; end < words.length && depth >= 0; end++) {
    depth += Number(words[end] === '(') - Number(words[end] === ')');
  }
  return words.slice(start, end).join(' ');
}

function temporaryNames(tokens: string[], words: string[]): string[] {
  return words.flatMap((word, at) => {
    if (word !== 'as' || !/^(\(|materialized|not)$/.test(words[at + 1] ?? '')) return [];
    const name = words[at - 1] === ')' ? words.lastIndexOf('(', at) - 1 : at - 1;
    return [unquote(tokens[name] ?? '')];
  });
}
