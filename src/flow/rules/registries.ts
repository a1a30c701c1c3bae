// A registry files objects under one of their own fields, and hands them back by that key:
//   add(plugin) { lists.get(plugin.type).push(plugin); }      list(type) { return lists.get(type); }
// Followed like any other code, `add` merges all that it is given, so every key would give every object.
import { Load, LoadKey, OP, partsOfFact, SUBJECT } from '../../model/fact-fields.ts';
import { levelOf, NONE, Op, RESULT_SLOT, variable } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import type { Frame } from '../core/frames.ts';
import type { Call } from '../core/sites.ts';
import type { Fn, Unit } from '../core/program.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { Wait } from '../core/timing.ts';
import { isArray, ObjectValue } from '../core/values.ts';
import { every, field, unnamed, watchHolders } from './heap.ts';
import { ifUnknown } from './keys.ts';

/** The language's functions that give back elements of the list that they are given. */
const KEEPS_ELEMENTS = new Set(['sort', 'toSorted', 'slice', 'filter', 'from']);

interface Registry {
  table: string;
  /** The field that objects are filed under. */
  tag: string;
}

/** What a function does for a registry: it takes objects, or the key in parameter `position`. */
type Role = { registry: Registry; position?: number };

/** `table[key]` or `table.get(key)`. */
interface Lookup {
  table: string;
  key: Var;
  result: Var;
}

/** Models a call from another file into a registry. Returns whether that has provided the call's result. */
export function callRegistry(s: Solver, frame: Frame, call: Call): boolean {
  const { fn } = frame;
  const role =
    call.kind === 'call' && fn.unit !== call.site.frame.fn.unit
      ? fn.unit.derived(rolesIn).find(([each]) => each === fn)?.[1]
      : undefined;
  if (!role) return false;
  const lists = s.common(fn.unit, role.registry.table, () => new ObjectValue(fn.unit.task, 'object'));
  if (role.position === undefined) {
    for (const argument of call.args.cells) file(s, argument, role.registry, lists, false);
    return false;
  }
  const key = call.args.cells[role.position];
  if (!key || !call.result) return false;
  const list = s.object('array', call.site.frame, call.site);
  s.net.add(call.result, list);
  s.net.watch(key, (name) => name.kind === 'string' && s.net.connect(field(s, lists, name.text), unnamed(s, list)));
  s.later(Wait.Keys, ifUnknown, key, () => s.net.connect(frame.slot(RESULT_SLOT), call.result));
  return true;
}

function file(s: Solver, given: Cell | undefined, registry: Registry, lists: ObjectValue, inList: boolean): void {
  watchHolders(s, given, (holder) => {
    if (isArray(holder)) return void (inList || file(s, every(s, holder), registry, lists, true));
    if (holder.kind === 'library') return;
    s.net.watch(field(s, holder, registry.tag), (tag) => {
      if (tag.kind === 'string') s.net.add(field(s, lists, tag.text), holder);
    });
  });
}

function rolesIn(unit: Unit): [Fn, Role][] {
  const roles = new Map<Fn, Role>();
  for (const writer of unit.functions) {
    const found = filingIn(writer);
    if (!found) continue;
    const registry = found;
    for (const reader of unit.functions) {
      const position = keyPosition(reader, found.table);
      if (position >= 0) roles.set(reader, { registry, position });
    }
    for (const fn of unit.functions) if (fn === writer || forwardsTo(fn, writer)) roles.set(fn, { registry });
  }
  return [...roles];
}

/** Finds `table[parameter.tag].push(…)`. */
function filingIn(fn: Fn): { table: string; tag: string } | undefined {
  const pushes = fn.facts.parameters > 0 ? fn.facts.calls.filter(({ name }) => name === 'push') : [];
  if (pushes.length === 0) return undefined;
  for (const { table, key, result } of lookupsIn(fn)) {
    const load = loadInto(fn, key);
    if (!load || parameterOf(fn, load.object) < 0) continue;
    const lists = carriers(fn, result);
    const filesParameter = pushes.some(
      ({ receiver, args }) => lists.has(receiver) && args.some((argument) => carriers(fn, load.object).has(argument)),
    );
    if (filesParameter) return { table, tag: load.name };
  }
  return undefined;
}

/** The position of `parameter` in `return table[parameter]`, or -1. */
function keyPosition(fn: Fn, table: string): number {
  const returned = variable(fn.facts.level, RESULT_SLOT);
  const found = lookupsIn(fn).find((lookup) => lookup.table === table && carriers(fn, lookup.result).has(returned));
  return found ? parameterOf(fn, found.key) : -1;
}

function forwardsTo(fn: Fn, writer: Fn): boolean {
  const callsWriter = ({ facts, children }: Fn): boolean =>
    facts.calls.some(({ name, text }) => (name ?? text) === writer.name) || children.some(callsWriter);
  return fn.facts.parameters > 0 && callsWriter(fn);
}

function lookupsIn(fn: Fn): Lookup[] {
  const tableAt = (v: Var): string => loadInto(fn, v)?.name ?? `variable ${v}`;
  const lookups: Lookup[] = [];
  for (const { name, receiver, args, result } of fn.facts.calls) {
    if (name === 'get') lookups.push({ table: tableAt(receiver), key: args[0] ?? NONE, result });
  }
  for (const fact of fn.facts.facts) {
    if (fact[OP] === Op.LoadKey)
      lookups.push({ table: tableAt(fact[LoadKey.object]), key: fact[LoadKey.key], result: fact[SUBJECT] });
  }
  return lookups;
}

function loadInto(fn: Fn, v: Var): { object: Var; name: string } | undefined {
  for (const fact of fn.facts.facts) {
    if (fact[OP] === Op.Load && fact[SUBJECT] === v && v !== NONE)
      return { object: fact[Load.object], name: fact[Load.name] };
  }
  return undefined;
}

function parameterOf(fn: Fn, v: Var): number {
  const origin = v > NONE && levelOf(v) === fn.facts.level ? fn.originOf(v) : undefined;
  return origin?.fn === fn && !origin.loaded ? fn.parameterAt(origin.slot) : -1;
}

/** The variables of `fn` that hold the value of `start`, a copy of it, or a selection of its elements. */
function carriers(fn: Fn, start: Var): Set<Var> {
  const found = new Set(start === NONE ? [] : [start]);
  for (const v of found) {
    for (const fact of fn.facts.facts) {
      if ((fact[OP] === Op.Copy || fact[OP] === Op.Spread) && partsOfFact(fact).includes(v)) found.add(fact[SUBJECT]);
    }
    for (const { text, receiver, args, result } of fn.facts.calls) {
      if (result === NONE || (receiver !== v && args[0] !== v)) continue;
      const name = text.slice(text.lastIndexOf('.') + 1);
      if (KEEPS_ELEMENTS.has(name) || fn.unit.libraryNames.keepsElements.has(name)) found.add(result);
    }
  }
  return found;
}
