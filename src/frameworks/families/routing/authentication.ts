// Whether a route's middleware checks who the client is.
import type { Frame, Site } from '../../../flow/core/frames.ts';
import type { Fn } from '../../../flow/core/program.ts';
import type { Value } from '../../../flow/core/values.ts';
import type { Authentication } from '../../../model/behaviour.ts';
import { Op } from '../../../model/flow-facts.ts';
import { closuresOf, fieldValues, unwrapped } from '../../engine/objects.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { middlewareName } from './labels.ts';

/** How many calls deep a middleware may make its check of the client. */
const MAX_DEPTH = 4;
const STRONGEST_FIRST: Authentication[] = ['required', 'optional', 'unknown'];
const GUARD_NAME =
  /auth(?!or(?!i[sz]))|jwt|(?:logged|signed).?in|protect|guard|permission|api.?key|(?:verify|validate|check|require|ensure).?(?:token|session)|require.?(?:user|login|admin|role)/i;
const LENIENT_NAME = /optional|maybe/i;
const GUESTS_NAME = /not|guest|forward|redirect|unauth|anonymous/i;
const REFUSAL = /^(?:next|done|reject)$|\.(?:throw|assert)$/;
const IDENTITY_FIELD = /^(?:user|userId|currentUser|session|auth|authorization)$/;
/** Only something that is named as a guard is taken to read these for a client's credentials. */
const CREDENTIAL_FIELD = /^(?:token|accessToken|apiKey)$/;
const STRICT_FLAG = /strict|required/i;

interface Check {
  authentication: Authentication;
  /** The function that catches the check's failure, if one does. */
  caughtIn?: Frame | undefined;
}

const cache = new WeakMap<Recognition, Map<Frame, Authentication | undefined>>();

/** `middleware` has the alternatives for each step. */
export function authenticationOfRoute(
  cx: Recognition,
  middleware: (readonly Value[])[],
  handler: readonly Value[],
): Authentication {
  const closures = handler.flatMap((value) => closuresOf(value));
  const inner = closures.map((closure) => unwrapped(closure));
  const wrappers = closures.filter((closure) => !inner.includes(closure));
  const isInner = (frame: Frame): boolean => inner.some(({ fn }) => fn === frame.fn);
  const found = [
    ...middleware.map((values) => ofMiddleware(cx, values)),
    ...framesOf(cx, wrappers).map((frame) => judge(cx, frame, findCheck(cx, frame, isInner))),
    // A handler may check a token for any reason, such as to reset a password.
    framesOf(cx, closures).some((frame) => findCheck(cx, frame) || callsGuard(cx, frame)) ? 'unknown' : undefined,
  ];
  return STRONGEST_FIRST.find((authentication) => found.includes(authentication)) ?? 'none';
}

/** What the first library check among `values`, or reached from `frames`, says. */
export function authenticationOf(
  cx: Recognition,
  values: readonly Value[],
  frames: Frame[],
): Authentication | undefined {
  const found = [
    ...values.map((value) => madeBy(cx, value)),
    ...frames.map((frame) => findCheck(cx, frame)?.authentication),
  ];
  return found.find((authentication) => authentication !== undefined);
}

function madeBy(cx: Recognition, value: Value): Authentication | undefined {
  if (value.kind !== 'library' || value.path.kind !== 'result') return undefined;
  const { site, callees } = value.path.call;
  // `jwt(options).unless(paths)` is the same check.
  const guards = callees.flatMap(({ path }) => (path.kind === 'member' && path.name === 'unless' ? path.of : []));
  return cx.authenticators.get(site) ?? guards.map((guard) => madeBy(cx, guard)).find(Boolean);
}

function framesOf(cx: Recognition, values: readonly Value[]): Frame[] {
  return cx.handler(values)?.frames ?? [];
}

function ofMiddleware(cx: Recognition, values: readonly Value[]): Authentication | undefined {
  const known = cache.get(cx) ?? new Map<Frame, Authentication | undefined>();
  cache.set(cx, known);
  const own = framesOf(cx, values).map((frame) => {
    if (!known.has(frame)) known.set(frame, judge(cx, frame, findCheck(cx, frame)));
    return known.get(frame);
  });
  return [...values.map((value) => madeBy(cx, value)), ...own].find((authentication) => authentication !== undefined);
}

function findCheck(cx: Recognition, start: Frame, skips?: (frame: Frame) => boolean): Check | undefined {
  const reached = new Map<Frame, { depth: number; caughtIn?: Frame | undefined }>([[start, { depth: 0 }]]);
  for (const [frame, { depth, caughtIn: above }] of reached) {
    for (const site of frame.sites) {
      const caughtIn = site.fact.caught ? frame : above;
      const authentication = checkAt(cx, site);
      if (authentication) return { authentication, caughtIn };
      for (const { kind, frame: next } of depth < MAX_DEPTH ? site.targets : []) {
        if (kind !== 'access' && !reached.has(next) && !skips?.(next))
          reached.set(next, { depth: depth + 1, caughtIn });
      }
    }
  }
  return undefined;
}

