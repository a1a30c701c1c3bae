// Phase 2: holds a plan to the policies, first as it is written and then by its result.
import { type Scratch, withScratchIndex } from '../../indexing/scratch.ts';
import type { PreparedEdit } from '../../model/edits.ts';
import { PolicyViolationError } from '../../model/errors.ts';
import type { Plan } from '../../model/plans.ts';
import type { Objection, PlannedChange, Violation } from '../../model/policies.ts';
import { decode } from '../../workspace/encoding.ts';
import type { Host } from '../host.ts';
import type { Gate } from '../policies/gate.ts';

export { selectGates } from '../policies/select.ts';

/** Refuses what is sure to break a policy, before the compiler is started. */
export function refuseEarly(host: Host, gates: Gate[], plan: Plan): Promise<void> {
  return host.read(async (store) => {
    refuse(await objections(gates, (gate) => gate.checkPlan?.({ root: host.root, store, plan })));
  });
}

export async function checkResult(host: Host, gates: Gate[], plan: Plan, edit: PreparedEdit): Promise<void> {
  const { root, options } = host;
  const evidence = { root, change: toPlannedChange(plan, edit), signal: options.signal };
  // Outside any query, since a caller's policy may ask questions of its own.
  refuse(await objections(gates, (gate) => gate.checkText?.(evidence)));
  // The copy is slow, and commands run in it, so it is made only for a change that has passed the rest.
  if (!gates.some((gate) => gate.checkCopy)) return;
  await host.read((store) => {
    const check = (copy: Scratch): Promise<Violation[]> =>
      objections(gates, (gate) => gate.checkCopy?.({ ...evidence, store }, copy));
    return withScratchIndex(root, store, edit.changes, check, options).then(refuse);
  });
}

async function objections(
  gates: Gate[],
  ask: (gate: Gate) => Objection[] | Promise<Objection[]> | undefined,
): Promise<Violation[]> {
  const violations: Violation[] = [];
  for (const gate of gates) {
    for (const objection of (await ask(gate)) ?? []) violations.push({ policy: gate.name, ...objection });
  }
  return violations;
}

function refuse(violations: Violation[]): void {
  if (violations.length > 0) throw new PolicyViolationError(violations);
}

function toPlannedChange(plan: Plan, { changes, renamed, deleted }: PreparedEdit): PlannedChange {
  const textOf = (bytes: Uint8Array): string => decode(Buffer.from(bytes)).text;
  const files = changes.map(({ path, before, after }) => ({
    path,
    before: before && textOf(before),
    after: after ? textOf(after) : '',
    ...(!after && { isRemoved: true as const }),
  }));
  return { plan, files, renamed, deleted };
}
