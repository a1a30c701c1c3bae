// What rules say of a call after solving. It changes the edges, and no value.
import { REGISTERS } from '../../model/behaviour.ts';
import type { Frame, Site, Target } from '../core/frames.ts';
import { isEqual, now } from '../replay/reading.ts';

export interface Marking<S = Site, F = Frame> {
  site: S;
  /** Handing these frames over at the site registers them, and does not run them. */
  registers?: readonly F[];
  /** Its links of this kind only register too. */
  linkedVia?: string | undefined;
  /** What it calls is known, so it is not reported as unresolved. */
  isResolved?: boolean;
}

export class Marks {
  private sites = new Set<Site>();

  /** Replaces all earlier markings. From here to the end of the link, every read of a site sees them. */
  set(markings: Iterable<Marking>): void {
    const marked = new Map<Site, NonNullable<Site['marked']>>();
    for (const marking of markings) {
      const { site, isResolved = false } = marking;
      const old = marked.get(site) ?? { targets: site.ownTargets, isResolved };
      const targets = old.targets.map((target) => markTarget(target, marking));
      marked.set(site, { targets, isResolved: isResolved || old.isResolved });
    }
    for (const site of new Set([...this.sites, ...marked.keys()])) {
      if (!isEqual(site.marked, marked.get(site))) for (const source of [site, site.task]) source.changed(false);
      site.marked = marked.get(site);
    }
    this.sites = new Set(marked.keys());
    now.seesMarks = true;
  }
}

function markTarget(target: Target, { registers = [], linkedVia }: Marking): Target {
  const kind = target.kind === 'link' && target.via === linkedVia ? 'passed' : target.kind;
  return { ...target, kind, via: kind === 'passed' && registers.includes(target.frame) ? REGISTERS : target.via };
}
