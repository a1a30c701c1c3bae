// The chains of calls that lead to a request, and those among them that decide where it goes.
import { HOLE } from '../../../flow/api.ts';
import type { Frame, Site } from '../../../flow/api.ts';
import { gather, groupBy } from '../../../model/collections.ts';
import type { Callers, Step } from './callers.ts';
import type { Destination } from './rows.ts';

const MAX_DISTANCE = 6;
/** For a call that is not yet known to be a request at all. */
const MAX_BLIND_DISTANCE = 2;
const MAX_READINGS = 5000;
/** If this many chains end and all say the same, the callers are likely those of a stream or a scheduler, and have no say. */
const MAX_FRUITLESS_CHAINS = 100;

/** What one chain of callers makes of the request. */
export interface Reading {
  to: Destination[];
  /** The same for all readings that go to the same place. */
  said: string;
  /** The callers of the chain's top have no say. */
  isDecided: boolean;
}

/** What all the chains of one request are read with. */
export interface Trace {
  site: Site;
  /** Otherwise a call that seems to go nowhere is followed only a little way. */
  isSurelySent: boolean;
  read(above: Step[]): { readonly value: Reading };
  callers(frame: Frame): Callers;
}

/** It may last from one link to the next, with the longer ones that it has led to. */
export class Chain {
  /** Innermost first. */
  readonly above: Step[];
  /** The frame of its outermost call. */
  readonly top: Frame;
  private readonly trace: Trace;
  private readonly result: { readonly value: Reading };
  private longer: Chain[] = [];

  constructor(trace: Trace, above: Step[] = []) {
    this.trace = trace;
    this.above = above;
    this.top = (above.at(-1) ?? trace).site.frame;
    this.result = trace.read(above);
  }

  get reading(): Reading {
    return this.result.value;
  }

  /** The shortest chains from this one that say all that the longer ones do. */
  decisive(): Chain[] {
    this.grow();
    return this.shortest();
  }

  /** All chains grow by one call at a time, so that the bounds treat no caller differently for coming first. */
  private grow(): void {
    const { trace } = this;
    const { said } = this.reading;
    let level: Chain[] = [this];
    let [count, ended, isFruitful] = [1, 0, false];
    for (let distance = 0; distance < MAX_DISTANCE && count <= MAX_READINGS; distance++) {
      const isBlind = distance < MAX_BLIND_DISTANCE;
      const open = new Map<Chain, Step[]>();
      for (const chain of level) {
        const steps = chain.nextSteps(isBlind);
        if (steps.length > 0) open.set(chain, steps);
      }
      isFruitful ||= level.some(({ reading }) => reading.said !== said);
      if (!isFruitful) ended += level.filter(({ top }) => !trace.callers(top).isIdle).length - open.size;
      if (!isBlind && !isFruitful && ended > MAX_FRUITLESS_CHAINS) break;
      const growing = affordable(open, MAX_READINGS - count);
      level = gather(level, (chain) => chain.extend(growing.get(chain) ?? []));
      count += level.length;
    }
    for (const chain of level) chain.extend([]);
  }

  /** The callers of its top that may have a say. */
  nextSteps(isBlind: boolean): Step[] {
    const { trace, above, top } = this;
    const { isDecided, to } = this.reading;
    if (isDecided || !(isBlind || trace.isSurelySent || to.length > 0)) return [];
    return trace.callers(top).steps.filter(({ site }) => site !== trace.site && !above.some((it) => it.site === site));
  }

  extend(steps: Step[]): Chain[] {
    if (steps.length === 0 && this.longer.length === 0) return this.longer;
    const old = groupBy(this.longer, ({ above }) => above.at(-1)?.site);
    return (this.longer = steps.map(
      (step) =>
        old.get(step.site)?.find(({ above }) => above.at(-1)?.position === step.position) ??
        new Chain(this.trace, [...this.above, step]),
    ));
  }

  private shortest(): Chain[] {
    const { said, to } = this.reading;
    const found = gather(this.longer, (chain) => chain.shortest());
    if (found.every(({ reading }) => reading.said === said)) return [this];
    return to.some(saysAnything) && this.trace.callers(this.top).isRun ? [this, ...found] : found;
  }
}

/** Where there is no room for the callers of all, those with the fewest go on, and those whose callers no other shares. */
function affordable(open: Map<Chain, Step[]>, room: number): Map<Chain, Step[]> {
  const counts = [...open.values()].map(({ length }) => length).sort((a, b) => a - b);
  let left = room;
  const tooMany = counts.find((count) => (left -= count) < 0);
  if (tooMany === undefined) return open;
  const byTop = groupBy(open.keys(), ({ top }) => top);
  return new Map([...open].filter(([{ top }, steps]) => steps.length < tooMany || byTop.get(top)?.length === 1));
}

function saysAnything(to: Destination): boolean {
  return !('urls' in to) || to.urls.some((url) => /\w\//.test(url.split(HOLE).join('')));
}
