import { shortList } from './limits.ts';
import { oneLine, style, visibleLength } from './terminal.ts';

/** A longer cell pushes only its own row out of line. */
const WIDEST_COLUMN = 64;

/** Aligns rows into columns. A column that is empty throughout takes no room. */
export function table(rows: string[][], indent = ''): string[] {
  const cleanRows = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cleanRows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(visibleLength(cell), WIDEST_COLUMN));
    });
  }
  const pad = (cell: string, column: number): string => {
    const width = widths[column] ?? 0;
    return width === 0 ? '' : cell + ' '.repeat(Math.max(0, width - visibleLength(cell)) + 2);
  };
  return cleanRows.map((row) => (indent + row.map(pad).join('')).trimEnd());
}

/** `file:line`, which terminals and editors can open. */
export function place(file: string, line: number): string {
  return style.place(`${oneLine(file)}:${line}`);
}

/** A heading and its lines after a blank line, or nothing if there are no lines. */
export function section(heading: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', style.bold(heading), ...lines];
}

/** An indented table of at most `limit` rows, which says how many it left out. */
export function shortTable(rows: string[][], limit: number, indent = '  '): string[] {
  return shortList(rows, limit, (shown) => table(shown, indent), indent);
}
