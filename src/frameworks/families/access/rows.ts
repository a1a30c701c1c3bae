// Does what a row says. rules.ts describes the rows.
import { altered } from './altered.ts';
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import { isCrash } from './crashes.ts';
import type { Invocation, Machine } from './machine.ts';
import { copyFields, itemsOf, write } from './members.ts';
import { keepError } from './pending-error.ts';
import type { CallRow, Does } from './rules.ts';
import { placeOf, reasonOf } from './shapes.ts';
import { because, data, failure, isAbsent, isCallable, NOTHING, object, plain } from './values.ts';
import type { Val } from './values.ts';
import type { MatchedRow } from './world.ts';

export const PASSES = object({ passes: true, missing: data, intercept: () => true });

/** Applies the last of `rows` whose conditions hold. */
export function applyRows(
  rows: MatchedRow[],
  call: Invocation,
  apply: (row: CallRow, at: Invocation) => Val,
  otherwise: () => Val,
): Val {
  const last = rows.at(-1);
  if (!last) return otherwise();
  const { m } = call;
  const { row, library, member } = last;
  const at = altered(call, { library, member, made: last.call });
  const all = (conditions: CallRow['when']): When[] =>
    Object.entries(conditions ?? {}).map(([text, pattern]) =>
      matches(m, m.shape(text.replace(/^\{(.*)\}$/, '$1'), at), new RegExp(pattern)),
    );
  const yes = [...all(row.when), ...all(row.unless).map((it) => m.sets.not(it))].reduce(
    (a, b) => m.sets.and(a, b),
    ALWAYS,
  );
  return m.branch(
    { yes },
    () => apply(row, at),
    () => applyRows(rows.slice(0, -1), call, apply, otherwise),
  );
}

function matches(m: Machine, value: Val, pattern: RegExp): When {
  return m.alternatives(value).reduce((all, [when, it]) => {
    const items = itemsOf(it);
    let yes: When;
    if (items) yes = items.reduce((any, item) => m.sets.or(any, matches(m, item, pattern)), NEVER);
    else if (it.kind === 'unknown') yes = pattern.test('function') && it.libraries ? ALWAYS : m.ask(it, pattern.source);
    else if (it.kind === 'plain') yes = it.value !== undefined && pattern.test(String(it.value)) ? ALWAYS : NEVER;
    else yes = pattern.test(isCallable(it) ? 'function' : 'object') ? ALWAYS : NEVER;
    return m.sets.or(all, m.sets.and(when, yes));
  }, NEVER);
}

/** `usual` is what the call gives where the row does not say. */
export function perform(does: Does, call: Invocation, usual: () => Val): Val {
  const { m } = call;
  if (does.needs === undefined) return performAll(does, call, usual, reasonOf(call, 'finds no credentials'));
  return m.each(m.shape(does.needs, call), (needed) => {
    if (isAbsent(needed)) return performAll(does, call, usual, needed.cause);
    m.mayFail();
    const callback = does.reports === undefined ? undefined : m.shape(does.reports, call);
    return isCallable(callback) ? m.call(callback, [m.shape('data', call), usual()], call.site) : usual();
  });
}

function performAll(does: Does, call: Invocation, usual: () => Val, cause: string | undefined): Val {
  const { m } = call;
  const { endings } = m;
  for (const [place, shape] of Object.entries(does.sets ?? {})) {
    const [holder, name] = placeOf(place, call);
    const value = because(m.see(m.shape(shape, call)), m.firmCause);
    if (name !== undefined) write(m, holder, name, value);
  }
  for (const [place, shape] of Object.entries(does.merges ?? {})) merge(m, m.shape(place, call), m.shape(shape, call));
  if (does.status !== undefined) endings.setStatus(m.shape(does.status, call));
  const callback = does.reports === undefined ? undefined : m.shape(does.reports, call);
  if (isCallable(callback)) return m.call(callback, [m.see(failure(cause)), plain(undefined, cause)], call.site);
  if (does.refuses) return refuse(does.refuses, call, cause);
  if (does.throws !== undefined) return m.raise(object({ answer: m.shape(does.throws, call), isError: true }));
  if (does.sends !== undefined) send(does.sends === true ? NOTHING : m.shape(does.sends, call), call);
  if (does.passes) passOn(m, does.fails === undefined ? NOTHING : m.shape(does.fails, call));
  const callee = does.runs && m.shape(does.runs.fn, call);
  const args = does.runs?.with.map((shape) => m.shape(shape, call)) ?? [];
  const result =
    callee && callee.kind !== 'plain'
      ? m.invoke(callee, { args, text: call.text, isStep: callee.kind === 'function' })
      : undefined;
  if (does.gives !== undefined) return m.shape(does.gives, altered(call, { result }));
  return result ?? (does.passes ? PASSES : usual());
}

export function merge(m: Machine, to: Val, from: Val): void {
  m.each(to, (holder) => {
    if (holder.kind === 'object') copyFields(m, holder, from, false);
    return NOTHING;
  });
}

/** Ends the request for want of credentials. After `answers` or `next`, the caller goes on, but middleware does not. */
export function refuse(
  how: NonNullable<Does['refuses']>,
  call: Invocation,
  cause = reasonOf(call, 'finds no credentials'),
): Val {
  const { m, step, args } = call;
  const error = m.see(failure(cause));
  if (how === 'throws') return m.raise(error);
  const next = how === 'next' ? (step ?? args).findLast((it) => isCallable(it)) : undefined;
  if (next) m.call(next, [error], call.site);
  else m.endings.refuse('refuses', cause);
  call.refused?.(m.paths);
  return NOTHING;
}

/** `end()` after an answer is no second one. */
function send(status: Val, { m, args }: Invocation): void {
  m.endings.setBody(args[0]);
  m.branch({ yes: args.length === 0 ? m.sets.not(m.endings.sent) : ALWAYS }, () => m.endings.send(status));
}

function passOn(m: Machine, error: Val): void {
  // What is made here in order to be passed on, as by `createError(401)`, is never falsy.
  const isMade =
    error.kind === 'unknown' && error.text.endsWith('()') && (m.cause !== undefined || /err|boom/i.test(error.text));
  const test = m.test(isMade ? plain(true) : error);
  m.branch(
    { yes: test.yes },
    () => {
      keepError(m, error, test.ifYes ?? m.cause);
      m.endings.refuse('passes an error on', test.ifYes ?? m.cause, isCrash(error));
    },
    () => m.endings.passOn(),
  );
}
