// Finds where the words of a query occur. Scoring them is left to the caller.
import { distinct } from '../model/collections.ts';
import { isUnpairedCharacter, keywordsOf, wordsOf } from '../model/words.ts';
import {
  type Field,
  type IndexedDocument,
  type Occurrence,
  occurrencesAfter,
  occurrencesOf,
  readDescriptions,
  readDocuments,
  stemsOf,
} from '../store/search-index.ts';
import type { Store } from '../store/store.ts';

/** How often something occurs in each field of one document. */
export type Counts = Record<Field, number>;

/** A word of the query, or two neighbours. The maps are by document number. */
export interface Term {
  text: string;
  counts: Map<number, Counts>;
}

export interface WordTerm extends Term {
  stem: string;
  /** Where a longer or shorter form occurs: `config` for `configuration`, and the reverse. */
  related: Map<number, Counts>;
}

export interface WordMatches {
  documents: Map<number, IndexedDocument>;
  words: WordTerm[];
  /** Neighbours in the query, where they are neighbours in the code too. */
  pairs: Term[];
}

/** Bounds the work for a pasted page of text. */
const MOST_WORDS = 64;
const SHORTEST_PART = 3;
const SHORTEST_PREFIX = 4;
const LONGEST_COMPOUND = 20;
/** A word in a model's one-line description says more than one somewhere in the code. */
const DESCRIPTION_COUNT = 3;
const POSITIONS_PER_DOCUMENT = 2 ** 24;

export function matchWords(store: Store, text: string): WordMatches {
  const sequence = keywordsOf(text);
  const words = [...new Set(sequence)].slice(0, MOST_WORDS);
  const pairs = pairsOf(sequence.filter((word) => words.includes(word))).slice(0, MOST_WORDS);
  const descriptions = readDescriptions(store).map(([document, action]) => ({ document, said: wordsOf(action) }));
  const stems = stemsOf([
    ...new Set([
      ...words.flatMap((word) => [word, ...splitsOf(word).flat()]),
      ...pairs.flatMap((pair) => [pair.join(''), ...digitsMoved(pair).flat()]),
      ...descriptions.flatMap(({ said }) => said),
    ]),
  ]);
  const stemOf = (word: string): string => stems.get(word) ?? word;
  const known = new Map<string, Occurrence[]>();
  const read = (stem: string): Occurrence[] => {
    const found = known.get(stem) ?? occurrencesOf(store.index, stem);
    known.set(stem, found);
    return found;
  };
  const find = (word: string): Occurrence[] => read(stemOf(word));

  const toTerm = (word: string): WordTerm => {
    const stem = stemOf(word);
    const isLone = isUnpairedCharacter(word);
    const longer = isLone || stem.length >= SHORTEST_PREFIX ? occurrencesAfter(store.index, stem) : [];
    const counts = count([
      find(word),
      isLone ? longer : [],
      // People write `websocket` for `WebSocket`, and `log in` for `login`.
      ...splitsOf(word).map(([head, tail]) => (find(head).length > 0 ? neighbours(find(head), find(tail), 1) : [])),
      ...pairs.filter((pair) => pair.includes(word)).map((pair) => find(pair.join(''))),
      ...pairs
        .filter((pair) => pair.includes(word))
        .flatMap(digitsMoved)
        .map(([head, tail]) => neighbours(find(head), find(tail), 1)),
    ]);
    for (const { document, said } of descriptions) {
      if (said.some((other) => stemOf(other) === stem)) countsIn(counts, document).body += DESCRIPTION_COUNT;
    }
    return {
      text: word,
      stem,
      counts,
      related: count([longer, ...prefixesOf(stem).map(read)]),
    };
  };
  const toPair = ([first, second]: [string, string]): Term => ({
    text: `${first} ${second}`,
    counts: count([neighbours(find(first), find(second), 1, 2, -1), find(first + second)]),
  });
  return {
    documents: readDocuments(store.index),
    words: words.filter((word, at) => words.findIndex((other) => stemOf(other) === stemOf(word)) === at).map(toTerm),
    pairs: pairs.map(toPair),
  };
}

export function countsIn<Key>(all: Map<Key, Counts>, key: Key): Counts {
  let counts = all.get(key);
  if (!counts) all.set(key, (counts = { name: 0, owner: 0, file: 0, folder: 0, body: 0 }));
  return counts;
}

function count(lists: Occurrence[][]): Map<number, Counts> {
  const all = new Map<number, Counts>();
  for (const list of lists) for (const [document, field] of list) countsIn(all, document)[field]++;
  return all;
}

/** Those of `firsts` that have one of `seconds` at one of these distances. */
function neighbours(firsts: Occurrence[], seconds: Occurrence[], ...distances: number[]): Occurrence[] {
  if (firsts.length === 0 || seconds.length === 0) return [];
  const places: Partial<Record<Field, Set<number>>> = {};
  for (const [document, field, at] of seconds)
    (places[field] ??= new Set()).add(document * POSITIONS_PER_DOCUMENT + at);
  return firsts.filter(([document, field, at]) =>
    distances.some((distance) => places[field]?.has(document * POSITIONS_PER_DOCUMENT + at + distance)),
  );
}

function splitsOf(word: string): [string, string][] {
  const splits: [string, string][] = [];
  for (let at = SHORTEST_PART; at <= word.length - SHORTEST_PART && word.length <= LONGEST_COMPOUND; at++) {
    splits.push([word.slice(0, at), word.slice(at)]);
  }
  return splits;
}

/** `user 2fa` is indexed as `user2 fa` where the code says `User2FA`. */
function digitsMoved([first, second]: [string, string]): [string, string][] {
  const [, digits, rest] = /^(\d+)(\D.*)$/.exec(second) ?? [];
  return rest === undefined ? [] : [[first + digits, rest]];
}

function prefixesOf(stem: string): string[] {
  const longest = Math.min(stem.length - 1, LONGEST_COMPOUND);
  return Array.from({ length: longest - SHORTEST_PREFIX + 1 }, (_, index) => stem.slice(0, SHORTEST_PREFIX + index));
}

function pairsOf(words: string[]): [string, string][] {
  const pairs = words.slice(1).map((word, index): [string, string] => [words[index] ?? '', word]);
  return distinct(
    pairs.filter(([a, b]) => a !== b),
    (pair) => pair.join(' '),
  );
}
