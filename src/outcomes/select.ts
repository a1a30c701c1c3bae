import { normalisePath } from '../graph/lookup.ts';
import { cellsOf, matchReference, matchRow, unwrap } from '../graph/printed.ts';
import { nearest } from '../graph/suggest.ts';
import { ENTRY_CATEGORIES, OUTCOME_CATEGORIES } from '../model/behaviour.ts';
import { ChainMapError } from '../model/errors.ts';
import type { FinalOutcome, OutcomeFilter } from '../model/outcome-graph.ts';
import { isSameName, usesOfTable } from '../model/table-names.ts';
import type { StoredSymbol } from '../store/rows.ts';
import { type Catalogue, type CataloguedEntry, isRoute } from './catalogue.ts';

const SUGGESTIONS = 5;
const METHOD_AND_PATH = /^(?:([A-Za-z]+)\s+)?(\/\S*)$/;

export interface Selection {
  entries: CataloguedEntry[];
  /** Absent if the filter does not narrow them. */
  outcomes?: FinalOutcome[];
  /** The tables that the target names, among those that are read. */
  tables: string[];
}

export function select(catalogue: Catalogue, filter: OutcomeFilter): Selection {
  const { entry, target, category, auth, stranger } = filter;
  let entries = entry === undefined ? catalogue.entries : entriesMeant(catalogue, entry);
  let outcomes: FinalOutcome[] | undefined;
  let tables: string[] = [];
  if (target !== undefined) {
    ({ outcomes, tables } = targetsMeant(catalogue, target));
  }
  if (category !== undefined && isEntryCategory(category)) {
    entries = entries.filter(({ point }) => point.category === category);
  } else if (category !== undefined) {
    outcomes = (outcomes ?? [...catalogue.outcomes.values()]).filter((outcome) => outcome.category === category);
    tables = [];
  }
  if (auth !== undefined || stranger) {
    const verdicts = auth && [auth].flat();
    entries = entries.filter(({ point, access }) => access && (verdicts?.includes(point.authentication) ?? true));
  }
  // Whether a stranger reaches a read is not worked out.
  return { entries, outcomes, tables: stranger ? [] : tables };
}

export function requireCategory(category: string): void {
  const known: string[] = [...ENTRY_CATEGORIES, ...OUTCOME_CATEGORIES];
  if (known.includes(category)) return;
  const near = nearest(category, known, String);
  throw notFound(`There is no category "${category}".`, near, known);
}

/** As `matchEntries`, but no match is an error that suggests near ones. */
export function findEntries({ entries }: Pick<Catalogue, 'entries'>, label: string): CataloguedEntry[] {
  const found = matchPrintedEntries(entries, label);
  if (found.length > 0) return found;
  const problem =
    entries.length > 0 ? `No entry point matches "${label}".` : 'The project has no entry point that a rule knows.';
  throw notFound(problem, nearEntries(entries, unwrap(label)));
}

export function nearEntries(entries: CataloguedEntry[], label: string): string[] {
  const labels = [...new Set(entries.map(({ point }) => point.label))];
  const path = METHOD_AND_PATH.exec(label)?.[2] ?? label;
  const near = [
    ...nearest(label, labels, String),
    ...nearest(path, labels, (known) => METHOD_AND_PATH.exec(known)?.[2] ?? known),
  ];
  return [...new Set(near)].slice(0, SUGGESTIONS);
}

/** As `matchEntries`, and also in backticks, or as the start of a row. */
export function matchPrintedEntries(entries: CataloguedEntry[], text: string): CataloguedEntry[] {
  const [first = '', second = ''] = cellsOf(text);
  const start = /^EP-\d+$/.test(first) ? [first] : /^[A-Z]+$/.test(first) ? [`${first} ${second}`] : [];
  const readings = [...new Set([text, unwrap(text), ...start])];
  return readings.map((reading) => matchEntries(entries, reading)).find((found) => found.length > 0) ?? [];
}

/** By id, key or label. */
export function matchOutcomes({ outcomes }: Catalogue, text: string): FinalOutcome[] {
  const [bare, first] = [unwrap(text), cellsOf(text)[0]];
  return [...outcomes.values()].filter(({ id, key, label }) => id === first || key === bare || label === bare);
}

/** A place or a symbol means the entry points that are registered there, or handled by it or within it. */
function entriesMeant(catalogue: Catalogue, text: string): CataloguedEntry[] {
  const { entries, store } = catalogue;
  const labelled = matchPrintedEntries(entries, text);
  if (labelled.length > 0) return labelled;
  const placed = entries.filter(({ point }) => isAt(point, text));
  if (placed.length > 0) return placed;
  const symbols = symbolsMeant(catalogue, text);
  const handled = entries.filter(({ point }) => {
    const handler = symbols.length > 0 && store.graph.symbol(point.index_symbol_id);
    return (
      handler &&
      symbols.some((symbol) => holds(symbol, handler) || (handler.kind !== 'module' && holds(handler, symbol)))
    );
  });
  return handled.length > 0 ? handled : findEntries(catalogue, text);
}

