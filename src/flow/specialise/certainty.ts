// What is certain about a value on one way through the code. `undefined` means that it may be anything.
import { Numbering } from '../../model/numbering.ts';
import type { Cell } from '../core/propagation.ts';
import { isArray } from '../core/values.ts';
import type { ClassValue, Closure, ObjectValue, Value } from '../core/values.ts';
import { libraryBases } from '../rules/members.ts';
import { Memo } from '../replay/memo.ts';
import { fieldCell } from '../results/objects.ts';

/** How far into a payload names are looked for. */
const MAX_DEPTH = 3;

export type Runnable = Closure | ClassValue | ObjectValue;

export type Certainty =
  /** One of these strings, which may have holes. */
  | { kind: 'text'; texts: string[] }
  /** One of these functions, classes or instances. */
  | { kind: 'code'; values: Runnable[] }
  /** An object with these fields and no others. */
  | { kind: 'shape'; names: string[] }
  /** An object or an array. Only the fields that are known are listed. */
  | { kind: 'data'; fields: Map<string, Certainty> };

export function text(texts: string[]): Certainty | undefined {
  if (texts.length === 0) return undefined;
  return { kind: 'text', texts: texts.length === 1 ? texts : [...new Set(texts)].sort() };
}

export function data(entries: [name: string, value: Certainty | undefined][]): Certainty | undefined {
  const fields = new Map<string, Certainty>();
  for (const [name, value] of entries) {
    if (value) fields.set(name, value);
    else fields.delete(name);
  }
  return fields.size > 0 ? { kind: 'data', fields } : undefined;
}

/** What is certain about a value that is any one of `options`. */
export function either(options: (Certainty | undefined)[]): Certainty | undefined {
  const [first] = options;
  if (!first || options.some((option) => option?.kind !== first.kind)) return undefined;
  if (options.length === 1) return first;
  if (first.kind === 'shape') return undefined;
  if (first.kind === 'text') return text(options.flatMap((option) => (option?.kind === 'text' ? option.texts : [])));
  if (first.kind === 'code') {
    const values = options.flatMap((option) => (option?.kind === 'code' ? option.values : []));
    return { kind: 'code', values: [...new Set(values)] };
  }
  return data([...first.fields.keys()].map((name) => [name, either(options.map((option) => member(option, name)))]));
}

export function member(known: Certainty | undefined, name: string): Certainty | undefined {
  if (known?.kind === 'data') return known.fields.get(name);
  if (known?.kind !== 'code') return undefined;
  return either(known.values.map((runnable) => fromCell(fieldCell(runnable, name))));
}

/** For each depth. Solving has ended, and the same few models and payloads are read thousands of times. */
const knownOfCell = Array.from({ length: MAX_DEPTH + 1 }, () => new WeakMap<Cell, Memo<Certainty | undefined>>());

/** What the solver found, where that is the whole story. */
export function fromCell(cell: Cell | undefined, depth = 0): Certainty | undefined {
  if (!cell || cell.saturated || cell.values.length === 0) return undefined;
  const compute = (): Certainty | undefined => either(cell.values.map((value) => fromValue(value, depth)));
  let memo = knownOfCell[depth]?.get(cell);
  if (!memo) knownOfCell[depth]?.set(cell, (memo = new Memo(compute)));
  return memo?.value;
}

function fromValue(value: Value, depth: number): Certainty | undefined {
  if (value.kind === 'string') return text([value.text]);
  if (value.kind === 'closure' || value.kind === 'class') return { kind: 'code', values: [value] };
  if (value.kind !== 'object' || value.standsFor || depth === MAX_DEPTH) return undefined;
  if (isArray(value)) return value.parents ? undefined : elementsOf(value, depth);
  // A library may fill in the fields of its subclasses' instances.
  const isPlain = value.shape === 'object' || (value.shape === 'instance' && libraryBases(value).length === 0);
  return isPlain ? fieldsOf(value, depth) : undefined;
}

/** Like the rules' sources, an array stands for its elements. */
function elementsOf({ writtenFields: cells, unnamed }: ObjectValue, depth: number): Certainty | undefined {
  const loose = unnamed.values.length || unnamed.saturated ? [unnamed] : [];
  const known = either([...cells, ...loose].map((cell) => fromCell(cell, depth + 1)));
  return known?.kind === 'data' ? data([...known.fields].filter(([name]) => !/^\d/.test(name))) : undefined;
}

function fieldsOf(object: ObjectValue, depth: number): Certainty | undefined {
  const holders = object.shape === 'object' ? [...(object.parents ?? []), object] : [object];
  const names = new Set(holders.flatMap(({ writtenNames }) => writtenNames));
  return data([...names].map((name) => [name, fromCell(fieldCell(object, name), depth + 1)]));
}

/** The elements of an array that holds only whole strings. */
export function stringsIn({ writtenFields, unnamed, parents }: ObjectValue): string[] | undefined {
  if (parents || unnamed.values.length || unnamed.saturated) return undefined;
  const elements = writtenFields.map((cell) => fromCell(cell));
  const texts = elements.flatMap((each) => (each?.kind === 'text' && each.texts.length === 1 ? each.texts : []));
  return texts.length === elements.length ? texts : undefined;
}

/** Gives equal numbers to equal knowledge. */
export class Keys {
  private readonly numbers = new Numbering();
  private readonly known = new WeakMap<Certainty, number>();

  of(known: Certainty | undefined): number {
    if (!known) return 0;
    let key = this.known.get(known);
    if (key === undefined) this.known.set(known, (key = this.numbers.of(this.describe(known))));
    return key;
  }

  private describe(known: Certainty): string {
    const { numbers } = this;
    if (known.kind === 'text') return `"${known.texts.map((each) => numbers.of(each)).join()}`;
    if (known.kind === 'shape') return `(${known.names.map((name) => numbers.of(name)).join()}`;
    if (known.kind === 'code') return `<${known.values.map((runnable) => numbers.of(runnable)).join()}`;
    let fields = '{';
    for (const [name, value] of known.fields) fields += `${numbers.of(name)}:${this.of(value)},`;
    return fields;
  }
}
