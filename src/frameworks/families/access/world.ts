// What the evaluations of all routes share. It lasts as long as the solved program does, and each thing that it remembers
// is a memo of its own, so that no verdict depends on which route was judged first.
import { Input, libraryExport, Memos, reuseEqual } from '../../../flow/api.ts';
import type { FlowReader, Fn, Frame, LibraryCall, LibraryValue, Site, Value } from '../../../flow/api.ts';
import type { OrderedCode, OrderedFunction, ReadCode } from '../../../model/ordered-code.ts';
import { memberName } from '../../engine/calls.ts';
import type { Readers } from '../../engine/file-scan.ts';
import type { Join } from '../../engine/findings.ts';
import { siteAt } from '../../engine/ids.ts';
import type { Library } from '../../engine/library.ts';
import type { Hit } from '../../engine/matcher.ts';
import { listOf } from '../../engine/paths.ts';
import { RowsByName } from '../../engine/rows.ts';
import { numberOf } from './code-index.ts';
import { COMMON, commonRules } from './common.ts';
import { rowOfAuth } from './declared.ts';
import { isAboutSigningIn } from './harmless.ts';
import { constructedField } from './instances.ts';
import { beforeRequests } from './judge.ts';
import { isUnconditional } from './registration.ts';
import type { AccessRules, CallRow } from './rules.ts';
import { directCallers } from './statics.ts';
import type { Val } from './values.ts';

/** How many calls down a function is searched for a source of credentials or an answer. */
const MAX_SOURCE_DEPTH = 4;

interface Listed {
  library: string;
  row: CallRow;
  rule: Pick<CallRow, 'call'>;
}

export type MatchedRow = Listed & Pick<Hit, 'call' | 'member'>;

function pair(first: string | number, second: string | number): string {
  return `${first}\0${second}`;
}

export class World {
  readonly flow: FlowReader;
  readonly found: Join;
  readonly rules: Map<string, AccessRules>;
  private readonly readers: Readers;
  private readonly rows: RowsByName<Listed>;
  /** New in each link, since a file's code can change while its facts stay as they are. */
  private readonly readCode = new Input<ReadCode | undefined>(undefined);
  private readonly all: Pick<Memos<unknown, unknown>, 'sweep'>[] = [];
  private readonly codes = this.memos<string, OrderedCode | undefined>();
  private readonly symbols = this.memos<string, string | undefined>();
  private readonly matches = this.memos<LibraryValue, MatchedRow[]>();
  private readonly flags = this.memos<string, LibraryValue | undefined>();
  private readonly sites = this.memos<Frame, (Site | undefined)[]>();
  private readonly firstFrames = this.memos<Fn, Frame | undefined>();
  private readonly callers = this.memos<Frame, (Site | undefined)[] | undefined>();
  private readonly unconditional = this.memos<string, boolean>();
  private readonly sources = Array.from({ length: MAX_SOURCE_DEPTH + 1 }, () => this.memos<Frame, boolean>());
  private readonly constants = this.memos<string, Val | undefined>();

  constructor(readers: Readers, found: Join, libraries: Library[]) {
    this.flow = readers.flow;
    this.readers = readers;
    this.found = found;
    const all = libraries.map(({ name, access = {}, auth = [] }): [string, AccessRules] => [
      name,
      { ...access, calls: [...auth.map(rowOfAuth), ...(access.calls ?? [])] },
    ]);
    this.rules = new Map([[COMMON, commonRules], ...all]);
    this.rows = new RowsByName(
      [...this.rules].flatMap(([library, { calls = [] }]) =>
        calls.map((row) => ({ library, row, rule: { call: row.call ?? row.read } })),
      ),
    );
  }

  /** After `sweep`: the files whose ordered code some verdict depends on. */
  get followed(): string[] {
    return this.codes.keys;
  }

  /** Comes before the first join of a link. */
  setCode(readCode: ReadCode): void {
    this.readCode.set((path) => readCode(path));
  }

  /** Drops what no verdict depends on. One memo may be all that held on to another. */
  sweep(): void {
    if (this.all.filter((memos) => memos.sweep()).length > 0) this.sweep();
  }

  find(id: string): Value | LibraryCall | undefined {
    return this.readers.ids.find(id);
  }

  codeOf({ unit: { path } }: Fn): OrderedCode | undefined {
    return this.codes.get(path, () => this.readCode.value?.(path));
  }

