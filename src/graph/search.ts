import { ChainMapError } from '../model/errors.ts';
import type { CodeSymbol } from '../model/symbols.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { readIndexedSource } from '../workspace/read.ts';
import { toCodeSymbol } from './answers.ts';
import { rankByKeywords } from './keyword-ranking.ts';
import { matchingLines } from './matching-lines.ts';
import { matchNames } from './name-matches.ts';

export interface SearchOptions {
  limit?: number;
  /** Read the query as a regular expression, and look for it in each line of source. */
  pattern?: boolean;
}

export interface SearchHit extends CodeSymbol {
  /** For words: from 0 to 1, against the best hit. */
  score?: number;
  /** For a pattern: the symbol's first line that matches. */
  line?: number;
  text?: string;
}

export interface SearchResults {
  hits: SearchHit[];
  /** Present where the limit cut the list. */
  hasMore?: boolean;
}

const DEFAULT_LIMIT = 20;
/** Hits beyond the limit that may still move up into it. */
const RERANKED = 200;
const IN_TEST = 0.5;
const LONGEST_TEXT = 200;

/** By words, best first. By pattern, in file order. */
export function searchSymbols(store: Store, root: string, query: string, options: SearchOptions = {}): SearchResults {
  const { limit = DEFAULT_LIMIT, pattern = false } = options;
  if (query.trim() === '') throw new ChainMapError('invalid_argument', 'There is nothing to search for.');
  if (limit !== Infinity && (!Number.isSafeInteger(limit) || limit < 1)) {
    throw new ChainMapError('invalid_argument', 'The limit must be a whole number, 1 or more.');
  }
  const hits = pattern ? searchPattern(store, root, compile(query), limit + 1) : searchWords(store, query, limit + 1);
  return { hits: hits.slice(0, limit), ...(hits.length > limit && { hasMore: true }) };
}

/** Exact names come first, whatever their words score. */
function searchWords(store: Store, query: string, limit: number): SearchHit[] {
  const ranked = rankByKeywords(store, query).slice(0, limit + RERANKED);
  const scores = new Map(ranked.map(({ symbol, score }) => [symbol, score]));
  const top = ranked[0]?.score ?? 1;
  const named = matchNames(store.graph, query);
  for (const [id, { share }] of named) scores.set(id, Math.max(scores.get(id) ?? 0, top * share));
  const hits = [...scores].flatMap(([id, score]) => {
    const symbol = store.graph.symbol(id);
    if (!symbol) return [];
    const exactness = named.get(id)?.exactness ?? 0;
    return [{ symbol, score: score * (symbol.isTest ? IN_TEST : 1) + exactness * top * (symbol.isTest ? 1 : 3) }];
  });
  const best = hits.sort((a, b) => b.score - a.score)[0]?.score ?? 1;
  return hits
    .slice(0, limit)
    .map(({ symbol, score }) => ({ ...toCodeSymbol(symbol), score: Number((score / best).toFixed(3)) }));
}

function searchPattern(store: Store, root: string, pattern: RegExp, limit: number): SearchHit[] {
  const hits = new Map<string, SearchHit>();
  for (const { path } of store.graph.files()) {
    const source = readIndexedSource(root, path);
    if (!('text' in source)) continue;
    let symbols: StoredSymbol[] | undefined;
    for (const { line, text } of matchingLines(pattern, path, source.text)) {
      symbols ??= store.graph.symbolsInFile(path);
      const symbol = symbols.findLast((each) => each.startLine <= line && line <= each.endLine) ?? symbols[0];
      if (!symbol || hits.has(symbol.id)) continue;
      hits.set(symbol.id, { ...toCodeSymbol(symbol), line, text: text.trim().slice(0, LONGEST_TEXT) });
      if (hits.size === limit) return [...hits.values()];
    }
  }
  return [...hits.values()];
}

function compile(pattern: string): RegExp {
  try {
    return new RegExp(pattern);
  } catch (error) {
    throw new ChainMapError('invalid_argument', `${(error as Error).message}.`, { cause: error });
  }
}
