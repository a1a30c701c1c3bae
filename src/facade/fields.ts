// Answers about a field. Only the compiler knows whose property a name is, so these start it.
import { findReferences, type References } from '../graph/references.ts';
import type { Edge } from '../model/edges.ts';
import type { OutOfSight } from '../model/sight.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';

export async function usesOfField(
  store: Store,
  root: string,
  { id }: StoredSymbol,
): Promise<{ edges: Edge[]; outOfSight: OutOfSight[] }> {
  const { findFieldUses } = await import('../edit/field-uses.ts');
  const { uses, doubts } = await findFieldUses(store, root, id);
  return {
    edges: uses.map((use) => ({ ...use, to: id, kind: 'reference' })),
    outOfSight: doubts.map(({ file, line, message }) => ({ file, line, reason: message })),
  };
}

export async function referencesToField(
  store: Store,
  root: string,
  field: StoredSymbol,
  depth: number,
): Promise<References> {
  const { edges, outOfSight } = await usesOfField(store, root, field);
  return { ...findReferences(store.graph, field, depth, edges), outOfSight };
}
