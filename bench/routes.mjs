// Every route of an application, with its tables and its verdict, against model-labelled ones.
// Usage: node bench/routes.mjs [project...]. `--explain` lists what is missed, false or undecided.
import path from 'node:path';
import { benchmark, TOTALS } from './lib/benchmark.mjs';
import { labelledProjects, labelsOf } from './lib/labels.mjs';
import { cliOf, run } from './lib/programs.mjs';
import { copyProject } from './lib/projects.mjs';
import { routeKey, routesOf, tableKey } from './lib/routes.mjs';

const COUNTS = [
  ['routes', 'routesFound', 'routesFalse'],
  ['writes', 'writesFound', 'writesFalse'],
  ['verdicts', 'verdictsRight', 'verdictsUndecided', 'wronglyOpen', 'wronglyRequired'],
].flat();

await benchmark({ projects: labelledProjects('routes'), measure, summary: TOTALS });

function measure(project, { build, note }) {
  const { root, routes, optionalRoutes, notJudged } = labelsOf('routes', project);
  const found = routesOf(
    JSON.parse(run([...cliOf(build), 'outcomes', '--json'], path.join(copyProject(project), root))),
  );
  const counts = Object.fromEntries(COUNTS.map((name) => [name, 0]));
  const count = (name, fault) => {
    counts[name] += 1;
    if (fault) note(`${name}: ${fault}`);
  };
  for (const [label, [verdict, ...tables]] of Object.entries(routes)) {
    const route = found.get(routeKey(label));
    count('routes', !route && `missed ${label}`);
    if (route) count('routesFound');
    scoreWrites(label, tables, notJudged, route?.outcomes ?? [], count);
    if (verdict) scoreVerdict(label, verdict, route, count);
  }
  const known = new Set([...Object.keys(routes), ...optionalRoutes].map(routeKey));
  for (const [key, { label }] of found) if (!known.has(key)) count('routesFalse', label);
  return counts;
}

/** A write is a pair of a route and a table. A route that was not found misses all of its own. */
function scoreWrites(label, tables, notJudged, outcomes, count) {
  const writes = outcomes.filter((it) => it.category === 'data_mutation' && !it.cascade_from);
  const claimed = new Map(writes.map(({ table_or_target: table }) => [tableKey(table), table]));
  for (const table of tables) {
    const isFound = claimed.has(tableKey(table));
    count('writes', !isFound && `missed ${label} > ${table}`);
    if (isFound) count('writesFound');
  }
  const allowed = new Set([...tables, ...notJudged].map(tableKey));
  for (const [key, table] of claimed) if (!allowed.has(key)) count('writesFalse', `${label} > ${table}`);
}

/** A route that was not found is undecided, as is `unknown` for one whose verdict hangs on no setting. */
function scoreVerdict(label, verdict, route, count) {
  count('verdicts');
  if (!route) return count('verdictsUndecided');
  const said = ['none', 'optional'].includes(route.authentication) ? 'open' : route.authentication;
  if (said === verdict) return count('verdictsRight');
  const fault = { open: 'wronglyOpen', required: 'wronglyRequired', unknown: 'verdictsUndecided' }[said];
  const [first] = route.evidence;
  return count(fault, `${label} is ${verdict}${first ? ` (${first.file}:${first.line} ${first.text})` : ''}`);
}
