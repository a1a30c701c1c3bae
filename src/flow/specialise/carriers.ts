// The functions that publish what their callers give them, such as `enqueue(job)`. Each caller sends its own job.
import { addTo, gather } from '../../model/collections.ts';
import { Load, OP, partsOfFact } from '../../model/fact-fields.ts';
import { levelOf, NONE, Op, slotOf } from '../../model/flow-facts.ts';
import type { CallFact, Fact, Var } from '../../model/flow-facts.ts';
import type { Frame } from '../core/frames.ts';
import type { Site } from '../core/sites.ts';
import type { Solver } from '../core/solver.ts';
import { Memo, MemoMap, Memos } from '../replay/memo.ts';
import { directCallersOf } from '../results/callers.ts';
import type { Messages } from './messages.ts';

/** How many calls above a publisher a job may be written. */
const MAX_DISTANCE = 3;

type Parameter = [frame: Frame, position: number];

export class Carriers {
  private readonly s: Solver;
  private readonly messages: Messages<Frame, Site>;
  private readonly found = new Memo(() => this.find());
  private readonly positions = new MemoMap(() => this.found.value.positions);
  private readonly sent = new Memos<Frame, Parameter[]>();
  private readonly given = new Memos<string, { callers: Frame[]; from: Parameter[] }>();

  constructor(s: Solver, messages: Messages<Frame, Site>) {
    this.s = s;
    this.messages = messages;
  }

  get callers(): ReadonlySet<Frame> {
    return this.found.value.callers;
  }

  /** Of the parameters that it publishes. */
  positionsOf(frame: Frame): readonly number[] | undefined {
    return this.positions.get(frame);
  }

  private find(): { positions: Map<Frame, number[]>; callers: Set<Frame> } {
    const [positions, callers] = [new Map<Frame, number[]>(), new Set<Frame>()];
    let reached = gather(this.messages.frames(), (frame) => this.sent.get(frame, () => this.sentBy(frame)));
    for (let distance = 0; distance < MAX_DISTANCE; distance++) {
      reached = gather(reached, ([frame, position]) => {
        if (positions.get(frame)?.includes(position)) return [];
        addTo(positions, frame, position);
        const given = this.given.get(`${frame.id} ${position}`, () => this.givenTo(frame, position));
        for (const caller of given.callers) callers.add(caller);
        return given.from;
      });
    }
    return { positions, callers };
  }

  private sentBy(frame: Frame): Parameter[] {
    const operands = gather(this.messages.sendersIn(frame), ({ sends }) => [sends?.key, sends?.payload]);
    return gather(operands, (operand) => (operand ? parametersIn(this.s, frame, operand[0], new Set()) : []));
  }

  private givenTo(frame: Frame, position: number): { callers: Frame[]; from: Parameter[] } {
    const sites = directCallersOf(frame);
    return {
      callers: sites.map((site) => site.frame),
      from: gather(sites, (site) => parametersIn(this.s, site.frame, site.fact.args[position] ?? NONE, new Set())),
    };
  }
}

/** Whether a call gives an object with the fields of its first argument, as an ORM's `build` does. */
export function copiesArgument(s: Solver, frame: Frame, { args: [first = NONE], result }: CallFact): boolean {
  const given = s.cell(frame, first)?.values ?? [];
  const made = given.length > 0 ? (s.cell(frame, result)?.values ?? []) : [];
  return made.some((value) => value.kind === 'object' && value.parents?.some((parent) => given.includes(parent)));
}

/** The parameters that `v` is made from. */
function parametersIn(s: Solver, frame: Frame, v: Var, seen: Set<Var>): Parameter[] {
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
