// Whatever takes a pass over every step of every pathway is worked out when it is first read. Only JSON reads it.
import { addTo, cached, once } from '../model/collections.ts';
import type { FanOutPoint, Pathway, PathwayMark, PathwayStep } from '../model/outcome-graph.ts';
import { fileOfId, type SymbolId } from '../model/symbols.ts';
import { type CompactPathway, joined, stepsAlong, type Trail, type TrailStep } from '../model/trail.ts';
import type { Catalogue, FanOut } from './catalogue.ts';
import { runningId } from './names.ts';
import type { Roles } from './roles.ts';
import type { EntryTrace } from './tracer.ts';
import { Trails } from './trails.ts';

export const MAX_STEPS = 30;
const MAX_FULLY_MAPPED = 5000;

/** Turns traced paths into numbered pathways. */
export class PathwayList {
  readonly pathways: TracedPathway[] = [];
  readonly #catalogue: Catalogue;
  readonly #roles: Roles;
  readonly #trails: Trails;
  readonly #helpersOf: (symbol: SymbolId) => SymbolId[];

  constructor(catalogue: Catalogue, roles: Roles) {
    this.#catalogue = catalogue;
    this.#roles = roles;
    this.#trails = new Trails(catalogue);
    const helpers = new Map<SymbolId, SymbolId[]>();
    this.#helpersOf = (symbol) => cached(helpers, symbol, () => [...(roles.utilitiesOf.get(symbol) ?? [])].sort());
  }

  add({ entry: { point }, paths }: EntryTrace): void {
    const step: PathwayStep = { symbol: point.symbol, file: point.file, line: point.line, type: 'entry_point' };
    const first: TrailStep = { step, symbol: point.index_symbol_id, stepCount: 1, fanOutCount: 0 };
    for (const { outcome, path, stranger } of paths) {
      const end = this.#catalogue.outcomes.get(outcome);
      if (!end) continue;
      const trail = this.#trails.along(path, first.symbol, end);
      const marks: PathwayMark[] = [...path.course.marks];
      if (1 + trail.stepCount > MAX_STEPS) marks.push('long');
      const id = runningId('PW', this.pathways.length);
      const about = { id, entry_point: point.id, final_outcome: end.id, marks, stranger };
      this.pathways.push(new TracedPathway(about, first, trail, this.#helpersOf));
    }
  }

  /** Those that a pathway crosses, and with `includeReached` also those that lead to none. */
  fanOutPoints(includeReached: boolean): FanOutPoint[] {
    const crossings = once(() => pathwaysByFanOut(this.pathways));
    const isListed = (fanOut: FanOut): boolean =>
      this.#trails.fanOuts.has(fanOut) || (includeReached && this.#roles.tracedBranches.has(fanOut));
    return [...this.#catalogue.fanOuts.values()].filter(isListed).map((fanOut) => ({
      key: fanOut.key,
      event: fanOut.event,
      kind: fanOut.kind,
      location: { file: fileOfId(fanOut.symbol), line: fanOut.line },
      branch_count: fanOut.listeners.length,
      get pathway_ids() {
        return crossings().get(fanOut.key) ?? [];
      },
      rule: fanOut.rule,
    }));
  }
}

export class TracedPathway implements CompactPathway {
  readonly id: string;
  readonly entry_point: string;
  readonly final_outcome: string;
  readonly marks: PathwayMark[];
  readonly stranger: Pathway['stranger'];
  readonly trail: Trail;
  /** If given, a symbol has a source map only in the pathway that this names. */
  mappedIn: (() => Map<SymbolId, TracedPathway>) | undefined;
  readonly #first: TrailStep;
  readonly #helpersOf: (symbol: SymbolId) => SymbolId[];

  constructor(
    about: Omit<Pathway, 'steps' | 'fan_outs' | 'source_maps'>,
    first: TrailStep,
    trail: Trail,
    helpersOf: (symbol: SymbolId) => SymbolId[],
  ) {
    this.id = about.id;
    this.entry_point = about.entry_point;
    this.final_outcome = about.final_outcome;
    this.marks = about.marks;
    this.stranger = about.stranger;
    this.trail = trail;
    this.#first = first;
    this.#helpersOf = helpersOf;
  }

  get stepCount(): number {
    return 1 + this.trail.stepCount;
  }

  get fanOutCount(): number {
    return this.trail.fanOutCount;
  }

  get steps(): PathwayStep[] {
    return this.trailSteps().map(({ step }) => step);
  }

  get fan_outs(): Pathway['fan_outs'] {
    const found: Pathway['fan_outs'] = [];
    if (this.fanOutCount === 0) return found;
    this.trailSteps().forEach(({ step: { event = '' }, fanOut }, at_step) => {
      if (fanOut) found.push({ event, at_step, branch_count: fanOut.branchCount, this_branch: fanOut.branch });
    });
    return found;
  }

  get source_maps(): Pathway['source_maps'] {
    const [homes, mapped] = [this.mappedIn?.(), new Set<SymbolId>()];
    const found: Pathway['source_maps'] = [];
    this.trailSteps().forEach(({ symbol }, step) => {
      if (homes && (homes.get(symbol) !== this || mapped.has(symbol))) return;
      if (homes) mapped.add(symbol);
      found.push({ step, index_ref: symbol, helpers: this.#helpersOf(symbol) });
    });
    return found;
  }

  /** The entry point's own included. */
  trailSteps(): TrailStep[] {
    return stepsAlong(joined(this.#first, this.trail));
  }

  toJSON(): Pathway {
    const { id, entry_point, final_outcome, steps, fan_outs, source_maps, marks, stranger } = this;
    return { id, entry_point, final_outcome, steps, fan_outs, source_maps, marks, ...(stranger && { stranger }) };
  }
}

/** A symbol's source map is the same everywhere, and repeating it would be most of a large graph. */
export function dropRepeatedSourceMaps(pathways: TracedPathway[]): void {
  if (pathways.length <= MAX_FULLY_MAPPED) return;
  const mappedIn = once(() => {
    const homes = new Map<SymbolId, TracedPathway>();
    for (const pathway of pathways) {
      for (const { symbol } of pathway.trailSteps()) if (!homes.has(symbol)) homes.set(symbol, pathway);
    }
    return homes;
  });
  for (const pathway of pathways) pathway.mappedIn = mappedIn;
}

function pathwaysByFanOut(pathways: TracedPathway[]): Map<string, string[]> {
  const crossings = new Map<string, string[]>();
  for (const { id, trail } of pathways) {
    for (const { fanOut } of trail.fanOutCount > 0 ? stepsAlong(trail) : []) {
      if (fanOut && crossings.get(fanOut.key)?.at(-1) !== id) addTo(crossings, fanOut.key, id);
    }
  }
  return crossings;
}
