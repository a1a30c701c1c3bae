// "Remove unused code": deletes what can be deleted, and says why the rest stays.
import { findUnused } from '../../analysis/unused/index.ts';
import { cyclicGroups } from '../../model/strongly-connected.ts';
import type { Problem } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import type { OutcomeChange, Plan } from '../../model/plans.ts';
import type { OutOfSight } from '../../model/sight.ts';
import type { CodeSymbol, SymbolId } from '../../model/symbols.ts';
import { loadKnowledge } from '../../outcomes/knowledge.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { openUsage } from '../../usage/index.ts';
import type { Host } from '../host.ts';
import { prepareSteps } from './steps.ts';

const SUMMARY = 'Remove unused code';

/** A file or a class stands for all that is in it. What is only in doubt is not included. */
export async function unusedDeclarations(
  store: Store,
  root: string,
): Promise<{ declarations: StoredSymbol[]; outOfSight: OutOfSight[] }> {
  const { unused, outOfSight } = findUnused(store, await openUsage(store, root), [], await loadKnowledge(root));
  const ids = new Set(unused.map(({ id }) => id));
  const symbols = unused.flatMap(({ id }) => store.graph.symbol(id) ?? []);
  const declarations = symbols.filter(
    ({ id }) =>
      !lineage(store, id)
        .slice(1)
        .some((outer) => ids.has(outer)),
  );
  return { declarations, outOfSight };
}

export async function planRemoval(
  store: Store,
  host: Host,
  unused: CodeSymbol[],
): Promise<{ plan: Plan; leftOut: Problem[] }> {
  const leftOut: Problem[] = [];
  const keep = ({ file, startLine: line, name, kind }: CodeSymbol, why: string): void => {
    leftOut.push({
      file,
      line,
      message: `${kind === 'module' ? 'The whole file' : name} is unused, but stays: ${why}`,
    });
  };
  for (const file of unused.filter(({ kind }) => kind === 'module')) keep(file, 'the agent deletes no files.');
  const ordered = usersFirst(store, unused, keep);

  const accepted: CodeSymbol[] = [];
  // Each try starts the compiler, so they are tried together, and halved only where something is refused.
  const tryToAdd = async (some: CodeSymbol[][]): Promise<void> => {
    try {
      await prepareSteps(store, host, { steps: deletionsOf([...accepted, ...some.flat()]) });
      accepted.push(...some.flat());
    } catch (error) {
      if (!(error instanceof VerificationError)) throw error;
      const [problem] = error.problems;
      const why = problem ? `${problem.file}:${problem.line}: ${problem.message}` : error.message;
      if (some.length <= 1) return some.flat().forEach((symbol) => keep(symbol, why));
      await tryToAdd(some.slice(0, some.length >> 1));
      await tryToAdd(some.slice(some.length >> 1));
    }
  };
  await tryToAdd(ordered);

  const outcomeChanges = entriesInside(store, accepted);
  const plan = { summary: SUMMARY, steps: deletionsOf(accepted), ...(outcomeChanges.length > 0 && { outcomeChanges }) };
  return { plan, leftOut };
}

function deletionsOf(symbols: CodeSymbol[]): Plan['steps'] {
  return symbols.map(({ id }) => ({ op: 'delete', symbol: id }));
}

/** Groups that can be deleted in this order. Symbols that use each other are one group. */
function usersFirst(
  store: Store,
  unused: CodeSymbol[],
  keep: (symbol: CodeSymbol, why: string) => void,
): CodeSymbol[][] {
  const ids = new Set(unused.map(({ id }) => id));
  const usersOf = (id: SymbolId): SymbolId[] =>
    store.graph
      .edgesTo(id)
      .filter(({ kind, via }) => kind !== 'wide' && via !== 'guess')
      .flatMap(({ from }) => lineage(store, from).find((outer) => ids.has(outer)) ?? []);
  const users = new Map(unused.map(({ id, kind }) => [id, kind === 'module' ? [] : usersOf(id)]));
  const cycles = cyclicGroups([...ids], (id) => users.get(id) ?? []);
  const groupOf = (id: SymbolId): SymbolId[] => cycles.find((cycle) => cycle.includes(id)) ?? [id];
  const waiting = new Map(unused.flatMap((it) => (it.kind === 'module' ? [] : [[it.id, it] as const])));
  const done = new Set<SymbolId>();
  const blockerOf = (group: SymbolId[]): SymbolId | undefined =>
    group.flatMap((id) => users.get(id) ?? []).find((user) => !done.has(user) && !group.includes(user));
  const groups: CodeSymbol[][] = [];
  for (let size = -1; size < done.size;) {
    size = done.size;
    for (const id of waiting.keys()) {
      const group = groupOf(id);
      if (blockerOf(group) !== undefined) continue;
      groups.push(group.flatMap((member) => waiting.get(member) ?? []));
      for (const member of group) if (waiting.delete(member)) done.add(member);
    }
  }
  for (const [id, symbol] of waiting) keep(symbol, `${blockerOf(groupOf(id))} uses it.`);
  return groups;
}

/** A timer or a listener that only unused code sets up never fires, so losing it is what was asked for. */
function entriesInside(store: Store, deleted: CodeSymbol[]): OutcomeChange[] {
  const inside = store.behaviour
    .entries()
    .filter(({ file, line }) => deleted.some((it) => it.file === file && it.startLine <= line && line <= it.endLine));
  return [...new Set(inside.map(({ label }) => label))].map((entry) => ({ entry, loses: ['*'] }));
}

/** The symbol and those around it, innermost first. */
function lineage({ graph }: Store, id: SymbolId): SymbolId[] {
  const ids: SymbolId[] = [];
  for (let at: SymbolId | undefined = id; at !== undefined; at = graph.symbol(at)?.parent) ids.push(at);
  return ids;
}
