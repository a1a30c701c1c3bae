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
const BATCH_MS = 1000;
/** Of processor time, so that a busy machine fails no sound pattern. `all` is for one that is slow everywhere. */
const MOST_MS = { file: 600, all: 8000 };
/** On a line this long, or in a file this large, a sound pattern can be slow too. */
const LONG_LINE = 10_000;
const LARGE_FILE = 2 ** 22;

/** A large file that takes too long is added to `unsearched`. */
export function scanFiles(files: TextFile[], terms: Term[], unsearched: string[]): MatchedFile[] {
  if (!terms.some(({ isPattern }) => isPattern)) {
    const at = { lineLength: 0, term: '' };
    return files.map((file) => ({ ...file, lines: scanFile(file, terms, at) })).filter(({ lines }) => lines.length > 0);
  }
  const matched = new Map<TextFile, MatchedFile>();
  const at = { file: 0, lineLength: 0, term: '' };
  const scanBatch = (): void => {
    for (let chars = 0, file = files[at.file]; file && chars < BATCH_CHARS; file = files[++at.file]) {
      const lines = scanFile(file, terms, at);
      if (lines.length > 0) matched.set(file, { ...file, lines });
      chars += file.text.length;
    }
  };
  const tooSlow = (where: string): Error => slowPattern(`The term ${oneLine(at.term, 80)} takes too long${where}.`);
  const started = processorTime();
  for (let allowed = BATCH_MS; at.file < files.length;) {
    const before = processorTime();
    if (before - started > MOST_MS.all) throw tooSlow('');
    const isDone = finishesWithin(allowed, scanBatch);
    const isStarved = !isDone && processorTime() - before < MOST_MS.file;
    allowed = isStarved ? allowed * 2 : BATCH_MS;
    const file = files[at.file];
    if (isDone || isStarved || !file) continue;
    if (at.lineLength <= LONG_LINE && file.text.length <= LARGE_FILE) throw tooSlow(` on ${oneLine(file.path)}`);
    unsearched.push(file.path);
    at.file++;
  }
  return [...matched.values()];
}

function processorTime(): number {
  return process.cpuUsage().user / 1000;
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
