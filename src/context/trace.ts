import { resolveSymbol } from '../graph/lookup.ts';
import { matchReference, unwrap } from '../graph/printed.ts';
import type { Chain, ChainNode } from '../model/chains.ts';
import { INDEXED_EXTENSION } from '../model/extensions.ts';
import { isFunctionKind } from '../model/symbols.ts';
import type { TermSearch } from '../model/terms.ts';
import { loadKnowledge } from '../outcomes/knowledge.ts';
import { matchEntries } from '../outcomes/select.ts';
import { resolveSelector } from '../outcomes/selectors.ts';
import { readChains } from '../store/chains.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { CodeReader } from './code-reader.ts';
import { declare, describeNode } from './describe-node.ts';
import { matchingLines } from './excerpt.ts';
import { type Candidate, followCalls } from './follow-calls.ts';
import { readPlaces } from './ranking/places.ts';
import { entriesOf, retrace } from './named-chains.ts';
import { rankForTask, type Ranking } from './ranking/rank.ts';
import { followRoutes, looksLikeRoute, routesOf } from './routes.ts';
import { holdersFirst } from './terms/rank.ts';
import { searchTerms } from './terms/search.ts';

const PLACE = new RegExp(String.raw`^\S+${INDEXED_EXTENSION}(:\d+){1,2}$`);
const SYMBOL_ID = new RegExp(String.raw`^\S+${INDEXED_EXTENSION}::\S+$`);

const MOST_TERM_LINES = 12;

export interface TaskRanking extends Ranking {
  /** Where the terms occur, and which of them, or of the task's identifiers, occur nowhere. */
  search: TermSearch;
  /** The task names its subject, so calls were followed from that and no words were ranked. */
  isFollowed: boolean;
}

/** The task is a chain's name, else a route, else a symbol, else words. Functions that hold a term come first. */
export async function rankTask(
  code: CodeReader,
  task: string,
  terms: string[] = [],
  leastRelevance?: number,
): Promise<TaskRanking> {
  const followed = task === '' ? [] : await follow(code, task);
  const ranking: Ranking = followed
    ? { functions: followed.toSorted((a, b) => b.relevance - a.relevance), declarations: [], clues: [] }
    : rankForTask(code, task, leastRelevance);
  const search = searchTerms(code, terms, followed ? '' : task);
  return {
    ...ranking,
    functions: holdersFirst(code, search, ranking.functions),
    search,
    isFollowed: followed !== undefined,
  };
}

/** Turns a task into at most `limit` functions. */
export async function traceTask(code: CodeReader, task: string, limit: number, terms: string[] = []): Promise<Chain> {
  const { functions, declarations, clues, search } = await rankTask(code, task, terms);
  const hits = new Map(search.hits.map(({ symbol, lines }) => [symbol?.id, lines]));
  const toNode = (candidate: Candidate): ChainNode => {
    const node = describeNode(code, candidate);
    const held = (hits.get(node.id) ?? []).slice(0, MOST_TERM_LINES).map(({ line }) => line);
    const pointed = candidate.line === undefined ? [] : [candidate.line];
    const focus = [...new Set([...pointed, ...held, ...matchingLines(node, clues)])];
    return focus.length > 0 ? { ...node, focus } : node;
  };
  return {
    operation: task,
    nodes: functions.slice(0, limit).map(toNode),
    declarations: declarations.map((symbol) => declare(code, symbol)),
    untraced: Math.max(0, functions.length - limit),
    ...(search.hits.length + search.absent.length > 0 && { search }),
  };
}

async function follow(code: CodeReader, task: string): Promise<Candidate[] | undefined> {
  const [stored] = readChains(code.store, { name: task });
  return stored ? retrace(code, stored) : (followRoute(code, unwrap(task)) ?? (await followSymbol(code, task)));
}

/** A route that does not exist yet is a task like any other. */
function followRoute(code: CodeReader, task: string): Candidate[] | undefined {
  const routes = looksLikeRoute(task) ? matchEntries(routesOf(code), task) : [];
  return routes.length > 0 ? followRoutes(code, routes, () => true) : undefined;
}

async function followSymbol(code: CodeReader, task: string): Promise<Candidate[] | undefined> {
  const symbol = /^(?:EP|FO)-\d+$/.test(unwrap(task))
    ? resolveSelector(code.store, task, await loadKnowledge(code.root))
    : symbolMeant(code, task);
  const entries = symbol ? entriesAsTask(code, symbol) : [];
  if (entries.length === 0) return undefined;
  const line = /:(\d+)(?::\d+)?$/.exec(unwrap(task))?.[1];
  const reached = followCalls(code, entries, () => true);
  return reached.map((each) => (line !== undefined && each.symbol === symbol ? { ...each, line: Number(line) } : each));
}

/** An id or `file:line` has to exist. A name that fits no symbol, or several, is a word like any other. */
function symbolMeant(code: CodeReader, task: string): StoredSymbol | undefined {
  const matches = matchReference(code.graph, task);
  if (matches.length === 1) return matches[0];
  // A place in compiled code or on another machine may still be one that the project has.
  const isPlace = PLACE.test(task) && readPlaces(code, task).places.length === 0;
  return isPlace || SYMBOL_ID.test(task) ? resolveSymbol(code.graph, task) : undefined;
}

/** Someone who names a file means the functions in it. */
function entriesAsTask(code: CodeReader, symbol: StoredSymbol): StoredSymbol[] {
  if (symbol.kind !== 'module') return entriesOf(code, symbol);
  const isOutermost = (fn: StoredSymbol): boolean =>
    [...code.outwards(fn)].filter((outer) => isFunctionKind(outer.kind)).length === 1;
  const functions = code.symbolsInFile(symbol.file).filter((each) => isFunctionKind(each.kind) && isOutermost(each));
  return functions.length > 0 ? functions : [symbol];
}
