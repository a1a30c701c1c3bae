// What is worked out for each file by itself, so that nothing has to go through the whole program after an edit.
import type { Unit } from '../core/program.ts';
import { Memo, reuseEqual } from '../replay/memo.ts';
import type { Reuse } from '../replay/memo.ts';

/** A file that is new has no `old`, and one that has gone no `fresh`. */
export interface Change<T> {
  old: T | undefined;
  fresh: T | undefined;
}

interface Kept<T> {
  memo: Memo<T>;
  result: T;
}

/** Its results are plain data, for code outside memos. Hand them on to memos through inputs. */
export class FileResults<T> {
  private readonly compute: (unit: Unit) => T;
  private readonly reuse: Reuse<T>;
  private readonly kept = new Map<Unit, Kept<T>>();
  private units: readonly Unit[] = [];

  constructor(compute: (unit: Unit) => T, reuse: Reuse<T> = reuseEqual) {
    this.compute = compute;
    this.reuse = reuse;
  }

  /** In the order of the last update. */
  get all(): T[] {
    return this.units.map((unit) => (this.kept.get(unit) as Kept<T>).result);
  }

  /** Computes again those whose reads are outdated. */
  update(units: readonly Unit[]): Change<T>[] {
    const changes: Change<T>[] = [];
    for (const unit of units) {
      const known = this.kept.get(unit);
      const memo = known?.memo ?? new Memo(() => this.compute(unit), { home: unit.task, reuse: this.reuse });
      const result = memo.value;
      if (known && known.result === result) continue;
      this.kept.set(unit, { memo, result });
      changes.push({ old: known?.result, fresh: result });
    }
    this.units = units;
    if (this.kept.size === units.length) return changes;
    const present = new Set(units);
    for (const [unit, { result }] of this.kept)
      if (!present.has(unit) && this.kept.delete(unit)) changes.push({ old: result, fresh: undefined });
    return changes;
  }
}
