import type { Node } from 'typescript/ast';
import type { CallFact, FunctionFacts, Var } from '../../model/flow-facts.ts';
import type { Scope } from './scope.ts';

/** What lowering made of each node, so that a file's ordered code names what its facts name. */
export class Trace {
  /** Around each statement. */
  readonly scopes = new Map<Node, Scope>();
  /** A constructor's node is its class. */
  readonly functions = new Map<Node, FunctionFacts>();
  readonly insides = new Map<FunctionFacts, Scope>();
  readonly calls = new Map<Node, CallFact>();
  /** Objects, arrays and classes. */
  readonly literals = new Map<Node, Var>();

  enter(node: Node, { fn, scope }: { fn: FunctionFacts; scope: Scope }): void {
    if (this.insides.has(fn)) return;
    this.functions.set(node, fn);
    this.insides.set(fn, scope);
  }
}
