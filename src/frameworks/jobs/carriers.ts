// The functions that publish what their callers give them, such as `enqueue(job)`. Each caller sends its own job.
import { addTo } from '../../model/collections.ts';
import { levelOf, NONE, Op, slotOf } from '../../model/flow-facts.ts';
import type { Fact, Var } from '../../model/flow-facts.ts';
import type { Frame, Site } from '../../flow/core/frames.ts';
import type { Solver } from '../../flow/core/solver.ts';
import type { Publisher } from '../families/channels/channels.ts';
import { copiesArgument, definitionsOf } from './definitions.ts';

/** How many calls above a publisher a job may be written. */
const MAX_DISTANCE = 3;

export interface Carriers {
  /** The positions of the parameters that each one publishes. */
  positions: Map<Frame, Set<number>>;
  callers: Set<Frame>;
}

export function findCarriers(s: Solver, publishers: Publisher[]): Carriers {
  const found: Carriers = { positions: new Map(), callers: new Set() };
  let reached = publishers.flatMap(({ frame, sends }) =>
    [sends?.key, sends?.payload].flatMap((operand) => (operand ? parametersIn(s, frame, operand[0], new Set()) : [])),
  );
  const callsOf = reached.length > 0 ? callsByTarget(s) : undefined;
  for (let distance = 0; distance < MAX_DISTANCE; distance++) {
    reached = reached.flatMap(([frame, position]) => {
      const positions = found.positions.get(frame) ?? new Set();
      if (positions.has(position)) return [];
      found.positions.set(frame, positions.add(position));
      return (callsOf?.get(frame) ?? []).flatMap((site) => {
        found.callers.add(site.frame);
        return parametersIn(s, site.frame, site.fact.args[position] ?? NONE, new Set());
      });
    });
  }
  return found;
}

export function callsByTarget(s: Solver): Map<Frame, Site[]> {
  const calls = new Map<Frame, Site[]>();
  for (const { sites, forTests } of s.frames) {
    for (const site of forTests ? [] : sites) {
      for (const { frame, args } of site.targets) if (args === site.args) addTo(calls, frame, site);
    }
  }
  return calls;
}

/** The parameters that `v` is made from. */
function parametersIn(s: Solver, frame: Frame, v: Var, seen: Set<Var>): [Frame, number][] {
  if (v <= NONE || levelOf(v) === 0 || !frame.closure || seen.has(v)) return [];
  if (levelOf(v) < frame.fn.facts.level) return parametersIn(s, frame.closure.environment, v, seen);
  seen.add(v);
  const position = frame.fn.parameterAt(slotOf(v));
  if (position >= 0) return [[frame, position]];
  const { sources, additions } = definitionsOf(frame.fn);
  const facts = [...(sources.get(v) ?? []), ...(additions.get(v) ?? [])].filter((each) => each !== undefined);
  const inputs = facts.flatMap((each) => {
    if (Array.isArray(each)) return inputsOf(each);
    return copiesArgument(s, frame, each) ? each.args.slice(0, 1) : [];
  });
  return inputs.flatMap((input) => parametersIn(s, frame, input, seen));
}

function inputsOf(fact: Fact): Var[] {
  if (fact[0] === Op.Copy || fact[0] === Op.Load || fact[0] === Op.Spread) return [fact[2]];
  if (fact[0] === Op.Array || fact[0] === Op.Concat) return fact[2];
  if (fact[0] === Op.Define) return [fact[3]];
  return fact[0] === Op.Object ? fact[3] : [];
}
