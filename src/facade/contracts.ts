import { storedAnnotation } from '../annotate/cache.ts';
import { staticProvider } from '../annotate/static-provider.ts';
import { CodeReader } from '../context/code-reader.ts';
import { describeNode } from '../context/describe-node.ts';
import { toCodeSymbol } from '../graph/answers.ts';
import type { SymbolContract, SymbolId } from '../model/symbols.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';

export async function readContracts(store: Store, root: string, ids: SymbolId[]): Promise<SymbolContract[]> {
  const code = new CodeReader(store, root);
  const found: SymbolContract[] = [];
  for (const id of ids) {
    const symbol = code.symbol(id);
    if (!symbol?.contract) continue;
    found.push({ symbol: toCodeSymbol(symbol), contract: symbol.contract, description: await describe(code, symbol) });
  }
  return found;
}

async function describe(code: CodeReader, symbol: StoredSymbol): Promise<SymbolContract['description']> {
  const stored = storedAnnotation(code.store, symbol);
  if (stored) return { text: stored.action, source: stored.provider };
  const { action, provider } = await staticProvider.annotate(
    describeNode(code, { symbol, relevance: 1, reason: '' }),
    {},
  );
  return { text: action, source: symbol.doc?.trim() ? 'doc' : provider };
}
