// What a rule works with for one file, and where it puts what it finds. See library.ts.
import { Memos } from '../../flow/api.ts';
import type { ClassValue, Closure, FlowReader, Frame, LibraryCall, Module, Site, Unit, Value } from '../../flow/api.ts';
import type { Effect } from '../../model/behaviour.ts';
import { addTo, cached, gather } from '../../model/collections.ts';
import type { CallFact } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { AppliedDecorators } from './applied-decorators.ts';
import { CallFinder, CallList } from './calls.ts';
import type { Applications, Match } from './calls.ts';
import { EFFECTS, Emitter, ENTRIES, entryRow, REGISTRATIONS, rowKind } from './findings.ts';
import type { EffectRow, EntryDescription, Findings, HandlerRow, RegistrationRow, RowKind } from './findings.ts';
import { callNumber, Ids } from './ids.ts';
import type { Identified } from './ids.ts';
import type { Matcher } from './matcher.ts';
import { listOf, parsePath } from './paths.ts';
import type { ParsedPath } from './paths.ts';
import { Reader } from './sources.ts';
import { printable } from './targets.ts';

export interface Place {
  frame: Frame;
  line: number;
}

/** The project's code that a library runs. */
export interface Handler {
  symbol: SymbolId;
  frames: Frame[];
}

export interface NewEntry extends Place, EntryDescription {
  handler: Handler;
}

export interface Conditions {
  when?: Record<string, string> | undefined;
  unless?: Record<string, string> | undefined;
}

type Paths = string | string[] | undefined;

/** The calls that some rule's path has matched, whether or not its conditions held, by `callKey`. */
export const MATCHED = rowKind<string>('matched');

/** The same for all clones of a call. */
export function callKey(site: Site): string {
  return `${site.frame.fn.id} ${callNumber(site)}`;
}

/** Their caches hide reads, so each memo uses `fresh` ones. Those share only `decorators` and `ids`, which hide none. */
export class Readers {
  readonly matcher: Matcher;
  readonly read: Reader;
  readonly decorators: AppliedDecorators;
  readonly ids: Ids;
  readonly flow: FlowReader;
  private readonly wrapped = new Map<Value, Closure[]>();

  constructor(flow: FlowReader, matcher: Matcher, like?: Readers) {
    this.matcher = matcher;
    this.read = new Reader(flow, matcher);
    this.flow = flow;
    this.decorators = like?.decorators ?? new AppliedDecorators(flow);
    this.ids = like?.ids ?? new Ids();
  }

  fresh(): Readers {
    return new Readers(this.flow, this.matcher.fresh(), this);
  }

  /** A styled or memoised component is a long chain of wrappers, and is given to many elements. */
  closures(value: Value): Closure[] {
    if (!this.flow.wrapped(value)) return this.flow.closures(value);
    return cached(this.wrapped, value, () => this.flow.closures(value));
  }

  parse(library: string, text: string): ParsedPath {
    return parsePath(library, text);
  }
}

/** What a file holds, outside tests. */
export interface Contents {
  module: Module;
  frames: Frame[];
  classes: ClassValue[];
  calls: LibraryCall[];
}

/** With this many frames, a file is a helper that is cloned for its callers, and an edit to any of those scans it again. */
const MANY_FRAMES = 100;

/** What a part of a scan has done. */
interface Part {
  emitted: Map<string, unknown[]>;
  matched: LibraryCall[];
}

function newParts(): Map<unknown, Memos<object, Part>> {
  return new Map();
}

export class FileScan extends Emitter {
  readonly path: string;
  readonly unit: Unit;
  readonly module: Module;
  /** Every frame of its functions, clones included. */
  readonly frames: readonly Frame[];
  readonly classes: readonly ClassValue[];
  /** The library calls that are written in it. */
  readonly libraryCalls: readonly LibraryCall[];
  readonly flow: FlowReader;
  readonly matcher: Matcher;
  readonly read: Reader;
  /** Its rows so far, by the name of their kind. */
  readonly emitted = new Map<string, unknown[]>();
  private readonly readers: Readers;
  private readonly finder: CallFinder;
  private knownPlacement: { calls: CallList; applications: Applications } | undefined;
  private knownElements: Site[] | undefined;
  private readonly marked = new Map<CallFact, LibraryCall>();

