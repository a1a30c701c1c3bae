import { posix } from 'node:path';
import type { LibraryCall } from '../flow/core/frames.ts';
import { Program } from '../flow/core/program.ts';
import { collectGraph } from '../flow/results/graph.ts';
import { solve } from '../flow/solve.ts';
import type { Behaviour, Connection, UnmatchedCall } from '../model/behaviour.ts';
import type { LinkedGraph } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import type { ProjectInfo } from '../model/rules.ts';
import { Feedback } from './engine/feedback.ts';
import { withoutIdleEffects } from './engine/idle-frames.ts';
import { Matcher } from './engine/matcher.ts';
import { Recognition } from './engine/recognition.ts';
import { applyRouteRows } from './families/routing/rows.ts';
import { assembleRoutes } from './families/routing/routes.ts';
import { applyRows } from './engine/rows.ts';
import { unmatchedCalls } from './engine/unmatched.ts';
import { joinChannels } from './jobs/join.ts';
import { pinNames } from './engine/names/index.ts';
import { selectLibraries } from './selection.ts';
import { testSetupFiles } from './libraries/test-setup.ts';

const NO_PROJECT: ProjectInfo = { manifests: new Map(), documents: new Map(), rules: [], entries: [] };

/** Turns the facts of all files, sorted by path, into one graph. The same input always gives the same graph. */
export function link(files: FileFacts[], project: ProjectInfo = NO_PROJECT): LinkedGraph {
  const { libraries, librariesByPackage } = selectLibraries(files, project.rules);
  const setupFiles = testSetupFiles(files, project);
  let followed: Iterable<LibraryCall> = [];
  const solution = solve(new Program(files, setupFiles), (solver) => {
    solver.readJson = (from, specifier) => project.documents.get(posix.join(posix.dirname(from), specifier));
    const feedback = new Feedback(solver, new Matcher(libraries), project);
    followed = feedback.matched;
    for (const library of libraries) {
      feedback.addRows(library);
      library.prepare?.(solver, feedback);
    }
  });
  const cx = new Recognition(solution.solver, new Matcher(libraries), project, [...librariesByPackage.keys()]);
  applyRouteRows(cx, libraries);
  for (const library of libraries) applyRows(cx, library);
  for (const library of libraries) library.recognise?.(cx);
  assembleRoutes(cx);
  for (const library of libraries) library.conclude?.(cx);
  const unmatched = unmatchedCalls(cx, librariesByPackage, new Set([...followed, ...cx.matched]));
  pinNames(cx);
  const graph = collectGraph(solution, files);
  graph.warnings.push(...cx.warnings);
  const connections = distinct(joinChannels(cx, graph));
  addLinks(graph, connections);
  return { ...graph, behaviour: behaviourOf(cx, connections, unmatched) };
}

function addLinks({ clones, cloneEdges, edges }: Omit<LinkedGraph, 'behaviour'>, connections: Connection[]): void {
  const links = distinct(
    connections.flatMap(({ kind: via, clone: from, line, listeners }) =>
      listeners.map((to) => ({ from, to, line, via })),
    ),
  );
  for (const edge of links) cloneEdges.push({ ...edge, kind: 'link' });
  const merged = links.map((edge) => ({
    ...edge,
    from: clones[edge.from]?.symbol ?? '',
    to: clones[edge.to]?.symbol ?? '',
  }));
  for (const edge of distinct(merged)) edges.push({ ...edge, kind: 'link' });
}

function behaviourOf(cx: Recognition, connections: Connection[], unmatched: UnmatchedCall[]): Behaviour {
  const entries = mergeEntries(cx.entries);
  const effects = distinct(withoutIdleEffects(cx), (effect) => ({ ...effect, rule: '' }));
  const rules = [...entries, ...effects, ...connections].map(({ rule }) => rule.slice(0, rule.lastIndexOf('/')));
  const frameworks = [...new Set(rules)].toSorted();
  const conventional = [...cx.conventional].toSorted();
  const modelledPackages = [...cx.modelledPackages].toSorted();
  return {
    entries,
    effects,
    connections,
    conventional,
    pinned: cx.pins.list(),
    frameworks,
    modelledPackages,
    unmatched,
  };
}

/** Clones of one registration are one entry, which may run any of their handlers. */
function mergeEntries(entries: Behaviour['entries']): Behaviour['entries'] {
  const merged = new Map<string, Behaviour['entries'][number]>();
  for (const entry of entries) {
    const key = JSON.stringify([entry.category, entry.label, entry.file, entry.line, entry.symbol]);
    const known = merged.get(key);
    merged.set(key, known ? { ...known, handlers: [...new Set([...known.handlers, ...entry.handlers])] } : entry);
  }
  return [...merged.values()];
}

function distinct<T>(items: T[], identity: (item: T) => unknown = (item) => item): T[] {
  const seen = new Map<string, T>();
  for (const item of items) {
    const key = JSON.stringify(identity(item));
    if (!seen.has(key)) seen.set(key, item);
  }
  return [...seen.values()];
}
