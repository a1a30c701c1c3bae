// Next.js finds routes, middleware and pages by their files' paths and the names of their exports.
import { constantCell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import type { Module, Value } from '../../../flow/core/values.ts';
import { Op } from '../../../model/flow-facts.ts';
import type { ProjectInfo } from '../../../model/rules.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { closuresOf, fieldNames, fieldValues, flatten } from '../../engine/objects.ts';
import type { Recognition } from '../../engine/recognition.ts';
import type { Router } from '../../families/routing/routers.ts';
import { instanceOf, supply, whenSettled } from '../../families/routing/handing.ts';
import { addWebResponses, firstLine } from '../../families/routing/responses.ts';
import { addServerActions } from './actions.ts';
import { applicationRoots, matches, roleOf } from './files.ts';
import type { Role } from './files.ts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];

interface File {
  root: string;
  role: Role;
  module: Module;
}

export function prepareNext(s: Solver, { project }: Feedback): void {
  whenSettled(s, () => {
    const response = constantCell(instanceOf('next', 'NextApiResponse'));
    for (const { role, module } of filesOf(s, project)) {
      if (role.kind !== 'api') continue;
      for (const closure of exported(module, 'default').flatMap((value) => closuresOf(value)))
        supply(s, closure, 1, response);
    }
  });
}

export function recogniseNext(cx: Recognition): void {
  const files = filesOf(cx.solver, cx.project);
  if (files.length === 0) return;
  addWebResponses(cx, 'next');
  addServerActions(
    cx,
    files.some(({ role }) => role.kind === 'middleware'),
  );
  for (const { root, role, module } of files) {
    if (role.kind === 'other') continue;
    const router = cx.routers.get(`next ${root}`);
    markConventional(cx, module);
    if (role.kind === 'api') addRoute(router, module, 'default', role.path);
    else if (role.kind === 'route') for (const method of METHODS) addRoute(router, module, method, role.path);
    else if (role.kind === 'middleware') addMiddleware(cx, router, module);
    else if (role.kind === 'config') router.prefixes = [basePath(cx.solver, module)];
    else if (role.kind === 'instrumentation')
      for (const name of ['register', 'onRequestError', 'onRouterTransitionStart'])
        addHook(cx, module, name, exported(module, name));
  }
}

function filesOf(s: Solver, project: ProjectInfo): File[] {
  const roots = applicationRoots(project, s.modules.keys());
  return [...s.modules].flatMap(([path, module]) => {
    const root = module.unit.isTest ? undefined : roots.find((folder) => path.startsWith(folder));
    return root === undefined ? [] : { root, role: roleOf(path.slice(root.length)), module };
  });
}

function exported({ exports }: Module, name: string): readonly Value[] {
  return fieldValues(exports, name).filter(({ kind }) => kind !== 'object' && kind !== 'string');
}

function addRoute(router: Router, module: Module, name: string, path: string): void {
  const values = exported(module, name);
  if (values.length === 0 && (name === 'default' || !fieldNames(module.exports).includes(name))) return;
  const method = name === 'default' ? 'ALL' : name;
  router.routes.push({
    frame: module.frame,
    line: lineOf(module, name, values),
    path,
    method,
    steps: [values],
    rule: 'next/route',
  });
}

function lineOf({ unit }: Module, name: string, values: readonly Value[]): number {
  const own = values.flatMap((value) => closuresOf(value)).find(({ fn }) => fn.unit === unit);
  return unit.facts.symbols.find((symbol) => symbol.name === name)?.startLine ?? (own ? firstLine(own) : 1);
}

function addMiddleware(cx: Recognition, router: Router, module: Module): void {
  const values = ['middleware', 'proxy', 'default']
    .map((name) => exported(module, name))
    .find((found) => found.length > 0);
  if (!values) return;
  const listed = flatten(
    fieldValues(module.exports, 'config').flatMap((config) => fieldValues(config, 'matcher')),
  ).flat();
  const matchers = listed.flatMap((one) => [one, ...fieldValues(one, 'source')]).filter((one) => one.kind === 'string');
  const covers = (path: string): boolean => matchers.length === 0 || matchers.some(({ text }) => matches(text, path));
  router.uses.push({ frame: module.frame, line: 1, path: '', values, anyOrder: true, covers });
  // It runs for pages too, which are no routes here.
  addHook(cx, module, 'middleware', values);
}

function addHook(cx: Recognition, module: Module, name: string, values: readonly Value[]): void {
  const handler = cx.handler(values);
  const symbol = cx.exportsOf(module.unit.path).get(name);
  if (symbol !== undefined) cx.pins.use(symbol, `Next.js calls the export "${name}" of ${module.unit.path}`);
  const at = { frame: module.frame, line: lineOf(module, name, values) };
  if (handler) cx.addEntry({ ...at, category: 'lifecycle_hook', label: `next ${name}`, handler, rule: 'next/hook' });
}

/** The settings are mostly exported through plugins' wrappers, so any object in the file counts. */
function basePath(s: Solver, { frame }: Module): string {
  for (const fact of frame.fn.facts.facts) {
    const variable = fact[0] === Op.Object ? fact[3][fact[2].indexOf('basePath')] : undefined;
    const [value] = variable === undefined ? [] : (s.cell(frame, variable)?.values ?? []);
    if (value?.kind === 'string') return value.text;
  }
  return '';
}

function markConventional(cx: Recognition, module: Module): void {
  const [file, ...symbols] = module.unit.facts.symbols;
  if (file) cx.conventional.add(file.id);
  for (const symbol of symbols) if (symbol.exported && symbol.parent === file?.id) cx.conventional.add(symbol.id);
  for (const value of fieldNames(module.exports).flatMap((name) => exported(module, name))) {
    if (value.kind === 'class') cx.conventional.add(value.id);
    const statics = value.kind === 'library' ? [] : fieldValues(value, 'getInitialProps');
    for (const { fn } of [value, ...statics].flatMap((one) => closuresOf(one))) cx.conventional.add(fn.id);
  }
}
