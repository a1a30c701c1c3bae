import { isMigrationFile } from '../model/migrations.ts';
import { placedReason } from '../model/sight.ts';
import { nameOfId, type SymbolId } from '../model/symbols.ts';
import type { Usage } from '../usage/index.ts';
import type { Callers } from './callers.ts';
import type { Roles } from './roles.ts';
import type { Runnable } from './run-graph.ts';

/** Where the chain of callers above a symbol starts, and what that suggests. */
export interface Origin {
  symbol: SymbolId;
  cause: string;
  /** A migration tool runs it, so there is nothing to ask about it. */
  isMigration: boolean;
}

/** Explains the symbols that are neither on a route nor helpers. `all` is every runnable, in a fixed order. */
export function findOrigins(all: Runnable[], roles: Roles, callers: Callers, usage: Usage): Map<Runnable, Origin> {
  const { conventional } = usage.layout;
  const callees = new Map<Runnable, Runnable[]>(all.map((runnable) => [runnable, []]));
  for (const callee of all) for (const caller of callers(callee)) callees.get(caller)?.push(callee);
  const isExplained = (runnable: Runnable): boolean => roles.onRoutes.has(runnable) || roles.helpers.has(runnable);

  const origins = new Map<Runnable, Origin>();
  const spread = (starts: Runnable[], explain: (start: Runnable) => string): void => {
    const queue = starts
      .filter((start) => !origins.has(start))
      .map((start) => {
        const isMigration = conventional.has(start.id) && isMigrationFile(start.file);
        const origin = { symbol: start.id, cause: explain(start), isMigration };
        origins.set(start, origin);
        return { caller: start, origin };
      });
    for (const { caller, origin } of queue) {
      for (const callee of callees.get(caller) ?? []) {
        if (origins.has(callee) || isExplained(callee) || callee.isTest) continue;
        origins.set(callee, origin);
        queue.push({ caller: callee, origin });
      }
    }
  };

  const own = all.filter(({ isTest }) => !isTest);
  const isCalledBy = (test: (caller: Runnable) => boolean) => (runnable: Runnable) =>
    !isExplained(runnable) && callers(runnable).some(test);
  spread(
    own.filter(({ kind }) => kind === 'module'),
    ({ file }) => `It runs, or is set up, when ${file} is loaded.`,
  );
  spread(own.filter(isCalledBy(isExplained)), (start) =>
    roles.reached.has(start)
      ? `${nameOfId(start.id)} is reached only from entry points that have no outcome.`
      : `${nameOfId(start.id)} is rendered, registered or called only where no pathway goes.`,
  );
  spread(
    own.filter((runnable) => !isExplained(runnable) && callers(runnable).length === 0),
    ({ id }) => whyUncalled(id, usage),
  );
  spread(
    own.filter((runnable) => !isExplained(runnable) && callers(runnable).every(({ isTest }) => isTest)),
    ({ id }) => `Only tests call ${nameOfId(id)}.`,
  );
  for (const runnable of own) {
    if (!isExplained(runnable))
      spread([runnable], ({ id }) => `${nameOfId(id)} is called only from a cycle that no entry point leads into.`);
  }
  return origins;
}

function whyUncalled(id: SymbolId, { layout, triggers }: Usage): string {
  if (layout.conventional.has(id))
    return `A framework or tool runs ${nameOfId(id)} by convention, and it is no entry point.`;
  const [hidden] = triggers.around([id]);
  return hidden
    ? `What runs ${nameOfId(id)} may be out of sight (${placedReason(hidden)}).`
    : `Nothing calls ${nameOfId(id)}: it is dead code, or something that no rule knows triggers it.`;
}
