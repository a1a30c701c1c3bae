// The calls of the solved program, looked up from the callee.
import { addTo } from '../../model/collections.ts';
import type { Frame, Site } from '../core/frames.ts';
import type { Fn } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import type { Value } from '../core/values.ts';
import { isFound } from '../fallbacks/dispatch.ts';

export class Callers {
  private readonly all = new Map<Frame, Site[]>();
  private readonly withOwnArguments = new Map<Frame, Site[]>();
  private readonly making = new Map<Value, Site[]>();
  private readonly called = new Set<Fn>();

  constructor(s: Solver) {
    for (const { sites, forTests } of s.frames) {
      for (const site of sites) {
        if (site.fact.kind === 'new' && !forTests)
          for (const made of site.result?.values ?? []) addTo(this.making, made, site);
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

  /** The `new` expressions outside tests that may give it. */
  constructing(instance: Value): readonly Site[] {
    return this.making.get(instance) ?? [];
  }

  isCalled(fn: Fn): boolean {
    return this.called.has(fn);
  }
}
