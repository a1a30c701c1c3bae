// From drafts to plans: which runs are followed, and which of them need a copy. Runs that come to the same share one.
// Nothing here depends on which sender comes first, and a copy's number follows from what the copy does.
//
// A call is left out only when its condition is certainly false. A run over 24 calls and hops from the nearest sender
// goes to the frames as they are. Runs are taken by that distance, all of one distance together, up to 40,000 in the
// project.
import { Numbering } from '../../model/numbering.ts';
import { groupsFromLeaves, isCyclic } from '../../model/strongly-connected.ts';
import type { Frame } from '../core/frames.ts';
import type { Site } from '../core/sites.ts';
import type { Solver } from '../core/solver.ts';
import { isEqual } from '../replay/reading.ts';
import type { Callee, Delivery, Draft, Next, Run, Runs } from './runs.ts';

/** How many calls and hops from the nearest sender a payload is followed. */
const MAX_DEPTH = 24;
const MAX_RUNS = 40_000;

/** How a clone differs from its frame. */
export interface Plan {
  clone: number;
  frame: Frame;
  skipped: readonly Site[];
  /** The sites that run other clones than their targets, and all that they run. */
  redirected: { site: Site; callees: (Omit<Callee, 'run'> & { clone: number })[] }[];
  deliveries: Delivery<number>[];
}

/** A run that is followed. It is kept while its draft is the same, and spares a link the work on all that is unchanged. */
interface Node {
  run: Run;
  draft: Draft;
  /** The runs that the draft names. */
  named: Run[];
  /** Those among them that may need a copy. */
  next: Node[];
  /** It does just what its frame's own run does. */
  isLikeOwn: boolean;
  clone: number;
  /** The clones of `named` when `clone` was worked out. */
  basis: number[] | undefined;
  plan: Plan | undefined;
}

type CloneOf = (next: Next) => number;

export class Plans {
  private readonly s: Solver;
  private readonly runs: Runs;
  private readonly numbers = new Numbering();
  private nodes = new Map<Run, Node>();
  private last = new Map<number, Plan>();

  constructor(s: Solver, runs: Runs) {
    this.s = s;
    this.runs = runs;
  }

  /** By clone, the nearest to a root first. A plan that is as it was is the same object. */
  from(roots: Run[]): ReadonlyMap<number, Plan> {
    this.follow(roots);
    const nextOf = ({ next }: Node): Node[] => next;
    for (const group of groupsFromLeaves(this.nodes.values(), nextOf)) {
      if (group.every((node) => this.isSettled(node))) continue;
      if (isCyclic(group, nextOf)) this.numberCycle(group);
      else for (const node of group) node.clone = this.numberOf(node);
      for (const node of group) [node.basis, node.plan] = [node.named.map((run) => this.cloneOfRun(run)), undefined];
    }
    const plans = new Map<number, Plan>();
    for (const node of this.nodes.values()) {
      const { clone, run } = node;
      if (!run.isOwn && (clone === run.frame.id || plans.has(clone))) continue;
      const [old, plan] = [this.last.get(clone), node.plan ?? this.planOf(node)];
      plans.set(clone, (node.plan = old && isEqual(old, plan) ? old : plan));
    }
    return (this.last = plans);
  }

  /** Takes the runs at each distance from the roots all together, or none of them. */
  private follow(roots: Run[]): void {
    const nodes = new Map<Run, Node>();
    const own = new Map(roots.map((run) => [run.frame, run]));
    let level = new Set(roots);
    for (let depth = 0; depth <= MAX_DEPTH && level.size > 0; depth++) {
      if (depth > 0 && nodes.size - roots.length + level.size > MAX_RUNS) break;
      for (const run of level) nodes.set(run, this.nodeOf(run, own.get(run.frame)));
      const reached = new Set<Run>();
      for (const run of level)
        for (const next of (nodes.get(run) as Node).named) if (!nodes.has(next)) reached.add(next);
      level = reached;
    }
    for (const node of nodes.values()) {
      node.next = [];
      for (const run of node.isLikeOwn ? [] : node.named) {
        const next = nodes.get(run);
        if (next && !next.isLikeOwn) node.next.push(next);
      }
    }
    this.nodes = nodes;
    this.runs.keepOnly(nodes, level);
  }

