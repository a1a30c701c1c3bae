// What runs before a handler: middleware, guards, interceptors and pipes, each from the widest binding to the narrowest.
import type { ClassValue, FlowReader, Fn, Frame, LibraryCall, Value } from '../../../flow/api.ts';
import type { Middleware } from '../../../model/behaviour.ts';
import { nameOfId } from '../../../model/symbols.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Applied, DecoratedClass } from '../../engine/decorated-class.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Runs, TaskStep } from '../../families/access/task.ts';
import { positionOf } from '../../families/routing/order.ts';
import type { Position } from '../../families/routing/order.ts';
import { usedAt } from '../../families/routing/routers.ts';
import { passportOf } from './guards.ts';
import type { PassportGuard } from './guards.ts';
import { patternsOf } from './paths.ts';
import type { RoutePattern } from './paths.ts';
import { argumentsOf, classOf, fieldOf, frameOfMethod, madeBy, NAME, NEST, nestExport } from './values.ts';

/** In the order in which they run. */
export const KINDS = [
  { method: 'use', global: 'use' },
  { method: 'canActivate', global: 'useGlobalGuards', decorator: 'UseGuards', token: 'APP_GUARD' },
  { method: 'intercept', global: 'useGlobalInterceptors', decorator: 'UseInterceptors', token: 'APP_INTERCEPTOR' },
  { method: 'transform', global: 'useGlobalPipes', decorator: 'UsePipes', token: 'APP_PIPE' },
];
const NEXT_POSITION = 2;

export interface Step extends Middleware {
  /** That of its kind. */
  method: string;
  runs: Runs;
  /** For a global one: the call that binds it, and the calls that make its application. */
  usedAt?: TaskStep['usedAt'];
  servedAt?: Position | undefined;
  passport?: PassportGuard | undefined;
  /** Middleware may be for some routes only. An application's goes by the full path. */
  scope?: { routes: RoutePattern[]; excluded: RoutePattern[]; byFullPath?: boolean };
}

/** Where the application is not seen to be made, it is whatever the function is called for. */
function applicationAt(flow: FlowReader, call: LibraryCall): Position {
  const [made] = flow.callees(call).flatMap(({ path }) => (path.kind === 'member' && makerOf(path.of)) || []);
  return made ? positionOf(flow, made.site) : positionOf(flow, call.site).slice(1);
}

export function stepsOf(file: FileScan, values: Value[], method: string, registration?: LibraryCall): Step[] {
  const { flow } = file;
  // These stand beside the class that they were given.
  const given = values.filter((value) => !madeBy(flow, value, 'mixin') && !madeBy(flow, value, 'forwardRef'));
  const bound = registration && { usedAt: usedAt(registration.site), servedAt: applicationAt(flow, registration) };
  return given.map((value) => {
    const { name, frames } = codeOf(file, value, method, registration);
    const step = { name, method, runs: runsOf(file, value, method), clones: frames.map(({ id }) => id), ...bound };
    if (method === 'canActivate') return { ...step, passport: passportOf(flow, value) };
    if (method !== 'use') return step;
    for (const { fn } of frames) explainNext(file, fn, fn);
    return step;
  });
}

/** Those that a controller and its method are decorated with. */
export function declaredSteps(file: FileScan, decorated: DecoratedClass, member: string): Step[] {
  const given = (matches: Applied[]): Value[] => matches.flatMap(({ call }) => argumentsOf(file.flow, call));
  const bound = KINDS.flatMap(({ method, decorator }) => {
    const path = decorator && `${NEST}.${decorator}`;
    const lists = [decorated.onClass(path), decorated.onMember(member, path)];
    return stepsOf(file, given(lists.flatMap((list) => list.toSorted(bottomUp))), method);
  });
  const parameters = given(decorated.onMember(member, `${NEST}.{Args,Body,Param,Query,UploadedFile*}`).toReversed());
  const pipes = parameters.filter((value) => value.kind === 'library' || classOf(value));
  return [...bound, ...stepsOf(file, pipes, 'transform')];
}

