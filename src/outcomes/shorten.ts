// In a large application hundreds of clicks lead to each route, and would each repeat all of its pathways.
import { distinct } from '../model/collections.ts';
import type { Catalogue } from './catalogue.ts';
import type { EntryTrace, TracedPath } from './tracer.ts';

const MAX_PATHS_THROUGH_ROUTES = 5000;

/** Past the bound, a request keeps one path for each thing that its route does itself. The route's own have the rest. */
export function shortenRequests(traces: EntryTrace[], { outcomes }: Catalogue): EntryTrace[] {
  const routeAt = ({ hops }: TracedPath): number => hops.findIndex(({ route }) => route !== undefined);
  const count = traces.reduce((sum, { paths }) => sum + paths.filter((path) => routeAt(path) >= 0).length, 0);
  if (count <= MAX_PATHS_THROUGH_ROUTES) return traces;
  const isOwn = (path: TracedPath): boolean =>
    path.hops.slice(routeAt(path)).every(({ branch, mark }) => !branch && mark !== 'middleware');
  return traces.map((trace) => {
    const own = trace.paths.filter((path) => routeAt(path) >= 0 && isOwn(path));
    const kept = new Set(
      distinct(own, (path) => `${path.hops[routeAt(path)]?.route} ${outcomes.get(path.outcome)?.label}`),
    );
    const paths = trace.paths.filter((path) => routeAt(path) < 0 || kept.has(path));
    return paths.length > 0 && paths.length < trace.paths.length ? { ...trace, paths, shortensRequests: true } : trace;
  });
}
