// Which errors can escape each function: its own, and those of its callees that it does not catch.
import { addTo, gather } from '../../model/collections.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { Mark } from '../core/frames.ts';
import type { Frame, Site, Target } from '../core/frames.ts';
import type { Solver } from '../core/solver.ts';
import { servesTests } from './calls.ts';
import { framesIn } from './contents.ts';

/** A longer list tells a reader nothing. A function's own errors come first, then the nearest callees'. */
const MAX_ERRORS = 12;
/** Errors are not carried through dispatch wider than this, where most targets never run. */
const MAX_TARGETS = 8;

export function collectThrows(s: Solver): Map<SymbolId, string[]> {
  const errors = new Map<Frame, Set<string>>();
  const queue: [Frame, string][] = [];
  const add = (frame: Frame, name: string): void => {
    const known = errors.get(frame) ?? new Set();
    if (known.has(name) || known.size === MAX_ERRORS) return;
    errors.set(frame, known.add(name));
    queue.push([frame, name]);
  };
  for (const frame of gather(s.program.units, framesIn)) for (const name of ownErrors(s, frame)) add(frame, name);
  const callers = exposedCallers(s);
  for (const [frame, name] of queue) for (const caller of callers.get(frame) ?? []) add(caller, name);

  const bySymbol = new Map<SymbolId, string[]>();
  for (const [frame, names] of errors) {
    if (!servesTests(frame))
      bySymbol.set(frame.fn.id, [...new Set([...(bySymbol.get(frame.fn.id) ?? []), ...names])].slice(0, MAX_ERRORS));
  }
  for (const names of bySymbol.values()) names.sort();
  return bySymbol;
}

function ownErrors(s: Solver, frame: Frame): string[] {
  const { throws } = frame.fn.facts;
  if (!throws) return [];
  return throws.flatMap(({ name, value }) => {
    if (name !== undefined) return name;
    const thrown = s.cell(frame, value)?.values ?? [];
    return thrown.flatMap((error) =>
      error.kind === 'object' && error.owner?.kind === 'class' ? error.owner.name : [],
    );
  });
}

function exposedCallers(s: Solver): Map<Frame, Frame[]> {
  const callers = new Map<Frame, Frame[]>();
  for (const frame of gather(s.program.units, framesIn)) {
    for (const site of frame.sites) {
      if (site.targets.length > MAX_TARGETS) continue;
      for (const target of site.targets) if (letsThrough(site, target)) addTo(callers, target.frame, frame);
    }
  }
  return callers;
}

function letsThrough(site: Site, { kind, via, frame }: Target): boolean {
  const { fact } = site;
  if (via === 'guess' || kind === 'render') return false;
  // `map` and `then` pass a callback's error on. Whether a library does is not known.
  if (kind === 'passed' && !site.is(Mark.Modelled)) return false;
  // A `try` does not catch the rejection of a promise that it does not await.
  return !fact.caught || (frame.fn.facts.async === true && kind === 'call' && !fact.awaited);
}