  constructor(readers: Readers, findings: Findings, { module, frames, classes, calls }: Contents) {
    super(findings);
    this.path = module.unit.path;
    this.unit = module.unit;
    this.module = module;
    this.frames = frames;
    this.classes = classes;
    this.libraryCalls = calls;
    this.finder = new CallFinder(readers.flow, readers.matcher);
    this.matcher = readers.matcher;
    this.read = readers.read;
    this.flow = readers.flow;
    this.readers = readers;
  }

  /** Those of all its frames that render an element. */
  get elements(): readonly Site[] {
    return (this.knownElements ??= gather(this.frames, (frame) => this.flow.sites(frame)).filter(
      ({ fact }) => fact.kind === 'render',
    ));
  }

  /** The calls that `calls` looks among. A decorator's factory counts where the decorator is applied. */
  get placed(): CallList {
    return this.placement.calls;
  }

  private get placement(): NonNullable<FileScan['knownPlacement']> {
    if (this.knownPlacement) return this.knownPlacement;
    const { calls, applications } = this.readers.decorators.placedIn(this.unit, this.libraryCalls);
    const list = new CallList(this.flow, this.matcher, calls);
    return (this.knownPlacement = { calls: list, applications: (call) => applications.get(call) });
  }

  emit<Row>({ name }: RowKind<Row>, row: NoInfer<Row>): void {
    addTo(this.emitted, name, row);
  }

  /**
   * Runs `work` as a memo of its own, which outlasts this scan. It gets a scan with no frames, classes or calls to start
   * from, and must use no other. `rule` and `subject` must stand for all that it captures.
   */
  part(rule: unknown, subject: object, work: (part: FileScan) => void): void {
    // The memo must not keep this whole scan alive.
    const [readers, findings, module] = [this.readers.fresh(), this.findings, this.module];
    const parts = cached(this.kept(newParts), rule, () => new Memos());
    const { emitted, matched } = parts.get(subject, () => {
      const part = new FileScan(readers.fresh(), findings, { module, frames: [], classes: [], calls: [] });
      work(part);
      part.emitted.delete(MATCHED.name);
      return { emitted: part.emitted, matched: [...part.marked.values()] };
    });
    for (const [kind, rows] of emitted) for (const row of rows) addTo(this.emitted, kind, row);
    for (const call of matched) this.markMatched(call);
  }

  /** A `part` for one site, in a file with enough clones for that to pay. */
  atSite(rule: unknown, site: Site, work: (part: FileScan, site: Site) => void): void {
    if (this.frames.length < MANY_FRAMES || !site.frame.cloned) work(this, site);
    else this.part(rule, site, (part) => work(part, site));
  }

  /** The file's calls that match. `library` is the one whose sorts the paths name. */
  calls(library: string, paths: Paths, conditions?: Conditions): Match[] {
    const { calls, applications } = this.placement;
    return calls.all.length === 0 ? [] : this.find(calls, applications, library, paths, conditions);
  }

  /** How one call matches, in whichever file it is. */
  matchesAt(call: LibraryCall | undefined, library: string, paths: Paths, conditions?: Conditions): Match[] {
    if (!call) return [];
    const among = new CallList(this.flow, this.matcher, [call]);
    return this.find(among, (it) => this.readers.decorators.of(it), library, paths, conditions);
  }

  /** A rule has dealt with the call, so it is not reported as unmodelled. */
  markMatched(call: LibraryCall): void {
    if (this.hasMatched(call)) return;
    this.emit(MATCHED, callKey(call.site));
    this.marked.set(call.site.fact, call);
  }

