import { matchReference } from '../graph/printed.ts';
import { loadKnowledge } from '../outcomes/knowledge.ts';
import { resolveSelector, tableUses } from '../outcomes/selectors.ts';
import { type Table, tableOf } from '../outcomes/table-users.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { relativeToRoot } from './arguments.ts';

/** The symbol that an argument means. A name or a place needs none of the user's answers, so they are not read for it. */
export async function symbolMeant(store: Store, root: string, argument: string): Promise<StoredSymbol> {
  const selector = relativeToRoot(root, argument);
  const isCode = matchReference(store.graph, selector).length > 0;
  return resolveSelector(store, selector, isCode ? undefined : await loadKnowledge(root));
}

/** A symbol of that name comes first. `table orders` always means the table. */
export function tableMeant(store: Store, argument: string): Table | undefined {
  return matchReference(store.graph, argument).length > 0 ? undefined : tableOf(tableUses(store, argument));
}
