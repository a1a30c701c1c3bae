// What one entry point can do, in terms that do not change when code moves.
import type { ChangeDoubt, DiffOutcome } from '../model/behaviour-diff.ts';
import { addTo } from '../model/collections.ts';
import type { SymbolId } from '../model/symbols.ts';
import { tableIdentity } from '../model/table-names.ts';
import type { Behaviour, EntrySnapshot, NodeSnapshot, OutcomeSite } from './snapshot.ts';

interface Visit {
  node: NodeSnapshot;
  from: Visit | undefined;
  depth: number;
  /** Of the whole path, sorted. */
  doubts: ChangeDoubt[];
}

/** Kept for each outcome and entry point, longer paths would grow with the square of a chain. They are found when read. */
const LONGEST_KEPT = 100;
const farHolders = new WeakMap<DiffOutcome, SymbolId>();

export interface Reach {
  /** By identity, each at its surest and nearest place, or at one that a stranger reaches. */
  outcomes: Map<string, DiffOutcome>;
  /** If the entry point takes requests: by identity, every place of an outcome that lasts. */
  sites: Map<string, DiffOutcome[]>;
  /** The functions that have outcomes of their own. */
  holders: Set<string>;
  unresolved: Set<string>;
}

/** The state of an interface is known only by its name in the code, which a rename changes. */
export function outcomeIdentity(site: Omit<OutcomeSite, 'id'>): string {
  const { category, operation } = site;
  const target = category === 'data_mutation' ? tableIdentity(site) : site.target;
  return [category, operation, category === 'ui_state_change' ? '' : target].join('\0');
}

export function reachOf(snapshot: Behaviour, entry: EntrySnapshot): Reach {
  const reach: Reach = { outcomes: new Map(), sites: new Map(), holders: new Set(), unresolved: new Set() };
  const { exposure } = entry;
  const seen = new Set<string>();
  for (const [at, visit] of visitAll(snapshot, entry).entries()) {
    for (const callee of visit.node.unresolved ?? []) reach.unresolved.add(callee);
    if (visit.node.outcomes) reach.holders.add(visit.node.symbol);
    for (const site of visit.node.outcomes ?? []) {
      const identity = outcomeIdentity(site);
      const known = reach.outcomes.get(identity);
      const { id, table: _table, ...shown } = site;
      if (seen.has(id) || (known && !exposure)) continue;
      seen.add(id);
      const stranger = exposure && { stranger: exposure[id] ?? ('no' as const) };
      const outcome: DiffOutcome = { ...shown, through: [], doubts: [...visit.doubts], ...stranger };
      if (visit.depth <= LONGEST_KEPT) outcome.through = pathTo(visit);
      else {
        Object.defineProperty(outcome, 'through', { get: pathFinder(snapshot, entry, at) });
        farHolders.set(outcome, visit.node.symbol);
      }
      const lasts = site.category !== 'http_response' && site.category !== 'ui_state_change';
      if (!known || (lasts && outcome.stranger === 'yes' && known.stranger !== 'yes'))
        reach.outcomes.set(identity, outcome);
      if (exposure && lasts) addTo(reach.sites, identity, outcome);
    }
  }
  return reach;
}

/** The last of `through`, without reading it. */
export function holderOf(outcome: DiffOutcome): SymbolId {
  return farHolders.get(outcome) ?? outcome.through.at(-1) ?? '';
}

/** A copy with more doubts. A spread would read `through`. */
export function doubted(outcome: DiffOutcome, more: ChangeDoubt[]): DiffOutcome {
  const copy = Object.defineProperties({}, Object.getOwnPropertyDescriptors(outcome)) as DiffOutcome;
  copy.doubts = [...outcome.doubts, ...more];
  if (farHolders.has(outcome)) farHolders.set(copy, holderOf(outcome));
  return copy;
}

/** It searches anew, so as to hold no visit. */
function pathFinder(snapshot: Behaviour, entry: EntrySnapshot, at: number): () => SymbolId[] {
  return () => pathTo(visitAll(snapshot, entry)[at] as Visit);
}

/** Breadth first. A wide or guessed edge is crossed only once the sure ones lead no further. */
function visitAll({ nodes }: Behaviour, { roots, followsRender }: EntrySnapshot): Visit[] {
  const seen = new Uint8Array(nodes.length);
  const visits: Visit[] = [];
  const doubtful: [to: number, from: Visit, doubt: ChangeDoubt][] = [];
  const enter = (index: number, from?: Visit, doubt?: ChangeDoubt): void => {
    if (seen[index]) return;
    seen[index] = 1;
    const earlier = from?.doubts ?? [];
    const doubts = doubt && !earlier.includes(doubt) ? [...earlier, doubt].sort() : earlier;
    visits.push({ node: nodes[index] as NodeSnapshot, from, depth: (from?.depth ?? 0) + 1, doubts });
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

function pathTo(last: Visit): SymbolId[] {
  const path: SymbolId[] = [];
  for (let visit: Visit | undefined = last; visit; visit = visit.from) path.push(visit.node.symbol);
  return path.reverse();
}
