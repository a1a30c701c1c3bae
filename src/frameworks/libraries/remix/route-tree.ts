// Reads an application's tree of routes from its settings, without running them.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { FlowReader, Frame, LibraryCall, Value } from '../../../flow/api.ts';
import { makerOf, memberName } from '../../engine/calls.ts';
import type { Application } from '../../families/file-routes/rows.ts';
import { automatic, flat, hybrid, nested, routesByName } from './file-names.ts';
import type { Convention, RouteNode } from './file-names.ts';
import type { Settings } from './settings.ts';

type Values = readonly Value[];

/** Where routes are being added. */
interface Scope {
  path: string;
  parent: RouteNode | undefined;
}

interface Definition {
  path: Values | undefined;
  file: Values;
  isIndex: boolean;
  /** What `file` may be relative to. */
  folders: string[];
}

interface Folder {
  /** Relative to the project's root. */
  folder: string;
  convention: Convention;
  ignored: Values;
  options?: Values;
}

export class RouteTree {
  readonly routes: RouteNode[] = [];
  /** Some of the list could not be read, so any file may be a route. */
  isPartial = false;
  private readonly app: Application;
  private readonly flow: FlowReader;
  private readonly folder: string;
  private readonly open = new Set<Value | Frame>();

  constructor(app: Application, settings: Settings) {
    this.app = app;
    this.flow = app.flow;
    this.folder = settings.folder;
    const [file, list] = [settings.file('root'), settings.file('routes')];
    const root =
      file === undefined ? undefined : { file, path: '', isIndex: false, isPathless: false, parent: undefined };
    if (root) this.routes.push(root);
    const top = { path: '', parent: root };
    if (list !== undefined && settings.hasRouteConfig) {
      this.visitAll(this.flow.exported(list, 'default'), top);
      return;
    }
    const [folder, convention] = [posix.join(this.folder, 'routes'), settings.hasNestedFolders ? nested : flat];
    this.addFolder({ folder, convention, ignored: settings.ignored.map((it) => this.flow.string(it)) }, top);
    for (const value of settings.routes) this.visit(value, top);
  }

  private visitAll(values: Values, scope: Scope): void {
    if (values.length === 0) this.isPartial = true;
    for (const value of this.flow.elements(values)) this.visit(value, scope);
  }

  private visit(value: Value, scope: Scope): void {
    if (this.open.has(value)) return;
    this.open.add(value);
    const call = makerOf(value);
    if (call) this.visitCall(call, scope);
    else if (value.kind === 'closure') this.visitAll(this.flow.results(value), scope);
    else if (value.kind === 'object') this.visitObject(value, scope);
    this.open.delete(value);
  }

  /** A route that is written out, or several manifests that are spread into one. */
  private visitObject(object: Value, scope: Scope): void {
    const field = (name: string): Values => this.flow.field(object, name);
    if (field('file').length === 0) {
      for (const part of this.flow.parents(object)) this.visit(part, scope);
      return;
    }
    const path = this.flow.fieldNames(object).includes('path') ? field('path') : undefined;
    for (const inner of this.add({ path, file: field('file'), isIndex: this.isIndex([object]), folders: [] }, scope))
      for (const child of this.flow.elements(field('children'))) this.visit(child, inner);
  }

