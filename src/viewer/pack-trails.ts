import { cached } from '../model/collections.ts';
import type { PathwayStep } from '../model/outcome-graph.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { Trail, TrailStep } from '../model/trail.ts';
import type { MapPart, PackedStep, TrailId } from './data.ts';
import type { Numbering } from './numbering.ts';

/** Gives equal trails one number, so the page holds what pathways share once. */
export class TrailPacker {
  readonly steps: PackedStep[] = [];
  readonly joins: MapPart['joins'] = { firsts: [], seconds: [] };
  readonly #texts: Numbering<string>;
  readonly #functions: Numbering<SymbolId>;
  readonly #ids = new Map<Trail, TrailId>();
  // Trails share their step objects, so identity finds the equal ones.
  readonly #stepIds = new Map<PathwayStep, TrailId>();
  readonly #joinIds = new Map<string, TrailId>();

  constructor(texts: Numbering<string>, functions: Numbering<SymbolId>) {
    this.#texts = texts;
    this.#functions = functions;
  }

  /** Not by recursion, since a trail is as deep as it is long. */
  add(trail: Trail): TrailId {
    const ids = this.#ids;
    const pending = [trail];
    for (let part = pending.pop(); part; part = pending.pop()) {
      if (ids.has(part)) continue;
      if ('step' in part) {
        ids.set(part, this.#step(part));
        continue;
      }
      const [first, second] = [ids.get(part.first), ids.get(part.second)];
      if (first === undefined || second === undefined) pending.push(part, part.second, part.first);
      else ids.set(part, this.#join(first, second));
    }
    return ids.get(trail) as TrailId;
  }

  #step({ step, symbol, fanOut }: TrailStep): TrailId {
    return cached(this.#stepIds, step, () => {
      const [event, verdict] = [this.#texts.of(step.event ?? ''), this.#texts.of(step.authentication ?? '')];
      return -this.steps.push([
        step.type,
        this.#functions.of(symbol),
        step.line,
        event,
        fanOut?.branchCount ?? 0,
        verdict,
      ]);
    });
  }

  #join(first: TrailId, second: TrailId): TrailId {
    return cached(this.#joinIds, `${first} ${second}`, () => {
      this.joins.firsts.push(first);
      return this.joins.seconds.push(second) - 1;
    });
  }
}
