// What a task names outright. Such functions are included whatever their words score.
import { isFunctionKind } from '../../model/symbols.ts';
import { wordsOf } from '../../model/words.ts';
import { matchEntries } from '../../outcomes/select.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import { stemsOf } from '../../store/search-index.ts';
import type { CodeReader } from '../code-reader.ts';
import type { Candidate } from '../follow-calls.ts';
import { routesOf } from '../routes.ts';
import { type Place, readPlaces } from './places.ts';

export interface Mentions {
  functions: Candidate[];
  /** Files that are named with no function in them singled out. */
  files: Set<string>;
  /** Words written as code: in camelCase or snake_case, in backticks, or called. */
  identifiers: Set<string>;
  /** The task, less what would mislead a search. */
  text: string;
}

const RELEVANCE = { nextFrame: 0.93, lastFrame: 0.6, route: 0.95, name: 0.85, writer: 0.9, reader: 0.7 };
const MOST_NAMESAKES = 2;
const MOST_NAMES = 100;
const MOST_ROUTES = 4;
const ROUTE =
  /(?:\b(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) +|^|[\s'"`(])(?:https?:\/\/[^\s/]+)?(\/[\w:{}./%~-]*[\w}])/g;
const TABLE =
  /^["'`]?([\w.]+)["'`]?$|\b(?:table|relation|collection)(?= ["'`]?([\w.]+))|\b([\w.]{1,64})["'`]? table\b/gi;
const NAME = /(?<![\p{ID_Continue}$])[\p{ID_Continue}$]+(?:\.[\p{ID_Continue}$]+)*/gu;

/** A report's body names much in passing, so only the names in its `title` are taken at their word. */
export function readMentions(code: CodeReader, task: string, title?: string): Mentions {
  const { places, rest } = readPlaces(code, task);
  const text = rest.replace(/https?:\/\/[^\s/]+/g, ' ');
  const names = codeNames(text);
  const meant = title === undefined ? names : codeNames(title);
  return {
    functions: [
      ...placed(places),
      ...handlers(code, rest),
      ...named(code, meant.slice(0, MOST_NAMES)),
      ...tableUsers(code, text),
    ],
    files: new Set(places.flatMap(({ file, symbol }) => (file !== undefined && !symbol ? [file] : []))),
    identifiers: new Set(names.flatMap((name) => name.split('.'))),
    text,
  };
}

function placed(places: Place[]): Candidate[] {
  return places
    .flatMap(({ symbol, ...place }) => (symbol ? [{ symbol, ...place }] : []))
    .map(({ symbol, line, isFrame }, index) => ({
      symbol,
      relevance: Math.max(RELEVANCE.lastFrame, RELEVANCE.nextFrame ** index),
      reason: (isFrame ? 'in the stack trace' : 'named in the task') + (line === undefined ? '' : `, at line ${line}`),
      ...(line !== undefined && { line }),
    }));
}

function handlers(code: CodeReader, text: string): Candidate[] {
  const labels = new Set([...text.matchAll(ROUTE)].map(([, method = '', path]) => `${method} ${path}`.trim()));
  const routes = labels.size > 0 ? routesOf(code) : [];
  const found = [...labels].slice(0, MOST_ROUTES).flatMap((label) => matchEntries(routes, label));
  return found.flatMap(({ point }) =>
    candidate(code, code.symbol(point.index_symbol_id), RELEVANCE.route, `handles ${point.label}`),
  );
}

function codeNames(text: string): string[] {
  const names = [...text.matchAll(NAME)].filter(
    ({ 0: name, index }) =>
      /\p{Ll}\p{Lu}|[_.]/u.test(name) || text[index - 1] === '`' || text[index + name.length] === '(',
  );
  return [...new Set(names.map(([name]) => name))];
}

function named(code: CodeReader, names: string[]): Candidate[] {
  return names.flatMap((name) => {
    const functions = code.graph.symbolsEndingWith(name).filter(({ kind, isTest }) => isFunctionKind(kind) && !isTest);
    if (functions.length > MOST_NAMESAKES) return [];
    const reasonFor = (symbol: StoredSymbol): string =>
      code.ownerOf(symbol).id === symbol.id ? 'named in the task' : `holds ${name}`;
    return functions.flatMap((symbol) => candidate(code, symbol, RELEVANCE.name, reasonFor(symbol)));
  });
}

/** One table goes by several names: `order_lines`, `public.order_lines`, and the model `OrderLine`. */
function tableUsers(code: CodeReader, text: string): Candidate[] {
  const names = [...text.trim().matchAll(TABLE)].map((match) => match[1] ?? match[2] ?? match[3] ?? '');
  if (names.length === 0) return [];
  const effects = code.store.behaviour
    .effects()
    .filter(({ category, target }) => category.startsWith('data_') && target);
  const plain = (name: string): string => wordsOf(name.replace(/\.$/, '').replace(/^.*\./, '')).join('');
  const stems = stemsOf([...new Set([...names, ...effects.map(({ target }) => target)].map(plain))]);
  const wanted = new Set(names.map((name) => stems.get(plain(name))));
  const users = effects.filter(({ target }) => wanted.has(stems.get(plain(target))));
  // In a longer task, a table that much of the code uses says little about any one function.
  const share = /\s/.test(text.trim()) ? Math.min(1, (2 / users.length) ** 0.25) : 1;
  return users.flatMap(({ symbol, category, target }) =>
    category === 'data_read'
      ? candidate(code, code.symbol(symbol), RELEVANCE.reader * share, `reads ${target}`)
      : candidate(code, code.symbol(symbol), RELEVANCE.writer * share, `writes ${target}`),
  );
}

function candidate(code: CodeReader, found: StoredSymbol | undefined, relevance: number, reason: string): Candidate[] {
  const symbol = found && code.ownerOf(found);
  return symbol && isFunctionKind(symbol.kind) ? [{ symbol, relevance, reason }] : [];
}
