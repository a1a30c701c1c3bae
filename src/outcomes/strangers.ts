// Which outcomes of a route a request without credentials reaches.
import type { Access, StrangerReach } from '../model/behaviour.ts';
import { addTo } from '../model/collections.ts';
import type { FinalOutcome } from '../model/outcome-graph.ts';
import { symbolKeyOf } from '../store/behaviour-scans.ts';
import type { CloneId } from '../store/rows.ts';
import type { Catalogue, CataloguedEntry } from './catalogue.ts';
import { isDoubtful } from './paths.ts';
import type { Node, RunGraph } from './run-graph.ts';
import type { EntryTrace, TracedPath } from './tracer.ts';

/** What is not in it, a stranger does not reach. */
export type Exposure = ReadonlyMap<FinalOutcome, 'yes' | 'unsure'>;

/** Closed lines hold only where the request was followed all the way. */
type Visit = [node: Node, isFollowed: boolean];

export class Strangers {
  readonly #graph: RunGraph;
  /** Routes behind one guard are entered equally far, and share one search. */
  readonly #known = new Map<string, Exposure>();

  constructor(graph: RunGraph) {
    this.#graph = graph;
  }

  /** Undefined for an entry point that takes no requests. */
  exposure({ access, steps }: CataloguedEntry): Exposure | undefined {
    if (!access) return undefined;
    const sure = steps.slice(0, access.surelyEntered).flat();
    const possible = steps.slice(access.surelyEntered, access.entered).flat();
    const key = JSON.stringify([sure, possible, access.followed, access.closed, access.unsure]);
    const exposure = this.#known.get(key) ?? this.#search(sure, possible, access);
    this.#known.set(key, exposure);
    return exposure;
  }

  /** Gives each path its `stranger`, which counts every way to the path's outcome. */
  marked(trace: EntryTrace): EntryTrace {
    const { access, steps } = trace.entry;
    if (!access) return trace;
    const isOpen = access.surelyEntered >= steps.length && access.closed.length + access.unsure.length === 0;
    let exposure: Exposure | undefined;
    const reachOf = ({ outcome, path: { course } }: TracedPath): StrangerReach => {
      // Where nothing is closed, a sure path is its own proof, and spares the search.
      if (isOpen && course.route === undefined && !isDoubtful(course)) return 'yes';
      exposure ??= this.exposure(trace.entry);
      return exposure?.get(this.#graph.catalogue.outcomes.get(outcome) as FinalOutcome) ?? 'no';
    };
    return { ...trace, paths: trace.paths.map((path) => ({ ...path, stranger: reachOf(path) })) };
  }

  #search(sure: CloneId[], possible: CloneId[], access: Access): Exposure {
    const graph = this.#graph;
    const [closed, unsure, followed] = [bySymbol(access.closed), bySymbol(access.unsure), new Set(access.followed)];
    const exposure = new Map<FinalOutcome, 'yes' | 'unsure'>();
    const add = (outcome: FinalOutcome, isSure: boolean): void => {
      if (isSure || !exposure.has(outcome)) exposure.set(outcome, isSure ? 'yes' : 'unsure');
    };
    const [search, visitedInPart] = [graph.newSearch(), new Set<Node>()];
    const visit = (node: Node, mayBeFollowed: boolean): Visit => [
      node,
      mayBeFollowed && followed.has(node.runnable.id),
    ];
    const starts = (clones: CloneId[]): Visit[] => graph.nodes(clones).map((node) => visit(node, true));
    const [surely, perhaps, requested] = [starts(sure), starts(possible), [] as Node[]];
    for (const queue of [surely, perhaps]) {
      for (const [node, isFollowed] of queue) {
        if (node.visitedBy === search || (isFollowed && visitedInPart.has(node))) continue;
        if (isFollowed) visitedInPart.add(node);
        else node.visitedBy = search;
        const key = symbolKeyOf(node.clone);
        const [never, maybe] = isFollowed ? [closed.get(key), unsure.get(key)] : [];
        const isSure = (line: number): boolean => queue === surely && !maybe?.includes(line);
        for (const outcome of node.outcomes) if (!never?.includes(outcome.line)) add(outcome, isSure(outcome.line));
        for (const { to, line, mark, request, isLink } of graph.arcs(node)) {
          // A link that the user gave has no line of its own.
          if (never?.includes(line) && mark !== 'user_link') continue;
          if (request && graph.catalogue.verdictOf(node.runnable.id, line, request.route) !== 'none')
            requested.push(to);
          else if (to.visitedBy === search) continue;
          else
            (isSure(line) && mark !== 'wide' && mark !== 'guess' ? surely : perhaps).push(
              visit(to, isFollowed && !isLink),
            );
        }
      }
    }
    // The server may send credentials of its own to another route, so nothing is known to be closed there.
    for (const node of graph.reach(requested, true)) for (const outcome of node.outcomes) add(outcome, false);
    return exposure;
  }
}

function bySymbol(lines: Access['closed']): Map<number, number[]> {
  const found = new Map<number, number[]>();
  for (const [clone, own] of lines) for (const line of own) addTo(found, symbolKeyOf(clone), line);
  return found;
}

/** Only the paths that a stranger may take, of the routes that do more for one than refuse. */
export function onlyExposed(traces: EntryTrace[], { outcomes }: Catalogue, needsPath: boolean): EntryTrace[] {
  const isResponse = ({ outcome }: TracedPath): boolean => outcomes.get(outcome)?.category === 'http_response';
  return traces.flatMap((trace) => {
    const paths = trace.paths.filter(({ stranger }) => stranger !== 'no');
    const isRefused = trace.entry.point.authentication === 'required' && paths.every(isResponse);
    return isRefused || (needsPath && paths.length === 0) ? [] : { ...trace, paths };
  });
}
