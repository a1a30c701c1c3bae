// Has a model plan a free-form request. Its plan passes the same gates as any other.
import { ModelClient } from '../../annotate/model-client.ts';
import { hashOfFile } from '../../edit/preview.ts';
import { matchSymbols } from '../../graph/lookup.ts';
import { AnnotationError, ChainMapError } from '../../model/errors.ts';
import type { Plan } from '../../model/plans.ts';
import type { Store } from '../../store/store.ts';
import type { Host } from '../host.ts';
import { ANSWER_SCHEMA, describeTask, INSTRUCTIONS } from './model-prompt.ts';
import { checkPlan } from './plan-file.ts';
import { confined, prepareSteps } from './steps.ts';

const ATTEMPTS = 3;
const MAX_TOKENS = 16_000;
const TIMEOUT_MS = 180_000;
/** Mistakes in a plan, which a model may mend. It is never told of a policy's objection, which it could declare away. */
const MENDABLE = new Set([
  'invalid_argument',
  'unknown_symbol',
  'ambiguous_symbol',
  'edit_conflict',
  'verification_failed',
]);

export async function planWithModel(host: Host, task: string): Promise<Plan> {
  const { model, signal, onProgress } = host.options;
  const client = new ModelClient(typeof model === 'object' ? model : {});
  const material = await host.read((store) => describeTask(store, host, task));
  let feedback = '';
  for (let attempt = 1; ; attempt++) {
    onProgress?.({ stage: 'plan', status: 'progress', message: `Asking ${client.model}` });
    const question = { instructions: INSTRUCTIONS, text: material + feedback, schema: ANSWER_SCHEMA };
    const answer = await client.ask({ ...question, maxTokens: MAX_TOKENS, timeoutMs: TIMEOUT_MS, signal });
    const { plan, fault } = await host.read((store) => tryOut(store, host, answer));
    if (plan?.steps.length === 0)
      throw new AnnotationError('api', `The model made no plan: ${plan.summary ?? 'it gave no reason.'}`);
    // The last plan goes on even with its fault, so that it is saved for the user to mend.
    if (plan && (fault === undefined || attempt === ATTEMPTS)) return plan;
    if (attempt === ATTEMPTS) throw new AnnotationError('parse', `The model's answer is not a plan.\n${fault}`);
    feedback = `\n\n# Your last plan\n${JSON.stringify(plan ?? answer)}\n\n# Why it was refused\n${fault}\n\nGive the whole plan again.`;
  }
}

async function tryOut(store: Store, host: Host, answer: unknown): Promise<{ plan?: Plan; fault?: string }> {
  let plan: Plan | undefined;
  try {
    plan = tidy(checkPlan(answer));
    plan = { ...plan, expects: fingerprints(store, host.root, plan) };
    await prepareSteps(store, host, plan);
    return { plan };
  } catch (error) {
    if (!(error instanceof ChainMapError) || !MENDABLE.has(error.code)) throw error;
    return { plan, fault: error.message };
  }
}

/** Puts the steps in the order that the model was promised. Only the user may override a refusal. */
function tidy({ summary, steps, outcomeChanges }: Plan): Plan {
  const refactorings = steps.filter((step) => !('file' in step && 'text' in step));
  for (const step of refactorings) {
    if ('force' in step) delete step.force;
    if ('breaking' in step) delete step.breaking;
  }
  return { summary, steps: [...steps.filter((step) => !refactorings.includes(step)), ...refactorings], outcomeChanges };
}

/** Of the files whose text the plan rewrites, so that replaying it later cannot overwrite newer work. */
function fingerprints({ graph }: Store, root: string, { steps }: Plan): Record<string, string> {
  const files = steps.flatMap((step) => {
    if (step.op !== 'modify' && step.op !== 'replace') return [];
    return 'file' in step ? [confined(root, step.file)] : matchSymbols(graph, step.symbol).map(({ file }) => file);
  });
  const hashes = files.toSorted().map((file) => [file, hashOfFile(root, file)] as const);
  return Object.fromEntries(hashes.flatMap(([file, hash]) => (hash === null ? [] : [[file, hash]])));
}
