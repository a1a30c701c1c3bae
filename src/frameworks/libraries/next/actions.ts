// Functions that `'use server'` offers to the browser.
import type { FlowReader, Fn, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Slot } from '../../engine/sources.ts';
import { addAction } from '../../families/file-routes/actions.ts';
import type { Plan } from '../../families/file-routes/plan.ts';
import { firstLine } from '../../families/routing/responses.ts';
import { safeActionSteps } from './safe-action.ts';

export function scanActions(file: FileScan, plan: Plan): void {
  const { flow, unit, module } = file;
  const add = (values: readonly Value[], declared?: { id: string; startLine: number }, before: Slot[] = []): void => {
    const handler = file.handler(values);
    if (!handler) return;
    const at = {
      frame: module.frame,
      line: declared?.startLine ?? 1,
      label: `ACTION ${declared?.id ?? handler.symbol}`,
    };
    const steps = [...before, values];
    const protocols = steps.map(() => (before.length > 0 ? 'next-safe-action:default' : 'next:action'));
    addAction(file, plan.routerOf(file.path) ?? '', { ...at, steps, protocols, rule: 'next/action' });
  };
  if (!isForServer(module.frame.fn)) {
    for (const fn of unit.functions.filter(isForServer))
      add(flow.closuresOfFn(fn), { id: fn.id, startLine: firstLine({ fn }) });
    return;
  }
  for (const name of flow.fieldNames(module.exports)) {
    const exported = flow.field(module.exports, name);
    const values = exported.flatMap((value) => functionsOf(flow, value));
    add(
      values,
      unit.facts.symbols.find((symbol) => symbol.name === name),
      exported.flatMap((value) => safeActionSteps(flow, value)),
    );
  }
}

function isForServer({ facts }: Fn): boolean {
  return facts.directives?.includes('use server') === true;
}

/** An action may be built by a library, as in `client.schema(…).action(fn)`. */
function functionsOf(flow: FlowReader, value: Value): readonly Value[] {
  const builder = flow.closures(value).length === 0 ? makerOf(value) : undefined;
  return builder ? flow.values(builder.args.cells[0]) : [value];
}
