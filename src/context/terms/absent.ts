// Names that the project does not have, and those that it has instead.
import { distance } from 'fastest-levenshtein';
import { compareText } from '../../model/collections.ts';
import type { AbsentTerm } from '../../model/terms.ts';
import { wordsOf } from '../../model/words.ts';
import { holdsSecrets } from '../../workspace/languages.ts';
import type { CodeReader } from '../code-reader.ts';
import type { ProjectText } from './files.ts';
import { isMinor } from './group.ts';

const MOST_TASK_NAMES = 12;
const MOST_ABSENT_TASK_NAMES = 4;
const MOST_NEAREST = 3;
const LEAST_LIKENESS = 0.5;
const PIECE = 3;
const LONGEST_NAME = 60;
const TYPICAL_NAME_COUNT = 20_000;
const IN_NAME = /[\w$]/;
/** Pasted programs, stack frames, addresses and paths are full of other people's names. */
const FOREIGN = /```[^]*?(?:```|(?![^]))|<!--[^]*?-->|^[ \t]*at .*$|(?<!\S)\S*[/\\@]\S*/gm;
const NAME = /(?<![\w$])[A-Za-z_$][\w$]*/g;

/** The task's identifiers that no file holds, as a name or as part of one. */
export function absentFromTask(code: CodeReader, task: string, files: ProjectText): string[] {
  const text = task.replace(FOREIGN, ' ');
  const written = [...text.matchAll(NAME)].filter(({ 0: name, index }) => {
    const [before, after] = [text[index - 1], text.slice(index + name.length, index + name.length + 2)];
    const isMarked = (before === '`' && /^[`(.]/.test(after)) || after === '()';
    return name.length > 2 && (isMarked || /[a-z]{2}[A-Z][a-z]|[A-Za-z\d]_[A-Za-z]/.test(name));
  });
  let missing = [...new Set(written.map(([name]) => name))]
    .slice(0, MOST_TASK_NAMES)
    .filter((name) => code.graph.symbolsEndingWith(name).length === 0);
  if (missing.length === 0) return [];
  for (const file of files) {
    missing = missing.filter((name) => !file.text.includes(name) && !file.path.includes(name));
    if (missing.length === 0) break;
  }
  return missing.slice(0, MOST_ABSENT_TASK_NAMES);
}

export function withNearest(terms: string[], files: ProjectText): AbsentTerm[] {
  const known = [...namesLike(terms, files)].map((name) => ({ name, letters: lettersOf(name) }));
  return terms.map((term) => ({ term, nearest: nearestNames(term, known) }));
}

/** The identifiers that share a few letters with a term's words, which is much quicker than collecting them all. */
function namesLike(terms: string[], files: ProjectText): Set<string> {
  const pieces = terms.flatMap((term) => {
    const words = termWords(term);
    return [
      ...words.map((word) => word.slice(0, PIECE + 1)),
      words.join('').slice(0, PIECE),
      words.join('').slice(-PIECE - 1),
    ];
  });
  const wanted = pieces.filter((piece) => piece.length >= PIECE && /^\w+$/.test(piece));
  const names = new Set<string>();
  if (wanted.length === 0) return names;
  const rest = new RegExp(`(?:${wanted.join('|')})[\\w$]*`, 'gi');
  for (const { role, path, text } of files) {
    if (isMinor(role) || holdsSecrets(path)) continue;
    for (const { 0: tail, index } of text.matchAll(rest)) {
      let start = index;
      while (start > 0 && IN_NAME.test(text.charAt(start - 1))) start--;
      if (index + tail.length - start <= LONGEST_NAME) names.add(text.slice(start, index) + tail);
    }
  }
  return names;
}

function termWords(term: string): string[] {
  return wordsOf(term.replace(/\\\w/g, ' '));
}

function nearestNames(term: string, known: { name: string; letters: string }[]): string[] {
  const words = termWords(term);
  const wanted = words.join('');
  if (wanted.length < 3) return [];
  const typos = Math.min(3, Math.floor(wanted.length / 4));
  const holders = words.map((word) => known.filter(({ letters }) => letters.includes(word)).length);
  // A shared rare word says more than a shared `get`.
  const weights = holders.map((count) => Math.log(2 + TYPICAL_NAME_COUNT / Math.max(count, 20)));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const likeness = (name: string, letters: string): number => {
    const edits = Math.abs(letters.length - wanted.length) <= typos ? distance(letters, wanted) : Infinity;
    if (edits <= typos) return 2 - edits / wanted.length;
    if (!words.some((word) => letters.includes(word))) return 0;
    const own = wordsOf(name);
    const isShared = (word: string): boolean =>
      own.some((other) => other === word || `${other}s` === word || (word.length > 3 && other.startsWith(word)));
    const shared = words.reduce((sum, word, at) => sum + (isShared(word) ? (weights[at] ?? 0) : 0), 0) / total;
    // One plain word is no name to offer for several.
    if (own.length === 1 && words.length > 1) return 0;
    return shared * (1 - (0.4 * distance(letters, wanted)) / Math.max(letters.length, wanted.length));
  };
  return known
    .map(({ name, letters }) => ({ name, score: likeness(name, letters) }))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score || distance(a.name, term) - distance(b.name, term) || compareText(a.name, b.name))
    .slice(0, MOST_NEAREST)
    .map(({ name }) => name);
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[_$]/g, '');
}
