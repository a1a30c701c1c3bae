// The applications that `NestFactory` makes: their modules, and the calls that set them up.
import type { Value } from '../../../flow/api.ts';
import { nearestTo } from '../../../model/nearest.ts';
import type { Match } from '../../engine/calls.ts';
import type { DecoratedClass } from '../../engine/decorated-class.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { configuredSteps, KINDS, providedSteps, stepsOf } from './enhancers.ts';
import type { Step } from './enhancers.ts';
import { patternsOf, versionsIn } from './paths.ts';
import type { Addressing } from './paths.ts';
import { argumentsOf, fieldOf, madeBy, NAME, NEST, nestExport } from './values.ts';

/** The metadata of a module's class, or a dynamic module, which adds to that of its class. All names are ids. */
interface ModuleRow {
  id: string;
  module: string;
  imports: string[];
  controllers: string[];
  /** The classes among its providers. */
  providers: string[];
  steps: Step[];
  /** The paths that a `RouterModule` among its imports gives to modules. */
  paths: [module: string, path: string][];
}

/** One call. With no `root` it is made on a value that only has an application's type, and so counts for all. */
interface SetupRow extends Addressing {
  root: string | undefined;
  steps?: Step[];
}

export interface Application extends Addressing {
  /** The file that makes it. */
  file: string;
  /** The path of each controller's module. */
  controllers: Map<string, string>;
  providers: Set<string>;
  steps: Step[];
}

const MODULES = rowKind<ModuleRow>('nestjs/modules');
const ROOTS = rowKind<{ file: string; roots: string[] }>('nestjs/roots');
const IMPORTED = rowKind<string>('nestjs/imported');
const SETUPS = rowKind<SetupRow>('nestjs/setups');

export function scanModule(file: FileScan, decorated: DecoratedClass): void {
  const matches = decorated.onClass(`${NEST}.Module`);
  if (matches.length === 0) return;
  const metadata = matches.flatMap(({ call }) => argumentsOf(file.flow, call));
  const { owner } = decorated;
  addModule(file, owner, owner, metadata, configuredSteps(file, owner), new Set());
}

function addModule(
  file: FileScan,
  self: Value,
  module: Value,
  metadata: Value[],
  steps: Step[],
  seen: Set<Value>,
): void {
  const { flow } = file;
  const imports = fieldOf(flow, metadata, 'imports');
  const providers = fieldOf(flow, metadata, 'providers');
  const routers = imports.flatMap((value) => madeBy(flow, value, 'RouterModule.register') ?? []);
  file.emit(MODULES, {
    id: file.idOf(self),
    module: file.idOf(module),
    imports: importedIds(file, [module, ...imports], seen),
    controllers: fieldOf(flow, metadata, 'controllers').map((value) => file.idOf(value)),
    providers: providers.filter(({ kind }) => kind === 'class').map((value) => file.idOf(value)),
    steps: [...steps, ...providedSteps(file, providers)],
    paths: routers.flatMap((call) => modulePaths(file, argumentsOf(flow, call), '', [])),
  });
}

/** A dynamic module has no decorator, so the file that imports it gives it a row. */
function importedIds(file: FileScan, imports: Value[], seen: Set<Value>): string[] {
  for (const value of imports) {
    const [module] = value.kind === 'object' && !seen.has(value) ? fieldOf(file.flow, [value], 'module') : [];
    if (module) addModule(file, value, module, [value], [], seen.add(value));
  }
  return imports.map((value) => file.idOf(value));
}

function modulePaths(file: FileScan, routes: Value[], parent: string, above: Value[]): ModuleRow['paths'] {
  const { flow } = file;
  return routes.flatMap((route): ModuleRow['paths'] => {
    if (route.kind === 'class') return [[file.idOf(route), parent]];
    if (route.kind !== 'object' || above.includes(route)) return [];
    const below = [...fieldOf(flow, [route], 'module'), ...fieldOf(flow, [route], 'children')];
    return modulePaths(file, below, `${parent}/${flow.texts(flow.field(route, 'path'))[0] ?? ''}`, [...above, route]);
  });
}

