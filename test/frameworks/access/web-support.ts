import { routesOf } from '../../support/routes.ts';

/** The verdict on each route of a project that depends on `packages`. An action goes by its name alone. */
export async function verdictsIn(packages: string[], files: Record<string, string>) {
  const dependencies = Object.fromEntries(packages.map((name) => [name, '*']));
  const { graph } = await routesOf({ 'package.json': JSON.stringify({ private: true, dependencies }), ...files });
  const routes = graph.entry_points.filter(({ category }) => category === 'http_route');
  return Object.fromEntries(routes.map((it) => [it.label.replace(/^ACTION .*::/, ''), it.authentication]));
}

export const NEXT_PAGE = 'export default function Page() { return null; }';
export const NEXT_ROUTE = 'export const GET = () => Response.json({});';
