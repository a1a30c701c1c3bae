// One registration may be on several routers, as `app.use(api)` is in `function mount(app = express())`.
import type { PlacedUse, Placement } from './tree.ts';

/** Its `extra` uses are those that another placement, for which it stands too, does not have. */
export interface Folded extends Placement {
  extra?: Set<PlacedUse['step']>;
}

/** Two placements that differ only in that one has more middleware are judged as one. */
export function foldPlacements(placements: Placement[]): Folded[] {
  const folded: Folded[] = [];
  for (const placement of placements) {
    const last = folded.at(-1);
    const both = last && !last.extra ? (fold(last, placement) ?? fold(placement, last)) : undefined;
    if (both) folded[folded.length - 1] = both;
    else folded.push(placement);
  }
  return folded;
}

function fold(short: Placement, long: Placement): Folded | undefined {
  if (short.path !== long.path || short.below !== long.below) return undefined;
  if (String(short.servedAt) !== String(long.servedAt)) return undefined;
  const [shared, extra] = [new Set<PlacedUse['step']>(), new Set<PlacedUse['step']>()];
  let next = 0;
  for (const use of long.uses) {
    const isShared = isSame(short.uses[next], use);
    (isShared ? shared : extra).add(use.step);
    if (isShared) next++;
  }
  return next === short.uses.length && ![...extra].some((it) => shared.has(it)) ? { ...long, extra } : undefined;
}

function isSame(a: PlacedUse | undefined, b: PlacedUse): boolean {
  if (a?.isSure !== b.isSure || a.below !== b.below || a.isLifted !== b.isLifted) return false;
  return a.step === b.step || JSON.stringify(a.step) === JSON.stringify(b.step);
}
