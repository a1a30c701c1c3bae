// One run of a frame, of whose arguments something is known, and what follows from that for its variables.
import type { Operand } from '../../model/branches.ts';
import { groupBy } from '../../model/collections.ts';
import { Concat, Copy, ObjectLiteral, OP, Spread, Store } from '../../model/fact-fields.ts';
import type { FactOf } from '../../model/fact-fields.ts';
import { isConstant, levelOf, NONE, Op, slotOf, THIS_SLOT } from '../../model/flow-facts.ts';
import type { CallFact, Fact, Var } from '../../model/flow-facts.ts';
import { isFact } from '../core/definitions.ts';
import type { Definitions, Source } from '../core/definitions.ts';
import type { Frame } from '../core/frames.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { isArray } from '../core/values.ts';
import type { Value } from '../core/values.ts';
import { HOLE } from '../rules/strings.ts';
import { fieldCell } from '../results/objects.ts';
import { copiesArgument } from './carriers.ts';
import { evaluate, fieldsOfLiteral, joinTexts } from './evaluate.ts';
import { data, either, fromCell, member, text } from './certainty.ts';
import type { Certainty } from './certainty.ts';
import type { OpenInputs } from './open-inputs.ts';
import type { Run } from './runs.ts';
import { goesByClassName } from './tables.ts';
import type { Tables } from './tables.ts';

const MAX_COMBINATIONS = 32;

/** What all runs share. */
export interface Surroundings {
  s: Solver;
  tables: Tables;
  inputs: OpenInputs;
}

/** Its caches hide reads, so each draft has its own, for the runs around it too. */
export class Scope {
  readonly frame: Frame;
  readonly run: Run;
  private readonly s: Solver;
  private readonly tables: Tables;
  private readonly surroundings: Surroundings;
  private readonly definitions: Definitions;
  private readonly reading = new Set<Var>();
  private readonly values = new Map<Var, Certainty | undefined>();
  private outer: Scope | undefined = undefined;

  constructor(surroundings: Surroundings, run: Run) {
    this.s = surroundings.s;
    this.tables = surroundings.tables;
    this.surroundings = surroundings;
    this.run = run;
    this.frame = run.frame;
    this.definitions = run.frame.fn.definitions;
  }

  /** The same run, where some variables are taken to have these values. */
  assuming(values: [Var, Certainty | undefined][]): Scope {
    const scope = new Scope(this.surroundings, this.run);
    for (const [v, known] of values) scope.values.set(v, known);
    return scope;
  }

  /** What is known of `v` in this run or, failing that, in every run. */
  known(v: Var): Certainty | undefined {
    return this.derived(v) ?? this.written(v) ?? this.unlessOpen([v], fromCell(this.s.cell(this.frame, v)));
  }

  /** Whether it may also hold a text that the solver does not know. */
  isOpen(operand: Operand): boolean {
    return this.surroundings.inputs.isOpen(this.frame, operand);
  }

  private unlessOpen(operand: Operand, known: Certainty | undefined): Certainty | undefined {
    if (known?.kind === 'data')
      return data([...known.fields].map(([name, value]) => [name, this.unlessOpen([...operand, name], value)]));
    return known?.kind === 'text' && this.isOpen(operand) ? undefined : known;
  }

  /** A literal or a template says what it holds even where the solver has lost track of its parts. */
  private written(v: Var): Certainty | undefined {
    const sources = this.definitions.sourcesOf(v);
    const [only] = sources;
    if (sources.length > 1) return this.firstSet(sources);
    if (this.reading.has(v)) return undefined;
    const added = this.definitions.additionsTo(v);
    this.reading.add(v);
    let known = isFact(only, Op.Concat) ? this.concatenation(only[Concat.parts]) : undefined;
    if (isFact(only, Op.Copy) && this.frame.fn.parameterAt(slotOf(v)) < 0 && added.length === 0)
      known = this.written(only[Copy.from]);
    if (isFact(only, Op.Object)) known = this.literal(only, added, 'always');
    this.reading.delete(v);
    return known;
  }