export function scanApplications(file: FileScan): void {
  const { flow, read } = file;
  for (const match of file.calls(NAME, `${NEST}.NestFactory.create`))
    file.emit(ROOTS, { file: file.path, roots: importedIds(file, read.values(match, 'arg0'), new Set()) });
  const each = (method: string, describe: (match: Match) => Omit<SetupRow, 'root'>): void => {
    for (const match of file.calls(NAME, `$application.${method}`)) {
      const [root] = read.values(match, 'carried');
      file.emit(SETUPS, { root: root ? file.idOf(root) : undefined, ...describe(match) });
    }
  };
  each('setGlobalPrefix', (match) => {
    const [text] = flow.texts(read.values(match, 'arg0'));
    return { prefix: text ? { text, excluded: patternsOf(file, read.values(match, 'arg1.exclude')) } : undefined };
  });
  each('enableVersioning', (match) => {
    if (read.values(match, 'arg0.type').some((type) => nestExport(type) !== 'VersioningType.URI')) return {};
    // A prefix that is written but is no text is `false`.
    const [prefix = ''] = read.texts(match, '{arg0.$keys}').includes('prefix')
      ? read.texts(match, '{arg0.prefix}')
      : ['v'];
    return { versioning: { prefix, defaults: versionsIn(file, read.values(match, 'arg0.defaultVersion')) } };
  });
  for (const { global, method } of KINDS) {
    each(global, ({ call }) => {
      const values = argumentsOf(flow, call);
      const [paths, code] = [
        values.filter(({ kind }) => kind === 'string'),
        values.filter(({ kind }) => kind !== 'string'),
      ];
      const scope = { routes: patternsOf(file, paths, true), excluded: [], byFullPath: true };
      return { steps: stepsOf(file, code, method, call).map((step) => (paths.length > 0 ? { ...step, scope } : step)) };
    });
  }
}

/** Never empty: where nothing makes an application, all modules are taken to be one. */
function joinApplications(found: Join): Application[] {
  const byId = new Map(found.rows(MODULES).map((row) => [row.id, row]));
  const made = found.rows(ROOTS).filter(({ roots }, i, all) => all.findIndex((it) => it.roots[0] === roots[0]) === i);
  return (made.length > 0 ? made : [{ file: '', roots: [...byId.keys()] }]).map(({ file, roots }) => {
    const ids = new Set(roots);
    for (const id of ids) for (const imported of byId.get(id)?.imports ?? []) ids.add(imported);
    const modules = [...ids].flatMap((id) => byId.get(id) ?? []);
    const paths = new Map(modules.flatMap((module) => module.paths));
    const controllers = new Map<string, string>();
    for (const { module, controllers: listed } of modules)
      for (const id of listed) controllers.set(id, controllers.get(id) || (paths.get(module) ?? ''));
    const setups = found.rows(SETUPS).filter(({ root }) => root === undefined || root === roots[0]);
    const [own, provided] = [setups.flatMap(({ steps = [] }) => steps), modules.flatMap(({ steps }) => steps)];
    // The application's middleware runs before that of modules, and its other steps after theirs.
    const steps = [
      ...own.filter(({ method }) => method === 'use'),
      ...provided,
      ...own.filter(({ method }) => method !== 'use'),
    ];
    const { prefix } = setups.find((setup) => setup.prefix) ?? {};
    const { versioning } = setups.find((setup) => setup.versioning) ?? {};
    return { file, controllers, providers: new Set(modules.flatMap((it) => it.providers)), steps, prefix, versioning };
  });
}

export function scanImports(file: FileScan): void {
  for (const { target } of file.unit.facts.imports) if (target.kind === 'file') file.emit(IMPORTED, target.file);
}

/** Gives the applications that serve a class. `home` is its file, unless it is a base class. */
export function servingOf(
  found: Join,
  listOf: (application: Application) => Map<string, string> | Set<string>,
): (id: string, home: string | undefined) => Application[] {
  const applications = joinApplications(found);
  const imported = applications.some((it) => listOf(it).size > 0) && new Set(found.rows(IMPORTED));
  return (id, home) => {
    const serving = applications.filter((it) => listOf(it).has(id));
    // A module may be built in a way that is not followed. But a base class serves nothing, nor a file that none imports.
    return serving.length === 0 && home && (!imported || imported.has(home))
      ? [nearestTo(applications, home)]
      : serving;
  };
}
