// The project's instances that reach code outside it.
import { addTo, gather } from '../../model/collections.ts';
import { RESULT_SLOT } from '../../model/flow-facts.ts';
import type { Solver } from '../core/solver.ts';
import type { ObjectValue, Value } from '../core/values.ts';
import { isCalled } from './callers.ts';
import { framesIn, libraryCallsIn } from './contents.ts';
import { partsOf } from './objects.ts';

/** Enough for `use({ plugins: [{ value: new Plugin() }] })`. */
const MAX_DEPTH = 3;

/** By the file of their class or constructor function. */
export function handedOutInstances(s: Solver): Map<string, ObjectValue[]> {
  const byFile = new Map<string, ObjectValue[]>();
  const depths = new Map<Value, number>();
  function visit(value: Value, depth: number): void {
    if (value.kind !== 'object' || value.standsFor || (depths.get(value) ?? Infinity) <= depth) return;
    const owner = value.shape === 'instance' ? value.owner : undefined;
    depths.set(value, owner ? 0 : depth);
    if (owner) addTo(byFile, (owner.kind === 'class' ? owner.construct : owner).fn.unit.path, value);
    else if (depth < MAX_DEPTH) for (const parts of partsOf(value)) for (const part of parts) visit(part, depth + 1);
  }
  for (const { site, callees, args } of gather(s.program.units, libraryCallsIn)) {
    if (site.frame.fn.unit.isTest || !callees.some(({ source }) => source === 'package')) continue;
    for (const cell of args.cells) for (const value of cell?.values ?? []) visit(value, 0);
  }
  // What a function returns goes outside too, if the project never calls it.
  for (const frame of gather(s.program.units, framesIn)) {
    const { values } = frame.slot(RESULT_SLOT);
    if (!frame.closure || frame.fn.unit.isTest || values.length === 0 || isCalled(frame.fn)) continue;
    for (const value of values) visit(value, MAX_DEPTH);
  }
  return byFile;
}
