import type { ChainNode } from '../model/chains.ts';

const LINES_AROUND = 3;
const MOST_FOCUS_LINES = 12;
/** A minified line would use up the whole excerpt. */
const LONGEST_LINE = 200;
/** What it costs to say where the excerpt goes on. */
const JUMP_CHARS = 16;
/** The end of the line on which a body opens. The brace of a destructured parameter or of a type follows a sign. */
const OPENS_BODY = /(=>\s*[{(]?|[^\s:<(,=|&]\s*\{|^\{)\s*$/;
const LONGEST_SIGNATURE_LINES = 80;

/** A word of the task, and how much it says. */
export interface Clue {
  stem: string;
  weight: number;
}

export interface Excerpt {
  text: string;
  /** The lines of the file that it shows. */
  lines: ReadonlySet<number>;
}

/** The lines of a function's body that hold the most telling words, best first. */
export function matchingLines({ source, startLine }: ChainNode, clues: Clue[]): number[] {
  const lines = source.toLowerCase().split('\n');
  const body = bodyStart(lines);
  const scored = lines.slice(body).map((text, index) => ({
    line: startLine + body + index,
    score: clues.reduce((total, { stem, weight }) => total + (text.includes(stem) ? weight : 0), 0),
  }));
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_FOCUS_LINES)
    .map(({ line }) => line);
}

/** About `chars` characters of a function: its first line and those around its focus, or else the start of its body. */
export function excerptOf(
  { source, startLine, focus = [] }: ChainNode,
  chars: number,
  isShownElsewhere: (line: number) => boolean = () => false,
): Excerpt {
  const lines = source
    .split('\n')
    .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line));
  const body = bodyStart(lines);
  const centres = focus.map((line) => line - startLine).filter((index) => index >= body && index < lines.length);
  const kept = new Set([0]);
  let room = chars - (lines[0]?.length ?? 0);
  for (const index of outwardsFrom(centres.length > 0 ? centres : [body], lines.length)) {
    const line = lines[index];
    if (line === undefined || index < body || kept.has(index) || isShownElsewhere(startLine + index)) continue;
    room -= line.length + 1 + (kept.has(index - 1) || kept.has(index + 1) ? 0 : JUMP_CHARS);
    if (room < 0 && kept.size > 1) break;
    kept.add(index);
  }
  const text = lines.flatMap((line, index) => {
    if (!kept.has(index)) return [];
    return index === 0 || kept.has(index - 1) ? [line] : [`// … line ${startLine + index}:`, line];
  });
  return { text: text.join('\n'), lines: new Set([...kept].map((index) => startLine + index)) };
}

/** The index of the first line after the parameters. */
function bodyStart(lines: string[]): number {
  const last = Math.min(LONGEST_SIGNATURE_LINES, lines.length - 1);
  return lines.slice(0, last).findIndex((line) => OPENS_BODY.test(line.slice(-LONGEST_LINE))) + 1;
}

/** A few lines around each centre in turn, and then ever more around all of them. */
function* outwardsFrom(centres: number[], farthest: number): Generator<number> {
  for (const centre of centres) {
    for (let distance = 0; distance <= LINES_AROUND; distance++) yield* [centre + distance, centre - distance];
  }
  for (let distance = LINES_AROUND + 1; distance < farthest; distance++) {
    for (const centre of centres) yield* [centre + distance, centre - distance];
  }
}
