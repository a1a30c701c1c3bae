// What it means when a step returns: the request is passed on, answered or refused.
import { NEVER } from './conditions.ts';
import { isCrash } from './crashes.ts';
import { Machine } from './machine.ts';
import { merge } from './rows.ts';
import type { Protocol } from './rules.ts';
import { isNullish, NOTHING, REST } from './values.ts';
import type { Single, Val } from './values.ts';

function isSuccess(status: Val): boolean {
  return status.kind === 'object' || (status.kind === 'plain' && Number(status.value) < 300);
}

/** Judges what a step returns on the paths where it has neither answered nor passed the request on. */
export function settle(m: Machine, returned: Val, protocol: Protocol): void {
  const { at } = m;
  m.each(returned, (own) => {
    m.at = m.exits.find(([when]) => m.sets.and(when, m.paths) !== NEVER)?.[2] ?? at;
    const isPlain =
      protocol.returns === undefined ||
      (own.kind === 'object' && (own.passes ?? own.answer) !== undefined) ||
      isNullish(own);
    const result = isPlain
      ? own
      : m.shape(protocol.returns ?? 'result', { m, args: [], text: m.step.name, result: own, library: m.library });
    return m.each(result, (it) => {
      conclude(m, it, it.cause ?? own.cause, protocol);
      return NOTHING;
    });
  });
}

/** A field that the step gives only to other clients is missing for this one. */
function addFields(m: Machine, into: string, result: Single): void {
  merge(m, m.shape(into, { m, args: [], text: '', library: m.library }), result);
  if (result.kind === 'unknown' || (result.kind === 'object' && (result.missing || result.fields.has(REST)))) return;
  const steps = m.step.clones.flatMap((id) => m.flow.frame(id) ?? []);
  for (const value of steps.flatMap((frame) => m.flow.returned(frame)))
    for (const name of value.kind === 'object' ? m.flow.fieldNames(value) : []) m.assigned.add(name);
}

function conclude(m: Machine, result: Single, cause: string | undefined, { passes, into, isData }: Protocol): void {
  const { endings } = m;
  const {
    answer,
    isError,
    passes: isPass,
  } = result.kind === 'object' ? result : ({} as Partial<Single & { kind: 'object' }>);
  if (isPass || (isData && !endings.isInHandler && answer && isSuccess(answer))) return endings.passOn();
  if (answer) return endings.send(answer, cause);
  if (isError) return endings.refuse('returns an error', cause, isCrash(result));
  if (endings.isInHandler) return endings.send(NOTHING);
  if (passes === 'true') {
    const test = m.test(result);
    return void m.branch(
      test,
      () => endings.passOn(),
      () => endings.refuse('does not return true', cause ?? m.looked?.text),
    );
  }
  if (passes === 'always' || (passes === 'nothing' && isNullish(result))) {
    if (into !== undefined) addFields(m, into, result);
    return endings.passOn();
  }
  if (passes === 'nothing') {
    // What is not known may be nothing.
    const isNothing = result.kind === 'unknown' ? m.sets.not(m.truthOf(result)) : NEVER;
    return void m.branch(
      { yes: isNothing },
      () => endings.passOn(),
      () => endings.send(NOTHING, cause),
    );
  }
  m.each(endings.status, (status) => {
    if (isNullish(status)) endings.refuse('does not pass the request on', cause ?? m.looked?.text);
    else endings.send(status, cause);
    return NOTHING;
  });
}
