// The calls of the solved program, looked up from the callee.
import type { Frame } from '../core/frames.ts';
import type { Site } from '../core/sites.ts';
import type { Fn } from '../core/program.ts';
import { isFound } from '../fallbacks/dispatch.ts';

/** The sites outside tests that run it or hand it over. */
export function callersOf(frame: Frame): Site[] {
  return frame.callers.items.filter((site) => !site.frame.forTests);
}

/** Those that give it the arguments that are written there. */
export function directCallersOf(frame: Frame): Site[] {
  return [...new Set(callersOf(frame))].filter(({ targets, args }) =>
    targets.some((target) => target.frame === frame && target.args === args),
  );
}

export function isCalled({ frames }: Fn): boolean {
  const runs = (frame: Frame, { targets }: Site): boolean => targets.some((it) => it.frame === frame && isFound(it));
  return frames.some((frame) => frame.callers.some((site) => runs(frame, site)));
}
