// `extends`, `implements` and `overrides`, and references to members that are read but not called.
import { gather } from '../../model/collections.ts';
import type { Edge, StructureKind } from '../../model/edges.ts';
import { Load, OP, SUBJECT } from '../../model/fact-fields.ts';
import { NONE, Op } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Fn, Unit } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import type { ClassValue, Holder, TypeLike } from '../core/values.ts';
import { servesTests } from './calls.ts';

/** The edges that start in the file. */
export function collectStructure(s: Solver, unit: Unit): Edge[] {
  const { symbols } = unit.facts;
  const edges = new Map<string, Edge>();
  const add = (from: SymbolId, to: SymbolId, kind: StructureKind, line: number | undefined, via = 'direct'): void => {
    if (from !== to && line !== undefined) edges.set(`${from}\n${to}\n${kind}\n${line}`, { from, to, kind, line, via });
  };
  const lines = new Map(symbols.map(({ id, startLine }) => [id, startLine]));
  const classes = unit.classes.items;
  const types = gather(symbols, ({ id, kind }) => (kind === 'function' || kind === 'method' ? [] : s.types(id).items));
  for (const type of new Set([...classes, ...types])) {
    for (const above of type.supertypes.items)
      if (type.id && above.id) add(type.id, above.id, relation(type, above), lines.get(type.id));
  }
  for (const [from, to] of gather(classes, overrides)) add(from, to, 'overrides', lines.get(from));
  for (const fn of unit.functions) forEachMemberRead(s, fn, (to, line) => add(fn.id, to, 'reference', line, 'read'));
  return [...edges.values()];
}

function relation(subtype: TypeLike, supertype: TypeLike): StructureKind {
  return subtype.kind === 'type' || subtype.parents?.includes(supertype) ? 'extends' : 'implements';
}

function overrides({ prototype }: ClassValue): [SymbolId, SymbolId][] {
  const pairs: [SymbolId, SymbolId][] = [];
  for (const name of prototype.writtenNames) {
    const own = methodOf(prototype, name);
    const inherited = own && inheritedMethod(prototype, name);
    if (own && inherited) pairs.push([own, inherited]);
  }
  return pairs;
}

function methodOf(prototype: Holder, name: string): SymbolId | undefined {
  const cell = prototype.ownField(name);
  const method = cell?.hides ? cell.values[0] : undefined;
  return method?.kind === 'closure' ? method.fn.id : undefined;
}

function inheritedMethod(prototype: Holder, name: string): SymbolId | undefined {
  const ancestors = new Set(prototype.parents);
  for (const ancestor of ancestors) {
    const method = methodOf(ancestor, name);
    if (method) return method;
    for (const parent of ancestor.parents ?? []) ancestors.add(parent);
  }
  return undefined;
}

/** `this.onClick` used as a value. Names that are not members are resolved lexically, in ../references.ts. */
function forEachMemberRead(s: Solver, fn: Fn, visit: (to: SymbolId, line: number) => void): void {
  for (const fact of fn.facts.facts) {
    if (fact[OP] !== Op.Load || fact[Load.line] === 0 || fact[SUBJECT] === NONE) continue;
    const name = fact[Load.name];
    // The program does not list the members that tests declare, which only tests can read.
    if (!fn.unit.isTest && !s.program.members.has(name)) continue;
    for (const frame of fn.frames.items) {
      for (const value of servesTests(frame) ? [] : (s.cell(frame, fact[SUBJECT])?.values ?? [])) {
        if (value.kind === 'closure' && value.fn.name === name && value.fn.symbol?.kind === 'method')
          visit(value.fn.id, fact[Load.line]);
      }
    }
  }
}