  /** What is known of `v` because of what this run was given, or is assumed in it. */
  derived(v: Var): Certainty | undefined {
    if (v === NONE || isConstant(v) || (this.run.isOwn && this.values.size === 0)) return undefined;
    const { outer } = this.run.given;
    if (levelOf(v) < this.frame.fn.level)
      return outer && (this.outer ??= new Scope(this.surroundings, outer)).derived(v);
    if (this.values.has(v)) return this.values.get(v);
    // A variable that depends on itself stays unknown.
    this.values.set(v, undefined);
    const known = this.derive(v);
    if (known) this.values.set(v, known);
    return known;
  }

  /** `this.alias ?? this.name`, where `alias` is a static field that only other classes set. */
  private firstSet(sources: readonly Source[]): Certainty | undefined {
    const copied = sources.map((source) => (isFact(source, Op.Copy) ? source[Copy.from] : NONE));
    const set = copied.filter((v) => !this.isUnsetStatic(v));
    return set.length < copied.length ? either(set.map((v) => fromCell(this.s.cell(this.frame, v)))) : undefined;
  }

  private isUnsetStatic(v: Var): boolean {
    const [load] = this.definitions.sourcesOf(v);
    if (!isFact(load, Op.Load)) return false;
    const [, , object, name] = load;
    const owners = this.s.cell(this.frame, object)?.values ?? [];
    const isUnset = owners.length > 0 && owners.every((owner) => owner.kind === 'class' && !fieldCell(owner, name));
    return isUnset && this.tables.classesWith(name).length > 0;
  }

  /** The fields of a literal that nothing is added to. No value at all has none. */
  shapeOf(v: Var): Certainty | undefined {
    if (v === NONE) return { kind: 'shape', names: [] };
    const only = this.definitions.onlySourceOf(v);
    const isLiteral = isFact(only, Op.Object) && this.definitions.additionsTo(v).length === 0;
    return isLiteral ? { kind: 'shape', names: only[ObjectLiteral.names] } : undefined;
  }

  /** The entries of `table` that a derived `key` selects. */
  lookUp(table: Var, key: Var): Certainty | undefined {
    return this.tables.lookUp(this.s.cell(this.frame, table), this.derived(key));
  }

  goesByClassName(table: Var): boolean {
    return goesByClassName(this.s.cell(this.frame, table));
  }

  read([root, ...fields]: Operand): Certainty | undefined {
    return (
      fields.reduce(member, this.derived(root) ?? this.written(root)) ??
      this.unlessOpen([root, ...fields], either(this.cellsAt(root, fields).map((cell) => fromCell(cell))))
    );
  }

  /** Every string in the array at `operand`, if it holds nothing else. */
  listAt([root, ...fields]: Operand): string[] | undefined {
    const lists = this.cellsAt(root, fields).flatMap((cell): readonly (Value | undefined)[] =>
      cell && !cell.saturated ? cell.values : [undefined],
    );
    const items = lists.map((list) => (list && isArray(list) ? this.tables.stringsIn(list) : undefined));
    const [only] = items;
    return items.length === 1 ? only : undefined;
  }

  private cellsAt(root: Var, fields: string[]): (Cell | undefined)[] {
    const derived = this.derived(root);
    const step = (values: readonly Value[], name: string): (Cell | undefined)[] =>
      values.map((value) => (value.kind === 'string' ? undefined : fieldCell(value, name)));
    const [first, ...rest] = fields;
    const isCode = derived?.kind === 'code' && first !== undefined;
    let cells = isCode ? step(derived.values, first) : [this.s.cell(this.frame, root)];
    for (const name of isCode ? rest : fields) {
      cells = cells.flatMap((cell) => (cell && !cell.saturated ? step(cell.values, name) : [undefined]));
    }
    return cells;
  }

  private derive(v: Var): Certainty | undefined {
    const from = this.definitions.sourcesOf(v);
    const added = this.definitions.additionsTo(v);
    const only = from.length === 1 ? from[0] : undefined;
    if (isFact(only, Op.Object)) return this.literal(only, added, 'if derived');
    const known = from.length === 0 ? this.parameter(slotOf(v)) : this.fromSources(v, from);
    if (known?.kind === 'shape' && added.length > 0) return undefined;
    if (known?.kind !== 'data' || added.length === 0) return known;
    if (!added.every((fact) => isFact(fact, Op.Store))) return undefined;
    return data([...known.fields].filter(([name]) => !added.some((fact) => fact[Store.name] === name)));
  }

