import type { Coverage, InfrastructureSymbol, Pathway } from '../model/outcome-graph.ts';
import { isFunctionKind, nameOfId, type SymbolId } from '../model/symbols.ts';
import type { Usage } from '../usage/index.ts';
import { isMentioned } from './callers.ts';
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
  { roles, callerCount, pathways }: { roles: Roles; callerCount: (runnable: Runnable) => number; pathways: Pathway[] },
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

  const found = new Map<SymbolId, InfrastructureSymbol>();
  for (const runnable of functions) {
    const classification = roles.helpers.get(runnable) ?? (isDead(runnable) ? 'dead_code' : undefined);
    if (!classification) continue;
    const { id, file, line } = runnable;
    const usage = { caller_count: callerCount(runnable), on_pathways: [], pathway_count: 0 };
    found.set(id, { symbol: nameOfId(id), index_symbol_id: id, file, line, ...usage, classification });
  }
  countPathways(found, pathways);
  return [...found.values()];
}

function countPathways(helpers: Map<SymbolId, InfrastructureSymbol>, pathways: Pathway[]): void {
  const tallies = new Map(Array.from(helpers, ([id, helper]) => [id, { helper, last: '' }]));
  // Source maps share their lists, so each is looked up once.
  const lists = new Map<SymbolId[], { helper: InfrastructureSymbol; last: string }[]>();
  for (const { id, source_maps } of pathways) {
    for (const { helpers: ids } of source_maps) {
      let list = lists.get(ids);
      if (!list) lists.set(ids, (list = ids.flatMap((helper) => tallies.get(helper) ?? [])));
      for (const tally of list) {
        if (tally.last === id) continue;
        tally.last = id;
        if (tally.helper.pathway_count++ < PATHWAYS_LISTED) tally.helper.on_pathways.push(id);
      }
    }
  }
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
