// How much one task may do. No budget is shared, so what one file spends changes nothing about another.
import type { Frame } from './frames.ts';
import type { Fn } from './program.ts';
import type { Bounds } from './propagation.ts';

interface Precision {
  bounds: Bounds;
  /** The next precision takes over after this many steps for each fact in the task's frames. */
  stepsPerFact: number;
}

const boundsOf = (most: Record<'objects' | 'callables' | 'strings' | 'libraries' | 'derived', number>): Bounds => [
  most.objects,
  most.callables,
  most.strings,
  most.libraries,
  most.derived,
];

/** Most files take a few steps a fact. Libraries built from combinators take dozens. */
const PRECISIONS: Precision[] = [
  {
    bounds: boundsOf({ objects: 24, callables: 63, strings: 16, libraries: 32, derived: 6 }),
    stepsPerFact: 10,
  },
  {
    bounds: boundsOf({ objects: 8, callables: 10, strings: 8, libraries: 8, derived: 4 }),
    stepsPerFact: 60,
  },
  // With bounds this small, the work is linear in the facts.
  {
    bounds: boundsOf({ objects: 4, callables: 8, strings: 4, libraries: 4, derived: 2 }),
    stepsPerFact: Infinity,
  },
];

export const WIDEST_BOUNDS = (PRECISIONS[0] as Precision).bounds;

/** A test's own values cannot flow into production code, so its clones tell far less. */
const CLONED_PER_FACT_IN_TESTS = 0.25;
/** Clones made from clones are the first to go as the budget runs low, since they multiply. */
const SHARE_FOR_NESTED = 0.6;
/** A function is cloned no more once its clones have this many targets each, beyond an allowance for them all. */
const USUAL_TARGETS = 6;
const FREE_TARGETS = 12;

/** What each task of a program gets. */
export interface Grant {
  /** Its clones may add up to this many facts, and `clonedPerFact` more for each of its file's. */
  allowance: number;
  clonedPerFact: number;
  /** The place in `PRECISIONS` that it starts at. */
  precision: number;
}

// There are few, since every task is replayed when a program gets another.
const SMALL: Grant = { allowance: 4096, clonedPerFact: 4, precision: 0 };
const USUAL: Grant = { allowance: 512, clonedPerFact: 4, precision: 0 };
/** Clones mostly keep handlers' outcomes apart. Without a framework there are none, and combinators would spend all. */
const PLAIN: Grant = { allowance: 32, clonedPerFact: 3, precision: 0 };
/** So that it fits in memory. */
const HUGE: Grant = { allowance: 32, clonedPerFact: 0.5, precision: 1 };
const MAX_SMALL_FILES = 32;
const MAX_USUAL_FACTS = 600_000;

/** For a program with this many files and facts outside tests. */
export function grantFor(files: number, facts: number, usesLibraries: boolean): Grant {
  if (facts > MAX_USUAL_FACTS) return HUGE;
  if (files <= MAX_SMALL_FILES) return SMALL;
  return usesLibraries ? USUAL : PLAIN;
}

/** For the tasks that belong to no file. */
export const UNLIMITED: Grant = { allowance: Infinity, clonedPerFact: 0, precision: 0 };

export class Budget {
  /** Something was left out or merged to stay within it. */
  isExceeded: boolean;
  private level: number;
  private readonly firstLevel: number;
  /** Those of the frames that have been opened in the task. It starts at its allowance and its file's. */
  facts: number;
  private readonly clonable: number;
  private clonedFacts = 0;
  /** For each function: the clones asked for, and the targets that they and the frames nested in them have found. */
  private readonly clones = new Map<Fn, { count: number; targets: number }>();
  private readonly paid = new Set<Frame>();

  /** `size` is the number of the file's facts. */
  constructor(size: number, isTest: boolean, { allowance, clonedPerFact, precision }: Grant) {
    this.clonable = allowance + size * (isTest ? CLONED_PER_FACT_IN_TESTS : clonedPerFact);
    this.facts = allowance + size;
    this.level = this.firstLevel = precision;
    this.isExceeded = precision > 0;
  }

  get bounds(): Bounds {
    return (PRECISIONS[this.level] as Precision).bounds;
  }

  /** Narrowing is far cheaper than starting again, and what has been found so far is mostly the direct calls. */
  boundsAfter(steps: number): Bounds {
    const limitOf = (it: Precision): number => it.stepsPerFact * this.facts;
    this.level = PRECISIONS.findIndex((precision, level) => level >= this.level && steps <= limitOf(precision));
    this.isExceeded ||= this.level > 0;
    return this.bounds;
  }

  canClone(fn: Fn, from: Frame): boolean {
    // Top-level code runs once, so its clones cannot multiply.
    if (!from.closure) return true;
    if (this.level > this.firstLevel) return false;
    const clones = this.clones.get(fn);
    // Clones that each call nearly everything tell nothing apart.
    if (clones && clones.targets > FREE_TARGETS + clones.count * USUAL_TARGETS) return false;
    const spent = this.clonedFacts / this.clonable;
    if (spent >= 1) this.isExceeded = true;
    return spent < (from.cloned ? SHARE_FOR_NESTED : 1);
  }

  hasPaidFor(frame: Frame): boolean {
    return this.paid.has(frame);
  }

  /** The task that asks for a clone pays for it, whichever task it runs in. */
  payFor(frame: Frame): void {
    if (this.paid.size === this.paid.add(frame).size) return;
    this.clonedFacts += frame.fn.traits.weight;
    this.clonesOf(frame.fn).count++;
  }

  noteTarget(from: Frame): void {
    this.clonesOf((from.context ?? from).fn).targets++;
  }

  private clonesOf(fn: Fn): { count: number; targets: number } {
    let clones = this.clones.get(fn);
    if (!clones) this.clones.set(fn, (clones = { count: 0, targets: 0 }));
    return clones;
  }
}
