import { posix } from 'node:path';
import { Flow, isEqual, Unrepeatable } from '../flow/api.ts';
import type { FlowBuilder } from '../flow/api.ts';
import type { LinkedGraph } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import type { ReadCode } from '../model/ordered-code.ts';
import type { ProjectInfo } from '../model/rules.ts';
import { behaviourOf } from './engine/behaviour.ts';
import { Feedback } from './engine/feedback.ts';
import { Readers } from './engine/file-scan.ts';
import { Findings, Join, LINKS, REGISTRATIONS, WARNINGS } from './engine/findings.ts';
import type { Library } from './engine/library.ts';
import { Matcher } from './engine/matcher.ts';
import { WatchedProject } from './engine/project.ts';
import { plainAppliers, rowScanner } from './engine/rows.ts';
import { Scans } from './engine/scan.ts';
import type { Scanner } from './engine/scan.ts';
import { scanOpenCalls, unmatchedCalls } from './engine/unmatched.ts';
import { Verdicts } from './families/access/verdicts.ts';
import { World } from './families/access/world.ts';
import { joinConsumers } from './families/channels/consumers.ts';
import { CONNECTIONS, deliver } from './families/channels/delivery.ts';
import { channelAppliers } from './families/channels/rows.ts';
import { fillCopies, joinParts, reserveCopies } from './families/routing/bare/copies.ts';
import { addRequestLinks, linkRequests, REQUEST_LINKS } from './families/requests/link.ts';
import { requestAppliers } from './families/requests/rules.ts';
import { prepareServer } from './families/routing/handing.ts';
import { joinResponses } from './families/routing/responses.ts';
import { joinRoutes } from './families/routing/routes.ts';
import { routingAppliers } from './families/routing/rows.ts';
import { testSetupFiles } from './libraries/test-setup.ts';
import { libraryNames, Selector } from './selection.ts';
import type { Selection } from './selection.ts';

/** A solved program, and what it was solved for. */
interface Solved {
  flow: Flow;
  project: WatchedProject;
  libraries: Library[];
  scans: Scans;
  found: Join;
  verdicts: Verdicts;
}

/** Turns the facts of all files, sorted by path, into one graph. The same input always gives the same graph. */
export class Linker {
  /** The tasks that the last link ran. */
  replayed: string[] = [];
  /** The files whose ordered code the last link's result depends on. */
  followed: string[] = [];
  private readonly isKept: boolean;
  private readonly selector = new Selector();
  private last: Solved | undefined;

  /** One that is kept does again only what an edit reaches. A file counts as changed unless it is the same object. */
  constructor(isKept: boolean) {
    this.isKept = isKept;
  }

  link(files: FileFacts[], project: ProjectInfo, readCode: ReadCode): LinkedGraph {
    const selection = this.selector.select(files, project);
    const setupFiles = testSetupFiles(files, project);
    const solved =
      this.update(files, setupFiles, project, selection) ?? this.start(files, setupFiles, project, selection);
    const graph = solved.flow.during(() => readOff(solved, files, readCode));
    this.followed = solved.verdicts.world.followed;
    if (this.isKept) this.last = solved;
    return graph;
  }

  private update(
    files: FileFacts[],
    setupFiles: Set<string>,
    project: ProjectInfo,
    { libraries, librariesByPackage }: Selection,
  ): Solved | undefined {
    const { last } = this;
    this.last = undefined;
    if (!last || last.flow.isWasteful || !isEqual(last.libraries, libraries)) return undefined;
    const { flow } = last;
    try {
      return flow.during(() => {
        flow.setFiles(files, setupFiles, importsAny(librariesByPackage));
        last.project.update(project, flow.read.files(), librariesByPackage);
        if (flow.isOutdated) return undefined;
        this.replayed = flow.solve();
        return last;
      });
    } catch (error) {
      if (error instanceof Unrepeatable && !process.env.CHAIN_MAP_STRICT_REPLAY) return undefined;
      throw error;
    }
  }

  private start(
    files: FileFacts[],
    setupFiles: Set<string>,
    info: ProjectInfo,
    { libraries, librariesByPackage }: Selection,
  ): Solved {
    const project = new WatchedProject(info, libraries);
    const flow = new Flow({
      isKept: this.isKept,
      libraryNames: libraryNames(),
      readJson: (from, specifier) => project.view.documents.get(posix.join(posix.dirname(from), specifier)),
    });
    return flow.during(() => {
      flow.setFiles(files, setupFiles, importsAny(librariesByPackage));
      project.update(info, flow.read.files(), librariesByPackage);
      const states = flow.prepare((builder) => prepare(builder, libraries, project.view));
      this.replayed = flow.solve();
      const readers = new Readers(flow.read, new Matcher(flow.read, libraries));
      const findings = new Findings(project.view);
      const scans = new Scans(readers, findings, scannerOf(libraries, states));
      const found: Join = new Join(findings, (task) => verdicts.of(task));
      const verdicts = new Verdicts(new World(readers, found, libraries), this.isKept);
      return { flow, project, libraries, scans, found, verdicts };
    });
  }
}

function readOff(solved: Solved, files: FileFacts[], readCode: ReadCode): LinkedGraph {
  const { libraries, found, verdicts } = solved;
  const flow = solved.flow.read;
  solved.scans.update();
  verdicts.world.setCode(readCode);
  joinParts(found, flow);
  joinRows(found, libraries);
  verdicts.sweep();
  const unmatched = found.step(unmatchedCalls, () => unmatchedCalls(found));
  flow.mark(found.rows(REGISTRATIONS));
  const graph = solved.flow.graph();
  const requests = linkRequests(found, flow);
  reserveCopies(found, graph);
  addRequestLinks(found, graph);
  deliver(found, flow, graph, found.rows(REQUEST_LINKS));
  graph.addLinks(found.rows(LINKS));
  fillCopies(found, flow, graph);
  const connections = [...found.rows(CONNECTIONS)];
  const behaviour = behaviourOf(found, flow, connections, requests, unmatched);
  return graph.finish(behaviour, found.rows(WARNINGS));
}

function importsAny(covered: Selection['librariesByPackage']): boolean {
  return [...covered.keys()].some((name) => name !== 'global');
}

/** Gives each library's state. */
function prepare(flow: FlowBuilder, libraries: Library[], project: ProjectInfo): unknown[] {
  const feedback = new Feedback(flow, new Matcher(flow.read, libraries), project);
  return libraries.map((library) => {
    feedback.addRows(library);
    const state = library.prepare?.(feedback);
    prepareServer(feedback, library);
    return state;
  });
}

function scannerOf(libraries: Library[], states: unknown[]): Scanner {
  const applyRows = rowScanner(
    libraries.flatMap((library) =>
      [routingAppliers, plainAppliers, channelAppliers, requestAppliers].flatMap((of) => of(library)),
    ),
    libraries,
  );
  return {
    scan(file) {
      applyRows(file);
      libraries.forEach((library, index) => library.scan?.(file, states[index]));
      scanOpenCalls(file);
    },
    scanTest(file) {
      for (const library of libraries) library.scanTest?.(file);
    },
  };
}

function joinRows(found: Join, libraries: Library[]): void {
  libraries.forEach((library, index) => library.join && found.step(`join ${index}`, () => library.join?.(found)));
  found.step(joinConsumers, () => joinConsumers(found));
  found.step(joinResponses, () => joinResponses(found));
  found.step(joinRoutes, () => joinRoutes(found));
  libraries.forEach((library, index) => library.finish && found.step(`finish ${index}`, () => library.finish?.(found)));
}
