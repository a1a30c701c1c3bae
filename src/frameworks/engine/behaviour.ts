// The last join: turns rows into what is stored.
import type { FlowReader } from '../../flow/api.ts';
import type { Behaviour, Connection, Effect, Pin, Request, UnmatchedCall } from '../../model/behaviour.ts';
import { compareText, distinct, perObject } from '../../model/collections.ts';
import { CONVENTIONAL, ENTRIES, PINS } from './findings.ts';
import type { EffectRow, Join } from './findings.ts';
import { withoutIdleEffects } from './idle-frames.ts';
import { mergeEntries } from './merged-entries.ts';

const storedAs = perObject(({ call: _call, ...effect }: EffectRow) => ({
  effect,
  key: JSON.stringify({ ...effect, rule: '' }),
}));

export function behaviourOf(
  found: Join,
  flow: FlowReader,
  connections: Connection[],
  requests: Request[],
  unmatched: UnmatchedCall[],
): Behaviour {
  const entries = found.step(ENTRIES, () => mergeEntries(found.rows(ENTRIES)));
  const effects = found.step(mergeEffects, () => mergeEffects(withoutIdleEffects(found, flow)));
  const rules = new Set<string>();
  for (const rows of [entries, effects, connections]) for (const { rule } of rows) rules.add(rule);
  return {
    entries,
    effects,
    connections,
    requests,
    conventional: found.step(CONVENTIONAL, () => distinct(found.rows(CONVENTIONAL)).sort()),
    pinned: found.step(PINS, () => mergePins(found.rows(PINS))),
    frameworks: distinct([...rules].map((rule) => rule.slice(0, rule.lastIndexOf('/')))).sort(),
    modelledPackages: [...found.project.modelledPackages.keys()].toSorted(),
    unmatched,
  };
}

function mergeEffects(rows: readonly EffectRow[]): Effect[] {
  return distinct(rows.map(storedAs), ({ key }) => key).map(({ effect }) => effect);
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
