// Which routes a handler has that picks its work by the request's path and method. Each path and method that it tests
// for is tried, and is a route if it leads to calls that a request which nothing tests for does not.
import type { FlowReader, Site } from '../../../../flow/api.ts';
import { distinct } from '../../../../model/collections.ts';
import { httpMethod } from '../labels.ts';
import type { Path, Probe, Run } from './runs.ts';

const ANY_PATH: Path = { text: '/', isStart: true };
const BUILDS_ANSWER = /^(?:new )?(?:Response|Headers|URL|console)\b|\.ASSETS\.fetch$|headers\./i;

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
      const [sites, others] = [reach(path, method), wider ? reach(wider, method) : new Set<Site>()];
      return { path: label, method, sites, own: [...sites].filter((site) => !others.has(site)) };
    };
    const rest = partFor('ALL');
    const specific = methods
      .map(partFor)
      .map((part) => ({ ...part, own: part.own.filter((site) => !rest.sites.has(site)) }))
      // A preflight or a refusal for every path is no route.
      .filter(({ own, method }) =>
        wider ? own.length > 0 : doesWork(flow, own) || (own.length > 0 && method !== 'OPTIONS' && !byPath),
      );
    const inner = paths.filter((other) => widerPath(other, paths) === path);
    const shared = [
      ...specific.map(({ sites }) => sites),
      ...inner.flatMap((it) => [...methods, 'ALL'].map((method) => reach(it, method))),
    ];
    // What follows the other routes' branches answers this one, whether or not they are seen to return.
    const apart = shared.flatMap((sites) => [...sites].filter((site) => !rest.sites.has(site)));
    const isLast = (site: Site): boolean =>
      path.isStart &&
      !flow.targets(site).some(({ frame }) => apart.some((it) => it.frame === frame)) &&
      apart.some((it) => it.frame === site.frame) &&
      apart.every((it) => it.frame !== site.frame || it.fact.line < site.fact.line);
    const alone = rest.own.filter((site) => isLast(site) || !shared.some((sites) => sites.has(site)));
    const endsHere = wider === undefined || [...reach(wider, 'ALL')].some((site) => !rest.sites.has(site));
    const isLeaf = specific.length === 0 && inner.length === 0;
    const answers = isLeaf || doesWork(flow, alone) || (inner.length === 0 && alone.length === 0 && endsHere);
    return answers && rest.own.length > 0
      ? [...specific, { ...rest, own: isLeaf ? rest.own : [...alone, ...rest.own] }]
      : specific;
  });
}

function sitesFor(start: Run, probe: Probe): Set<Site> {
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
