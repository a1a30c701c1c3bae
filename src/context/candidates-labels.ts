import path from 'node:path';
import { matchSymbols } from '../graph/lookup.ts';
import { usedName } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import type { StoredSymbol } from '../store/rows.ts';

/** A shell would expand `$name`, and take `#name` for a comment. */
const NEEDS_NO_QUOTES = /^[\p{L}\p{N}_][\p{L}\p{N}_.:/#-]*$/u;

/** The shortest way to name a symbol that every command reads as that symbol alone. */
export function labelOf(graph: GraphReader, symbol: StoredSymbol): string {
  const { id, name, file, startLine } = symbol;
  const own = usedName(symbol);
  const place = `${file}:${startLine}`;
  const isSole = (label: string): boolean => {
    const matches = matchSymbols(graph, label);
    return matches.length === 1 && matches[0]?.id === id;
  };
  const labels = [own, `${own}:${startLine}`, name, path.posix.basename(place), lastParts(place, 2), place];
  return labels.find((label) => NEEDS_NO_QUOTES.test(label) && isSole(label)) ?? id;
}

function lastParts(file: string, count: number): string {
  return file.split('/').slice(-count).join('/');
}
