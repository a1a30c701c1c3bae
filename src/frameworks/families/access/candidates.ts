// The solver finds more values for a variable than it can hold when the program runs.
import type { LibraryCall, Value } from '../../../flow/api.ts';
import { isDeclaration } from '../../../model/extensions.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Machine } from './machine.ts';

export function candidatesAmong(m: Machine, values: readonly Value[]): Value[] {
  const found = realAmong(values).filter((it) => !isAmbient(it));
  return found.length > 1 ? withoutDoubles(m, withoutOverridden(found)) : found;
}

/** Without what only stands for a type, and without a CommonJS module's first object once it has another. */
function realAmong(values: readonly Value[]): Value[] {
  const real = values.filter((it) => it.kind !== 'type' && !(it.kind === 'object' && it.standsFor));
  const isReplaced = (it: Value): boolean =>
    it.kind === 'object' && it.shape === 'module' && it.frame?.fn.unit.facts.flow.format === 'commonjs';
  return real.length < 2 || real.every(isReplaced) ? real : real.filter((it) => !isReplaced(it));
}

/** It is one function, class, instance, module or library's value, which the solver knows as well as the code does. */
export function isOnlyCode(values: readonly Value[]): boolean {
  const [value, other] = realAmong(values);
  if (!value || other) return false;
  if (value.kind === 'library') return value.source !== 'host' || value.path.kind === 'import';
  return value.kind === 'object' ? value.shape === 'module' || value.shape === 'instance' : value.kind !== 'string';
}

/** A library's result and the function that flows into it are one thing. A row, if any, says how it is run. */
function withoutDoubles({ flow, world }: Machine, values: Value[]): Value[] {
  const made = values.filter((it) => makerOf(it) !== undefined);
  const functions = values.filter(({ kind }) => kind === 'closure');
  if (made.length !== 1 || functions.length === 0) return values;
  const maker = makerOf(made[0]) as LibraryCall;
  const given = maker.args.cells.flatMap((cell) => flow.values(cell));
  const parts = [...given, ...given.flatMap((it) => (it.kind === 'object' ? flow.parts(it).flat() : []))];
  if (!functions.every((it) => parts.includes(it))) return values;
  return flow.callees(maker).some((it) => world.rowsAt(it).some(({ row }) => row.middleware)) ? made : functions;
}

/** Beside a function that the project has stored on a library's object, the solver has a member of that name. */
function withoutOverridden(values: Value[]): Value[] {
  const isMember = (it: Value): boolean =>
    it.kind === 'library' && it.path.kind === 'member' && !/^(?:import|member)$/.test(it.path.of.path.kind);
  return values.some((it) => it.kind === 'closure' || makerOf(it)) ? values.filter((it) => !isMember(it)) : values;
}

/** A class that is only declared, as in a Worker's generated types, is the platform's. */
function isAmbient(value: Value): boolean {
  return value.kind === 'class' && isDeclaration(value.construct.fn.unit.path);
}
