// The two sides of an HTTP request, which only the text of its path ties together.
import { lineFinder } from '../../model/plain-text.ts';
import { keywordsOf } from '../../model/words.ts';
import type { CataloguedEntry } from '../../outcomes/catalogue.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import { occurrencesOf, readDocuments, stemsOf } from '../../store/search-index.ts';
import { type CodeReader, memoize } from '../code-reader.ts';
import { routesOf } from '../routes.ts';

interface HttpRequest {
  method: string | undefined;
  /** `:` stands for a parameter. */
  segments: string[];
  line: number;
}

/** A path as the first argument of a call, perhaps after a base URL. */
const REQUEST = /([\w$]+)(?:<[^()]*>)?\(\s*['"`](?:\$\{[^}]*\})?(\/(?:\$\{[^}]*\}|[^'"`\s?])+)/g;
const METHOD = /^(?:get|post|put|patch|delete)$/i;
const SENDER = /fetch|request|axios|^ky$|^api$|useSWR/i;
const METHOD_OPTION = /^[^;]{0,200}?\bmethod:\s*['"](\w+)/;
/** What a client keeps in its base URL. */
const BASE_SEGMENT = /^(?:api|v\d+)$/;

const routes = new WeakMap<CodeReader, CataloguedEntry[]>();

export function knownRoutes(code: CodeReader): CataloguedEntry[] {
  const known = routes.get(code) ?? routesOf(code);
  routes.set(code, known);
  return known;
}

/** The handlers of the routes that the pick asks for. */
export function handlersAsked(code: CodeReader, pick: StoredSymbol): StoredSymbol[] {
  return requestsIn(code, pick).flatMap((request) =>
    knownRoutes(code).flatMap(({ point }) => (asks(request, point.label) && code.symbol(point.index_symbol_id)) || []),
  );
}

/** The functions that ask for a route that the pick handles. */
export function clientsOf(code: CodeReader, pick: StoredSymbol): { symbol: StoredSymbol; lines: number[] }[] {
  const labels = knownRoutes(code).flatMap(({ point }) => (point.index_symbol_id === pick.id ? point.label : []));
  if (labels.length === 0) return [];
  const documents = readDocuments(code.store.index);
  const holders = memoize((stem: string) => new Set(occurrencesOf(code.store.index, stem).map(([number]) => number)));
  const numbers = labels.flatMap((label) => {
    const words = keywordsOf(withoutBase(segmentsOf(label.slice(label.indexOf('/')))).join(' '));
    const [first = [], ...others] = [...stemsOf(words).values()].map(holders);
    return [...first].filter((number) => others.every((other) => other.has(number)));
  });
  const ids = [...new Set(numbers)]
    .flatMap((number) => documents.get(number) ?? [])
    .filter(({ role }) => role === 'function');
  return ids
    .map(({ symbol }) => symbol)
    .sort()
    .flatMap((id) => {
      const symbol = code.symbol(id);
      const sent = symbol ? requestsIn(code, symbol).filter((it) => labels.some((label) => asks(it, label))) : [];
      return symbol && sent.length > 0 ? { symbol, lines: sent.map(({ line }) => line) } : [];
    });
}

function requestsIn(code: CodeReader, symbol: StoredSymbol): HttpRequest[] {
  const source = code.sourceOf(symbol);
  return [...source.matchAll(REQUEST)].flatMap(({ 0: call, 1: callee = '', 2: path = '', index }) => {
    const end = index + call.length;
    const line = symbol.startLine + lineFinder(source)(end) - 1;
    // A decorator or a router declares a route in the same words.
    const declares =
      source[index - 1] === '@' ||
      knownRoutes(code).some(({ point }) => point.file === symbol.file && point.line === line);
    if (declares || !(METHOD.test(callee) || SENDER.test(callee))) return [];
    const method = METHOD.test(callee)
      ? callee
      : (METHOD_OPTION.exec(source.slice(end))?.[1] ?? (callee === 'fetch' ? 'GET' : undefined));
    return { method: method?.toUpperCase(), segments: withoutBase(segmentsOf(path)), line };
  });
}

function asks({ method, segments }: HttpRequest, label: string): boolean {
  const [served = '', path = ''] = label.split(' ');
  const pattern = withoutBase(segmentsOf(path));
  return (
    (method === undefined || served === 'ALL' || served === method) &&
    pattern.length === segments.length &&
    pattern.some((part) => part !== ':') &&
    pattern.every((part, at) => part === segments[at] || (part === ':' && /^\d+$/.test(segments[at] ?? '')))
  );
}

function segmentsOf(path: string): string[] {
  const parts = path.replace(/\$\{[^}]*\}/g, ':').split('/');
  return parts.filter(Boolean).map((part) => (/^[:{[]/.test(part) ? ':' : part));
}

function withoutBase(segments: string[]): string[] {
  return segments.slice(
    Math.max(
      0,
      segments.findIndex((part) => !BASE_SEGMENT.test(part)),
    ),
  );
}
