// Every function is analysed once with no caller. Where each real caller got a clone of it instead, that copy would add
// a second effect of the same call, with an unknown target, which no entry could ever reach.
import type { Frame } from '../../flow/api.ts';
import type { Effect } from '../../model/behaviour.ts';
import type { Recognition } from './recognition.ts';

export function withoutIdleEffects(cx: Recognition): Effect[] {
  const { flow, effects } = cx;
  if (effects.every(({ target }) => target !== '')) return effects;
  const handlers = handlerFrames(cx);
  const isIdle = (frame: Frame | undefined): boolean => {
    if (!frame?.closure) return false;
    if (frame.caller) return isIdle(frame.caller);
    const runs = handlers.has(frame.id) || flow.callers(frame).length > 0;
    return (!runs && flow.framesOfFn(frame.fn).length > 1) || isIdle(frame.closure.environment);
  };
  const placeOf = ({ clone, line, category }: Effect): string => `${flow.frame(clone)?.fn.id} ${line} ${category}`;
  const covered = new Set(effects.filter(({ clone }) => !isIdle(flow.frame(clone))).map(placeOf));
  return effects.filter(
    (effect) => effect.target !== '' || !isIdle(flow.frame(effect.clone)) || !covered.has(placeOf(effect)),
  );
}

function handlerFrames({ entries, subscribers }: Recognition): Set<number> {
  return new Set([
    ...entries.flatMap(({ handlers, middleware }) => [...handlers, ...middleware.flatMap(({ clones }) => clones)]),
    ...subscribers.flatMap(({ frames }) => frames.map(({ id }) => id)),
  ]);
}
