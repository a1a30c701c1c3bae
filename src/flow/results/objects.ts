// Reading solved values without adding any constraint.
import { gather } from '../../model/collections.ts';
import { TYPE_PREFIX } from '../../model/flow-facts.ts';
import type { Cell, Field } from '../core/cells.ts';
import type { Frame } from '../core/frames.ts';
import type { Site } from '../core/sites.ts';
import { isArray } from '../core/values.ts';
import type { Closure, Holder, Value } from '../core/values.ts';
import { libraryMember } from '../rules/members.ts';

/** Lists within lists, and wrappers around wrappers, are followed this deep, which the stack has room for. */
const MAX_DEPTH = 200;

/** `holder`, then the project's objects that it inherits from, the nearest first. */
export function ancestry(holder: Holder): Holder[] {
  if (!holder.parents) return [holder];
  const holders = new Set([holder]);
  for (const { parents } of holders)
    if (parents) for (const parent of parents) if (parent.kind !== 'library') holders.add(parent);
  return [...holders];
}

function nearestField(holder: Holder, name: string, counts: (field: Field) => boolean): Field | undefined {
  const own = holder.ownField(name);
  if (own && counts(own)) return own;
  return holder.parents && firstField(ancestry(holder), name, counts);
}

function firstField(holders: Holder[], name: string, counts: (field: Field) => boolean): Field | undefined {
  for (const holder of holders) {
    const field = holder.ownField(name);
    if (field && counts(field)) return field;
  }
  return undefined;
}

const isWritten = ({ written }: Field): boolean => written;
const hasValues = ({ values }: Field): boolean => values.length > 0;

/** The cell that code stores the field to. Unlike its values, it tells whether any were dropped. */
export function fieldCell(holder: Holder, name: string): Cell | undefined {
  return nearestField(holder, name, isWritten);
}

export function fieldValues(value: Value, name: string): readonly Value[] {
  if (value.kind === 'string') return [];
  if (value.kind !== 'library') return nearestField(value, name, hasValues)?.values ?? [];
  const member = libraryMember(value, name);
  return member ? [member] : [];
}

/** The names of the fields that code writes, inherited ones included. */
export function fieldNames(value: Value): string[] {
  return value.kind === 'string' || value.kind === 'library' ? [] : namesIn(ancestry(value));
}

function namesIn(holders: Holder[]): string[] {
  const names = gather(holders, ({ writtenNames }) => writtenNames).filter((name) => !name.startsWith(TYPE_PREFIX));
  return holders.length > 1 ? [...new Set(names)] : names;
}

/** An object's field values or an array's elements, one list for each, in order. */
export function partsOf(value: Value): (readonly Value[])[] {
  if (value.kind === 'string' || value.kind === 'library') return [];
  const holders = ancestry(value);
  const parts = namesIn(holders).map((name): readonly Value[] => firstField(holders, name, hasValues)?.values ?? []);
  for (const { unnamed } of [value, ...(value.parents ?? [])]) for (const part of unnamed.values) parts.push([part]);
  return parts;
}

/** Replaces each array by its elements. Each resulting list holds the alternatives for one position. */
export function flatten(values: readonly Value[], seen?: Set<Value>, depth = 0): (readonly Value[])[] {
  const plain = values.filter((value) => !isArray(value));
  const lists: (readonly Value[])[] = plain.length > 0 ? [plain] : [];
  for (const value of values) {
    if (!isArray(value) || seen?.has(value) || depth === MAX_DEPTH) continue;
    (seen ??= new Set()).add(value);
    for (const part of partsOf(value)) for (const list of flatten(part, seen, depth + 1)) lists.push(list);
  }
  return lists;
}

/** The distinct values, with arrays replaced by their elements in order. */
export function elementsOf(values: readonly Value[]): Value[] {
  const found = new Set<Value>();
  let depth = 0;
  const visit = (value: Value): void => {
    if (found.has(value)) return;
    found.add(value);
    if (!isArray(value) || depth === MAX_DEPTH) return;
    depth++;
    for (const element of value.writtenFields) if (/^\d/.test(element.name)) element.values.forEach(visit);
    value.unnamed.values.forEach(visit);
    value.parents?.forEach(visit);
    depth--;
  };
  values.forEach(visit);
  return [...found].filter((value) => !isArray(value));
}

/** The project's functions that run when `value` is called, through `bind` and libraries' wrappers. */
export function closuresOf(value: Value, seen?: Set<Value>, depth = 0): Closure[] {
  if (value.kind === 'closure') return [value];
  const wrapped = wrappedBy(value)?.values;
  if (!wrapped || seen?.has(value) || depth === MAX_DEPTH) return [];
  const visited = (seen ?? new Set<Value>()).add(value);
  return gather(wrapped, (each) => closuresOf(each, visited, depth + 1));
}

export function wrappedBy(value: Value): Cell | undefined {
  if (value.kind === 'native') return value.bound;
  return value.kind === 'library' && value.path.kind === 'result' ? value.path.call.wrapped : undefined;
}

/** The frames in which `closure` runs when the library calls it. `site` is where it was handed over, if it was. */
export function framesOf(closure: Closure, site?: Site): Frame[] {
  const handed = site?.targets.filter(({ frame }) => frame.closure === closure).map(({ frame }) => frame) ?? [];
  if (handed.length > 0) return [...new Set(handed)];
  if (closure.frame) return [closure.frame];
  if (!closure.frames.isEmpty) return [...closure.frames.items];
  // One use of a wrapper that nothing calls. Its other uses run other code.
  const inner = unwrapped(closure);
  if (inner.fn !== closure.fn) return framesOf(inner);
  const [first] = closure.fn.frames.first(1);
  return first && !first.forTests ? [first] : [];
}

/** The function that a person would call the handler: what a wrapper was given, rather than what it returned. */
export function unwrapped(closure: Closure, depth = 0): Closure {
  const wrapper = closure.environment.context;
  const site = wrapper?.caller?.sites.find(({ targets }) => targets.some(({ frame }) => frame === wrapper));
  const given = site ? gather(site.args.cells, (cell) => cell?.values ?? []) : [];
  const last = given.findLast((value) => closuresOf(value).length > 0);
  const inner = last && closuresOf(last).at(-1);
  return inner && inner !== closure && depth < 8 ? unwrapped(inner, depth + 1) : closure;
}
