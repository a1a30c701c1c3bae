// Where one queue carries many jobs, each sender gets its own copies of the consumer's frames, which leave out the
// branches that its payload does not select. Where nothing is known of a payload, it goes to the frames as they are.
// This file plans one run at a time. A draft only names the runs that it leads to, so an edit outdates no other.
import { gather } from '../../model/collections.ts';
import type { Frame } from '../core/frames.ts';
import type { Site, Target } from '../core/sites.ts';
import type { Solver } from '../core/solver.ts';
import { Carriers } from './carriers.ts';
import { data, text } from './certainty.ts';
import type { Certainty } from './certainty.ts';
import { narrowLoop, skippedCalls } from './conditions.ts';
import type { Narrowed } from './conditions.ts';
import type { Messages, Sender } from './messages.ts';
import { OpenInputs } from './open-inputs.ts';
import { Runs } from './runs.ts';
import type { Callee, Delivery, Doubt, Draft, Redirect, Run } from './runs.ts';
import { Scope } from './scope.ts';
import type { Surroundings } from './scope.ts';
import { Selectors } from './selectors.ts';
import { Tables } from './tables.ts';
import { argumentsFor, enclosingRun, lendingRun, selectTargets } from './targets.ts';

export class Planner {
  readonly runs = new Runs((run) => this.draft(run));
  private readonly messages: Messages<Frame, Site>;
  private readonly surroundings: Surroundings;
  private readonly carriers: Carriers;
  private readonly selectors: Selectors;

  constructor(s: Solver, messages: Messages<Frame, Site>) {
    this.messages = messages;
    this.surroundings = { s, tables: new Tables(s.program), inputs: new OpenInputs(s) };
    this.selectors = new Selectors(s.program, messages);
    this.carriers = new Carriers(s, messages);
  }

  /** The runs that messages start from. */
  roots(): Run[] {
    return [...new Set([...this.messages.frames(), ...this.carriers.callers])].map((frame) => this.runs.own(frame));
  }

  private draft(run: Run): Draft {
    const scope = new Scope(this.surroundings, run);
    const { frame } = run;
    const { sites } = frame;
    const calls = skippedCalls(scope);
    const skipped = calls.size > 0 ? sites.filter(({ fact }) => calls.has(fact)) : [];
    const redirects: Redirect[] = [];
    for (const site of sites) {
      const redirect = calls.has(site.fact) ? undefined : this.redirect(scope, site);
      if (redirect) redirects.push(redirect);
    }
    const senders = this.messages.sendersIn(frame);
    const deliveries: Delivery[] = [];
    senders.forEach((sender, index) => {
      const site = sender.sends?.site;
      if (isSkipped({ frame, skipped }, sender, site)) return;
      const narrowed = site ? narrowLoop(scope, this.surroundings.tables, site.fact) : { scope, isUndecided: false };
      if (narrowed) deliveries.push(...this.deliver(narrowed, sender, index));
    });
    return { skipped, redirects, deliveries, sendsAsUsual: areUsual(senders, deliveries) };
  }

  private redirect(scope: Scope, site: Site): Redirect | undefined {
    const { fact, targets } = site;
    if (fact.kind === 'access') return undefined;
    const selected = selectTargets(scope, site);
    if (!selected && targets.length === 0) return undefined;
    // `super.m()` stays on the same object.
    const receiver = fact.fixed ? scope.derived(fact.receiver) : undefined;
    const inherited = receiver?.kind === 'code' ? receiver : undefined;
    const callees = selected
      ? selected.map(({ target, self }) => this.calleeOf(scope, site, target, self))
      : targets.map((target) => this.calleeOf(scope, site, target, inherited));
    const isNarrowed =
      !!selected && (selected.length !== targets.length || selected.some(({ target }) => !targets.includes(target)));
    return isNarrowed || callees.some(({ run }) => run) ? { site, callees, isNarrowed } : undefined;
  }

  private calleeOf(scope: Scope, site: Site, target: Target, receiver: Certainty | undefined): Callee {
    const { frame, kind, via } = target;
    const args = argumentsFor(scope, site, target, this.carriers.positionsOf(frame)).map((known) =>
      known?.kind === 'data' ? this.selectors.trim(known) : known,
    );
    const self = receiver && frame.fn.traits.usesThis ? receiver : undefined;
    const given = { args, self, outer: enclosingRun(scope.run, frame), lender: lendingRun(scope.run, site, target) };
    return { frame, kind, via, run: this.runs.given(frame, given) };
  }

  private deliver({ scope, isUndecided }: Narrowed, sender: Sender<Frame, Site>, index: number): Delivery[] {
    const { key: written, payload: sent, options } = sender.sends ?? {};
    const narrowed = written && scope.derived(written[0]) ? scope.read(written) : undefined;
    const keys = narrowed?.kind === 'text' ? narrowed.texts : sender.keys;
    const payload = this.selectors.trim(sent && scope.read(sent));
    const shape = options === undefined ? undefined : scope.shapeOf(options);
    // The names that the solver found are not all there are if a caller also passes on what it was sent.
    const isOpen = sender.isQueued && !narrowed && !!written && scope.isOpen(written);
    return (keys?.length ? [...keys, ...(isOpen ? [undefined] : [])] : [undefined]).map((key) => {
      const message = sender.wrapsPayload ? jobOf(key, payload) : payload;
      const given = { args: [message, shape] };
      const listeners = sender.listenersOf(key).map((frame) => ({ frame, run: this.runs.given(frame, given) }));
      const lacksName = key === undefined && sender.keys !== undefined;
      let doubt: Doubt = lacksName || !message ? 'at a branch' : 'at a dispatch';
      if (isUndecided || (lacksName && listeners.length > 1)) doubt = 'always';
      return { sender: index, key, listeners, doubt: sender.isQueued ? doubt : 'never' };
    });
  }
}

/** Whether they have just the keys that the senders have by themselves. */
function areUsual(senders: readonly Sender<Frame, Site>[], deliveries: Delivery[]): boolean {
  const usual = gather(senders, ({ keys }): (string | undefined)[] => (keys?.length ? keys : [undefined]));
  return deliveries.length === usual.length && deliveries.every(({ key }, index) => key === usual[index]);
}

/** What a queue gives its consumer. */
function jobOf(name: string | undefined, payload: Certainty | undefined): Certainty | undefined {
  return data([
    ['name', name ? text([name]) : undefined],
    ['data', payload],
  ]);
}

/** Whether `call` is left out or, if it is not known, every call that could be the one at that line. */
export function isSkipped(
  { frame, skipped }: { frame: Frame; skipped: readonly Site[] },
  { line, callee }: { line: number; callee: string },
  call: Site | undefined,
): boolean {
  if (skipped.length === 0) return false;
  if (call?.frame === frame) return skipped.includes(call);
  const onLine = frame.sites.filter(({ fact }) => fact.line === line);
  const alike = onLine.filter(({ fact }) => fact.text === callee);
  const sites = alike.length > 0 ? alike : onLine;
  return sites.length > 0 && sites.every((site) => skipped.includes(site));
}
