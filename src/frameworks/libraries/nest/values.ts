// Reading solved values the way Nest reads its metadata: lists in order, and exports by name.
import { RESULT_SLOT } from '../../../model/flow-facts.ts';
import type { Frame, LibraryCall } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import { isArray } from '../../../flow/core/values.ts';
import type { ClassValue, Closure, LibraryValue, Thing, Value } from '../../../flow/core/values.ts';

/** `Get` for `import { Get } from '@nestjs/common'`, and `NestFactory.create` for a member of an export. */
export function nestExport(value: Value | undefined): string | undefined {
  if (value?.kind !== 'library' || !value.package.startsWith('@nestjs/')) return undefined;
  const names: string[] = [];
  let { path } = value;
  for (; path.kind === 'member'; path = path.of.path) names.unshift(path.name);
  return path.kind === 'import' ? names.join('.') : undefined;
}

/** The call that made `value`, if it is a call of that export. */
export function madeBy(value: Value | undefined, name: string): LibraryCall | undefined {
  if (value?.kind !== 'library' || value.path.kind !== 'result') return undefined;
  const { call } = value.path;
  return call.callees.some((callee) => nestExport(callee) === name) ? call : undefined;
}

/** The name of the Nest type that `value` is declared to have. */
export function declaredAs(value: LibraryValue): string | undefined {
  if (value.path.kind !== 'instance') return undefined;
  const { of } = value.path;
  return nestExport(of.path.kind === 'generic' ? of.path.of : of);
}

/** The values of a cell, with arrays replaced by their elements in order. */
export function listOf(cell: Cell | undefined): Value[] {
  const found = new Set<Value>();
  const visit = (value: Value): void => {
    if (found.has(value)) return;
    found.add(value);
    if (!isArray(value)) return;
    for (const [name, element] of value.fields ?? []) if (/^\d/.test(name)) element.values.forEach(visit);
    value.unnamed?.values.forEach(visit);
    value.parents?.forEach(visit);
  };
  cell?.values.forEach(visit);
  return [...found].filter((value) => !isArray(value));
}

export function argumentsOf({ args }: LibraryCall): Value[] {
  return [...args.cells, ...(args.spread ?? [])].flatMap(listOf);
}

/** The cell of an object's own or inherited field. */
export function cellOf(value: Value, name: string): Cell | undefined {
  if (value.kind === 'string' || value.kind === 'library') return undefined;
  const holders = new Set<Thing>([value]);
  for (const holder of holders) {
    const cell = holder.fields?.get(name);
    if (cell?.written) return cell;
    for (const parent of holder.parents ?? []) holders.add(parent);
  }
  return undefined;
}

export function fieldOf(values: Value[], name: string): Value[] {
  return values.flatMap((value) => listOf(cellOf(value, name)));
}

export function textsOf(values: Value[]): string[] {
  return [...new Set(values.flatMap((value) => (value.kind === 'string' ? [value.text] : [])))];
}

/** The classes among `values`, including those behind instances, `mixin()` and `forwardRef()`. */
export function classesOf(values: readonly Value[]): ClassValue[] {
  return values.flatMap((value) => {
    if (value.kind === 'class') return [value];
    if (value.kind === 'object') return value.owner?.kind === 'class' ? [value.owner] : [];
    const call = madeBy(value, 'mixin') ?? madeBy(value, 'forwardRef');
    const inner = call ? argumentsOf(call).flatMap(returnedBy) : [];
    return inner.filter((each) => each.kind === 'class');
  });
}

export function returnedBy(value: Value): readonly Value[] {
  return value.kind === 'closure' ? (value.frame?.cells[RESULT_SLOT]?.values ?? []) : [value];
}

/** A class, then the classes that it extends. */
export function lineage(owner: ClassValue): ClassValue[] {
  const found = new Set([owner]);
  for (const { parents } of found) for (const parent of classesOf(parents ?? [])) found.add(parent);
  return [...found];
}

/** The library values that a class or its ancestors extend. */
export function libraryParents(owner: ClassValue): LibraryValue[] {
  return lineage(owner).flatMap(({ parents }) => parents?.filter((parent) => parent.kind === 'library') ?? []);
}

/** A class's methods by name, inherited ones included. */
export function methodsOf(owner: ClassValue): Map<string, Closure> {
  const methods = new Map<string, Closure>();
  for (const { prototype } of lineage(owner)) {
    for (const [name, { hides, values }] of prototype.fields ?? []) {
      if (hides && values[0]?.kind === 'closure' && !methods.has(name)) methods.set(name, values[0]);
    }
  }
  return methods;
}

/** The frame that runs when Nest calls that method on the class's instance. */
export function frameOfMethod(owner: ClassValue, name: string): Frame | undefined {
  const closure = methodsOf(owner).get(name);
  return (owner.instance && closure?.framesByReceiver?.get(owner.instance)) ?? closure?.frame;
}
