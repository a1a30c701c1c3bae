// What the evaluations of all routes share: the solved program, the rows, and caches that depend on nothing else.
import type { FlowReader, Fn, Frame, LibraryCall, LibraryValue, Site, Value } from '../../../flow/api.ts';
import type { CallFact } from '../../../model/flow-facts.ts';
import type { OrderedCode, ReadCode } from '../../../model/ordered-code.ts';
import { memberName } from '../../engine/calls.ts';
import type { Readers } from '../../engine/file-scan.ts';
import type { Join } from '../../engine/findings.ts';
import type { Library } from '../../engine/library.ts';
import type { Hit } from '../../engine/matcher.ts';
import { listOf } from '../../engine/paths.ts';
import { RowsByName } from '../../engine/rows.ts';
import { COMMON, commonRules } from './common.ts';
import { rowOfAuth } from './declared.ts';
import { isAboutSigningIn } from './harmless.ts';
import type { AccessRules, CallRow } from './rules.ts';
import type { Val } from './values.ts';

/** How many calls down a function is searched for a source of credentials or an answer. */
const MAX_SOURCE_DEPTH = 4;

interface Listed {
  library: string;
  row: CallRow;
  rule: Pick<CallRow, 'call'>;
}

export type MatchedRow = Listed & Pick<Hit, 'call' | 'member'>;

export class World {
  readonly flow: FlowReader;
  readonly found: Join;
  readonly rules: Map<string, AccessRules>;
  /** The steps whose registration hangs on nothing. */
  readonly unconditional = new Set<string>();
  /** By instance and field: the constant that its constructor gives it, if any. */
  readonly constructed = new Map<Value, Map<string, Val | undefined>>();
  private readonly readers: Readers;
  private readonly readCode: ReadCode;
  private readonly rows: RowsByName<Listed>;
  private readonly codes = new Map<string, OrderedCode | undefined>();
  private readonly matches = new Map<LibraryValue, MatchedRow[]>();
  private readonly sites = new Map<Frame, Map<CallFact, Site>>();
  private readonly exports = new Map<string, Map<string, string>>();
  private readonly sources = Array.from({ length: MAX_SOURCE_DEPTH + 1 }, () => new Map<Frame, boolean>());

  constructor(readers: Readers, found: Join, libraries: Library[], readCode: ReadCode) {
    this.flow = readers.flow;
    this.readers = readers;
    this.found = found;
    this.readCode = readCode;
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

  find(id: string): Value | LibraryCall | undefined {
    return this.readers.ids.find(id);
  }

  codeOf({ unit: { path } }: Fn): OrderedCode | undefined {
    if (!this.codes.has(path)) this.codes.set(path, this.readCode(path));
    return this.codes.get(path);
  }

  siteOf(frame: Frame | undefined, fact: CallFact | undefined): Site | undefined {
    if (!frame || !fact) return undefined;
    let sites = this.sites.get(frame);
    if (!sites) this.sites.set(frame, (sites = new Map(this.flow.sites(frame).map((site) => [site.fact, site]))));
    return sites.get(fact);
  }

  /** The id of the symbol that a file exports under a name. */
  exported(file: string, name: string): string | undefined {
    if (!this.exports.has(file)) this.exports.set(file, this.flow.exportedSymbols(file));
    return this.exports.get(file)?.get(name);
  }

  /** The rows whose path it matches, in order. */
  rowsAt(value: LibraryValue): MatchedRow[] {
    let found = this.matches.get(value);
    if (found) return found;
    found = this.rows.for([memberName(value)]).flatMap((listed) => {
      const paths = listOf(listed.rule.call).map((path) => this.readers.parse(listed.library, path));
      const [hit] = paths.flatMap((path) => this.readers.matcher.match(value, path));
      return hit ? { ...listed, call: hit.call, member: hit.member } : [];
    });
    this.matches.set(value, found);
    return found;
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
    const known = this.sources[depth];
    let reaches = known?.get(frame);
    if (reaches === undefined) {
      reaches = this.flow
        .sites(frame)
        .some(
          (site) =>
            this.calleesAt(site).some((callee) => this.isSource(callee)) ||
            (depth > 0 &&
              this.flow.targets(site).some((it) => it.kind !== 'wide' && this.reachesSource(it.frame, depth - 1))),
        );
      known?.set(frame, reaches);
    }
    return reaches;
  }

  private isSource(callee: LibraryValue): boolean {
    const rows = this.rowsAt(callee);
    if (rows.length === 0) return isAboutSigningIn(callee);
    return rows.some(({ row, member }) => member !== 'URL' && row.needs === undefined && Object.keys(row).length > 1);
  }
}
