// What one site runs in one run of its frame, and what it gives to each callee.
import { NONE } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import type { Frame } from '../core/frames.ts';
import type { Site, Target } from '../core/sites.ts';
import type { Closure } from '../core/values.ts';
import type { Fn } from '../core/program.ts';
import { usesOf } from '../core/traits.ts';
import { fieldCell } from '../results/objects.ts';
import { sharedInstanceOf } from '../rules/instances.ts';
import { member } from './certainty.ts';
import type { Certainty, Runnable } from './certainty.ts';
import type { Run } from './runs.ts';
import type { Scope } from './scope.ts';

/** How many arguments are read out of a spread. */
const MAX_SPREAD = 3;

export interface Selected {
  target: Target;
  self?: Certainty | undefined;
}

/** The site's targets, narrowed to those that the run selects; undefined if it selects nothing in particular. */
export function selectTargets(scope: Scope, site: Site): Selected[] | undefined {
  const { callee, receiver, name, key = NONE } = site.fact;
  const subject =
    scope.derived(callee === NONE ? receiver : callee) ?? (key === NONE ? undefined : scope.lookUp(receiver, key));
  const isMethod = callee === NONE && name !== undefined && !isIndirect(site);
  if (subject?.kind !== 'code') return undefined;
  const selected: Selected[] = site.targets.filter(({ kind }) => kind === 'passed').map((target) => ({ target }));
  for (const runnable of subject.values) {
    const closures = isMethod ? methodsOf(runnable, name) : calledAs(runnable);
    if (!closures) return undefined;
    const self: Certainty | undefined = isMethod ? { kind: 'code', values: [runnable] } : undefined;
    for (const closure of closures)
      selected.push(...targetsOf(site, closure, runnable).map((target) => ({ target, self })));
  }
  return selected;
}

function isIndirect({ fact }: Site): boolean {
  return fact.name === 'call' || fact.name === 'apply';
}

/** Undefined if it may be anything other than a plain function. */
function methodsOf(runnable: Runnable, name: string): Closure[] | undefined {
  const values = fieldCell(runnable, name)?.values ?? [];
  const closures = values.filter((value) => value.kind === 'closure');
  return closures.length === values.length && (values.length > 0 || runnable.kind !== 'closure') ? closures : undefined;
}

function calledAs(runnable: Runnable): Closure[] | undefined {
  if (runnable.kind === 'object') return [];
  return [runnable.kind === 'class' ? runnable.construct : runnable];
}

/** A table with more entries than the solver keeps has callees that are not among the site's targets. */
function targetsOf(site: Site, closure: Closure, runnable: Runnable): Target[] {
  const receiver = runnable.kind === 'class' && closure === runnable.construct ? sharedInstanceOf(runnable) : runnable;
  const own = closure.frameOn(receiver);
  const found = site.targets.filter(
    ({ frame, kind }) => kind !== 'passed' && (own ? frame === own : frame.closure === closure),
  );
  const frame = own ?? closure.frame;
  return found.length > 0 || !frame ? found : [{ frame, kind: 'call', via: 'dispatch', args: site.args }];
}

/** What `target` is given, by position. `positions` are those worth giving even if the run says nothing about them. */
export function argumentsFor(
  scope: Scope,
  site: Site,
  target: Target,
  positions: readonly number[] | undefined,
): (Certainty | undefined)[] {
  const { args, spreadAt = args.length, name } = site.fact;
  const isDirect = target.args === site.args;
  if (target.kind === 'passed' || (!isDirect && !isIndirect(site))) return [];
  const read = (v: Var, i: number): Certainty | undefined =>
    isDirect && positions?.includes(i) ? scope.known(v) : scope.derived(v);
  const written =
    spreadAt === args.length
      ? args.map(read)
      : [...args.slice(0, spreadAt).map(read), ...elementsOf(scope.derived(args[spreadAt] ?? NONE))];
  if (isDirect) return written;
  return name === 'call' ? written.slice(1) : elementsOf(written[1]);
}

function elementsOf(list: Certainty | undefined): (Certainty | undefined)[] {
  return list ? Array.from({ length: MAX_SPREAD }, (_, index) => member(list, String(index))) : [];
}

/** The run that a nested function takes its captured variables from. */
export function enclosingRun(run: Run | undefined, frame: Frame): Run | undefined {
  if (!run) return undefined;
  if (run.frame === frame.closure?.environment) return run.isOwn ? undefined : run;
  return enclosingRun(run.given.outer, frame) ?? enclosingRun(run.given.lender, frame);
}

/** `run`, where it hands a callback to a function of the project that runs it, as a tracer's `activate` does. */
export function lendingRun(run: Run, { fact }: Site, { kind, frame }: Target): Run | undefined {
  return !run.isOwn && fact.passesFunction === true && kind !== 'passed' && callsParameter(frame.fn) ? run : undefined;
}

function callsParameter(fn: Fn): boolean {
  return (fn.traits.isSmall ? fn.traits : usesOf(fn)).called !== 0;
}
