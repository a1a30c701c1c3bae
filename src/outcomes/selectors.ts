// The one reading of an argument that stands for code, whichever command printed it.
import { suggestSymbols } from '../graph/lookup.ts';
import { matchReference, matchRow, unwrap } from '../graph/printed.ts';
import { AmbiguousSymbolError, ChainMapError, UnknownSymbolError } from '../model/errors.ts';
import type { UserKnowledge } from '../model/outcome-graph.ts';
import type { SymbolId } from '../model/symbols.ts';
import { usesOfTable } from '../model/table-names.ts';
import type { StoredEffect } from '../store/behaviour-reader.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { Catalogue, catalogueEntries } from './catalogue.ts';
import { matchOutcomes, matchPrintedEntries, nearEntries } from './select.ts';

/**
 * Every symbol that `text` could mean: by id, name or place; the handler of an entry point; the function that has an
 * outcome; the functions that use a table; or what a row names. `knowledge` decides the ids of entry points.
 */
export function matchSelector(store: Store, text: string, knowledge?: UserKnowledge): StoredSymbol[] {
  const symbolsOf = (ids: SymbolId[]): StoredSymbol[] =>
    [...new Set(ids)].flatMap((id) => store.graph.symbol(id) ?? []);
  const attempts = [
    () => matchReference(store.graph, text),
    () =>
      symbolsOf(
        matchPrintedEntries(catalogueEntries(store, knowledge), text).map(({ point }) => point.index_symbol_id),
      ),
    () => symbolsOf(tableUses(store, text).map(({ symbol }) => symbol)),
    () => matchRow(store.graph, text),
    () => symbolsOf(matchOutcomes(new Catalogue(store, knowledge), text).map((outcome) => outcome.index_symbol_id)),
  ];
  for (const attempt of attempts) {
    const found = attempt();
    if (found.length > 0) return found;
  }
  return [];
}

/** The one symbol that `text` means. It never guesses. */
export function resolveSelector(store: Store, text: string, knowledge?: UserKnowledge): StoredSymbol {
  if (text.trim() === '') throw new ChainMapError('invalid_argument', 'The symbol is empty.');
  const matches = matchSelector(store, text, knowledge);
  const [only] = matches;
  if (!only) throw new UnknownSymbolError(text, suggestSelectors(store, text));
  if (matches.length === 1) return only;
  throw new AmbiguousSymbolError(
    text,
    matches.map(({ id }) => id),
  );
}

function suggestSelectors(store: Store, text: string): string[] {
  const bare = unwrap(text);
  const routes = /^[A-Za-z]+ +\/|^\/[^.]+$/.test(bare) ? nearEntries(catalogueEntries(store), bare) : [];
  return routes.length > 0 ? routes : suggestSymbols(store.graph, bare);
}

/** The writes of the table that `text` names, then its reads. */
export function tableUses(store: Store, text: string): StoredEffect[] {
  const name = unwrap(text).replace(/^table | table$/, '');
  const uses = usesOfTable(
    store.behaviour.effects().filter(({ category }) => category.startsWith('data_')),
    name,
  );
  return ['data_mutation', 'data_read'].flatMap((wanted) => uses.filter(({ category }) => category === wanted));
}
