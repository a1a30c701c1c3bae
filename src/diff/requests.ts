// Requests that the change leaves without a route.
import type { BehaviourChange } from '../model/behaviour-diff.ts';
import { groupBy } from '../model/collections.ts';
import { type Snapshot, toDiffSymbol } from './snapshot.ts';

/** Requests are told apart by what they ask for, so moving one changes nothing. */
export function unroutedRequests(before: Snapshot, after: Snapshot): BehaviourChange[] {
  const earlier = groupBy(before.requests, ({ asks }) => asks);
  const symbols = new Map(after.symbols.map((symbol) => [symbol.id, symbol]));
  const unrouted = groupBy(
    after.requests.filter(({ route }) => route === undefined),
    ({ asks }) => asks,
  );
  return [...unrouted].flatMap(([request, now]) => {
    const old = earlier.get(request) ?? [];
    const route = old.find((it) => it.route !== undefined)?.route;
    const known = old.filter((it) => it.route === undefined);
    if (now.length <= known.length) return [];
    return now.flatMap(({ symbol: id, line, isFinding }): BehaviourChange[] => {
      const symbol = symbols.get(id);
      const isNew = !known.some((it) => it.symbol === id);
      if (!symbol || !isNew || (!isFinding && route === undefined)) return [];
      return [
        { kind: 'request_unrouted', symbol: { ...toDiffSymbol(symbol), line }, request, ...(route && { route }) },
      ];
    });
  });
}
