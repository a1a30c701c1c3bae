// The calls of the solved program, looked up from the callee.
import { addTo } from '../../model/collections.ts';
import type { Frame, Site } from '../core/frames.ts';
import type { Fn } from '../core/program.ts';
import { appended } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import type { Value } from '../core/values.ts';
import { isFound } from '../fallbacks/dispatch.ts';

export class Callers {
  /** By the frame's id. */
  private readonly all: (Site[] | undefined)[];
  private readonly withOwnArguments: (Site[] | undefined)[];
  private readonly making = new Map<Value, Site[]>();
  private readonly called = new Set<Fn>();

  constructor(s: Solver) {
    this.all = s.frames.map(() => undefined);
    this.withOwnArguments = s.frames.map(() => undefined);
    for (const { sites, forTests } of s.frames) {
      for (const site of sites) {
        if (site.fact.kind === 'new' && !forTests)
          for (const made of site.result?.values ?? []) addTo(this.making, made, site);
        for (const target of site.targets) {
          if (isFound(target)) this.called.add(target.frame.fn);
          if (forTests) continue;
          const { id } = target.frame;
          this.all[id] = appended(this.all[id], site);
          if (target.args === site.args) this.withOwnArguments[id] = appended(this.withOwnArguments[id], site);
        }
      }
    }
  }

  /** The sites outside tests that run it or hand it over. */
  of(frame: Frame): readonly Site[] {
    return this.all[frame.id] ?? [];
  }

  /** Those that give it the arguments that are written there. */
  direct(frame: Frame): readonly Site[] {
    return this.withOwnArguments[frame.id] ?? [];
  }

  /** The `new` expressions outside tests that may give it. */
  constructing(instance: Value): readonly Site[] {
    return this.making.get(instance) ?? [];
  }

  isCalled(fn: Fn): boolean {
    return this.called.has(fn);
  }
}
