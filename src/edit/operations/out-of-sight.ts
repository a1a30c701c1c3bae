// What stands in the way of an edit, though the compiler does not see it.
import type { Family } from '../../compiler/editing/family.ts';
import { fieldsNamedBy, symbolsWithin, type Target } from '../../compiler/editing/targets.ts';
import { matchFields } from '../../graph/fields.ts';
import type { Problem } from '../../model/edits.ts';
import { recordOfField } from '../../model/fields.ts';
import { type SymbolId, type SymbolRecord, usedName } from '../../model/symbols.ts';
import type { HiddenUse } from '../../usage/index.ts';
import { declaredSymbols } from './conventions.ts';
import type { Draft } from './draft.ts';

/** An export keeps its name if it is a default one, or has an alias. */
export function outOfSightOfRename(draft: Draft, family: Family): Problem[] {
  const breaks = ({ needs }: HiddenUse): boolean =>
    needs !== 'presence' && (needs !== 'export' || family.exporters.length > 0);
  return [...declaredSymbols(draft, family), ...indexedFields(draft, fieldsNamedBy(family))]
    .filter((symbol) => usedName(symbol) === family.name)
    .flatMap((symbol) => draft.usage.of(symbol).filter(breaks))
    .map(toProblem);
}

/** What is declared inside it goes with it, but cannot be used unless it is. */
export function outOfSightOfDeletion(draft: Draft, target: Target): Problem[] {
  const ids = target.entry.kind === 'namespace' ? symbolsWithin(target) : [target.id];
  const symbols = ids.flatMap((id) => draft.store.graph.symbol(draft.indexedId(id)) ?? []);
  return (target.entry.kind === 'field' ? indexedFields(draft, ids) : symbols)
    .flatMap((symbol) => draft.usage.of(symbol))
    .filter(({ needs }) => needs !== 'name only')
    .map(toProblem);
}

function indexedFields(draft: Draft, ids: SymbolId[]): SymbolRecord[] {
  return ids.flatMap((id) => matchFields(draft.store.graph, draft.indexedId(id))).map(recordOfField);
}

function toProblem({ file, line, reason }: HiddenUse): Problem {
  return { file, line, message: reason };
}
