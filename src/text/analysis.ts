import type { CodeSymbol, Impact, UnusedCode } from '../index.ts';
import { isComponent, withoutComponentExtension } from '../model/extensions.ts';
import { baseName } from '../model/paths.ts';
import { counted, someOf, pascalCase } from '../model/plain-text.ts';
import { placedReason } from '../model/sight.ts';
import { outermost } from '../model/symbols.ts';
import { place, section, shortTable, table } from './layout.ts';
import { renderOutOfSight } from './out-of-sight.ts';
import { style } from './terminal.ts';
import { headline } from './calls.ts';
import { limitOf, sideListLimit, withHint } from './limits.ts';

const LISTED_ROWS = 25;

export function renderImpact(impact: Impact, verbose: boolean | undefined): string[] {
  const { symbol, callers, entryPoints, outcomes, unmodelledPackages, tests, unresolved, outOfSight } = impact;
  const list = (heading: string, rows: string[][]): string[] =>
    section(heading, shortTable(rows, limitOf(verbose, LISTED_ROWS)));
  const packages = someOf(unmodelledPackages, sideListLimit(verbose));
  const none =
    unresolved.length + outOfSight.length > 0 ? 'No known callers outside tests.' : 'No callers found outside tests.';
  const lines = [
    headline(symbol),
    ...(callers.length === 0 ? ['', none] : []),
    ...list(
      `${counted(callers.length, 'caller')}, by distance`,
      callers.map(({ depth, name, file, startLine, sites, wide }) => [
        style.dim(String(depth)),
        name,
        place(file, sites[0]?.line ?? startLine),
        style.caution(wide ? 'wide' : sites.every(({ via }) => via === 'guess') ? 'guess' : ''),
      ]),
    ),
    ...list(
      `${counted(entryPoints.length, 'entry point')} can run it`,
      entryPoints.map(({ label, category, file, line }) => [label, style.dim(category), place(file, line)]),
    ),
    ...list(
      `It can cause ${counted(outcomes.length, 'outcome')}`,
      outcomes.map(({ label, category, file, line }) => [label, style.dim(category), place(file, line)]),
    ),
    ...section('It may do more, through packages without rules', packages ? table([[packages]], '  ') : []),
    ...list(
      counted(tests.length, 'test file'),
      tests.map(({ depth, file }) => [style.dim(String(depth)), file]),
    ),
    ...list(
      `${counted(unresolved.length, 'unresolved call')} by that name`,
      unresolved.map(({ callee, file, line }) => [callee, place(file, line)]),
    ),
    ...renderOutOfSight(outOfSight, verbose),
  ];
  return withHint(lines, verbose);
}

export function renderUnused(answer: UnusedCode, verbose: boolean | undefined): string[] {
  const { unused, uncertain, outOfSight } = answer;
  const tested = new Set(answer.onlyInTests);
  const noteOf = ({ id }: CodeSymbol): string => (tested.has(id) ? style.dim('only tests or stories use it') : '');
  const isListed = outsideScriptsOf(unused);
  const rows = outermost(unused)
    .filter(isListed)
    .map((it) => [...cellsOf(it), noteOf(it)]);
  // The last line gives such a reason once, and the rows that have one of their own say more.
  const shared = new Set(outOfSight.map(placedReason));
  const doubts = uncertain
    .filter(isListed)
    .toSorted(
      (a, b) =>
        Number(a.kind === 'field') - Number(b.kind === 'field') ||
        Number(shared.has(a.reason)) - Number(shared.has(b.reason)),
    )
    .map((it) => [...cellsOf(it), style.dim(shared.has(it.reason) && !verbose ? 'out of sight' : it.reason)]);
  return [
    rows.length === 0
      ? doubts.length > 0
        ? 'Nothing is surely unused.'
        : 'No unused code found.'
      : style.bold(`${counted(rows.length, 'unused item')}`),
    ...shortTable(rows, limitOf(verbose)),
    ...section(
      `${counted(doubts.length, 'item')} with no known use, but in doubt`,
      shortTable(doubts, sideListLimit(verbose)),
    ),
    ...renderOutOfSight(outOfSight, verbose),
  ];
}

/** The props and the state of a component that nothing renders go with it. */
function outsideScriptsOf(unused: CodeSymbol[]): (symbol: CodeSymbol) => boolean {
  const isWhole = ({ file, name, kind }: CodeSymbol): boolean =>
    kind === 'function' && isComponent(file) && name === pascalCase(baseName(withoutComponentExtension(file)));
  const files = new Set(unused.filter(isWhole).map(({ file }) => file));
  return ({ file, kind }) => kind !== 'variable' || !files.has(file);
}

function cellsOf({ name, kind, file, startLine }: CodeSymbol): string[] {
  return kind === 'module' ? [place(file, startLine), '', 'whole file'] : [place(file, startLine), name, kind];
}
