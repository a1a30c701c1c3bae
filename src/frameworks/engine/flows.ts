// Reads and writes the ends of `flows` rows while the solver runs. More values may arrive, so each step watches.
import { isArray } from '../../flow/api.ts';
import type { Call, Cell, FlowBuilder, LibraryCall, Value } from '../../flow/api.ts';
import type { Decorated } from '../../model/flow-facts.ts';
import type { Application } from './decorators.ts';
import type { Hit } from './matcher.ts';
import { qualify } from './paths.ts';
import { decoratedVariable } from './sources.ts';
import { parseSource } from './source-syntax.ts';
import type { Alternatives, ParsedSource, SourceStep, Start } from './source-syntax.ts';

/** A matched call. For a decorator, `record` is its factory's call. */
export interface FlowPoint {
  library: string;
  record: LibraryCall;
  hit: Hit;
  call?: Call | undefined;
  applied?: Application | undefined;
  each?: Value | undefined;
  /** The values are kept in a slot, so a function that gives them does not run at this call. */
  isDeferred?: boolean;
}

type Visit = (cell: Cell | undefined) => void;

export class Flows {
  private readonly flow: FlowBuilder;

  constructor(flow: FlowBuilder) {
    this.flow = flow;
  }

  /** Visits cells one by one, and merges none: a long list would overflow a single cell. */
  read(at: FlowPoint, sources: Alternatives, visit: Visit): void {
    // Which alternative will have a value is not known yet, so it is the first that is written.
    for (const { start, steps } of sources) {
      const follow = (index: number): Visit => {
        const step = steps[index];
        return step ? (cell) => this.step(at, step, cell, follow(index + 1)) : visit;
      };
      if (start.kind === 'slot') return this.each(at, start.key, (key) => follow(0)(this.ask(at, start.name, key)));
      const cells = this.cellsAt(at, start);
      if (cells.length > 0) return cells.forEach(follow(0));
    }
  }

  /** Visits each value once, with arrays replaced by their elements. */
  each(at: FlowPoint, sources: Alternatives, visit: (value: Value) => void): void {
    const seen = new Set<Value>();
    this.read(at, sources, (cell) => this.watchElements(cell, seen, visit));
  }

  write(at: FlowPoint, { start, steps }: ParsedSource, values: Cell): void {
    const { flow } = this;
    const { site } = at.record;
    const last = steps.at(-1);
    const before = { start, steps: steps.slice(0, -1) };
    if (last?.kind === 'elements') {
      const list =
        start.kind === 'result' ? flow.memo(site, 'list', () => flow.list(undefined, site.frame)) : flow.list();
      flow.connect(values, flow.unnamed(list));
      this.write(at, before, flow.constant(list));
    } else if (last?.kind === 'parameter') {
      const args = [...Array.from({ length: last.position }, () => undefined), values];
      this.read(at, [before], (callees) => flow.callWith(site, callees, args));
    } else if (last?.kind === 'field') {
      flow.expectField(last.name);
      this.read(at, [before], (cell) =>
        flow.watchHolders(cell, (to) => flow.connect(values, flow.writable(to, last.name))),
      );
    } else if (start.kind === 'slot') {
      this.each(at, start.key, (key) => flow.connect(values, this.slot(at.library, start.name, key)));
    } else if (start.kind === 'result') {
      flow.connect(values, at.call?.result);
    } else if (at.applied) {
      flow.watch(flow.variable(at.applied.frame, at.applied.target.class), (owner) => {
        if (at.applied) this.inject(owner, at.applied.target, values);
      });
    }
  }

  /** Everything that is bound to `key`. */
  slot(library: string, name: string, key: Value): Cell {
    return this.flow.slot(qualify(library, name), key);
  }

  /** The same, but a class that nothing is bound to gives its instances. */
  ask({ library }: FlowPoint, name: string, key: Value): Cell {
    const cell = this.flow.cell();
    this.flow.connect(this.slot(library, name, key), cell);
    if (key.kind === 'class' || (key.kind === 'library' && key.path.kind === 'member'))
      this.flow.injectIfEmpty(cell, key);
    return cell;
  }

