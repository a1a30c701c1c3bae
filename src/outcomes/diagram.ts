import { type Diagram, type DiagramFormat, writeDiagram } from '../graph/diagram.ts';
import { addTo } from '../model/collections.ts';
import type { OutcomeGraph } from '../model/outcome-graph.ts';
import { symbolId } from '../model/symbols.ts';

/** Entry points, the functions on their pathways by file, and outcomes. The arrows of a fan-out or a request are dashed and named. */
export function outcomeDiagram(graph: OutcomeGraph, format: DiagramFormat): string {
  const diagram: Diagram = { files: new Map(), arrows: [] };
  const keys = new Map<string, string>();
  const node = (id: string, group: string, label: string): string => {
    const known = keys.get(id);
    if (known) return known;
    const key = `n${keys.size}`;
    keys.set(id, key);
    addTo(diagram.files, group, { key, label });
    return key;
  };
  const drawn = new Set<string>();
  const arrow = (from: string, to: string, label?: string): void => {
    const identity = `${from} ${to} ${label ?? ''}`;
    if (!drawn.has(identity)) diagram.arrows.push({ from, to, label, dashed: label !== undefined });
    drawn.add(identity);
  };

  const handlers = new Map(graph.entry_points.map(({ id, index_symbol_id }) => [id, index_symbol_id]));
  for (const { id, label } of graph.entry_points) node(id, 'Entry points', label);
  for (const { id, category, label } of graph.final_outcomes) node(id, `Outcomes: ${category}`, label);
  for (const { entry_point, final_outcome, steps } of graph.pathways) {
    let from = keys.get(entry_point) ?? '';
    let previous = handlers.get(entry_point);
    for (const [at, { file, symbol, type, event }] of steps.slice(1).entries()) {
      const route = steps[at]?.type === 'request' ? steps[at].event : undefined;
      const id = symbolId(file, symbol);
      if (id === previous && type !== 'listener') continue;
      const to = node(id, file, symbol);
      arrow(from, to, type === 'listener' ? event : route);
      [from, previous] = [to, id];
    }
    arrow(from, keys.get(final_outcome) ?? '');
  }
  return writeDiagram(diagram, format);
}
