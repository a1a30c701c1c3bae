// Fields as the subjects of edits.
import { type FieldReach, reachOfField } from '../../compiler/editing/fields/doubts.ts';
import type { Family } from '../../compiler/editing/family.ts';
import { fieldTargetsIn, type Target } from '../../compiler/editing/targets.ts';
import { matchFields } from '../../graph/fields.ts';
import { AmbiguousSymbolError, UnknownSymbolError } from '../../model/errors.ts';
import { fileOfId } from '../../model/symbols.ts';
import type { Draft } from './draft.ts';

/** What these take and give stays inside the program. */
const INTERNAL_ENTRIES = new Set([
  'public_export',
  'ui_event',
  'lifecycle_hook',
  'timer',
  'observable_source',
  'cli_command',
]);

const reaches = new WeakMap<Family, FieldReach>();

/** A selector means a field only where it means no other symbol. */
export function symbolOrField(draft: Draft, selector: string): Target {
  try {
    return draft.target(selector);
  } catch (error) {
    const field = error instanceof UnknownSymbolError ? findField(draft, selector) : undefined;
    if (field) return field;
    throw error;
  }
}

/** As the index knows it, or as earlier operations have left it. */
export function findField(draft: Draft, selector: string): Target | undefined {
  const { state, renamed } = draft;
  const inFile = (path: string): Target[] => (state.texts.has(path) ? fieldTargetsIn(state, path) : []);
  const alive = matchFields(draft.store.graph, selector).flatMap(({ id, name, owner }) => {
    const now = renamed.get(id) ?? id;
    const ownerNow = renamed.get(owner.id) ?? owner.id;
    const candidates = inFile(fileOfId(ownerNow));
    const isSame = (it: Target): boolean =>
      it.owner === ownerNow &&
      it.entry.name.endsWith(renamed.has(id) ? now.slice(now.lastIndexOf('.')) : name.slice(owner.name.length));
    return candidates.find((it) => it.id === now) ?? candidates.find(isSame) ?? [];
  });
  const fresh = (): Target[] =>
    [...draft.history.keys()]
      .flatMap(inFile)
      .filter(({ id, entry }) => id === selector || `.${entry.name}`.endsWith(`.${selector}`));
  const found = alive.length > 0 ? alive : fresh();
  if (found.length < 2) return found[0];
  throw new AmbiguousSymbolError(
    selector,
    found.map(({ id }) => id),
  );
}

export function reachOf(draft: Draft, family: Family): FieldReach | undefined {
  if (!family.isField) return undefined;
  let reach = reaches.get(family);
  if (reach) return reach;
  const entries = draft.store.behaviour.entries().filter(({ category }) => !INTERNAL_ENTRIES.has(category));
  const handlers = entries.flatMap(({ symbol, handlers: clones, label }) =>
    [symbol, ...clones.map((it) => draft.store.graph.clone(it).symbol)].map(
      (id) => [draft.renamed.get(id) ?? id, label] as const,
    ),
  );
  reach = reachOfField(family, draft.imports, new Map(handlers));
  reaches.set(family, reach);
  return reach;
}
