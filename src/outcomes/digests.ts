import { hash } from 'node:crypto';
import { cyclicGroups } from '../model/strongly-connected.ts';
import { compareText } from '../model/collections.ts';
import type { Node, RunGraph } from './run-graph.ts';

export function digestOf(text: string): string {
  return hash('sha1', text, 'base64');
}

/**
 * For each node that the roots reach, a digest of all that a trace from it can read. Equal digests give equal traces.
 * It is a Merkle tree in which a cycle counts as one node, and holds no clone id, since those depend on history.
 */
export function digestNodes(graph: RunGraph, roots: Node[]): Map<Node, string> {
  const successors = (node: Node): Node[] => graph.arcs(node).map(({ to }) => to);
  const cycles = new Map<Node, Node[]>();
  for (const group of cyclicGroups(roots, successors)) {
    group.sort((a, b) => compareText(a.runnable.id, b.runnable.id) || a.clone - b.clone);
    for (const node of group) cycles.set(node, group);
  }

  const digests = new Map<Node, string>();
  const opened = new Set<Node>();
  const stack = [...roots];
  for (let node = stack.at(-1); node; node = stack.at(-1)) {
    const group = cycles.get(node) ?? [node];
    if (opened.has(node)) {
      if (!digests.has(node)) digestGroup(graph, group, digests);
      stack.pop();
      continue;
    }
    for (const member of group) opened.add(member);
    for (const member of group) for (const { to } of graph.arcs(member)) if (!opened.has(to)) stack.push(to);
  }
  return digests;
}

/** All that the group leads to has its digest already. */
function digestGroup(graph: RunGraph, group: Node[], digests: Map<Node, string>): void {
  const positions = new Map(group.map((node, position) => [node, position]));
  const described = group.map((node) => {
    const { id, unresolved, unmodelled } = node.runnable;
    const arcs = graph.arcs(node).map(({ to, line, renders, mark, branch, request }) => {
      return [positions.get(to) ?? digests.get(to), line, renders, mark, branch?.fanOut.key, branch?.number, request];
    });
    return [
      id,
      arcs,
      node.outcomes.map(({ key }) => key),
      node.reads,
      unresolved,
      unmodelled.map((use) => use.package),
    ];
  });
  const digest = digestOf(JSON.stringify(described));
  for (const [node, position] of positions) digests.set(node, `${digest}${position}`);
}
