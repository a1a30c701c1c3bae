// Follows a request up to the callers that say where it goes, so that each caller of a wrapper has a row of its own.
import { HOLE, Memos } from '../../../flow/api.ts';
import type { FlowReader, Frame, Site, Target } from '../../../flow/api.ts';
import { gather, groupBy } from '../../../model/collections.ts';
import { Numbering } from '../../../model/numbering.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { callersOf, isHandedOver } from './callers.ts';
import { Evaluator } from './evaluator.ts';
import { placeOf, REQUESTS } from './rows.ts';
import type { Destination, Holder } from './rows.ts';
import type { Run } from './terms.ts';

const MAX_DISTANCE = 6;
/** For a call that is not yet known to be a request at all. */
const MAX_BLIND_DISTANCE = 2;
const MAX_READINGS = 5000;
/** If this many chains end and all say the same, the callers are likely those of a stream or a scheduler, and have no say. */
const MAX_FRUITLESS_CHAINS = 100;
const MAX_HOLDERS = 200;

/** Says where a run of the site sends its request. `top` is the frame of the outermost call that is known. */
export type ReadRequest = (on: Evaluator, run: Run, top: Frame) => Destination[];

export interface Tracing {
  /** Names the entry point of a form, given the element that decides where it goes. */
  label?: (site: Site) => string;
  /**
   * Texts and solver objects that stand for all that `read` captures. Each chain of callers is then read again only if
   * an edit touches it. `read` must emit nothing, and use none of the scan's caches, such as its matcher.
   */
  captured?: readonly (string | object | undefined)[];
}

/** A caller. Its target goes by position, since a replay makes those anew. */
interface Step {
  site: Site;
  position: number;
}

/** What one chain of callers makes of the request. */
interface Reading {
  to: Destination[];
  /** The same for all readings that go to the same place. */
  said: string;
  /** Those of the chain's top that may have a say. */
  callers: Step[];
  /** A library may run the chain's top. */
  isRun: boolean;
  isSpare: boolean;
  /** Nothing runs the chain's top, since each caller has a clone of it. */
  isIdle: boolean;
}

interface Chain {
  /** Innermost first. */
  above: Step[];
  reading: Reading;
  longer: Chain[];
}

export function traceRequest(file: FileScan, site: Site, rule: string, read: ReadRequest, tracing: Tracing = {}): void {
  const { label, captured } = tracing;
  const readChain = (above: Step[]): Reading => readingOf(file.flow, site, above, read);
  const root = growChains(captured ? remembered(file, [site, ...captured], readChain) : readChain, !!label);
  for (const { above, reading } of decisiveChains(root)) {
    const { to, isSpare } = reading;
    if (to.length === 0) continue;
    const sites = [site, ...above.map((step) => step.site)];
    file.emit(REQUESTS, { places: sites.map(placeOf), to, form: label?.(sites.at(-1) ?? site), isSpare, rule });
  }
}

type ReadChain = (above: Step[]) => Reading;

function keptReadings(): { memos: Memos<string, Reading>; numbers: Numbering } {
  return { memos: new Memos(), numbers: new Numbering() };
}

function remembered(file: FileScan, captured: NonNullable<Tracing['captured']>, read: ReadChain): ReadChain {
  const { memos, numbers } = file.kept(keptReadings);
  const start = captured.map((item) => numbers.of(item)).join();
  return (above) => {
    const key = above.reduce((text, { site, position }) => `${text} ${numbers.of(site)}:${position}`, start);
    return memos.get(key, () => read(above));
  };
}

