// Turns what a framework finds in a file into the steps of a request.
import type { Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Slot } from '../../engine/sources.ts';
import type { Runs } from '../access/task.ts';
import type { Step } from '../routing/router-rows.ts';
import { stepOf, withRuns } from '../routing/steps.ts';
import type { FileRouting } from './rows.ts';

/** A library and its row. */
export interface Framework extends Pick<FileRouting, 'chains'> {
  name: string;
}

/** Replaces each function that `chains` made by those that it runs, in order. */
export function unfold(file: FileScan, framework: Framework, slots: Slot[], above: Value[] = []): Slot[] {
  return slots.flatMap((slot) => {
    const chains = slot.map((value) => chainOf(file, framework, value, above));
    const last = chains.flatMap((chain) => chain.at(-1) ?? []);
    return [...chains.flatMap((chain) => chain.slice(0, -1)), last];
  });
}

function chainOf(file: FileScan, framework: Framework, value: Value, above: Value[]): Slot[] {
  const call = above.includes(value) ? undefined : makerOf(value);
  const slots = (framework.chains ?? [])
    .flatMap((chain) =>
      file.matchesAt(call, framework.name, chain.call).flatMap((match) => file.read.slots(match, chain.steps)),
    )
    .filter((slot) => slot.some(({ kind }) => kind !== 'object' && kind !== 'string'));
  // Handing them over only registers them.
  for (const slot of slots) file.handler(slot, call?.site);
  return slots.length > 0 ? unfold(file, framework, slots, [...above, value]) : [[value]];
}

/** A function with no name of its own goes by `where`. */
export function namedStep(
  file: FileScan,
  values: Slot,
  where: string,
  runs: Partial<Runs>,
  isConditional = false,
): Step {
  const step = withRuns(stepOf(file, values, undefined), runs);
  const name = /<|^unknown$/.test(step.name) || /::default\b/.test(step.handler?.symbol ?? '') ? where : step.name;
  return { ...step, name, mayRun: isConditional };
}
