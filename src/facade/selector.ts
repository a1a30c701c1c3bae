import { matchFields, onlyField } from '../graph/fields.ts';
import { matchReference, unwrap } from '../graph/printed.ts';
import { recordOfField } from '../model/fields.ts';
import { loadKnowledge } from '../outcomes/knowledge.ts';
import { matchSelector, resolveSelector, tableUses } from '../outcomes/selectors.ts';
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

/** Whatever else the argument may mean comes first. */
export function fieldMeant(store: Store, root: string, argument: string): StoredSymbol | undefined {
  const { graph } = store;
  const selector = relativeToRoot(root, argument);
  const fields = matchReference(graph, selector).length > 0 ? [] : matchFields(graph, unwrap(selector));
  if (fields.length === 0 || (!selector.includes('.') && matchSelector(store, selector).length > 0)) return undefined;
  const field = onlyField(selector, fields);
  return field && { ...recordOfField(field), isTest: graph.symbol(field.owner.id)?.isTest ?? false };
}

/** A symbol of that name comes first. `table orders` always means the table. */
export function tableMeant(store: Store, argument: string): Table | undefined {
  return matchReference(store.graph, argument).length > 0 ? undefined : tableOf(tableUses(store, argument));
}
