// Follows every message to its listeners, and adds the copies that doing so needs to the graph of clones.
import { addTo } from '../../model/collections.ts';
import type { CloneEdge, LinkedGraph } from '../../model/edges.ts';
import type { Frame, Site } from '../core/frames.ts';
import type { Solver } from '../core/solver.ts';
import { Doubts } from './doubts.ts';
import type { Messages, Specialised } from './messages.ts';
import { isSkipped, Planner } from './planner.ts';
import type { Plan } from './planner.ts';

export type CloneGraph = Pick<LinkedGraph, 'clones' | 'cloneEdges'>;

export function specialise(s: Solver, graph: CloneGraph, messages: Messages<Frame, Site>): Specialised[] {
  const planner = new Planner(s, messages, graph.clones.length);
  planner.planAll();
  const plans = [...planner.plans].toSorted(([a], [b]) => a - b);
  addCopies(graph, new Map(plans));
  const doubts = new Doubts(s, planner.plans);
  return plans.map(([clone, plan]) => ({
    clone,
    frame: plan.frame.id,
    skips: (place, site: Site | undefined) => isSkipped(plan, place, site),
    sent: plan.deliveries.map((delivery) => {
      const { sender, key, listeners } = delivery;
      return { sender: sender.index, clone, key, listeners, isUnselected: doubts.isUnselected(delivery) };
    }),
  }));
}

function addCopies(graph: CloneGraph, plans: Map<number, Plan>): void {
  const planned = new Set([...plans.values()].map(({ frame }) => frame.id));
  const edges = new Map<number, CloneEdge[]>();
  for (const edge of graph.cloneEdges) if (planned.has(edge.from)) addTo(edges, edge.from, edge);
  graph.cloneEdges = graph.cloneEdges.filter(({ from }) => !plans.has(from));
  for (const [clone, plan] of plans) {
    const { id, fn } = plan.frame;
    if (clone !== id) graph.clones[clone] = { symbol: fn.id };
    for (const edge of edgesOf(plan, edges.get(id) ?? [])) graph.cloneEdges.push({ ...edge, from: clone });
  }
}

function edgesOf({ frame, skipped, redirected }: Plan, original: CloneEdge[]): CloneEdge[] {
  const kept = new Set<string>();
  const dropped = new Set<string>();
  for (const site of frame.sites) {
    const list = skipped.has(site) || redirected.has(site) ? dropped : kept;
    for (const target of site.targets) list.add(`${site.fact.line} ${target.frame.id}`);
  }
  const edges = original.filter(({ line, to }) => kept.has(`${line} ${to}`) || !dropped.has(`${line} ${to}`));
  for (const [{ fact, targets }, runs] of redirected) {
    const { line } = fact;
    for (const [{ kind, via, frame: callee }, to] of runs) {
      // A site that has lost targets is no longer wide.
      const same =
        runs.length < targets.length ? undefined : original.find((e) => e.line === line && e.to === callee.id);
      edges.push({ from: frame.id, kind, via, line, ...same, to });
    }
  }
  return edges;
}
