// The objects that a task made in its last run. Sleeping tasks refer to them, so a replay uses them again where it can.
import { addTo, cached } from '../../model/collections.ts';
import { isEqual } from './reading.ts';
import type { Tracked } from './tracked.ts';

export class Spares {
  private readonly byParent = new Map<unknown, Map<unknown, Tracked[]>>();

  /** `made` holds a parent, a label and an object for each, in the order of making. */
  constructor(made: unknown[]) {
    for (let index = made.length - 3; index >= 0; index -= 3) {
      const byLabel = cached(this.byParent, made[index], () => new Map());
      addTo(byLabel, made[index + 1], made[index + 2] as Tracked);
    }
  }

  /** The earliest that is left of those made like `fresh`. */
  take<T extends Tracked>(parent: unknown, label: unknown, fresh: T): T | undefined {
    const spares = this.byParent.get(parent)?.get(label) ?? [];
    const { identity, constructor } = fresh;
    const index = spares.findLastIndex((it) => it.constructor === constructor && isEqual(it.identity, identity));
    return index < 0 ? undefined : (spares.splice(index, 1)[0] as T);
  }
}
