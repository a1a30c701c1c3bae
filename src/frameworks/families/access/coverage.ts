// Which calls a request without credentials makes, and so which lines are closed to it.
import type { Fn, Frame, Site } from '../../../flow/api.ts';
import type { Access } from '../../../model/behaviour.ts';
import type { CallFact } from '../../../model/flow-facts.ts';
import { indexOf } from './code-index.ts';
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Machine } from './machine.ts';

type Lines = Record<'closed' | 'unsure', number[]>;

export class Coverage {
  /** The functions that were entered or that a path stopped short of, and those that ran without being followed. */
  private readonly followed = new Set<Fn>();
  private readonly skipped = new Set<Fn>();
  private readonly entered = new Set<Fn>();
  private readonly made = new Map<CallFact, When>();
  private readonly m: Machine;

  constructor(m: Machine) {
    this.m = m;
  }

  enter(fn: Fn): void {
    if (this.m.quiet) return;
    this.followed.add(fn);
    this.entered.add(fn);
  }

  hasEntered(fn: Fn): boolean {
    return this.entered.has(fn);
  }

  /** It would have run here, had the request got this far. */
  stopShortOf(fn: Fn): void {
    this.followed.add(fn);
  }

  skip(fn: Fn): void {
    if (!this.m.quiet) this.skipped.add(fn);
  }

  call(fact: CallFact | undefined): void {
    const { sets, paths, quiet } = this.m;
    if (fact && !quiet) this.made.set(fact, sets.or(this.made.get(fact) ?? NEVER, paths));
  }

  /** `starts` are the frames of the steps that were entered. `withAccidents` takes a `catch` to be sure. */
  lines(starts: number[], withAccidents: boolean): Pick<Access, 'closed' | 'unsure'> {
    const { flow } = this.m;
    const open = new Set<Frame>();
    const partly = new Set<Frame>();
    const add = (frame: Frame): unknown =>
      (this.followed.has(frame.fn) && !this.skipped.has(frame.fn) ? partly : open).add(frame);
    for (const frame of starts.flatMap((id) => flow.frame(id) ?? [])) add(frame);
    const first = new Set(partly);
    const lines = new Map<Fn, Lines>();
    for (const frame of partly) {
      const own = lines.get(frame.fn) ?? this.linesOf(frame.fn, withAccidents);
      lines.set(frame.fn, own);
      for (const site of flow.sites(frame)) if (!own.closed.includes(site.fact.line)) this.runBy(site).forEach(add);
    }
    const limited = [...partly].filter(({ fn }) => Object.values(lines.get(fn) ?? {}).some((it) => it.length > 0));
    // Code that was not followed may call a helper again, with other arguments.
    if (limited.some((frame) => !first.has(frame)))
      for (const frame of open) for (const site of flow.sites(frame)) for (const it of this.runBy(site)) open.add(it);
    const listed = (kind: keyof Lines): Access['closed'] =>
      limited.flatMap((frame): Access['closed'] => {
        const own = lines.get(frame.fn)?.[kind] ?? [];
        return own.length > 0 && (first.has(frame) || !open.has(frame)) ? [[frame.id, own]] : [];
      });
    return { closed: listed('closed'), unsure: listed('unsure') };
  }

  private runBy(site: Site): Frame[] {
    return this.m.flow.targets(site).map(({ frame }) => frame);
  }

  private linesOf(fn: Fn, withAccidents: boolean): Lines {
    const { sets, world } = this.m;
    const code = this.entered.has(fn) ? world.codeOf(fn)?.functions[fn.unit.functions.indexOf(fn)] : undefined;
    const byLine = new Map<number, When>();
    fn.facts.calls.forEach((fact, site) => {
      // Nothing is known of a call that the code leaves out, such as a decorator's.
      const when = code && !indexOf(code).sites.has(site) ? ALWAYS : (this.made.get(fact) ?? NEVER);
      byLine.set(fact.line, sets.or(byLine.get(fact.line) ?? NEVER, when));
    });
    const lines: Lines = { closed: [], unsure: [] };
    const isSure = new Map(
      [...new Set(byLine.values())].map((when) => [when, sets.forSomeInput(when, withAccidents) === ALWAYS]),
    );
    for (const [line, when] of [...byLine].sort(([a], [b]) => a - b)) {
      if (when === NEVER) lines.closed.push(line);
      else if (!isSure.get(when)) lines.unsure.push(line);
    }
    return lines;
  }
}
