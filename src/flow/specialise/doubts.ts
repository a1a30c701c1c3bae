// Which jobs enter all of a consumer's branches only because too little is known of them.
import type { Frame } from '../core/frames.ts';
import type { Site } from '../core/sites.ts';
import type { Plan } from './plans.ts';
import type { Delivery } from './runs.ts';

export class Doubts {
  private readonly plans: ReadonlyMap<number, Plan>;
  /** The frames that some job runs only in part, by id. */
  private readonly copied = new Map<number, Frame>();
  /** The sites at which some job picks among the targets. */
  private readonly dispatches = new Set<Site>();
  private readonly undecided = new Map<number, boolean>();

  constructor(plans: ReadonlyMap<number, Plan>) {
    this.plans = plans;
    for (const { clone, frame, redirected } of plans.values()) {
      if (clone !== frame.id) this.copied.set(frame.id, frame);
      for (const each of redirected) if (picks(each)) this.dispatches.add(each.site);
    }
  }

  isUnselected({ listeners, doubt }: Delivery<number>): boolean {
    if (doubt === 'never' || doubt === 'always') return doubt === 'always';
    return listeners.some((clone) => (doubt === 'at a branch' && this.copied.has(clone)) || this.isUndecided(clone));
  }

  /** Whether it comes to a dispatch at which it picks nothing, before any at which it does. */
  private isUndecided(start: number): boolean {
    const known = this.undecided.get(start);
    if (known !== undefined) return known;
    const reached = new Set([start]);
    for (const clone of reached) {
      if (this.undecided.get(clone) ?? this.search(clone, reached)) {
        this.undecided.set(start, true);
        return true;
      }
    }
    for (const clone of reached) this.undecided.set(clone, false);
    return false;
  }

  /** Whether the clone itself has such a dispatch. If it decides nothing, its callees are added to `reached`. */
  private search(clone: number, reached: Set<number>): boolean {
    const plan = this.plans.get(clone);
    const frame = this.copied.get(plan?.frame.id ?? clone);
    if (!frame || (plan && (plan.skipped.length > 0 || plan.redirected.some(picks)))) return false;
    for (const site of frame.sites) {
      if (this.dispatches.has(site)) return true;
      const callees = plan?.redirected.find((each) => each.site === site)?.callees;
      if (callees) for (const callee of callees) reached.add(callee.clone);
      else for (const target of site.targets) reached.add(target.frame.id);
    }
    return false;
  }
}

function picks({ site, callees }: Plan['redirected'][number]): boolean {
  return callees.length < site.targets.length;
}
