// What to do with a call for which flow found no target: ask the checker, then the class hierarchy, and last guess by name.
//
// A guess is at up to 3 methods. Those whose owner is named like the receiver (`Reply.send` for `reply.send`) are
// preferred, and only they count for a standard name such as `get` or for a value that a library passed to a callback.
// A guess passes no arguments on, so a wrong one cannot spread.
import { NONE } from '../../model/flow-facts.ts';
import type { MemberHint } from '../../model/flow-facts.ts';
import { callCollectionMethod, isArrayMethod } from '../built-ins/collections.ts';
import { Mark, NO_ARGUMENTS } from '../core/sites.ts';
import type { Call, Site } from '../core/sites.ts';
import { declaredKey, memberKey } from '../core/program.ts';
import type { Fn } from '../core/program.ts';
import { PROJECT_GROUPS } from '../core/cells.ts';
import type { Solver } from '../core/solver.ts';
import { Wait } from '../core/timing.ts';
import type { LibraryValue, ObjectValue, TypeLike } from '../core/values.ts';
import { unnamed } from '../rules/heap.ts';
import { family } from '../rules/hierarchy.ts';
import { implementersOf } from '../rules/instances.ts';
import { handOverBlind, invoke, invokeAll } from '../rules/invoke.ts';
import { callAt, callMethod, hintOf } from '../rules/sites.ts';

const MAX_GUESSES = 3;
const STANDARD_METHODS = new Set(
  [Array, Map, Set, String, Number, Date, RegExp, Promise, Function, Object].flatMap(({ prototype }) =>
    Object.getOwnPropertyNames(prototype),
  ),
);

export function isStandardMethod(name: string): boolean {
  return STANDARD_METHODS.has(name);
}

export function isSaturated(site: Site): boolean {
  return site.is(Mark.Saturated) || ((site.subject?.saturated ?? 0) & PROJECT_GROUPS) !== 0;
}

function invokeFunction(s: Solver, fn: Fn | undefined, call: Call): void {
  const [closure] = fn?.closures.first(1) ?? [];
  if (closure) invoke(s, closure, call);
}

export function useChecker(s: Solver, site: Site): void {
  const hint = hintOf(site);
  if (site.callsProject && !isSaturated(site)) return;
  if (hint?.outside === 'builtIn' && !site.library) site.mark(Mark.BuiltIn);
  if (hint && !hint.outside && (!site.is(Mark.Modelled) || hint.bodies.length > 0)) followHint(s, site, hint);
  else if (site.fact.callee !== NONE && site.fact.receiver !== NONE) invokeAll(s, site.subject, callAt(site, 'direct'));
  s.later(Wait.Named, guessByName, site);
}

function followHint(s: Solver, site: Site, { bodies, owners }: MemberHint): void {
  const name = site.fact.name ?? '';
  const types = owners.flatMap((owner) => s.types(owner).items);
  const dispatch = callAt(site, 'dispatch');
  const isMethod = types.length > 0 && bodies.length > 0;
  for (const type of types) {
    if (isMethod && !type.subtypes.isEmpty && !isSaturated(site)) continue;
    const below = family(type);
    for (const implementer of implementersOf(s, below)) callMethod(s, dispatch, implementer, name);
    for (const { id } of below)
      for (const fn of s.program.members.get(declaredKey(name, id))) invokeFunction(s, fn, dispatch);
  }
  for (const body of bodies) {
    if (!site.targets.some(({ frame }) => frame.fn.id === body))
      invokeFunction(s, s.program.fn(body), callAt(site, 'direct'));
  }
  if (isMethod) for (const type of types) for (const fn of overridesOf(s, type, name)) invokeFunction(s, fn, dispatch);
}

function overridesOf(s: Solver, type: TypeLike, name: string): Fn[] {
  return [...family(type)].flatMap(({ id }) => (id === type.id ? [] : (s.program.fn(`${id}.${name}`) ?? [])));
}

/** Whether any clone of the site found what it calls. */
function isResolvedAnywhere(site: Site): boolean {
  const index = site.frame.sites.indexOf(site);
  return site.frame.fn.frames.some(
    ({ sites: { [index]: twin } }) => !!twin && (isOutside(twin) || twin.targets.some(isFound)),
  );
}

export function isFound({ kind, via }: Site['targets'][number]): boolean {
  return kind !== 'passed' && via !== 'guess';
}

function guessByName(s: Solver, site: Site): void {
  if (site.callsProject) return;
  s.later(Wait.Unknown, handToUnknown, site);
  const candidates = candidatesFor(s, site);
  if (candidates.length === 0 || candidates.length > MAX_GUESSES) return;
  if (isResolvedAnywhere(site)) return;
  // A guess binds nothing, so a wrong one cannot spread.
  const call = { ...callAt(site, 'guess'), args: NO_ARGUMENTS, result: undefined };
  for (const fn of candidates) if (fn !== site.frame.fn) invokeFunction(s, fn, call);
}

/** The methods of that name. Those whose owner is named like the receiver, as `Reply.send` is for `reply.send`, come first. */
function candidatesFor(s: Solver, site: Site): readonly Fn[] {
  const { name, text } = site.fact;
  const hint = hintOf(site);
  if (name === undefined || hint?.outside || hint?.property || isOutside(site)) return [];
  const { members } = s.program;
  if (!members.has(name)) return [];
  const namesakes = members.get(memberKey(name, text));
  return namesakes.length > 0 || site.library || isStandardMethod(name) ? namesakes : members.get(name);
}

/** What a library passes to an untyped callback may be the project's own object, handed back. Nothing else of a library's is. */
function isOutside(site: Site): boolean {
  const { library } = site;
  return site.is(Mark.BuiltIn) || (library !== undefined && !library.callees.every(isFromCallback));
}

function isFromCallback({ path }: LibraryValue): boolean {
  return path.kind === 'parameter' || (path.kind === 'member' && isFromCallback(path.of));
}

/** Whatever is called here is outside the project, and may run the functions that it is given. */
function handToUnknown(s: Solver, site: Site): void {
  const { name, kind } = site.fact;
  if (site.is(Mark.Modelled) || kind === 'decorate' || site.targets.some(isFound)) return;
  const mayBeArray = name !== undefined && isArrayMethod(name) && site.fact.passesFunction;
  if (mayBeArray) callCollectionMethod(s, callAt(site, 'direct'), arrayLike(s, site), name);
  else if (!site.library) handOverBlind(s, site);
}

/** An array to stand for a receiver that is unknown or comes from a library. */
function arrayLike(s: Solver, site: Site): ObjectValue {
  const array = s.object('array', site.frame, site);
  s.net.watch(site.subject, (value) => void (value.kind === 'library' && s.net.add(unnamed(s, array), value)));
  return array;
}