  private nodeOf(run: Run, own: Run | undefined): Node {
    const [draft, frame] = [run.draft.value, run.frame];
    const isLikeOwn = own !== undefined && own !== run && isEqual(own.draft.value, draft);
    const known = this.nodes.get(run);
    if (known?.draft === draft && known.isLikeOwn === isLikeOwn) return known;
    const named = runsIn(draft);
    return { run, draft, named, next: [], isLikeOwn, clone: frame.id, basis: undefined, plan: undefined };
  }

  private isSettled({ named, basis }: Node): boolean {
    return basis !== undefined && named.every((run, index) => this.cloneOfRun(run) === basis[index]);
  }

  private cloneOfRun(run: Run): number {
    return this.nodes.get(run)?.clone ?? run.frame.id;
  }

  private readonly cloneOf: CloneOf = ({ frame, run }) => (run ? this.cloneOfRun(run) : frame.id);

  private numberOf(node: Node): number {
    const isFrame = node.run.isOwn || node.isLikeOwn || this.isPlain(node);
    return isFrame ? node.run.frame.id : this.s.cloneNumber(`message ${this.signatureOf(node)}`);
  }

  /** If one run of a cycle needs a copy, all do. They start as one, and are split until what they do tells no more apart. */
  private numberCycle(group: Node[]): void {
    for (const node of group) node.clone = node.run.frame.id;
    if (group.every((node) => this.isPlain(node))) return;
    for (const node of group) node.clone = -1;
    for (let count = 1; ;) {
      const signatures = group.map((node) => `${node.clone} ${this.signatureOf(node)}`);
      const kinds = [...new Set(signatures)].sort();
      if (kinds.length === count) {
        const cycle = this.numbers.of(kinds.join('\n'));
        for (const node of group) node.clone = this.s.cloneNumber(`cycle ${cycle} ${node.clone}`);
        return;
      }
      const labels = new Map(kinds.map((kind, index) => [kind, -1 - index]));
      group.forEach((node, index) => (node.clone = labels.get(signatures[index] as string) as number));
      count = kinds.length;
    }
  }

  /** Whether it does no other than its frame. */
  private isPlain({ draft: { skipped, redirects, sendsAsUsual }, named }: Node): boolean {
    if (skipped.length > 0 || !sendsAsUsual || redirects.some(({ isNarrowed }) => isNarrowed)) return false;
    return named.every((run) => this.cloneOfRun(run) === run.frame.id);
  }

  private planOf(node: Node): Plan {
    const { cloneOf } = this;
    const { skipped, deliveries } = node.draft;
    return {
      clone: node.clone,
      frame: node.run.frame,
      skipped,
      redirected: this.redirectsOf(node).map(({ site, callees }) => ({
        site,
        callees: callees.map((it) => ({ frame: it.frame, kind: it.kind, via: it.via, clone: cloneOf(it) })),
      })),
      deliveries: deliveries.map((delivery) => ({ ...delivery, listeners: delivery.listeners.map(cloneOf) })),
    };
  }

  /** It says all that `planOf` does, and holds no line, so that a copy keeps its number when its code moves. */
  private signatureOf(node: Node): string {
    const { cloneOf, numbers } = this;
    const { skipped, deliveries } = node.draft;
    let signature = `${node.run.frame.id} ${skipped.map((site) => numbers.of(site)).join()}`;
    for (const { site, callees } of this.redirectsOf(node)) {
      signature += `|${numbers.of(site)}`;
      for (const callee of callees) signature += ` ${cloneOf(callee)} ${callee.kind} ${callee.via}`;
    }
    for (const { sender, key, listeners, doubt } of deliveries)
      signature += `;${sender} ${numbers.of(key)} ${doubt} ${listeners.map(cloneOf).join()}`;
    return signature;
  }

  private redirectsOf({ draft }: Node): Draft['redirects'] {
    return draft.redirects.filter(
      ({ callees, isNarrowed }) => isNarrowed || callees.some((callee) => this.cloneOf(callee) !== callee.frame.id),
    );
  }
}

function runsIn({ redirects, deliveries }: Draft): Run[] {
  const runs: Run[] = [];
  for (const { callees } of redirects) for (const { run } of callees) if (run) runs.push(run);
  for (const { listeners } of deliveries) for (const { run } of listeners) if (run) runs.push(run);
  return runs;
}
