// The six rules. A finding's key names its rule and its subject. What breaks a rule for a harmless reason is only counted.
import type { EntryCategory } from '../model/behaviour.ts';
import { distinct, groupBy } from '../model/collections.ts';
import type { Explanation, FindingCause } from '../model/finding-causes.ts';
import type {
  EntryPoint,
  FinalOutcome,
  Finding,
  GraphGap,
  IncompleteFanOut,
  LongPathway,
  OpenQuestion,
  Place,
  UnroutedRequest,
} from '../model/outcome-graph.ts';
import { someOf } from '../model/plain-text.ts';
import { fileOfId, nameOfId, type SymbolId } from '../model/symbols.ts';
import type { CompactPathway } from '../model/trail.ts';
import type { Usage } from '../usage/index.ts';
import type { Explained } from './finding-groups.ts';
import { keyMaker } from './names.ts';
import { isScript, type Origin, type Origins } from './origins.ts';
import { MAX_STEPS } from './pathways.ts';
import type { Roles } from './roles.ts';
import type { Node, RunGraph, Runnable } from './run-graph.ts';
import type { EntryTrace } from './tracer.ts';
import { suspectRequests, unroutedKey } from './unrouted.ts';

export interface Evidence {
  graph: RunGraph;
  roles: Roles;
  usage: Usage;
  callerCount: (runnable: Runnable) => number;
  origins: Origins;
  /** Takes what is no finding. */
  explained: Explained;
}

/** These often have no other job than to set a variable, open a connection or move the focus. */
const MAY_STAY_LOCAL: ReadonlySet<EntryCategory> = new Set([
  'ui_event',
  'lifecycle_hook',
  'system_signal',
  'timer',
  'observable_source',
  'ipc_handler',
  'websocket_handler',
]);

/** A library calls these for an answer, such as a user or a hashed password. */
const HOOK_KINDS: ReadonlySet<string> = new Set(['hook', 'callback', 'strategy']);

const HARMLESS_ORIGINS: Record<Origin['kind'], Explanation> = {
  start_up: 'start_up',
  script: 'script',
  test: 'test',
  entry: 'local',
  unseen: 'local',
  uncalled: 'local',
  dead: 'unused',
};

/** What it is a finding of, if it has an effect. */
const CAUSES: Partial<Record<Origin['kind'], FindingCause>> = {
  unseen: 'unseen_trigger',
  test: 'only_tests',
  uncalled: 'dead_code',
  dead: 'dead_code',
};

/** Every route, job and consumer reaches an outcome. */
export function orphanEntries(evidence: Evidence, traces: EntryTrace[]): OpenQuestion[] {
  const orphans = traces.filter(({ entry, paths }) => paths.length === 0 && entry.needsOutcome);
  return orphans.flatMap(({ entry: { point, handlers }, surroundings: { reads, packages, unresolvedCount } }) => {
    if (isInTest(evidence, point)) return evidence.explained.entryPoint('test', point);
    // As in `app.options('*', cors())`.
    const isPackagePage = handlers.length === 0 && /^(?:GET|HEAD|OPTIONS) /.test(point.label);
    if (MAY_STAY_LOCAL.has(point.category) || isPackagePage) return evidence.explained.entryPoint('local', point);
    const observation = [
      `${point.label} reaches no outcome.`,
      reads.length > 0 ? `It reads ${reads.join(', ')}.` : '',
      packages.length > 0 ? `It calls packages that have no rules: ${packages.join(', ')}.` : '',
      unresolvedCount > 0 ? `${unresolvedCount} of the calls that it reaches could not be resolved.` : '',
    ];
    const cause = packages.length + unresolvedCount > 0 || handlers.length === 0 ? 'unseen_effect' : 'no_effect';
    return {
      id: point.id,
      label: point.label,
      ...finding(evidence, `orphan:${point.key}`, cause, point, observation.filter(Boolean).join(' ')),
      question: 'Is it dead code, does its effect lie outside the project, or is a link missing?',
    };
  });
}

