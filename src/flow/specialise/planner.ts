// Where one queue carries many jobs, each sender gets its own copies of the consumer's frames, which leave out the
// branches that its payload does not select. Where nothing is known of a payload, it goes to the frames as they are.
import type { Frame, Site, Target } from '../core/frames.ts';
import type { Solver } from '../core/solver.ts';
import { addTo, cached } from '../../model/collections.ts';
import { findCarriers } from './carriers.ts';
import type { Carriers } from './carriers.ts';
import { narrowLoop, skippedCalls } from './conditions.ts';
import type { Narrowed } from './conditions.ts';
import { data, Keys, text } from './certainty.ts';
import type { Certainty } from './certainty.ts';
import type { Messages, Sender } from './messages.ts';
import { OpenInputs } from './open-inputs.ts';
import { Scope } from './scope.ts';
import type { Given, Surroundings } from './scope.ts';
import { Selectors } from './selectors.ts';
import { Tables } from './tables.ts';
import { argumentsFor, enclosingRun, lendingRun, selectTargets } from './targets.ts';

/** How many calls and hops deep a payload is followed. */
const MAX_DEPTH = 24;
const MAX_RUNS = 40_000;

/** One key of a sender, and the clones that hear it. */
export interface Delivery {
  sender: Numbered;
  key: string | undefined;
  listeners: number[];
  /** Something is known of the job's name or data. */
  isDescribed: boolean;
  /** It is sent for more classes of a table than may accept it. */
  isUndecided: boolean;
}

type Numbered = Sender<Frame, Site> & { index: number };

/** How a clone differs from its frame. */
export interface Plan {
  frame: Frame;
  skipped: Set<Site>;
  /** The sites that run other clones than their targets, and all that they run. */
  redirected: Map<Site, [target: Target, clone: number][]>;
  deliveries: Delivery[];
}

interface Run {
  clone: number | undefined;
}

export class Planner {
  /** By clone. */
  readonly plans = new Map<number, Plan>();
  private nextCopy = 0;
  private depth = 0;
  private readonly s: Solver;
  private readonly messages: Messages<Frame, Site>;
  private readonly tables: Tables;
  private readonly surroundings: Surroundings;
  private readonly carriers: Carriers;
  private readonly selectors: Selectors;
  private readonly keys = new Keys();
  private readonly senders = new Map<Frame, Numbered[]>();
  private readonly runs = new Map<string, Run>();
  private readonly copies = new Map<string, number>();
  private readonly signatures = new Map<Plan, string>();

  constructor(s: Solver, messages: Messages<Frame, Site>) {
    this.s = s;
    this.messages = messages;
    this.tables = new Tables(s);
    this.surroundings = { s, tables: this.tables, inputs: new OpenInputs(s) };
    this.selectors = new Selectors(s.program, messages.senders);
    this.carriers = findCarriers(s, messages.senders);
    messages.senders.forEach((sender, index) => addTo(this.senders, sender.frame, { ...sender, index }));
  }

  planAll(): void {
    for (const frame of new Set([...this.senders.keys(), ...this.carriers.callers])) {
      this.plans.set(frame.id, this.plan(new Scope(this.surroundings, frame, { args: [] }, '')));
    }
  }

  /** The clone that runs when `frame` is given this. */
  private cloneFor(frame: Frame, given: Given): number {
    const { args, self, outer, lender } = given;
    const used = frame.fn.facts.rest || frame.fn.facts.argumentsSlot ? args : args.slice(0, frame.fn.facts.parameters);
    if (!self && !outer && !lender && !used.some(Boolean)) return frame.id;
    let key = `${frame.id} ${outer?.key ?? ''} ${lender?.key ?? ''} ${this.keys.of(self)}`;
    for (const known of used) key += ` ${this.keys.of(known)}`;
    const planned = this.runs.get(key);
    // A run that is still being planned has led back to itself, so it needs its number now.
    if (planned) return (planned.clone ??= this.s.cloneNumber(`copy ${this.nextCopy++}`));
    if (this.depth === MAX_DEPTH || this.runs.size === MAX_RUNS) return frame.id;
    const run: Run = { clone: undefined };
    this.runs.set(key, run);
    this.depth++;
    const plan = this.plan(new Scope(this.surroundings, frame, given, String(this.runs.size)));
    this.depth--;
    if (run.clone !== undefined) this.plans.set(run.clone, plan);
    return (run.clone ??= this.copyFor(plan));
  }

  /** Equal plans share a copy. */
  private copyFor(plan: Plan): number {
    const { frame, skipped, redirected, deliveries } = plan;
    if (skipped.size === 0 && redirected.size === 0 && this.areUsual(frame, deliveries)) return frame.id;
    const signature = signatureOf(plan);
    const own = this.plans.get(frame.id);
    if (own && cached(this.signatures, own, () => signatureOf(own)) === signature) return frame.id;
    let clone = this.copies.get(signature);
    if (clone === undefined) {
      this.copies.set(signature, (clone = this.s.cloneNumber(`copy ${this.nextCopy++}`)));
      this.plans.set(clone, plan);
    }
    return clone;
  }

