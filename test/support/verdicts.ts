import { expect } from 'vitest';
import { routesOf } from './routes.ts';

/** Each route's path ends in the verdict that it should get, as `/notes/required` does. */
export async function expectVerdictsOfPaths(files: Record<string, string>, count: number) {
  const found = await routesOf(files);
  const routes = found.graph.entry_points.filter(({ label }) => /\/(?:required|optional|none|unknown)$/.test(label));
  const wrong = routes.filter(({ label, authentication }) => !label.endsWith(`/${authentication}`));
  expect(wrong.map((it) => `${it.label}: ${it.authentication} ${JSON.stringify(it.evidence)}`)).toEqual([]);
  expect(routes).toHaveLength(count);
  return found;
}

/** The last word of each route's label, sorted and joined, under the route's authentication. */
export async function verdictsOf(files: Record<string, string>) {
  const verdicts: Record<string, string[]> = {};
  const found = await routesOf(files);
  for (const route of found.routes) {
    const [, name = route, authentication = ''] = /([\w*-]*) (\w+) \[/.exec(route) ?? [];
    (verdicts[authentication] ??= []).push(name);
  }
  return Object.fromEntries(Object.entries(verdicts).map(([key, names]) => [key, names.toSorted().join(' ')]));
}
