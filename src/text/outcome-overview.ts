import { OUTCOME_ORDER } from '../model/outcome-terms.ts';
import type { OutcomeGraph, TraceReport } from '../index.ts';
import { distinct, groupBy } from '../model/collections.ts';
import { counted, grouped, someOf } from '../model/plain-text.ts';
import { verdictCounts } from './access.ts';
import { coverageText } from './findings.ts';
import { section, table } from './layout.ts';
import { renderOutOfSight } from './out-of-sight.ts';
import { oneLine, style } from './terminal.ts';

const NAMED = 4;
const ROWS_SHOWN = 10;

export function renderOverview(graph: OutcomeGraph, verbose: boolean): string[] {
  const { entry_points: entries, final_outcomes: outcomes, statistics, validation } = graph;
  const named = verbose ? Infinity : NAMED;
  const entryRows = [...groupBy(entries, ({ category }) => category)].map(([category, group]) => [
    category,
    grouped(group.length),
    style.dim(someOf(distinct(group.map(({ label }) => label)), verbose ? Infinity : 2)),
  ]);
  const outcomeRows = OUTCOME_ORDER.flatMap((category) => {
    const targets = outcomes.filter((outcome) => outcome.category === category).map((it) => it.table_or_target);
    const commonest = [...groupBy(targets.filter(Boolean), String)].sort((a, b) => b[1].length - a[1].length);
    return targets.length > 0
      ? [[category, grouped(targets.length), style.dim(someOf(distinct(commonest.map(([name]) => name)), named))]]
      : [];
  });
  const packages = graph.unmodelled_packages.map((found) => found.package);
  const unknownRows = [
    ...(packages.length > 0
      ? [['Unmodelled packages', grouped(packages.length), style.dim(someOf(packages, named))]]
      : []),
    ...(graph.unresolved_calls.length > 0 ? [['Unresolved calls', grouped(graph.unresolved_calls.length)]] : []),
  ];
  const findingRows = validation.groups.flatMap(({ title, unanswered }) =>
    unanswered > 0 ? [[title, grouped(unanswered)]] : [],
  );
  const [example] = entries;
  return [
    `${oneLine(graph.product)}: ${counted(entries.length, 'entry point')}, ${counted(outcomes.length, 'outcome')} and ${counted(statistics.pathways, 'pathway')}.`,
    coverageText(graph),
    ...verdictCounts(entries),
    ...section('Entry points', table(entryRows, '  ')),
    ...section('Outcomes', table(outcomeRows, '  ')),
    ...section('Entry points may do more, through', table(unknownRows, '  ')),
    ...section(`${counted(validation.unanswered_findings, 'finding')}; --check lists them`, table(findingRows, '  ')),
    ...renderOutOfSight(graph.out_of_sight, verbose),
    '',
    style.dim(
      example
        ? oneLine(
            `Next: --entry ${JSON.stringify(example.label)}, --category ${example.category}, or --target <table>.`,
          )
        : 'No rule knows an entry point here. Add rules in chain-map.config.json, or triggers with `chain-map interview`.',
    ),
  ];
}

/** Empty unless an entry point changed, or `verbose`. */
export function renderChanges({ traced, reused, changes }: TraceReport, verbose: boolean): string {
  if (changes.length === 0 && !verbose) return '';
  const withoutSymbol = (key: string): string =>
    key
      .replace(/@[^@]*::.*/, '')
      .split(':')
      .filter(Boolean)
      .join(' ');
  const listed = (verb: string, keys: string[]): string[] =>
    keys.length > 0 ? [`${verb} ${someOf(distinct(keys.map(withoutSymbol)), NAMED)}`] : [];
  const shown = changes.slice(0, verbose ? Infinity : ROWS_SHOWN);
  const rows = shown.map(({ change, label, outcomes_gained, outcomes_lost }) => [
    change,
    label,
    [...listed('gains', outcomes_gained), ...listed('loses', outcomes_lost)].join('; '),
  ]);
  const rest = changes.length > shown.length ? [`  and ${grouped(changes.length - shown.length)} more`] : [];
  const heading = `Traced ${grouped(traced)} of ${counted(traced + reused, 'entry point')}; ${grouped(changes.length)} changed since the last run.`;
  return [heading, ...table(rows, '  '), ...rest, ''].join('\n');
}
