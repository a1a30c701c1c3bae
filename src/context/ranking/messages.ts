// Follows the text that a task quotes to the code that says it: directly, or by way of a constant or a translation key.
import { lastSegment } from '../../graph/lookup.ts';
import { wordsOf } from '../../model/words.ts';
import { holdersOfPhrase, type IndexedDocument } from '../../store/search-index.ts';
import { ENGLISH_LOCALE } from '../../workspace/languages.ts';
import { type CodeReader, memoize } from '../code-reader.ts';
import type { ProjectText } from '../terms/files.ts';
import { oneLine } from '../text.ts';
import { type Report, withoutLinks } from './report.ts';

/** A function or a declaration that says a message. */
export interface Speaker {
  /** From 0 to 1. More for a longer match, and less the more speakers share it. */
  strength: number;
  reason: string;
}

type Documents = ReadonlyMap<number, IndexedDocument>;

const QUOTED =
  /"([^"\n]{1,400})"|\u201c([^\u201d\n]{1,400})\u201d|(?<!\w)['\u2018]([^'\u2019\n]{1,400})['\u2019](?!\w)|`([^`\n]{1,400})`|\*\*([^*\n]{1,400})\*\*/g;
const SAID = /^[ \t]*>+ *(.+)|(?:error|exception|warn(?:ing)?)\]?: +(.+)/gim;
const SENTENCE = /\p{L}(?:,? \p{L}+){3}/u;
const CODE = /\w\(|[={}]|\w: /;
const KEY = /^(\s*)(?:(?:export|const|let|var|static|readonly) +)*(?:"([^"]+)"|'([^']+)'|\[?([\w$.-]+)\]?)\s*[:=]/;
/** Some formats keep the text one level below its key. */
const TEXT_FIELD = /^(?:message|defaultMessage|string|text|one|other)$/;
/** A message is matched in runs of so many words, since a template has values between them. */
const RUN = 3;
const MOST_QUOTES = 30;
const MOST_QUOTE_WORDS = 30;
const MOST_SPEAKERS = 6;
/** So many matching words leave no doubt. */
const CERTAIN_WORDS = 5;
const REASON_CHARS = 40;

export function findSpeakers(
  code: CodeReader,
  files: ProjectText,
  documents: Documents,
  report: Report,
): Map<IndexedDocument, Speaker> {
  const holders = memoize((phrase: string): IndexedDocument[] =>
    holdersOfPhrase(code.store.index, wordsOf(phrase), 'body').flatMap((number) => documents.get(number) ?? []),
  );
  const tableOf = memoize((text: string): Table => readTable(text));
  const locales = memoize((pattern: RegExp) => files.matching(pattern));
  const sourceOf = memoize(({ symbol }: IndexedDocument): string => {
    const found = code.symbol(symbol);
    return found ? code.sourceOf(found) : '';
  });
  const usersOf = (keys: string[], home?: IndexedDocument): IndexedDocument[] => {
    const key = keys.at(-1) ?? '';
    const users = holders(key).filter((each) => each.role === 'function');
    const qualified = holders(keys.slice(-2).join(' ')).filter((each) => users.includes(each));
    const near = qualified.filter(({ file }) => file === home?.file);
    const likeliest = [near, qualified, users].find((list) => list.length > 0) ?? [];
    return likeliest.length > MOST_SPEAKERS * 5 ? [] : likeliest.filter((each) => sourceOf(each).includes(key));
  };

  const speakers = new Map<IndexedDocument, Speaker>();
  for (const quote of quotesOf(report)) {
    const runs = runsOf(quote);
    const found: { document: IndexedDocument; words: number }[] = [];
    for (const document of new Set(
      runs.flatMap((run) => (holders(run).length > MOST_SPEAKERS * 3 ? [] : holders(run))),
    )) {
      const entry = bestEntry(tableOf(sourceOf(document)), runs);
      if (!entry) continue;
      const name = lastSegment(code.symbol(document.symbol)?.name ?? '');
      const users = document.role === 'function' ? [] : usersOf(entry.keys.length > 0 ? entry.keys : [name], document);
      found.push(...[document, ...users].map((each) => ({ document: each, words: entry.words })));
    }
    for (const { text } of runs.length > 0 ? locales(ENGLISH_LOCALE) : []) {
      const entry = bestEntry(tableOf(text), runs);
      if (entry) found.push(...usersOf(entry.keys).map((document) => ({ document, words: entry.words })));
    }
    const words = Math.max(...found.map((each) => each.words));
    const best = new Set(found.flatMap((each) => (each.words === words ? each.document : [])));
    // A few words of a long sentence match by chance.
    if (best.size > MOST_SPEAKERS || (words <= RUN && wordsOf(quote).length > 2 * words)) continue;
    const sharers = Math.max(1, [...best].filter(({ role }) => role === 'function').length);
    const strength = Math.min(1, words / CERTAIN_WORDS) ** 2 / Math.sqrt(sharers);
    const reason = `says "${oneLine(quote, REASON_CHARS)}"`;
    for (const document of best) {
      if (strength > (speakers.get(document)?.strength ?? 0)) speakers.set(document, { strength, reason });
    }
  }
  return speakers;
}

