import { saturate } from '../../graph/keyword-ranking.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { isChangeWord, isUnpairedCharacter } from '../../model/words.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { IndexedDocument } from '../../store/search-index.ts';
import type { CodeReader } from '../code-reader.ts';
import { isShortDeclaration } from '../describe-node.ts';
import type { Clue } from '../excerpt.ts';
import type { Candidate } from '../follow-calls.ts';
import { RELEVANCE_POWER } from '../select.ts';
import { cuesOf } from './cues.ts';
import type { Pool } from './pool.ts';
import { type Reading, readTask } from './reading.ts';
import { signalsOf } from './signals.ts';
import { FIELD_WEIGHTS, type TextScores, type WeighedWord } from './text-scores.ts';
import { CUE_WEIGHTS, FUSION, weigh, WEIGHTS } from './weights.ts';

export interface Ranking {
  /** Most relevant first. */
  functions: Candidate[];
  declarations: StoredSymbol[];
  clues: Clue[];
}

const LEAST_RELEVANCE = 0.15;
/** A function needs this much from its own words or from a neighbour, however likely its kind is to be changed. */
const LEAST_EVIDENCE = 0.1;
/** One word in passing, such as a table's name in a query, needs more. */
const LEAST_LONE_WORD = 0.3;
/** A commit that is this much like the task is reason enough for the files that it changed. */
const LEAST_LIKENESS = 0.2;
/** What a leading match calls is listed if there is room, however unlikely it is to change. */
const NEEDED_CALLEE = 0.25;
/** For the best match by words, where the task points at functions by place, route or table. */
const BESIDE_MENTIONS = 0.8;
const LEAST_DECLARATION_SCORE = 0.75;
const MOST_DECLARATIONS = 3;
const REASON_WORDS = 2;
/** From this score on, a function's own words are reason enough. */
const GOOD_MATCH = 0.6;

/** The functions that a task in words is about. With a `leastRelevance` of 0 they are all that anything speaks for. */
export function rankForTask(code: CodeReader, task: string, leastRelevance = LEAST_RELEVANCE): Ranking {
  const reading = readTask(code, task);
  const { mentions, whole: pool } = reading;
  const scored = reading.members.flatMap((document) => {
    const symbol = code.symbol(document.symbol);
    const reason = reasonIn(reading, document);
    return symbol && reason !== undefined ? [{ symbol, score: scoreIn(code, reading, document, symbol), reason }] : [];
  });
  const best = scored.reduce((most, { score }) => Math.max(most, score), -Infinity);
  const top = mentions.functions.some(({ relevance }) => relevance >= 0.9) ? BESIDE_MENTIONS : 1;
  const matched = scored.map(({ score, ...rest }) => ({
    ...rest,
    relevance: top * Math.exp((score - best) / RELEVANCE_POWER),
  }));
  const needed = matched
    .filter(({ symbol }) => (pool.fromCallers.get(symbol.id)?.strongest ?? 0) >= NEEDED_CALLEE)
    .map((callee) => ({ ...callee, relevance: LEAST_RELEVANCE }));
  return {
    functions: merge([...mentions.functions, ...matched, ...needed]).filter(
      ({ relevance }) => relevance >= leastRelevance,
    ),
    declarations: declarationsOf(code, pool.text),
    clues: pool.text.words,
  };
}

function scoreIn(code: CodeReader, reading: Reading, document: IndexedDocument, symbol: StoredSymbol): number {
  const { whole, title } = reading;
  const by = (pool: Pool): number => weigh(WEIGHTS, signalsOf(code, pool, document, symbol));
  const byWords = title === whole ? by(whole) : FUSION.title * by(title) + FUSION.whole * by(whole);
  return byWords + weigh(CUE_WEIGHTS, cuesOf(reading, document));
}

function reasonIn(reading: Reading, document: IndexedDocument): string | undefined {
  const { speakers, speakingFiles, whole, title } = reading;
  return (
    speakers.get(document)?.reason ??
    reasonFor(whole, document) ??
    (title === whole ? undefined : reasonFor(title, document)) ??
    (speakingFiles.has(document.file) ? 'in a file that says what the task quotes' : undefined)
  );
}

/** A function keeps its first reason and its highest relevance. */
function merge(candidates: Candidate[]): Candidate[] {
  const merged = new Map<SymbolId, Candidate>();
  for (const candidate of candidates) {
    const first = merged.get(candidate.symbol.id) ?? candidate;
    merged.set(first.symbol.id, { ...first, relevance: Math.max(first.relevance, candidate.relevance) });
  }
  const ranked = [...merged.values()].sort((a, b) => b.relevance - a.relevance || (a.symbol.id < b.symbol.id ? -1 : 1));
  const best = ranked[0]?.relevance ?? 1;
  return ranked.map((each) => ({ ...each, relevance: each.relevance / best }));
}

/** The strongest thing that ties a function to the task, if anything does. */
function reasonFor(
  { text, mentions, fromCallers, fromCallees, precedents }: Pool,
  { symbol, number, file }: IndexedDocument,
): string | undefined {
  const share = ({ counts, weight }: WeighedWord): number => {
    const own = counts.get(number);
    return own ? weight * saturate(own, FIELD_WEIGHTS, 1) : 0;
  };
  const held = text.words.filter((word) => share(word) > 0).sort((a, b) => share(b) - share(a));
  const score = text.scores.get(symbol) ?? 0;
  const telling = held.filter((word) => !isChangeWord(word.text) && !isUnpairedCharacter(word.text));
  const words = (telling.length > 0 ? telling : held)
    .slice(0, REASON_WORDS)
    .sort((a, b) => a.position - b.position)
    .map((word) => word.text);
  const reason = `matches ${words.join(', ')}`;
  if (score >= GOOD_MATCH) return reason;
  const precedent = precedents.get(file);
  const [strongest] = [
    { strongest: words.length > 1 || score >= LEAST_LONE_WORD ? score : 0, reason },
    ...[fromCallers, fromCallees].flatMap((support) => support.get(symbol) ?? []),
    ...(precedent && precedent.likeness >= LEAST_LIKENESS
      ? [{ strongest: LEAST_EVIDENCE, reason: `see commit ${precedent.commit}` }]
      : []),
    ...(mentions.files.has(file) ? [{ strongest: LEAST_EVIDENCE, reason: 'in a file that the task names' }] : []),
  ].sort((a, b) => b.strongest - a.strongest);
  return strongest && strongest.strongest >= LEAST_EVIDENCE ? strongest.reason : undefined;
}

/** A declaration is so short that one word of a longer task can give it a high score by chance. */
function declarationsOf(code: CodeReader, { hits, words }: TextScores): StoredSymbol[] {
  const wordCount = ({ number }: IndexedDocument): number => words.filter(({ counts }) => counts.has(number)).length;
  const good = hits.filter(({ score }) => score >= LEAST_DECLARATION_SCORE);
  const fewestWords = good.some((hit) => wordCount(hit) > 1) ? 2 : 1;
  return good
    .filter((hit) => hit.role === 'declaration' && wordCount(hit) >= fewestWords)
    .flatMap(({ symbol }) => code.symbol(symbol) ?? [])
    .filter((symbol) => isShortDeclaration(symbol) && symbol.name !== 'default')
    .slice(0, MOST_DECLARATIONS);
}
