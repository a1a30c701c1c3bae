import type { OutcomeGraph } from '../index.ts';
import { renderOutOfSight } from './out-of-sight.ts';
import { renderOverview } from './outcome-overview.ts';
import { renderEntries, renderEntryList, renderTargets } from './outcome-paths.ts';

/** The view that suits the graph's filter. */
export function renderOutcomes(graph: OutcomeGraph, verbose: boolean): string[] {
  const { entry, target, category } = graph.filter ?? {};
  if (entry !== undefined) return renderEntries(graph, verbose);
  if (target === undefined && category === undefined) return renderOverview(graph, verbose);
  const listsEntries = target === undefined && !graph.final_outcomes.some((outcome) => outcome.category === category);
  const lines = listsEntries ? renderEntryList(graph) : renderTargets(graph, verbose);
  return [...lines, ...renderOutOfSight(graph.out_of_sight, verbose)];
}
