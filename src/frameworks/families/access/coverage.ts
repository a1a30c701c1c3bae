// Which calls a request without credentials makes, and so which lines are closed to it.
import type { Fn, Frame, Site, Target } from '../../../flow/api.ts';
import type { Access } from '../../../model/behaviour.ts';
import { addTo } from '../../../model/collections.ts';
import type { CallFact } from '../../../model/flow-facts.ts';
import { indexOf } from './code-index.ts';
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Machine } from './machine.ts';

type Lines = Record<'closed' | 'unsure', number[]>;

export class Coverage {
  /** The functions that were entered or that a path stopped short of, each with the calls during which that was. */
  private readonly followed = new Map<Fn, Set<CallFact | undefined>>();
  /** Those that ran without being followed. */
  private readonly skipped = new Set<Fn>();
  private readonly entered = new Map<Fn, Frame | undefined>();
  private readonly made = new Map<CallFact, When>();
  /** The latest call of each function on the stack. */
  private readonly making: (CallFact | undefined)[] = [];
  private readonly m: Machine;

  constructor(m: Machine) {
    this.m = m;
  }

  /** Comes before it is put on the stack. */
  enter(fn: Fn, frame: Frame | undefined): void {
    if (this.m.quiet) return;
    this.stopShortOf(fn);
    this.entered.set(fn, frame);
    this.making[this.m.stack.length + 1] = undefined;
  }

  hasEntered(fn: Fn): boolean {
    return this.entered.has(fn);
  }

  /** It would have run here, had the request got this far. */
  stopShortOf(fn: Fn): void {
    this.followed.set(
      fn,
      (this.followed.get(fn) ?? new Set<CallFact | undefined>()).add(this.making[this.m.stack.length]),
    );
  }

  skip(fn: Fn): void {
    if (!this.m.quiet) this.skipped.add(fn);
  }

  call(fact: CallFact | undefined): void {
    const { sets, paths, quiet, stack } = this.m;
    if (quiet) return;
    this.making[stack.length] = fact;
    if (fact) this.made.set(fact, sets.or(this.made.get(fact) ?? NEVER, paths));
  }

  /** `starts` are the frames of the steps that were entered. `withAccidents` takes a `catch` to be sure. */
  lines(starts: number[], withAccidents: boolean): Pick<Access, 'followed' | 'closed' | 'unsure'> {
    const { flow, world } = this.m;
    const lines = new Map<Fn, Lines>();
    const callers = new Map<Fn, Fn[]>();
    const open = new Set(this.skipped);
    const frames = new Set([...starts.map((id) => flow.frame(id)), ...this.entered.values()]);
    for (const frame of frames) {
      if (!frame || !this.followed.has(frame.fn) || this.skipped.has(frame.fn)) continue;
      const own = lines.get(frame.fn) ?? this.linesOf(frame.fn, withAccidents);
      lines.set(frame.fn, own);
      for (const site of flow.sites(frame)) {
        for (const target of flow.targets(site)) {
          const { fn } = target.frame;
          if (!this.followed.has(fn) || own.closed.includes(site.fact.line)) continue;
          frames.add(target.frame);
          addTo(callers, fn, frame.fn);
          if (this.isMissed(site, target)) open.add(fn);
        }
      }
    }
    const limited = [...lines].filter(([fn, own]) => !open.has(fn) && own.closed.length + own.unsure.length > 0);
    const leading = new Set(limited.map(([fn]) => fn));
    for (const fn of leading) for (const caller of callers.get(fn) ?? []) if (!open.has(caller)) leading.add(caller);
    const listed = (kind: keyof Lines): Access['closed'] =>
      limited.flatMap(([fn, own]): Access['closed'] => {
        const frame = world.firstFrameOf(fn);
        return frame && own[kind].length > 0 ? [[frame.id, own[kind]]] : [];
      });
    return { followed: [...leading].map(({ id }) => id), closed: listed('closed'), unsure: listed('unsure') };
  }

  /** Whether the request may run the target from here in a way that was not followed, as through a large table. */
  private isMissed(site: Site, { frame: { fn }, kind }: Target): boolean {
    const { flow } = this.m;
    const during = this.followed.get(fn);
    if (during?.has(site.fact)) return false;
    // An accessor runs during no call of its own.
    if (kind === 'access') return !this.entered.has(fn);
    if (!this.made.has(site.fact)) return false;
    // A library may run it in a later call, as in `authenticate(callback)(request)`.
    return kind !== 'passed' || !flow.sites(site.frame).some((it) => during?.has(it.fact) && flow.libraryCall(it));
  }

  private linesOf(fn: Fn, withAccidents: boolean): Lines {
    const { sets, world } = this.m;
    const code = this.entered.has(fn) ? world.bodyOf(fn) : undefined;
    const written = code && indexOf(code).sites;
    const byLine = new Map<number, When>();
    fn.facts.calls.forEach((fact, site) => {
      // Nothing is known of a call that the code leaves out, such as a decorator's.
      if (written && !written.has(site)) this.made.set(fact, ALWAYS);
      byLine.set(fact.line, sets.or(byLine.get(fact.line) ?? NEVER, this.made.get(fact) ?? NEVER));
    });
    const lines: Lines = { closed: [], unsure: [] };
    for (const [line, when] of byLine) {
      if (when === NEVER) lines.closed.push(line);
      else if (sets.forSomeInput(when, withAccidents) !== ALWAYS) lines.unsure.push(line);
    }
    return lines;
  }
}