  private visitCall(call: LibraryCall, scope: Scope): void {
    const { flow } = this;
    const [callee] = flow.callees(call);
    const args = call.args.cells.map((cell) => flow.values(cell));
    const [first = [], second = [], third = []] = args;
    const name = callee ? memberName(callee) : '';
    const from = callee?.package;
    if (from === '@react-router/fs-routes' || from === '@remix-run/fs-routes') {
      const folder = posix.join(this.folder, this.text(first, 'rootDirectory') ?? 'routes');
      this.addFolder({ folder, convention: flat, ignored: this.option(first, 'ignoredRouteFiles') }, scope);
    } else if (from === '@remix-run/v1-route-convention') {
      const folder = posix.join(this.folder, this.text(second, 'routesDirectory') ?? 'routes');
      this.addFolder({ folder, convention: nested, ignored: this.option(second, 'ignoredFilePatterns') }, scope);
    } else if (from === 'remix-flat-routes') this.addHybridFolders(first, third, scope);
    else if (from === 'react-router-auto-routes') this.addAutomaticFolders(first, scope);
    else if (name === 'route' || name === 'index' || name === 'layout') this.addHelper(name, call, scope);
    else if (name === 'prefix')
      for (const path of flow.texts(first)) this.visitAll(second, { ...scope, path: join(scope.path, `./${path}`) });
    else if (callee?.path.kind === 'parameter' || name === 'defineRoutes') this.visitDefinitions(first, call, scope);
    else {
      // It adds routes of its own to those that it is given, or makes them in a way that is not known.
      if (name !== 'remixRoutesOptionAdapter') this.isPartial = true;
      for (const value of flow.elements(args.flat())) this.visit(value, scope);
    }
  }

  /** `route(path, file, options?, children?)`, `layout(file, options?, children?)` or `index(file)`. */
  private addHelper(name: string, call: LibraryCall, scope: Scope): void {
    const { flow } = this;
    const args = call.args.cells.map((cell) => flow.values(cell));
    const [path, file = [], ...rest] = name === 'route' ? args : [undefined, ...args];
    const isIndex = name === 'index' || this.isIndex(rest.flatMap((values) => values ?? []));
    const children = rest.at(-1)?.filter((value) => value.kind !== 'object' || value.shape === 'array') ?? [];
    for (const inner of this.add({ path, file, isIndex, folders: this.relativeFolders(call) }, scope))
      for (const child of flow.elements(children)) this.visit(child, inner);
  }

  /** For a helper that `relative(folder)` gave. A folder that is computed is mostly that of the file. */
  private relativeFolders(call: LibraryCall): string[] {
    const [callee] = this.flow.callees(call);
    const maker = callee?.path.kind === 'member' ? makerOf(callee.path.of) : undefined;
    if (!maker) return [];
    const written = this.flow.texts(maker.args.cells[0]).map((folder) => posix.join(this.app.root, folder));
    return [...written, posix.dirname(maker.site.frame.fn.unit.path)];
  }

  /** `defineRoutes((route) => route(path, file, options?, () => { …children }))`. */
  private visitDefinitions(functions: Values, definer: LibraryCall, scope: Scope): void {
    const { flow } = this;
    const visitFrame = (frame: Frame): void => {
      if (this.open.has(frame)) return;
      this.open.add(frame);
      for (const site of flow.sites(frame)) {
        const call = flow.libraryCall(site);
        if (!call || !flow.callees(call).some(({ path }) => path.kind === 'parameter' && path.call === definer)) {
          for (const target of flow.targets(site)) visitFrame(target.frame);
          continue;
        }
        const [path = [], file = [], ...rest] = call.args.cells.map((cell) => flow.values(cell));
        for (const inner of this.add({ path, file, isIndex: this.isIndex(rest.flat()), folders: [] }, scope))
          this.visitDefinitions(rest.flat(), definer, inner);
      }
      this.open.delete(frame);
    };
    for (const value of functions) if (value.kind === 'closure') flow.framesOf(value).forEach(visitFrame);
  }

  /** Returns the scopes of its children. */
  private add({ path, file, isIndex, folders }: Definition, scope: Scope): Scope[] {
    const { flow } = this;
    const files = flow.texts(file).flatMap((name) => {
      const candidates = [...folders, this.folder].map((folder) => posix.join(folder, name));
      return candidates.find((candidate) => flow.unit(candidate)) ?? [];
    });
    const paths = flow.texts(path);
    if (files.length === 0 && !flow.texts(file).some((name) => /\.mdx?$/.test(name))) this.isPartial = true;
    return (paths.length > 0 ? paths : ['']).flatMap((own) => {
      const whole = join(scope.path, own);
      const isPathless = !isIndex && paths.length === 0;
      const nodes = files.map((it) => ({ file: it, path: whole, isIndex, isPathless, parent: scope.parent }));
      this.routes.push(...nodes);
      return (nodes.length > 0 ? nodes : [scope.parent]).map((parent) => ({ path: whole, parent }));
    });
  }

