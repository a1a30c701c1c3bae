// What stands in the way of an edit, though the compiler does not see it.
import type { Family } from '../../compiler/editing/family.ts';
import { symbolsWithin, type Target } from '../../compiler/editing/targets.ts';
import type { Problem } from '../../model/edits.ts';
import { usedName } from '../../model/symbols.ts';
import type { HiddenUse } from '../../usage/index.ts';
import { declaredSymbols } from './conventions.ts';
import type { Draft } from './draft.ts';

/** An export keeps its name if it is a default one, or has an alias. */
export function outOfSightOfRename(draft: Draft, family: Family): Problem[] {
  const breaks = ({ needs }: HiddenUse): boolean =>
    needs !== 'presence' && (needs !== 'export' || family.exporters.length > 0);
  return declaredSymbols(draft, family)
    .filter((symbol) => usedName(symbol) === family.name)
    .flatMap((symbol) => draft.usage.of(symbol).filter(breaks))
    .map(toProblem);
}

/** What is declared inside it goes with it, but cannot be used unless it is. */
export function outOfSightOfDeletion(draft: Draft, target: Target): Problem[] {
  const ids = target.entry.kind === 'namespace' ? symbolsWithin(target) : [target.id];
  return ids
    .flatMap((id) => draft.store.graph.symbol(draft.indexedId(id)) ?? [])
    .flatMap((symbol) => draft.usage.of(symbol))
    .filter(({ needs }) => needs !== 'name only')
    .map(toProblem);
}

function toProblem({ file, line, reason }: HiddenUse): Problem {
  return { file, line, message: reason };
}
