// The last join: turns rows into what is stored.
import type { Behaviour, Connection, Pin, Request, UnmatchedCall } from '../../model/behaviour.ts';
import { compareText, distinct } from '../../model/collections.ts';
import { CONVENTIONAL, ENTRIES, PINS } from './findings.ts';
import type { EffectRow, Join } from './findings.ts';
import { mergeEntries } from './merged-entries.ts';

export function behaviourOf(
  found: Join,
  rows: readonly EffectRow[],
  connections: Connection[],
  requests: Request[],
  unmatched: UnmatchedCall[],
): Behaviour {
  const entries = mergeEntries(found.rows(ENTRIES));
  const effects = distinct(
    rows.map(({ call: _call, ...effect }) => effect),
    (effect) => JSON.stringify({ ...effect, rule: '' }),
  );
  const rules = [...entries, ...effects, ...connections].map(({ rule }) => rule.slice(0, rule.lastIndexOf('/')));
  return {
    entries,
    effects,
    connections,
    requests,
    conventional: [...new Set(found.rows(CONVENTIONAL))].toSorted(),
    pinned: mergePins(found.rows(PINS)),
    frameworks: [...new Set(rules)].toSorted(),
    modelledPackages: [...found.project.modelledPackages.keys()].toSorted(),
    unmatched,
  };
}

/** The first reason given stands, but a use outweighs a mention. */
function mergePins(pins: readonly Pin[]): Pin[] {
  const merged = new Map<string, Pin>();
  for (const pin of pins) {
    const known = merged.get(pin.symbol);
    if (!known || (pin.isUsed && !known.isUsed)) merged.set(pin.symbol, pin);
  }
  return [...merged.values()].sort((a, b) => compareText(a.symbol, b.symbol));
}
