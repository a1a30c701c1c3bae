// Turns the hops of a path into steps. Each hop of a walk is turned once, however many paths cross it.
import { cached } from '../model/collections.ts';
import type { FinalOutcome, PathwayStep, StepType } from '../model/outcome-graph.ts';
import { fileOfId, nameOfId, type SymbolId } from '../model/symbols.ts';
import { joined, type Trail, type TrailStep } from '../model/trail.ts';
import type { Catalogue, FanOut } from './catalogue.ts';
import type { Path } from './paths.ts';
import type { Hop } from './walk.ts';

/** A path on entering a function. That function's own step waits for the line at which the path goes on. */
interface Stage {
  /** The steps since the root of the walk. */
  trail: Trail | undefined;
  symbol: SymbolId;
  /** The first step stands for the handler, and for the wrappers around it. */
  role: 'handler' | 'listener' | 'middleware' | 'logic';
  event: string | undefined;
  /** The entry point's own symbol, while it may yet come. */
  awaited: SymbolId | undefined;
}

export class Trails {
  /** Those that a trail crosses. */
  readonly fanOuts = new Set<FanOut>();
  readonly #catalogue: Catalogue;
  readonly #steps = new Map<string, TrailStep>();
  /** By how the root of the walk was entered. */
  readonly #stages = new Map<string, Map<Hop, Stage>>();

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  /** The steps after that of the entry point, whose symbol is `handler`. */
  along(path: Path, handler: SymbolId, { index_symbol_id, line }: FinalOutcome): Trail {
    const { before, stage } = this.#follow(path, handler);
    const last = joined(stage.trail, this.#roleStep(stage, line));
    return joined(before, joined(last, this.#step(index_symbol_id, line, 'final_outcome')));
  }

  /** `before` has the steps of the earlier walks. */
  #follow(path: Path, handler: SymbolId): { before: Trail | undefined; stage: Stage } {
    const earlier = path.before && this.#follow(path.before, handler);
    return {
      before: earlier && joined(earlier.before, earlier.stage.trail),
      stage: this.#stageAt(path, handler, earlier?.stage),
    };
  }

  /** `atRoot` is where the walk before ended. */
  #stageAt({ walk: { hops }, hop: end }: Path, handler: SymbolId, atRoot: Stage | undefined): Stage {
    const stages = cached(this.#stages, atRoot ? `${atRoot.role} ${atRoot.event}` : handler, () => new Map());
    const missing: Hop[] = [];
    let known = hops[end];
    for (; known && !stages.has(known); known = known.from && hops[known.from[0]]) missing.push(known);
    let stage = known && stages.get(known);
    for (const hop of missing.reverse()) {
      if (stage) stage = this.#enter(hop, stage.awaited, this.#leave(stage, hop));
      else stage = atRoot ? { ...atRoot, trail: undefined, awaited: undefined } : this.#enter(hop, handler, undefined);
      stages.set(hop, stage);
    }
    return stage as Stage;
  }

  #enter({ symbol, mark, branch, route }: Hop, handler: SymbolId | undefined, trail: Trail | undefined): Stage {
    const role = branch ? 'listener' : mark === 'middleware' ? mark : 'logic';
    const event = branch && this.#catalogue.fanOuts.get(branch[0])?.event;
    const awaited = role === 'logic' && !route ? handler : undefined;
    if (symbol === awaited) return { trail: undefined, symbol, role: 'handler', event, awaited: undefined };
    return { trail, symbol, role, event, awaited };
  }

  /** The stage's trail, and the steps that lead on to `next`. */
  #leave(stage: Stage, { from, route, branch }: Hop): Trail | undefined {
    const line = from?.[1] ?? 0;
    const trail = joined(stage.trail, this.#roleStep(stage, line));
    if (route) return joined(trail, this.#step(stage.symbol, line, 'request', route));
    if (branch) return joined(trail, this.#fanOutStep(...branch));
    return stage.role === 'logic' ? joined(trail, this.#step(stage.symbol, line, 'logic')) : trail;
  }

  /** A listener or middleware is a step even where the same function has the next one too. */
  #roleStep({ symbol, role, event }: Stage, line: number): TrailStep | undefined {
    return role === 'listener' || role === 'middleware' ? this.#step(symbol, line, role, event) : undefined;
  }

  #fanOutStep(key: string, branch: number): TrailStep | undefined {
    const fanOut = this.#catalogue.fanOuts.get(key);
    if (!fanOut) return undefined;
    this.fanOuts.add(fanOut);
    const step = this.#step(fanOut.symbol, fanOut.line, 'fan_out', fanOut.event);
    return { ...step, fanOutCount: 1, fanOut: { key, branchCount: fanOut.listeners.length, branch } };
  }

  #step(symbol: SymbolId, line: number, type: StepType, event?: string): TrailStep {
    return cached(this.#steps, `${symbol} ${line} ${type} ${event}`, () => {
      const step: PathwayStep = { symbol: nameOfId(symbol), file: fileOfId(symbol), line, type };
      if (event !== undefined) step.event = event;
      if (type === 'request') step.authentication = this.#catalogue.verdictOf(symbol, line, event ?? '');
      return { step, symbol, stepCount: 1, fanOutCount: 0 };
    });
  }
}
