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
    if (matchSymbols(store.graph, bare).length > 0) return [bare];
    const symbols = matchSelector(store, pick, knowledge);
    const range = /^\S+:(\d+-\d+)$/.exec(bare)?.[1];
    // Lines are given as they are asked for, unless they are one symbol with its doc comment.
    const meant = symbols.filter(({ docLine, endLine }) => range === undefined || range === `${docLine}-${endLine}`);
    return meant.length === 0 ? [bare] : meant.map(({ id }) => id);
  });
}
