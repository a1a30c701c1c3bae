// What to do with a call for which flow found no target: ask the checker, then the class hierarchy, and last guess by name.
import { addTo, cached, groupBy } from '../../model/collections.ts';
import { NONE } from '../../model/flow-facts.ts';
import type { CallFact, MemberHint } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { callCollectionMethod, isArrayMethod } from '../built-ins/collections.ts';
import { NO_ARGUMENTS } from '../core/frames.ts';
import type { Call, Site } from '../core/frames.ts';
import type { Fn, Program } from '../core/program.ts';
import { PROJECT_GROUPS } from '../core/cells.ts';
import type { Solver } from '../core/solver.ts';
import { ObjectValue } from '../core/values.ts';
import type { LibraryValue, TypeLike } from '../core/values.ts';
import { unnamed } from '../rules/heap.ts';
import { family, implementersOf } from '../rules/hierarchy.ts';
import { handOverBlind, invoke, invokeAll } from '../rules/invoke.ts';
import { callAt, callMethod, hintOf } from '../rules/sites.ts';

const MAX_GUESSES = 3;
const STANDARD_METHODS = new Set(
  [Array, Map, Set, String, Number, Date, RegExp, Promise, Function, Object].flatMap(({ prototype }) =>
    Object.getOwnPropertyNames(prototype),
  ),
);

/** Functions by the member name that they are declared under, and by the type that declares that member. */
interface Members {
  byName: Map<string, Fn[]>;
  /** Those of each name that has been guessed at, by `ownerAndName`. */
  byOwner: Map<string, Map<string, Fn[]>>;
  assigned: Map<string, Map<SymbolId | undefined, Fn[]>>;
}

const membersCache = new WeakMap<Program, Members>();

function membersOf(program: Program): Members {
  let members = membersCache.get(program);
  if (members) return members;
  members = { byName: new Map(), byOwner: new Map(), assigned: new Map() };
  for (const fn of program.functions.values()) {
    if (fn.unit.isTest) continue;
    const [name, hint] = fn.facts.assignedTo ?? [];
    if (name !== undefined && hint !== undefined) {
      const byOwner = members.assigned.get(name) ?? new Map<SymbolId | undefined, Fn[]>();
      for (const owner of fn.unit.facts.flow.hints[hint]?.owners ?? []) addTo(byOwner, owner, fn);
      members.assigned.set(name, byOwner);
    }
    const isMember = name !== undefined || fn.unit.facts.symbols[fn.facts.symbol]?.kind === 'method';
    if (isMember) addTo(members.byName, name ?? fn.name, fn);
  }
  membersCache.set(program, members);
  return members;
}

export function isStandardMethod(name: string): boolean {
  return STANDARD_METHODS.has(name);
}

export function isSaturated({ saturated, subject }: Site): boolean {
  return saturated || ((subject?.saturated ?? 0) & PROJECT_GROUPS) !== 0;
}

function invokeFunction(s: Solver, fn: Fn | undefined, call: Call): void {
  const [closure] = (fn && s.closures.get(fn)) ?? [];
  if (closure) invoke(s, closure, call);
}

export function useChecker(s: Solver, site: Site): void {
  const hint = hintOf(site);
  if (site.callsProject && !isSaturated(site)) return;
  if (hint?.outside === 'builtIn' && !site.library) site.builtIn = true;
  if (hint && !hint.outside && (!site.modelled || hint.bodies.length > 0)) followHint(s, site, hint);
  else if (site.fact.callee !== NONE && site.fact.receiver !== NONE) invokeAll(s, site.subject, callAt(site, 'direct'));
  s.waiting.named.push(site);
}