/** Something known runs every outcome. A cascade is asked about with the write that causes it. */
export function unreachableOutcomes(evidence: Evidence, outcomes: FinalOutcome[]): OpenQuestion[] {
  const { roles, explained } = evidence;
  return outcomes
    .filter((outcome) => !roles.outcomes.has(outcome) && !outcome.cascade_from)
    .flatMap((outcome) => {
      const origin = originOf(evidence, outcome);
      if (!origin) return explained.outcome('test', outcome);
      const cause = leavesTheProgram(outcome) ? CAUSES[origin.kind] : undefined;
      if (!cause) return explained.outcome(HARMLESS_ORIGINS[origin.kind], outcome);
      const observation = `No entry point reaches ${outcome.label}. ${origin.cause}`;
      return {
        id: outcome.id,
        label: outcome.label,
        ...finding(evidence, `unreachable:${outcome.key}`, cause, outcome, observation),
        question: 'Is it dead code, does something outside the project trigger it, or is a link missing?',
      };
    });
}

/** Undefined if it lies in a test, or only a test's arguments bring it about. */
function originOf(evidence: Evidence, outcome: FinalOutcome): Origin | undefined {
  const { graph, origins } = evidence;
  const origin = origins.outcomes.get(outcome);
  const symbol = outcome.index_symbol_id;
  // Nothing responds as it starts, so start-up code only registers this.
  if (origin?.kind === 'start_up' && outcome.category === 'http_response')
    return { symbol, kind: 'unseen', cause: `No rule makes a route of ${outcome.symbol}.` };
  if (origin || isInTest(evidence, outcome)) return origin;
  const nodes = graph.runnable(symbol)?.nodes.filter(({ outcomes }) => outcomes.includes(outcome)) ?? [];
  if (nodes.every(({ clone }) => graph.catalogue.store.graph.clone(clone).forTests)) return undefined;
  const kind = isScript(outcome.file) ? 'script' : 'unseen';
  return { symbol, kind, cause: `${outcome.symbol} does this only for callers that no pathway covers.` };
}

function leavesTheProgram({ category, operation }: FinalOutcome): boolean {
  if (category === 'process_control') return operation !== 'exit' && operation !== 'terminate';
  return category !== 'ui_state_change' && category !== 'business_log';
}

/** Every function that leads to an effect is on a pathway. Only the start of each chain of calls is reported. */
export function graphGaps(evidence: Evidence, functions: Runnable[], unreachable: OpenQuestion[]): GraphGap[] {
  const { graph, origins, explained } = evidence;
  const reported = new Set(unreachable.map(({ id }) => id));
  const asked = new Set([...origins.outcomes].filter(([{ id }]) => reported.has(id)).map(([, { symbol }]) => symbol));
  const effective = leadingToEffects(evidence);
  return functions.flatMap((runnable) => {
    const origin = origins.symbols.get(runnable);
    if (!origin) return [];
    const { id, file, line } = runnable;
    const hasEffect = origin.kind !== 'test' && runnable.nodes.some((node) => effective.has(node));
    const cause = hasEffect ? CAUSES[origin.kind] : undefined;
    if (!cause) return explained.function(HARMLESS_ORIGINS[origin.kind]);
    if (origin.symbol !== id || asked.has(id)) return [];
    const observation = `No pathway shows that ${nameOfId(id)} leads to ${effectsOf(graph, runnable)}.`;
    return {
      ...finding(evidence, `gap:${id}`, cause, { index_symbol_id: id, file, line }, observation),
      caller_count: evidence.callerCount(runnable),
      likely_cause: origin.cause,
      origin: id,
    };
  });
}

function leadingToEffects({ graph, origins }: Evidence): Set<Node> {
  const suspects = [...origins.symbols].filter(([, { kind }]) => CAUSES[kind]);
  const nodes = graph.reach(
    suspects.flatMap(([runnable]) => runnable.nodes),
    false,
  );
  return graph.leadingTo(nodes, ({ outcomes }) => outcomes.some(leavesTheProgram), false);
}

