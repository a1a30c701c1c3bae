// The values that a config's code has while it is read.
import type { ConfigValue } from '../../model/apps.ts';

export type Value = string | number | boolean | null | undefined | Value[] | Fields | Callable | Imported;
export type Fields = Map<string, Value>;
export type Callable = (args: Value[]) => Value;

/** Something of a package or of the host, of which only the name is known. */
export class Imported {
  readonly specifier: string;
  readonly members: string[];

  constructor(specifier: string, members: string[] = []) {
    this.specifier = specifier.replace(/^node:/, '');
    this.members = members;
  }

  member(name: string): Imported {
    return name === 'default' ? this : new Imported(this.specifier, [...this.members, name]);
  }
}

const MAX_DEPTH = 14;
const MAX_VALUES = 50_000;

export function fields(entries: Record<string, Value> = {}): Fields {
  return new Map(Object.entries(entries));
}

/** A config may be a function that returns the settings, or that changes those which it is given. */
export function settled(value: Value): Value {
  if (typeof value !== 'function') return value;
  const given = fields();
  const result = value([given, fields()]);
  return result instanceof Map || Array.isArray(result) || given.size === 0 ? result : given;
}

/** Later values win, and lists are joined. */
export function merged(first: Value, second: Value, depth = 0): Value {
  if (Array.isArray(first) && Array.isArray(second)) return [...first, ...second].slice(0, MAX_VALUES);
  if (!(first instanceof Map && second instanceof Map) || first === second || depth > MAX_DEPTH) return second ?? first;
  const both = new Map(first);
  for (const [key, value] of second) both.set(key, merged(first.get(key), value, depth + 1));
  return both;
}

/** Bounded, because an object may hold itself. */
export function toData(root: Value): ConfigValue {
  let left = MAX_VALUES;
  const convert = (held: Value, depth: number): ConfigValue => {
    if (depth > MAX_DEPTH || left-- < 0) return undefined;
    const value = settled(held);
    if (Array.isArray(value)) return value.map((item) => convert(item, depth + 1));
    if (value instanceof Map) return Object.fromEntries([...value].map(([key, it]) => [key, convert(it, depth + 1)]));
    return value instanceof Imported || typeof value === 'function' ? undefined : value;
  };
  return convert(root, 0);
}
