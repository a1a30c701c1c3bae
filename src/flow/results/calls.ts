// From solved frames to edges: between clones for reachability, and between symbols for display.
import { addTo, gather } from '../../model/collections.ts';
import type { CallCounts, Clone, LibraryUse, LinkedEdge, OutEdge, RunKind, UnresolvedCall } from '../../model/edges.ts';
import type { CallFact } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { Mark } from '../core/sites.ts';
import type { Frame } from '../core/frames.ts';
import type { Site, Target } from '../core/sites.ts';
import type { Fn, Unit } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import { isSaturated, isStandardMethod } from '../fallbacks/dispatch.ts';
import { hintOf } from '../rules/sites.ts';

/** A site with more targets than this is wide dispatch. */
const MAX_LISTED_TARGETS = 8;
const VIA_ORDER = ['direct', 'dispatch', 'flow', 'wrapper', 'guess'];
const NO_EDGES: readonly OutEdge[] = [];

export interface CallResults {
  clones: Clone[];
  edges: LinkedEdge[];
  unresolved: UnresolvedCall[];
  libraryUses: LibraryUse[];
  counts: CallCounts;
}

export function collectCalls(s: Solver, unit: Unit): CallResults {
  const counts = { project: 0, library: 0, builtIn: 0, unresolved: 0 };
  const results: CallResults = { clones: [], edges: [], unresolved: [], libraryUses: [], counts };
  const frameless = new Set<SymbolId>();
  for (const fn of unit.functions) {
    const frames = fn.frames.items;
    if (frames.length > 0) collectFunction(fn, frames, results);
    else frameless.add(fn.id);
  }
  for (const symbol of frameless)
    results.clones.push({ id: s.cloneNumber(`frameless ${symbol}`), symbol, edges: NO_EDGES });
  return results;
}

/** A frame with its own edges, before any rule replaces them or adds links. */
export function cloneOf(frame: Frame): Clone {
  return readFrame(frame, undefined);
}

export function servesTests(frame: Frame): boolean {
  return frame.forTests && !frame.fn.unit.isTest;
}

function collectFunction(fn: Fn, frames: readonly Frame[], results: CallResults): void {
  const merged = new MergedEdges();
  const sitesByFact = new Map<CallFact, Site[]>();
  for (const frame of frames) {
    const shown = !servesTests(frame);
    results.clones.push(readFrame(frame, shown ? merged : undefined));
    if (shown) for (const site of frame.sites) if (site.fact.kind !== 'access') addTo(sitesByFact, site.fact, site);
  }
  for (const edge of merged.edges) results.edges.push(edge);
  for (const [fact, sites] of sitesByFact) classify(fn, fact, sites, results);
}

function readFrame(frame: Frame, merged: MergedEdges | undefined): Clone {
  const found: OutEdge[] = [];
  for (const site of frame.sites) if (site.targets.length > 0) collectSite(site, found, merged);
  // A list that has grown has room to spare, which its copy has not.
  const edges = found.length > 0 ? found.slice() : NO_EDGES;
  const { id, fn } = frame;
  return servesTests(frame) ? { id, symbol: fn.id, forTests: true, edges } : { id, symbol: fn.id, edges };
}

function collectSite(site: Site, cloneEdges: OutEdge[], merged: MergedEdges | undefined): void {
  const { frame, fact, targets } = site;
  const { line } = fact;
  const count =
    targets.length === 1 ? 1 : new Set(targets.filter(({ kind }) => kind === 'call').map((t) => t.frame.fn)).size;
  const saturated = isSaturated(site);
  const seen = targets.length > 1 ? new Map<Frame, RunKind>() : undefined;
  for (const target of targets) {
    if (seen?.get(target.frame) === target.kind) continue;
    seen?.set(target.frame, target.kind);
    const kind: RunKind = target.kind === 'call' && count > MAX_LISTED_TARGETS ? 'wide' : target.kind;
    const via = viaOf(site, target, count);
    const to = target.frame.id;
    cloneEdges.push(saturated ? { to, kind, line, via, saturated } : { to, kind, line, via });
    if (!merged) continue;
    const edge: LinkedEdge = { from: frame.fn.id, to: target.frame.fn.id, kind, line, via };
    if (saturated) edge.saturated = true;
    if (
      kind === 'call' &&
      target.args === site.args &&
      !site.args.spread &&
      fact.kind !== 'decorate' &&
      via !== 'guess'
    ) {
      edge.argumentCount = fact.args.length;
    }
    merged.add(edge);
  }
}

