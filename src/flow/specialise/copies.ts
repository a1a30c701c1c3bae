// Follows every message to its listeners, and adds the copies that doing so needs to the graph of clones.
import type { Clone, OutEdge } from '../../model/edges.ts';
import type { Frame, Site } from '../core/frames.ts';
import type { Solver } from '../core/solver.ts';
import { cloneOf } from '../results/calls.ts';
import type { CloneGraph } from '../results/clone-graph.ts';
import { Doubts } from './doubts.ts';
import type { Messages, Specialised } from './messages.ts';
import { isSkipped, Planner } from './planner.ts';
import type { Plan } from './planner.ts';

export function specialise(s: Solver, graph: CloneGraph, messages: Messages<Frame, Site>): Specialised[] {
  const planner = new Planner(s, messages);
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
  const clones = Array.from(plans, ([id, plan]): Clone => {
    const own = cloneOf(plan.frame);
    const edges = edgesOf(plan, graph.edgesFrom(own.id));
    return id === own.id ? { ...own, edges } : { id, symbol: own.symbol, edges };
  });
  for (const clone of clones) graph.put(clone);
}

function edgesOf({ frame, skipped, redirected }: Plan, original: readonly OutEdge[]): OutEdge[] {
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
      edges.push({ kind, via, line, ...same, to });
    }
  }
  return edges;
}
