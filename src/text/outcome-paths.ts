// Pathways as text, from an entry point or towards a target.
import type { FinalOutcome, PathwayMark, PathwayStep, TracedEntryPoint } from '../index.ts';
import { distinct, groupBy } from '../model/collections.ts';
import { isMigrationFile } from '../model/migrations.ts';
import { tableKey } from '../model/table-names.ts';
import { counted, grouped, someOf } from '../model/plain-text.ts';
import type { CompactOutcomeGraph, CompactPathway } from '../model/trail.ts';
import { evidenceRows } from './access.ts';
import { place, section, shortTable, table } from './layout.ts';
import { fairShare, HOW_TO_SEE_ALL, limitOf, shortList } from './limits.ts';
import { oneLine, style, visibleLength } from './terminal.ts';
import { OUTCOME_HEADINGS, OUTCOME_ORDER } from '../model/outcome-terms.ts';

/** About how many outcomes fit on one screen. */
const OUTCOMES_SHOWN = 15;
const WIDEST_ROW = 120;
const ENTRIES_IN_FULL = 4;
const ENTRIES_SHOWN = 12;
const NAMES_SHOWN = 8;
const OTHERS_NAMED = 5;
const STEPS_SHOWN = 6;
/** The most events and routes that a shortened path names. */
const EVENTS_SHOWN = 6;
const TARGETS_SHOWN = 25;

const MARK_NOTES: Record<PathwayMark, string> = {
  wide: 'one of many targets',
  guess: 'guess',
  middleware: 'in middleware',
  user_link: 'your link',
  long: 'long',
};

interface Route {
  entry: TracedEntryPoint;
  outcome: FinalOutcome;
  pathway: CompactPathway;
}

export function renderEntries(graph: CompactOutcomeGraph, verbose: boolean): string[] {
  const entries = graph.entry_points;
  if (entries.length === 0) return ['No entry point matches all of these filters.'];
  if (entries.length > ENTRIES_IN_FULL && !verbose) {
    return [...renderEntryList(graph, verbose), '', style.dim('Give --entry one of the ids for its pathways.')];
  }
  const routes = groupBy(routesOf(graph), ({ entry }) => entry);
  return entries.flatMap((entry) => ['', ...renderEntry(entry, routes.get(entry) ?? [], verbose)]).slice(1);
}

/** One row for each entry point. */
export function renderEntryList(graph: CompactOutcomeGraph, verbose: boolean): string[] {
  if (graph.entry_points.length === 0) return ['Nothing of this category was found.'];
  const routes = groupBy(routesOf(graph), ({ entry }) => entry);
  const rowOf = (entry: TracedEntryPoint): string[] => {
    const outcomes = (routes.get(entry) ?? []).sort(compareRoutes).map(({ outcome }) => outcome);
    const parts = OUTCOME_ORDER.flatMap((category) => {
      const targets = outcomes.filter((outcome) => outcome.category === category).map((it) => it.table_or_target);
      if (targets.length === 0) return [];
      const named = category === 'http_response' ? [] : targets.filter((it) => it && it !== 'process');
      const names = category === 'data_mutation' ? oneSpellingEach(named) : distinct(named);
      return `${OUTCOME_HEADINGS[category].toLowerCase().split(',')[0]} ${someOf(names, limitOf(verbose, 3))}`.trim();
    });
    return [
      style.dim(entry.id),
      entry.label,
      entry.evidence ? entry.authentication : '',
      place(entry.file, entry.line),
      parts.join('; ') || style.caution('no outcome'),
    ];
  };
  return shortList(graph.entry_points, limitOf(verbose), (shown) => table(shown.map(rowOf)), '');
}

/** Each outcome, and under it the entry points that lead there. */
export function renderTargets(graph: CompactOutcomeGraph, verbose: boolean): string[] {
  const routes = groupBy(routesOf(graph), ({ outcome }) => outcome);
  const migrations = migrationsOf(graph, routes);
  const rank = (outcome: FinalOutcome): number =>
    OUTCOME_ORDER.indexOf(outcome.category) + (routes.has(outcome) ? 0 : OUTCOME_ORDER.length);
  const outcomes = graph.final_outcomes.filter((outcome) => !migrations.has(outcome)).sort((a, b) => rank(a) - rank(b));
  const limit = limitOf(
    verbose,
    Math.min(ENTRIES_SHOWN, Math.max(3, Math.floor((2 * OUTCOMES_SHOWN) / outcomes.length))),
  );
  const rowOf = ({ entry, pathway }: Route): string[] => [entry.label, pathText(pathway, verbose, true)];
  const blockOf = (outcome: FinalOutcome): string[] => {
    const best = distinct((routes.get(outcome) ?? []).sort(compareRoutes), ({ entry }) => entry);
    const lines =
      best.length > 0
        ? shortList(best, limit, (shown) => table(shown.map(rowOf), '  '))
        : [style.caution('  No entry point reaches it.')];
    return [
      '',
      `${style.bold(oneLine(outcome.label))}  ${place(outcome.file, outcome.line)}  ${style.dim(outcome.category)}`,
      ...lines,
    ];
  };
  const blocks = shortList(outcomes, limitOf(verbose, TARGETS_SHOWN), (shown) => shown.flatMap(blockOf), '');
  const migrationRows = Array.from(migrations, ({ label, file, line }) => [label, place(file, line)]);
  const changes = [
    ...blocks,
    ...section('In migrations and seeds', shortTable(migrationRows, limitOf(verbose, OTHERS_NAMED))),
  ];
  return [...(changes.length > 0 ? changes.slice(1) : ['No outcome matches.']), ...readerSection(graph, verbose)];
}

