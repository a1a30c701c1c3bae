// The facts of all files, indexed for the solver. Nothing here changes while solving.
import type { FileFacts, ImportTarget } from '../../model/facts.ts';
import { Load, OP, Store, SUBJECT } from '../../model/fact-fields.ts';
import {
  FIRST_PARAMETER_SLOT,
  GETTER_PREFIX,
  levelOf,
  NONE,
  Op,
  SETTER_PREFIX,
  slotOf,
  THIS_SLOT,
  variable,
} from '../../model/flow-facts.ts';
import type { FunctionFacts, Var } from '../../model/flow-facts.ts';
import { moduleId } from '../../model/symbols.ts';
import type { SymbolId, SymbolRecord } from '../../model/symbols.ts';
import { Definitions } from './definitions.ts';

const MAX_ORIGIN_STEPS = 8;

export class Unit {
  readonly facts: FileFacts;
  readonly path: string;
  readonly functions: Fn[];
  readonly imports: Map<string, ImportTarget>;
  /** A test file that no production file imports. */
  isTest: boolean;
  /** What it writes to the global object is for tests alone. */
  isTestSetup = false;

  constructor(facts: FileFacts) {
    this.facts = facts;
    this.path = facts.path;
    this.isTest = facts.isTest;
    this.imports = new Map(facts.imports.map(({ specifier, target }) => [specifier, target]));
    this.functions = [];
    // Functions come outside in, so each one's parent is the latest one a level up.
    const latest: Fn[] = [];
    for (const fn of facts.flow.functions) {
      this.functions.push((latest[fn.level] = new Fn(this, fn, latest[fn.level - 1])));
    }
  }

  symbolId(index: number): SymbolId {
    return this.facts.symbols[index]?.id ?? moduleId(this.path);
  }
}

/** Where a variable's value comes from, as far as copies and loads within its function tell. */
export interface Origin {
  fn: Fn;
  slot: number;
  /** The value is a part of that variable's, not the whole. */
  loaded: boolean;
}

/** What a function does with its parameters. Each number has a bit for each parameter. */
export interface Traits {
  wrapper: boolean;
  called: number;
  /** Called, called upon, stored or passed on. */
  used: number;
  /** Used as a key, in a string, as a first argument, or as an option that says where to. */
  naming: number;
}

export class Fn {
  readonly unit: Unit;
  readonly facts: FunctionFacts;
  readonly parent: Fn | undefined;
  readonly children: Fn[] = [];
  readonly id: SymbolId;
  /** The last part of its name: `save` for `User.save`. */
  readonly name: string;
  /** Facts and calls, those of nested functions included. */
  size = 0;
  /** Kept here by `traitsOf`, since every call asks for them. */
  traits: Traits | undefined = undefined;
  private index: Definitions | undefined = undefined;
  private sources: Map<number, { from: Var; loaded: boolean }> | undefined = undefined;

  constructor(unit: Unit, facts: FunctionFacts, parent: Fn | undefined) {
    this.unit = unit;
    this.facts = facts;
    this.parent = parent;
    this.id = unit.symbolId(facts.symbol);
    const name = unit.facts.symbols[facts.symbol]?.name ?? '';
    this.name = name.slice(name.lastIndexOf('.') + 1);
    parent?.children.push(this);
    this.grow(facts.facts.length + facts.calls.length);
  }

  get symbol(): SymbolRecord | undefined {
    return this.unit.facts.symbols[this.facts.symbol];
  }

  get definitions(): Definitions {
    return (this.index ??= new Definitions(this));
  }

  /** The position of the parameter in `slot`, or -1. */
  parameterAt(slot: number): number {
    const position = slot - FIRST_PARAMETER_SLOT;
    return position >= 0 && position < this.facts.parameters ? position : -1;
  }

  originOf(v: Var, loaded = false, steps = 0): Origin | undefined {
    if (v <= NONE) return undefined;
    if (this.parent && levelOf(v) < this.facts.level) return this.parent.originOf(v, loaded, steps);
    const slot = slotOf(v);
    const isRoot = !this.parent || slot < FIRST_PARAMETER_SLOT + this.facts.parameters || steps === MAX_ORIGIN_STEPS;
    const source = isRoot ? undefined : this.sourceOf(slot);
    return source ? this.originOf(source.from, loaded || source.loaded, steps + 1) : { fn: this, slot, loaded };
  }