  private inject(owner: Value, { member, parameter, static: isStatic }: Decorated, values: Cell): void {
    const { flow } = this;
    if (owner.kind !== 'class') return;
    const home = isStatic ? owner : owner.prototype;
    if (parameter === undefined)
      return flow.connect(values, member === undefined ? undefined : flow.writable(home, member));
    flow.watch(member === undefined ? flow.constant(owner.construct) : flow.field(home, member), (method) => {
      if (method.kind === 'closure') flow.supply(method, parameter, values);
    });
  }

  private cellsAt(at: FlowPoint, start: Start): (Cell | undefined)[] {
    const { flow } = this;
    const { record, hit, call, applied } = at;
    const one = (value: Value | Cell | undefined): Cell[] =>
      value ? ['kind' in value ? flow.constant(value) : value] : [];
    switch (start.kind) {
      case 'arguments':
        return this.argumentCells(at, start.first, start.last);
      case 'receiver':
        return one(call?.receiver);
      case 'result':
        return one(record.result);
      case 'each':
        return one(at.each);
      case 'type':
        return one((hit.typeArguments ?? hit.subject?.hit.typeArguments)?.[0]);
      case 'carried':
        return one(this.carried(at));
      default: {
        const variable = applied && decoratedVariable(start, applied.target);
        return applied && variable !== undefined ? [flow.variable(applied.frame, variable)] : [];
      }
    }
  }

  private argumentCells({ record, call }: FlowPoint, first: number, last: number): (Cell | undefined)[] {
    const { flow } = this;
    const { args } = call ?? record;
    const { cells, spread = [] } = args;
    if (first === last && first >= cells.length && spread.length > 0) return [flow.argument(args, first)];
    const spreads = spread.map((list) => {
      const elements = flow.cell();
      flow.iterate(list, elements);
      return elements;
    });
    return [...cells, ...spreads].slice(first, last + 1 || undefined);
  }

  /** What the sorted value carries, or else the one that it comes from. */
  private carried({ library, record, hit: { subject } }: FlowPoint): Cell | undefined {
    if (!subject) return undefined;
    const { rule, hit } = subject;
    const { site, construct, result } = record;
    const at = { library, hit, record: hit.call ?? { site, construct, result, args: { cells: [] } } };
    if (rule.carries === undefined) return this.carried(at);
    const values = this.flow.cell();
    this.read(at, parseSource(rule.carries) ?? [], (cell) => this.flow.connect(cell, values));
    return values;
  }

  private step(at: FlowPoint, step: SourceStep, cell: Cell | undefined, visit: Visit): void {
    const { flow } = this;
    switch (step.kind) {
      case 'instance':
        return visit(flow.instances(cell));
      case 'returned': {
        if (at.isDeferred) return visit(flow.results(cell));
        const result = flow.cell();
        flow.callWith(at.record.site, cell, [], { result });
        return visit(result);
      }
      case 'field':
        return flow.watchHolders(cell, (holder) => {
          // A class's library base would answer to any option's name.
          if (holder.kind === 'class') return visit(flow.field(holder, step.name));
          const values = flow.cell();
          flow.load(holder, step.name, values);
          visit(values);
        });
      case 'repeated': {
        const seen = new Set<Value>();
        const descend = (value: Value): void => {
          if (value.kind !== 'object') return;
          visit(flow.constant(value));
          this.watchElements(flow.field(value, step.name), seen, descend);
        };
        return this.watchElements(cell, seen, descend);
      }
      default:
        return flow.watchHolders(cell, (holder) =>
          visit(step.kind === 'keys' ? flow.keys(holder) : flow.elements(holder)),
        );
    }
  }

  private watchElements(cell: Cell | undefined, seen: Set<Value>, visit: (value: Value) => void): void {
    const { flow } = this;
    flow.watch(cell, (value) => {
      if (seen.has(value)) return;
      seen.add(value);
      if (!isArray(value)) return visit(value);
      const elements = flow.read.ownFieldNames(value).map((name) => flow.field(value, name));
      for (const element of [...elements, flow.unnamed(value)]) this.watchElements(element, seen, visit);
    });
  }
}
