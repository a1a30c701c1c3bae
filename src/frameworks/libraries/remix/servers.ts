// A server of the project's own that hands its requests to the application gives its middleware to every route.
import { posix } from 'node:path';
import { HOLE } from '../../../flow/api.ts';
import type { Value } from '../../../flow/api.ts';
import type { Match } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { ENDPOINTS } from '../../families/routing/tree.ts';
import { ADAPTER_RUNS, ADAPTERS as ADAPTER_ROWS } from '../../families/routing/router-rows.ts';
import {
  addAdapter,
  addAdapterRuns,
  addMount,
  registrationOf,
  routerAt,
  routerOf,
} from '../../families/routing/routers.ts';
import { ADAPTERS, HONO_SERVER } from './context.ts';

/** The official template loads its Express application so in development, and from the bundle in production. */
const LOAD_MODULE = '<vite>.createServer().ssrLoadModule';

export function loadModules(feedback: Feedback): void {
  const { flow, project } = feedback;
  feedback.onCall('remix', LOAD_MODULE, ({ site, args, result }) => {
    const from = site.frame.fn.unit.path;
    const roots = [...project.manifests.keys()].filter((root) => root === '' || from.startsWith(`${root}/`));
    const root = roots.toSorted((a, b) => b.length - a.length)[0] ?? '';
    flow.watchTexts(args.cells[0], (path) => {
      const module = path.includes(HOLE) ? undefined : flow.read.module(posix.join('.', root, path));
      if (module) flow.add(result, module.exports);
    });
  });
}

/** `application` is its router. */
export function scanServers(file: FileScan, application: string): void {
  for (const match of file.calls('remix', ADAPTERS)) {
    const router = addAdapter(file, match.call, ['']);
    addMount(file, router, application, registrationOf(match, ''));
    // The project's own function that hands requests over runs before every route.
    file.emit(ENDPOINTS, { router, path: '' });
  }
  addAdapterRuns(file, 'remix', ADAPTERS);
  for (const match of file.calls('remix', HONO_SERVER)) mountInHono(file, match, application);
  for (const { frame } of file.calls('remix', LOAD_MODULE)) {
    for (const match of file.calls('express', '$router').filter((it) => it.frame === frame)) {
      const router = routerAt(file, match);
      file.emit(ADAPTER_ROWS, { router, prefixes: [''] });
      file.emit(ADAPTER_RUNS, { router, clone: frame.id });
    }
  }
}

/** Each of these options sets up the one Hono application, which then gets the routes. The innermost comes first. */
function mountInHono(file: FileScan, match: Match, application: string): void {
  const { flow, matcher, read } = file;
  const handed = flow.targets(match.call.site);
  const givenTo = (option: string): Value[] =>
    handed
      .filter(({ frame }) => frame.closure && read.values(match, `arg0.${option}`).includes(frame.closure))
      .flatMap(({ args }) => flow.values(args.cells[0]));
  let inner = application;
  for (const app of [...givenTo('configure'), ...givenTo('beforeAll'), ...read.values(match, 'arg0.app')]) {
    const [subject] = app.kind === 'library' ? matcher.subjects(app, 'hono:app') : [];
    if (!subject) continue;
    const outer = routerOf(file, subject);
    addMount(file, outer, inner, registrationOf(match, ''));
    inner = outer;
  }
}
