// A promise is settled as soon as it is made. What it fails with is kept until some code waits for it.
import { NEVER } from './conditions.ts';
import type { Invocation, Machine } from './machine.ts';
import { because, data, isCallable, native, NOTHING, object } from './values.ts';
import type { Obj, Promised, Single, Thrown, Val } from './values.ts';

/** Does `work` as an async function does: all paths go on, whatever happens in it. */
export function promising(m: Machine, work: () => Val): Obj {
  const { paths } = m;
  const [value, failures] = m.catching(() => awaited(m, work()));
  const promise = { value, resolved: m.paths, failures, isOpen: false };
  m.paths = paths;
  return object({ promise });
}

export function awaited(m: Machine, value: Val): Val {
  return m.each(value, (it) => {
    if (it.kind === 'plain' && it.isQuery) return { ...it, isQuery: false };
    if (it.kind !== 'object' || !it.promise) return it;
    const { sets, endings } = m;
    const { value: result, resolved, failures, isOpen } = it.promise;
    let pending = sets.without(m.paths, resolved);
    for (const failure of failures) {
      const when = sets.and(m.paths, failure.when);
      if (when !== NEVER) m.thrown.push({ ...failure, when });
      pending = sets.without(pending, when);
    }
    const later = isOpen ? sets.without(pending, sets.or(endings.sent, endings.passed)) : NEVER;
    m.paths = sets.or(sets.and(m.paths, resolved), later);
    return m.narrow(because(m.either(later, data(), result), it.cause));
  });
}

/** Runs a `catch` on the paths that have thrown. It gives what that returns, and the cause of the errors. */
export function handle(
  m: Machine,
  thrown: Thrown[],
  work: (error: Val, cause: string | undefined) => Val,
): { value: Val; cause: string | undefined } {
  const live = thrown.filter(({ when }) => when !== NEVER);
  const first = live.find((it) => it.cause !== undefined);
  const why = first?.cause;
  if (first && why !== undefined && !m.thrownAt.has(why)) m.thrownAt.set(why, first.at);
  m.paths = live.reduce((all, { when }) => m.sets.or(all, when), NEVER);
  if (m.paths === NEVER) return { value: NOTHING, cause: undefined };
  const { cause, isFaint, isCatching } = m;
  if (why !== undefined) [m.cause, m.isFaint] = [why, false];
  m.isCatching = true;
  const value = work(
    m.merge(
      live.map((it) => [
        it.when,
        it.value.kind === 'unknown' ? { ...it.value, isTruthy: true, cause: it.cause } : because(it.value, it.cause),
      ]),
    ),
    why,
  );
  [m.cause, m.isFaint, m.isCatching] = [cause, isFaint, isCatching];
  return { value, cause: why };
}

export function newPromise({ m, args: [executor], site }: Invocation): Val {
  const promise: Promised = { value: NOTHING, resolved: NEVER, failures: [], isOpen: true };
  let settled = NEVER;
  const settle = (work: (value: Val) => Val): Val =>
    native(({ args: [given = NOTHING] }) => {
      const { paths } = m;
      m.paths = m.sets.without(paths, settled);
      settled = m.sets.or(settled, paths);
      const [value, failures] = m.catching(() => work(given));
      promise.value = m.either(m.paths, value, promise.value);
      promise.resolved = m.sets.or(promise.resolved, m.paths);
      promise.failures.push(...failures);
      m.paths = paths;
      return NOTHING;
    });
  const resolve = settle((value) => because(awaited(m, value), m.cause));
  const reject = settle((error) => m.raise(error));
  const { failures } = promising(m, () => m.call(executor ?? NOTHING, [resolve, reject], site)).promise as Promised;
  promise.failures.push(...failures.map((it) => ({ ...it, when: m.sets.without(it.when, settled) })));
  return object({ promise });
}

/** `then`, `catch` and `finally`. Whatever is no promise is taken for one that has resolved, or fails by accident. */
export function chain(self: Single, name: string, { m, args, site }: Invocation): Val {
  const [onValue, onError] = name === 'catch' ? [undefined, args[0]] : args;
  for (const it of args) if (it.kind === 'function') m.coverage.stopShortOf(it.fn);
  return promising(m, () => {
    const [value, thrown] = m.catching(() => {
      if (isCallable(onError)) m.branch({ yes: m.sets.ask('accident') }, () => m.raise(data('an error')));
      return awaited(m, self);
    });
    if (name === 'finally') {
      const resolved = m.paths;
      m.paths = thrown.reduce((all, { when }) => m.sets.or(all, when), resolved);
      m.call(onValue ?? NOTHING, [], site);
      m.thrown.push(...thrown);
      m.paths = m.sets.and(m.paths, resolved);
      return value;
    }
    const first = onValue && onValue.kind !== 'plain' ? m.call(onValue, [value], site) : value;
    if (!onError || onError.kind === 'plain') {
      m.thrown.push(...thrown);
      return first;
    }
    const onward = m.paths;
    const second = handle(m, thrown, (error) => m.call(onError, [error], site)).value;
    const result = m.either(m.paths, second, first);
    m.paths = m.sets.or(m.paths, onward);
    return result;
  });
}