/** Those among a module's providers, such as `{ provide: APP_GUARD, useClass: JwtGuard }`. */
export function providedSteps(file: FileScan, providers: Value[]): Step[] {
  const { flow } = file;
  return providers.flatMap((provider) => {
    // Each of these constants is its own name.
    const provided = fieldOf(flow, [provider], 'provide');
    const token = nestExport(provided[0]) ?? flow.texts(provided)[0];
    const kind = token && KINDS.find((each) => each.token === token);
    if (!kind) return [];
    const values = ['useClass', 'useExisting', 'useValue', 'useFactory'].flatMap((it) => fieldOf(flow, [provider], it));
    const results = values.flatMap((value) =>
      value.kind === 'closure' ? flow.framesOf(value).flatMap((frame) => flow.returned(frame)) : value,
    );
    return stepsOf(file, results, kind.method);
  });
}

/** Those of each `consumer.apply(…).exclude(…).forRoutes(…)` in a module's `configure`. */
export function configuredSteps(file: FileScan, module: ClassValue): Step[] {
  const { flow } = file;
  const frame = frameOfMethod(flow, module, 'configure');
  const calls = (frame ? flow.sites(frame) : []).flatMap((site) => flow.libraryCall(site) ?? []);
  return calls.flatMap((last) => {
    if (file.matchesAt(last, NAME, '$consumer.forRoutes').length === 0) return [];
    const chain = new Set([last]);
    for (const { site } of chain) {
      const [receiver] = site.fact.name === 'apply' ? [] : flow.values(site.subject);
      if (receiver?.kind === 'library' && receiver.path.kind === 'result') chain.add(receiver.path.call);
    }
    const given = (name: string): Value[] =>
      [...chain].flatMap((call) => (call.site.fact.name === name ? argumentsOf(flow, call) : []));
    const scope = { routes: patternsOf(file, given('forRoutes'), true), excluded: patternsOf(file, given('exclude')) };
    return stepsOf(file, given('apply'), 'use').map((step) => ({ ...step, scope }));
  });
}

function runsOf(file: FileScan, value: Value, method: string): Runs {
  const owner = classOf(value);
  const own = owner && file.flow.methods(owner).get(method);
  const values = own ? [own] : owner ? file.flow.libraryBases(owner) : [value];
  return { values: values.map((it) => file.idOf(it)), self: owner && file.idOf(value), protocol: `${NAME}:${method}` };
}

function codeOf(file: FileScan, value: Value, method: string, call?: LibraryCall): { name: string; frames: Frame[] } {
  const owner = classOf(value);
  if (owner) return { name: owner.name, frames: [frameOfMethod(file.flow, owner, method) ?? []].flat() };
  const handler = file.handler([value], call?.site);
  if (handler) return { name: nameOfId(handler.symbol), frames: handler.frames };
  if (value.kind !== 'library') return { name: 'unknown', frames: [] };
  if (value.path.kind === 'result') return { name: value.path.call.site.fact.text, frames: [] };
  return { name: value.path.kind === 'member' ? value.path.name : value.package, frames: [] };
}

/** The server supplies a middleware's `next`, so a call of it is not unresolved, however it is typed. */
function explainNext(file: FileScan, middleware: Fn, fn: Fn): void {
  const { flow } = file;
  for (const site of flow.framesOfFn(fn).flatMap((frame) => flow.sites(frame))) {
    const origin = flow.libraryCall(site) || site.fact.name !== undefined ? undefined : fn.originOf(site.fact.callee);
    if (origin?.fn === middleware && middleware.parameterAt(origin.slot) === NEXT_POSITION) file.markResolved(site);
  }
  for (const child of fn.children) explainNext(file, middleware, child);
}

/** The order in which decorators are applied. */
function bottomUp(a: Applied, b: Applied): number {
  return a.frame === b.frame ? b.line - a.line : 0;
}
