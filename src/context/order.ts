import { cyclicGroups } from '../model/strongly-connected.ts';
import type { ChainNode } from '../model/chains.ts';
import { groupBy } from '../model/collections.ts';

/** Puts callers before their callees, and otherwise keeps the order given. A recursive group keeps it too. */
export function callersFirst(nodes: ChainNode[]): ChainNode[] {
  const callers = new Map(nodes.map((node) => [node.id, new Set<ChainNode>()]));
  for (const node of nodes) for (const call of node.calls) callers.get(call.to)?.add(node);
  const callersOf = (node: ChainNode): ChainNode[] => [...(callers.get(node.id) ?? [])];

  const groups = new Map<ChainNode, ChainNode[]>();
  for (const group of cyclicGroups(nodes, callersOf)) {
    const members = nodes.filter((node) => group.includes(node));
    for (const member of members) groups.set(member, members);
  }

  const ordered = new Set<ChainNode>();
  const place = (node: ChainNode): void => {
    if (ordered.has(node)) return;
    const group = groups.get(node) ?? [node];
    for (const caller of group.flatMap(callersOf)) if (!group.includes(caller)) place(caller);
    for (const member of group) ordered.add(member);
  };
  for (const node of nodes) place(node);
  return [...ordered];
}

/** Brings each file's functions together, at the place of the first of them. */
export function byFile(nodes: ChainNode[]): ChainNode[] {
  return [...groupBy(nodes, ({ file }) => file).values()].flat();
}
