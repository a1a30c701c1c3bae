// A table is no symbol, but who uses it can be asked in the same way.
import { symbolLookup, withFile } from '../graph/answers.ts';
import type { Callers, HiddenCallers } from '../graph/calls.ts';
import { relatedSymbols } from '../graph/rows.ts';
import { type Step, traverse } from '../graph/traverse.ts';
import { REGISTERS } from '../model/behaviour.ts';
import { type CodeSymbol, fileOfId } from '../model/symbols.ts';
import type { StoredEffect } from '../store/behaviour-reader.ts';
import type { Store } from '../store/store.ts';

export interface Table {
  /** Its place is that of its first use. */
  symbol: CodeSymbol;
  uses: StoredEffect[];
}

export function tableOf(uses: StoredEffect[]): Table | undefined {
  const [first] = uses;
  if (!first) return undefined;
  const { target: name, symbol, line } = first;
  return { symbol: { id: name, name, kind: 'table', file: fileOfId(symbol), startLine: line, endLine: line }, uses };
}

/** The functions that read or write it, and up to `depth`, their callers. A query whose table is unknown is `unresolved`. */
export function findTableUsers(store: Store, { symbol, uses }: Table, depth: number, hidden: HiddenCallers): Callers {
  const lookup = symbolLookup(store.graph);
  const direct = uses.map(({ symbol: from, category, line }): Step => {
    return { from, to: symbol.id, kind: 'reference', via: category === 'data_read' ? 'read' : 'write', line, depth: 1 };
  });
  const users = [...new Set(direct.map(({ from }) => from))];
  const above = traverse(store.graph, depth > 1 ? users : [], {
    direction: 'callers',
    follow: ({ kind, via }) => kind !== 'wide' && via !== REGISTERS,
  }).steps.flatMap((step) => (step.depth < depth ? [{ ...step, depth: step.depth + 1 }] : []));
  const callers = relatedSymbols([...direct, ...above], 'from', lookup);
  const unknown = store.behaviour
    .effects()
    .filter(({ category, target }) => category.startsWith('data_') && target === '');
  const sites = new Map(unknown.map((effect) => [`${effect.line} ${effect.symbol}`, effect]));
  return {
    symbol,
    callers,
    wideSites: [],
    unresolved: [...sites.values()].map(({ symbol: from, line, callee }) =>
      withFile({ from, line, callee, reason: 'unknown' as const }, lookup),
    ),
    outOfSight: hidden.around(callers.filter((row) => row.depth < depth).map(({ id }) => id)),
  };
}
