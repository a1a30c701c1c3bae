// How the paths of a request end, and the verdict that follows. A path gets through, is denied for want of credentials,
// or ends for some other reason, such as bad input, which counts for nothing.
import type { Authentication, Evidence } from '../../../model/behaviour.ts';
import { distinct } from '../../../model/collections.ts';
import { isComplaint } from './complaints.ts';
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import { Crashes, isCrash } from './crashes.ts';
import type { Machine } from './machine.ts';
import { because, NOTHING } from './values.ts';
import type { Single, Thrown, Val } from './values.ts';

const MAX_EVIDENCE = 3;
/** How libraries such as http-status name a status. */
const STATUS_NAMES: [RegExp, number][] = [
  [/\bUNAUTHORI[SZ]ED$/i, 401],
  [/\bFORBIDDEN$/i, 403],
  [/\b(?:BAD_?REQUEST|UNPROCESSABLE\w*|CONFLICT|TOO_?MANY\w*|NOT_?(?:FOUND|ACCEPTABLE)|METHOD_?NOT\w*|GONE)$/i, 400],
  [/\b(?:INTERNAL\w*ERROR|SERVICE_?UNAVAILABLE|BAD_?GATEWAY|NOT_?IMPLEMENTED)$/i, 500],
  [/\b(?:FOUND|SEE_?OTHER|MOVED\w+|\w+REDIRECT)$/i, 302],
  [/\b(?:OK|CREATED|ACCEPTED|NO_?CONTENT)$/i, 200],
];

export class Endings {
  readonly crashes: Crashes;
  /** The status that has been set for the answer. */
  status: Val = NOTHING;
  /** The paths on which an answer has been sent, and those on which the running step has passed the request on. */
  sent = NEVER;
  passed = NEVER;
  /** The paths on which the body of the answer tells of a refusal. */
  private complains = NEVER;
  private through = NEVER;
  private denied = NEVER;
  private perhapsDenied = NEVER;
  private crashed = NEVER;
  private readonly evidence: [When, Evidence][] = [];
  private readonly m: Machine;

  constructor(m: Machine) {
    this.m = m;
    this.crashes = new Crashes(m);
  }

  get isInHandler(): boolean {
    return this.m.step === this.m.task.handler;
  }

  /** The running step is the route's own code, and no middleware. */
  get isAtWork(): boolean {
    return this.isInHandler || this.m.step.runs.isOwn === true;
  }

  get hasPassed(): boolean {
    return this.through !== NEVER;
  }

  /** What a step does once it has passed the request on cannot stop the handler. */
  get open(): When {
    return this.m.quiet ? NEVER : this.m.sets.without(this.m.paths, this.passed);
  }

  setStatus(status: Val): void {
    this.status = this.m.either(this.open, because(status, this.m.firmCause), this.status);
  }

  setBody(body: Val | undefined): void {
    const { sets } = this.m;
    this.complains = isComplaint(body) ? sets.or(this.complains, this.open) : sets.without(this.complains, this.open);
  }

  passOn(): void {
    if (this.isInHandler) this.pass('passes the request on');
    this.passed = this.m.sets.or(this.passed, this.open);
  }

  /** Sends an answer. Without a status of its own it has the one that was set. */
  send(status: Val, cause = this.m.firmCause): void {
    const { m } = this;
    m.each(status, (own) =>
      m.each(own.kind === 'object' || (own.kind === 'plain' && !own.value) ? this.status : own, (it) => {
        this.answer(it, it.cause ?? cause);
        return NOTHING;
      }),
    );
    this.status = m.either(this.open, NOTHING, this.status);
    this.close();
  }

  /** Ends the paths with a refusal, which is a denial if it has a cause. Unless it is meant, a crash may explain it. */
  refuse(what: string, cause: string | undefined, isUnmeant = false): void {
    const { m } = this;
    // A stranger can go round a step that is extra.
    if (cause !== undefined && !m.step.isExtra) {
      // What an error handler makes of a refusal comes too late to change what it was.
      for (const crash of isUnmeant ? this.crashes.on(m.sets.without(this.open, this.denied)) : []) {
        this.evidence.push(crash);
        this.crashed = m.sets.or(this.crashed, crash[0]);
      }
      this.denied = m.sets.or(this.denied, this.open);
      // The check says more than the `catch` that passes its error on.
      const origin = m.isCatching ? m.thrownAt.get(cause) : undefined;
      if (origin) this.note('refuses', `throws, since ${cause}`, origin);
      this.note('refuses', `${what}, since ${cause}`);
    }
    this.close();
  }

  /** Code out of sight may refuse the request here. */
  mayRefuse(text: string): void {
    const { m } = this;
    if (this.open === NEVER || m.step.isExtra) return;
    const refused = m.sets.and(this.open, m.doubt(text));
    this.perhapsDenied = m.sets.or(this.perhapsDenied, refused);
    m.paths = m.sets.without(m.paths, refused);
  }

