// Phase 3: from a request to ordered steps, and from those to the bytes that would be written.
import { unifiedDiff } from '../../edit/diff.ts';
import { readIndexState } from '../../store/index-state.ts';
import type { PreparedEdit, Problem } from '../../model/edits.ts';
import type { CheckedPlan, Observation, Plan } from '../../model/plans.ts';
import type { Store } from '../../store/store.ts';
import type { Host } from '../host.ts';
import { estimateImpact } from '../planning/impact.ts';
import { savePlan, savePlanBeside } from '../planning/save.ts';
import { prepareSteps } from '../planning/steps.ts';
import { planRemoval } from '../planning/unused.ts';

const LONGEST_SUMMARY = 200;

export interface Draft {
  plan: Plan;
  /** What the request asked for and the plan leaves out. */
  leftOut?: Problem[];
  savedTo?: string;
}

export interface Planned {
  checked: CheckedPlan;
  edit: PreparedEdit;
  /** The hash of each source file that the edit was type-checked against. */
  sources: Map<string, string | undefined>;
}

export async function draftPlan(host: Host, observation: Observation, given: Plan | undefined): Promise<Draft> {
  const draft = given ? { plan: given } : await draftFrom(host, observation);
  const { save } = host.options;
  if (save !== undefined) return { ...draft, savedTo: savePlan(save, draft.plan) };
  // A model's plan has been paid for, and asking again would give another.
  if (observation.intent.kind !== 'free_form') return draft;
  return { ...draft, savedTo: await host.read((store) => savePlanBeside(store, draft.plan)) };
}

export function workOut(host: Host, { plan, leftOut = [], savedTo }: Draft): Promise<Planned> {
  return host.read(async (store) => {
    const edit = await prepareSteps(store, host, plan);
    const checked: CheckedPlan = {
      ...plan,
      summary:
        plan.summary ??
        (edit.summary.length > LONGEST_SUMMARY ? `Apply a plan of ${plan.steps.length} steps` : edit.summary),
      conflicts: [...leftOut, ...edit.warnings],
      impact: await estimateImpact(store, host.root, edit),
      rollback: edit.changes.map(({ path, before }) => ({ file: path, action: before ? 'restore' : 'remove' })),
      diff: unifiedDiff(edit.changes),
      inspections: edit.inspections,
      ...(savedTo !== undefined && { savedTo }),
    };
    return { checked, edit, sources: sourceHashes(store) };
  });
}

export function sourceHashes(store: Store): Planned['sources'] {
  return new Map(Array.from(readIndexState(store.index)?.sources ?? [], ([path, { hash }]) => [path, hash]));
}

async function draftFrom(host: Host, { intent, symbols }: Observation): Promise<Draft> {
  if (intent.kind === 'free_form') {
    const { planWithModel } = await import('../planning/model.ts');
    return { plan: await planWithModel(host, intent.task) };
  }
  if (intent.kind === 'remove_unused') return host.read((store) => planRemoval(store, host, symbols));
  const { force, breaking } = host.options;
  const overrides = { ...(force && { force }), ...(breaking && { breaking }) };
  if (intent.kind === 'refactor') {
    const { step } = intent;
    const named = 'symbol' in step && symbols[0] ? { symbol: symbols[0].id } : {};
    return { plan: { steps: [{ ...step, ...named, ...overrides }] } };
  }
  const steps = symbols.map(({ id: symbol }): Plan['steps'][number] =>
    intent.kind === 'rename'
      ? { op: 'rename', symbol, to: intent.to, ...overrides }
      : { op: 'delete', symbol, ...overrides },
  );
  return { plan: { steps } };
}
