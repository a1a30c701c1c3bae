// React Router's data routers, whose loaders and actions run in the browser.
import { posix } from 'node:path';
import type { Frame, Site } from '../../flow/api.ts';
import type { FileScan } from '../engine/file-scan.ts';
import type { Library } from '../engine/library.ts';
import { Evaluator } from '../families/requests/evaluator.ts';
import { BROWSER_ROUTES } from '../families/requests/rows.ts';
import type { Term } from '../families/requests/terms.ts';
import { textsOf } from '../families/requests/texts.ts';

const NAME = 'data-router';
const MAX_DEPTH = 16;

export const dataRouter: Library = {
  name: NAME,
  scan(file) {
    for (const { call } of file.calls(NAME, '<{react-router,react-router-dom}>.create{Browser,Hash,Memory}Router')) {
      const { site } = call;
      const on = new Evaluator(file.flow, site.frame);
      for (const term of on.argument(on.anyRun(site.frame), site, 0)) scanRoutes(file, site, term, '/', 0);
    }
  },
};

/** `term` is a route, a list of them, a `<Route>` or what `createRoutesFromElements` makes of one. */
function scanRoutes(file: FileScan, site: Site, term: Term, parent: string, depth: number): void {
  if (depth > MAX_DEPTH || (term.kind !== 'literal' && term.kind !== 'made')) return;
  const on = new Evaluator(file.flow, site.frame);
  const inner = term.kind === 'made' ? on.argument(term.run, term.site, 0) : on.elements(term);
  for (const each of inner) scanRoutes(file, site, each, parent, depth + 1);
  if (term.kind === 'made' || inner.length > 0) return;
  const field = (name: string): Term[] => on.field([term], name, true);
  const [own = ''] = textsOf(on, field('path'));
  const path = posix.resolve(parent, own);
  const shows = [...framesOf(file, field('Component')), ...rendered(file, on, field('element'), 0)];
  const actions = addEntries(file, site, `action ${path}`, field('action'));
  addEntries(file, site, `loader ${path}`, field('loader'));
  file.emit(BROWSER_ROUTES, { file: file.path, path, shows: shows.map(({ id }) => id), actions });
  for (const child of field('children')) scanRoutes(file, site, child, path, depth + 1);
}

function addEntries(file: FileScan, site: Site, label: string, functions: Term[]): number[] {
  const closures = framesOf(file, functions).flatMap(({ closure }) => closure ?? []);
  const handler = file.handler(closures, site);
  if (!handler) return [];
  const at = { frame: site.frame, line: site.fact.line, rule: `${NAME}/route` };
  file.addEntry({ ...at, category: 'lifecycle_hook', label, trigger: 'navigation', needsOutcome: false, handler });
  return handler.frames.map(({ id }) => id);
}

function framesOf({ flow }: FileScan, terms: Term[]): Frame[] {
  return terms.flatMap((term) => (term.kind === 'function' ? flow.framesOfFn(term.fn) : []));
}

/** The innermost components of an element, such as the page inside a guard. */
function rendered(file: FileScan, on: Evaluator, elements: Term[], depth: number): Frame[] {
  return elements.flatMap((element) => {
    if (element.kind !== 'made' || depth > MAX_DEPTH) return [];
    const children = on.field(on.argument(element.run, element.site, 0), 'children', true);
    const inner = rendered(file, on, [...children, ...children.flatMap((it) => on.elements(it))], depth + 1);
    return inner.length > 0 ? inner : file.flow.targets(element.site).map(({ frame }) => frame);
  });
}