function readingOf(flow: FlowReader, site: Site, above: Step[], read: ReadRequest): Reading {
  const top = (above.at(-1)?.site ?? site).frame;
  const on = new Evaluator(flow, top);
  const run = above.reduceRight(
    (from, step) => on.enter(from, { site: step.site, target: flow.targets(step.site)[step.position] as Target }),
    on.anyRun(top),
  );
  const to = read(on, run, top);
  const all = callersOf(flow, top);
  const isRun = isHandedOver(flow, top);
  const isDecided = !on.isOpen || (to.length > 0 && to.every(isComplete) && !on.hasAssumed);
  const callers = (isDecided ? [] : all)
    .filter((caller) => caller.site !== site && !above.some((step) => step.site === caller.site))
    .map((caller) => ({ site: caller.site, position: flow.targets(caller.site).indexOf(caller.target) }));
  const isUncalled = all.length === 0 && !isRun;
  const isSpare = isUncalled && flow.callers(top).length > 0;
  const isIdle = isUncalled && flow.framesOfFn(top.fn).length > 1;
  return { to, said: JSON.stringify(to.map(withoutHolders)), callers, isRun, isSpare, isIdle };
}

/** All chains grow by one call at a time, so that the bounds treat no caller differently for coming first. */
function growChains(read: ReadChain, isSurelySent: boolean): Chain {
  const chainOf = (above: Step[]): Chain => ({ above, reading: read(above), longer: [] });
  const root = chainOf([]);
  let [level, count, ended, isFruitful] = [[root], 1, 0, false];
  for (let distance = 0; distance < MAX_DISTANCE && count <= MAX_READINGS; distance++) {
    const isBlind = distance < MAX_BLIND_DISTANCE;
    const open = level.filter(
      ({ reading: { to, callers } }) => callers.length > 0 && (isBlind || isSurelySent || to.length > 0),
    );
    ended += level.filter(({ reading }) => !reading.isIdle).length - open.length;
    isFruitful ||= level.some(({ reading }) => reading.said !== root.reading.said);
    if (!isBlind && !isFruitful && ended > MAX_FRUITLESS_CHAINS) break;
    level = gather(affordable(open, MAX_READINGS - count), (chain) => {
      chain.longer = chain.reading.callers.map((step) => chainOf([...chain.above, step]));
      return chain.longer;
    });
    count += level.length;
  }
  return root;
}

/** Where there is no room for the callers of all, those with the fewest go on, and those whose callers no other shares. */
function affordable(chains: Chain[], room: number): Chain[] {
  const counts = chains.map(({ reading }) => reading.callers.length).sort((a, b) => a - b);
  let left = room;
  const tooMany = counts.find((count) => (left -= count) < 0) ?? Infinity;
  const byTop = groupBy(chains, topOf);
  return chains.filter((chain) => chain.reading.callers.length < tooMany || byTop.get(topOf(chain))?.length === 1);
}

function topOf({ above }: Chain): Frame | undefined {
  return above.at(-1)?.site.frame;
}

/** The shortest that say all that the longer ones do. */
function decisiveChains(chain: Chain): Chain[] {
  const { said, isRun, to } = chain.reading;
  const found = gather(chain.longer, decisiveChains);
  if (found.every(({ reading }) => reading.said === said)) return [chain];
  return isRun && to.some(saysAnything) ? [chain, ...found] : found;
}

function withoutHolders(to: Destination): Destination {
  return 'urls' in to ? { ...to, holders: undefined } : to;
}

function isComplete(to: Destination): boolean {
  if (!('urls' in to)) return true;
  return (
    to.urls.length > 0 && [...to.methods, ...to.urls].every((text) => !text.replace(/\?[^/].*/s, '').includes(HOLE))
  );
}

function saysAnything(to: Destination): boolean {
  return !('urls' in to) || to.urls.some((url) => /\w\//.test(url.split(HOLE).join('')));
}

/** The frame, those that it is written in, and all that call or render them. */
export function holdersOf(flow: FlowReader, start: Frame): Holder[] {
  const frames = new Set([start]);
  const holders: Holder[] = [];
  for (const frame of frames) {
    if (holders.length === MAX_HOLDERS) break;
    const around = frame.closure?.environment;
    const above = callersOf(flow, frame).map(({ site }) => site.frame);
    if (above.length === 0 && around?.closure) above.push(around);
    holders.push({ file: frame.fn.unit.path, clone: frame.id, isOutermost: above.length === 0 });
    for (const next of above) frames.add(next);
  }
  return holders;
}
