import type { OutcomeGraph } from '../index.ts';
import { groupBy } from '../model/collections.ts';
import { allFindings } from '../model/outcome-graph.ts';
import { counted, grouped } from '../model/plain-text.ts';
import { place, section, shortTable, table } from './layout.ts';
import { renderOutOfSight } from './out-of-sight.ts';
import { style } from './terminal.ts';

const ROWS_SHOWN = 10;

export function renderFindings(graph: OutcomeGraph, verbose: boolean): string[] {
  const { groups, unanswered_findings: open } = graph.validation;
  const unanswered = allFindings(graph.validation).filter(({ answered }) => !answered);
  const byCause = groupBy(unanswered, ({ cause }) => cause);
  const sections = groups.flatMap(({ cause, title, advice }) => {
    const rows = (byCause.get(cause) ?? []).map((finding) => {
      const why = 'likely_cause' in finding ? ` ${finding.likely_cause}` : '';
      return [place(finding.file, finding.line), finding.observation + why];
    });
    if (rows.length === 0) return [];
    const lines = shortTable(rows, verbose ? Infinity : ROWS_SHOWN);
    return section(`${title} (${grouped(rows.length)})`, [style.dim(`  ${advice}`), ...lines]);
  });
  const verdict =
    open === 0
      ? 'No finding is unanswered.'
      : `${counted(open, 'finding')} without an answer; \`chain-map interview\` asks for them.`;
  return [
    verdict,
    coverageText(graph),
    ...sections,
    ...renderExplained(graph, verbose),
    ...renderOutOfSight(graph.out_of_sight, verbose),
  ];
}

export function coverageText({ validation: { coverage } }: OutcomeGraph): string {
  const { symbols_on_pathways: on, symbols_as_infrastructure: beside, symbols_unclassified: rest } = coverage;
  return `Coverage ${coverage.index_coverage_pct}% of functions: ${grouped(on)} on pathways, ${grouped(beside)} helpers or dead, ${grouped(rest)} unclassified.`;
}

function renderExplained(graph: OutcomeGraph, verbose: boolean): string[] {
  const byId = new Map([...graph.entry_points, ...graph.final_outcomes].map((it) => [it.id, it]));
  const some = (count: number, noun: string): string[] => (count > 0 ? [counted(count, noun)] : []);
  const { explained } = graph.validation;
  const counts = table(
    explained.map(({ title, final_outcomes: outcomes, entry_points: entries, function_count: functions }) => [
      title,
      [
        ...some(outcomes.length, 'outcome'),
        ...some(entries.length, 'entry point'),
        ...some(functions, 'function'),
      ].join(', '),
    ]),
    '  ',
  );
  const lines = explained.flatMap(({ final_outcomes, entry_points }, index) => {
    const listed = verbose ? [...final_outcomes, ...entry_points].flatMap((id) => byId.get(id) ?? []) : [];
    return [
      counts[index] ?? '',
      ...table(
        listed.map(({ file, line, label }) => [place(file, line), label]),
        '    ',
      ),
    ];
  });
  return section(
    `On no pathway, and no finding${verbose ? '' : '; --verbose lists the outcomes and entry points'}`,
    lines,
  );
}
