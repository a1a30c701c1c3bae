import { storedAnnotation } from '../annotate/cache.ts';
import { staticProvider } from '../annotate/static-provider.ts';
import { effectsOf } from '../context/effects.ts';
import { describeSymbol, type SymbolDetails } from '../graph/details.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import type { Usage } from '../usage/index.ts';

/** A symbol's details, where a function without a doc comment gets its DO from the static provider. */
export async function showSymbol(
  store: Store,
  root: string,
  symbol: StoredSymbol,
  usage: Usage,
): Promise<SymbolDetails> {
  const details = describeSymbol(store, root, symbol, usage.triggers);
  const { contract, description, source, outgoing } = details;
  const stored = contract && storedAnnotation(store, symbol);
  if (stored) return { ...details, description: { text: stored.action, source: stored.provider } };
  if (description || !contract) return details;
  const written = store.graph.edgesFrom(symbol.id, ['reference']).filter((edge) => edge.via === 'write');
  const facts = {
    callees: outgoing.callees.map((callee) => callee.name),
    libraryCalls: [...new Set(outgoing.libraryCalls.map((call) => call.callee))],
    effects: effectsOf(store, [symbol]),
    writes: [...new Set(written.flatMap((edge) => store.graph.symbol(edge.to)?.name ?? []))],
  };
  const fn = { ...details.symbol, ...facts, bodyHash: symbol.bodyHash, contract, source };
  const { action, provider } = await staticProvider.annotate(fn, {});
  return { ...details, description: { text: action, source: provider } };
}