  private parameter(slot: number): Certainty | undefined {
    const { fn } = this.frame;
    const { args, self } = this.run.given;
    if (slot === THIS_SLOT) return self;
    const position = fn.parameterAt(slot);
    const isRest = fn.facts.rest && position === fn.facts.parameters - 1;
    if (!isRest && slot !== fn.facts.argumentsSlot) return args[position];
    return data(args.slice(isRest ? position : 0).map((known, index) => [String(index), known]));
  }

  private fromSources(v: Var, from: readonly Source[]): Certainty | undefined {
    if (this.frame.fn.parameterAt(slotOf(v)) >= 0) return undefined;
    if (from.length === 1) return from[0] && !this.isEmptyObject(from[0]) ? this.fromSource(from[0]) : undefined;
    // The empty object in `job.data ?? {}` adds no name.
    const sources = from.filter((source) => !this.isEmptyObject(source));
    const derived = sources.map((source) => source && this.fromSource(source));
    if (!derived.some(Boolean)) return undefined;
    const copied = (source: Source): Certainty | undefined =>
      isFact(source, Op.Copy) ? this.known(source[Copy.from]) : undefined;
    return either(sources.map((source, index) => derived[index] ?? copied(source)));
  }

  private isEmptyObject(source: Source): boolean {
    if (!isFact(source, Op.Copy)) return false;
    const [made] = this.definitions.sourcesOf(source[Copy.from]);
    const isEmpty = isFact(made, Op.Object) && made[ObjectLiteral.names].length === 0;
    return isEmpty && this.definitions.additionsTo(source[Copy.from]).length === 0;
  }

  private fromSource(source: Fact | CallFact): Certainty | undefined {
    if (!Array.isArray(source)) return this.resultOf(source);
    const isDerived = (parts: Var[]): boolean => parts.some((part) => this.derived(part));
    return evaluate<Certainty>(source, {
      variable: (v) => this.derived(v),
      field: member,
      entry: (table, key) => this.tables.lookUp(this.s.cell(this.frame, table), key),
      concatenation: (parts) => (isDerived(parts) ? this.concatenation(parts) : undefined),
      array: (elements) => (isDerived(elements) ? data(elements.map((v, i) => [String(i), this.known(v)])) : undefined),
    });
  }

  private resultOf(call: CallFact): Certainty | undefined {
    const { kind, callee, receiver, name, args } = call;
    if (copiesArgument(this.s, this.frame, call)) return this.derived(args[0] ?? NONE);
    if (name === 'get' && args.length === 1) return this.lookUp(receiver, args[0] ?? NONE);
    const classes = kind === 'new' ? this.derived(callee) : undefined;
    return classes?.kind === 'code' ? this.tables.instancesOf(classes.values) : undefined;
  }

  private concatenation(parts: Var[]): Certainty | undefined {
    const known = parts.map((part) => this.known(part));
    const texts = joinTexts(
      known.map((each) => (each?.kind === 'text' ? each.texts : [])),
      MAX_COMBINATIONS,
    );
    return texts.some((each) => each.replaceAll(HOLE, '') === '') ? undefined : text(texts);
  }

  private literal(
    literal: FactOf<Op.Object>,
    added: readonly Fact[],
    when: 'always' | 'if derived',
  ): Certainty | undefined {
    const fields = fieldsOfLiteral(literal);
    const spread: Var[] = [];
    for (const fact of added) {
      if (fact[OP] === Op.Spread) spread.push(fact[Spread.source]);
      else if (fact[OP] === Op.Define) fields.push([fact[Store.name], fact[Store.value]]);
      else return undefined;
    }
    if (when === 'if derived' && ![...spread, ...fields.map(([, v]) => v)].some((v) => this.derived(v)))
      return undefined;
    const inherited = spread
      .map((v) => this.known(v))
      .flatMap((each) => (each?.kind === 'data' ? [...each.fields] : []));
    const own = fields.map(([name, v]): [string, Certainty | undefined] => [name, this.known(v)]);
    // Facts have no order, so a field that is given twice may be either.
    const all = [...inherited, ...own];
    const byName = groupBy(all, ([name]) => name);
    return data([...byName].map(([name, given]) => [name, either(given.map(([, known]) => known))]));
  }
}
