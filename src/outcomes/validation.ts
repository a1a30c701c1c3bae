// The six rules. A finding's key names its rule and its subject.
import { distinct } from '../model/collections.ts';
import type {
  EntryPoint,
  FinalOutcome,
  Finding,
  GraphGap,
  IncompleteFanOut,
  LongPathway,
  OpenQuestion,
  Pathway,
  Place,
  UnroutedRequest,
} from '../model/outcome-graph.ts';
import { counted } from '../model/plain-text.ts';
import { fileOfId, nameOfId, type SymbolId } from '../model/symbols.ts';
import type { Usage } from '../usage/index.ts';
import { keyMaker } from './names.ts';
import type { Origin } from './origins.ts';
import { MAX_STEPS } from './pathways.ts';
import type { Roles } from './roles.ts';
import { followsRender, type RunGraph, type Runnable } from './run-graph.ts';
import { type EntryTrace, rootsOf } from './tracer.ts';
import { suspectRequests, unroutedKey } from './unrouted.ts';

export interface Evidence {
  graph: RunGraph;
  roles: Roles;
  callerCount: (runnable: Runnable) => number;
  origins: Map<Runnable, Origin>;
}

/** Every entry point reaches an outcome. */
export function orphanEntries(evidence: Evidence, traces: EntryTrace[]): OpenQuestion[] {
  const orphans = traces.filter(({ entry, paths }) => paths.length === 0 && entry.needsOutcome);
  return orphans.map(({ entry: { point }, surroundings: { reads, packages, unresolvedCount } }) => {
    const observation = [
      `${point.label} reaches no outcome.`,
      reads.length > 0 ? `It reads ${reads.join(', ')}.` : '',
      packages.length > 0 ? `It calls packages that have no rules: ${packages.join(', ')}.` : '',
      unresolvedCount > 0 ? `${unresolvedCount} of the calls that it reaches could not be resolved.` : '',
    ];
    return {
      id: point.id,
      label: point.label,
      ...finding(evidence, `orphan:${point.key}`, point, observation.filter(Boolean).join(' ')),
      question: 'Is it dead code, does its effect lie outside the project, or is a link missing?',
    };
  });
}

/** Every outcome has an entry point, or is a migration's. A cascade is asked about with the write that causes it. */
export function unreachableOutcomes(evidence: Evidence, outcomes: FinalOutcome[]): OpenQuestion[] {
  const { graph, roles, origins } = evidence;
  return outcomes
    .filter((outcome) => !roles.outcomes.has(outcome) && !outcome.cascade_from)
    .flatMap((outcome) => {
      const runnable = graph.runnable(outcome.index_symbol_id);
      const origin = runnable && origins.get(runnable);
      if (origin?.isMigration) return [];
      const cause = origin?.cause ?? 'Its function does this only for callers that none reaches.';
      const observation = `No entry point reaches ${outcome.label} in ${outcome.symbol}. ${cause}`;
      return {
        id: outcome.id,
        label: outcome.label,
        ...finding(evidence, `unreachable:${outcome.key}`, outcome, observation),
        question: 'Is it dead code, does something outside the project trigger it, or is a link missing?',
      };
    });
}

/** Every function that has callers is on a route from an entry point to an outcome, or is a helper of one. */
export function graphGaps(evidence: Evidence, functions: Runnable[]): GraphGap[] {
  const { answered } = evidence.graph.catalogue.knowledge;
  const explained = answered.size > 0 ? reachedOnlyByAnsweredOrphans(evidence) : new Set<SymbolId>();
  return functions.flatMap((runnable) => {
    const origin = evidence.origins.get(runnable);
    const count = evidence.callerCount(runnable);
    if (!origin || origin.isMigration || count === 0) return [];
    const { id, file, line } = runnable;
    const observation = `${nameOfId(id)} has ${counted(count, 'caller')}, but is on no pathway and helps none.`;
    const gap = finding(evidence, `gap:${id}`, { index_symbol_id: id, file, line }, observation);
    // The interview asks once about all the gaps of one origin.
    gap.answered ||= answered.has(`gap:${origin.symbol}`) || explained.has(origin.symbol);
    return { ...gap, caller_count: count, likely_cause: origin.cause, origin: origin.symbol };
  });
}

