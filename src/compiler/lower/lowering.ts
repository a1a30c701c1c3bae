import type { Node, SourceFile } from 'typescript/ast';
import {
  constant,
  FIRST_PARAMETER_SLOT,
  MAX_LEVELS,
  NONE,
  Op,
  RESULT_SLOT,
  THIS_SLOT,
  variable,
} from '../../model/flow-facts.ts';
import type { Fact, FlowFacts, FunctionFacts, Var } from '../../model/flow-facts.ts';
import { isGraphqlOperation, isGraphqlSchema } from '../../model/graphql-text.ts';
import { lineAt } from '../symbols/syntax.ts';
import type { SymbolTable } from '../symbols/table.ts';
import { Scope } from './scope.ts';
import type { Binding } from './scope.ts';
import type { Trace } from './trace.ts';

/** Longer strings are data, not names, paths or queries. */
const MAX_STRING_LENGTH = 4000;

/** The two walks that every other part calls back into. */
export interface Walkers {
  expression(cx: Lowering, node: Node, wanted: boolean): Var;
  statements(cx: Lowering, nodes: readonly Node[]): void;
}

/** Where in the source the walk is. It is saved and restored around functions and classes. */
export interface Position {
  fn: FunctionFacts;
  scope: Scope;
  /** The function that `this` and `arguments` belong to. */
  owner: FunctionFacts;
  self: Var;
  /** The parent class, and whether `super.x` looks at its static side. */
  parent: { class: Var; static: boolean } | undefined;
  /** The array that a generator's `yield`s fill. */
  yields: Var;
  caught: boolean;
}

/** The state of one file's translation from syntax to facts. */
export class Lowering {
  readonly source: SourceFile;
  readonly symbols: SymbolTable;
  readonly functions: FunctionFacts[] = [];
  readonly strings: string[] = [];
  /** Member names to ask the checker about. A hint's index is its question's. */
  readonly questions: Node[] = [];
  /** Where each name that is imported from `#imports` really comes from. */
  readonly fromHubs = new Map<string, [specifier: string, exported: string]>();
  readonly module: FunctionFacts;
  readonly moduleExports: Var = variable(0, RESULT_SLOT);
  readonly exports: Var = variable(0, THIS_SLOT);
  readonly hasVar: boolean;
  format: FlowFacts['format'] = 'script';
  at: Position;
  /** Only while a file's ordered code is made. */
  trace: Trace | undefined = undefined;
  private readonly walkers: Walkers;
  private readonly constants = new Map<string, Var>();
  private readonly shared = new Map<string, Var>();

  constructor(source: SourceFile, symbols: SymbolTable, walkers: Walkers) {
    this.source = source;
    this.symbols = symbols;
    this.walkers = walkers;
    this.hasVar = /\bvar\s/.test(source.text);
    this.module = this.addFunction(0, 0, 0);
    const scope = new Scope(undefined, this.module);
    this.at = {
      fn: this.module,
      owner: this.module,
      scope,
      self: NONE,
      parent: undefined,
      yields: NONE,
      caught: false,
    };
  }

  value(node: Node): Var {
    return this.walkers.expression(this, node, true);
  }

  /** Lowers an expression whose result nothing reads. */
  effect(node: Node | undefined): void {
    if (node) this.walkers.expression(this, node, false);
  }

  statements(nodes: readonly Node[]): void {
    this.walkers.statements(this, nodes);
  }

  addFunction(symbol: number, level: number, parameters: number): FunctionFacts {
    if (level >= MAX_LEVELS) throw new RangeError(`functions are nested more than ${MAX_LEVELS - 1} deep`);
    const fn = { symbol, level, slots: FIRST_PARAMETER_SLOT + parameters, parameters, facts: [], calls: [] };
    this.functions.push(fn);
    return fn;
  }

  within<T>(changes: Partial<Position>, work: () => T): T {
    const saved = this.at;
    this.at = { ...saved, ...changes };
    const result = work();
    this.at = saved;
    return result;
  }

  inBlock(work: () => void): void {
    this.within({ scope: new Scope(this.at.scope, this.at.fn) }, work);
  }

  emit(fact: Fact): void {
    this.at.fn.facts.push(fact);
  }

  temp(fn: FunctionFacts = this.at.fn): Var {
    return variable(fn.level, fn.slots++);
  }

  copy(to: Var, from: Var): void {
    if (to > NONE && from !== NONE && to !== from) this.emit([Op.Copy, to, from]);
  }

  /** One variable for any of `values`. */
  union(values: Var[]): Var {
    const present = values.filter((v) => v !== NONE);
    if (present.length < 2) return present[0] ?? NONE;
    const to = this.temp();
    for (const from of present) this.copy(to, from);
    return to;
  }

  load(object: Var, name: string, line = 0): Var {
    if (object <= NONE) return NONE;
    const to = this.temp();
    this.emit([Op.Load, to, object, name, line]);
    return to;
  }

  array(values: Var[]): Var {
    const to = this.temp();
    this.emit([Op.Array, to, values]);
    return to;
  }

  string(text: string): Var {
    if (text.length > MAX_STRING_LENGTH && !isGraphqlSchema(text) && !isGraphqlOperation(text)) return NONE;
    let found = this.constants.get(text);
    if (found === undefined) {
      found = constant(this.strings.push(text) - 1);
      this.constants.set(text, found);
    }
    return found;
  }

  /** A module-level variable that every use in the file shares, made on first use. */
  once(key: string, make: (to: Var) => Fact): Var {
    let found = this.shared.get(key);
    if (found === undefined) {
      found = this.temp(this.module);
      this.shared.set(key, found);
      this.module.facts.push(make(found));
    }
    return found;
  }

  global(name: string): Var {
    return this.once(`global ${name}`, (to) => [Op.Global, to, name]);
  }

  /** A binding gets its slot when first used, so unused imports and types cost nothing. */
  read(binding: Binding): Var {
    return (binding.variable ??= binding.make?.() ?? this.temp(binding.fn));
  }

  lookUp(name: string): Var {
    const binding = this.at.scope.find(name);
    return binding ? this.read(binding) : this.global(name);
  }

  line(node: Node): number {
    return lineAt(this.source, node.end);
  }

  ask(name: Node): number {
    return this.questions.push(name) - 1;
  }
}
