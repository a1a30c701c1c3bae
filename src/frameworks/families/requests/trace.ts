// Follows a request up to the callers that say where it goes, so that each caller of a wrapper has a row of its own.
import { HOLE } from '../../../flow/api.ts';
import type { FlowReader, Frame, Site } from '../../../flow/api.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { callersOf, isHandedOver } from './callers.ts';
import type { Caller } from './callers.ts';
import { Evaluator } from './evaluator.ts';
import { placeOf, REQUESTS } from './rows.ts';
import type { Destination, Holder } from './rows.ts';
import type { Run } from './terms.ts';

const MAX_DISTANCE = 6;
/** For a call that is not yet known to be a request at all. */
const MAX_BLIND_DISTANCE = 2;
const MAX_READINGS = 5000;
/** If this many readings all say the same, the callers are likely those of a stream or a scheduler, and have no say. */
const MAX_FRUITLESS_READINGS = 100;
const MAX_HOLDERS = 200;

/** Says where a run of the site sends its request. `top` is the frame of the outermost call that is known. */
export type ReadRequest = (on: Evaluator, run: Run, top: Frame) => Destination[];

interface Traced {
  above: Caller[];
  to: Destination[];
  isSpare: boolean;
}

/** `label` names the entry point of a form, given the element that decides where it goes. */
export function traceRequest(
  file: FileScan,
  site: Site,
  rule: string,
  read: ReadRequest,
  label?: (site: Site) => string,
): void {
  const { flow } = file;
  let readings = 0;
  let done = 0;
  const everSaid = new Set<string>();
  const trace = (above: Caller[]): Traced[] => {
    const top = (above.at(-1)?.site ?? site).frame;
    const on = new Evaluator(flow, top);
    const run = above.reduceRight((from, caller) => on.enter(from, caller), on.anyRun(top));
    const to = read(on, run, top);
    const all = callersOf(flow, top);
    const isRun = isHandedOver(flow, top);
    const here = { above, to, isSpare: all.length === 0 && !isRun && flow.callers(top).length > 0 };
    const isDecided = !on.isOpen || (to.length > 0 && to.every(isComplete) && !on.hasAssumed);
    const said = JSON.stringify(to.map(withoutHolders));
    everSaid.add(said);
    const isFruitless = ++done > MAX_FRUITLESS_READINGS && everSaid.size === 1;
    const limit = (to.length > 0 || label) && !isFruitless ? MAX_DISTANCE : MAX_BLIND_DISTANCE;
    if (isDecided || above.length >= limit || readings > MAX_READINGS) return [here];
    const callers = all.filter((caller) => ![site, ...above.map((it) => it.site)].includes(caller.site));
    readings += callers.length;
    const found = callers.flatMap((caller) => trace([...above, caller]));
    if (found.every((each) => JSON.stringify(each.to.map(withoutHolders)) === said)) return [here];
    return isRun && to.some(saysAnything) ? [here, ...found] : found;
  };
  for (const { above, to, isSpare } of trace([]).filter((each) => each.to.length > 0)) {
    const sites = [site, ...above.map((caller) => caller.site)];
    file.emit(REQUESTS, { places: sites.map(placeOf), to, form: label?.(sites.at(-1) ?? site), isSpare, rule });
  }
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
