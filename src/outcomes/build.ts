import { comparePlaces } from '../graph/answers.ts';
import { compareText } from '../model/collections.ts';
import { ChainMapError } from '../model/errors.ts';
import type {
  OutcomeFilter,
  OutcomeGraph,
  OutcomeStatistics,
  TracedEntryPoint,
  TraceReport,
  UserKnowledge,
  Validation,
} from '../model/outcome-graph.ts';
import { type OutOfSight, placedReason } from '../model/sight.ts';
import type { CompactOutcomeGraph } from '../model/trail.ts';
import type { Store } from '../store/store.ts';
import type { Usage } from '../usage/index.ts';
import { distinctReasons } from '../usage/triggers.ts';
import { unmodelledPackages, unresolvedCalls } from './blind-spots.ts';
import { allCallers, countCallers } from './callers.ts';
import { Catalogue, type CataloguedEntry } from './catalogue.ts';
import { rememberTrace } from './changes.ts';
import { Explained, groupFindings } from './finding-groups.ts';
import { classify, coverageOf, isOwnFunction } from './infrastructure.ts';
import { findOrigins, type Origins } from './origins.ts';
import { dropRepeatedSourceMaps, PathwayList } from './pathways.ts';
import { entriesLeadingTo } from './reach.ts';
import { assignRoles } from './roles.ts';
import { type Node, RunGraph, type Runnable } from './run-graph.ts';
import { select, type Selection } from './select.ts';
import { shortenRequests } from './shorten.ts';
import { onlyExposed, Strangers } from './strangers.ts';
import { type EntryTrace, Tracer } from './tracer.ts';
import { unseenCode, unseenTriggers } from './unseen.ts';
import {
  graphGaps,
  incompleteFanOuts,
  longPathways,
  orphanEntries,
  unreachableOutcomes,
  unroutedRequests,
} from './validation.ts';

export interface OutcomeRequest {
  repo: string;
  product: string;
  usage: Usage;
  knowledge?: UserKnowledge;
  filter?: OutcomeFilter;
}

export interface BuiltOutcomes {
  graph: CompactOutcomeGraph;
  /** Keeps a trace of the whole project for the next, and compares it with the last. It ends the caller's snapshot. */
  remember?: () => TraceReport;
}

export function buildOutcomeGraph(
  store: Store,
  { repo, product, usage, knowledge, filter }: OutcomeRequest,
): BuiltOutcomes {
  const catalogue = new Catalogue(store, knowledge);
  const selection = selectOrExplain(catalogue, filter ?? {}, usage);
  const graph = new RunGraph(catalogue);
  // Once some entry points are left out, what the others do not reach says nothing, and need not be read.
  const hasEveryEntry = selection.entries === catalogue.entries;
  const callers = hasEveryEntry ? allCallers(graph) : undefined;
  const candidates = entriesToTrace(graph, selection);
  const wanted = selection.outcomes && new Set(selection.outcomes.map(({ key }) => key));
  const tracer = new Tracer(graph, candidates);
  const strangers = new Strangers(graph);
  const traced = candidates.map((entry) => strangers.marked(tracer.trace(entry, (key) => wanted?.has(key) ?? true)));
  const traces = filter?.stranger ? onlyExposed(traced, catalogue, wanted !== undefined) : traced;
  const entries = traces.map(({ entry }) => entry);
  const hasEveryPath = !wanted && !filter?.stranger;

  const roles = assignRoles(graph, entries);
  const list = new PathwayList(catalogue, roles);
  const listed = filter ? traces : shortenRequests(traces, catalogue);
  for (const trace of listed) list.add(trace);
  const { pathways } = list;
  const reached = [...roles.reached].sort((a, b) => comparePlaces(a, b) || compareText(a.id, b.id));
  const functions = (filter ? reached : graph.loadAll()).filter(isOwnFunction);
  const callerCount = (runnable: Runnable): number => callers?.(runnable).length ?? countCallers(graph, runnable);
  const infrastructure = classify(usage, functions, { roles, callerCount, pathways });
  dropRepeatedSourceMaps(pathways);

  const asked = selection.outcomes ?? [...catalogue.outcomes.values()];
  const exposed = filter?.stranger ? new Set(pathways.map(({ final_outcome }) => final_outcome)) : undefined;
  const outcomes = hasEveryEntry ? asked : asked.filter((it) => exposed?.has(it.id) ?? roles.outcomes.has(it));
  let origins: Origins = { symbols: new Map(), outcomes: new Map() };
  if (callers && (!filter || outcomes.some((outcome) => !roles.outcomes.has(outcome)))) {
    const everyRole = filter ? assignRoles(graph, catalogue.entries) : roles;
    origins = findOrigins(graph, everyRole, callers, usage);
  }
  const evidence = { graph, roles, usage, callerCount, origins, explained: new Explained() };
  const unreachable = unreachableOutcomes(evidence, outcomes);
  const findings = {
    orphan_entry_points: hasEveryPath ? orphanEntries(evidence, traces) : [],
    unreachable_outcomes: unreachable,
    graph_gaps: filter ? [] : graphGaps(evidence, functions, unreachable),
    incomplete_fan_outs: hasEveryPath ? incompleteFanOuts(evidence) : [],
    long_pathways: longPathways(evidence, pathways),
    unrouted_requests: filter ? [] : unroutedRequests(evidence),
  };
  const groups = groupFindings(Object.values(findings).flat());
  const validation: Validation = {
    entry_points_total: entries.length,
    final_outcomes_total: outcomes.length,
    pathways_total: pathways.length,
    infrastructure_symbols: infrastructure.length,
    ...findings,
    groups,
    explained: evidence.explained.groups(),
    unanswered_findings: groups.reduce((sum, { unanswered }) => sum + unanswered, 0),
    coverage: coverageOf(functions, roles, infrastructure),
  };
  const body = {
    generated_at: new Date().toISOString(),
    repo,
    product,
    ...(filter && { filter }),
    ...(filter?.target !== undefined && { target_tables: selection.tables }),
    ...(filter && unknownLeftOut(graph, filter)),
    entry_points: listed.map(toEntryPoint),
    final_outcomes: outcomes,
    pathways,
    fan_out_points: list.fanOutPoints(hasEveryPath),
    infrastructure,
    unmodelled_packages: unmodelledPackages(reached, traces),
    unresolved_calls: unresolvedCalls(reached),
    out_of_sight: filter?.entry === undefined ? outOfSight(graph, usage, !filter || entries.length === 0) : [],
    validation,
  };
  const remember = filter ? undefined : (): TraceReport => rememberTrace(store, tracer, traces);
  return { graph: { ...body, statistics: statisticsOf(body) }, remember };
}

