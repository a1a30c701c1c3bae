// What a library's rows and code work with after solving, and where they put what they find.
import { SolverReader } from '../../flow/api.ts';
import type { FlowReader } from '../../flow/api.ts';
import type { Frame, LibraryCall, Site } from '../../flow/core/frames.ts';
import type { Solver } from '../../flow/core/solver.ts';
import type { Closure, Value } from '../../flow/core/values.ts';
import { exportedSymbols } from '../../flow/references.ts';
import { HOLE } from '../../flow/rules/strings.ts';
import { REGISTERS } from '../../model/behaviour.ts';
import type { Authentication, Effect, Entry, EntryCategory, Middleware } from '../../model/behaviour.ts';
import { harmlessLabel, withoutUrlSecrets } from '../../model/redaction.ts';
import type { ProjectInfo } from '../../model/rules.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { CallIndex } from './calls.ts';
import type { Match } from './calls.ts';
import type { Publisher, Subscriber } from '../families/channels/channels.ts';
import type { Matcher } from './matcher.ts';
import { closuresOf, fieldValues, framesOf, unwrapped } from './objects.ts';
import { listOf, parsePath } from './paths.ts';
import { Pins } from './pins.ts';
import { Routers } from '../families/routing/routers.ts';
import { Reader } from './sources.ts';

export interface Place {
  frame: Frame;
  line: number;
}

/** The project's code that a library runs. */
export interface Handler {
  symbol: SymbolId;
  frames: Frame[];
}

export interface NewEntry extends Place {
  category: EntryCategory;
  label: string;
  trigger?: string | undefined;
  authentication?: Authentication;
  handler: Handler;
  middleware?: Middleware[];
  needsOutcome?: boolean | undefined;
  rule: string;
}

export interface Conditions {
  when?: Record<string, string> | undefined;
  unless?: Record<string, string> | undefined;
}

export class Recognition {
  readonly solver: Solver;
  readonly flow: FlowReader;
  readonly project: ProjectInfo;
  readonly matcher: Matcher;
  readonly read: Reader;
  readonly routers = new Routers();
  readonly entries: Entry[] = [];
  readonly effects: Effect[] = [];
  /** The call behind an effect, where its rule says. One line may hold several. */
  readonly effectSites = new Map<Effect, Site>();
  readonly publishers: Publisher[] = [];
  readonly subscribers: Subscriber[] = [];
  readonly warnings: string[] = [];
  readonly pins = new Pins();
  readonly conventional = new Set<SymbolId>();
  /** The library calls that check who the client is. */
  readonly authenticators = new Map<Site, Authentication>();
  /** Those that have rules, or are known to touch nothing. */
  readonly modelledPackages: ReadonlySet<string>;
  /** The calls that some rule's path has matched, whether or not its conditions held. */
  readonly matched = new Set<LibraryCall>();
  /** A file's exports by name, re-exports included. */
  readonly exportsOf: (file: string) => Map<string, SymbolId>;
  private readonly index: CallIndex;

  constructor(solver: Solver, matcher: Matcher, project: ProjectInfo, modelledPackages: string[]) {
    this.modelledPackages = new Set(modelledPackages);
    this.exportsOf = exportedSymbols([...solver.program.units.values()].map(({ facts }) => facts));
    this.solver = solver;
    this.flow = new SolverReader(solver);
    this.project = project;
    this.matcher = matcher;
    this.read = new Reader(solver, matcher);
    this.index = new CallIndex(solver, matcher);
  }

  /** The calls outside tests that match. `library` is the one whose sorts the paths name. */
  calls(library: string, paths: string | string[] | undefined, conditions: Conditions = {}): Match[] {
    const found = this.index.find(listOf(paths).map((path) => parsePath(library, path)));
    for (const { call } of found) this.matched.add(call);
    return found.filter((match) => this.holds(match, conditions));
  }

  /** Undefined if none of `values` is a function of the project. Marks their handing over at `site` as a registration. */
  handler(values: readonly Value[], site?: Site): Handler | undefined {
    const closures = [...new Set(values.flatMap((value) => closuresOf(value)))].filter(({ fn }) => !fn.unit.isTest);
    const [first] = closures;
    if (!first) return undefined;
    const frames = closures.flatMap((closure) => framesOf(this.solver, closure, site));
    for (const target of site?.targets ?? [])
      if (target.kind === 'passed' && frames.includes(target.frame)) target.via = REGISTERS;
    return { symbol: unwrapped(first).fn.id, frames };
  }

  /** One handler for each function among the sources' values. */
  handlers(match: Match, sources: string | string[]): Handler[] {
    return this.read.values(match, sources).flatMap((value) => this.handler([value], match.call.site) ?? []);
  }

  /** What a file exports under `name`, for frameworks that go by file names. */
  exported(file: string, name: string): Closure[] {
    const exports = this.solver.modules.get(file)?.exports;
    return (exports ? fieldValues(exports, name) : []).flatMap((value) => closuresOf(value));
  }

  addEntry(entry: NewEntry): void {
    const { frame, line, handler, category, label, trigger, authentication, middleware, needsOutcome, rule } = entry;
    this.entries.push({
      category,
      label: harmlessLabel(category, printable(label)),
      trigger:
        trigger === undefined ? harmlessLabel(category, printable(label)) : withoutUrlSecrets(printable(trigger)),
      authentication: authentication ?? 'unknown',
      file: frame.fn.unit.path,
      line,
      symbol: handler.symbol,
      handlers: [...new Set(handler.frames.map(({ id }) => id))],
      middleware: middleware ?? [],
      needsOutcome: needsOutcome ?? category !== 'public_export',
      rule,
    });
  }

  addEffect(
    { frame, line, call }: Place & { call?: { site: Site } | undefined },
    effect: Omit<Effect, 'clone' | 'line'>,
  ): void {
    const { category, operation, callee, rule } = effect;
    const added = { category, target: printable(effect.target), operation, clone: frame.id, line, callee, rule };
    this.effects.push(added);
    if (call) this.effectSites.set(added, call.site);
  }

  private holds(match: Match, { when = {}, unless = {} }: Conditions): boolean {
    const matches = ([text, pattern]: [string, string]): boolean =>
      this.read.texts(match, text).some((value) => new RegExp(pattern).test(value));
    return Object.entries(when).every(matches) && !Object.entries(unless).some(matches);
  }
}

/** Shows the parts of a string that are known only at run time as `*`. */
export function printable(text: string): string {
  return text.replaceAll(HOLE, '*');
}

export function ruleName(library: string, kind: string, index: number): string {
  return `${library}/${kind}[${index}]`;
}