/** A table or another target; else an outcome; else a place or a symbol, for the outcomes in its code. */
function targetsMeant(catalogue: Catalogue, text: string): { outcomes: FinalOutcome[]; tables: string[] } {
  const all = [...catalogue.outcomes.values()];
  const read = new Set([...catalogue.readsAt.values()].flat());
  const known = [...new Set([...all.map((outcome) => outcome.table_or_target), ...read])].filter(Boolean).sort();
  const names = [text, unwrap(text)].flatMap((name) => {
    const others = known.filter((target) => !catalogue.tables.has(target) && isSameName(target, name));
    return [...others, ...usesOfTable([...catalogue.tables.values()], name).map(({ target }) => target)];
  });
  if (names.length > 0) {
    const outcomes = all.filter((outcome) => names.includes(outcome.table_or_target));
    return { outcomes, tables: known.filter((name) => names.includes(name) && read.has(name)) };
  }
  const inside = symbolsMeant(catalogue, text).flatMap(({ file, startLine, endLine }) =>
    all.filter((outcome) => outcome.file === file && startLine <= outcome.line && outcome.line <= endLine),
  );
  const readings = [matchOutcomes(catalogue, text), all.filter((outcome) => isAt(outcome, text)), [...new Set(inside)]];
  const outcomes = readings.find((found) => found.length > 0);
  if (outcomes) return { outcomes, tables: [] };
  throw notFound(`Nothing reads or affects "${text}".`, nearest(unwrap(text), known, String), known);
}

function symbolsMeant({ store: { graph } }: Catalogue, text: string): StoredSymbol[] {
  const referred = matchReference(graph, text);
  return referred.length > 0 ? referred : matchRow(graph, text);
}

function isAt({ file, line }: { file: string; line: number }, text: string): boolean {
  return `/${file}:${line}`.endsWith(`/${normalisePath(unwrap(text))}`);
}

function holds(outer: StoredSymbol, inner: StoredSymbol): boolean {
  return outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;
}

/**
 * By id, key or label. Failing that, routes match whatever their parameters are called, with any method if none is
 * given, and by a path that a client would call. Last comes the name or id of the handler.
 */
export function matchEntries(entries: CataloguedEntry[], label: string): CataloguedEntry[] {
  const [, method, path] = METHOD_AND_PATH.exec(label) ?? [];
  const routes = (fits: (pattern: string[], wanted: string[]) => boolean): CataloguedEntry[] =>
    entries.filter(({ point }) => {
      const [, ownMethod, ownPath] = (isRoute(point) && METHOD_AND_PATH.exec(point.label)) || [];
      const takesMethod = method === undefined || ownMethod === 'ALL' || ownMethod === method.toUpperCase();
      return path !== undefined && ownPath !== undefined && takesMethod && fits(segments(ownPath), segments(path));
    });
  const attempts = [
    () => entries.filter(({ point }) => [point.id, point.key, point.label].includes(label)),
    () => entries.filter(({ point }) => point.label.toLowerCase() === label.toLowerCase()),
    () => routes((pattern, wanted) => pattern.join('/') === wanted.join('/')),
    () =>
      routes(
        (pattern, wanted) =>
          pattern.length === wanted.length && pattern.every((part, at) => part === ':' || part === wanted[at]),
      ),
    () => entries.filter(({ point }) => point.symbol === label || point.index_symbol_id === label),
  ];
  for (const attempt of attempts) {
    const found = attempt();
    if (found.length > 0) return found;
  }
  return [];
}

function segments(path: string): string[] {
  const parts = path.replace(/\?.*/, '').split('/').filter(Boolean);
  return parts.map((part) => (/^(?::\w+|\{\w+\})$/.test(part) ? ':' : part));
}

function isEntryCategory(category: string): boolean {
  return ENTRY_CATEGORIES.some((known) => known === category);
}

/** With nothing near, a short list of all that there is helps as much. */
function notFound(problem: string, near: string[], known: string[] = []): ChainMapError {
  const all = known.length > 0 && known.length <= 30 ? ` Use one of: ${known.join(', ')}.` : '';
  return new ChainMapError(
    'invalid_argument',
    problem + (near.length > 0 ? ` Did you mean:\n  ${near.join('\n  ')}` : all),
  );
}