  /** Whether they say no more than the frame's senders do by themselves. */
  private areUsual(frame: Frame, deliveries: Delivery[]): boolean {
    const usual = (this.senders.get(frame) ?? []).flatMap(({ keys }) => (keys?.length ? keys : [undefined]));
    const isUsual = ({ key, listeners }: Delivery, index: number): boolean =>
      key === usual[index] && listeners.every((clone) => clone < this.s.frames.length);
    return deliveries.length === usual.length && deliveries.every(isUsual);
  }

  private plan(scope: Scope): Plan {
    const { frame } = scope;
    const calls = skippedCalls(scope);
    const skipped = new Set(frame.sites.filter(({ fact }) => calls.has(fact)));
    const plan: Plan = { frame, skipped, redirected: new Map(), deliveries: [] };
    for (const site of frame.sites) if (!skipped.has(site)) this.redirect(scope, site, plan);
    for (const sender of this.senders.get(frame) ?? []) {
      const site = sender.sends?.site;
      if (isSkipped(plan, sender, site)) continue;
      const narrowed = site ? narrowLoop(scope, this.tables, site.fact) : { scope, isUndecided: false };
      if (narrowed) plan.deliveries.push(...this.deliver(narrowed, sender));
    }
    return plan;
  }

  private redirect(scope: Scope, site: Site, plan: Plan): void {
    if (site.fact.kind === 'access') return;
    const selected = selectTargets(scope, site);
    if (!selected && site.targets.length === 0) return;
    const receiver = scope.derived(site.fact.receiver);
    // `super.m()` stays on the same object.
    const inherited = site.fact.fixed && receiver?.kind === 'code' ? receiver : undefined;
    const runs = selected
      ? selected.map(({ target, self }) => this.runOf(scope, site, target, self))
      : site.targets.map((target) => this.runOf(scope, site, target, inherited));
    const isSame = runs.every(
      ([target, clone]) => clone === target.frame.id && (!selected || site.targets.includes(target)),
    );
    if (!isSame || runs.length !== site.targets.length) plan.redirected.set(site, runs);
  }

  private runOf(scope: Scope, site: Site, target: Target, receiver: Certainty | undefined): [Target, number] {
    const { frame } = target;
    const args = argumentsFor(scope, site, target, this.carriers.positions.get(frame)).map((known) =>
      known?.kind === 'data' ? this.selectors.trim(known) : known,
    );
    const self = frame.fn.facts.usesThis ? receiver : undefined;
    const outer = enclosingRun(scope, frame);
    return [target, this.cloneFor(frame, { args, self, outer, lender: lendingRun(scope, site, target) })];
  }

  private deliver({ scope, isUndecided }: Narrowed, sender: Numbered): Delivery[] {
    const { key: written, payload: sent, options } = sender.sends ?? {};
    const narrowed = written && scope.derived(written[0]) ? scope.read(written) : undefined;
    const keys = narrowed?.kind === 'text' ? narrowed.texts : sender.keys;
    const payload = this.selectors.trim(sent && scope.read(sent));
    // The names that the solver found are not all there are if a caller also passes on what it was sent.
    const isOpen = sender.isQueued && !narrowed && !!written && scope.isOpen(written);
    return (keys?.length ? [...keys, ...(isOpen ? [undefined] : [])] : [undefined]).map((key) => {
      const args = [
        sender.wrapsPayload ? jobOf(key, payload) : payload,
        options === undefined ? undefined : scope.shapeOf(options),
      ];
      const listeners = this.messages.listenersOf(sender.index, key).map((frame) => this.cloneFor(frame, { args }));
      return { sender, key, listeners, isUndecided, isDescribed: args[0] !== undefined };
    });
  }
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
  { frame, skipped }: Plan,
  { line, callee }: { line: number; callee: string },
  call: Site | undefined,
): boolean {
  if (skipped.size === 0) return false;
  if (call?.frame === frame) return skipped.has(call);
  const onLine = frame.sites.filter(({ fact }) => fact.line === line);
  const alike = onLine.filter(({ fact }) => fact.text === callee);
  const sites = alike.length > 0 ? alike : onLine;
  return sites.length > 0 && sites.every((site) => skipped.has(site));
}

function signatureOf({ frame, skipped, redirected, deliveries }: Plan): string {
  const sites = frame.sites.map((site) => skipped.has(site) || redirected.get(site)?.map(([, clone]) => clone));
  return JSON.stringify([
    frame.id,
    sites,
    deliveries.map(({ sender, key, listeners }) => [sender.line, key, listeners]),
  ]);
}