function followHint(s: Solver, site: Site, { bodies, owners }: MemberHint): void {
  const name = site.fact.name ?? '';
  const types = owners.flatMap((owner) => s.types.get(owner) ?? []);
  const dispatch = callAt(site, 'dispatch');
  const isMethod = types.length > 0 && bodies.length > 0;
  for (const type of types) {
    if (isMethod && type.subtypes.length > 0 && !isSaturated(site)) continue;
    for (const implementer of implementersOf(s, type)) callMethod(s, dispatch, implementer, name);
    const byOwner = membersOf(s.program).assigned.get(name);
    for (const { id } of byOwner ? family(type) : []) {
      for (const fn of byOwner?.get(id) ?? []) invokeFunction(s, fn, dispatch);
    }
  }
  for (const body of bodies) {
    if (!site.targets.some(({ frame }) => frame.fn.id === body))
      invokeFunction(s, s.program.functions.get(body), callAt(site, 'direct'));
  }
  if (isMethod) for (const type of types) for (const fn of overridesOf(s, type, name)) invokeFunction(s, fn, dispatch);
}

function overridesOf(s: Solver, type: TypeLike, name: string): Fn[] {
  return [...family(type)].flatMap(({ id }) =>
    id === type.id ? [] : (s.program.functions.get(`${id}.${name}`) ?? []),
  );
}

/** Whether any clone of the site found what it calls. */
function isResolvedAnywhere(s: Solver, fn: Fn, fact: CallFact): boolean {
  return (s.framesOf.get(fn) ?? []).some(({ sites }) =>
    sites.some((site) => site.fact === fact && (isOutside(site) || site.targets.some(isFound))),
  );
}

export function isFound({ kind, via }: Site['targets'][number]): boolean {
  return kind !== 'passed' && via !== 'guess';
}

export function guessByName(s: Solver, site: Site): void {
  if (site.callsProject) return;
  s.waiting.unknown.push(site);
  const candidates = candidatesFor(s, site);
  if (candidates.length === 0 || candidates.length > MAX_GUESSES) return;
  if (isResolvedAnywhere(s, site.frame.fn, site.fact)) return;
  // A guess binds nothing, so a wrong one cannot spread.
  const call = { ...callAt(site, 'guess'), args: NO_ARGUMENTS, result: undefined };
  for (const fn of candidates) if (fn !== site.frame.fn) invokeFunction(s, fn, call);
}

/** The methods of that name. Those whose owner is named like the receiver, as `Reply.send` is for `reply.send`, come first. */
function candidatesFor(s: Solver, site: Site): Fn[] {
  const { name, text } = site.fact;
  const hint = hintOf(site);
  if (name === undefined || hint?.outside || hint?.property || isOutside(site)) return [];
  const { byName, byOwner } = membersOf(s.program);
  const members = byName.get(name);
  if (!members) return [];
  const namesakes = cached(byOwner, name, () => groupBy(members, ({ id }) => ownerAndName(id))).get(ownerAndName(text));
  if (namesakes) return namesakes;
  return site.library || isStandardMethod(name) ? [] : members;
}

function ownerAndName(path: string): string {
  return /[\w$]+\.[\w$]+$/.exec(path)?.[0].toLowerCase() ?? path;
}

/** What a library passes to an untyped callback may be the project's own object, handed back. Nothing else of a library's is. */
function isOutside({ builtIn, library }: Site): boolean {
  return builtIn || (library !== undefined && !library.callees.every(isFromCallback));
}

function isFromCallback({ path }: LibraryValue): boolean {
  return path.kind === 'parameter' || (path.kind === 'member' && isFromCallback(path.of));
}

/** Whatever is called here is outside the project, and may run the functions that it is given. */
export function handToUnknown(s: Solver, site: Site): void {
  const { name, kind } = site.fact;
  if (site.modelled || kind === 'decorate' || site.targets.some(isFound)) return;
  const mayBeArray = name !== undefined && isArrayMethod(name) && site.fact.passesFunction;
  if (mayBeArray) callCollectionMethod(s, callAt(site, 'direct'), arrayLike(s, site), name);
  else if (!site.library) handOverBlind(s, site);
}

/** An array to stand for a receiver that is unknown or comes from a library. */
function arrayLike(s: Solver, { subject, frame }: Site): ObjectValue {
  const array = new ObjectValue('array', frame);
  s.net.watch(subject, (value) => void (value.kind === 'library' && s.net.add(unnamed(s, array), value)));
  return array;
}
