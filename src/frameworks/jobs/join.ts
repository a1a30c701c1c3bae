// Joins every publisher to its listeners, and adds the copies that doing so needs to the graph of clones.
import type { Connection, Effect } from '../../model/behaviour.ts';
import { addTo } from '../../model/collections.ts';
import type { CloneEdge, LinkedGraph } from '../../model/edges.ts';
import { Channels } from '../families/channels/channels.ts';
import type { Recognition } from '../engine/recognition.ts';
import { Doubts } from './doubts.ts';
import { isSkipped, Planner } from './planner.ts';
import type { Plan } from './planner.ts';

export function joinChannels(cx: Recognition, graph: Pick<LinkedGraph, 'clones' | 'cloneEdges'>): Connection[] {
  if (cx.publishers.length === 0) return [];
  const channels = new Channels(cx);
  const planner = new Planner(cx.solver, channels, cx.publishers, graph.clones.length);
  planner.planAll();
  const plans = [...planner.plans].toSorted(([a], [b]) => a - b);
  const doubts = new Doubts(cx.solver, planner.plans);
  const planned = new Set(plans.map(([, { frame }]) => frame.id));
  const edges = new Map<number, CloneEdge[]>();
  const effects = new Map<number, Effect[]>();
  for (const edge of graph.cloneEdges) if (planned.has(edge.from)) addTo(edges, edge.from, edge);
  for (const effect of cx.effects) if (planned.has(effect.clone)) addTo(effects, effect.clone, effect);
  graph.cloneEdges = graph.cloneEdges.filter(({ from }) => !planner.plans.has(from));
  for (const [clone, plan] of plans) {
    const { id, fn } = plan.frame;
    if (clone !== id) {
      graph.clones[clone] = { symbol: fn.id };
      for (const effect of effects.get(id) ?? []) {
        if (!isSkipped(plan, effect, cx.effectSites.get(effect))) cx.effects.push({ ...effect, clone });
      }
    }
    for (const edge of edgesOf(plan, edges.get(id) ?? [])) graph.cloneEdges.push({ ...edge, from: clone });
    for (const delivery of plan.deliveries) channels.add(clone, delivery, doubts.isUnselected(delivery));
  }
  return channels.connections;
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
