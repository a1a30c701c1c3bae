// Every handler is given a request of its own by the analysis, but at run time they share one: what a middleware
// stores in `req.user`, or a plugin adds with `decorate`, the next function reads.
import type { Cell, FlowBuilder, Fn, Frame, LibraryValue } from '../../../flow/api.ts';
import { gather } from '../../../model/collections.ts';
import { Load, OP, Store, SUBJECT } from '../../../model/fact-fields.ts';
import { constantIndex, isConstant, NONE, Op } from '../../../model/flow-facts.ts';
import type { Var } from '../../../model/flow-facts.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { Matcher } from '../../engine/matcher.ts';
import { parsePath, qualify } from '../../engine/paths.ts';
import type { ServerRules } from './server.ts';

/** Each handler has its own of these, so sharing them would mix up routes. */
const PER_ROUTE = new Set(['body', 'query', 'params', 'input', 'status', 'type', 'url', 'path', 'data', 'result']);
/** A shared field can lead to another store, but not for long. */
const MAX_ROUNDS = 8;

interface Access {
  object: Var;
  name: string;
  stored?: Var;
}

/** Makes all values of each sort share their fields. */
export function shareFields(
  feedback: Feedback,
  library: string,
  sorts: string[],
  named: ServerRules['fields'] = [],
): void {
  const { flow, matcher } = feedback;
  const fields = new SharedFields(
    flow,
    matcher,
    sorts.map((sort) => qualify(library, sort)),
  );
  flow.whenSettled(() => fields.joinUntilStable(true));
  for (const { sort, set, get = [] } of named) {
    const shared = (name: string): Cell => fields.cell(qualify(library, sort), name);
    feedback.onCall(library, set, ({ args: { cells } }) =>
      flow.watchTexts(cells[0], (name) => flow.connect(cells[1], shared(name))),
    );
    feedback.onCall(library, get, ({ args: { cells }, result }) =>
      flow.watchTexts(cells[0], (name) => flow.connect(shared(name), result)),
    );
  }
  const setters = named.map(({ set }) => parsePath(library, set).steps.at(-1));
  if (setters.length > 0)
    expectFields(flow, new Set(setters.flatMap((it) => (it?.kind === 'member' && it.names) || [])));
}

/** Flow reads a field of a library's value only if some code assigns to that name. `setters` set one by name too. */
function expectFields(flow: FlowBuilder, setters: Set<string>): void {
  for (const { functions, facts } of flow.read.files().flatMap((path) => flow.read.unit(path) ?? [])) {
    for (const { name, args } of functions.flatMap((fn) => fn.facts.calls)) {
      const [key = NONE] = args;
      const text = args.length > 1 && isConstant(key) ? facts.flow.strings[constantIndex(key)] : undefined;
      if (text !== undefined && name !== undefined && setters.has(name)) flow.expectField(text);
    }
  }
}

class SharedFields {
  private readonly flow: FlowBuilder;
  private readonly matcher: Matcher;
  private readonly sorts: string[];
  private readonly cells = new Map<string, Map<string, Cell>>();
  private stores: Map<Fn, Access[]> | undefined;
  /** The reads of the names in `cells`. */
  private loads: Map<Fn, Access[]> | undefined;
  private readonly joined = new Set<Cell>();
  private rounds = 0;

  constructor(flow: FlowBuilder, matcher: Matcher, sorts: string[]) {
    this.flow = flow;
    this.matcher = matcher;
    this.sorts = sorts;
  }

  cell(sort: string, name: string): Cell {
    if (!this.cells.has(name)) this.loads = undefined;
    const bySort = this.cells.get(name) ?? new Map<string, Cell>();
    const cell = bySort.get(sort) ?? this.flow.cell();
    this.cells.set(name, bySort.set(sort, cell));
    return cell;
  }

  joinUntilStable(mayBeEarly: boolean): void {
    const { flow } = this;
    const before = this.joined.size;
    this.matcher.forget();
    this.stores ??= this.accesses(storesIn);
    this.inEachFrame(this.stores, (frame, access) => this.joinStore(frame, access));
    this.loads ??= this.accesses((fn) => (this.cells.size > 0 ? loadsIn(fn, this.cells) : []));
    this.inEachFrame(this.loads, (frame, access) => this.joinLoad(frame, access));
    if (++this.rounds === MAX_ROUNDS) return;
    if (this.joined.size > before) flow.whenSettled(() => this.joinUntilStable(mayBeEarly));
    // Values that come from declared types arrive last.
    else if (mayBeEarly) flow.whenGuessed(() => this.joinUntilStable(false));
  }

  private accesses(find: (fn: Fn) => Access[]): Map<Fn, Access[]> {
    const { read } = this.flow;
    const byFunction = new Map<Fn, Access[]>();
    for (const unit of read.files().map((path) => read.unit(path))) {
      for (const fn of unit && !unit.isTest ? unit.functions : []) {
        const found = find(fn);
        if (found.length > 0) byFunction.set(fn, found);
      }
    }
    return byFunction;
  }

  private inEachFrame(accesses: Map<Fn, Access[]>, visit: (frame: Frame, access: Access) => void): void {
    const frames = gather([...accesses.keys()], (fn) => this.flow.read.framesOfFn(fn)).filter(
      ({ forTests }) => !forTests,
    );
    // A full cell keeps what came first, so frames go in the order in which they were made.
    for (const frame of frames.sort((a, b) => a.id - b.id))
      for (const access of accesses.get(frame.fn) ?? []) visit(frame, access);
  }

  private joinStore(frame: Frame, { object, name, stored = NONE }: Access): void {
    const from = this.flow.variable(frame, stored);
    if (!from || from.isConstant) return;
    for (const [, sort] of this.holders(frame, object)) this.flow.connect(from, this.cell(sort, name));
  }

  private joinLoad(frame: Frame, { object, name }: Access): void {
    for (const [value, sort] of this.holders(frame, object)) {
      const shared = this.cells.get(name)?.get(sort);
      const own = this.flow.field(value, name);
      if (!shared || this.joined.has(own)) continue;
      this.joined.add(own);
      this.flow.connect(shared, own);
    }
  }

  private holders(frame: Frame, object: Var): [LibraryValue, string][] {
    const found: [LibraryValue, string][] = [];
    for (const value of this.flow.read.variable(frame, object)) {
      if (value.kind !== 'library' || value.source !== 'package') continue;
      for (const sort of this.sorts) if (this.matcher.subjects(value, sort).length > 0) found.push([value, sort]);
    }
    return found;
  }
}

function storesIn({ facts }: Fn): Access[] {
  const found: Access[] = [];
  for (const fact of facts.facts) {
    if (fact[OP] === Op.Store && !PER_ROUTE.has(fact[Store.name]))
      found.push({ object: fact[SUBJECT], name: fact[Store.name], stored: fact[Store.value] });
  }
  return found;
}

function loadsIn({ facts }: Fn, names: ReadonlyMap<string, unknown>): Access[] {
  const found: Access[] = [];
  for (const fact of facts.facts) {
    if (fact[OP] === Op.Load && fact[SUBJECT] !== NONE && names.has(fact[Load.name]))
      found.push({ object: fact[Load.object], name: fact[Load.name] });
  }
  for (const { receiver, name } of facts.calls)
    if (name !== undefined && names.has(name)) found.push({ object: receiver, name });
  return found;
}