/** The outcomes that have no entry point, and need none. */
function migrationsOf(graph: CompactOutcomeGraph, routes: Map<FinalOutcome, Route[]>): Set<FinalOutcome> {
  const open = new Set(graph.validation.unreachable_outcomes.map(({ id }) => id));
  return new Set(graph.final_outcomes.filter((it) => !routes.has(it) && !open.has(it.id) && isMigrationFile(it.file)));
}

export function readerSection(graph: CompactOutcomeGraph, verbose: boolean): string[] {
  const tables = graph.target_tables ?? [];
  const readers = graph.entry_points.filter((entry) => entry.tables_read.some((name) => tables.includes(name)));
  const rows = readers.map((entry) => [entry.label, place(entry.file, entry.line)]);
  return section(
    `Read by ${counted(readers.length, 'entry point')}`,
    shortTable(rows, limitOf(verbose, ENTRIES_SHOWN)),
  );
}

function renderEntry(entry: TracedEntryPoint, routes: Route[], verbose: boolean): string[] {
  const names = limitOf(verbose, NAMES_SHOWN);
  const hasAuthentication = entry.evidence !== undefined || entry.authentication !== 'unknown';
  const about = [
    ['Handler', entry.symbol === 'default' ? 'the default export' : entry.symbol],
    ['Trigger', entry.category === 'http_route' ? '' : `${entry.trigger} (${entry.category})`],
    ['Middleware', middlewareText(entry.middleware, names)],
    ['Authentication', hasAuthentication ? entry.authentication : ''],
    ...evidenceRows(entry, verbose),
    ['Reads', someOf(oneSpellingEach(entry.tables_read), names)],
  ];
  const unresolved = entry.unresolved_calls
    .slice(0, limitOf(verbose, 2))
    .map((call) => `${call.callee} (${call.file}:${call.line})`);
  const unlisted = entry.unresolved_call_count - unresolved.length;
  const unknown = [
    ['Unmodelled packages', someOf(entry.unmodelled_packages, names)],
    ['Unresolved calls', unresolved.join(', ') + (unlisted > 0 ? ` and ${grouped(unlisted)} more` : '')],
  ];
  const filled = (rows: string[][]): string[] =>
    table(
      rows.filter(([, value]) => value),
      '  ',
    );
  return [
    `${style.bold(oneLine(entry.label))}  ${place(entry.file, entry.line)}`,
    ...filled(about),
    ...(routes.length > 0 ? outcomeSections(routes, verbose) : ['', style.caution('It reaches no outcome.')]),
    ...section('It may do more, through', filled(unknown)),
  ];
}

/** A query builder's `pageAccess` and raw SQL's `page_access` are one table. */
function oneSpellingEach(tables: string[]): string[] {
  return [...new Map(tables.map((name) => [tableKey(name), name])).values()];
}

/** The last ones are the route's own, and the first are common to all routes. */
function middlewareText(names: string[], limit: number): string {
  return (names.length > limit ? [`(${names.length - limit} more)`, ...names.slice(-limit)] : names).join(' > ');
}

/** Calls with one label share a row, which shows the best of their pathways. `verbose` shows every pathway. */
function outcomeSections(routes: Route[], verbose: boolean): string[] {
  const byCategory = groupBy(routes.sort(compareRoutes).sort(exposedFirst), ({ outcome }) => outcome.category);
  const rowOf = (route: Route): unknown => (verbose ? route : `${route.outcome.label} ${strangerNote(route).join()}`);
  const sections = OUTCOME_ORDER.map((category) => ({
    category,
    groups: [...groupBy(byCategory.get(category) ?? [], rowOf).values()],
  }));
  const limit = fairShare(
    sections.map(({ groups }) => groups.length),
    limitOf(verbose, OUTCOMES_SHOWN),
  );
  return sections.flatMap(({ category, groups }) => {
    const rows = groups.slice(0, limit).flatMap((group) => {
      const others = new Set(group.map(({ outcome }) => outcome)).size - 1;
      return group.slice(0, 1).map((route) => {
        const { outcome, pathway } = route;
        const where = place(outcome.file, outcome.line) + (others > 0 ? style.dim(` +${others}`) : '');
        return [outcome.label, where, pathText(pathway, verbose, false, strangerNote(route))];
      });
    });
    const rest = groups.slice(limit).flatMap((group) => group[0]?.outcome.label ?? []);
    const more =
      rest.length > 0 ? [style.dim(oneLine(`  also ${someOf(distinct(rest), OTHERS_NAMED)}${HOW_TO_SEE_ALL}`))] : [];
    return section(OUTCOME_HEADINGS[category], [...pathRows(rows), ...more]);
  });
}

