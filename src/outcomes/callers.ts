import { addTo } from '../model/collections.ts';
import type { SymbolId } from '../model/symbols.ts';
import { symbolKeyOf } from '../store/behaviour-scans.ts';
import type { Store } from '../store/store.ts';
import type { RunGraph, Runnable } from './run-graph.ts';

/** Who runs each symbol, by any kind of edge, registrations and tests included. Nothing is its own caller. */
export type Callers = (runnable: Runnable) => Runnable[];

/** Quick for many symbols. It reads the whole graph. */
export function allCallers(graph: RunGraph): Callers {
  const callers = new Map<Runnable, Runnable[]>();
  const add = (callee: Runnable, caller: Runnable): void => {
    if (callee !== caller && callers.get(callee)?.at(-1) !== caller) addTo(callers, callee, caller);
  };
  for (const caller of graph.loadAll()) {
    for (const node of caller.nodes) {
      for (const [to] of node.edges) add(graph.node(to).runnable, caller);
      for (const to of graph.userLinks.get(node.clone) ?? []) add(graph.node(to).runnable, caller);
    }
  }
  return (runnable) => callers.get(runnable) ?? [];
}

/** How many callers `allCallers` would give, read from the symbol's own rows. */
export function countCallers(graph: RunGraph, { nodes }: Runnable): number {
  const own = nodes.map(({ clone }) => clone);
  const callers = own.flatMap((clone) => graph.catalogue.store.graph.cloneEdgesTo(clone).map(({ from }) => from));
  for (const [from, targets] of graph.userLinks) if (targets.some((to) => own.includes(to))) callers.push(from);
  return new Set([...own, ...callers].map(symbolKeyOf)).size - 1;
}

/** Whether any code names the symbol other than to import or export it, or it fills in an inherited member. */
export function isMentioned({ graph }: Store, { id }: { id: SymbolId }): boolean {
  const uses = graph.edgesTo(id, ['reference', 'overrides']);
  return (
    uses.some(({ from, via }) => from !== id && via !== 'import' && via !== 'export') ||
    graph.edgesFrom(id, ['overrides', 'implements']).length > 0
  );
}
