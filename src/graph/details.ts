import { ParseError } from '../model/errors.ts';
import type { CodeSymbol, Contract } from '../model/symbols.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { readIndexedSource } from '../workspace/read.ts';
import { toCodeSymbol } from './answers.ts';
import { type Callees, type Callers, findCallees, findCallers, type HiddenCallers } from './calls.ts';

export interface SymbolDetails {
  symbol: CodeSymbol;
  /** IN and OUT. Functions only. */
  contract?: Contract;
  /** DO. `source` is `doc` for a doc comment, else the provider that wrote it. */
  description?: { text: string; source: string };
  /** The whole lines from `startLine` to `endLine`, joined by `\n`. */
  source: string;
  incoming: Omit<Callers, 'symbol'>;
  outgoing: Omit<Callees, 'symbol'>;
}

export function describeSymbol(store: Store, root: string, symbol: StoredSymbol, hidden: HiddenCallers): SymbolDetails {
  const direct = { depth: 1, wide: false };
  const { symbol: _called, ...incoming } = findCallers(store, symbol, direct, hidden);
  const { symbol: _caller, ...outgoing } = findCallees(store.graph, symbol, direct);
  return {
    symbol: toCodeSymbol(symbol),
    ...(symbol.contract && { contract: symbol.contract }),
    ...(symbol.doc && { description: { text: symbol.doc, source: 'doc' } }),
    source: sourceLines(root, symbol),
    incoming,
    outgoing,
  };
}

export function sourceLines(root: string, { file, startLine, endLine }: CodeSymbol): string {
  const read = readIndexedSource(root, file);
  if ('skipped' in read) throw new ParseError(file, 'not_found', `Cannot show ${file}: ${read.skipped}.`);
  return read.text
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .slice(startLine - 1, endLine)
    .join('\n');
}
