// Reads a statement with node-sql-parser, in whichever dialect accepts it. https://github.com/taozhi8833998/node-sql-parser
import { createRequire } from 'node:module';
import type { SqlOperation, TableUse } from './tokens.ts';

type Node = Record<string, unknown>;

interface Parser {
  astify(sql: string, options: { database: string }): unknown;
}

/** The folder beside the bundle that holds a file for each dialect, defined by scripts/build.mjs. */
declare const BUILT_GRAMMARS: string | undefined;

const DIALECTS = ['postgresql', 'mysql', 'sqlite'];
/** The grammars backtrack, so their time grows exponentially with the nesting of parentheses. */
const MAX_NESTING = 4;
/** The parser's trees for other statements differ by dialect, and their first words say all that is needed. */
const PARSED = /^(select|with|insert|replace|update|delete|\()$/i;

const parsers = new Map<string, Parser>();

/** Nothing if no dialect accepts it. */
export function parseStatement(tokens: string[]): TableUse[] | undefined {
  if (!PARSED.test(tokens[0] ?? '') || nestingOf(tokens) > MAX_NESTING) return undefined;
  const sql = tokens.join(' ').replaceAll(' . ', '.').replaceAll(' :: ', '::');
  for (const database of DIALECTS) {
    const parser = parserFor(database);
    let tree: unknown;
    try {
      tree = parser.astify(sql, { database });
    } catch {
      continue;
    }
    return usesIn(tree, []);
  }
  return undefined;
}

function parserFor(dialect: string): Parser {
  let parser = parsers.get(dialect);
  if (!parser) {
    const file =
      typeof BUILT_GRAMMARS === 'string' ? `./${BUILT_GRAMMARS}/${dialect}.cjs` : `node-sql-parser/build/${dialect}.js`;
    const grammar = createRequire(import.meta.url)(file) as { Parser: new () => Parser };
    parsers.set(dialect, (parser = new grammar.Parser()));
  }
  return parser;
}

function nestingOf(tokens: string[]): number {
  let depth = 0;
  let deepest = 0;
  for (const token of tokens) {
    if (token === '(') deepest = Math.max(deepest, ++depth);
    else if (token === ')') depth--;
  }
  return deepest;
}

/** `temporary` are the names that enclosing `WITH` clauses define. */
function usesIn(tree: unknown, temporary: unknown[]): TableUse[] {
  return nodesOf(tree).flatMap((node) => {
    const defined = nodesOf(node['with']).map(({ name }) => nodesOf(name)[0]?.['value'] ?? name);
    const hidden = [...temporary, ...defined];
    const own = ownUses(node).filter(({ table, operation }) => operation !== 'SELECT' || !hidden.includes(table));
    return [...own, ...Object.values(node).flatMap((child) => usesIn(child, hidden))];
  });
}

function ownUses(node: Node): TableUse[] {
  const operation = operationOf(node);
  if (!operation) return [];
  const targets = operation === 'SELECT' ? [] : nodesOf(node['table']);
  const sources = [...nodesOf(node['from']), ...targets.filter((target) => target['join'])];
  // MySQL names what it deletes by its alias in the FROM clause.
  const written = namesOf(
    targets
      .filter((target) => !target['join'])
      .map((target) => sources.find((source) => source['as'] === target['table']) ?? target),
  );
  const read = namesOf(sources).filter((table) => !written.includes(table));
  return [
    ...written.map((table) => ({ table, operation })),
    ...read.map((table) => ({ table, operation: 'SELECT' as const })),
  ];
}

function operationOf(node: Node): SqlOperation | undefined {
  switch (node['type']) {
    case 'select':
      return 'SELECT';
    case 'update':
      return 'UPDATE';
    case 'delete':
      return 'DELETE';
    case 'replace':
      return 'UPSERT';
    case 'insert': {
      const onConflict = JSON.stringify([node['conflict'], node['or'], node['prefix']]);
      return node['on_duplicate_update'] || /"(update|replace)"/i.test(onConflict) ? 'UPSERT' : 'INSERT';
    }
    default:
      return undefined;
  }
}

function namesOf(tables: Node[]): string[] {
  return tables.flatMap(({ table }) => (typeof table === 'string' ? [table] : []));
}

function nodesOf(tree: unknown): Node[] {
  if (Array.isArray(tree)) return tree.flatMap(nodesOf);
  return typeof tree === 'object' && tree !== null ? [tree as Node] : [];
}
