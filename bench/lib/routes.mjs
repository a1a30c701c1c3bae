// Reads the routes of `outcomes --json`, and makes names comparable with those of labels.

const ROUTE_CATEGORIES = ['http_route', 'webhook_receiver'];

/** Each route's entry point with its `outcomes`, by `routeKey`. */
export function routesOf({ entry_points: entries, final_outcomes: outcomes, pathways }) {
  const routes = entries.filter(({ category }) => ROUTE_CATEGORIES.includes(category));
  const routeOfId = new Map(routes.map(({ id, label }) => [id, routeKey(label)]));
  const outcomeOfId = new Map(outcomes.map((outcome) => [outcome.id, outcome]));
  const found = new Map(routes.map((route) => [routeKey(route.label), { ...route, outcomes: [] }]));
  for (const it of pathways) found.get(routeOfId.get(it.entry_point))?.outcomes.push(outcomeOfId.get(it.final_outcome));
  return found;
}

/** Parameters' names and a final slash do not count. */
export function routeKey(label) {
  return label.replaceAll(/:\w+/g, ':').replace(/(?<! )\/$/, '');
}

/** The same for a model and its table: `User`, `users`, `"public"."users"` and `UserEntity`. */
export function tableKey(name) {
  const letters = String(name)
    .toLowerCase()
    .split('.')
    .at(-1)
    .replaceAll(/[^a-z\d]/g, '');
  return letters
    .replace(/(entity|model)$/, '')
    .replace(/ies$/, 'y')
    .replace(/s+$/, '');
}
