// What stands in the way of an edit, though the compiler does not see it.
import type { Family } from '../../compiler/editing/family.ts';
import { fieldsNamedBy, symbolsWithin, type Target } from '../../compiler/editing/targets.ts';
import { matchFields } from '../../graph/fields.ts';
import type { Problem } from '../../model/edits.ts';
import { isComponent } from '../../model/extensions.ts';
import { recordOfField } from '../../model/fields.ts';
import { type SymbolId, type SymbolRecord, usedName } from '../../model/symbols.ts';
import type { HiddenUse } from '../../usage/index.ts';
import { declaredSymbols } from './conventions.ts';
import type { Draft } from './draft.ts';

/** An export keeps its name if it is a default one, or has an alias. */
export function outOfSightOfRename(draft: Draft, family: Family): Problem[] {
  const breaks = ({ needs }: HiddenUse): boolean =>
    needs !== 'presence' && (needs !== 'export' || family.exporters.length > 0);
  const mayHold = (use: HiddenUse): boolean => !family.isField || !isFarTemplate(draft, use);
  return [...declaredSymbols(draft, family), ...indexedFields(draft, fieldsNamedBy(family))]
    .filter((symbol) => usedName(symbol) === family.name)
    .flatMap((symbol) => draft.usage.of(symbol).filter(breaks).filter(mayHold))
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

/** A template of a view engine gets only what is handed to that engine, which is a doubt of its own. */
function isFarTemplate({ state }: Draft, { weak, by, file }: HiddenUse): boolean {
  if (!weak || by !== 'template' || isComponent(file) || state.texts.has(file)) return false;
  return ![...state.texts.values()].some((text) => /\btemplateUrl\b|['"]aurelia|['"]@ember\//.test(text));
}

function indexedFields(draft: Draft, ids: SymbolId[]): SymbolRecord[] {
  return ids.flatMap((id) => matchFields(draft.store.graph, draft.indexedId(id))).map(recordOfField);
}

function toProblem({ file, line, reason }: HiddenUse): Problem {
  return { file, line, message: reason };
}
