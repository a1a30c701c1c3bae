// Where one queue carries many jobs, each publisher gets its own copies of the consumer's frames, which leave out the
// branches that its payload does not select. Where nothing is known of a payload, it goes to the frames as they are.
import type { Frame, Site, Target } from '../../flow/core/frames.ts';
import type { Solver } from '../../flow/core/solver.ts';
import { addTo } from '../../model/collections.ts';
import type { Channels, Delivery, Publisher } from '../families/channels/channels.ts';
import { findCarriers } from './carriers.ts';
import type { Carriers } from './carriers.ts';
import { narrowLoop, skippedCalls } from './conditions.ts';
import type { Narrowed } from './conditions.ts';
import { data, Keys, text } from './known.ts';
import type { Known } from './known.ts';
import { OpenInputs } from './open-inputs.ts';
import { Scope } from './scope.ts';
import type { Given, Surroundings } from './scope.ts';
import { Selectors } from './selectors.ts';
import { Tables } from './tables.ts';
import { argumentsFor, enclosingRun, lendingRun, selectTargets } from './targets.ts';

/** How many calls and hops deep a payload is followed. */
const MAX_DEPTH = 24;
const MAX_RUNS = 40_000;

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
  /** By clone. Those that are no frame's own are numbered on from `firstCopy`. */
  readonly plans = new Map<number, Plan>();
  private nextCopy: number;
  private depth = 0;
  private readonly s: Solver;
  private readonly channels: Channels;
  private readonly tables: Tables;
  private readonly surroundings: Surroundings;
  private readonly carriers: Carriers;
  private readonly selectors: Selectors;
  private readonly keys = new Keys();
  private readonly publishers = new Map<Frame, Publisher[]>();
  private readonly runs = new Map<string, Run>();
  private readonly copies = new Map<string, number>();

  constructor(s: Solver, channels: Channels, publishers: Publisher[], firstCopy: number) {
    this.s = s;
    this.channels = channels;
    this.nextCopy = firstCopy;
    this.tables = new Tables(s);
    this.surroundings = { s, tables: this.tables, inputs: new OpenInputs(s) };
    this.selectors = new Selectors(s.program, publishers);
    this.carriers = findCarriers(s, publishers);
    for (const publisher of publishers) addTo(this.publishers, publisher.frame, publisher);
  }

  planAll(): void {
    for (const frame of new Set([...this.publishers.keys(), ...this.carriers.callers])) {
      this.plans.set(frame.id, this.plan(new Scope(this.surroundings, frame, { args: [] }, '')));
    }
  }

  /** The clone that runs when `frame` is given this. */
  private cloneFor(frame: Frame, given: Given): number {
    const { args, self, outer, lender } = given;
    const used = frame.fn.facts.rest || frame.fn.facts.argumentsSlot ? args : args.slice(0, frame.fn.facts.parameters);
    if (!self && !outer && !lender && !used.some(Boolean)) return frame.id;
    const key = [frame.id, ...[self, ...used].map((known) => this.keys.of(known)), outer?.key, lender?.key].join(' ');
    const known = this.runs.get(key);
    // A run that is still being planned has led back to itself, so it needs its number now.
    if (known) return (known.clone ??= this.nextCopy++);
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
    if (own && signatureOf(own) === signature) return frame.id;
    let clone = this.copies.get(signature);
    if (clone === undefined) {
      this.copies.set(signature, (clone = this.nextCopy++));
      this.plans.set(clone, plan);
    }
    return clone;
  }

  /** Whether they say no more than the frame's publishers do by themselves. */
  private areUsual(frame: Frame, deliveries: Delivery[]): boolean {
    const usual = (this.publishers.get(frame) ?? []).flatMap(({ keys }) => (keys?.length ? keys : [undefined]));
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
    for (const publisher of this.publishers.get(frame) ?? []) {
      const site = publisher.sends?.site;
      if (isSkipped(plan, publisher, site)) continue;
      const narrowed = site ? narrowLoop(scope, this.tables, site.fact) : { scope, isUndecided: false };
      if (narrowed) plan.deliveries.push(...this.deliver(narrowed, publisher));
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
    const runs = (selected ?? site.targets.map((target) => ({ target, self: inherited }))).map(
      ({ target, self }): [Target, number] => {
        const { frame } = target;
        const args = argumentsFor(scope, site, target, this.carriers.positions.get(frame)).map((known) =>
          known?.kind === 'data' ? this.selectors.trim(known) : known,
        );
        const given = { args, self: frame.fn.facts.usesThis ? self : undefined, outer: enclosingRun(scope, frame) };
        return [target, this.cloneFor(frame, { ...given, lender: lendingRun(scope, site, target) })];
      },
    );
    const isSame = runs.every(([target, clone]) => clone === target.frame.id && site.targets.includes(target));
    if (!isSame || runs.length !== site.targets.length) plan.redirected.set(site, runs);
  }

  private deliver({ scope, isUndecided }: Narrowed, publisher: Publisher): Delivery[] {
    const { key: written, payload: sent, options } = publisher.sends ?? {};
    const narrowed = written && scope.derived(written[0]) ? scope.read(written) : undefined;
    const keys = narrowed?.kind === 'text' ? narrowed.texts : publisher.keys;
    const payload = this.selectors.trim(sent && scope.read(sent));
    // The names that the solver found are not all there are if a caller also passes on what it was sent.
    const isOpen = publisher.category === 'queue_publish' && !narrowed && !!written && scope.isOpen(written);
    return (keys?.length ? [...keys, ...(isOpen ? [undefined] : [])] : [undefined]).map((key) => {
      const args = [
        publisher.kind === 'queue' ? jobOf(key, payload) : payload,
        options === undefined ? undefined : scope.shapeOf(options),
      ];
      const listeners = this.channels.listenersOf(publisher, key).map((frame) => this.cloneFor(frame, { args }));
      return { publisher, key, listeners, isUndecided, isDescribed: args[0] !== undefined };
    });
  }
}

/** What a queue gives its consumer. */
function jobOf(name: string | undefined, payload: Known | undefined): Known | undefined {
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
    deliveries.map(({ publisher, key, listeners }) => [publisher.line, key, listeners]),
  ]);
}
