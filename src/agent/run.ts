// The six phases, in order. A question ends after the first.
import { AgentError, ChainMapError, throwIfCancelled } from '../model/errors.ts';
import type { AgentResult, Intent, Observation, Phase, Plan } from '../model/plans.ts';
import { loadSettings } from '../workspace/settings.ts';
import type { Host } from './host.ts';
import { observe } from './phases/observe.ts';
import { isQuestion, parseRequest, withPaths } from './request.ts';

const PHASE_MESSAGES: Record<Phase, string> = {
  observe: 'Reading the request',
  constrain: 'Checking the policies',
  plan: 'Working out the change',
  mutate: 'Writing the files',
  verify: 'Verifying the change',
  commit: 'Recording the change',
};

export async function runAgent(host: Host, query: string, goal: 'plan' | 'run'): Promise<AgentResult> {
  const { plan: given, model } = host.options;
  const intent: Intent =
    given === undefined ? withPaths(host.root, parseRequest(query, Boolean(model))) : { kind: 'given_plan' };
  const plan = given === undefined ? undefined : await onBehalfOf('plan', () => readGiven(given, query));
  const observation = await inPhase(host, 'observe', () => observe(host, intent, plan));
  return isQuestion(intent) ? { status: 'answered', observe: observation } : change(host, observation, plan, goal);
}

async function readGiven(given: Plan | string, query: string): Promise<Plan> {
  const { checkPlan, readPlanFile } = await import('./planning/plan-file.ts');
  const plan = typeof given === 'string' ? readPlanFile(given) : checkPlan(given);
  return query.trim() === '' ? plan : { ...plan, summary: query.trim() };
}

async function change(
  host: Host,
  observation: Observation,
  given: Plan | undefined,
  goal: 'plan' | 'run',
): Promise<AgentResult> {
  // A question needs none of these.
  const { constrain, plan, mutate, verify, commit } = await import('./phases/changing.ts');
  const settings = await loadSettings(host.root);
  const gates = constrain.selectGates(settings, host.options.policies);
  const draft = await onBehalfOf('plan', () => plan.draftPlan(host, observation, given));
  await inPhase(host, 'constrain', () => constrain.refuseEarly(host, gates, draft.plan));
  const planned = await inPhase(host, 'plan', () => plan.workOut(host, draft));
  const { edit, checked } = planned;
  if (edit.changes.length === 0) return { status: 'unchanged', observe: observation, plan: checked };
  await inPhase(host, 'constrain', () => constrain.checkResult(host, gates, draft.plan, edit));
  const result = { observe: observation, constrain: { policies: gates.map(({ name }) => name) }, plan: checked };
  if (goal === 'plan') return { status: 'planned', ...result };

  if (host.options.gitCommit) await onBehalfOf('commit', () => commit.requireCommittable(host.root, edit));
  const checks = await onBehalfOf('verify', () => verify.prepareChecks(host, settings, planned));
  const pending = await inPhase(host, 'mutate', () => mutate(host, checked.summary, edit));
  try {
    const verified = await inPhase(host, 'verify', () => verify.verifyOrRollBack(host, checks, pending));
    const committed = await inPhase(host, 'commit', () => commit.commit(host, pending, edit));
    return { status: 'applied', ...result, mutate: { files: pending.files }, verify: verified, commit: committed };
  } finally {
    await pending.rollback();
  }
}

async function inPhase<Result>(host: Host, phase: Phase, work: () => Result | Promise<Result>): Promise<Result> {
  const { signal, onProgress } = host.options;
  throwIfCancelled(signal);
  onProgress?.({ stage: phase, status: 'started', message: PHASE_MESSAGES[phase] });
  let result: Result;
  try {
    result = await onBehalfOf(phase, work);
  } catch (error) {
    onProgress?.({ stage: phase, status: 'failed', message: error instanceof Error ? error.message : String(error) });
    throw error;
  }
  onProgress?.({ stage: phase, status: 'completed', message: PHASE_MESSAGES[phase] });
  return result;
}

/** Names the phase in any failure. By itself it is for work that a phase needs done before its turn. */
async function onBehalfOf<Result>(phase: Phase, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ChainMapError) || error instanceof AgentError || error.code === 'cancelled') throw error;
    throw new AgentError(phase, error.code, error.message, { cause: error });
  }
}
