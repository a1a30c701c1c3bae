// The functions that publish what their callers give them, such as `enqueue(job)`. Each caller sends its own job.
import { gather } from '../../model/collections.ts';
import { Load, OP, partsOfFact } from '../../model/fact-fields.ts';
import { levelOf, NONE, Op, slotOf } from '../../model/flow-facts.ts';
import type { CallFact, Fact, Var } from '../../model/flow-facts.ts';
import type { Frame, Site } from '../core/frames.ts';
import type { Solver } from '../core/solver.ts';
import { directCallersOf } from '../results/callers.ts';
import type { Sender } from './messages.ts';

/** How many calls above a publisher a job may be written. */
const MAX_DISTANCE = 3;

export interface Carriers {
  /** The positions of the parameters that each one publishes. */
  positions: Map<Frame, Set<number>>;
  callers: Set<Frame>;
}

export function findCarriers(s: Solver, senders: readonly Sender<Frame, Site>[]): Carriers {
  const found: Carriers = { positions: new Map(), callers: new Set() };
  let reached = senders.flatMap(({ frame, sends }) =>
    [sends?.key, sends?.payload].flatMap((operand) => (operand ? parametersIn(s, frame, operand[0], new Set()) : [])),
  );
  for (let distance = 0; distance < MAX_DISTANCE; distance++) {
    reached = reached.flatMap(([frame, position]) => {
      const positions = found.positions.get(frame) ?? new Set();
      if (positions.has(position)) return [];
      found.positions.set(frame, positions.add(position));
      return directCallersOf(frame).flatMap((site) => {
        found.callers.add(site.frame);
        return parametersIn(s, site.frame, site.fact.args[position] ?? NONE, new Set());
      });
    });
  }
  return found;
}

/** Whether a call gives an object with the fields of its first argument, as an ORM's `build` does. */
export function copiesArgument(s: Solver, frame: Frame, { args: [first = NONE], result }: CallFact): boolean {
  const given = s.cell(frame, first)?.values ?? [];
  const made = s.cell(frame, result)?.values ?? [];
  return made.some((value) => value.kind === 'object' && value.parents?.some((parent) => given.includes(parent)));
}

/** The parameters that `v` is made from. */
function parametersIn(s: Solver, frame: Frame, v: Var, seen: Set<Var>): [Frame, number][] {
  if (v <= NONE || levelOf(v) === 0 || !frame.closure || seen.has(v)) return [];
  if (levelOf(v) < frame.fn.facts.level) return parametersIn(s, frame.closure.environment, v, seen);
  seen.add(v);
  const position = frame.fn.parameterAt(slotOf(v));
  if (position >= 0) return [[frame, position]];
  const { definitions } = frame.fn;
  const facts = [...definitions.sourcesOf(v), ...definitions.additionsTo(v)].filter((each) => each !== undefined);
  const inputs = gather(facts, (each) => {
    if (Array.isArray(each)) return inputsOf(each);
    return copiesArgument(s, frame, each) ? each.args.slice(0, 1) : [];
  });
  return gather(inputs, (input) => parametersIn(s, frame, input, seen));
}

function inputsOf(fact: Fact): Var[] {
  if (fact[OP] === Op.Load) return [fact[Load.object]];
  return fact[OP] === Op.Store ? [] : partsOfFact(fact);
}
