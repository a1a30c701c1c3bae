import type { FinalOutcome } from '../model/outcome-graph.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { CataloguedEntry, FanOut } from './catalogue.ts';
import { followsRender, type Node, type RunGraph, type Runnable } from './run-graph.ts';
import { rootsOf } from './tracer.ts';

/** The part that each symbol plays for some entry points. It takes every route into account, not only the shortest. */
export interface Roles {
  reached: Set<Runnable>;
  /** The entry points' own symbols, and all that lies on a route from one to an outcome. */
  onRoutes: Set<Runnable>;
  helpers: Map<Runnable, 'utility' | 'internal_helper'>;
  /** The utilities that each symbol on a route calls. */
  utilitiesOf: Map<SymbolId, Set<SymbolId>>;
  outcomes: Set<FinalOutcome>;
  /** For each fan-out reached, the numbers of the branches that lead to an outcome. */
  tracedBranches: Map<FanOut, Set<number>>;
}

export function assignRoles(graph: RunGraph, entries: CataloguedEntry[]): Roles {
  const roles: Roles = {
    reached: new Set(),
    onRoutes: new Set(entries.flatMap(({ point }) => graph.runnable(point.index_symbol_id) ?? [])),
    helpers: new Map(),
    utilitiesOf: new Map(),
    outcomes: new Set(),
    tracedBranches: new Map(),
  };
  const surveys = [true, false].map((renders) => {
    const group = entries.filter(({ point }) => followsRender(point) === renders);
    return { renders, callers: survey(graph, group, renders, roles) };
  });
  // Only now is it known which symbols lie on a route, since any of their clones may.
  for (const { renders, callers } of surveys) addUtilities(graph, callers, renders, roles);
  for (const { renders, callers } of surveys) {
    for (const { runnable } of graph.reach(callers, renders)) {
      if (!roles.onRoutes.has(runnable) && !roles.helpers.has(runnable)) roles.helpers.set(runnable, 'internal_helper');
    }
  }
  return roles;
}

/** Returns the nodes whose callees are helpers. */
function survey(graph: RunGraph, entries: CataloguedEntry[], renders: boolean, roles: Roles): Set<Node> {
  const reached = graph.reach(
    entries.flatMap((entry) => rootsOf(graph, entry)),
    renders,
  );
  const leading = graph.leadingTo(reached, (node) => node.outcomes.length > 0, renders);
  for (const node of reached) {
    roles.reached.add(node.runnable);
    for (const outcome of node.outcomes) roles.outcomes.add(outcome);
    for (const { to, branch } of graph.arcs(node)) {
      if (!branch) continue;
      const traced = roles.tracedBranches.get(branch.fanOut) ?? new Set();
      roles.tracedBranches.set(branch.fanOut, leading.has(to) ? traced.add(branch.number) : traced);
    }
  }
  // Middleware that only checks a request is still on the way to whatever the handler does.
  for (const entry of entries) {
    const roots = rootsOf(graph, entry);
    if (!entry.needsOutcome || roots.some((root) => leading.has(root))) for (const root of roots) leading.add(root);
  }
  for (const node of leading) roles.onRoutes.add(node.runnable);
  return leading;
}

function addUtilities(graph: RunGraph, callers: Set<Node>, followRender: boolean, roles: Roles): void {
  for (const node of callers) {
    for (const { to, renders } of graph.arcs(node)) {
      if ((renders && !followRender) || roles.onRoutes.has(to.runnable)) continue;
      roles.helpers.set(to.runnable, 'utility');
      const { id } = node.runnable;
      roles.utilitiesOf.set(id, (roles.utilitiesOf.get(id) ?? new Set<SymbolId>()).add(to.runnable.id));
    }
  }
}
