// Keeps each route's verdict until something that its evaluation read changes.
import { Input, Memo, unnoted } from '../../../flow/api.ts';
import { cached, perObject } from '../../../model/collections.ts';
import { judge } from './judge.ts';
import type { Task, Verdict } from './task.ts';
import type { World } from './world.ts';

const keyOf = perObject((task: Task) => JSON.stringify(task));

class Case {
  readonly verdict: Memo<Verdict>;
  /** Each asks a question of the latest evaluation again, and outdates it if the answer differs. */
  checks: (() => void)[] = [];

  constructor(world: World, task: Task) {
    this.verdict = new Memo(() => {
      this.checks = [];
      return judge(world, task, (question) => {
        const answer = new Input(unnoted(question));
        this.checks.push(() => answer.set(question()));
        return answer.value;
      });
    });
  }
}

export class Verdicts {
  readonly world: World;
  private readonly isKept: boolean;
  /** By their tasks, as JSON. */
  private readonly cases = new Map<string, Case>();

  constructor(world: World, isKept: boolean) {
    this.world = world;
    this.isKept = isKept;
  }

  /** Only a join's step may ask. */
  of(task: Task): Verdict {
    if (!this.isKept) return judge(this.world, task, (question) => question());
    const known = cached(this.cases, keyOf(task), () => new Case(this.world, task));
    const { checks } = known;
    for (const check of checks) check();
    const verdict = known.verdict.value;
    // The step has to depend on what the new questions read.
    if (known.checks !== checks) for (const check of known.checks) check();
    return verdict;
  }

  /** Comes after the last join of a link. Drops the verdicts of routes that have changed or gone. */
  sweep(): void {
    for (const [key, { verdict }] of this.cases) {
      if (verdict.hasSleepers()) continue;
      verdict.drop();
      this.cases.delete(key);
    }
    this.world.sweep();
  }
}