/** What is not found may be out of sight. */
function selectOrExplain(catalogue: Catalogue, filter: OutcomeFilter, usage: Usage): Selection {
  try {
    return select(catalogue, filter);
  } catch (error) {
    const [hidden] = error instanceof ChainMapError ? outOfSight(new RunGraph(catalogue), usage, true) : [];
    if (!hidden || !(error instanceof ChainMapError)) throw error;
    throw new ChainMapError(
      error.code,
      `${error.message}\nOut of sight: ${placedReason(hidden)}. ${hidden.fix ?? ''}`.trim(),
    );
  }
}

/** Telling which code no entry point runs takes the whole graph, which is worth reading for a whole or an empty answer. */
function outOfSight(graph: RunGraph, usage: Usage, readsAll: boolean): OutOfSight[] {
  const handedOver = readsAll ? unseenTriggers(unseenCode(graph, usage.triggers)) : [];
  return distinctReasons([...usage.blindSpots(), ...handedOver]);
}

function entriesToTrace(graph: RunGraph, { entries, outcomes, tables }: Selection): CataloguedEntry[] {
  if (!outcomes) return entries;
  const wanted = new Set(outcomes);
  const isGoal = (node: Node): boolean =>
    node.outcomes.some((outcome) => wanted.has(outcome)) || node.reads.some((table) => tables.includes(table));
  return entriesLeadingTo(graph, entries, isGoal);
}

/** They may be as open as any that was asked for. */
function unknownLeftOut(graph: RunGraph, filter: OutcomeFilter): Pick<OutcomeGraph, 'unknown_routes_left_out'> {
  if (filter.auth === undefined || [filter.auth].flat().includes('unknown')) return {};
  const selection = select(graph.catalogue, { ...filter, auth: 'unknown' });
  return { unknown_routes_left_out: entriesToTrace(graph, selection).length };
}

function toEntryPoint({ entry, surroundings, mergesBranches, shortensRequests }: EntryTrace): TracedEntryPoint {
  return {
    ...entry.point,
    ...(entry.access && { evidence: entry.access.evidence }),
    tables_read: surroundings.reads,
    unmodelled_packages: surroundings.packages,
    unresolved_calls: surroundings.unresolved,
    unresolved_call_count: surroundings.unresolvedCount,
    branches_merged: mergesBranches,
    ...(shortensRequests && { requests_shortened: true }),
  };
}

function statisticsOf(graph: Omit<CompactOutcomeGraph, 'statistics'>): OutcomeStatistics {
  const lengths = graph.pathways.map(({ stepCount }) => stepCount);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return {
    entry_points: graph.entry_points.length,
    final_outcomes: graph.final_outcomes.length,
    pathways: lengths.length,
    fan_out_points: graph.fan_out_points.length,
    avg_pathway_length: lengths.length === 0 ? 0 : Math.round((total / lengths.length) * 10) / 10,
    max_pathway_length: lengths.reduce((longest, length) => Math.max(longest, length), 0),
    infrastructure_symbols: graph.infrastructure.length,
    dead_code_symbols: graph.infrastructure.filter(({ classification }) => classification === 'dead_code').length,
    index_coverage_pct: graph.validation.coverage.index_coverage_pct,
  };
}
