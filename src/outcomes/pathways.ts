import { addTo } from '../model/collections.ts';
import type {
  EntryPoint,
  FanOutPoint,
  FinalOutcome,
  Pathway,
  PathwayMark,
  PathwayStep,
  StepType,
} from '../model/outcome-graph.ts';
import { fileOfId, nameOfId, type SymbolId } from '../model/symbols.ts';
import type { Catalogue, FanOut } from './catalogue.ts';
import { runningId } from './names.ts';
import type { Roles } from './roles.ts';
import type { EntryTrace } from './tracer.ts';
import type { Hop } from './walk.ts';

export const MAX_STEPS = 30;
const MAX_FULLY_MAPPED = 5000;

type SourceMap = Pathway['source_maps'][number];

/** Pathways share their steps and source maps, of which a large project has a million uses but few distinct ones. */
interface SharedParts {
  steps: Map<number, PathwayStep[]>;
  sourceMaps: SourceMap[];
  helpers: SymbolId[];
}

/** Turns traced paths into numbered pathways. */
export class PathwayList {
  readonly pathways: Pathway[] = [];
  readonly #catalogue: Catalogue;
  readonly #roles: Roles;
  readonly #parts = new Map<SymbolId, SharedParts>();
  readonly #crossings = new Map<FanOut, string[]>();

  constructor(catalogue: Catalogue, roles: Roles) {
    this.#catalogue = catalogue;
    this.#roles = roles;
  }

  add({ entry: { point }, paths }: EntryTrace): void {
    const first: PathwayStep = { symbol: point.symbol, file: point.file, line: point.line, type: 'entry_point' };
    for (const { outcome, hops, stranger } of paths) {
      const end = this.#catalogue.outcomes.get(outcome);
      if (!end) continue;
      const pathway = this.#toPathway(point, first, hops, end);
      if (stranger) pathway.stranger = stranger;
      this.pathways.push(pathway);
    }
  }

  /** Those that a pathway crosses, and with `includeReached` also those that lead to none. */
  fanOutPoints(includeReached: boolean): FanOutPoint[] {
    const isListed = (fanOut: FanOut): boolean =>
      this.#crossings.has(fanOut) || (includeReached && this.#roles.tracedBranches.has(fanOut));
    return [...this.#catalogue.fanOuts.values()].filter(isListed).map((fanOut) => ({
      key: fanOut.key,
      event: fanOut.event,
      kind: fanOut.kind,
      location: { file: fileOfId(fanOut.symbol), line: fanOut.line },
      branch_count: fanOut.listeners.length,
      pathway_ids: this.#crossings.get(fanOut) ?? [],
      rule: fanOut.rule,
    }));
  }

  #toPathway(entry: EntryPoint, first: PathwayStep, hops: Hop[], outcome: FinalOutcome): Pathway {
    const pathway: Pathway = {
      id: runningId('PW', this.pathways.length),
      entry_point: entry.id,
      final_outcome: outcome.id,
      steps: [first],
      fan_outs: [],
      source_maps: [this.#sourceMap(entry.index_symbol_id, 0)],
      marks: marksOf(hops),
    };
    const handler = handlerPosition(entry, hops);
    for (let at = Math.max(handler, 0); at < hops.length; at++) {
      const { symbol, mark, branch } = hops[at] as Hop;
      const next = hops[at + 1];
      const line = next?.from?.[1] ?? outcome.line;
      if (branch) this.#addStep(pathway, symbol, line, 'listener', this.#catalogue.fanOuts.get(branch[0])?.event);
      else if (mark === 'middleware') this.#addStep(pathway, symbol, line, 'middleware');
      else if (next && !next.branch && !next.route && at !== handler) this.#addStep(pathway, symbol, line, 'logic');
      if (next?.route) this.#addStep(pathway, symbol, line, 'request', next.route);
      if (next?.branch) this.#addFanOut(pathway, ...next.branch);
    }
    this.#addStep(pathway, outcome.index_symbol_id, outcome.line, 'final_outcome');
    if (pathway.steps.length > MAX_STEPS) pathway.marks.push('long');
    return pathway;
  }

  #addFanOut(pathway: Pathway, key: string, branch: number): void {
    const fanOut = this.#catalogue.fanOuts.get(key);
    if (!fanOut) return;
    const { event, symbol, line, listeners } = fanOut;
    pathway.fan_outs.push({
      event,
      at_step: pathway.steps.length,
      branch_count: listeners.length,
      this_branch: branch,
    });
    if (this.#crossings.get(fanOut)?.at(-1) !== pathway.id) addTo(this.#crossings, fanOut, pathway.id);
    this.#addStep(pathway, symbol, line, 'fan_out', event);
  }

  #addStep(pathway: Pathway, id: SymbolId, line: number, type: StepType, event?: string): void {
    const { steps } = this.#partsOf(id);
    let step = steps.get(line)?.find((known) => known.type === type && known.event === event);
    if (!step) {
      step = { symbol: nameOfId(id), file: fileOfId(id), line, type };
      if (event !== undefined) step.event = event;
      if (type === 'request') step.authentication = this.#catalogue.verdictOf(id, line, event ?? '');
      addTo(steps, line, step);
    }
    pathway.source_maps.push(this.#sourceMap(id, pathway.steps.length));
    pathway.steps.push(step);
  }

  #sourceMap(id: SymbolId, step: number): SourceMap {
    const { sourceMaps, helpers } = this.#partsOf(id);
    return (sourceMaps[step] ??= { step, index_ref: id, helpers });
  }

  #partsOf(id: SymbolId): SharedParts {
    const known = this.#parts.get(id);
    if (known) return known;
    const parts: SharedParts = {
      steps: new Map(),
      sourceMaps: [],
      helpers: [...(this.#roles.utilitiesOf.get(id) ?? [])].sort(),
    };
    this.#parts.set(id, parts);
    return parts;
  }
}

/** A symbol's source map is the same everywhere, and repeating it would be most of a large graph. */
export function dropRepeatedSourceMaps(pathways: Pathway[]): void {
  if (pathways.length <= MAX_FULLY_MAPPED) return;
  const mapped = new Set<SymbolId>();
  for (const pathway of pathways) {
    pathway.source_maps = pathway.source_maps.filter(
      ({ index_ref }) => !mapped.has(index_ref) && mapped.add(index_ref),
    );
  }
}

/** Where the entry point's own symbol is, or -1. The first step stands for it, and for the wrappers around it. */
function handlerPosition(entry: EntryPoint, hops: Hop[]): number {
  for (const [at, { symbol, mark, branch, route }] of hops.entries()) {
    if (branch || route || mark === 'middleware') break;
    if (symbol === entry.index_symbol_id) return at;
  }
  return -1;
}

function marksOf(hops: Hop[]): PathwayMark[] {
  const marks: PathwayMark[] = [];
  for (const { mark } of hops) if (mark && !marks.includes(mark)) marks.push(mark);
  return marks.sort();
}
