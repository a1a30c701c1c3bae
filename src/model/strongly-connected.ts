interface Visit<Node> {
  node: Node;
  order: number;
  /** The earliest unfinished node that this one leads back to. */
  lowest: number;
  successors: Iterator<Node>;
  finished: boolean;
}

type Successors<Node> = (node: Node) => readonly Node[];

/** The groups of nodes that all lead to each other, among those that `starts` reach. A node alone must lead to itself. */
export function cyclicGroups<Node>(starts: Iterable<Node>, successorsOf: Successors<Node>): Node[][] {
  return groupsFromLeaves(starts, successorsOf).filter((group) => isCyclic(group, successorsOf));
}

export function isCyclic<Node>(group: Node[], successorsOf: Successors<Node>): boolean {
  return group.length > 1 || group.some((node) => successorsOf(node).includes(node));
}

/**
 * The same, with each other node as a group of its own. A group comes after all that it leads to. This is Tarjan's
 * algorithm with its own stack, since a call chain can be deeper than JavaScript's.
 */
export function groupsFromLeaves<Node>(starts: Iterable<Node>, successorsOf: Successors<Node>): Node[][] {
  const visits = new Map<Node, Visit<Node>>();
  const path: Visit<Node>[] = [];
  const unfinished: Visit<Node>[] = [];
  const groups: Node[][] = [];

  const enter = (node: Node): void => {
    const order = visits.size;
    const visit = { node, order, lowest: order, successors: successorsOf(node).values(), finished: false };
    visits.set(node, visit);
    path.push(visit);
    unfinished.push(visit);
  };
  const leave = (visit: Visit<Node>): void => {
    path.pop();
    const parent = path.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
    if (visit.lowest < visit.order) return;
    const members = unfinished.splice(unfinished.lastIndexOf(visit));
    for (const member of members) member.finished = true;
    groups.push(members.map((member) => member.node));
  };

  for (const start of starts) {
    if (!visits.has(start)) enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const next = visit.successors.next();
      if (next.done) {
        leave(visit);
        continue;
      }
      const seen = visits.get(next.value);
      if (!seen) enter(next.value);
      else if (!seen.finished) visit.lowest = Math.min(visit.lowest, seen.order);
    }
  }
  return groups;
}