  /** Nothing has caught it. */
  uncaught({ when, value, cause, at }: Thrown): void {
    const { m } = this;
    [m.paths, m.at] = [m.sets.without(when, this.sent), at];
    if (value.kind === 'object' && value.answer) this.send(value.answer, cause);
    else this.refuse('throws', cause, isCrash(value));
  }

  /** `bound` says why the evaluation was given up, if it was. */
  verdict(bound: string | undefined): { authentication: Authentication; evidence: Evidence[] } {
    const { sets, looked, at } = this.m;
    const through = sets.forSomeInput(this.through);
    const denied = sets.forSomeInput(this.denied);
    const closed = sets.without(sets.or(denied, sets.forSomeInput(this.perhapsDenied)), through);
    const [refusals, passes] = [this.found('refuses'), this.found('passes')];
    if (bound !== undefined && sets.not(through) !== NEVER)
      return { authentication: 'unknown', evidence: [{ kind: 'unsure', ...at, text: bound }] };
    if (through === NEVER && denied !== NEVER) return { authentication: 'required', evidence: refusals };
    if (closed !== NEVER) {
      const doubts = sets.doubtsIn(closed).map((doubt): Evidence => ({ kind: 'unsure', ...doubt }));
      const shown = distinct(doubts, JSON.stringify).slice(0, MAX_EVIDENCE);
      return { authentication: 'unknown', evidence: [...shown, ...refusals.slice(0, 1)] };
    }
    if (through === NEVER && !this.isInHandler)
      return {
        authentication: 'unknown',
        evidence: [{ kind: 'unsure', ...at, text: `no way past ${this.m.step.name} was found` }],
      };
    const way: Evidence = passes[0] ?? { kind: 'passes', ...at, text: 'no refusal is for want of credentials' };
    if (!looked) return { authentication: 'none', evidence: [way] };
    const past: Evidence = { ...looked, kind: 'passes', text: `goes on, though ${looked.text}` };
    return { authentication: 'optional', evidence: [past, way, ...refusals.slice(0, 1)] };
  }

  private answer(status: Single, cause: string | undefined): void {
    const { m } = this;
    const code = codeOf(status);
    if (code === undefined) {
      if (cause !== undefined || m.isCatching) this.refuse('answers with an error', cause, m.isCatching);
      else this.pass('answers');
    } else if (code >= 400) {
      const isChallenge = code === 401 || code === 403;
      this.refuse(`answers ${code}`, cause ?? (isChallenge ? m.looked?.text : undefined), m.isCatching && !isChallenge);
    } else if (code < 300 || code === 304) {
      // Middleware that complains has kept the handler from running. A handler may have done its work all the same.
      m.branch(
        { yes: this.isInHandler ? NEVER : this.complains },
        () => this.refuse('answers with an error in the body', cause),
        () => this.pass(status.kind === 'plain' && !status.value ? 'answers' : `answers ${code}`),
      );
    } else if (cause !== undefined || !(this.isAtWork || this.isEveryone)) {
      // Middleware redirects for many reasons, such as to HTTPS, and a handler when its work is done.
      this.refuse('redirects', cause);
    } else {
      this.pass('redirects, whoever asks');
    }
  }

  /** Nothing has told clients apart so far. */
  private get isEveryone(): boolean {
    return this.open === ALWAYS && !this.m.looked;
  }

  private pass(text: string): void {
    this.through = this.m.sets.or(this.through, this.open);
    this.note('passes', text);
  }

  private close(): void {
    this.sent = this.m.sets.or(this.sent, this.open);
  }

  private note(kind: Evidence['kind'], text: string, at = this.m.at): void {
    const when = kind === 'refuses' ? this.m.sets.without(this.open, this.crashed) : this.open;
    if (when !== NEVER) this.evidence.push([when, { kind, ...at, text }]);
  }

  private found(kind: Evidence['kind']): Evidence[] {
    const found = new Map<string, Evidence>();
    // A crash is never left out for want of room.
    const ranked = this.evidence.toSorted(([, a], [, b]) => Number(b.crashes ?? 0) - Number(a.crashes ?? 0));
    for (const [when, it] of ranked) {
      if (it.kind === kind && found.size < MAX_EVIDENCE && this.m.sets.forSomeInput(when) !== NEVER)
        found.set(JSON.stringify(it), it);
    }
    return [...found.values()];
  }
}

function codeOf(status: Single): number | undefined {
  const name = status.kind === 'plain' ? String(status.value ?? 200) : status.kind === 'unknown' ? status.text : '';
  return /^\d{3}$/.test(name)
    ? Number(name)
    : STATUS_NAMES.find(([pattern]) => pattern.test(name.replaceAll(' ', '_')))?.[1];
}
