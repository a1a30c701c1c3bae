// The order in which the analysis runs. docs/analysis.md explains each step.
import { gather } from '../model/collections.ts';
import { levelOf, NONE } from '../model/flow-facts.ts';
import { installBuiltIns } from './built-ins/globals.ts';
import type { Program, Unit } from './core/program.ts';
import { boundsOf, OverBudget } from './core/propagation.ts';
import { Solver } from './core/solver.ts';
import type { Precision, Waiting } from './core/solver.ts';
import { guessByName, handToUnknown, useChecker } from './fallbacks/dispatch.ts';
import {
  adoptMethods,
  constructUnconstructed,
  inheritFromLibrary,
  openUncalled,
  supplyReceiver,
} from './fallbacks/outside.ts';
import { seed } from './fallbacks/seeds.ts';
import { openFrame } from './rules/constraints.ts';
import { isUnknownKey } from './rules/keys.ts';
import { callLibrary } from './rules/libraries.ts';
import { addModule } from './rules/modules.ts';

interface Attempt extends Precision {
  /** What the user is told when this attempt is the one that finished. */
  warning?: string;
}

const ATTEMPTS: Attempt[] = [
  {
    bounds: boundsOf({ objects: 24, callables: 63, strings: 16, libraries: 32, derived: 6 }),
    cloneDepth: 3,
    wrappersOnly: false,
    stepsPerFact: 60,
  },
  {
    bounds: boundsOf({ objects: 8, callables: 16, strings: 8, libraries: 8, derived: 4 }),
    cloneDepth: 1,
    wrappersOnly: true,
    stepsPerFact: 40,
    warning:
      'Value flow was too large to follow in full, so only direct wrappers are told apart. Some paths may be false.',
  },
  {
    bounds: boundsOf({ objects: 4, callables: 8, strings: 4, libraries: 4, derived: 2 }),
    cloneDepth: 0,
    wrappersOnly: true,
    // With no clones and small bounds, the work is linear in the facts.
    stepsPerFact: Infinity,
    warning:
      'Value flow was too large to follow in full, so wrappers are not told apart. Some paths may be false, and some calls missing.',
  },
];

/** Applications take up to about 15 steps a fact. Libraries built from combinators take several times that. */
const USUAL_STEPS_PER_FACT = 18;
const FREE_STEPS = 300_000;
/** However large the program. Most steps leave something in memory. */
const MAX_USUAL_STEPS = 7_000_000;
const NARROW_BOUNDS = boundsOf({ objects: 8, callables: 10, strings: 8, libraries: 8, derived: 4 });

const OUT_OF_CLONES =
  'This code is so large, or passes functions around so much, that some wrappers share one analysis. Some paths may be false.';

export interface Solution {
  solver: Solver;
  warnings: string[];
}

/** Solves as precisely as the budget allows. `prepare` sees each new solver before it runs. */
export function solve<Prepared>(
  program: Program,
  prepare: (solver: Solver) => Prepared,
): Solution & { prepared: Prepared } {
  for (const attempt of ATTEMPTS) {
    const solver = new Solver(program, attempt, callLibrary);
    installBuiltIns(solver);
    const prepared = prepare(solver);
    try {
      solveProductionThenTests(solver);
      const warning = attempt.warning ?? (solver.ranOutOfClones || solver.narrowed ? OUT_OF_CLONES : undefined);
      return { solver, prepared, warnings: warning ? [warning] : [] };
    } catch (error) {
      // A chain of values long enough to exhaust the stack is over budget too.
      const tooLarge = error instanceof OverBudget || error instanceof RangeError;
      if (!tooLarge || attempt === ATTEMPTS.at(-1)) throw error;
    }
  }
  throw new Error('The last attempt has no budget, so it cannot run out.');
}

function solveProductionThenTests(s: Solver): void {
  const units = [...s.program.units.values()];
  solveUnits(
    s,
    units.filter((unit) => !unit.isTest),
  );
  s.net.freeze();
  s.inTests = true;
  solveUnits(
    s,
    units.filter((unit) => unit.isTest),
  );
}

function solveUnits(s: Solver, units: Unit[]): void {
  // Imports, classes and prototypes are laid out before any function runs, so that cloning sees the whole hierarchy.
  const postponed: (() => void)[] = [];
  s.postponed = postponed;
  for (const unit of units) addModule(s, unit);
  do settle(s);
  while (drain(s, 'inherited', inheritFromLibrary));
  s.postponed = undefined;
  countConstructions(s, units);
  for (const work of postponed) work();
  do settle(s);
  while (fallBack(s));
}

/** Opens frames and moves values until neither is left to do. */
function settle(s: Solver): void {
  do {
    while (s.unopened.length > 0) {
      const frames = s.unopened;
      s.unopened = [];
      for (const frame of frames) openFrame(s, frame);
    }
    narrowIfCostly(s);
  } while (s.net.propagate() || s.unopened.length > 0 || s.net.propagateHubs());
}

/** Far cheaper than starting again, and what has been found so far is mostly the direct calls. */
function narrowIfCostly(s: Solver): void {
  const usual = Math.min(FREE_STEPS + USUAL_STEPS_PER_FACT * s.program.size, MAX_USUAL_STEPS);
  if (s.narrowed || s.net.steps < usual) return;
  s.narrowed = true;
  s.net.narrow(NARROW_BOUNDS);
}

/** Takes the first step that has work, from the surest to the least sure. Returns false when none has. */
function fallBack(s: Solver): boolean {
  return (
    // 1. What nothing uses is used from outside.
    drain(s, 'closures', openUncalled) ||
    drain(s, 'classes', constructUnconstructed) ||
    drain(s, 'members', adoptMethods) ||
    drain(s, 'receivers', supplyReceiver) ||
    // 2. Injection.
    drain(s, 'injected', seed) ||
    // 3. Members of a library's base class.
    drain(s, 'inherited', inheritFromLibrary) ||
    // 4. Unknown keys.
    drain(s, 'keys', (_, { key, whenUnknown }) => (isUnknownKey(key) ? whenUnknown() : undefined)) ||
    // 5. Declared types.
    drain(s, 'parameters', seed) ||
    drain(s, 'variables', seed) ||
    // 6. The checker's targets.
    drain(s, 'hinted', useChecker) ||
    // 7. Guesses.
    drain(s, 'named', guessByName) ||
    // 8. Callbacks of unknown callees.
    drain(s, 'unknown', handToUnknown) ||
    // 9. Holes in strings.
    drain(s, 'texts', (_, fillHoles) => fillHoles())
  );
}

function drain<K extends keyof Waiting>(
  s: Solver,
  list: K,
  handle: (s: Solver, item: Waiting[K][number]) => void,
): boolean {
  const items = s.waiting[list].splice(0);
  for (const item of items) handle(s, item);
  return items.length > 0;
}

function countConstructions(s: Solver, units: Unit[]): void {
  for (const unit of units) {
    const module = s.modules.get(unit.path);
    for (const { kind, callee, args } of gather(unit.functions, (fn) => fn.facts.calls)) {
      if (!module || kind !== 'new' || args.length === 0 || callee <= NONE || levelOf(callee) > 0) continue;
      for (const value of s.cell(module.frame, callee)?.values ?? []) if (value.kind === 'class') value.constructions++;
    }
  }
}
