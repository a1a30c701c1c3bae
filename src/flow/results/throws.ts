// What each frame throws itself, and whose errors it lets through. escaping-errors.ts follows them to the callers.
//
// `try`, `.catch(…)` and `.then(…, …)` catch, unless they throw the same error again. A `try` does not catch an async
// call that it does not await. Errors are not carried through guesses, sites with more than 8 targets, or callbacks
// that a library runs.
import type { SymbolId } from '../../model/symbols.ts';
import { Mark } from '../core/sites.ts';
import type { Frame } from '../core/frames.ts';
import type { Site, Target } from '../core/sites.ts';
import type { Unit } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import { servesTests } from './calls.ts';
import { framesIn } from './contents.ts';

/** Errors are not carried through dispatch wider than this, where most targets never run. */
const MAX_TARGETS = 8;
const NO_ERRORS: readonly string[] = [];

/** A frame from which an error may escape. */
export interface Thrower {
  id: number;
  /** Absent where its errors are not its function's, since it only serves tests. */
  symbol: SymbolId | undefined;
  own: readonly string[];
  callees: readonly number[];
}

export function collectThrowers(s: Solver, unit: Unit): Thrower[] {
  const throwers: Thrower[] = [];
  for (const frame of framesIn(unit)) {
    const [own, callees] = [ownErrors(s, frame), exposedCallees(frame)];
    if (own.length > 0 || callees.length > 0)
      throwers.push({ id: frame.id, symbol: servesTests(frame) ? undefined : frame.fn.id, own, callees });
  }
  return throwers;
}

function ownErrors(s: Solver, frame: Frame): readonly string[] {
  const { throws } = frame.fn.facts;
  if (!throws) return NO_ERRORS;
  return throws.flatMap(({ name, value }) => {
    if (name !== undefined) return name;
    const thrown = s.cell(frame, value)?.values ?? [];
    return thrown.flatMap((error) =>
      error.kind === 'object' && error.owner?.kind === 'class' ? error.owner.name : [],
    );
  });
}

function exposedCallees({ sites }: Frame): number[] {
  const callees: number[] = [];
  for (const site of sites) {
    if (site.targets.length > MAX_TARGETS) continue;
    for (const target of site.targets) if (letsThrough(site, target)) callees.push(target.frame.id);
  }
  return callees.length > 1 ? [...new Set(callees)] : callees.slice();
}

function letsThrough(site: Site, { kind, via, frame }: Target): boolean {
  const { fact } = site;
  if (via === 'guess' || kind === 'render') return false;
  // `map` and `then` pass a callback's error on. Whether a library does is not known.
  if (kind === 'passed' && !site.is(Mark.Modelled)) return false;
  // A `try` does not catch the rejection of a promise that it does not await.
  return !fact.caught || (frame.fn.facts.async === true && kind === 'call' && !fact.awaited);
}