/** Only where the verdict does not say it already. A doubtful path has its own mark. */
function strangerNote({ entry: { authentication }, pathway: { stranger } }: Route): string[] {
  const isImplied = authentication === 'required' ? stranger === 'no' : authentication === 'none' && stranger !== 'no';
  return stranger === undefined || isImplied ? [] : [`stranger: ${stranger}`];
}

/** What gets past a check must not be among the rows that are left out. A refusal is no news. */
function exposedFirst(a: Route, b: Route): number {
  const isExposed = ({ outcome, pathway }: Route): boolean =>
    pathway.stranger === 'yes' && outcome.category !== 'http_response';
  return Number(isExposed(b)) - Number(isExposed(a));
}

/** The last cell of each row is a path. If the table would be too wide, each goes on a line of its own. */
function pathRows(rows: string[][]): string[] {
  const lines = table(rows, '  ');
  if (lines.every((line) => visibleLength(line) <= WIDEST_ROW)) return lines;
  const heads = table(
    rows.map((row) => row.slice(0, -1)),
    '  ',
  );
  return heads.flatMap((head, at) => [head, `    ${oneLine(rows[at]?.at(-1) ?? '')}`]);
}

/** `a > b > [event] > c`. A long one loses its middle, except for the first events and routes. */
function pathText(
  { steps, marks }: CompactPathway,
  verbose: boolean,
  namesHandler: boolean,
  more: string[] = [],
): string {
  const nameOf = ({ type, event, authentication, ...step }: PathwayStep): string[] => {
    const symbol = step.symbol.replace(/^default(?=$|\.)/, () => nameOfFile(step.file));
    if (type === 'request') return [symbol, `[${event}, auth ${authentication}]`];
    return type === 'fan_out' ? [symbol, `[${event}]`] : [symbol];
  };
  const [first, ...rest] = steps.flatMap(nameOf).filter((name, at, all) => name !== all[at - 1]);
  const names = (namesHandler && !marks.includes('middleware')) || rest.length === 0 ? [first ?? '', ...rest] : rest;
  const events = new Set(names.flatMap((name, at) => (name.startsWith('[') ? at : [])).slice(0, EVENTS_SHOWN));
  const isKept = (at: number): boolean =>
    verbose || names.length <= STEPS_SHOWN || at === 0 || at >= names.length - 2 || events.has(at);
  const shown = withoutOwners(names)
    .map((name, at) => (isKept(at) ? name : '…'))
    .filter((name, at, all) => name !== all[at - 1]);
  const notes = [...marks.map((mark) => MARK_NOTES[mark]), ...more];
  return shown.join(' > ') + (notes.length > 0 ? style.caution(`  (${notes.join(', ')})`) : '');
}

/** A function written inside one that is earlier on the path needs only its own name. */
function withoutOwners(names: string[]): string[] {
  const positions = new Map<string, number>();
  return names.map((name, at) => {
    const owners = Array.from(name.matchAll(/\./g), ({ index }) => positions.get(name.slice(0, index)) ?? -1);
    const owner = names[Math.max(-1, ...owners)];
    positions.set(name, at);
    return owner === undefined ? name : name.slice(owner.length + 1);
  });
}

/** A default export has no name but its file's. `index.post.ts` needs its folder too. */
function nameOfFile(file: string): string {
  return /(?:[^/]+\/(?=index\.))?[^/]+(?=\.\w+$)/.exec(file)?.[0] ?? file;
}

function routesOf(graph: CompactOutcomeGraph): Route[] {
  const entries = new Map(graph.entry_points.map((entry) => [entry.id, entry]));
  const outcomes = new Map(graph.final_outcomes.map((outcome) => [outcome.id, outcome]));
  return graph.pathways.flatMap((pathway) => {
    const [entry, outcome] = [entries.get(pathway.entry_point), outcomes.get(pathway.final_outcome)];
    return entry && outcome ? { entry, outcome, pathway } : [];
  });
}

/** What the handler surely does by itself comes first. */
function compareRoutes({ pathway: a }: Route, { pathway: b }: Route): number {
  const doubt = ({ marks }: CompactPathway): number =>
    2 * Number(marks.includes('wide') || marks.includes('guess')) + Number(marks.includes('middleware'));
  return doubt(a) - doubt(b) || a.fanOutCount - b.fanOutCount || a.stepCount - b.stepCount;
}
