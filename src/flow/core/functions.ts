// A file and its functions, as the solver sees them. Each outlives an edit, and says who has read what changed.
import { addTo } from '../../model/collections.ts';
import type { FileFacts, ImportTarget } from '../../model/facts.ts';
import { OP } from '../../model/fact-fields.ts';
import { FIRST_PARAMETER_SLOT, levelOf, NONE, Op, slotOf } from '../../model/flow-facts.ts';
import type { FunctionFacts, Var } from '../../model/flow-facts.ts';
import { moduleId } from '../../model/symbols.ts';
import type { SymbolId, SymbolRecord } from '../../model/symbols.ts';
import { Log } from '../replay/log.ts';
import { Input } from '../replay/memo.ts';
import { now, readingAs, Source } from '../replay/reading.ts';
import type { Task } from '../replay/task.ts';
import type { Cell } from './cells.ts';
import { Definitions } from './definitions.ts';
import type { Frame } from './frames.ts';
import { traitsOf } from './traits.ts';
import type { Traits } from './traits.ts';
import type { ClassValue, Closure, Module } from './values.ts';

const MAX_ORIGIN_STEPS = 8;

/** What the solver must be told of libraries' functions before it starts, by their names alone. */
export interface LibraryNames {
  /** They return a handle for cancelling the function that they are given, and no wrapper that runs it. */
  returnsHandle: ReadonlySet<string>;
  /** They give back elements of the list that they are given. */
  keepsElements: ReadonlySet<string>;
  /** They run the work that their argument describes. */
  runsArgument: ReadonlySet<string>;
}

export interface Standing {
  /** A test file that no production file imports. */
  isTest: boolean;
  /** What it writes to the global object is for tests alone. */
  isTestSetup: boolean;
}

export class Unit extends Source implements Standing {
  readonly path: string;
  readonly isTest: boolean;
  readonly isTestSetup: boolean;
  readonly task: Task;
  readonly libraryNames: LibraryNames;
  readonly classes = new Log<ClassValue>();
  module: Module | undefined = undefined;
  /** The cell of each of its strings. */
  constants: (Cell | undefined)[] = [];
  private contents: { facts: FileFacts; functions: Fn[]; imports: Map<string, ImportTarget> };
  private readonly derivations = new Map<(unit: Unit) => unknown, Input<unknown>>();

  constructor(facts: FileFacts, { isTest, isTestSetup }: Standing, task: Task, libraryNames: LibraryNames) {
    super();
    this.path = facts.path;
    this.isTest = isTest;
    this.isTestSetup = isTestSetup;
    this.task = task;
    this.libraryNames = libraryNames;
    this.contents = { facts, functions: [], imports: new Map() };
    this.update(facts);
  }

  get facts(): FileFacts {
    return this.see().facts;
  }

  get functions(): readonly Fn[] {
    return this.see().functions;
  }

  get imports(): ReadonlyMap<string, ImportTarget> {
    return this.see().imports;
  }

  /** Notes a read that any edit to the file outdates. */
  see(): Unit['contents'] {
    if (now.reading && now.reading.home !== this.task) this.note();
    return this.contents;
  }

  /**
   * What `compute` gives for the file's facts. An edit outdates the read only if that changes, by `isEqual`.
   * `compute` is the key, so it must be a named function.
   */
  derived<T>(compute: (unit: Unit) => T): T {
    let input = this.derivations.get(compute);
    if (!input) this.derivations.set(compute, (input = new Input(readingAs(undefined, () => compute(this)))));
    return input.value as T;
  }

  symbolId(index: number): SymbolId {
    return this.facts.symbols[index]?.id ?? moduleId(this.path);
  }

  update(facts: FileFacts): void {
    const old = new Map<SymbolId, Fn[]>();
    for (const fn of this.contents.functions) addTo(old, fn.id, fn);
    const functions: Fn[] = [];
    const imports = new Map(facts.imports.map(({ specifier, target }) => [specifier, target]));
    this.contents = { facts, functions, imports };
    this.constants = facts.flow.strings.map(() => undefined);
    // Functions come outside in, so each one's parent is the latest one a level up.
    const latest: Fn[] = [];
    for (const written of facts.flow.functions) {
      const parent = latest[written.level - 1];
      const known = old.get(this.symbolId(written.symbol))?.shift();
      const fn = known && known.parent === parent ? known.rewrite(written) : new Fn(this, written, parent);
      functions.push((latest[written.level] = fn));
    }
    for (const fn of functions) fn.reviewTraits();
    for (const [compute, input] of this.derivations) input.set(compute(this));
    this.changed();
  }
}

