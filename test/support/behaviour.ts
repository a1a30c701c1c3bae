import { withRowsThroughJson } from './json-rows.ts';
import { openProject } from './open.ts';

/** What the rules find in a project, as short sorted lines that a test can compare whole. */
export async function behaviourOf(files: Record<string, string>) {
  const { result } = await withRowsThroughJson(async () => {
    const all = { 'package.json': '{ "name": "sample", "private": true }', ...files };
    const opened = await openProject(all, { db: ':memory:' });
    return { map: opened, graph: await opened.outcomes.graph() };
  });
  const { map, graph } = result;
  const outcomes = new Map(
    graph.final_outcomes.map((o) => [o.id, [o.category, o.table_or_target, o.operation].filter(Boolean).join(' ')]),
  );
  const leads: Record<string, string[]> = {};
  for (const { id, label } of graph.entry_points) {
    const reached = graph.pathways.filter((p) => p.entry_point === id).map((p) => outcomes.get(p.final_outcome) ?? '');
    leads[label] = [...new Set([...(leads[label] ?? []), ...reached])].sort();
  }
  return {
    map,
    graph,
    /** `category label` of every entry. */
    entries: graph.entry_points.map(({ category, label }) => `${category} ${label}`).sort(),
    /** `category target operation` of every outcome. */
    outcomes: [...new Set(outcomes.values())].sort(),
    /** The outcomes of each entry, by its label. */
    leads,
  };
}
