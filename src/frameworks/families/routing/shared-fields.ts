// Every handler is given a request of its own by the analysis, but at run time they share one: what a middleware
// stores in `req.user`, or a plugin adds with `decorate`, the next function reads.
import type { Frame } from '../../../flow/core/frames.ts';
import type { Fn } from '../../../flow/core/program.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import type { LibraryValue } from '../../../flow/core/values.ts';
import { field } from '../../../flow/rules/heap.ts';
import { constantIndex, isConstant, NONE, Op } from '../../../model/flow-facts.ts';
import type { Var } from '../../../model/flow-facts.ts';
import type { Matcher } from '../../engine/matcher.ts';
import { whenSettled } from './handing.ts';

/** Each handler has its own of these, so sharing them would mix up routes. */
const PER_ROUTE = new Set(['body', 'query', 'params', 'input', 'status', 'type', 'url', 'path', 'data', 'result']);
/** A shared field can lead to another store, but not for long. */
const MAX_ROUNDS = 8;

interface Access {
  object: Var;
  name: string;
  stored?: Var;
}

const accessCache = new WeakMap<Fn, Access[]>();

/** Makes all values of each sort share their fields. `sorts` are full names. */
export function shareFields(s: Solver, matcher: Matcher, sorts: string[]): SharedFields {
  const fields = new SharedFields(s, matcher, sorts);
  whenSettled(s, () => fields.joinUntilStable(true));
  return fields;
}

export class SharedFields {
  private readonly s: Solver;
  private readonly matcher: Matcher;
  private readonly sorts: string[];
  private readonly cells = new Map<string, Map<string, Cell>>();
  private readonly joined = new Set<Cell>();
  private rounds = 0;

  constructor(solver: Solver, matcher: Matcher, sorts: string[]) {
    this.s = solver;
    this.matcher = matcher;
    this.sorts = sorts;
  }

  cell(sort: string, name: string): Cell {
    const bySort = this.cells.get(name) ?? new Map<string, Cell>();
    const cell = bySort.get(sort) ?? this.s.net.cell();
    this.cells.set(name, bySort.set(sort, cell));
    return cell;
  }

  joinUntilStable(mayBeEarly: boolean): void {
    const before = this.joined.size;
    this.matcher.forget();
    const frames = this.s.frames.filter(({ forTests }) => !forTests);
    for (const frame of frames) this.joinStores(frame);
    for (const frame of frames) this.joinLoads(frame);
    if (++this.rounds === MAX_ROUNDS) return;
    if (this.joined.size > before) whenSettled(this.s, () => this.joinUntilStable(mayBeEarly));
    // Values that come from declared types arrive last.
    else if (mayBeEarly) this.s.waiting.texts.push(() => this.joinUntilStable(false));
  }

  private joinStores(frame: Frame): void {
    for (const { object, name, stored } of accessesOf(frame.fn)) {
      const from = stored === undefined || PER_ROUTE.has(name) ? undefined : this.s.cell(frame, stored);
      if (!from || from.isConstant) continue;
      for (const [, sort] of this.holders(frame, object)) {
        const shared = this.cell(sort, name);
        if (!from.targets?.includes(shared)) this.s.net.connect(from, shared);
      }
    }
  }

  private joinLoads(frame: Frame): void {
    for (const { object, name, stored } of accessesOf(frame.fn)) {
      const bySort = stored === undefined ? this.cells.get(name) : undefined;
      for (const [value, sort] of bySort ? this.holders(frame, object) : []) {
        const shared = bySort?.get(sort);
        const own = field(this.s, value, name);
        if (!shared || this.joined.has(own)) continue;
        this.joined.add(own);
        this.s.net.connect(shared, own);
      }
    }
  }

  private holders(frame: Frame, object: Var): [LibraryValue, string][] {
    const found: [LibraryValue, string][] = [];
    for (const value of this.s.cell(frame, object)?.values ?? []) {
      if (value.kind !== 'library' || value.source !== 'package') continue;
      for (const sort of this.sorts) if (this.matcher.subjects(value, sort).length > 0) found.push([value, sort]);
    }
    return found;
  }
}

function accessesOf(fn: Fn): Access[] {
  let accesses = accessCache.get(fn);
  if (accesses) return accesses;
  accessCache.set(fn, (accesses = []));
  for (const fact of fn.facts.facts) {
    if (fact[0] === Op.Store) accesses.push({ object: fact[1], name: fact[2], stored: fact[3] });
    else if (fact[0] === Op.Load && fact[1] !== NONE) accesses.push({ object: fact[2], name: fact[3] });
  }
  for (const { receiver, name } of fn.facts.calls) if (name !== undefined) accesses.push({ object: receiver, name });
  return accesses;
}

/** Flow reads a field of a library's value only if some code assigns to that name. `methods` set one by name too. */
export function expectNamedFields(s: Solver, methods: RegExp): void {
  for (const { functions, facts } of s.program.units.values()) {
    for (const { name, args } of functions.flatMap((fn) => fn.facts.calls)) {
      const [key = NONE] = args;
      const text = args.length > 1 && isConstant(key) ? facts.flow.strings[constantIndex(key)] : undefined;
      if (text !== undefined && name !== undefined && methods.test(name)) s.program.storedNames.add(text);
    }
  }
}
