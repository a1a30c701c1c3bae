// Follows every message to its listeners, and says which copies that needs in the graph of clones.
import type { OutEdge } from '../../model/edges.ts';
import type { Frame } from '../core/frames.ts';
import type { Site } from '../core/sites.ts';
import type { Solver } from '../core/solver.ts';
import { Memo, reuseEqual } from '../replay/memo.ts';
import { cloneOf } from '../results/calls.ts';
import { Doubts } from './doubts.ts';
import type { Messages, Specialised, Specialiser } from './messages.ts';
import { isSkipped, Planner } from './planner.ts';
import { Plans } from './plans.ts';
import type { Plan } from './plans.ts';

export class Copies implements Specialiser {
  private readonly plans: Memo<ReadonlyMap<number, Plan>>;
  private readonly all = new Memo(() => this.specialise(), { reuse: reuseEqual });
  private last = new Map<Plan, Specialised>();

  constructor(s: Solver, messages: Messages<Frame, Site>) {
    const planner = new Planner(s, messages);
    const plans = new Plans(s, planner.runs);
    const roots = new Memo(() => planner.roots(), { reuse: reuseEqual });
    this.plans = new Memo(() => plans.from(roots.value));
  }

  follow(): readonly Specialised[] {
    return this.all.value;
  }

  private specialise(): Specialised[] {
    const plans = this.plans.value;
    const doubts = new Doubts(plans);
    const made = new Map<Plan, Specialised>();
    for (const plan of plans.values()) {
      const unselected = plan.deliveries.map((delivery) => doubts.isUnselected(delivery));
      const old = this.last.get(plan);
      const isSame = old?.sent.every(({ isUnselected }, index) => isUnselected === unselected[index]);
      made.set(plan, old && isSame ? old : specialised(plan, unselected));
    }
    this.last = made;
    return [...made.values()];
  }
}

function specialised(plan: Plan, unselected: boolean[]): Specialised {
  const { clone, frame, skipped, redirected, deliveries } = plan;
  return {
    clone,
    frame: frame.id,
    symbol: frame.fn.id,
    sent: deliveries.map(({ sender, key, listeners }, index) => {
      return { sender, key, listeners, isUnselected: unselected[index] === true };
    }),
    edges: () => (clone === frame.id && skipped.length + redirected.length === 0 ? undefined : edgesOf(plan)),
    skips: (place, site: Site | undefined) => isSkipped(plan, place, site),
  };
}

function edgesOf({ frame, skipped, redirected }: Plan): readonly OutEdge[] {
  const original = cloneOf(frame).edges;
  const replaced = new Set([...skipped, ...redirected.map(({ site }) => site)]);
  if (replaced.size === 0) return original;
  // Two calls on a line may give the same edge, which stays if either does.
  const lines = new Set([...replaced].map(({ fact }) => fact.line));
  const others = frame.sites.filter((site) => !replaced.has(site) && lines.has(site.fact.line));
  const isKept = ({ line, to }: OutEdge): boolean =>
    !lines.has(line) ||
    others.some(({ fact, targets }) => fact.line === line && targets.some((target) => target.frame.id === to));
  const edges = original.filter(isKept);
  for (const { site, callees } of redirected) {
    const { line } = site.fact;
    // A site that has lost targets is no longer wide.
    const alike = callees.length < site.targets.length ? [] : original.filter((edge) => edge.line === line);
    for (const { kind, via, frame: callee, clone } of callees)
      edges.push({ kind, via, line, ...alike.find(({ to }) => to === callee.id), to: clone });
  }
  return edges;
}
