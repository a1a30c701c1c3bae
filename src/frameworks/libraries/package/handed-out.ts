import type { Frame } from '../../../flow/core/frames.ts';
import type { Fn } from '../../../flow/core/program.ts';
import type { ObjectValue, Value } from '../../../flow/core/values.ts';
import { isFound } from '../../../flow/fallbacks/dispatch.ts';
import { RESULT_SLOT } from '../../../model/flow-facts.ts';
import { fieldNames, fieldValues, partsOf } from '../../engine/objects.ts';
import type { Recognition } from '../../engine/recognition.ts';

/** Enough for `use({ plugins: [{ value: new Plugin() }] })`. */
const MAX_DEPTH = 3;

/** A package that is given an instance may call any of its public methods. */
export function recogniseHandedOut(cx: Recognition): void {
  const depths = new Map<Value, number>();
  function visit(value: Value, depth: number): void {
    if (value.kind !== 'object' || value.standsFor || (depths.get(value) ?? Infinity) <= depth) return;
    depths.set(value, depth);
    if (value.shape === 'instance') return markMethods(value);
    if (depth < MAX_DEPTH) for (const parts of partsOf(value)) for (const part of parts) visit(part, depth + 1);
  }
  const owners = new Set<Value | undefined>();
  function markMethods(instance: ObjectValue): void {
    // The instances of one class inherit the same methods.
    const names = owners.has(instance.owner) ? (instance.fields?.keys() ?? []) : fieldNames(instance);
    owners.add(instance.owner);
    for (const name of names) for (const member of fieldValues(instance, name)) markMethod(cx, member);
  }
  for (const { site, callees, args } of cx.solver.libraryCalls) {
    if (site.frame.fn.unit.isTest || !callees.some(({ source }) => source === 'package')) continue;
    for (const cell of args.cells) for (const value of cell?.values ?? []) visit(value, 0);
  }
  // What a function returns goes outside too, if the project never calls it.
  const { frames } = cx.solver;
  const called = functionsCalledIn(frames);
  for (const { fn, closure, cells } of frames) {
    if (!closure || called.has(fn) || fn.unit.isTest) continue;
    for (const value of cells[RESULT_SLOT]?.values ?? []) visit(value, MAX_DEPTH);
  }
}

function functionsCalledIn(frames: Frame[]): Set<Fn> {
  const called = new Set<Fn>();
  for (const { sites } of frames) {
    for (const { targets } of sites) for (const target of targets) if (isFound(target)) called.add(target.frame.fn);
  }
  return called;
}

function markMethod(cx: Recognition, member: Value): void {
  if (member.kind !== 'closure' || member.fn.unit.isTest) return;
  const symbol = member.fn.unit.facts.symbols[member.fn.facts.symbol];
  if (symbol && !symbol.hidden && symbol.kind !== 'function' && symbol.kind !== 'class') cx.conventional.add(symbol.id);
}