/** The site makes a check, or calls a middleware that was made elsewhere. */
function checkAt(cx: Recognition, site: Site): Authentication | undefined {
  return cx.authenticators.get(site) ?? site.library?.callees.map((callee) => madeBy(cx, callee)).find(Boolean);
}

function judge(cx: Recognition, frame: Frame, check: Check | undefined): Authentication | undefined {
  const names = [(frame.closure ? unwrapped(frame.closure) : frame).fn.id, frame.fn.id].map(middlewareName).join();
  if (!check) return judgeOwnCheck(cx, frame, names);
  if (LENIENT_NAME.test(names) || isToldOptional(frame) || hasLenientFlag(frame)) return 'optional';
  if (!check.caughtIn) return check.authentication;
  if (!mayRefuse(cx, frame)) return 'optional';
  return check.caughtIn === frame || GUARD_NAME.test(names) ? check.authentication : 'unknown';
}

/** With no library's check, it takes both a guard's name and a guard's behaviour to be sure. */
function judgeOwnCheck(cx: Recognition, frame: Frame, names: string): Authentication | undefined {
  const actsAsGuard = readsIdentity(frame) && mayRefuse(cx, frame);
  if (!GUARD_NAME.test(names)) return actsAsGuard || callsGuard(cx, frame) ? 'unknown' : undefined;
  const isLenient = LENIENT_NAME.test(names) || GUESTS_NAME.test(names) || hasLenientFlag(frame);
  return !isLenient && (actsAsGuard || callsGuard(cx, frame)) ? 'required' : 'unknown';
}

/** It leaves the check to a function such as `validateSession(req, res)`, which answers the request itself. */
function callsGuard(cx: Recognition, { sites }: Frame): boolean {
  const callees = sites.flatMap(({ targets }) => targets.filter(({ kind }) => kind === 'call'));
  return callees.some(({ frame }) => {
    if (!GUARD_NAME.test(middlewareName(frame.fn.id))) return false;
    return (readsIdentity(frame) || readsField(frame, CREDENTIAL_FIELD)) && responds(cx, frame);
  });
}

/** It was made by a call such as `auth(false)`, where that parameter is named `required`. */
function hasLenientFlag({ closure }: Frame): boolean {
  const maker = closure && unwrapped(closure).environment;
  const site = maker?.caller?.sites.find(({ targets }) => targets.some(({ frame }) => frame === maker));
  const parameters = maker?.fn.unit.facts.symbols[maker.fn.facts.symbol]?.contract?.parameters ?? [];
  return parameters.some(({ name }, position) => {
    const flag = site?.fact.flags?.[position];
    return flag === false ? STRICT_FLAG.test(name) : flag === true && LENIENT_NAME.test(name);
  });
}

/** It was made by a call such as `auth({ optional: true })`. */
function isToldOptional({ closure }: Frame): boolean {
  const given = closure?.environment.closure ? closure.environment.cells.flatMap((cell) => cell?.values ?? []) : [];
  const says = (name: string, text: string): boolean =>
    given
      .flatMap((options) => fieldValues(options, name))
      .some((value) => value.kind === 'string' && value.text === text);
  return says('optional', 'true') || says('required', 'false');
}

function readsIdentity(frame: Frame): boolean {
  return readsField(frame, IDENTITY_FIELD) || frame.sites.some(asksForIdentity);
}

/** `request.isAuthenticated()`, or `request.get('Authorization')`. */
function asksForIdentity({ fact, args }: Site): boolean {
  const [first] = args.cells[0]?.values ?? [];
  return fact.name === 'isAuthenticated' || (first?.kind === 'string' && first.text.toLowerCase() === 'authorization');
}

function readsField({ fn }: Frame, names: RegExp): boolean {
  return fn.facts.facts.some((fact) => fact[0] === Op.Load && names.test(fact[3]));
}

/** It throws, answers the request, or passes an error on. */
function mayRefuse(cx: Recognition, frame: Frame): boolean {
  const refuses = ({ facts: { throws, calls }, children }: Fn): boolean =>
    !!throws?.length || calls.some(({ text, args }) => args.length > 0 && REFUSAL.test(text)) || children.some(refuses);
  return refuses(frame.fn) || responds(cx, frame);
}

function responds({ effects }: Recognition, frame: Frame): boolean {
  return effects.some(({ clone, category }) => clone === frame.id && category === 'http_response');
}
