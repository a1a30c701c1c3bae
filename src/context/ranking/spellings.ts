// What the stemmed words of a task lose: names of several words, and the very form that a word has.
import { rarity } from '../../graph/keyword-ranking.ts';
import { wordsOf } from '../../model/words.ts';
import { holdersOfPhrase, type IndexedDocument } from '../../store/search-index.ts';
import type { CodeReader } from '../code-reader.ts';
import { type Report, withoutLinks } from './report.ts';
import type { TextScores } from './text-scores.ts';

/** In camelCase, snake_case or kebab-case, or dotted: a function, an option, an id, a config key. */
const COMPOUND = /(?<![\p{L}\d])\p{L}[\p{L}\d]*(?:[-_.]\p{L}[\p{L}\d]*)*/gu;
const COUNTS = { title: 1, prose: 0.6, samples: 0.25 };
const MOST_NAMES = 120;
const MOST_PARTS = 8;
/** A name that more of the code holds is no better than its words. */
const MOST_HOLDERS = 40;
const INFLECTION = /(?:ies|ing|e[sd]?|[sy])$/;
const SHORTEST_FORM = 5;

/** The task's names, each as its words, with how much the task makes of it. `--max-age` and `maxAge` are one. */
export function compoundsOf(report: Report): Map<string, number> {
  const compounds = new Map<string, number>();
  for (const part of ['title', 'prose', 'samples'] as const) {
    for (const [written] of withoutLinks(report[part]).matchAll(COMPOUND)) {
      const segments = written.split('.');
      for (const name of [...segments, ...segments.slice(1).map((next, at) => `${segments[at]} ${next}`)]) {
        const words = wordsOf(name);
        const key = words.join(' ');
        const isName = words.length > 1 && words.length <= MOST_PARTS;
        if (isName && !compounds.has(key) && compounds.size < MOST_NAMES) compounds.set(key, COUNTS[part]);
      }
    }
  }
  return compounds;
}

/** By document, how rare the task's names are that it holds. One that nothing else holds gives about 1. */
export function scoreCompounds(
  code: CodeReader,
  { documents }: TextScores,
  compounds: Map<string, number>,
): Map<IndexedDocument, number> {
  const scores = new Map<IndexedDocument, number>();
  for (const [name, count] of compounds) {
    const numbers = holdersOfPhrase(code.store.index, name.split(' '), 'body');
    const holders = numbers.flatMap((number) => documents.get(number) ?? []);
    if (holders.length > MOST_HOLDERS) continue;
    const weight = count * (rarity(holders.length, documents.size) / rarity(1, documents.size)) ** 2;
    for (const holder of holders) scores.set(holder, (scores.get(holder) ?? 0) + weight);
  }
  return scores;
}

/**
 * `generator` and `general` have one stem. By document, the weight of the task's words that it has in the task's own
 * form, the more so the fewer of those with the stem have that form.
 */
export function scoreForms(
  code: CodeReader,
  { words }: TextScores,
  members: IndexedDocument[],
): Map<IndexedDocument, number> {
  const scores = new Map<IndexedDocument, number>();
  const texts = new Map<IndexedDocument, string>();
  const textOf = (document: IndexedDocument): string => {
    const symbol = code.symbol(document.symbol);
    const text =
      texts.get(document) ?? `${document.symbol} ${symbol?.doc} ${symbol && code.sourceOf(symbol)}`.toLowerCase();
    texts.set(document, text);
    return text;
  };
  for (const { text, stem, counts, weight } of words) {
    const form = text.replace(INFLECTION, '');
    if (form.length < SHORTEST_FORM || form.length <= stem.length) continue;
    const holders = members.filter(({ number }) => counts.has(number));
    const exact = holders.filter((document) => textOf(document).includes(form));
    const score = weight * Math.log(holders.length / exact.length);
    for (const document of exact) scores.set(document, (scores.get(document) ?? 0) + score);
  }
  return scores;
}
