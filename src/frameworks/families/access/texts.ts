// The methods of strings and regular expressions. The route's path has holes, which are tried with several samples.
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Invocation, Machine } from './machine.ts';
import { computed, data, isAbsent, list, PARAMETER, plain, WILDCARD } from './values.ts';
import type { Plain, Val } from './values.ts';

const SAMPLES = ['1', 'zq', '3f2b8c1e-5d4a-4b6f-9a7e-0c1d2e3f4a5b'];
const TESTS = new Set(['startsWith', 'endsWith', 'includes', 'test']);
const PURE = new Set(
  `indexOf lastIndexOf slice substring substr split replace replaceAll trim trimStart trimEnd toLowerCase toUpperCase
  toString at charAt concat normalize match exec search valueOf`.split(/\s+/),
);

function hasHole(text: unknown): boolean {
  return typeof text === 'string' && (text.includes(PARAMETER) || text.includes(WILDCARD));
}

/** The paths on which `test` holds. A `*` may also be whatever completes a text that it is compared with. */
export function agreed<T>(m: Machine, operands: T[], test: (filled: T[]) => boolean): When {
  if (!operands.some(hasHole)) return test(operands) ? ALWAYS : NEVER;
  const start =
    operands
      .map(String)
      .find((it) => it.includes(WILDCARD))
      ?.indexOf(WILDCARD) ?? -1;
  const written = operands.map((it) => (it instanceof RegExp ? it.source.replaceAll(/[\\^$]/g, '') : String(it)));
  const rests = start < 0 ? [] : written.filter((it) => !hasHole(it)).flatMap((it) => [it.slice(start), it]);
  const fill = (parameter: string, rest: string): T[] =>
    operands.map((it) =>
      typeof it === 'string' ? (it.replaceAll(PARAMETER, parameter).replaceAll(WILDCARD, () => rest) as T) : it,
    );
  const results = [...SAMPLES.map((it) => test(fill(it, it))), ...rests.map((rest) => test(fill('1', rest)))];
  if (results.every(Boolean)) return ALWAYS;
  return results.some(Boolean) ? m.sets.ask('input') : NEVER;
}

export function regularExpression(source: string, flags: string): Val {
  try {
    return plain(new RegExp(source, flags));
  } catch {
    return data();
  }
}

export function callOnPlain(self: Plain, name: string, { m, args }: Invocation): Val {
  const given = args.map((it) => m.narrow(it));
  const all = [self, ...given];
  const cause = all.find((it) => it.kind === 'plain' && it.cause !== undefined) as Plain | undefined;
  if (TESTS.has(name) && all.some(isAbsent)) return plain(false, computed(all).cause);
  if (!all.every((it) => it.kind === 'plain') || !(TESTS.has(name) || PURE.has(name))) return computed(all);
  const values = all.map(({ value }) => value);
  const apply = ([first, ...rest]: Plain['value'][]): unknown => {
    if (first instanceof RegExp) first.lastIndex = 0;
    const method: unknown = Reflect.get(Object(first), name);
    return typeof method === 'function' ? Reflect.apply(method, first, rest) : undefined;
  };
  const wrap = (value: unknown): Val => {
    if (Array.isArray(value)) return { ...list(value.map(wrap)), cause: cause?.cause };
    return { ...plain(value as Plain['value'], cause?.cause), isRoute: all.some((it) => it.isRoute) };
  };
  try {
    if (TESTS.has(name)) return m.boolean({ yes: agreed(m, values, (it) => apply(it) === true) });
    if (!values.some(hasHole) || !/^(?:match|exec|search|indexOf)$/.test(name)) return wrap(apply(values));
    const none = /match|exec/.test(name) ? null : -1;
    const own = apply(values);
    return m.either(
      agreed(m, values, (it) => apply(it) !== none),
      own === none ? { ...data(), isTruthy: true } : wrap(own),
      plain(none),
    );
  } catch {
    // Such as `replaceAll` with an expression that is not global.
    return data();
  }
}
