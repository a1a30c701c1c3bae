import { matchSymbols } from '../graph/lookup.ts';
import { unwrap } from '../graph/printed.ts';
import type { UserKnowledge } from '../model/outcome-graph.ts';
import { matchSelector } from '../outcomes/selectors.ts';
import type { Store } from '../store/store.ts';

/** Turns what other answers printed into names, places and ids. A table or a row may give several. */
export function plainPicks(store: Store, picks: string[], knowledge: UserKnowledge): string[] {
  return picks.flatMap((pick) => {
    if (matchSymbols(store.graph, pick).length > 0) return [pick];
    const bare = unwrap(pick);
    // Lines are given as they are asked for, and a shared name has to be reported as such.
    if (/^\S+:\d+(?:-\d+)?$/.test(bare) || matchSymbols(store.graph, bare).length > 0) return [bare];
    const symbols = matchSelector(store, pick, knowledge);
    return symbols.length === 0 ? [bare] : symbols.map(({ id }) => id);
  });
}