function viaOf(site: Site, { via, kind, frame }: Target, count: number): Target['via'] {
  if (kind !== 'call' || via === 'guess') return via;
  if (hintOf(site)?.bodies.includes(frame.fn.id) && count === 1) return 'direct';
  return via === 'direct' && count > 1 ? 'flow' : via;
}

/** One function's edges. It keeps the surest account of each. */
class MergedEdges {
  readonly edges: LinkedEdge[] = [];
  private readonly placesByCallee = new Map<SymbolId, number[]>();

  add(edge: LinkedEdge): void {
    for (const place of this.placesByCallee.get(edge.to) ?? []) {
      const known = this.edges[place] as LinkedEdge;
      if (known.line !== edge.line || plainKind(known) !== plainKind(edge)) continue;
      if (doubt(edge) < doubt(known)) this.edges[place] = edge;
      return;
    }
    addTo(this.placesByCallee, edge.to, this.edges.push(edge) - 1);
  }
}

function plainKind({ kind }: LinkedEdge): LinkedEdge['kind'] {
  return kind === 'wide' ? 'call' : kind;
}

function doubt({ kind, via }: LinkedEdge): number {
  return VIA_ORDER.indexOf(via) + (kind === 'wide' ? VIA_ORDER.length : 0);
}

/** `queue.push()` on a package, or on what it made, is the package's. On some result it may well be an array's. */
function callsExport({ library }: Site): boolean {
  return (library?.callees ?? []).some(({ path }) => {
    const owner = path.kind === 'member' ? path.of.path : undefined;
    return owner?.kind === 'import' || (owner?.kind === 'result' && !owner.call.site.frame.closure);
  });
}

function callsOutside({ library }: Site): boolean {
  return library?.callees.some(({ source }) => source !== 'missing') ?? false;
}

function packagesAt(sites: Site[]): string[] {
  const packages: string[] = [];
  for (const { source, package: name } of gather(sites, ({ library }) => library?.callees ?? []))
    if (source !== 'missing' && !name.startsWith('.') && !packages.includes(name)) packages.push(name);
  return packages;
}

/** Counts a call once, by the best that any of its clones found. */
function classify(fn: Fn, fact: CallFact, sites: Site[], results: CallResults): void {
  const { line, text: callee, name } = fact;
  const hint = sites[0] && hintOf(sites[0]);
  const callsProject = sites.some((site) => site.callsProject);
  const isBuiltIn =
    sites.some((site) => site.is(Mark.BuiltIn) || site.marked?.isResolved) ||
    callee.startsWith('<') ||
    (!hint && name !== undefined && isStandardMethod(name) && !sites.some(callsExport));
  let outcome: keyof CallCounts;
  if (callsProject) outcome = 'project';
  else if (isBuiltIn) outcome = 'builtIn';
  else outcome = sites.some(callsOutside) || hint?.outside ? 'library' : 'unresolved';
  if (!fn.unit.isTest) results.counts[outcome]++;
  if (outcome === 'library')
    for (const from of packagesAt(sites)) results.libraryUses.push({ from: fn.id, line, package: from, callee });
  if (outcome !== 'unresolved') return;
  const origin = fn.originOf(name === undefined ? fact.callee : fact.receiver);
  const isParameter = origin !== undefined && origin.fn.parameterAt(origin.slot) >= 0;
  const reason = sites.some((site) => site.library) ? 'missing_import' : isParameter ? 'parameter' : 'unknown';
  results.unresolved.push({ from: fn.id, line, callee, reason });
}
