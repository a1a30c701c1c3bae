import type {
  Callees,
  Callers,
  CodeSymbol,
  Cycle,
  Cycles,
  References,
  RelatedSymbol,
  Site,
  UnresolvedSite,
  WideSite,
} from '../index.ts';
import { counted, grouped, someOf } from '../model/plain-text.ts';
import { nameOfId } from '../model/symbols.ts';
import { place, section, shortTable, table } from './layout.ts';
import { fairShare, limitOf, shortList, sideListLimit, withHint } from './limits.ts';
import { renderOutOfSight } from './out-of-sight.ts';
import { oneLine, style } from './terminal.ts';

const CYCLES_SHOWN = 20;

export function headline({ name, kind, file, startLine }: CodeSymbol): string {
  return `${style.bold(oneLine(name))}  ${kind}  ${place(file, startLine)}`;
}

export function renderCallers(
  { callers, wideSites, unresolved, outOfSight }: Omit<Callers, 'symbol'>,
  verbose: boolean | undefined,
): string[] {
  const limit = sideListLimit(verbose);
  const doubtful = wideSites.length + unresolved.length + outOfSight.length > 0;
  const wideRows = wideSites.map((site) => [place(site.file, site.line), nameIn(site)]);
  return [
    ...listing(
      callers,
      verbose,
      'caller',
      doubtful ? 'No known callers.' : 'No callers found.',
      (site) => `→ ${nameOfId(site.to)}`,
    ),
    ...section(
      `${counted(wideSites.length, 'wide call')} may reach it; --wide follows them`,
      shortTable(wideRows, limit),
    ),
    ...section(`${counted(unresolved.length, 'unresolved call')} by that name`, unresolvedTable(unresolved, limit)),
    ...renderOutOfSight(outOfSight, verbose),
  ];
}

export function renderCallees(answer: Omit<Callees, 'symbol'>, verbose: boolean | undefined): string[] {
  const limit = sideListLimit(verbose);
  const { callees, wideSites, unresolved, libraryCalls } = answer;
  const packages = [...new Set(libraryCalls.map((call) => call.package))].sort();
  const libraryRows = packages.map((name) => {
    const written = libraryCalls.filter((call) => call.package === name).map((call) => call.callee);
    return [name, someOf([...new Set(written)], limit / 2)];
  });
  const lines = [
    ...listing(callees, verbose, 'callee', 'No known callees in the project.', (site) => `← ${nameIn(site)}`),
    ...section(`${counted(wideSites.length, 'wide call')}; --wide follows them`, wideTable(wideSites, verbose)),
    ...section(counted(libraryCalls.length, 'library call'), shortTable(libraryRows, limit)),
    ...section(counted(unresolved.length, 'unresolved call'), unresolvedTable(unresolved, limit)),
  ];
  return withHint(lines, verbose);
}

export function renderReferences({ references, outOfSight }: References, verbose: boolean | undefined): string[] {
  const none = outOfSight.length > 0 ? 'No known references.' : 'No references found.';
  return [
    ...listing(references, verbose, 'user', none, (site) => `→ ${nameOfId(site.to)}`, usageOf),
    ...renderOutOfSight(outOfSight, verbose),
  ];
}

export function renderCycles({ cycles }: Cycles, member: 'function' | 'file', verbose: boolean | undefined): string[] {
  if (cycles.length === 0) return [member === 'file' ? 'No circular imports found.' : 'No recursion found.'];
  const rowOf = (site: Site): string[] => [
    place(site.file, site.line),
    member === 'file' ? `→ ${site.to.replace(/::<module>$/, '')}` : `${nameIn(site)} → ${nameOfId(site.to)}`,
  ];
  const linesOf = ({ symbols, sites }: Cycle): string[] =>
    section(counted(symbols.length, member), shortTable(sites.map(rowOf), sideListLimit(verbose)));
  return [
    counted(cycles.length, 'cycle'),
    ...shortList(cycles, limitOf(verbose, CYCLES_SHOWN), (shown) => shown.flatMap(linesOf), ''),
  ];
}

/** One line for each site, while there is room. Beyond the first level, a line also names the symbol that it hangs from. */
function listing(
  rows: RelatedSymbol[],
  verbose: boolean | undefined,
  noun: string,
  whenEmpty: string,
  linkOf: (site: Site) => string,
  noteOf = doubtsOf,
): string[] {
  if (rows.length === 0) return ['', whenEmpty];
  const isDeep = rows.some((row) => row.depth > 1);
  const limit = limitOf(verbose);
  const share = fairShare(
    rows.slice(0, limit).map(({ sites }) => sites.length),
    limit,
  );
  const cellsOf = ({ name, file, startLine, depth, sites }: RelatedSymbol): string[][] =>
    sites
      .slice(0, share)
      .map((site, at) => [
        isDeep ? style.dim(String(depth)) : '',
        name,
        place(site.file, site.line),
        depth > 1 ? style.dim(linkOf(site)) : '',
        site.file === file || isDeep ? '' : style.dim(`defined at ${file}:${startLine}`),
        noteOf(site),
        at === share - 1 && sites.length > share ? style.dim(`and ${grouped(sites.length - share)} more`) : '',
      ]);
  const lines = shortList(rows, limit, (shown) => table(shown.flatMap(cellsOf), '  '));
  return section(counted(rows.length, noun) + (isDeep ? ', by distance' : ''), withHint(lines, verbose));
}

/** Says nothing about an ordinary call. */
function doubtsOf({ kind, via, saturated }: Site): string {
  const how = kind === 'link' ? `link: ${via}` : kind === 'call' || kind === 'reference' ? '' : kind;
  const notes = [how, via === 'guess' ? 'guess' : '', saturated ? 'saturated' : ''];
  return style.caution(notes.filter(Boolean).join(', '));
}

function usageOf(site: Site): string {
  const usage = site.kind === 'reference' ? site.via : site.kind;
  return site.via === 'guess' ? style.caution(`${usage}, guess`) : usage;
}

function wideTable(sites: WideSite[], verbose: boolean | undefined): string[] {
  const rows = sites.map(({ file, line, targets }) => [
    place(file, line),
    counted(targets.length, 'target'),
    someOf(targets.map(nameOfId), limitOf(verbose, 3)),
  ]);
  return shortTable(rows, sideListLimit(verbose));
}

const UNRESOLVED_REASONS: Record<UnresolvedSite['reason'], string> = {
  parameter: 'supplied by its caller',
  missing_import: 'its import leads nowhere',
  unknown: '',
};

function unresolvedTable(calls: UnresolvedSite[], limit: number): string[] {
  const rows = calls.map((call) => [
    call.callee,
    place(call.file, call.line),
    style.dim(UNRESOLVED_REASONS[call.reason]),
  ]);
  return shortTable(rows, limit);
}

function nameIn({ from, file }: { from: string; file: string }): string {
  return from.slice(file.length + '::'.length);
}
