// Which entry points send requests to which routes.
import { addTo, distinct, groupBy, perObject } from '../../model/collections.ts';
import type { Atlas, Entry, Step } from './atlas.ts';

/** One step for each route that the entry point requests itself, and not through another route. */
export function requestsOf(entry: Entry): Step[] {
  return distinct(
    entry.pathways.flatMap(({ request }) => request ?? []),
    ({ event }) => event,
  );
}

export function routesOf(atlas: Atlas, label: string): Entry[] {
  return routesByLabel(atlas).get(label) ?? [];
}

export function requestersOf(atlas: Atlas, route: Entry): Entry[] {
  return route.evidence ? (requestersByLabel(atlas).get(route.label) ?? []) : [];
}

const routesByLabel = perObject(({ entries }: Atlas) =>
  groupBy(
    entries.filter(({ evidence }) => evidence),
    ({ label }) => label,
  ),
);

const requestersByLabel = perObject((atlas: Atlas) => {
  const requesters = new Map<string, Entry[]>();
  for (const entry of atlas.entries) for (const { event } of requestsOf(entry)) addTo(requesters, event, entry);
  return requesters;
});
