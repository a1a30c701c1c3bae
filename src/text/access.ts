// Verdicts, their evidence, and what a stranger reaches, as text.
import type { Evidence, FinalOutcome, OutcomeGraph, StrangerReach, TracedEntryPoint } from '../index.ts';
import { AUTHENTICATIONS } from '../model/behaviour.ts';
import { distinct, groupBy } from '../model/collections.ts';
import { counted, grouped, someOf } from '../model/plain-text.ts';
import { place, section, shortTable } from './layout.ts';
import { limitOf } from './limits.ts';
import { EVIDENCE_HEADINGS, OUTCOME_ORDER } from '../model/outcome-terms.ts';
import { style } from './terminal.ts';

const EVIDENCE_SHOWN = 3;
const REASONS_SHOWN = 8;
const OUTCOMES_NAMED = 4;
const GUARDED_SHOWN = 12;

const HEADINGS: Record<StrangerReach, string> = {
  yes: 'A stranger reaches',
  unsure: 'A stranger may reach',
  no: 'Behind a check',
};

/** Rows for an entry point's table. */
export function evidenceRows({ evidence = [] }: TracedEntryPoint, verbose: boolean): string[][] {
  return evidence.slice(0, limitOf(verbose, EVIDENCE_SHOWN)).map((it) => [EVIDENCE_HEADINGS[it.kind], placed(it)]);
}

/** Empty for a project without routes. */
export function verdictCounts(entries: TracedEntryPoint[]): string[] {
  const judged = entries.filter(({ evidence }) => evidence);
  const groups = groupBy(judged, ({ authentication }) => authentication);
  const counts = AUTHENTICATIONS.map((verdict) => `${grouped(groups.get(verdict)?.length ?? 0)} ${verdict}`);
  return judged.length === 0 ? [] : [`Authentication: ${counts.join(', ')}; --auth and --stranger select by it.`];
}

/** The lines that the verdicts rest on, the commonest first. That a route has no check needs no reason. */
export function reasonSection(entries: TracedEntryPoint[], verbose: boolean): string[] {
  const reasons = entries.flatMap(({ authentication, evidence: [first] = [] }) =>
    first && authentication !== 'none' ? { authentication, text: placed(first) } : [],
  );
  const rows = [...groupBy(reasons, (it) => `${it.authentication} ${it.text}`).values()]
    .sort((a, b) => b.length - a.length)
    .map((same) => [same[0]?.authentication ?? '', counted(same.length, 'route'), same[0]?.text ?? '']);
  return section('Why', shortTable(rows, limitOf(verbose, REASONS_SHOWN)));
}

/** A row for each route, under what a stranger reaches of its outcomes. A route may be under several headings. */
export function renderExposure(graph: OutcomeGraph, verbose: boolean): string[] {
  const outcomes = new Map(graph.final_outcomes.map((outcome) => [outcome.id, outcome]));
  const pathways = groupBy(graph.pathways, ({ entry_point }) => entry_point);
  const isNarrowed = selectsOutcomes(graph);
  const rows = graph.entry_points.flatMap((entry) => {
    // Every route responds, if only to refuse.
    const reached = (pathways.get(entry.id) ?? [])
      .map(({ stranger = 'unsure', final_outcome }) => ({
        stranger,
        outcome: outcomes.get(final_outcome) as FinalOutcome,
      }))
      .filter(({ outcome }) => isNarrowed || outcome.category !== 'http_response');
    const row = (reach: StrangerReach, text: string): Row => ({ entry, reach, text });
    if (reached.length === 0 && !isNarrowed) {
      return row(entry.authentication === 'unknown' ? 'unsure' : 'yes', style.dim('only a response'));
    }
    return Array.from(
      groupBy(reached, ({ stranger }) => stranger),
      ([reach, group]) =>
        row(
          reach,
          labelsOf(
            group.map(({ outcome }) => outcome),
            verbose,
          ),
        ),
    );
  });
  const sections = Object.entries(HEADINGS).flatMap(([reach, heading]) => {
    const cells = rows
      .filter((row) => row.reach === reach)
      .map(({ entry, text }) => [entry.label, entry.authentication, place(entry.file, entry.line), text]);
    const lines = shortTable(cells, reach === 'no' ? limitOf(verbose, GUARDED_SHOWN) : limitOf(verbose));
    return section(`${heading} (${counted(cells.length, 'route')})`, lines);
  });
  const unknown = distinct(rows.map(({ entry }) => entry)).filter((it) => it.authentication === 'unknown');
  const none = graph.filter?.stranger
    ? 'No route lets a stranger reach such an outcome.'
    : 'No such route has such an outcome.';
  return sections.length === 0 ? [none] : [...sections.slice(1), ...reasonSection(unknown, verbose)];
}

interface Row {
  entry: TracedEntryPoint;
  reach: StrangerReach;
  text: string;
}

export function selectsOutcomes({ filter }: OutcomeGraph): boolean {
  return filter?.target !== undefined || OUTCOME_ORDER.some((category) => category === filter?.category);
}

function labelsOf(outcomes: FinalOutcome[], verbose: boolean): string {
  const rank = ({ category }: FinalOutcome): number => OUTCOME_ORDER.indexOf(category);
  const labels = outcomes.sort((a, b) => rank(a) - rank(b)).map(({ label }) => label);
  return someOf(distinct(labels), limitOf(verbose, OUTCOMES_NAMED));
}

function placed({ file, line, text }: Evidence): string {
  return `${place(file, line)}  ${text}`;
}