function effectsOf(graph: RunGraph, { nodes }: Runnable): string {
  const effects = graph.reach(nodes, false).flatMap(({ outcomes }) => outcomes.filter(leavesTheProgram));
  const writesFirst = effects.sort((a, b) => rankOf(a) - rankOf(b));
  return someOf(distinct(writesFirst.map(({ label }) => label)), 2);
}

function rankOf({ category }: FinalOutcome): number {
  return category === 'data_mutation' ? 0 : category === 'http_response' ? 2 : 1;
}

function isInTest({ usage }: Evidence, { file }: Place): boolean {
  return usage.layout.files.get(file) === true;
}

/** Every branch of a fan-out that an entry point reaches is traced to an outcome. A listener is reported once. */
export function incompleteFanOuts(evidence: Evidence): IncompleteFanOut[] {
  const { graph, roles } = evidence;
  const unique = keyMaker();
  const branches = [...graph.catalogue.fanOuts.values()].flatMap((fanOut) => {
    const { event, listeners, symbol, line } = fanOut;
    const traced = roles.tracedBranches.get(fanOut);
    if (!traced || HOOK_KINDS.has(fanOut.kind)) return [];
    return listeners.flatMap((listener, index) => {
      const key = unique(`fan_out:${fanOut.key}>${listener}`);
      if (traced.has(index + 1)) return [];
      const place = { index_symbol_id: listener, file: fileOfId(listener), line: graph.runnable(listener)?.line ?? 1 };
      const observation = `${nameOfId(listener)} hears ${event} from ${nameOfId(symbol)} (${fileOfId(symbol)}:${line}), but reaches no outcome.`;
      return {
        ...finding(evidence, key, 'idle_listener', place, observation),
        event,
        branch: index + 1,
        branch_count: listeners.length,
      };
    });
  });
  const byListener = groupBy(branches, ({ index_symbol_id }) => index_symbol_id);
  return [...byListener.values()].flatMap((all) => all.find(({ answered }) => answered) ?? all.slice(0, 1));
}

/** No pathway has more than 30 steps without a flag. Pathways with the same two ends share a key. */
export function longPathways(evidence: Evidence, pathways: CompactPathway[]): LongPathway[] {
  const { entries, outcomes } = evidence.graph.catalogue;
  const entriesById = new Map<string, EntryPoint>(entries.map(({ point }) => [point.id, point]));
  const outcomesById = new Map(Array.from(outcomes.values(), (outcome) => [outcome.id, outcome]));
  return pathways
    .filter(({ stepCount }) => stepCount > MAX_STEPS)
    .flatMap(({ id, stepCount, entry_point, final_outcome }) => {
      const [entry, outcome] = [entriesById.get(entry_point), outcomesById.get(final_outcome)];
      if (!entry || !outcome) return [];
      const observation = `${entry.label} takes ${stepCount} steps to reach ${outcome.label}.`;
      return {
        id,
        ...finding(evidence, `long:${entry.key}>${outcome.key}`, 'long_pathway', entry, observation),
        step_count: stepCount,
      };
    });
}

/** Every request to the project's own origin fits a route. */
export function unroutedRequests(evidence: Evidence): UnroutedRequest[] {
  const findings = suspectRequests(evidence.graph.catalogue, evidence.usage).map((request) => {
    const { symbol, line, asks: label = '' } = request;
    const place = { index_symbol_id: symbol, file: fileOfId(symbol), line };
    const observation = `${nameOfId(symbol)} requests ${label}, which fits no route.`;
    return { ...finding(evidence, unroutedKey(request), 'no_route', place, observation), label };
  });
  return distinct(findings, ({ key }) => key);
}

function finding(
  { graph }: Evidence,
  key: string,
  cause: FindingCause,
  subject: Place & { index_symbol_id: SymbolId },
  observation: string,
): Finding {
  const { index_symbol_id, file, line } = subject;
  const answered = graph.catalogue.knowledge.answered.has(key);
  return { key, cause, symbol: nameOfId(index_symbol_id), index_symbol_id, file, line, observation, answered };
}
