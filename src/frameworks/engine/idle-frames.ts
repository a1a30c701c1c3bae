// Every function is analysed once with no caller. Where each real caller got a clone of it instead, that copy would add
// a second effect of the same call, with an unknown target, which no entry could ever reach.
import type { FlowReader, Frame } from '../../flow/api.ts';
import type { Effect } from '../../model/behaviour.ts';
import { cached } from '../../model/collections.ts';
import { SUBSCRIBERS } from '../families/channels/ends.ts';
import { EFFECTS, ENTRIES } from './findings.ts';
import type { Join } from './findings.ts';

export function idleTest(found: Join, flow: FlowReader): (frame: Frame | undefined) => boolean {
  const handlers = handlerFrames(found);
  const known = new Map<Frame, boolean>();
  const isIdle = (frame: Frame | undefined): boolean => {
    if (!frame?.closure) return false;
    if (frame.caller) return isIdle(frame.caller);
    const isSpare = cached(
      known,
      frame,
      () => !handlers.has(frame.id) && flow.callers(frame).length === 0 && flow.framesOfFn(frame.fn).length > 1,
    );
    return isSpare || isIdle(frame.closure.environment);
  };
  return isIdle;
}

export function withoutIdleEffects(found: Join, flow: FlowReader): readonly Effect[] {
  const effects = found.rows(EFFECTS);
  const unknown = effects.filter(({ target }) => target === '');
  if (unknown.length === 0) return effects;
  const isIdle = idleTest(found, flow);
  const idle = new Set(unknown.filter(({ clone }) => isIdle(flow.frame(clone))));
  const functions = new Set([...idle].map(({ clone }) => flow.frame(clone)?.fn.id));
  const placeOf = ({ clone, line, category }: Effect): string => `${flow.frame(clone)?.fn.id} ${line} ${category}`;
  const beside = effects.filter(({ clone }) => functions.has(flow.frame(clone)?.fn.id));
  const covered = new Set(beside.filter(({ clone }) => !isIdle(flow.frame(clone))).map(placeOf));
  return effects.filter((effect) => !idle.has(effect) || !covered.has(placeOf(effect)));
}

function handlerFrames(found: Join): Set<number> {
  const frames = new Set<number>();
  const add = (clones: number[]): void => clones.forEach((clone) => frames.add(clone));
  for (const { handlers, middleware } of found.rows(ENTRIES)) {
    add(handlers);
    for (const { clones } of middleware) add(clones);
  }
  for (const { clones } of found.rows(SUBSCRIBERS)) add(clones);
  return frames;
}
