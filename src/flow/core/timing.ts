// The order in which the analysis runs. docs/analysis.md lists the fallbacks.
import type { Time } from '../replay/clock.ts';

/**
 * What work can wait for. Much of it acts on what was *not* found, so it waits until nothing else flows. The last in
 * this list is done first, and so the surest fallbacks come before the guesses.
 */
export enum Wait {
  Phase,
  /** Holes in strings. */
  Texts,
  /** Callbacks of unknown callees. */
  Unknown,
  /** Guesses by name. */
  Named,
  /** The checker's targets. */
  Hinted,
  /** Declared types. */
  Variables,
  Parameters,
  /** Unknown keys. */
  Keys,
  /** Members of a library's base class. */
  Inherited,
  Injected,
  /** What nothing uses is used from outside. */
  Receivers,
  Members,
  Classes,
  Closures,
  Hubs,
  /** Messages between tasks. */
  Step,
}

/** Production code goes through these, and then the tests do. */
export enum Phase {
  /** Rules say what they expect of each file. */
  Declare,
  /** Imports, classes and prototypes are laid out before any function runs, so that cloning sees the whole hierarchy. */
  LayOut,
  /** The places that construct each class are counted. */
  Count,
  Run,
}

const PHASES = Phase.Run + 1;

export function phaseOf({ counters }: Time): Phase {
  return (counters[Wait.Phase] ?? 0) % PHASES;
}

export function isInTests({ counters }: Time): boolean {
  return (counters[Wait.Phase] ?? 0) >= PHASES;
}

/** The start of a phase, from a time that is no later. */
export function startOf(phase: Phase, inTests: boolean, from: Time): Time {
  let time = from;
  while (phaseOf(time) !== phase || isInTests(time) !== inTests) time = time.next(Wait.Phase);
  return time;
}

/** When work that starts to wait at `time` is done. Laying out needs no fallback but a library's base class. */
export function timeFor(wait: Wait, time: Time): Time {
  return (wait === Wait.Inherited ? time : startOf(Phase.Run, isInTests(time), time)).next(wait);
}
