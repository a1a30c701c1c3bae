// The calls of the solved program, looked up from the callee.
import { addTo } from '../../model/collections.ts';
import type { Frame, Site } from '../core/frames.ts';
import type { Fn } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import { isFound } from '../fallbacks/dispatch.ts';

export class Callers {
  private readonly all = new Map<Frame, Site[]>();
  private readonly withOwnArguments = new Map<Frame, Site[]>();
  private readonly called = new Set<Fn>();

  constructor(s: Solver) {
    for (const { sites, forTests } of s.frames) {
      for (const site of sites) {
        for (const target of site.targets) {
          if (isFound(target)) this.called.add(target.frame.fn);
          if (forTests) continue;
          addTo(this.all, target.frame, site);
          if (target.args === site.args) addTo(this.withOwnArguments, target.frame, site);
        }
      }
    }
  }

  /** The sites outside tests that run it or hand it over. */
  of(frame: Frame): readonly Site[] {
    return this.all.get(frame) ?? [];
  }

  /** Those that give it the arguments that are written there. */
  direct(frame: Frame): readonly Site[] {
    return this.withOwnArguments.get(frame) ?? [];
  }

  isCalled(fn: Fn): boolean {
    return this.called.has(fn);
  }
}
