// Next.js finds routes, middleware and pages by their files' paths and the names of their exports.
import { libraryInstance } from '../../../flow/api.ts';
import type { Value } from '../../../flow/api.ts';
import { ObjectLiteral, OP } from '../../../model/fact-fields.ts';
import { Op } from '../../../model/flow-facts.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { addExportedRoute, exportedAs, keepExports, placeOfExport } from '../../families/routing/exported.ts';
import { handArgument } from '../../families/routing/handing.ts';
import { addWebResponse, WEB_RESPONSES } from '../../families/routing/responses.ts';
import { addUse, setPrefixes } from '../../families/routing/routers.ts';
import { joinActions, scanActions } from './actions.ts';
import { applicationFiles } from './files.ts';
import type { ApplicationFile } from './files.ts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
const INSTRUMENTATION = ['register', 'onRequestError', 'onRouterTransitionStart'];
const MIDDLEWARE_FILES = rowKind<string>('next/middleware files');

export function prepareNext({ flow, project }: Feedback): Map<string, ApplicationFile> {
  const { read } = flow;
  const files = applicationFiles(project, read);
  flow.whenSettled(() => {
    const response = flow.constant(libraryInstance('next', 'NextApiResponse'));
    for (const [path, { role }] of files) {
      const handlers = role.kind === 'api' ? read.exported(path, 'default') : [];
      for (const closure of handlers.flatMap((value) => read.closures(value))) handArgument(flow, closure, 1, response);
    }
  });
  return files;
}

export function scanNext(file: FileScan, files: Map<string, ApplicationFile>): void {
  if (files.size === 0) return;
  for (const match of file.calls('next', WEB_RESPONSES)) addWebResponse(file, match, 'next');
  scanActions(file);
  const { root, role } = files.get(file.path) ?? {};
  if (!role || role.kind === 'other') return;
  const router = `next ${root}`;
  keepExports(file, ['getInitialProps']);
  if (role.kind === 'api' || role.kind === 'route')
    for (const name of role.kind === 'api' ? ['default'] : METHODS)
      addExportedRoute(file, router, name, role.path, 'next/route');
  else if (role.kind === 'middleware') addMiddleware(file, router);
  else if (role.kind === 'config') setPrefixes(file, router, [basePath(file)]);
  else if (role.kind === 'instrumentation')
    for (const name of INSTRUMENTATION) addHook(file, name, exportedAs(file.flow, file.module, name));
}

export function joinNext(found: Join): void {
  joinActions(found, found.rows(MIDDLEWARE_FILES).length > 0);
}

function addMiddleware(file: FileScan, router: string): void {
  const { flow, module } = file;
  file.emit(MIDDLEWARE_FILES, file.path);
  const values = ['middleware', 'proxy', 'default']
    .map((name) => exportedAs(flow, module, name))
    .find((found) => found.length > 0);
  if (!values) return;
  const listed = flow.elements(flow.exported(file.path, 'config').flatMap((config) => flow.field(config, 'matcher')));
  const patterns = flow.texts(listed.flatMap((one) => [one, ...flow.field(one, 'source')]));
  const covers = patterns.length > 0 ? { patterns } : 'under';
  addUse(file, router, { frame: module.frame, line: 1, path: '', values, anyOrder: true, covers });
  // It runs for pages too, which are no routes here.
  addHook(file, 'middleware', values);
}

function addHook(file: FileScan, name: string, values: readonly Value[]): void {
  const handler = file.handler(values);
  const symbol = file.flow.exportedSymbols(file.path).get(name);
  if (symbol !== undefined) file.pin(symbol, `Next.js calls the export "${name}" of ${file.path}`);
  const at = placeOfExport(file, name, values);
  if (handler) file.addEntry({ ...at, category: 'lifecycle_hook', label: `next ${name}`, handler, rule: 'next/hook' });
}

/** The settings are mostly exported through plugins' wrappers, so any object in the file counts. */
function basePath({ flow, module: { frame } }: FileScan): string {
  for (const fact of frame.fn.facts.facts) {
    if (fact[OP] !== Op.Object) continue;
    const [value] = flow.variable(frame, fact[ObjectLiteral.values][fact[ObjectLiteral.names].indexOf('basePath')]);
    if (value?.kind === 'string') return value.text;
  }
  return '';
}
