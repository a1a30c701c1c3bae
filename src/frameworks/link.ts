import { posix } from 'node:path';
import type { LibraryCall } from '../flow/api.ts';
import { Program } from '../flow/core/program.ts';
import { collectGraph } from '../flow/results/graph.ts';
import { solve } from '../flow/solve.ts';
import { distinct } from '../model/collections.ts';
import type { LinkedGraph } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import type { ProjectInfo } from '../model/rules.ts';
import { addLinks, behaviourOf } from './engine/behaviour.ts';
import { Feedback } from './engine/feedback.ts';
import { Readers } from './engine/file-scan.ts';
import { Findings, Join, REGISTRATIONS, WARNINGS } from './engine/findings.ts';
import { withoutIdleEffects } from './engine/idle-frames.ts';
import { siteAt } from './engine/ids.ts';
import { Matcher } from './engine/matcher.ts';
import { endsToRows, wholeProject } from './engine/old-hooks.ts';
import { plainAppliers, rowScanner } from './engine/rows.ts';
import { fileScans, testScans } from './engine/scan.ts';
import { clientsOf, scanOpenCalls, unmatchedCalls } from './engine/unmatched.ts';
import { joinConsumers } from './families/channels/consumers.ts';
import { deliver } from './families/channels/delivery.ts';
import { channelAppliers } from './families/channels/rows.ts';
import { prepareServer } from './families/routing/handing.ts';
import { joinRoutes } from './families/routing/routes.ts';
import { routingAppliers } from './families/routing/rows.ts';
import { testSetupFiles } from './libraries/test-setup.ts';
import { libraryNames, selectLibraries } from './selection.ts';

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
      const state = library.prepare?.(solver, feedback);
      prepareServer(feedback, library);
      return state;
    });
  });
  const paths = files.map(({ path }) => path);
  const findings = new Findings({ ...project, paths, libraries, modelledPackages: new Set(librariesByPackage.keys()) });
  const readers = new Readers(solution.solver, new Matcher(libraries));
  const applyRows = rowScanner(
    libraries.flatMap((library) => [routingAppliers, plainAppliers, channelAppliers].flatMap((of) => of(library))),
    libraries,
  );
  const clients = clientsOf(librariesByPackage);
  for (const file of fileScans(readers, findings)) {
    applyRows(file);
    libraries.forEach((library, index) => library.scan?.(file, states[index]));
    scanOpenCalls(file, clients, followed);
  }
  for (const file of testScans(readers, findings)) for (const library of libraries) library.scanTest?.(file);
  const found = new Join(findings);
  const cx = wholeProject(readers, findings);
  for (const library of libraries) library.recognise?.(cx);
  endsToRows(cx);
  for (const library of libraries) library.join?.(found);
  joinConsumers(found);
  joinRoutes(found);
  for (const library of libraries) library.conclude?.(cx);
  for (const library of libraries) library.finish?.(found);
  const unmatched = unmatchedCalls(found);
  const { flow } = readers;
  for (const { clone, call, clones } of found.rows(REGISTRATIONS)) {
    const site = siteAt(flow, clone, call);
    if (site)
      flow.markRegistered(
        site,
        clones.flatMap((id) => flow.frame(id) ?? []),
      );
  }
  const graph = collectGraph(solution, files);
  graph.warnings.push(...found.rows(WARNINGS));
  const connections = distinct(deliver(found, flow, graph), JSON.stringify);
  addLinks(graph, connections);
  return { ...graph, behaviour: behaviourOf(found, withoutIdleEffects(found, flow), connections, unmatched) };
}
