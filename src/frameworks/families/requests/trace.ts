// Follows a request up to the callers that say where it goes, so that each caller of a wrapper has a row of its own.
// The solver merges a wrapper's callers, so the URL is worked out again from the facts.
import { HOLE, Memo, Memos } from '../../../flow/api.ts';
import type { FlowReader, Frame, Site, Target } from '../../../flow/api.ts';
import { cached } from '../../../model/collections.ts';
import { Numbering } from '../../../model/numbering.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { Chain } from './caller-chains.ts';
import type { Reading, Trace } from './caller-chains.ts';
import { allCallers, callersOf } from './callers.ts';
import type { Callers, Step } from './callers.ts';
import { Evaluator } from './evaluator.ts';
import { placeOf, REQUESTS } from './rows.ts';
import type { Destination, Holder, RequestRow } from './rows.ts';
import type { Run } from './terms.ts';

const MAX_HOLDERS = 200;

/** Says where a run of the site sends its request. `top` is the frame of the outermost call that is known. */
export type ReadRequest = (on: Evaluator, run: Run, top: Frame) => Destination[];

export interface Tracing {
  /** Names the entry point of a form, given the element that decides where it goes. */
  label?: (site: Site) => string;
  /**
   * Texts and solver objects that stand for all that `read` and `label` capture. Each chain of callers is then read again only if
   * an edit touches it. `read` must emit nothing, and use none of the scan's caches, such as its matcher.
   */
  captured?: readonly (string | object | undefined)[];
}

/** What tracing keeps from one link to the next. */
class Traces {
  /** Thousands of chains may end in the same few frames. */
  readonly callers = new Memos<Frame, Callers>();
  private readonly rows = new WeakMap<Site, Map<string, Memo<RequestRow[]>>>();
  private readonly numbers = new Numbering();

  rowsOf(site: Site, captured: NonNullable<Tracing['captured']>, make: () => Memo<RequestRow[]>): RequestRow[] {
    const ofSite = this.rows.get(site) ?? new Map<string, Memo<RequestRow[]>>();
    this.rows.set(site, ofSite);
    return cached(ofSite, captured.map((item) => this.numbers.of(item)).join(), make).value;
  }
}

function newTraces(): Traces {
  return new Traces();
}

export function traceRequest(file: FileScan, site: Site, rule: string, read: ReadRequest, tracing: Tracing = {}): void {
  const { flow } = file;
  const { label, captured } = tracing;
  const traces = file.kept(newTraces);
  const trace: Trace = {
    site,
    isSurelySent: !!label,
    read: (above) =>
      captured ? new Memo(() => readingOf(flow, site, above, read)) : { value: readingOf(flow, site, above, read) },
    callers: (frame) => traces.callers.get(frame, () => allCallers(flow, frame)),
  };
  const rowOf = ({ above, top, reading: { to } }: Chain): RequestRow => {
    const sites = [site, ...above.map((step) => step.site)];
    const { isSpare } = trace.callers(top);
    return { places: sites.map(placeOf), to, form: label?.(sites.at(-1) ?? site), isSpare, rule };
  };
  const root = new Chain(trace);
  const find = (): RequestRow[] =>
    root
      .decisive()
      .filter(({ reading }) => reading.to.length > 0)
      .map(rowOf);
  const rows = captured ? traces.rowsOf(site, [rule, ...captured], () => new Memo(find)) : find();
  // A call may match twice, and joins tell rows apart by identity.
  for (const row of rows) file.emit(REQUESTS, { ...row });
}

function readingOf(flow: FlowReader, site: Site, above: Step[], read: ReadRequest): Reading {
  const top = (above.at(-1)?.site ?? site).frame;
  const on = new Evaluator(flow, top);
  const run = above.reduceRight(
    (from, step) => on.enter(from, { site: step.site, target: flow.targets(step.site)[step.position] as Target }),
    on.anyRun(top),
  );
  const to = read(on, run, top);
  const isDecided = !on.isOpen || (to.length > 0 && to.every(isComplete) && !on.hasAssumed);
  return { to, said: JSON.stringify(to.map(withoutHolders)), isDecided };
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