  hasMatched({ site }: LibraryCall): boolean {
    return this.marked.has(site.fact);
  }

  idOf(item: Identified): string {
    return this.readers.ids.of(item);
  }

  /** Undefined if none of `values` is a function of the project. Marks their handing over at `site` as a registration. */
  handler(values: readonly Value[], site?: Site): Handler | undefined {
    const handler = this.handlerAt(values, site);
    if (handler && site) this.emit(REGISTRATIONS, registrationRow(handler, site));
    return handler;
  }

  /** The same, for functions that may turn out not to be registered. */
  handlerAt(values: readonly Value[], site: Site | undefined): Handler | undefined {
    const closures = [...new Set(gather(values, (value) => this.readers.closures(value)))].filter(
      ({ fn }) => !fn.unit.isTest,
    );
    const [first] = closures;
    if (!first) return undefined;
    const frames = gather(closures, (closure) => this.flow.framesOf(closure, site));
    return { symbol: this.flow.unwrapped(first).fn.id, frames };
  }

  /** The library only keeps whatever functions it is given at `site`. */
  registerAll(site: Site): void {
    const clones = this.flow.targets(site).flatMap(({ kind, frame }) => (kind === 'passed' ? frame.id : []));
    if (clones.length > 0) this.emit(REGISTRATIONS, { clone: site.frame.id, call: callNumber(site), clones });
  }

  /** What is called at `site` is known, so it is not reported as unresolved. */
  markResolved(site: Site): void {
    this.emit(REGISTRATIONS, { clone: site.frame.id, call: callNumber(site), clones: [], isResolved: true });
  }

  /** One handler for each function among the sources' values. */
  handlers(match: Match, sources: string | string[]): Handler[] {
    return this.read.values(match, sources).flatMap((value) => this.handler([value], match.call.site) ?? []);
  }

  /** What a file exports under `name`, for frameworks that go by file names. */
  exported(file: string, name: string): Closure[] {
    return this.flow.exported(file, name).flatMap((value) => this.flow.closures(value));
  }

  addEntry(entry: NewEntry): void {
    this.emit(ENTRIES, entryRow(entry, entry.frame.fn.unit.path, handlerRow(entry.handler)));
  }

  addEffect(at: EffectPlace, effect: Omit<Effect, 'clone' | 'line'>): void {
    this.emit(EFFECTS, effectRow(at, effect));
  }

  private find(
    among: CallList,
    applications: Applications,
    library: string,
    paths: Paths,
    conditions: Conditions | undefined,
  ): Match[] {
    const parsed = listOf(paths).map((path) => this.readers.parse(library, path));
    const found = this.finder.find(parsed, among, applications);
    for (const { call } of found) this.markMatched(call);
    return conditions && (conditions.when ?? conditions.unless)
      ? found.filter((match) => this.holds(match, conditions))
      : found;
  }

  private holds(match: Match, { when = {}, unless = {} }: Conditions): boolean {
    const matches = ([text, pattern]: [string, string]): boolean =>
      this.read.texts(match, text).some((value) => new RegExp(pattern).test(value));
    return Object.entries(when).every(matches) && !Object.entries(unless).some(matches);
  }
}

type EffectPlace = Place & { call?: { site: Site } | undefined };

/** For a rule that emits it as part of a row of its own. */
export function effectRow({ frame, line, call }: EffectPlace, effect: Omit<Effect, 'clone' | 'line'>): EffectRow {
  const { category, operation, callee, rule } = effect;
  const row = { category, target: printable(effect.target), operation, clone: frame.id, line, callee, rule };
  return call?.site.frame === frame ? { ...row, call: callNumber(call.site) } : row;
}

export function handlerRow({ symbol, frames }: Handler): HandlerRow {
  return { symbol, clones: frames.map(({ id }) => id) };
}

export function registrationRow({ frames }: Handler, site: Site): RegistrationRow {
  return { clone: site.frame.id, call: callNumber(site), clones: frames.map(({ id }) => id) };
}