/** Where a variable's value comes from, as far as copies and loads within its function tell. */
export interface Origin {
  fn: Fn;
  slot: number;
  /** The value is a part of that variable's, not the whole. */
  loaded: boolean;
}

interface Body {
  facts: FunctionFacts;
  children: Fn[];
  size: number;
  definitions: Definitions | undefined;
  sources: Map<number, { from: Var; loaded: boolean }> | undefined;
}

export class Fn {
  readonly unit: Unit;
  readonly parent: Fn | undefined;
  readonly id: SymbolId;
  /** The last part of its name: `save` for `User.save`. */
  readonly name: string;
  readonly level: number;
  readonly frames = new Log<Frame>();
  readonly closures = new Log<Closure>();
  /** Arguments that a framework gives to every call of one of its closures. */
  readonly supplied = new Log<{ closure: Closure; position: number; values: Cell }>();
  private body: Body;
  private knownTraits: Input<Traits> | undefined = undefined;

  constructor(unit: Unit, facts: FunctionFacts, parent: Fn | undefined) {
    this.unit = unit;
    this.parent = parent;
    this.id = unit.symbolId(facts.symbol);
    const name = unit.facts.symbols[facts.symbol]?.name ?? '';
    this.name = name.slice(name.lastIndexOf('.') + 1);
    this.level = facts.level;
    this.body = this.bodyOf(facts);
  }

  get facts(): FunctionFacts {
    return this.see().facts;
  }

  get children(): readonly Fn[] {
    return this.see().children;
  }

  /** Facts and calls, those of nested functions included. */
  get size(): number {
    return this.see().size;
  }

  get symbol(): SymbolRecord | undefined {
    return this.unit.facts.symbols[this.body.facts.symbol];
  }

  get definitions(): Definitions {
    return (this.see().definitions ??= new Definitions(this));
  }

  /** All that a caller needs to know. Most edits to the body leave it as it is, and so leave the callers asleep. */
  get traits(): Traits {
    return (this.knownTraits ??= new Input(readingAs(undefined, () => traitsOf(this)))).value;
  }

  /** How many slots to make room for. No result depends on it. */
  get room(): number {
    return this.body.facts.slots;
  }

  rewrite(facts: FunctionFacts): this {
    this.body = this.bodyOf(facts);
    return this;
  }

  reviewTraits(): void {
    this.knownTraits?.set(traitsOf(this));
  }

  /** The position of the parameter in `slot`, or -1. */
  parameterAt(slot: number): number {
    const position = slot - FIRST_PARAMETER_SLOT;
    return position >= 0 && position < this.facts.parameters ? position : -1;
  }

  originOf(v: Var, loaded = false, steps = 0): Origin | undefined {
    if (v <= NONE) return undefined;
    if (this.parent && levelOf(v) < this.level) return this.parent.originOf(v, loaded, steps);
    const slot = slotOf(v);
    const isRoot = !this.parent || slot < FIRST_PARAMETER_SLOT + this.facts.parameters || steps === MAX_ORIGIN_STEPS;
    const source = isRoot ? undefined : (this.body.sources ??= this.findSources()).get(slot);
    return source ? this.originOf(source.from, loaded || source.loaded, steps + 1) : { fn: this, slot, loaded };
  }

  private see(): Body {
    this.unit.see();
    return this.body;
  }

  private bodyOf(facts: FunctionFacts): Body {
    const size = facts.facts.length + facts.calls.length;
    this.parent?.body.children.push(this);
    for (let outer = this.parent; outer; outer = outer.parent) outer.body.size += size;
    return { facts, children: [], size, definitions: undefined, sources: undefined };
  }

  private findSources(): NonNullable<Body['sources']> {
    const sources: Body['sources'] = new Map();
    for (const fact of this.facts.facts) {
      const loaded = fact[OP] === Op.Load || fact[OP] === Op.LoadKey || fact[OP] === Op.Element;
      if (!loaded && fact[OP] !== Op.Copy) continue;
      const [, to, from] = fact;
      const isOwn = to > NONE && levelOf(to) === this.level;
      if (isOwn && from > NONE && !sources.has(slotOf(to))) sources.set(slotOf(to), { from, loaded });
    }
    return sources;
  }
}