function quotesOf({ title, prose, samples }: Report): string[] {
  const written = withoutLinks(`${title}\n${prose}`);
  const logged = withoutLinks(samples);
  const quotes = [...written.matchAll(QUOTED), ...`${written}\n${logged}`.matchAll(SAID)].map(
    (match) => match.slice(1).find(Boolean) ?? '',
  );
  const sentences = logged.split('\n').filter((line) => SENTENCE.test(line) && !/^\s*(?:\/\/|\/?\*)/.test(line));
  // A report's title often repeats what the screen said, with no quotation marks.
  const heading = prose.trim() === '' ? [] : [title];
  const texts = [...quotes, ...heading, ...sentences]
    .map((text) => text.trim())
    .filter((text) => /\S \S|[^\t-~]/.test(text) && (SENTENCE.test(text) || !CODE.test(text)));
  return [...new Set(texts)].slice(0, MOST_QUOTES);
}

function runsOf(quote: string): string[] {
  const words = wordsOf(quote).slice(0, MOST_QUOTE_WORDS);
  const length = Math.min(RUN, words.length);
  if (length < 2) return [];
  return words.slice(length - 1).map((_, at) => words.slice(at, at + length).join(' '));
}

/** The lines of a text, and the words of each that could be a message, with a space around every word. */
interface Table {
  lines: string[];
  said: string[];
}

function readTable(text: string): Table {
  const lines = text.split(/\r\n?|\n/);
  // Only words with a space between them are text: `saveDraft` does not say "save draft".
  const isText = (line: string): boolean => /\p{L} \p{L}|[^\t-~]/u.test(line) && !/^\s*(?:\/\/|\/?\*|#)/.test(line);
  return { lines, said: lines.map((line) => (isText(line) ? ` ${wordsOf(line).join(' ')} ` : '')) };
}

/** The line that holds most of the runs: how many words those cover, and the keys that it stands under. */
function bestEntry({ lines, said }: Table, runs: string[]): { words: number; keys: string[] } | undefined {
  const padded = runs.map((run) => ` ${run} `);
  let best = { words: 0, at: 0 };
  for (const [at, line] of said.entries()) {
    const covered = new Set<number>();
    for (const [first, run] of padded.entries()) {
      if (line.includes(run)) for (const word of run.trim().split(' ').keys()) covered.add(first + word);
    }
    const isCloser = covered.size === best.words && line.length < (said[best.at]?.length ?? 0);
    if (covered.size > best.words || isCloser) best = { words: covered.size, at };
  }
  return best.words > 0 ? { words: best.words, keys: keysAbove(lines, best.at) } : undefined;
}

/** Outermost first. Indentation tells the nesting alike in JSON, YAML and code. */
function keysAbove(lines: string[], at: number): string[] {
  const keys: string[] = [];
  let depth = Infinity;
  for (const line of lines.slice(0, at + 1).reverse()) {
    const indent = line.search(/\S/);
    if (indent < 0 || indent >= depth) continue;
    depth = indent;
    const key = KEY.exec(line)?.slice(2).find(Boolean);
    if (key !== undefined) keys.unshift(key);
  }
  return keys.length > 1 && TEXT_FIELD.test(keys.at(-1) ?? '') ? keys.slice(0, -1) : keys;
}
