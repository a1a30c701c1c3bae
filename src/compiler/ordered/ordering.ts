import type * as ts from 'typescript/ast';
import { NONE, Op } from '../../model/flow-facts.ts';
import type { FunctionFacts, Var } from '../../model/flow-facts.ts';
import type { Expression, OrderedBinding, Pattern } from '../../model/ordered-code.ts';
import type { Binding, Scope } from '../lower/scope.ts';
import type { Trace } from '../lower/trace.ts';
import { lineAt, startOf } from '../symbols/syntax.ts';

export const UNDEFINED: Expression = { is: 'constant' };

/** The state of one file's translation from syntax to ordered code. Lowering has already resolved its names. */
export class Ordering {
  /** Those of the classes in the function that is being ordered. */
  decorators: Expression[] = [];
  readonly source: ts.SourceFile;
  readonly trace: Trace;
  readonly bindings: OrderedBinding[] = [];
  readonly lines: number[] = [];
  readonly expression: (node: ts.Node | undefined) => Expression;
  fn: FunctionFacts | undefined;
  scope: Scope | undefined;
  private readonly numbers: Map<FunctionFacts | undefined, number>;
  private readonly known = new Map<Binding, number>();
  /** The variables of globals and modules. */
  private readonly shared = new Map<string, Var>();

  constructor(
    source: ts.SourceFile,
    trace: Trace,
    functions: FunctionFacts[],
    expression: (cx: Ordering, node: ts.Node) => Expression,
  ) {
    this.source = source;
    this.trace = trace;
    this.numbers = new Map(functions.map((fn, index) => [fn, index]));
    this.expression = (node) => (node ? expression(this, node) : UNDEFINED);
    for (const fact of functions[0]?.facts ?? []) {
      if (fact[0] === Op.Global || fact[0] === Op.Import || fact[0] === Op.Require)
        this.shared.set(`${fact[0]} ${fact[2]}`, fact[1]);
    }
  }

  /** Does `work` with the names that `node` sees. */
  inScopeOf<T>(node: ts.Node, work: () => T): T {
    const saved = this.scope;
    this.scope = this.trace.scopes.get(node) ?? saved;
    const result = work();
    this.scope = saved;
    return result;
  }

  /** Undefined for a global. */
  binding(name: string): number | undefined {
    const found = this.scope?.find(name);
    if (!found) return undefined;
    let index = this.known.get(found);
    if (index === undefined) {
      index = this.bindings.push({ name, fn: this.numbers.get(found.fn) ?? 0, v: found.variable ?? NONE }) - 1;
      this.known.set(found, index);
    }
    return index;
  }

  named(name: string, changes?: boolean): Pattern {
    const binding = this.binding(name);
    if (binding === undefined) return { is: 'nothing' };
    if (changes) this.note(binding, { changes });
    return { is: 'name', binding };
  }

  note(binding: number | undefined, more: Partial<OrderedBinding>): void {
    Object.assign(this.bindings[binding ?? -1] ?? {}, more);
  }

  solved(op: Op, text: string): Expression {
    return { is: 'solved', v: this.shared.get(`${op} ${text}`) ?? NONE, text };
  }

  closure(node: ts.Node): Expression {
    const fn = this.numbers.get(this.trace.functions.get(node));
    return fn === undefined ? { is: 'other', parts: [] } : { is: 'function', fn };
  }

  site(node: ts.Node): number {
    const call = this.trace.calls.get(node);
    return call && this.fn ? this.fn.calls.indexOf(call) : -1;
  }

  firstLine(node: ts.Node): number {
    return lineAt(this.source, startOf(node));
  }

  at(node: ts.Node): number {
    return this.lines.push(this.firstLine(node)) - 1;
  }
}
