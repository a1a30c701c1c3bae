// The state of one run of the analysis. The rules that act on it are in ../rules and ../fallbacks.
import { addTo } from '../../model/collections.ts';
import { constantIndex, isConstant, levelOf, NONE, slotOf } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { constantCell } from './cells.ts';
import { Frame } from './frames.ts';
import type { Call, LibraryCall, Site } from './frames.ts';
import type { Fn, Program, Unit } from './program.ts';
import { appended, Network } from './propagation.ts';
import type { Bounds, Cell, Field } from './propagation.ts';
import { LibraryValue, ObjectValue, StringValue } from './values.ts';
import type { ClassValue, Closure, Module, Holder, TypeLike } from './values.ts';

export interface Precision {
  bounds: Bounds;
  /** How many call-site clones may lead to one another. 0 turns cloning off. */
  cloneDepth: number;
  /** Clone only wrappers (rule A). */
  wrappersOnly: boolean;
  /** Solving stops with `OverBudget` after this many steps for each fact. */
  stepsPerFact: number;
}

/** So that a small program never runs out of steps. */
const BASE_BUDGET = 2_000_000;

export interface Declared {
  cell: Cell;
  type: Cell;
}

/** Work that waits until nothing else flows, because it acts on what was *not* found. */
export class Waiting {
  /** Fields that were read, and may be inherited from a library's class. */
  inherited: { holder: Holder; name: string; cell: Field }[] = [];
  closures: Closure[] = [];
  classes: ClassValue[] = [];
  /** Fields that may hold a function declared elsewhere, which makes it a method. */
  members: { holder: Holder; cell: Cell }[] = [];
  receivers: Frame[] = [];
  injected: Declared[] = [];
  parameters: Declared[] = [];
  variables: Declared[] = [];
  keys: { key: Cell; whenUnknown: () => void }[] = [];
  texts: (() => void)[] = [];
  hinted: Site[] = [];
  named: Site[] = [];
  unknown: Site[] = [];
}

export class Solver {
  readonly program: Program;
  readonly precision: Precision;
  /** Calling a library runs the functions given to it, so the two rules would otherwise import each other. */
  readonly callLibrary: (s: Solver, callee: LibraryValue, call: Call) => void;
  readonly net: Network;
  readonly waiting = new Waiting();
  readonly frames: Frame[] = [];
  readonly modules = new Map<string, Module>();
  readonly closures = new Map<Fn, Closure[]>();
  readonly framesOf = new Map<Fn, Frame[]>();
  readonly types = new Map<SymbolId, TypeLike[]>();
  readonly classes: ClassValue[] = [];
  readonly libraryCalls: LibraryCall[] = [];
  readonly packages = new Map<string, LibraryValue>();
  readonly instances = new Map<object, Map<unknown, ObjectValue[]>>();
  /** The top-level names of scripts. */
  readonly scripts = new ObjectValue('module');
  readonly globals = new LibraryValue({ kind: 'import', specifier: 'global' }, { source: 'host', package: 'global' });
  /** Frames whose facts have not been applied yet. */
  unopened: Frame[] = [];
  /** While modules are first laid out, calls of project functions wait here. */
  postponed: (() => void)[] | undefined;
  inTests = false;
  /** The size of every frame beyond each function's first. */
  clonedFacts = 0;
  /** How many targets each function's clones have found, with the frames nested in them. */
  readonly cloneTargets = new Map<Fn, number>();
  ranOutOfClones = false;
  /** The bounds were lowered on the way, to save work. */
  narrowed = false;
  /** Lets framework rules add flow that a library causes. It is told of each callee of each library call. */
  onLibraryCall: ((call: Call, callee: LibraryValue, record: LibraryCall) => void) | undefined;
  /** The text of the JSON file that `from` imports as `specifier`, where it is known. */
  readJson: ((from: string, specifier: string) => string | undefined) | undefined;
  private readonly strings = new Map<string, StringValue>();
  private readonly constants = new Map<Unit, (Cell | undefined)[]>();

  constructor(program: Program, precision: Precision, callLibrary: Solver['callLibrary']) {
    this.program = program;
    this.precision = precision;
    this.callLibrary = callLibrary;
    this.net = new Network(precision.bounds, BASE_BUDGET + precision.stepsPerFact * program.size);
  }

  addFrame(fn: Fn, closure: Closure | undefined): Frame {
    const frame = new Frame(this.frames.length, fn, closure);
    if (closure) {
      const { context, depth, cloned } = closure.environment;
      frame.context = context;
      frame.depth = depth;
      frame.cloned = cloned;
      if (!this.inTests) closure.frames = appended(closure.frames, frame);
    }
    if (this.framesOf.has(fn)) this.clonedFacts += fn.facts.facts.length + fn.facts.calls.length + 1;
    frame.forTests = this.inTests;
    this.frames.push(frame);
    this.unopened.push(frame);
    addTo(this.framesOf, fn, frame);
    return frame;
  }

  slot(frame: Frame, slot: number): Cell {
    return (frame.cells[slot] ??= this.net.cell());
  }

  /** The cell of a variable as `frame` sees it. */
  cell(frame: Frame, v: Var): Cell | undefined {
    if (v === NONE) return undefined;
    if (isConstant(v)) return this.constant(frame.fn.unit, constantIndex(v));
    const level = levelOf(v);
    while (frame.closure && frame.fn.facts.level > level) frame = frame.closure.environment;
    return this.slot(frame, slotOf(v));
  }

  cells(frame: Frame, variables: Var[]): (Cell | undefined)[] {
    return variables.map((v) => this.cell(frame, v));
  }

  string(text: string): StringValue {
    let value = this.strings.get(text);
    if (!value) this.strings.set(text, (value = new StringValue(text)));
    return value;
  }

  stringCell(text: string): Cell {
    const value = this.string(text);
    return (value.cell ??= constantCell(value));
  }

  private constant(unit: Unit, index: number): Cell {
    const { strings } = unit.facts.flow;
    let cells = this.constants.get(unit);
    if (!cells) this.constants.set(unit, (cells = strings.map(() => undefined)));
    return (cells[index] ??= this.stringCell(strings[index] ?? ''));
  }
}
