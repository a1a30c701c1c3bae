import { cached, once } from '../model/collections.ts';
import type { Coverage, InfrastructureSymbol } from '../model/outcome-graph.ts';
import { isFunctionKind, nameOfId, type SymbolId } from '../model/symbols.ts';
import type { Usage } from '../usage/index.ts';
import { isMentioned } from './callers.ts';
import type { TracedPathway } from './pathways.ts';
import type { Roles } from './roles.ts';
import type { Runnable } from './run-graph.ts';

const PATHWAYS_LISTED = 20;

/** Only these are classified and counted. */
export function isOwnFunction({ kind, isTest }: Runnable): boolean {
  return isFunctionKind(kind) && !isTest;
}

/** The helpers and the dead code among `functions`. */
export function classify(
  usage: Usage,
  functions: Runnable[],
  {
    roles,
    callerCount,
    pathways,
  }: { roles: Roles; callerCount: (runnable: Runnable) => number; pathways: TracedPathway[] },
): InfrastructureSymbol[] {
  const { store, conventional } = usage.layout;
  const isDead = (runnable: Runnable): boolean =>
    !roles.onRoutes.has(runnable) &&
    !roles.reached.has(runnable) &&
    callerCount(runnable) === 0 &&
    !conventional.has(runnable.id) &&
    !conventional.has(store.graph.symbol(runnable.id)?.parent ?? '') &&
    !isMentioned(store, runnable) &&
    usage.triggers.around([runnable.id]).length === 0;

  // It takes a pass over every step of every pathway, and only JSON reads it.
  const tallies = once(() => tallyHelpers(pathways, roles));
  return functions.flatMap((runnable) => {
    const classification = roles.helpers.get(runnable) ?? (isDead(runnable) ? 'dead_code' : undefined);
    if (!classification) return [];
    const { id, file, line } = runnable;
    return {
      symbol: nameOfId(id),
      index_symbol_id: id,
      file,
      line,
      caller_count: callerCount(runnable),
      get on_pathways() {
        return tallies().get(id)?.listed ?? [];
      },
      get pathway_count() {
        return tallies().get(id)?.count ?? 0;
      },
      classification,
    };
  });
}

/** The pathways with a step that one function helps. */
interface Tally {
  listed: string[];
  count: number;
  last?: string;
}

function tallyHelpers(pathways: TracedPathway[], { utilitiesOf }: Roles): Map<SymbolId, Tally> {
  const tallies = new Map<SymbolId, Tally>();
  const tallyOf = (helper: SymbolId): Tally => cached(tallies, helper, () => ({ listed: [], count: 0 }));
  const talliesAt = new Map(Array.from(utilitiesOf, ([symbol, helpers]) => [symbol, Array.from(helpers, tallyOf)]));
  for (const pathway of pathways) {
    for (const { symbol } of pathway.trailSteps()) {
      for (const tally of talliesAt.get(symbol) ?? []) {
        if (tally.last === pathway.id) continue;
        tally.last = pathway.id;
        if (tally.count++ < PATHWAYS_LISTED) tally.listed.push(pathway.id);
      }
    }
  }
  return tallies;
}

export function coverageOf(functions: Runnable[], roles: Roles, infrastructure: InfrastructureSymbol[]): Coverage {
  const onPathways = functions.filter((runnable) => roles.onRoutes.has(runnable)).length;
  const classified = onPathways + infrastructure.length;
  return {
    symbols_on_pathways: onPathways,
    symbols_as_infrastructure: infrastructure.length,
    symbols_unclassified: functions.length - classified,
    index_coverage_pct: functions.length === 0 ? 100 : Math.floor((classified / functions.length) * 1000) / 10,
  };
}