  private sourceOf(slot: number): { from: Var; loaded: boolean } | undefined {
    if (!this.sources) {
      this.sources = new Map();
      for (const fact of this.facts.facts) {
        const loaded = fact[OP] === Op.Load || fact[OP] === Op.LoadKey || fact[OP] === Op.Element;
        if (!loaded && fact[OP] !== Op.Copy) continue;
        const [, to, from] = fact;
        const isOwn = to > NONE && levelOf(to) === this.facts.level;
        if (isOwn && from > NONE && !this.sources.has(slotOf(to))) this.sources.set(slotOf(to), { from, loaded });
      }
    }
    return this.sources.get(slot);
  }

  private grow(count: number): void {
    this.size += count;
    this.parent?.grow(count);
  }
}

/** What the solver must be told of libraries' functions before it starts, by their names alone. */
export interface LibraryNames {
  /** They return a handle for cancelling the function that they are given, and no wrapper that runs it. */
  returnsHandle: ReadonlySet<string>;
  /** They give back elements of the list that they are given. */
  keepsElements: ReadonlySet<string>;
  /** They run the work that their argument describes. */
  runsArgument: ReadonlySet<string>;
}

export class Program {
  readonly libraryNames: LibraryNames;
  readonly units: Map<string, Unit>;
  readonly functions = new Map<SymbolId, Fn>();
  /** The names that some getter has, and those that some setter has. */
  readonly getters = new Set<string>();
  readonly setters = new Set<string>();
  /** Every name that some code assigns to as a property. */
  readonly storedNames = new Set<string>();
  /** The same, but for what a constructor assigns to `this`. */
  readonly reassignedNames = new Set<string>();
  /** Some code mentions `Symbol.iterator` or `Symbol.asyncIterator`. */
  hasIterators = false;
  size = 0;

  /** `setupFiles` serve the tests, though their paths do not say so. */
  constructor(files: FileFacts[], setupFiles: ReadonlySet<string>, libraryNames: LibraryNames) {
    this.libraryNames = libraryNames;
    this.units = new Map(files.map((facts) => [facts.path, new Unit(facts)]));
    for (const unit of this.units.values()) {
      unit.isTestSetup = setupFiles.has(unit.path);
      this.size += unit.functions[0]?.size ?? 0;
      for (const fn of unit.functions) {
        this.functions.set(fn.id, fn);
        const made = fn.symbol?.kind === 'constructor' ? variable(fn.facts.level, THIS_SLOT) : NONE;
        for (const fact of fn.facts.facts) {
          if (fact[OP] === Op.Store) {
            this.storedNames.add(fact[Store.name]);
            if (fact[SUBJECT] !== made) this.reassignedNames.add(fact[Store.name]);
          } else if (fact[OP] === Op.Load)
            this.hasIterators ||= fact[Load.name] === 'iterator' || fact[Load.name] === 'asyncIterator';
        }
        const kind = fn.symbol?.kind;
        if (kind === 'getter' && fn.name.startsWith(GETTER_PREFIX))
          this.getters.add(fn.name.slice(GETTER_PREFIX.length));
        if (kind === 'setter' && fn.name.startsWith(SETTER_PREFIX))
          this.setters.add(fn.name.slice(SETTER_PREFIX.length));
      }
    }
    this.promoteImportedTests();
  }

  /** What production code imports is production code, whatever its folder is called. */
  private promoteImportedTests(): void {
    const production = [...this.units.values()].filter((unit) => !unit.isTest);
    for (const unit of production) {
      for (const { target, typeOnly } of unit.facts.imports) {
        const imported = target.kind === 'file' && !typeOnly ? this.units.get(target.file) : undefined;
        if (!imported?.isTest) continue;
        imported.isTest = false;
        production.push(imported);
      }
    }
  }
}
