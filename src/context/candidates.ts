// Chooses the functions to offer: as many as fit where the task is vague, and few where the evidence is clear.
import { toCodeSymbol } from '../graph/answers.ts';
import { type CodeSymbol, isFunctionKind, type SymbolId } from '../model/symbols.ts';
import type { TermHit, TermReport, TermSearch } from '../model/terms.ts';
import type { StoredSymbol } from '../store/rows.ts';
import { labelOf } from './candidates-labels.ts';
import { formatCandidates, type Offer, type OfferedFunction } from './candidates-text.ts';
import type { CodeReader } from './code-reader.ts';
import { formatTermReport, reportTerms } from './terms/report.ts';
import { oneLine } from './text.ts';
import { rankTask, type TaskRanking } from './trace.ts';

interface OfferOptions {
  terms?: string[];
  budget?: number;
  /** Never stop early, for a reader who cannot ask again. */
  isWide?: boolean;
}

const DEFAULT_BUDGET = 1500;
const CHARS_PER_TOKEN = 4;
const SHORTEST_ROW = 10;
/** The characters of a file's first row, against those of its next. */
const NEW_FILE_COST = 2.5;
/** Of the budget, for lines outside the offered functions and for absent terms. */
const REPORT_SHARE = 0.15;
const LEAST_REPORT_CHARS = 300;

/** Beside the functions that hold a term, these few are offered in case the guesses missed. */
const BESIDE_HOLDERS = { most: 12, leastRelevance: 0.4 };
const MOST_HOLDERS = 20;
/** Where the task is a symbol, a route or a chain, or the terms occur only outside functions. */
const AROUND_SUBJECT = 25;

/** How many matching lines each of the first holders shows. */
const LINES_BY_PLACE = [3, 3, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1];
const DESCRIBED_ROWS = 5;
const LONGEST_PHRASE = 70;

export async function offerCandidates(code: CodeReader, task: string, options: OfferOptions): Promise<Offer> {
  const { terms = [], budget = DEFAULT_BUDGET, isWide = false } = options;
  // One character is kept for the line end that follows the text when it is printed.
  const chars = budget * CHARS_PER_TOKEN - 1;
  // A row costs so little that functions too unlikely for a context are worth one.
  const ranking = await rankTask(code, task, terms, 0);
  const hits = functionHits(ranking.search);
  const all = inOrder(code, ranking, hits);
  const wanted = isWide ? all : worthOffering(all, ranking, hits);
  const rows = describe(code, wanted.slice(0, chars / SHORTEST_ROW), hits);
  const queue = hits.size > 0 ? rows : bestValueFirst(rows);

  const withFirst = (count: number): Offer => {
    const kept = new Set(queue.slice(0, count));
    const candidates = rows.filter((row) => kept.has(row));
    const search = reportBeside(candidates, ranking.search, Math.max(LEAST_REPORT_CHARS, chars * REPORT_SHARE));
    return { candidates, omitted: all.length - count, search, budget };
  };
  let fits = 0;
  for (let tooMany = rows.length + 1; tooMany - fits > 1;) {
    const count = (fits + tooMany) >> 1;
    if (formatCandidates(withFirst(count)).length <= chars) fits = count;
    else tooMany = count;
  }
  return withFirst(fits);
}

function isInFunction(hit: TermHit): hit is TermHit & { symbol: CodeSymbol } {
  return hit.symbol !== undefined && isFunctionKind(hit.symbol.kind);
}

function functionHits({ hits }: TermSearch): Map<SymbolId, TermHit> {
  return new Map(hits.filter(isInFunction).map((hit) => [hit.symbol.id, hit]));
}

/** The ranking, then the holders of a term so common that it does not rank them. */
function inOrder(code: CodeReader, ranking: TaskRanking, hits: Map<SymbolId, TermHit>): StoredSymbol[] {
  const byId = new Map(ranking.functions.map(({ symbol }) => [symbol.id, symbol]));
  const unranked = [...hits.keys()].filter((id) => !byId.has(id)).slice(0, MOST_HOLDERS);
  return [...byId.values(), ...unranked.flatMap((id) => code.symbol(id) ?? [])];
}

function worthOffering(all: StoredSymbol[], ranking: TaskRanking, hits: Map<SymbolId, TermHit>): StoredSymbol[] {
  if (hits.size === 0) {
    const isFoundElsewhere = ranking.search.hits.some(({ role }) => role === 'code');
    return ranking.isFollowed || isFoundElsewhere ? all.slice(0, AROUND_SUBJECT) : all;
  }
  const others = ranking.functions
    .filter(({ symbol, relevance }) => !hits.has(symbol.id) && relevance >= BESIDE_HOLDERS.leastRelevance)
    .slice(0, BESIDE_HOLDERS.most);
  const holders = all.filter(({ id }) => hits.has(id)).slice(0, MOST_HOLDERS);
  const kept = new Set([...holders, ...others.map(({ symbol }) => symbol)].map(({ id }) => id));
  return all.filter(({ id }) => kept.has(id));
}

function describe(code: CodeReader, symbols: StoredSymbol[], hits: Map<SymbolId, TermHit>): OfferedFunction[] {
  let holders = 0;
  return symbols.map((symbol, place) => {
    const row = { ...toCodeSymbol(symbol), label: labelOf(code.graph, symbol) };
    const hit = hits.get(symbol.id);
    if (!hit) return place < DESCRIBED_ROWS && symbol.doc ? { ...row, about: firstPhrase(symbol.doc) } : row;
    const lines = hit.lines
      .slice(0, LINES_BY_PLACE[holders++] ?? 0)
      .map(({ line, text }) => ({ line, text }))
      .sort((a, b) => a.line - b.line);
    return { ...row, ...(lines.length > 0 && { lines }), matches: hit.lines.length };
  });
}

/** A row in a file that is listed already costs no path, so it is worth having from further down the ranking. */
function bestValueFirst(rows: OfferedFunction[]): OfferedFunction[] {
  const turns = rows.map((row, place) => {
    const opener = rows.findIndex(({ file }) => file === row.file);
    return { row, turn: Math.max(opener, place / NEW_FILE_COST) };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ row }) => row);
}

function firstPhrase(doc: string): string {
  return oneLine(doc.split(/\.\s|\n\s*\n/, 1).join(''), LONGEST_PHRASE);
}

/** A row counts its own matching lines, so the report has all the others. */
function reportBeside(candidates: OfferedFunction[], search: TermSearch, chars: number): TermReport {
  const offered = new Set<SymbolId | undefined>(candidates.map(({ id }) => id));
  // A function that was not worth a row is only counted.
  const hits = search.hits
    .filter(({ symbol }) => !offered.has(symbol?.id))
    .map((hit) => (isInFunction(hit) ? { ...hit, score: 0 } : hit));
  const covered = new Set(search.hits.flatMap(({ symbol, terms }) => (offered.has(symbol?.id) ? terms : [])));
  const found = search.found.filter(({ term }) => !covered.has(term));
  const report = reportTerms({ ...search, hits, found }, () => false, chars);
  // Even the bare list of absent terms can be too long.
  while (report.absent.length > 1 && formatTermReport(report).length > chars)
    report.absent = report.absent.slice(0, -1);
  return report;
}
