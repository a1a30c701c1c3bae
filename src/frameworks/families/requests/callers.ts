// The calls that give a frame its arguments.
import type { FlowReader, Frame, Site, Target } from '../../../flow/api.ts';

export interface Caller {
  site: Site;
  target: Target;
}

/** Not those that only hand the function over, nor guesses, which pass no arguments. */
export function callersOf(flow: FlowReader, frame: Frame): Caller[] {
  const callers: Caller[] = [];
  for (const site of new Set(flow.callers(frame))) {
    for (const target of flow.targets(site))
      if (target.frame === frame && target.kind !== 'passed' && target.via !== 'guess') callers.push({ site, target });
  }
  return callers;
}

/** Whether a library may run it with arguments of its own. One whose rules link to the function says which. */
function isHandedOver(flow: FlowReader, frame: Frame): boolean {
  return flow.callers(frame).some((site) => {
    const targets = flow.targets(site).filter((target) => target.frame.fn === frame.fn);
    return targets.every(({ kind }) => kind === 'passed');
  });
}

export function renders({ fn }: Frame): boolean {
  return fn.facts.calls.some(({ kind }) => kind === 'render');
}

/** A caller. Its target goes by position, since a replay makes those anew. */
export interface Step {
  site: Site;
  position: number;
}

/** Who runs a frame. */
export interface Callers {
  steps: Step[];
  /** A library may run it. */
  isRun: boolean;
  isSpare: boolean;
  /** Nothing runs it, since each caller has a clone of it. */
  isIdle: boolean;
}

export function allCallers(flow: FlowReader, frame: Frame): Callers {
  const steps = callersOf(flow, frame).map(({ site, target }) => ({
    site,
    position: flow.targets(site).indexOf(target),
  }));
  const isRun = isHandedOver(flow, frame);
  const isUncalled = steps.length === 0 && !isRun;
  const isSpare = isUncalled && flow.callers(frame).length > 0;
  return { steps, isRun, isSpare, isIdle: isUncalled && flow.framesOfFn(frame.fn).length > 1 };
}
