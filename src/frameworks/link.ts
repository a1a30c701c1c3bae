import { posix } from 'node:path';
import type { LibraryCall } from '../flow/core/frames.ts';
import { Program } from '../flow/core/program.ts';
import { collectGraph } from '../flow/results/graph.ts';
import { solve } from '../flow/solve.ts';
import type { Behaviour, Connection, Entry, Pin, UnmatchedCall } from '../model/behaviour.ts';
import type { LinkedGraph } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import type { ProjectInfo } from '../model/rules.ts';
import { Feedback } from './engine/feedback.ts';
import { withoutIdleEffects } from './engine/idle-frames.ts';
import { Matcher } from './engine/matcher.ts';
import { REGISTERS } from '../model/behaviour.ts';
import { compareText } from '../model/collections.ts';
import { Readers } from './engine/file-scan.ts';
import { CONVENTIONAL, ENTRIES, Findings, Join, PINS, REGISTRATIONS, WARNINGS } from './engine/findings.ts';
import type { EffectRow } from './engine/findings.ts';
import { callNumber } from './engine/ids.ts';
import { endsToRows, rowsToEnds, wholeProject } from './engine/old-hooks.ts';
import { fileScans, testScans } from './engine/scan.ts';
import { channelAppliers } from './families/channels/rows.ts';
import { applyRouteRows } from './families/routing/rows.ts';
import { assembleRoutes } from './families/routing/routes.ts';
import { plainAppliers, RowIndex } from './engine/rows.ts';
import { clientsOf, scanOpenCalls, unmatchedCalls } from './engine/unmatched.ts';
import { joinChannels } from './families/channels/join.ts';
import { libraryNames, selectLibraries } from './selection.ts';
import { testSetupFiles } from './libraries/test-setup.ts';

const NO_PROJECT: ProjectInfo = { manifests: new Map(), documents: new Map(), rules: [], entries: [] };

/** Turns the facts of all files, sorted by path, into one graph. The same input always gives the same graph. */
export function link(files: FileFacts[], project: ProjectInfo = NO_PROJECT): LinkedGraph {
  const { libraries, librariesByPackage } = selectLibraries(files, project.rules);
  const setupFiles = testSetupFiles(files, project);
  let followed: ReadonlySet<LibraryCall> = new Set();
  let states: unknown[] = [];
  const solution = solve(new Program(files, setupFiles, libraryNames()), (solver) => {
    solver.readJson = (from, specifier) => project.documents.get(posix.join(posix.dirname(from), specifier));
    const feedback = new Feedback(solver, new Matcher(libraries), project);
    followed = feedback.matched;
    states = libraries.map((library) => {
      feedback.addRows(library);
      return library.prepare?.(solver, feedback);
    });
  });
  const paths = files.map(({ path }) => path);
  const findings = new Findings({ ...project, paths, modelledPackages: new Set(librariesByPackage.keys()) });
  const readers = new Readers(solution.solver, new Matcher(libraries));
  const rows = new RowIndex(
    libraries.flatMap((library) => [...plainAppliers(library), ...channelAppliers(library)]),
    libraries,
  );
  const clients = clientsOf(librariesByPackage);
  for (const file of fileScans(readers, findings)) {
    rows.apply(file);
    libraries.forEach((library, index) => library.scan?.(file, states[index]));
    scanOpenCalls(file, clients, followed);
  }
  for (const file of testScans(readers, findings)) for (const library of libraries) library.scanTest?.(file);
  const found = new Join(findings);
  const cx = wholeProject(readers, findings);
  applyRouteRows(cx, libraries);
  for (const library of libraries) library.recognise?.(cx);
  endsToRows(cx);
  for (const library of libraries) library.join?.(found);
  assembleRoutes(cx);
  for (const library of libraries) library.conclude?.(cx);
  for (const library of libraries) library.finish?.(found);
  const unmatched = unmatchedCalls(found);
  rowsToEnds(cx, found);
  for (const { clone, call, clones } of found.rows(REGISTRATIONS)) {
    const site = solution.solver.frames[clone]?.sites.find((it) => callNumber(it) === call);
    for (const target of site?.targets ?? [])
      if (target.kind === 'passed' && clones.includes(target.frame.id)) target.via = REGISTERS;
  }
  const graph = collectGraph(solution, files);
  graph.warnings.push(...found.rows(WARNINGS));
  const connections = distinct(joinChannels(cx, graph));
  addLinks(graph, connections);
  return { ...graph, behaviour: behaviourOf(found, withoutIdleEffects(cx), connections, unmatched) };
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

function behaviourOf(found: Join, rows: EffectRow[], connections: Connection[], unmatched: UnmatchedCall[]): Behaviour {
  const entries = mergeEntries(found.rows(ENTRIES));
  const effects = distinct(
    rows.map(({ call: _call, ...effect }) => effect),
    (effect) => ({ ...effect, rule: '' }),
  );
  const rules = [...entries, ...effects, ...connections].map(({ rule }) => rule.slice(0, rule.lastIndexOf('/')));
  return {
    entries,
    effects,
    connections,
    conventional: [...new Set(found.rows(CONVENTIONAL))].toSorted(),
    pinned: mergePins(found.rows(PINS)),
    frameworks: [...new Set(rules)].toSorted(),
    modelledPackages: [...found.project.modelledPackages].toSorted(),
    unmatched,
  };
}

/** The first reason given stands, but a use outweighs a mention. */
function mergePins(pins: readonly Pin[]): Pin[] {
  const merged = new Map<string, Pin>();
  for (const pin of pins) {
    const known = merged.get(pin.symbol);
    if (!known || (pin.isUsed && !known.isUsed)) merged.set(pin.symbol, pin);
  }
  return [...merged.values()].sort((a, b) => compareText(a.symbol, b.symbol));
}

/** Clones of one registration are one entry, which may run any of their handlers. */
function mergeEntries(entries: readonly Entry[]): Entry[] {
  const merged = new Map<string, Entry>();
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
