// What one entry point can do, in terms that do not change when code moves.
import type { ChangeDoubt, DiffOutcome } from '../model/behaviour-diff.ts';
import { tableIdentity } from '../model/table-names.ts';
import type { EntrySnapshot, NodeSnapshot, OutcomeSite, Snapshot } from './snapshot.ts';

interface Visit {
  node: NodeSnapshot;
  from?: Visit;
  doubt?: ChangeDoubt;
}

export interface Reach {
  /** By identity, each at its surest and nearest place. */
  outcomes: Map<string, DiffOutcome>;
  /** The functions that have outcomes of their own. */
  holders: Set<string>;
  unresolved: Set<string>;
}

/** The state of an interface is known only by its name in the code, which a rename changes. */
export function outcomeIdentity(site: OutcomeSite): string {
  const { category, operation } = site;
  const target = category === 'data_mutation' ? tableIdentity(site) : site.target;
  return [category, operation, category === 'ui_state_change' ? '' : target].join('\0');
}

export function reachOf(snapshot: Snapshot, entry: EntrySnapshot): Reach {
  const reach: Reach = { outcomes: new Map(), holders: new Set(), unresolved: new Set() };
  for (const visit of visitAll(snapshot, entry)) {
    for (const callee of visit.node.unresolved ?? []) reach.unresolved.add(callee);
    if (visit.node.outcomes) reach.holders.add(visit.node.symbol);
    for (const site of visit.node.outcomes ?? []) {
      const identity = outcomeIdentity(site);
      const { table: _table, ...shown } = site;
      if (!reach.outcomes.has(identity)) reach.outcomes.set(identity, { ...shown, ...pathTo(visit) });
    }
  }
  return reach;
}

/** Breadth first. A wide or guessed edge is crossed only once the sure ones lead no further. */
function visitAll({ nodes }: Snapshot, { roots, followsRender }: EntrySnapshot): Visit[] {
  const seen = new Uint8Array(nodes.length);
  const visits: Visit[] = [];
  const doubtful: [to: number, from: Visit, doubt: ChangeDoubt][] = [];
  const enter = (index: number, from?: Visit, doubt?: ChangeDoubt): void => {
    if (seen[index]) return;
    seen[index] = 1;
    visits.push({ node: nodes[index] as NodeSnapshot, from, doubt });
  };
  for (const root of roots) enter(root);
  for (const visit of visits) {
    for (const [to, renders, doubt] of visit.node.arcs) {
      if (renders && !followsRender) continue;
      if (doubt) doubtful.push([to, visit, doubt]);
      else enter(to, visit);
    }
    if (visit === visits.at(-1)) for (const arc of doubtful.splice(0)) enter(...arc);
  }
  return visits;
}

function pathTo(last: Visit): Pick<DiffOutcome, 'through' | 'doubts'> {
  const path: Visit[] = [];
  for (let visit: Visit | undefined = last; visit; visit = visit.from) path.push(visit);
  return {
    through: path.map(({ node }) => node.symbol).reverse(),
    doubts: [...new Set(path.flatMap(({ doubt }) => doubt ?? []))].sort(),
  };
}