  private addHybridFolders(names: Values, options: Values, scope: Scope): void {
    const appDir = this.text(options, 'appDir');
    const base = appDir === undefined ? this.folder : posix.join(this.app.root, appDir);
    const inner = { ...scope, path: join(scope.path, this.text(options, 'basePath') ?? '') };
    const ignored = this.option(options, 'ignoredRouteFiles');
    for (const name of this.flow.texts(this.flow.elements(names)))
      this.addFolder({ folder: posix.join(base, name), convention: hybrid, ignored, options }, inner);
  }

  /** `routesDir` is a folder of the application's, or maps paths to folders of its root. */
  private addAutomaticFolders(options: Values, scope: Scope): void {
    const { flow } = this;
    const shared = { convention: automatic, ignored: this.option(options, 'ignoredRouteFiles'), options };
    const mounts = this.option(options, 'routesDir').find(({ kind }) => kind === 'object');
    if (!mounts) {
      this.addFolder(
        { ...shared, folder: posix.join(this.folder, this.text(options, 'routesDir') ?? 'routes') },
        scope,
      );
      return;
    }
    for (const path of flow.fieldNames(mounts)) {
      const inner = { ...scope, path: join(scope.path, path) };
      for (const name of flow.texts(flow.field(mounts, path)))
        this.addFolder({ ...shared, folder: posix.join(this.app.root, name) }, inner);
    }
  }

  private addFolder({ folder, convention, ignored, options = [] }: Folder, scope: Scope): void {
    const patterns = this.flow.texts(this.flow.elements(ignored)).filter(Boolean);
    const isIgnored = picomatch(patterns, { dot: true });
    // The flat convention tests a path from the application's folder, and a route's folder instead of its file.
    const tested = (name: string): string =>
      convention === flat ? posix.relative(`/${this.folder}`, posix.join('/', folder, name.replace(/\/.*/, ''))) : name;
    const files = this.app.filesIn(posix.relative(`/${this.app.root}`, `/${folder}`));
    const routes = routesByName(
      files.filter((name) => !isIgnored(tested(name))),
      convention,
      {
        parameter: this.text(options, 'paramChar') ?? this.text(options, 'paramPrefixChar') ?? '$',
        folder: this.text(options, 'colocationChar') ?? this.text(options, 'nestedDirectoryChar') ?? '+',
      },
    );
    if (['routeRegex', 'visitFiles'].some((name) => options.some((it) => this.flow.fieldNames(it).includes(name))))
      this.isPartial = true;
    for (const route of routes) {
      route.file = posix.join(folder, route.file);
      route.path = join(scope.path, route.path);
      route.parent ??= scope.parent;
    }
    this.routes.push(...routes);
  }

  private isIndex(options: Values): boolean {
    return this.text(options, 'index') === 'true';
  }

  private option(options: Values, name: string): Values {
    return options.flatMap((value) => (value.kind === 'object' ? this.flow.field(value, name) : []));
  }

  private text(options: Values, name: string): string | undefined {
    return this.flow.texts(this.option(options, name))[0];
  }
}

/** A child's path that starts with `/` already holds its parent's. */
function join(outer: string, own: string): string {
  const whole = posix.join('/', own).replace(/(.)\/$/, '$1');
  const isWhole = own.startsWith('/') && `${whole}/`.startsWith(`${outer}/`);
  return (isWhole ? whole : posix.join('/', outer, own)).replace(/\/$/, '');
}
