// Which routes a handler has that picks its work by the request's path and method. Each path and method that it tests
// for is tried, and is a route if it leads to calls that a request which nothing tests for does not.
//
// A test is an `if` or a `switch` on the URL's `pathname` or the method, by `===`, `startsWith` or a simple regular
// expression; in Lambda, on `routeKey`, `resource` or the method. What remains is `ALL /*`, unless it only refuses or
// hands the request to a router. A path that is taken apart, as by `split`, and a test in `?:` are not followed.
import type { FlowReader, Site } from '../../../../flow/api.ts';
import { distinct } from '../../../../model/collections.ts';
import { httpMethod } from '../labels.ts';
import type { Path, Probe, Run } from './runs.ts';

const ANY_PATH: Path = { text: '/', isStart: true };
const BUILDS_ANSWER =
  /^(?:new )?(?:Response|Headers|URL|console)\b|\.(?:match|startsWith)$|\.ASSETS\.fetch$|headers\./i;

export interface Part {
  /** Undefined where the handler's own path stands. */
  path: string | undefined;
  method: string;
  /** The calls that can happen for it. */
  sites: Set<Site>;
  /** Those that make it a route. */
  own: Site[];
}

/** `runs` are `start` and all that it leads to. */
export function split(flow: FlowReader, start: Run, runs: Run[], byPath: boolean): Part[] {
  const tested = runs.flatMap((run) => run.tested());
  const methods = [...new Set(tested.filter((it) => typeof it === 'string'))].filter(httpMethod);
  const named = tested.filter((it) => typeof it !== 'string').filter(({ text }) => byPath && text.startsWith('/'));
  const paths = distinct([ANY_PATH, ...named], JSON.stringify);
  const reach = (path: Path, method: string): Set<Site> => sitesFor(start, { path: byPath ? path : undefined, method });
  return paths.flatMap((path) => {
    const wider = widerPath(path, paths);
    const label = wider && (path.isStart ? `${path.text}*` : path.text);
    const partFor = (method: string): Part => {
      const sites = reach(path, method);
      return { path: label, method, sites, own: without(sites, wider ? reach(wider, method) : new Set()) };
    };
    const rest = partFor('ALL');
    // A preflight or a refusal for every path is no route.
    const isRoute = ({ own, method }: Part): boolean =>
      own.length > 0 && (wider !== undefined || doesWork(flow, own) || (method !== 'OPTIONS' && !byPath));
    const specific = methods
      .map(partFor)
      .map((part) => ({ ...part, own: without(part.own, rest.sites) }))
      .filter(isRoute);
    const inner = paths
      .filter((other) => widerPath(other, paths) === path)
      .flatMap((other) =>
        [...methods, 'ALL'].map((method) => {
          const sites = reach(other, method);
          return { sites, own: without(sites, reach(path, method)) };
        }),
      );
    const alone = leftOver(flow, rest, [...specific, ...inner], path.isStart);
    const endsHere = wider === undefined || without(reach(wider, 'ALL'), rest.sites).length > 0;
    const answers =
      doesWork(flow, alone) || (inner.length === 0 && (specific.length === 0 || (alone.length === 0 && endsHere)));
    return answers && rest.own.length > 0 ? [...specific, { ...rest, own: [...alone, ...rest.own] }] : specific;
  });
}

/** The calls that answer a request which none of the `narrower` routes takes. */
function leftOver(flow: FlowReader, rest: Part, narrower: Pick<Part, 'sites' | 'own'>[], isOpen: boolean): Site[] {
  const theirs = narrower.flatMap(({ own }) => own);
  // What follows their branches counts, whether or not those are seen to return.
  const isLast = (site: Site): boolean => {
    const beside = theirs.filter(({ frame }) => frame === site.frame);
    const leadsToThem = flow.targets(site).some(({ frame }) => theirs.some((it) => it.frame === frame));
    return !leadsToThem && beside.length > 0 && beside.every(({ fact }) => fact.line < site.fact.line);
  };
  return rest.own.filter((site) => (isOpen && isLast(site)) || !narrower.some(({ sites }) => sites.has(site)));
}

function without(sites: Iterable<Site>, others: Set<Site>): Site[] {
  return [...sites].filter((site) => !others.has(site));
}

export function sitesFor(start: Run, probe: Probe): Set<Site> {
  const sites = new Set<Site>();
  const runs = new Set([start]);
  for (const run of runs) {
    for (const site of run.sitesFor(probe)) {
      sites.add(site);
      for (const callee of run.callees.get(site) ?? []) runs.add(callee);
    }
  }
  return sites;
}

/** The longest start that it falls under. */
function widerPath(path: Path, all: Path[]): Path | undefined {
  return all
    .filter((other) => other !== path && other.isStart && path.text.startsWith(other.text))
    .toSorted((a, b) => b.text.length - a.text.length)[0];
}

/** They do more than build an answer, which is all that a 404 or a 405 does. */
function doesWork(flow: FlowReader, start: Site[]): boolean {
  const sites = new Set(start);
  for (const site of sites) {
    if (flow.libraryCall(site) && !BUILDS_ANSWER.test(site.fact.text)) return true;
    for (const { frame } of flow.targets(site)) {
      if (frame.fn.facts.async) return true;
      for (const inner of flow.sites(frame)) sites.add(inner);
    }
  }
  return false;
}
