import { finishesWithin, slowPattern } from '../../graph/matching-lines.ts';
import { oneLine } from '../text.ts';
import type { TextFile } from './files.ts';
import type { Term } from './parse.ts';

export interface MatchedLine {
  line: number;
  text: string;
  /** The first match of each term. */
  matches: { term: Term; start: number; end: number }[];
}

export interface MatchedFile extends TextFile {
  lines: MatchedLine[];
}

export const LINE_END = /\r\n?|\n/;
/** Files are timed in batches, because each timer starts a thread. */
const BATCH_CHARS = 2 ** 18;
const BATCH_MS = 1500;
/** For a pattern that is slow everywhere, and too slow nowhere. */
const ALL_MS = 8000;
/** On a line this long, a sound pattern can be slow too. */
const LONG_LINE = 10_000;

/** A file whose long lines take too long is added to `unsearched`. */
export function scanFiles(files: TextFile[], terms: Term[], unsearched: string[]): MatchedFile[] {
  const matched: MatchedFile[] = [];
  const isTimed = terms.some(({ isPattern }) => isPattern);
  const started = performance.now();
  const at = { file: 0, lineLength: 0, term: '' };
  const scanBatch = (): void => {
    for (let chars = 0, file = files[at.file]; file && chars < BATCH_CHARS; file = files[++at.file]) {
      const lines = scanFile(file, terms, at);
      if (lines.length > 0) matched.push({ ...file, lines });
      chars += file.text.length;
    }
  };
  while (at.file < files.length) {
    if (!isTimed) {
      scanBatch();
      continue;
    }
    const isStuck = !finishesWithin(BATCH_MS, scanBatch);
    const { path = '', text = '' } = files[at.file] ?? {};
    const isLarge = at.lineLength > LONG_LINE || text.length > BATCH_CHARS * 16;
    if ((isStuck && !isLarge) || performance.now() - started > ALL_MS) {
      throw slowPattern(`The term ${oneLine(at.term, 80)} takes too long${isStuck ? ` on ${oneLine(path)}` : ''}.`);
    }
    if (isStuck) unsearched.push(files[at.file++]?.path ?? path);
  }
  return matched;
}

/** `at` says where the scan was, should it be interrupted. */
function scanFile({ text }: TextFile, terms: Term[], at: { lineLength: number; term: string }): MatchedLine[] {
  const possible = terms.filter(({ isPattern, regex }) => isPattern || regex.test(text));
  if (possible.length === 0) return [];
  const lines = text.split(LINE_END);
  if (lines.at(-1) === '') lines.pop();
  const found: MatchedLine[] = [];
  lines.forEach((line, index) => {
    let matches: MatchedLine['matches'] | undefined;
    at.lineLength = line.length;
    for (const term of possible) {
      if (term.isPattern) at.term = term.text;
      const match = term.regex.exec(line);
      if (match) (matches ??= []).push({ term, start: match.index, end: match.index + match[0].length });
    }
    if (matches) found.push({ line: index + 1, text: line, matches });
  });
  return found;
}
