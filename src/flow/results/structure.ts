// `extends`, `implements` and `overrides`, and references to members that are read but not called.
import { gather } from '../../model/collections.ts';
import type { Edge, StructureKind } from '../../model/edges.ts';
import { Load, OP, SUBJECT } from '../../model/fact-fields.ts';
import { NONE, Op } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Solver } from '../core/solver.ts';
import type { ClassValue, Holder, TypeLike } from '../core/values.ts';
import { servesTests } from './calls.ts';
import { framesIn } from './contents.ts';

export function collectStructure(s: Solver): Edge[] {
  const lines = new Map<SymbolId, number>();
  for (const { facts } of s.program.units) for (const { id, startLine } of facts.symbols) lines.set(id, startLine);
  const edges = new Map<string, Edge>();
  const add = (
    from: SymbolId,
    to: SymbolId,
    kind: StructureKind,
    line = lines.get(from) ?? 1,
    via = 'direct',
  ): void => {
    if (from !== to) edges.set(`${from}\n${to}\n${kind}\n${line}`, { from, to, kind, line, via });
  };
  for (const { id, kind } of gather(s.program.units, ({ facts }) => facts.symbols)) {
    for (const type of kind === 'function' || kind === 'method' ? [] : s.types(id).items) {
      for (const subtype of type.subtypes.items) if (subtype.id) add(subtype.id, id, relation(subtype, type));
    }
  }
  for (const declared of gather(s.program.units, ({ classes }) => classes.items))
    for (const [from, to] of overrides(declared)) add(from, to, 'overrides');
  forEachMemberRead(s, (from, to, line) => add(from, to, 'reference', line, 'read'));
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
function forEachMemberRead(s: Solver, visit: (from: SymbolId, to: SymbolId, line: number) => void): void {
  const methods = new Set<string>();
  for (const fn of gather(s.program.units, ({ functions }) => functions))
    if (fn.symbol?.kind === 'method') methods.add(fn.name);
  for (const frame of gather(s.program.units, framesIn)) {
    if (servesTests(frame)) continue;
    for (const fact of frame.fn.facts.facts) {
      if (fact[OP] !== Op.Load || fact[Load.line] === 0 || fact[SUBJECT] === NONE) continue;
      if (!methods.has(fact[Load.name])) continue;
      for (const value of s.cell(frame, fact[SUBJECT])?.values ?? []) {
        if (value.kind === 'closure' && value.fn.name === fact[Load.name] && value.fn.symbol?.kind === 'method')
          visit(frame.fn.id, value.fn.id, fact[Load.line]);
      }
    }
  }
}
