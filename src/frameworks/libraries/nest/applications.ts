// The applications that `NestFactory` makes: their modules, and the calls that set them up.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import type { ClassValue, LibraryValue, Value } from '../../../flow/core/values.ts';
import { addTo } from '../../../model/collections.ts';
import type { Annotations } from './annotations.ts';
import { argumentsOf, classesOf, declaredAs, fieldOf, listOf, madeBy, nestExport, textsOf } from './values.ts';

export interface Application {
  /** The file that makes it. */
  file: string;
  /** Each module's metadata, the root's first. A dynamic module adds to its class's. */
  modules: Map<ClassValue, Value[]>;
  /** The path that `RouterModule` gives a module. */
  modulePaths: Map<ClassValue, string>;
  /** The calls of its methods, by name. */
  calls: Map<string, LibraryCall[]>;
}

export function productionCalls(s: Solver): LibraryCall[] {
  return s.libraryCalls.filter(
    ({ site, callees }) => !site.frame.forTests && callees.some((callee) => callee.package.startsWith('@nestjs/')),
  );
}

/** Never empty: where nothing makes an application, all modules are taken to be one. */
export function findApplications(s: Solver, annotations: Annotations): Application[] {
  const calls = productionCalls(s);
  const byRoot = new Map<Value | undefined, Application>();
  const byCall = new Map<LibraryCall, Application>();
  for (const call of calls.filter(({ callees }) => nestExport(callees[0]) === 'NestFactory.create')) {
    const roots = listOf(call.args.cells[0]);
    const application = byRoot.get(roots[0]) ?? assemble(call.site.frame.fn.unit.path, roots, annotations);
    byRoot.set(roots[0], application);
    byCall.set(call, application);
  }
  const applications = byRoot.size > 0 ? [...byRoot.values()] : [assemble('', s.classes, annotations)];
  for (const call of calls) {
    const receivers = call.callees.flatMap(({ path }) => (path.kind === 'member' ? [path.of] : []));
    const known = receivers.flatMap((receiver) => applicationOf(receiver, byCall) ?? []);
    const isDeclared = receivers.some((receiver) => /^I?Nest\w*Application$/.test(declaredAs(receiver) ?? ''));
    for (const application of new Set(known.length === 0 && isDeclared ? applications : known)) {
      addTo(application.calls, call.site.fact.name ?? '', call);
    }
  }
  return applications;
}

/** The methods that set an application up return it. */
function applicationOf(value: LibraryValue, byCall: Map<LibraryCall, Application>): Application | undefined {
  if (value.path.kind !== 'result') return undefined;
  const { call } = value.path;
  const path = call.callees[0]?.path;
  const isChained = path?.kind === 'member' && /^(?:use|set|enable)/.test(path.name);
  return byCall.get(call) ?? (isChained ? applicationOf(path.of, byCall) : undefined);
}

function assemble(file: string, roots: Value[], annotations: Annotations): Application {
  const application: Application = { file, modules: new Map(), modulePaths: new Map(), calls: new Map() };
  const imported = new Set(roots);
  for (const value of imported) {
    const router = madeBy(value, 'RouterModule.register');
    if (router) addModulePaths(application.modulePaths, argumentsOf(router), '', new Set());
    const isDynamic = value.kind === 'object';
    for (const module of classesOf(isDynamic ? fieldOf([value], 'module') : [value])) {
      const metadata = isDynamic
        ? [value]
        : annotations.onClass(module, 'Module').flatMap(({ call }) => argumentsOf(call));
      for (const each of metadata) addTo(application.modules, module, each);
      for (const next of [module, ...fieldOf(metadata, 'imports')]) imported.add(next);
    }
  }
  return application;
}

function addModulePaths(paths: Map<ClassValue, string>, routes: Value[], parent: string, above: Set<Value>): void {
  for (const route of routes) {
    if (route.kind === 'class') paths.set(route, parent);
    if (route.kind !== 'object' || above.has(route)) continue;
    const path = `${parent}/${textsOf(fieldOf([route], 'path'))[0] ?? ''}`;
    for (const module of classesOf(fieldOf([route], 'module'))) paths.set(module, path);
    addModulePaths(paths, fieldOf([route], 'children'), path, new Set([...above, route]));
  }
}

/** What an application's modules list under `name`. */
export function listed(application: Application, name: 'controllers' | 'providers'): Value[] {
  return fieldOf([...application.modules.values()].flat(), name);
}

/** The arguments of every call of one of an application's methods. */
export function given(application: Application, method: string, position?: number): Value[] {
  const calls = application.calls.get(method) ?? [];
  return calls.flatMap((call) => (position === undefined ? argumentsOf(call) : listOf(call.args.cells[position])));
}
