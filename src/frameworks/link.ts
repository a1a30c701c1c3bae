import { posix } from 'node:path';
import { solveFlow } from '../flow/api.ts';
import type { FlowBuilder, FlowReader, LibraryCall } from '../flow/api.ts';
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
  /** The calls that a rule matched while solving. */
  followed: ReadonlySet<LibraryCall>;
}

/** Turns the facts of all files, sorted by path, into one graph. The same input always gives the same graph. */
export function link(files: FileFacts[], project: ProjectInfo, readCode: ReadCode): LinkedGraph {
  const selection = selectLibraries(files, project);
  const { libraries, librariesByPackage } = selection;
  const solved = solveFlow(files, {
    setupFiles: testSetupFiles(files, project),
    libraryNames: libraryNames(),
    readJson: (from, specifier) => project.documents.get(posix.join(posix.dirname(from), specifier)),
    prepare: (builder) => prepare(builder, libraries, project),
  });
  const { flow } = solved;
  const paths = files.map(({ path }) => path);
  const findings = new Findings({ ...project, paths, libraries, modelledPackages: new Set(librariesByPackage.keys()) });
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
  const graph = solved.graph();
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
  return { states, followed: feedback.matched };
}

function scanFiles(readers: Readers, findings: Findings, selection: Selection, { states, followed }: Prepared): void {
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
    scanOpenCalls(file, clients, followed);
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
  for (const { clone, call, clones, via } of found.rows(REGISTRATIONS)) {
    const site = siteAt(flow, clone, call);
    const frames = clones.flatMap((id) => flow.frame(id) ?? []);
    if (site) flow.markRegistered(site, frames, via);
  }
}
