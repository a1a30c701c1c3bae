// Where each variable of a function gets its values.
import { addTo } from '../../model/collections.ts';
import { OP, SUBJECT } from '../../model/fact-fields.ts';
import type { FactOf } from '../../model/fact-fields.ts';
import { levelOf, NONE, Op } from '../../model/flow-facts.ts';
import type { CallFact, Fact, FunctionFacts, Var } from '../../model/flow-facts.ts';

/** What gives a variable a value. One in a nested function is `undefined`. */
export type Source = Fact | CallFact | undefined;

interface FunctionTree {
  facts: FunctionFacts;
  children: readonly FunctionTree[];
}

const ADDS = new Set([Op.Store, Op.StoreKey, Op.Define, Op.Spread]);
const DECLARES = new Set([Op.Declare, Op.DeclareString, Op.DeclareField, Op.Implement]);

export function isFact<O extends Op>(source: Source, op: O): source is FactOf<O> {
  return Array.isArray(source) && source[OP] === op;
}

export class Definitions {
  private readonly fn: FunctionTree;
  private readonly sources = new Map<Var, Source[]>();
  private readonly additions = new Map<Var, Fact[]>();
  private readonly captured = new Map<Var, Fact[]>();

  constructor(fn: FunctionTree) {
    this.fn = fn;
    this.collect(fn);
  }

  /** Of one of the function's own variables. */
  sourcesOf(v: Var): readonly Source[] {
    return this.sources.get(v) ?? [];
  }

  /** Its source, if it has just one. */
  onlySourceOf(v: Var): Source {
    const sources = this.sourcesOf(v);
    return sources.length === 1 ? sources[0] : undefined;
  }

  /** The facts that add to the object in one of its own variables, after that is made. */
  additionsTo(v: Var): readonly Fact[] {
    return this.additions.get(v) ?? [];
  }

  /** The facts that set a variable or add to it, be it the function's own or one that it captures. */
  factsAbout(v: Var): readonly Fact[] {
    return this.captured.get(v) ?? [...this.sourcesOf(v).filter((each) => Array.isArray(each)), ...this.additionsTo(v)];
  }

  private collect(inner: FunctionTree): void {
    const isOwn = (v: Var): boolean => v > NONE && levelOf(v) === this.fn.facts.level;
    const isNested = inner !== this.fn;
    for (const fact of inner.facts.facts) {
      const v = fact[SUBJECT];
      if (DECLARES.has(fact[OP]) || v <= NONE) continue;
      if (!isOwn(v)) {
        if (!isNested) addTo(this.captured, v, fact);
      } else if (ADDS.has(fact[OP])) addTo(this.additions, v, fact);
      else addTo(this.sources, v, isNested ? undefined : fact);
    }
    for (const call of inner.facts.calls) {
      if (isOwn(call.result)) addTo(this.sources, call.result, isNested ? undefined : call);
    }
    for (const child of inner.children) this.collect(child);
  }
}
