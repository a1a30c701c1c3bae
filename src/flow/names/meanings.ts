// What a name means, without the lines and details of its declaration, which most edits to that file change.
import type { Usage } from '../../model/edges.ts';
import type { SymbolId, SymbolKind } from '../../model/symbols.ts';
import type { FoundSymbol } from './symbol-finder.ts';

export interface Meaning {
  id: SymbolId;
  kind: SymbolKind;
  /** The members that are then read from it. */
  rest: string[];
  /** It was reached as a member of a namespace. */
  inNamespace: boolean;
}

export function meaningOf({ symbol: { id, kind }, rest, inNamespace = false }: FoundSymbol): Meaning {
  return { id, kind, rest, inNamespace };
}

/** Of the symbols that share a name, those that this use means. */
export function meant(found: Meaning[], usage: Usage): Meaning[] {
  if (found.length < 2 || usage === 'import' || usage === 'export') return found;
  const fitting = found.filter(usage === 'type' ? isType : isValue);
  const inner = found.filter(({ inNamespace }) => inNamespace);
  if (inner.length > 0 && inner.length < found.length) return meant(inner, usage);
  return fitting.length > 0 ? fitting : found;
}

function isType({ kind }: Meaning): boolean {
  return kind === 'interface' || kind === 'type' || kind === 'class' || kind === 'enum';
}

function isValue({ kind }: Meaning): boolean {
  return kind !== 'interface' && kind !== 'type' && kind !== 'namespace';
}
