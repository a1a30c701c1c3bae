// In a large application hundreds of clicks lead to each route, and would each repeat all of its pathways.
import { distinct } from '../model/collections.ts';
import type { Catalogue } from './catalogue.ts';
import type { EntryTrace, TracedPath } from './tracer.ts';

const MAX_PATHS_THROUGH_ROUTES = 5000;

/** Past the bound, a request keeps one path for each thing that its route does itself. The route's own have the rest. */
export function shortenRequests(traces: EntryTrace[], { outcomes }: Catalogue): EntryTrace[] {
  const isRequest = ({ path }: TracedPath): boolean => path.course.route !== undefined;
  const count = traces.reduce((sum, { paths }) => sum + paths.filter(isRequest).length, 0);
  if (count <= MAX_PATHS_THROUGH_ROUTES) return traces;
  return traces.map((trace) => {
    const own = trace.paths.filter((it) => isRequest(it) && !it.path.course.straysFromRoute);
    const kept = new Set(distinct(own, ({ path, outcome }) => `${path.course.route} ${outcomes.get(outcome)?.label}`));
    const paths = trace.paths.filter((it) => !isRequest(it) || kept.has(it));
    return paths.length > 0 && paths.length < trace.paths.length ? { ...trace, paths, shortensRequests: true } : trace;
  });
}