/** The answer about an entry point also explains the code that only it runs. */
function reachedOnlyByAnsweredOrphans({ graph, roles }: Evidence): Set<SymbolId> {
  const { entries, knowledge } = graph.catalogue;
  const explained = new Set(Array.from(roles.reached, ({ id }) => id));
  const open = entries.filter(({ point }) => !knowledge.answered.has(`orphan:${point.key}`));
  for (const renders of [true, false]) {
    const roots = open.filter(({ point }) => followsRender(point) === renders).flatMap((it) => rootsOf(graph, it));
    for (const { runnable } of graph.reach(roots, renders)) explained.delete(runnable.id);
  }
  return explained;
}

/** Every branch of a fan-out that an entry point reaches is traced to an outcome. */
export function incompleteFanOuts(evidence: Evidence): IncompleteFanOut[] {
  const { graph, roles } = evidence;
  const unique = keyMaker();
  return [...graph.catalogue.fanOuts.values()].flatMap((fanOut) => {
    const { event, listeners, symbol, line } = fanOut;
    const traced = roles.tracedBranches.get(fanOut);
    if (!traced) return [];
    return listeners.flatMap((listener, index) => {
      const key = unique(`fan_out:${fanOut.key}>${listener}`);
      if (traced.has(index + 1)) return [];
      const place = { index_symbol_id: listener, file: fileOfId(listener), line: graph.runnable(listener)?.line ?? 1 };
      const observation = `${nameOfId(listener)} hears ${event} from ${nameOfId(symbol)} (${fileOfId(symbol)}:${line}), but reaches no outcome.`;
      return {
        ...finding(evidence, key, place, observation),
        event,
        branch: index + 1,
        branch_count: listeners.length,
      };
    });
  });
}

/** No pathway has more than 30 steps without a flag. Pathways with the same two ends share a key. */
export function longPathways(evidence: Evidence, pathways: Pathway[]): LongPathway[] {
  const { entries, outcomes } = evidence.graph.catalogue;
  const entriesById = new Map<string, EntryPoint>(entries.map(({ point }) => [point.id, point]));
  const outcomesById = new Map(Array.from(outcomes.values(), (outcome) => [outcome.id, outcome]));
  return pathways
    .filter(({ steps }) => steps.length > MAX_STEPS)
    .flatMap(({ id, steps, entry_point, final_outcome }) => {
      const [entry, outcome] = [entriesById.get(entry_point), outcomesById.get(final_outcome)];
      if (!entry || !outcome) return [];
      const observation = `${entry.label} takes ${steps.length} steps to reach ${outcome.label}.`;
      return {
        id,
        ...finding(evidence, `long:${entry.key}>${outcome.key}`, entry, observation),
        step_count: steps.length,
      };
    });
}

/** Every request to the project's own origin fits a route. */
export function unroutedRequests(evidence: Evidence, usage: Usage): UnroutedRequest[] {
  const findings = suspectRequests(evidence.graph.catalogue, usage).map((request) => {
    const { symbol, line, asks: label = '' } = request;
    const place = { index_symbol_id: symbol, file: fileOfId(symbol), line };
    const observation = `${nameOfId(symbol)} requests ${label}, which fits no route.`;
    return { ...finding(evidence, unroutedKey(request), place, observation), label };
  });
  return distinct(findings, ({ key }) => key);
}

function finding(
  { graph }: Evidence,
  key: string,
  subject: Place & { index_symbol_id: SymbolId },
  observation: string,
): Finding {
  const { index_symbol_id, file, line } = subject;
  const answered = graph.catalogue.knowledge.answered.has(key);
  return { key, symbol: nameOfId(index_symbol_id), index_symbol_id, file, line, observation, answered };
}
