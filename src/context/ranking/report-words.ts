// Chooses the words of a report that are worth searching for, wherever in it they stand.
import { rarity } from '../../graph/keyword-ranking.ts';
import { keywordsOf } from '../../model/words.ts';
import { countDocuments, holdersOfPhrase, stemsOf } from '../../store/search-index.ts';
import type { Store } from '../../store/store.ts';
import { type Report, withoutLinks } from './report.ts';
import type { Query } from './text-scores.ts';

/** What one occurrence counts for. */
const COUNTS = { title: 3, prose: 1, samples: 0.3 };
/** A sample repeats its variables, which makes them no more telling. */
const MOST_FROM_SAMPLES = 1;
/** A word of a sample counts only if at most this share of the code holds it, or a few documents. */
const RARE = { share: 0.03, documents: 3 };
const SATURATION = 4;
const MOST_LOOKED_UP = 1000;
const MOST_WORDS = 40;

/** Words that any report has, whatever it is about. */
const REPORT_WORDS = new Set(
  `actual actually again all am any appears behavior behaviour being below both e eg etc even example expect expected
  following g get gets getting got happen happens hello here hi however ie just know like ll look looks m may maybe might
  much other re really repro reproduce reproduced reproduction s same screenshot see seem seems seen since something step
  steps such sure thank thanks thing think too tried try trying ve very way well`.split(/\s+/),
);

export function queryOf({ index }: Store, report: Report): Query {
  const parts = (['title', 'prose', 'samples'] as const).map((part) => ({
    part,
    words: keywordsOf(withoutLinks(report[part])).filter((word) => !REPORT_WORDS.has(word) && !/^\d{1,2}$/.test(word)),
  }));
  const sequence = parts.flatMap(({ words }) => words);
  const stems = stemsOf([...new Set(sequence)].slice(0, MOST_LOOKED_UP));
  const tallies = new Map<string, { word: string; title: number; prose: number; samples: number }>();
  for (const { part, words } of parts) {
    for (const word of words) {
      const stem = stems.get(word);
      if (stem === undefined) continue;
      const tally = tallies.get(stem) ?? { word, title: 0, prose: 0, samples: 0 };
      tally[part] += COUNTS[part];
      tallies.set(stem, tally);
    }
  }
  const all = countDocuments(index);
  const weighed = [...tallies].flatMap(([stem, { word, title, prose, samples }]) => {
    const holders = holdersOfPhrase(index, [word]).length;
    const isRare = holders <= Math.max(RARE.documents, all * RARE.share);
    // One that no document holds may still be a compound of two, or be in the commits.
    if ((holders === 0 && title === 0) || (title + prose === 0 && !isRare)) return [];
    const count = title + prose + Math.min(MOST_FROM_SAMPLES, samples);
    const emphasis = count / (count + SATURATION);
    return [{ stem, emphasis, worth: emphasis * rarity(holders, all) }];
  });
  const chosen = weighed.sort((a, b) => b.worth - a.worth).slice(0, MOST_WORDS);
  const emphasis = new Map(chosen.map((word) => [word.stem, word.emphasis]));
  const firstForms = sequence.flatMap((word) => {
    const stem = stems.get(word) ?? '';
    return emphasis.has(stem) ? (tallies.get(stem)?.word ?? []) : [];
  });
  return { text: firstForms.join(' '), emphasis };
}
