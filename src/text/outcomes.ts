import { counted } from '../model/plain-text.ts';
import type { CompactOutcomeGraph } from '../model/trail.ts';
import { reasonSection, renderExposure, selectsOutcomes } from './access.ts';
import { withHint } from './limits.ts';
import { renderOutOfSight } from './out-of-sight.ts';
import { renderOverview } from './outcome-overview.ts';
import { readerSection, renderEntries, renderEntryList, renderTargets } from './outcome-paths.ts';

/** The view that suits the graph's filter. */
export function renderOutcomes(graph: CompactOutcomeGraph, verbose: boolean): string[] {
  return graph.filter ? withHint(renderSelection(graph, verbose), verbose) : renderOverview(graph, verbose);
}

function renderSelection(graph: CompactOutcomeGraph, verbose: boolean): string[] {
  const { entry, target, category, auth, stranger } = graph.filter ?? {};
  if (entry !== undefined) return renderEntries(graph, verbose);
  if (auth || stranger)
    return [...renderRoutes(graph, verbose), ...leftOut(graph), ...renderOutOfSight(graph.out_of_sight, verbose)];
  const listsEntries = target === undefined && !graph.final_outcomes.some((outcome) => outcome.category === category);
  const lines = listsEntries ? renderEntryList(graph, verbose) : renderTargets(graph, verbose);
  return [...lines, ...renderOutOfSight(graph.out_of_sight, verbose)];
}

function leftOut({ unknown_routes_left_out: count = 0 }: CompactOutcomeGraph): string[] {
  return count === 0
    ? []
    : ['', `Not listed: ${counted(count, 'route')} that could not be judged; add --auth unknown.`];
}

function renderRoutes(graph: CompactOutcomeGraph, verbose: boolean): string[] {
  if (graph.filter?.stranger || selectsOutcomes(graph)) {
    return [...renderExposure(graph, verbose), ...readerSection(graph, verbose)];
  }
  if (graph.entry_points.length === 0) return ['No route has this verdict.'];
  return [...renderEntryList(graph, verbose), ...reasonSection(graph.entry_points, verbose)];
}
