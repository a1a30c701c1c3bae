// Whether a route's middleware checks who the client is, judged from plain evidence.
import type { Authentication } from '../../../model/behaviour.ts';

const STRONGEST_FIRST: Authentication[] = ['required', 'optional', 'unknown'];
export const GUARD_NAME =
  /auth(?!or(?!i[sz]))|jwt|(?:logged|signed).?in|protect|guard|permission|api.?key|(?:verify|validate|check|require|ensure).?(?:token|session)|require.?(?:user|login|admin|role)/i;
export const LENIENT_NAME = /optional|maybe/i;
const GUESTS_NAME = /not|guest|forward|redirect|unauth|anonymous/i;

/** About one frame of a middleware. */
export interface Evidence {
  clone: number;
  /** Its own, and that of what it wraps. */
  names: string;
  /** The nearest check by a library, and the frame that catches its failure, if one does. */
  check: { authentication: Authentication; caughtIn: number | undefined } | undefined;
  /** It was made by a call such as `auth(false)`, where that parameter is named `required`. */
  hasLenientFlag: boolean;
  /** It was made by a call such as `auth({ optional: true })`. */
  isToldOptional: boolean;
  readsIdentity: boolean;
  /** It throws, or passes an error on. */
  refuses: boolean;
  /** What it calls that may be a guard such as `validateSession(req, res)`. One that answers the request is. */
  guards: number[];
}

export interface HandlerEvidence extends Pick<Evidence, 'guards'> {
  clones: number[];
  wrappers: Evidence[];
  /** It reaches a check by a library. */
  checks: boolean;
}

interface Guarding {
  authentication: Authentication | undefined;
  evidence: Evidence[];
}

/** `responding` holds the frames that answer a request. */
export function authenticationOfRoute(
  middleware: Guarding[],
  handler: HandlerEvidence,
  responding: ReadonlySet<number>,
): Authentication {
  const verdicts = (all: Evidence[]): (Authentication | undefined)[] => all.map((each) => judge(each, responding));
  const found = new Set([
    ...middleware.map(({ authentication, evidence }) => authentication ?? verdicts(evidence).find(Boolean)),
    ...verdicts(handler.wrappers),
    // A handler may check a token for any reason, such as to reset a password.
    handler.checks || handler.guards.some((guard) => responding.has(guard)) ? 'unknown' : undefined,
  ]);
  return STRONGEST_FIRST.find((authentication) => found.has(authentication)) ?? 'none';
}

function judge(evidence: Evidence, responding: ReadonlySet<number>): Authentication | undefined {
  const { clone, names, check } = evidence;
  const mayRefuse = evidence.refuses || responding.has(clone);
  const isLenient = LENIENT_NAME.test(names) || evidence.hasLenientFlag;
  if (!check) {
    // With no library's check, it takes both a guard's name and a guard's behaviour to be sure.
    const actsAsGuard = (evidence.readsIdentity && mayRefuse) || evidence.guards.some((it) => responding.has(it));
    if (!GUARD_NAME.test(names)) return actsAsGuard ? 'unknown' : undefined;
    return actsAsGuard && !isLenient && !GUESTS_NAME.test(names) ? 'required' : 'unknown';
  }
  if (isLenient || evidence.isToldOptional) return 'optional';
  if (check.caughtIn === undefined) return check.authentication;
  if (!mayRefuse) return 'optional';
  return check.caughtIn === clone || GUARD_NAME.test(names) ? check.authentication : 'unknown';
}
