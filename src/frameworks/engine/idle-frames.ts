// Every function is analysed once with no caller. Where each real caller got a clone of it instead, that copy would add
// a second effect of the same call, with an unknown target, which no entry could ever reach.
import type { FlowReader, Frame } from '../../flow/api.ts';
import type { Effect } from '../../model/behaviour.ts';
import { SUBSCRIBERS } from '../families/channels/ends.ts';
import { EFFECTS, ENTRIES } from './findings.ts';
import type { Join } from './findings.ts';

export function idleTest(found: Join, flow: FlowReader): (frame: Frame | undefined) => boolean {
  const handlers = handlerFrames(found);
  const isIdle = (frame: Frame | undefined): boolean => {
    if (!frame?.closure) return false;
    if (frame.caller) return isIdle(frame.caller);
    const runs = handlers.has(frame.id) || flow.callers(frame).length > 0;
    return (!runs && flow.framesOfFn(frame.fn).length > 1) || isIdle(frame.closure.environment);
  };
  return isIdle;
}

export function withoutIdleEffects(found: Join, flow: FlowReader): readonly Effect[] {
  const effects = found.rows(EFFECTS);
  if (effects.every(({ target }) => target !== '')) return effects;
  const isIdle = idleTest(found, flow);
  const placeOf = ({ clone, line, category }: Effect): string => `${flow.frame(clone)?.fn.id} ${line} ${category}`;
  const covered = new Set(effects.filter(({ clone }) => !isIdle(flow.frame(clone))).map(placeOf));
  return effects.filter(
    (effect) => effect.target !== '' || !isIdle(flow.frame(effect.clone)) || !covered.has(placeOf(effect)),
  );
}

function handlerFrames(found: Join): Set<number> {
  return new Set([
    ...found
      .rows(ENTRIES)
      .flatMap(({ handlers, middleware }) => [...handlers, ...middleware.flatMap(({ clones }) => clones)]),
    ...found.rows(SUBSCRIBERS).flatMap(({ clones }) => clones),
  ]);
}
