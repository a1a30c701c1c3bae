// Routes that are methods of decorated classes. Frameworks differ in their decorators' names, and in what runs first.
import { HOLE } from '../../../flow/api.ts';
import type { Frame, Value } from '../../../flow/api.ts';
import type { Match } from '../../engine/calls.ts';
import { DecoratedClass } from '../../engine/decorated-class.ts';
import type { Applied } from '../../engine/decorated-class.ts';
import { effectRow, handlerRow } from '../../engine/file-scan.ts';
import type { Conditions, FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { EffectRow, HandlerRow, Join } from '../../engine/findings.ts';
import { listOf } from '../../engine/paths.ts';
import { markOf } from '../access/combining.ts';
import type { Injected } from '../access/combining.ts';
import { httpMethod, joinPaths } from './labels.ts';
import { RETURNS } from './responses.ts';
import { DELEGATES } from './router-rows.ts';
import { addMount, addRoute, addUse, registrationOf } from './routers.ts';

type Paths = string | string[];
type Step = readonly Value[];

export interface RouteDecorators {
  /** These two take a path, or options with a `path`. A verb's name ends in its HTTP method. */
  controller: Paths;
  verb: Paths;
  /** Decorators stay with the class or function that they are on: a subclass is a controller too, and an override is no route. */
  hasClassMetadata?: boolean;
  /** A parameter is written `{id}`. */
  bracesParameters?: boolean;
}

/** A framework whose `controller` and `verb` take middleware after the path. */
export interface ControllerStyle extends RouteDecorators {
  name: string;
  packages: string[];
  middleware: Paths;
  /** Marks a class whose `use` runs before every route. */
  globalMiddleware?: Conditions & { call: Paths };
  guard?: Paths;
  /** Exempts a method from its class's guard. */
  unguard?: Paths;
  /** The call that serves the controllers, with the sources of their prefix and of the functions for guards and users. */
  server?: { call: Paths; prefix: string; checker?: string; user?: string };
  /** The exports that a guard runs, wherever they are. */
  checkers?: string[];
}

export interface Endpoint {
  controller: Applied;
  verb: Applied;
  member: string;
  method: string;
  paths: string[];
}

const GUARDS = rowKind<{ library: string; madeBy: string }>('controllers/guards');
/** The functions that decide for a guard, and that find the user. `values` are their ids. */
export const CHECKERS = rowKind<{ library: string; role: 'guard' | 'user'; values: string[]; handler: HandlerRow }>(
  'controllers/checkers',
);

export function endpointsOf(file: FileScan, decorated: DecoratedClass, style: RouteDecorators): Endpoint[] {
  const { hasClassMetadata = false } = style;
  const [controller] = decorated.onClass(style.controller, hasClassMetadata);
  if (!controller) return [];
  const prefixes = pathsOf(file, style, controller);
  return decorated.all(style.verb, !hasClassMetadata).flatMap((verb) => {
    const { member } = verb.applied.target;
    const method = httpMethod(verb.member === 'Sse' ? 'GET' : (verb.member?.replace(/^http|Method$/, '') ?? ''));
    const paths = prefixes.flatMap((prefix) => pathsOf(file, style, verb).map((path) => joinPaths(prefix, path)));
    return member && method ? { controller, verb, member, method, paths } : [];
  });
}

export function injectedInto(file: FileScan, decorated: DecoratedClass, member: string): Injected[] {
  return decorated.onParameters(member).map(({ target, call }) => [target.parameter ?? 0, file.idOf(call)]);
}

/** These frameworks send what a handler returns. */
export function returnedResponse(frame: Frame, verb: Match, rule: string): EffectRow {
  const line = frame.fn.unit.facts.symbols[frame.fn.facts.symbol]?.endLine ?? verb.line;
  const effect = { category: 'http_response', target: '', operation: 'return', callee: 'return', rule } as const;
  return effectRow({ frame, line }, effect);
}

/** All of a library's routes are on one router, which has its name. */
export function scanControllers(file: FileScan, style: ControllerStyle): void {
  const { name: library, server, globalMiddleware } = style;
  const addChecker = (role: 'guard' | 'user', values: Step): void => {
    const handler = file.handler(values);
    if (handler)
      file.emit(CHECKERS, { library, role, values: values.map((it) => file.idOf(it)), handler: handlerRow(handler) });
  };
  for (const owner of file.classes) {
    const decorated = new DecoratedClass(file, library, owner);
    for (const endpoint of endpointsOf(file, decorated, style)) addEndpoint(file, style, decorated, endpoint);
  }
  for (const match of file.calls(library, server?.call)) {
    for (const prefix of file.read.texts(match, `{${server?.prefix}}`))
      addMount(file, `${library} server`, library, registrationOf(match, prefix));
    addChecker('guard', file.read.values(match, server?.checker ?? []));
    addChecker('user', file.read.values(match, server?.user ?? []));
  }
  for (const name of style.checkers ?? []) addChecker('guard', file.flow.exported(file.path, name));
  for (const match of file.calls(library, globalMiddleware?.call, globalMiddleware)) {
    for (const values of stepsOf(file, match, 'decoratedClass'))
      addUse(file, library, { ...registrationOf(match, ''), values, anyOrder: true });
  }
}

export function joinGuards(found: Join, { name }: ControllerStyle): void {
  const checkers = found.rows(CHECKERS).filter(({ library, role }) => library === name && role === 'guard');
  for (const { madeBy } of found.rows(GUARDS).filter(({ library }) => library === name)) {
    for (const { handler } of checkers) found.emit(DELEGATES, { madeBy, handler });
  }
}

function addEndpoint(file: FileScan, style: ControllerStyle, decorated: DecoratedClass, endpoint: Endpoint): void {
  const { controller, verb, member, method, paths } = endpoint;
  const around = (path: Paths | undefined): Applied[] => [
    ...decorated.onClass(path),
    ...decorated.onMember(member, path, true),
  ];
  const guards = decorated.onMember(member, style.unguard, true).length > 0 ? [] : around(style.guard);
  for (const { call } of guards) file.emit(GUARDS, { library: style.name, madeBy: file.idOf(call) });
  const handler = listOf(decorated.methods.get(member));
  const steps = [
    ...stepsOf(file, controller, 'arg1..'),
    ...around(style.middleware).flatMap((match) => stepsOf(file, match, 'arg0..')),
    ...stepsOf(file, verb, 'arg1..'),
    ...guards.map(({ call }) => listOf(call.result)),
    handler,
  ];
  const rule = `${style.name}/controllers`;
  // A method's own marks replace those of its class.
  const own = guards.filter(({ applied }) => applied.target.member !== undefined);
  const guarding = {
    runs: { protocol: 'guard', notes: (own.length > 0 ? own : guards).map((mark) => markOf(file, mark)) },
  };
  const conditions = steps.slice(0, -1).map((_, index, all) => (index < all.length - guards.length ? {} : guarding));
  const runs = { self: file.idOf(decorated.owner), notes: injectedInto(file, decorated, member) };
  for (const path of paths)
    addRoute(file, style.name, { ...registrationOf(verb, path), method, steps, conditions, runs, rule });
  for (const frame of file.handler(handler)?.frames ?? []) file.emit(RETURNS, returnedResponse(frame, verb, rule));
}

function pathsOf({ read }: FileScan, { bracesParameters }: RouteDecorators, match: Match): string[] {
  const paths = read.texts(match, '{arg0.path|arg0}');
  if (paths.length > 0) return bracesParameters ? paths.map((path) => path.replaceAll(/\{(\w+)\}/g, ':$1')) : paths;
  const given = read.values(match, 'arg0');
  // A decorator of the project passes its path on, whether or not it was given one.
  const isWritten = match.call.args.cells.length > 0 && match.call.site.frame === match.frame;
  const hasPath = given.some(({ kind }) => kind === 'library') || read.texts(match, '{arg0.$keys}').includes('path');
  return [(given.length > 0 ? hasPath : isWritten) ? HOLE : ''];
}

/** Middleware is a function, or a class with a `use` method. */
function stepsOf({ flow, read }: FileScan, match: Match, source: string): Step[] {
  const functionsOf = (value: Value): Step => {
    if (value.kind === 'class') return flow.field(value.prototype, 'use');
    return value.kind === 'string' || value.kind === 'object' ? [] : [value];
  };
  return read
    .slots(match, source)
    .map((slot) => slot.flatMap(functionsOf))
    .filter((step) => step.length > 0);
}
