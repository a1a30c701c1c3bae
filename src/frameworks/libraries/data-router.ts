// React Router's data routers, whose loaders and actions run in the browser.
// Recognised: loaders and actions. A form runs its route's action if the page is the `Component`, or the default export
// beside the action or loader.
// Not recognised: `lazy` routes; a list of routes that is spread.
import { posix } from 'node:path';
import type { Frame, Site } from '../../flow/api.ts';
import type { FileScan } from '../engine/file-scan.ts';
import { callNumber } from '../engine/ids.ts';
import type { Library } from '../engine/library.ts';
import { Evaluator } from '../families/requests/evaluator.ts';
import { BROWSER_ROUTES } from '../families/requests/rows.ts';
import type { Term } from '../families/requests/terms.ts';
import { textsOf } from '../families/requests/texts.ts';

const NAME = 'data-router';
const MAX_DEPTH = 16;

export const dataRouter: Library = {
  name: NAME,
  packages: ['react-router', 'react-router-dom'],
  scan(file) {
    for (const { call } of file.calls(NAME, '$react-router:package.create*Router'))
      for (const list of givenAt(file, call.site)) scanList(file, call.site, list, '/', 0);
    for (const { call } of file.calls(NAME, '$react-router:package.Route')) {
      for (const route of givenAt(file, call.site)) {
        const own = pathOf(file, call.site, route);
        // Which element it is written in is not known, so a relative path is kept apart from all others.
        const path = own.startsWith('/') ? own : posix.join(`/~${call.site.frame.id}-${callNumber(call.site)}`, own);
        addRoute(file, call.site, route, path, own || 'index');
      }
    }
  },
};

function givenAt({ flow }: FileScan, site: Site): Term[] {
  const on = new Evaluator(flow, site.frame);
  return on.argument(on.anyRun(site.frame), site, 0);
}

function fieldOf({ flow }: FileScan, site: Site, route: Term, name: string): Term[] {
  return new Evaluator(flow, site.frame).field([route], name, true);
}

function pathOf(file: FileScan, site: Site, route: Term): string {
  return textsOf(new Evaluator(file.flow, site.frame), fieldOf(file, site, route, 'path'))[0] ?? '';
}

function scanList(file: FileScan, site: Site, list: Term, parent: string, depth: number): void {
  if (depth > MAX_DEPTH) return;
  for (const route of new Evaluator(file.flow, site.frame).elements(list)) {
    const path = posix.resolve(parent, pathOf(file, site, route));
    addRoute(file, site, route, path, path);
    for (const children of fieldOf(file, site, route, 'children')) scanList(file, site, children, path, depth + 1);
  }
}

function addRoute(file: FileScan, site: Site, route: Term, path: string, name: string): void {
  const framesOf = (field: string): Frame[] =>
    fieldOf(file, site, route, field).flatMap((term) =>
      term.kind === 'function' ? file.flow.framesOfFn(term.fn) : [],
    );
  const [actions = [], loaders = []] = ['action', 'loader'].map((field) =>
    addEntry(file, site, `${field} ${name}`, framesOf(field)),
  );
  // An element has no value to follow. A route's page is by custom the default export beside its action or loader.
  const beside = [...actions, ...loaders]
    .flatMap(({ fn }) => (fn.unit === file.unit ? [] : file.exported(fn.unit.path, 'default')))
    .flatMap(({ fn }) => file.flow.framesOfFn(fn));
  const named = framesOf('Component');
  const shows = (named.length > 0 ? named : beside).map(({ id }) => id);
  file.emit(BROWSER_ROUTES, { file: file.path, path, shows, actions: actions.map(({ id }) => id) });
}

function addEntry(file: FileScan, site: Site, label: string, frames: Frame[]): Frame[] {
  const handler = file.handler(
    frames.flatMap(({ closure }) => closure ?? []),
    site,
  );
  if (!handler) return [];
  const at = { frame: site.frame, line: site.fact.line, rule: `${NAME}/route` };
  file.addEntry({ ...at, category: 'lifecycle_hook', label, trigger: 'navigation', needsOutcome: false, handler });
  return handler.frames;
}
