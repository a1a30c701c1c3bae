import { posix } from 'node:path';
import { Flow, isEqual, Unrepeatable } from '../flow/api.ts';
import type { FlowBuilder, FlowReader } from '../flow/api.ts';
import { distinct } from '../model/collections.ts';
import type { LinkedGraph } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import type { ReadCode } from '../model/ordered-code.ts';
import type { ProjectInfo } from '../model/rules.ts';
import { addLinks, behaviourOf } from './engine/behaviour.ts';
import { Feedback } from './engine/feedback.ts';
import { Readers } from './engine/file-scan.ts';
import { Findings, Join, LINKS, REGISTRATIONS, WARNINGS } from './engine/findings.ts';
import { withoutIdleEffects } from './engine/idle-frames.ts';
import { siteAt } from './engine/ids.ts';
import type { Library } from './engine/library.ts';
import { Matcher } from './engine/matcher.ts';
import { plainAppliers, rowScanner } from './engine/rows.ts';
import { fileScans, testScans } from './engine/scan.ts';
import { clientsOf, scanOpenCalls, unmatchedCalls } from './engine/unmatched.ts';
import { judge } from './families/access/judge.ts';
import { World } from './families/access/world.ts';
import { joinConsumers } from './families/channels/consumers.ts';
import { deliver } from './families/channels/delivery.ts';
import { channelAppliers } from './families/channels/rows.ts';
import { fillCopies, joinParts, reserveCopies } from './families/routing/bare/copies.ts';
import { linkRequests, routeRequests } from './families/requests/link.ts';
import { requestAppliers } from './families/requests/rules.ts';
import { prepareServer } from './families/routing/handing.ts';
import { joinRoutes } from './families/routing/routes.ts';
import { routingAppliers } from './families/routing/rows.ts';
import { testSetupFiles } from './libraries/test-setup.ts';
import { libraryNames, selectLibraries } from './selection.ts';
import type { Selection } from './selection.ts';

/** What solving leaves for the scans. */
interface Prepared {
  /** What each library's `prepare` returned. */
  states: unknown[];
}

/** A solved program, and what it was solved for. */
interface Solved {
  flow: Flow;
  project: ProjectInfo;
  libraries: Library[];
  prepared: Prepared;
  kept: Map<unknown, unknown>;
}

/** Turns the facts of all files, sorted by path, into one graph. The same input always gives the same graph. */
export class Linker {
  /** The tasks that the last link ran. */
  replayed: string[] = [];
  private readonly isKept: boolean;
  private last: Solved | undefined;

  /** One that is kept does again only what an edit reaches. A file or a project counts as changed unless it is the same object. */
  constructor(isKept: boolean) {
    this.isKept = isKept;
  }

  link(files: FileFacts[], project: ProjectInfo, readCode: ReadCode): LinkedGraph {
    const selection = selectLibraries(files, project);
    const setupFiles = testSetupFiles(files, project);
    const solved =
      this.update(files, setupFiles, project, selection) ?? this.start(files, setupFiles, project, selection);
    const graph = solved.flow.during(() => readOff(solved, files, selection, readCode));
    if (this.isKept) this.last = solved;
    return graph;
  }

  private update(
    files: FileFacts[],
    setupFiles: Set<string>,
    project: ProjectInfo,
    { libraries }: Selection,
  ): Solved | undefined {
    const { last } = this;
    this.last = undefined;
    if (last?.project !== project || !isEqual(last.libraries, libraries)) return undefined;
    const { flow } = last;
    try {
      return flow.during(() => {
        flow.setFiles(files, setupFiles);
        if (flow.isOutdated) return undefined;
        this.replayed = flow.solve();
        return last;
      });
    } catch (error) {
      if (error instanceof Unrepeatable && !process.env.CHAIN_MAP_STRICT_REPLAY) return undefined;
      throw error;
    }
  }

  private start(files: FileFacts[], setupFiles: Set<string>, project: ProjectInfo, { libraries }: Selection): Solved {
    const flow = new Flow({
      isKept: this.isKept,
      libraryNames: libraryNames(),
      readJson: (from, specifier) => project.documents.get(posix.join(posix.dirname(from), specifier)),
    });
    return flow.during(() => {
      flow.setFiles(files, setupFiles);
      const prepared = flow.prepare((builder) => prepare(builder, libraries, project));
      this.replayed = flow.solve();
      return { flow, project, libraries, prepared, kept: new Map() };
    });
  }
}

function readOff(solved: Solved, files: FileFacts[], selection: Selection, readCode: ReadCode): LinkedGraph {
  const { libraries, librariesByPackage } = selection;
  const { project } = solved;
  const flow = solved.flow.read;
  const paths = files.map(({ path }) => path);
  const findings = new Findings(
    { ...project, paths, libraries, modelledPackages: new Set(librariesByPackage.keys()) },
    solved.kept,
  );
  const readers = new Readers(flow, new Matcher(flow, libraries));
  scanFiles(readers, findings, selection, solved.prepared);
  let world: World | undefined;
  const found = new Join(findings, (task, rows) =>
    judge((world ??= new World(readers, rows, libraries, readCode)), task),
  );
  joinParts(found, flow);
  joinRows(found, libraries);
  const unmatched = unmatchedCalls(found);
  markRegistrations(found, flow);
  const routed = routeRequests(found, flow);
  const graph = solved.flow.graph(files);
  reserveCopies(found, graph);
  const requests = linkRequests(found, routed, graph);
  graph.warnings.push(...found.rows(WARNINGS));
  const connections = distinct(deliver(found, flow, graph), JSON.stringify);
  addLinks(graph, connections);
  addLinks(graph, [...found.rows(LINKS)]);
  connections.push(...fillCopies(found, flow, graph, connections));
  return { ...graph, behaviour: behaviourOf(found, withoutIdleEffects(found, flow), connections, requests, unmatched) };
}

function prepare(flow: FlowBuilder, libraries: Library[], project: ProjectInfo): Prepared {
  const feedback = new Feedback(flow, new Matcher(flow.read, libraries), project);
  const states = libraries.map((library) => {
    feedback.addRows(library);
    const state = library.prepare?.(feedback);
    prepareServer(feedback, library);
    return state;
  });
  return { states };
}

function scanFiles(readers: Readers, findings: Findings, selection: Selection, { states }: Prepared): void {
  const { libraries, librariesByPackage } = selection;
  const applyRows = rowScanner(
    libraries.flatMap((library) =>
      [routingAppliers, plainAppliers, channelAppliers, requestAppliers].flatMap((of) => of(library)),
    ),
    libraries,
  );
  const clients = clientsOf(librariesByPackage);
  for (const file of fileScans(readers, findings)) {
    applyRows(file);
    libraries.forEach((library, index) => library.scan?.(file, states[index]));
    scanOpenCalls(file, clients);
  }
  for (const file of testScans(readers, findings)) for (const library of libraries) library.scanTest?.(file);
}

function joinRows(found: Join, libraries: Library[]): void {
  for (const library of libraries) library.join?.(found);
  joinConsumers(found);
  joinRoutes(found);
  for (const library of libraries) library.finish?.(found);
}

function markRegistrations(found: Join, flow: FlowReader): void {
  const markings = found.rows(REGISTRATIONS).flatMap(({ clone, call, clones, via, isResolved }) => {
    const site = siteAt(flow, clone, call);
    return site ? { site, registers: clones.flatMap((id) => flow.frame(id) ?? []), linkedVia: via, isResolved } : [];
  });
  flow.mark(markings);
}
