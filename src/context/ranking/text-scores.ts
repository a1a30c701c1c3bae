// How well each document, and each file as a whole, matches the words of a task.
import { bestFirst, type KeywordHit, rarity, saturate } from '../../graph/keyword-ranking.ts';
import { type Counts, countsIn, matchWords, type Term, type WordTerm } from '../../graph/word-matches.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { isChangeWord } from '../../model/words.ts';
import type { IndexedDocument } from '../../store/search-index.ts';
import type { Store } from '../../store/store.ts';

export interface Query {
  text: string;
  /** By stem, how much the task makes of a word. Without it every word has 1. */
  emphasis?: ReadonlyMap<string, number>;
}

export interface WeighedWord extends WordTerm {
  emphasis: number;
  /** How telling it is, against the best document's score. */
  weight: number;
  /** The same, counting only the names of functions and files. */
  weightInNames: number;
  /** In the task, from 0 towards 1. */
  position: number;
}

/** Tests are left out. Scores are against the best of their kind, which has 1. */
export interface TextScores {
  /** The most telling first. */
  words: WeighedWord[];
  /** By number. */
  documents: Map<number, IndexedDocument>;
  /** Best first. */
  hits: KeywordHit[];
  scores: Map<SymbolId, number>;
  files: Map<string, number>;
  /** By file, the score of its best function. */
  bestFunctions: Map<string, number>;
  /** By folder, the score of its best file. */
  bestFiles: Map<string, number>;
  /** By file, in source order. */
  functions: Map<string, IndexedDocument[]>;
  /** The best document's score before scaling. */
  strength: number;
}

export const FIELD_WEIGHTS: Counts = { name: 4, owner: 1, file: 3, folder: 1.5, body: 1 };
const TYPICAL_FUNCTION_CHARS = 1200;
const FILE_WEIGHTS: Counts = { name: 2, owner: 0, file: 6, folder: 2, body: 0.7 };
const TYPICAL_FILE_CHARS = 5000;
export const CHANGE_WORD = 0.25;
const PAIR = 0.25;
/** Recurring so often in a file is as good as being in one of its names. */
const RECURRENCES = 6;

export function scoreText(store: Store, query: Query): TextScores {
  const matches = matchWords(store, query.text);
  const emphases = new Map(matches.words.map(({ text, stem }) => [text, query.emphasis?.get(stem) ?? 1]));
  const emphasisOf = ({ text }: Term): number => Math.min(...text.split(' ').map((word) => emphases.get(word) ?? 1));
  const { documents } = matches;
  const functions = new Map<string, IndexedDocument[]>();
  const fileLengths = new Map<string, number>();
  for (const document of documents.values()) {
    if (document.role === 'name') documents.delete(document.number);
    else add(fileLengths, document.file, document.length);
    if (document.role === 'function' && !functions.get(document.file)?.push(document))
      functions.set(document.file, [document]);
  }

  const totals = new Map<IndexedDocument, number>();
  const fileTotals = new Map<string, number>();
  const addTerm = (term: Term, share: number): number => {
    const byFile = countByFile(term, documents);
    const weight =
      share * emphasisOf(term) * tellingShare(term) * rarity(byFile.size, fileLengths.size) * topicality(byFile);
    for (const [number, counts] of term.counts) {
      const document = documents.get(number);
      if (document)
        add(totals, document, weight * saturate(counts, FIELD_WEIGHTS, document.length / TYPICAL_FUNCTION_CHARS));
    }
    for (const [file, counts] of byFile) {
      add(fileTotals, file, weight * saturate(counts, FILE_WEIGHTS, (fileLengths.get(file) ?? 0) / TYPICAL_FILE_CHARS));
    }
    return weight;
  };
  const weights = matches.words.map((word) => addTerm(word, 1));
  for (const pair of matches.pairs) addTerm(pair, PAIR);

  const strength = greatest(totals.values());
  const bestFile = greatest(fileTotals.values());
  const hits = [...totals].map(([document, score]) => ({ ...document, score: score / strength })).sort(bestFirst);
  const files = new Map([...fileTotals].map(([file, score]) => [file, score / bestFile]));
  const words = matches.words.map((word, index) => ({
    ...word,
    emphasis: emphasisOf(word),
    weight: (weights[index] ?? 0) / strength,
    weightInNames: (emphasisOf(word) * tellingShare(word) * rarityInNames(word, documents)) / strength,
    position: index / weights.length,
  }));
  return {
    words: words.sort((a, b) => b.weight - a.weight),
    documents,
    hits,
    scores: new Map(hits.map(({ symbol, score }) => [symbol, score])),
    files,
    bestFunctions: bestOfEach(hits.filter(({ role }) => role === 'function').map(({ file, score }) => [file, score])),
    bestFiles: bestOfEach([...files].map(([file, score]) => [folderOf(file), score])),
    functions,
    strength,
  };
}

export function folderOf(file: string): string {
  return file.slice(0, file.lastIndexOf('/') + 1);
}

function rarityInNames({ counts }: Term, documents: Map<number, IndexedDocument>): number {
  let holders = 0;
  for (const [number, { name, file }] of counts) if (name + file > 0 && documents.has(number)) holders++;
  return rarity(holders, documents.size);
}

export function bestOfEach(scores: [string, number][]): Map<string, number> {
  const best = new Map<string, number>();
  for (const [key, score] of scores) best.set(key, Math.max(best.get(key) ?? 0, score));
  return best;
}

/** A word that files are named after, or that recurs where it occurs, names a subject. One in passing does not. */
function topicality(byFile: Map<string, Counts>): number {
  let about = 0;
  // Whole numbers add up alike in any order, and this order depends on the index's history.
  for (const { name, file, folder, body } of byFile.values())
    about += name + file + folder > 0 ? RECURRENCES : Math.max(0, Math.min(RECURRENCES, body - 1));
  return ((about / RECURRENCES + 0.4) / (byFile.size + 2)) ** 0.35;
}

function tellingShare({ text }: Term): number {
  return text.split(' ').some(isChangeWord) ? CHANGE_WORD : 1;
}

function countByFile({ counts }: Term, documents: Map<number, IndexedDocument>): Map<string, Counts> {
  const byFile = new Map<string, Counts>();
  for (const [number, { name, body, file, folder }] of counts) {
    const document = documents.get(number);
    if (!document) continue;
    const total = countsIn(byFile, document.file);
    total.name += name;
    total.body += body;
    // Every document of a file repeats its path.
    total.file = file;
    total.folder = folder;
  }
  return byFile;
}

function add<Key>(totals: Map<Key, number>, key: Key, amount: number): void {
  totals.set(key, (totals.get(key) ?? 0) + amount);
}

function greatest(values: Iterable<number>): number {
  let most = 0;
  for (const value of values) most = Math.max(most, value);
  return most || 1;
}
