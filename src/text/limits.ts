// Every list in text has a default limit, and says what it left out. One flag lifts them all.
import type { ChainMapError } from '../model/errors.ts';
import { grouped } from '../model/plain-text.ts';
import { style } from './terminal.ts';

/** For the list that a command is about. */
const ROWS_SHOWN = 50;
/** For what is read from top to bottom, such as source. */
export const LINES_SHOWN = 500;

export const HOW_TO_SEE_ALL = '; --verbose lists all';
/** What `someOf` and a shortened path leave in a line. */
const CUT_WITHIN_LINE = / and [\d,]+ more\b|\([\d,]+ more\)| \u2026 /;

export function limitOf(verbose: boolean | undefined, limit = ROWS_SHOWN): number {
  return verbose ? Infinity : limit;
}

/** How many rows the lesser lists of an answer show. */
export function sideListLimit(verbose: boolean | undefined): number {
  return limitOf(verbose, 8);
}

/** The line that ends a shortened list. */
export function restNote(count: number): string {
  return `and ${grouped(count)} more${HOW_TO_SEE_ALL}`;
}

/** The lines that `render` makes of the first `limit` items, and a note of the rest. */
export function shortList<Item>(
  items: Item[],
  limit: number,
  render: (shown: Item[]) => string[],
  indent = '  ',
): string[] {
  const lines = render(items.slice(0, limit));
  return items.length > limit ? [...lines, style.dim(indent + restNote(items.length - limit))] : lines;
}

/** The same for lines that are ready. It adds no style, so it suits stderr too. */
export function someLines(lines: string[], limit: number, indent = '  '): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), indent + restNote(lines.length - limit)] : lines;
}

/** A list within a line only counts what it left out. The answer then says once how to see it. */
export function withHint(lines: string[], verbose: boolean | undefined): string[] {
  const isNeeded =
    !verbose && lines.some((it) => CUT_WITHIN_LINE.test(it)) && !lines.some((it) => it.includes(HOW_TO_SEE_ALL));
  return isNeeded ? [...lines, '', style.dim(`Some lines are shortened${HOW_TO_SEE_ALL}`)] : lines;
}

/** The largest limit for each list, but at least 1, that keeps their total within `room`. */
export function fairShare(lengths: number[], room: number): number {
  const total = (limit: number): number => lengths.reduce((sum, length) => sum + Math.min(length, limit), 0);
  let limit = room;
  while (limit > 1 && total(limit) > room) limit--;
  return limit;
}

/** An error's message, with the whole of its list or else the way to get it. */
export function errorText({ message, unlisted }: ChainMapError, verbose: boolean | undefined): string {
  if (unlisted.length === 0) return message;
  const rest = verbose ? unlisted.join('\n  ') : restNote(unlisted.length);
  return message.replace(`\n  and ${unlisted.length} more`, () => `\n  ${rest}`);
}
