// Which of two registrations runs first, even when they are made in different functions.
import type { Frame, Site } from '../../../flow/core/frames.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import type { Registration } from './routers.ts';

export class RunOrder {
  private readonly s: Solver;
  private callers: Map<Frame, Site> | undefined;

  constructor(solver: Solver) {
    this.s = solver;
  }

  /** Negative if `a` runs first, positive if `b` does, and 0 if they are one call or nothing says. */
  compare(a: Registration, b: Registration): number {
    if (!a.site || !b.site) return 0;
    const others = this.stackOf(b.site);
    for (const site of this.stackOf(a.site)) {
      const other = others.find(({ frame }) => frame.fn === site.frame.fn);
      const { calls } = site.frame.fn.facts;
      if (other) return calls.indexOf(site.fact) - calls.indexOf(other.fact);
    }
    return 0;
  }

  /** The site, then a call of the function that it is in, and so on outwards. */
  private stackOf(site: Site): Site[] {
    this.callers ??= this.findCallers();
    const stack = new Set([site]);
    for (const { frame } of stack) {
      const caller = this.callers.get(frame);
      if (caller) stack.add(caller);
    }
    return [...stack];
  }

  private findCallers(): Map<Frame, Site> {
    const callers = new Map<Frame, Site>();
    for (const { sites, forTests } of this.s.frames) {
      for (const site of forTests ? [] : sites) {
        for (const { frame } of site.targets) if (!callers.has(frame)) callers.set(frame, site);
      }
    }
    return callers;
  }
}
