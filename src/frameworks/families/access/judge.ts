// Follows a request without credentials through a route's steps and its handler. Each route is a task of its own.
//
// All paths are run at once, as sets (conditions.ts). Facts have no order, so this reads a file's ordered code
// (model/ordered-code.ts), which is made when a request first enters the file, and kept in the index until the file is
// read again. Each verdict is a memo (verdicts.ts), and so is whatever evaluations share (world.ts).
import type { Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import { altered } from './altered.ts';
import { ALWAYS, NEVER, TooMuch } from './conditions.ts';
import type { When } from './conditions.ts';
import { Coverage } from './coverage.ts';
import { DECLARED } from './declared.ts';
import { Endings } from './endings.ts';
import { evaluate } from './expressions.ts';
import { invoke } from './functions.ts';
import { Machine } from './machine.ts';
import type { Invocation, Parts } from './machine.ts';
import { awaited } from './promises.ts';
import { Registrations } from './registration.ts';
import { keepError, takeError } from './pending-error.ts';
import { registeredValue } from './registered.ts';
import { PASSES, perform } from './rows.ts';
import type { Protocol } from './rules.ts';
import { shapeWith } from './shapes.ts';
import { execute } from './statements.ts';
import { Statics } from './statics.ts';
import { NO_REQUEST } from './task.ts';
import type { AskJoin, Task, TaskStep, Verdict } from './task.ts';
import { NOTHING, unknown } from './values.ts';
import type { Val } from './values.ts';
import type { World } from './world.ts';
import { settle } from './results.ts';

const PARTS: Parts = {
  evaluate,
  execute,
  invoke,
  shape: shapeWith(perform),
  statics: (m) => new Statics(m),
  endings: (m) => new Endings(m),
  coverage: (m) => new Coverage(m),
};
/** For a step that is only declared. */
const BARE: Protocol = { params: [], passes: 'always' };

export function judge(world: World, task: Task, askJoin: AskJoin): Verdict {
  const m = new Machine(world, task, askJoin, PARTS);
  const steps = [...task.steps.filter((it) => !it.isForErrors), task.handler];
  /** The paths that get to each step. */
  const reached: When[] = [];
  const registrations = new Registrations(m);
  let bound: string | undefined;
  try {
    for (const step of [...task.steps, task.handler]) {
      if (step.isForErrors) recover(m, step, registrations);
      else reached.push(m.paths);
      const { looked } = m;
      if (m.paths !== NEVER && !step.isAfter && !step.isForErrors) runStep(m, step, registrations.whenRegistered(step));
      if (step.isExtra) m.looked = looked;
    }
  } catch (error) {
    if (!isBound(error)) throw error;
    bound = 'there are too many ways through this code to follow';
  }
  m.sets.finish();
  while (reached.at(-1) === NEVER) reached.pop();
  const { authentication, evidence } = m.endings.verdict(bound);
  const surelyEntered = reached.findLastIndex((paths) => m.sets.forSomeInput(paths) === ALWAYS) + 1;
  if (bound !== undefined)
    return {
      authentication,
      access: { evidence, entered: steps.length, surelyEntered, followed: [], closed: [], unsure: [] },
    };
  const starts = steps.slice(0, reached.length).flatMap(({ clones }) => clones);
  const lines = m.coverage.lines(starts, authentication !== 'required');
  return { authentication, access: { evidence, entered: reached.length, surelyEntered, ...lines } };
}

/** Undefined if it is too involved to follow. */
export function beforeRequests<T>(world: World, work: (m: Machine) => T): T | undefined {
  try {
    return work(new Machine(world, NO_REQUEST, (question) => question(), PARTS));
  } catch (error) {
    if (isBound(error)) return undefined;
    throw error;
  }
}

function isBound(error: unknown): boolean {
  return error instanceof TooMuch || error instanceof RangeError;
}

/** An error handler that passes a request on has let it in. */
function recover(m: Machine, step: TaskStep, registrations: Registrations): void {
  const { paths } = m;
  [m.paths, m.isCatching] = [takeError(m), true];
  if (m.paths !== NEVER)
    runStep(m, { ...step, runs: { ...step.runs, protocol: 'error' } }, registrations.whenRegistered(step));
  [m.paths, m.isCatching] = [m.sets.or(m.paths, paths), false];
}

/** Leaves the paths on which the step passes the request on. */
function runStep(m: Machine, step: TaskStep, isThere: When): void {
  if (isThere === NEVER) return;
  const { endings, sets } = m;
  [m.step, m.cause, m.exits] = [step, undefined, []];
  [endings.passed, endings.sent, endings.status] = [NEVER, NEVER, NOTHING];
  const values = step.runs.values.map((id) => m.find(id)).filter((it): it is Value => it !== undefined && 'kind' in it);
  const maker = values.map(makerOf).find(Boolean)?.site;
  m.at = maker ? { file: maker.frame.fn.unit.path, line: maker.fact.line } : { file: m.task.file, line: m.task.line };
  const misses = step.mayRun ? m.doubt(`${step.name} may or may not run for this route`) : NEVER;
  const skipped = sets.without(m.paths, sets.without(isThere, misses));
  m.paths = sets.without(m.paths, skipped);
  const protocol = protocolOf(m, step);
  const [, thrown] = m.catching(() => {
    const result = awaited(m, callStep(m, step, values, protocol));
    m.paths = sets.without(m.paths, sets.or(endings.sent, endings.passed));
    const own = (step.runs.says ? undefined : protocol) ?? BARE;
    settle(m, result, { ...own, passes: step.runs.passes ?? own.passes });
  });
  for (const each of thrown) {
    m.paths = sets.without(each.when, endings.sent);
    keepError(m, each.value, each.cause);
    endings.uncaught(each);
  }
  // What a library would have run for a client with credentials.
  const isRefused = endings.passed === NEVER && !endings.hasPassed;
  for (const frame of isRefused ? step.clones.flatMap((id) => m.flow.frame(id) ?? []) : [])
    if (!m.coverage.hasEntered(frame.fn)) m.coverage.stopShortOf(frame.fn);
  m.paths = sets.or(endings.passed, skipped);
}

function protocolOf(m: Machine, { runs }: TaskStep): Protocol | undefined {
  const [name, library = runs.library ?? m.task.library] = runs.protocol?.split(':').toReversed() ?? [];
  const steps = m.world.rules.get(library)?.steps;
  m.library = library;
  return name === undefined ? ((m.endings.isInHandler ? steps?.handler : undefined) ?? steps?.default) : steps?.[name];
}

function callStep(m: Machine, { name, runs }: TaskStep, values: Value[], protocol: Protocol | undefined): Val {
  const call: Invocation = { m, args: [], text: '', library: m.library, isStep: true };
  if (runs.says) return perform(DECLARED[runs.says], altered(call, { text: name }), () => NOTHING);
  if (protocol?.isInert) return NOTHING;
  const isOwn = values.some((it) => m.flow.closures(it).length > 0);
  if (!protocol && isOwn) {
    m.endings.mayRefuse(`no rule says how ${m.library} runs ${name}`);
    return PASSES;
  }
  const args = (runs.params ?? protocol?.params ?? []).map((shape) => m.shape(shape, call));
  const self = runs.self === undefined ? undefined : m.find(runs.self);
  const instance = self && 'kind' in self ? (self.kind === 'class' ? m.flow.instances(self).slice(0, 1) : [self]) : [];
  const callee =
    values.length > 0 ? (registeredValue(m, runs, values) ?? m.statics.valueOf(values, name)) : unknown('unseen', name);
  const receiver = instance.length > 0 ? m.statics.valueOf(instance, 'this') : undefined;
  const given = altered(call, { args, receiver, text: name });
  return protocol?.run ? protocol.run(given, callee) : m.invoke(callee, given);
}
