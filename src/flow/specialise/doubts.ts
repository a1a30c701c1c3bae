// Which jobs enter all of a consumer's branches only because too little is known of them.
import type { Frame, Site } from '../core/frames.ts';
import type { Solver } from '../core/solver.ts';
import type { Delivery, Plan } from './planner.ts';

export class Doubts {
  private readonly s: Solver;
  private readonly plans: Map<number, Plan>;
  /** The frames that some job runs only in part. */
  private readonly copied = new Set<Frame>();
  /** The sites at which some job picks among the targets. */
  private readonly dispatches = new Set<Site>();
  private readonly undecided = new Map<number, boolean>();

  constructor(s: Solver, plans: Map<number, Plan>) {
    this.s = s;
    this.plans = plans;
    for (const [clone, plan] of plans) {
      if (clone !== plan.frame.id) this.copied.add(plan.frame);
      for (const site of plan.redirected.keys()) if (picks(plan, site)) this.dispatches.add(site);
    }
  }

  isUnselected({ sender, key, listeners, isDescribed, isUndecided }: Delivery): boolean {
    if (!sender.isQueued) return false;
    const lacksName = key === undefined && sender.keys !== undefined;
    if (isUndecided || (lacksName && listeners.length > 1)) return true;
    const branches = (clone: number): boolean => {
      const frame = this.s.frames[clone];
      return frame !== undefined && this.copied.has(frame);
    };
    return listeners.some((clone) => ((lacksName || !isDescribed) && branches(clone)) || this.isUndecided(clone));
  }

  /** Whether it comes to a dispatch at which it picks nothing, before any at which it does. */
  private isUndecided(clone: number): boolean {
    if (!this.undecided.has(clone)) {
      this.undecided.set(clone, false);
      this.undecided.set(clone, this.search(clone));
    }
    return this.undecided.get(clone) === true;
  }

  private search(clone: number): boolean {
    const plan = this.plans.get(clone);
    const frame = plan?.frame ?? this.s.frames[clone];
    if (!frame || !this.copied.has(frame)) return false;
    const sites = frame.sites.filter((site) => !plan?.skipped.has(site));
    if (plan && (plan.skipped.size > 0 || sites.some((site) => picks(plan, site)))) return false;
    const callees = (site: Site): number[] =>
      plan?.redirected.get(site)?.map(([, to]) => to) ?? site.targets.map((target) => target.frame.id);
    return sites.some((site) => this.dispatches.has(site) || callees(site).some((to) => this.isUndecided(to)));
  }
}

function picks({ redirected }: Plan, site: Site): boolean {
  return (redirected.get(site)?.length ?? Infinity) < site.targets.length;
}
