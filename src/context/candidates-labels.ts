import path from 'node:path';
import { matchSymbols } from '../graph/lookup.ts';
import { usedName } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import type { StoredSymbol } from '../store/rows.ts';

/** A shell would expand `$name`, and take `#name` for a comment. */
export const NEEDS_NO_QUOTES = /^[\p{L}\p{N}_][\p{L}\p{N}_.:/#-]*$/u;

/** The shortest way to name a symbol that every command reads as that symbol alone. */
export function labelOf(graph: GraphReader, symbol: StoredSymbol): string {
  const { id, name, file, startLine } = symbol;
  const own = usedName(symbol);
  const place = `${file}:${startLine}`;
  const isSole = (label: string): boolean => {
    const [match, ...others] = matchSymbols(graph, label);
    return match !== undefined && others.length === 0 && (match.id === id || isDeclaredAround(match, symbol));
  };
  const labels = [own, `${own}:${startLine}`, name, path.posix.basename(place), lastParts(place, 2), place];
  return labels.find((label) => NEEDS_NO_QUOTES.test(label) && isSole(label)) ?? id;
}

/** A callback on the first line of a constant has no place of its own, and is read with that constant. */
function isDeclaredAround(outer: StoredSymbol, { anonymous, parent, startLine }: StoredSymbol): boolean {
  return anonymous === true && outer.id === parent && outer.kind !== 'module' && outer.startLine === startLine;
}

function lastParts(file: string, count: number): string {
  return file.split('/').slice(-count).join('/');
}
