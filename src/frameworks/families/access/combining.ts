// For rows that are code: what libraries that combine checks, or fill in parameters, have in common.
import type { LibraryCall, Value } from '../../../flow/api.ts';
import type { Applied } from '../../engine/decorated-class.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { siteAt } from '../../engine/ids.ts';
import { NEVER } from './conditions.ts';
import type { Invocation, Machine } from './machine.ts';
import { fieldOf, itemsOf } from './members.ts';
import { awaited, handle, promising } from './promises.ts';
import { refuse } from './rows.ts';
import type { Shape } from './rules.ts';
import { data, failure, NOTHING, textOf } from './values.ts';
import type { Val } from './values.ts';

/** A parameter with a decorator: its position, and the id of the decorator's call. */
export type Injected = [position: number, call: string];

/** A library's decorator: the id of its call, and the frame and the number of the call that is written after the `@`. */
export type Mark = [call: string, clone: number, written: number];

export function markOf(file: FileScan, { call, written: { frame, fact } }: Applied): Mark {
  return [file.idOf(call), frame.id, frame.fn.facts.calls.findIndex(({ result }) => result === fact.callee)];
}

/** What the library's decorator is given. The solver may have one call for all uses of a decorator that wraps it. */
export function argumentsOfMark(m: Machine, [id, clone, written]: Mark): Val[] {
  const { flow, statics } = m;
  const [call] = callsWith(m, [id]);
  if (!call) return [];
  const site = siteAt(flow, clone, written);
  statics.given.delete(call);
  if (site && site !== call.site) {
    const [own, args] = [statics.valueOf(flow.values(site.subject)), statics.argumentsOf(site)];
    if (own.kind === 'function') statics.quietly('argument', () => m.invoke(own, { args, site, text: site.fact.text }));
  }
  return statics.givenTo(call);
}

/** `work`, or `instead` on the paths where that throws. */
export function recovering(m: Machine, work: () => Val, instead: (cause: string | undefined) => Val): Val {
  const [value, thrown] = m.catching(() => awaited(m, work()));
  const onward = m.paths;
  const other = handle(m, thrown, (_, cause) => instead(cause)).value;
  const result = m.either(m.paths, other, value);
  m.paths = m.sets.or(m.paths, onward);
  return result;
}

/** Tries each until one does not throw. */
export function firstToPass<T>(m: Machine, [first, ...rest]: T[], attempt: (each: T) => Val): Val {
  if (first === undefined) return NOTHING;
  const work = (): Val => awaited(m, attempt(first));
  return rest.length === 0 ? work() : recovering(m, work, () => firstToPass(m, rest, attempt));
}

/** Whether `test` is truthy for all, or for any. It stops as `&&` and `||` do. */
export function holdsFor<T>(m: Machine, how: 'all' | 'any', [first, ...rest]: T[], test: (each: T) => Val): Val {
  if (first === undefined) return m.shape(how === 'all', { m, args: [], text: '' });
  const found = m.test(awaited(m, test(first)));
  if (rest.length === 0) return m.boolean(found);
  const [settled, open] = [(): Val => m.boolean(found), (): Val => holdsFor(m, how, rest, test)];
  return how === 'all' ? m.branch(found, open, settled) : m.branch(found, settled, open);
}

/** Throws unless the value is truthy. */
export function demand(m: Machine, value: Val): Val {
  return m.branch(
    m.test(value),
    () => m.narrow(value),
    () => m.raise(failure(undefined)),
  );
}

/** Runs a function that may take a callback in Node's style, and gives what it reports, or else what it returns. */
export function reported(m: Machine, run: (callback: Val) => Val): Val {
  let [paths, error, value]: [number, Val, Val] = [NEVER, NOTHING, NOTHING];
  const report = ({ args: [given = NOTHING, result = NOTHING] }: Invocation): Val => {
    const { cause } = m;
    const caused = m.each(given, (it) => (it.kind === 'plain' && !it.value ? it : { ...it, cause: it.cause ?? cause }));
    [paths, error, value] = [
      m.sets.or(paths, m.paths),
      m.either(m.paths, caused, error),
      m.either(m.paths, result, value),
    ];
    return NOTHING;
  };
  const returned = awaited(m, run(m.shape({ $does: { gives: report } }, { m, args: [], text: 'done' })));
  const settle = (): Val =>
    m.branch(
      m.test(error),
      () => m.raise(m.narrow(error)),
      () => m.narrow(value),
    );
  return m.branch({ yes: paths }, settle, () => returned);
}

/** What an async check gives: it fails only for those who wait for it. */
export const rejects: Shape = (call) => promising(call.m, () => refuse('throws', call));

/** The field of a named object that an argument names, or without a name the whole. */
export function partOf(object: string, argument = 0): Shape {
  return (call) => {
    const key = call.m.narrow(call.args[argument] ?? NOTHING);
    const isNamed =
      textOf(key) !== undefined ||
      (key.kind === 'unknown' && key.libraries?.every(({ source }) => source === 'host') !== false);
    return call.m.shape(isNamed ? `${object}.{arg${argument}}` : object, call);
  };
}

export function partNamed(m: Machine, holder: Val, name: string): Val {
  return m.each(holder, (it) => m.narrow(fieldOf(m, it, name)));
}

/** Lists are taken apart. */
export function flattened(values: Val[]): Val[] {
  return values.flatMap((it) => itemsOf(it) ?? it);
}

export function callsWith(m: Machine, ids: readonly string[]): LibraryCall[] {
  return ids.map((id) => m.find(id)).filter((it): it is LibraryCall => it !== undefined && 'site' in it);
}

/** One value for those that had these ids. */
export function valueWith(m: Machine, ids: readonly string[], text: string): Val {
  const values = ids.map((id) => m.find(id)).filter((it): it is Value => it !== undefined && 'kind' in it);
  return m.statics.valueOf(values, text);
}

/** Calls a method whose parameters are filled by decorators, each of which has a row that says what it gives. */
export function injecting(call: Invocation, callee: Val): Val {
  const { m } = call;
  const injected = (m.step.runs.notes ?? []) as Injected[];
  const count = Math.max(call.args.length, callee.kind === 'function' ? callee.fn.facts.parameters : 0);
  const args: Val[] = Array.from(
    { length: count },
    (_, index) => (injected.length === 0 && call.args[index]) || data(),
  );
  const filled = new Set<number>();
  for (const [position, id] of injected) {
    for (const decorator of callsWith(m, [id])) {
      const { frame, fact } = decorator.site;
      m.at = { file: frame.fn.unit.path, line: fact.line };
      const factory = m.statics.valueOf(m.flow.callees(decorator), fact.text);
      const value = awaited(m, m.invoke(factory, { args: m.statics.givenTo(decorator), text: `@${fact.text}` }));
      // A parameter may have decorators that give it nothing.
      if (value.kind !== 'unknown' || !filled.has(position)) args[position] = value;
      filled.add(position);
    }
  }
  return m.invoke(callee, { ...call, args });
}
