// Compares a query with whole names. Nobody agrees on which word a digit belongs to, so here it belongs to none.
import { type SymbolId, usedName } from '../model/symbols.ts';
import { wordsOf } from '../model/words.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import { unwrap } from './printed.ts';

interface NameMatch {
  /** The least score that it gets, against the best by words. */
  share: number;
  /** 2 for the name as it is written, 1 for its letters in any case and spacing, else 0. */
  exactness: number;
}

/** The symbols whose name is the query. For a query with a digit, also those whose name holds all its words. */
export function matchNames(reader: GraphReader, query: string): Map<SymbolId, NameMatch> {
  const written = unwrap(query);
  const parts = partsOf(written);
  const wanted = parts.join('');
  const hasDigit = /\d/.test(wanted);
  const matches = new Map<SymbolId, NameMatch>();
  for (const symbol of reader.allCodeSymbols()) {
    const own = usedName(symbol);
    if (symbol.kind === 'module' || own.startsWith('<')) continue;
    const letters = lettersOf(own);
    if (own === written || symbol.name === written) matches.set(symbol.id, { share: 0, exactness: 2 });
    else if (wanted !== '' && (letters === wanted || (wanted.endsWith(letters) && lettersOf(symbol.name) === wanted))) {
      matches.set(symbol.id, { share: 0, exactness: 1 });
    } else if (hasDigit && parts.every((part) => letters.includes(part) && partsOf(own).includes(part))) {
      matches.set(symbol.id, { share: 1 + wanted.length / letters.length / 2, exactness: 0 });
    }
  }
  return matches;
}

function partsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => word.match(/\d+|\D+/g) ?? []);
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}