  bodyOf(fn: Fn): OrderedFunction | undefined {
    return this.codeOf(fn)?.functions[numberOf(fn)];
  }

  /** `number` is that of one of the calls of `fn`. */
  siteOf({ fn, frame }: { fn: Fn; frame: Frame | undefined }, number: number): Site | undefined {
    return frame?.fn === fn ? this.sites.get(frame, () => this.sitesByNumber(frame))[number] : undefined;
  }

  /** Any edit may give a helper another clone, but seldom another first one. */
  firstFrameOf(fn: Fn): Frame | undefined {
    return this.firstFrames.get(fn, () => this.flow.framesOfFn(fn)[0]);
  }

  /** See `directCallers`. */
  callersOf(frame: Frame): (Site | undefined)[] | undefined {
    return this.callers.get(frame, () => directCallers(this, frame));
  }

  /** Whether all that the call is given is registered, whatever the settings are. */
  alwaysRegisters([clone, call]: [number, number]): boolean {
    return this.unconditional.get(pair(clone, call), () => {
      const site = siteAt(this.flow, clone, call);
      return !site || isUnconditional(this, site);
    });
  }

  /** The id of the symbol that a file exports under a name. */
  exported(file: string, name: string): string | undefined {
    return this.symbols.get(pair(file, name), () => this.flow.exportedSymbols(file).get(name));
  }

  /** A package's export, if a row says what reading it gives. */
  flagAt(specifier: string, name: string): LibraryValue | undefined {
    return this.flags.get(pair(specifier, name), () => {
      const value = libraryExport(specifier, name);
      return this.match(value).some(({ row }) => row.read) ? value : undefined;
    });
  }

  /** See `constructedField`. */
  constructed(instance: Value, name: string): Val | undefined {
    return this.constants.get(pair(this.readers.ids.of(instance), name), () =>
      beforeRequests(this, (m) => constructedField(m, instance, name)),
    );
  }

  /** The rows whose path it matches, in order. */
  rowsAt(value: LibraryValue): MatchedRow[] {
    return this.matches.get(value, () => this.match(value));
  }

  callRows(callees: readonly LibraryValue[]): MatchedRow[] {
    const found: MatchedRow[] = [];
    for (const callee of callees) for (const it of this.rowsAt(callee)) if (it.row.call !== undefined) found.push(it);
    return found;
  }

  calleesAt(site: Site | undefined): readonly LibraryValue[] {
    const call = site && this.flow.libraryCall(site);
    return call ? this.flow.callees(call) : [];
  }

  /** Whether it may get at credentials or end the request without being given anything. */
  reachesSource(frame: Frame, depth = MAX_SOURCE_DEPTH): boolean {
    return this.sources[depth]?.get(frame, () => this.callsSource(frame, depth)) ?? false;
  }

  /** An edit that leaves an answer as it was outdates no verdict that has asked for it. */
  private memos<Key, T>(): Memos<Key, T> {
    const memos = new Memos<Key, T>(reuseEqual);
    this.all.push(memos);
    return memos;
  }

  private match(value: LibraryValue): MatchedRow[] {
    const candidates = this.rows.for([memberName(value)]);
    if (candidates.length === 0) return [];
    const matcher = this.readers.matcher.fresh();
    return candidates.flatMap((listed) => {
      const paths = listOf(listed.rule.call).map((path) => this.readers.parse(listed.library, path));
      const [hit] = paths.flatMap((path) => matcher.match(value, path));
      return hit ? { ...listed, call: hit.call, member: hit.member } : [];
    });
  }

  private sitesByNumber(frame: Frame): (Site | undefined)[] {
    const byFact = new Map(this.flow.sites(frame).map((site) => [site.fact, site]));
    return frame.fn.facts.calls.map((fact) => byFact.get(fact));
  }

  private callsSource(frame: Frame, depth: number): boolean {
    return this.flow
      .sites(frame)
      .some(
        (site) =>
          this.calleesAt(site).some((callee) => this.isSource(callee)) ||
          (depth > 0 &&
            this.flow.targets(site).some((it) => it.kind !== 'wide' && this.reachesSource(it.frame, depth - 1))),
      );
  }

  private isSource(callee: LibraryValue): boolean {
    const rows = this.rowsAt(callee);
    if (rows.length === 0) return isAboutSigningIn(callee);
    return rows.some(({ row, member }) => member !== 'URL' && row.needs === undefined && Object.keys(row).length > 1);
  }
}
