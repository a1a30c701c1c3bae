// From a plan's steps to an edit that has been checked off disk.
import { prepareEdit } from '../../edit/prepare.ts';
import { hashOfFile } from '../../edit/preview.ts';
import { confineChanges } from '../../edit/transaction/paths.ts';
import { normalisePath } from '../../graph/lookup.ts';
import type { PreparedEdit } from '../../model/edits.ts';
import { EditConflictError } from '../../model/errors.ts';
import type { Plan, PlanStep } from '../../model/plans.ts';
import type { Store } from '../../store/store.ts';
import type { Host } from '../host.ts';

const NO_EDIT = { summary: 'Change nothing', changes: [], renamed: {}, deleted: [], inspections: [], warnings: [] };

export async function prepareSteps(store: Store, { root, options }: Host, plan: Plan): Promise<PreparedEdit> {
  if (plan.steps.length === 0) return NO_EDIT;
  requireUnchanged(root, plan);
  requireNoClash(plan.steps);
  const { signal, onProgress } = options;
  // What moves may be a folder, which the edit itself keeps inside the project.
  const operations = plan.steps.map((step) =>
    'file' in step && step.op !== 'move' ? { ...step, file: confined(root, step.file) } : step,
  );
  const edit = await prepareEdit(store, root, operations, { signal, onProgress });
  return { ...edit, changes: confineChanges(root, edit.changes) };
}

/** The path from the root. One that leaves the project is refused. */
export function confined(root: string, file: string): string {
  const [change] = confineChanges(root, [{ path: normalisePath(file), before: null, after: new Uint8Array() }]);
  return change?.path ?? file;
}

function requireUnchanged(root: string, { expects = {} }: Plan): void {
  const stale = Object.keys(expects).filter((file) => hashOfFile(root, confined(root, file)) !== expects[file]);
  if (stale.length === 0) return;
  throw new EditConflictError('These files have changed since the plan was made:', stale, { items: stale });
}

/** A step that names what an earlier one took away would otherwise fail as an unknown symbol, which hides the cause. */
function requireNoClash(steps: PlanStep[]): void {
  const gone = new Map<string, string>();
  for (const [index, step] of steps.entries()) {
    const cause = 'symbol' in step ? gone.get(step.symbol) : undefined;
    if ('symbol' in step && cause) throw conflict(index, `names ${step.symbol}, which ${cause}`);
    // New text or a new name may bring any name back, and a line holds something else once an edit has moved it.
    if ('text' in step || step.op === 'extract') gone.clear();
    if (step.op === 'rename') for (const name of gone.keys()) if (name.endsWith(step.to)) gone.delete(name);
    if ('symbol' in step && ['rename', 'delete', 'inline'].includes(step.op) && !/:\d+$/.test(step.symbol)) {
      gone.set(step.symbol, `steps[${index}] ${step.op}s`);
    }
  }
}

function conflict(index: number, problem: string): EditConflictError {
  return new EditConflictError(`steps[${index}] ${problem}.`, []);
}
