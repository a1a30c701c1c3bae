// What runs before a handler: middleware, guards, interceptors and pipes, each from the widest binding to the narrowest.
import type { Frame, LibraryCall } from '../../../flow/core/frames.ts';
import type { Fn } from '../../../flow/core/program.ts';
import type { ClassValue, Value } from '../../../flow/core/values.ts';
import type { Authentication, Middleware } from '../../../model/behaviour.ts';
import { nameOfId } from '../../../model/symbols.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { authenticationOf } from '../../families/routing/routes.ts';
import type { Annotation, Annotations } from './annotations.ts';
import { given, listed } from './applications.ts';
import type { Application } from './applications.ts';
import { Guards } from './guards.ts';
import { matchesRoute } from './paths.ts';
import type { Declared } from './paths.ts';
import { argumentsOf, classesOf, fieldOf, frameOfMethod, listOf, nestExport, returnedBy } from './values.ts';

const GUARDS = { method: 'canActivate', decorator: 'UseGuards', global: 'useGlobalGuards', token: 'APP_GUARD' };
const PIPES = { method: 'transform', decorator: 'UsePipes', global: 'useGlobalPipes', token: 'APP_PIPE' };
const INTERCEPTORS = {
  method: 'intercept',
  decorator: 'UseInterceptors',
  global: 'useGlobalInterceptors',
  token: 'APP_INTERCEPTOR',
};
const NEXT_POSITION = 2;
type Kind = typeof GUARDS;

export interface Step {
  name: string;
  frames: Frame[];
  authentication?: Authentication | undefined;
}

export interface Endpoint {
  owner: ClassValue;
  member: string;
  route: Declared;
  fullPath: string;
}

/** One `consumer.apply(…).exclude(…).forRoutes(…)`. */
interface ModuleMiddleware {
  values: Value[];
  excluded: Value[];
  routes: Value[];
}

export class Enhancers {
  private readonly cx: Recognition;
  private readonly annotations: Annotations;
  private readonly application: Application;
  private readonly guards: Guards;
  private readonly providers: Value[];
  private readonly moduleMiddleware: ModuleMiddleware[];

  constructor(cx: Recognition, annotations: Annotations, application: Application) {
    this.cx = cx;
    this.annotations = annotations;
    this.application = application;
    this.guards = new Guards(cx);
    this.providers = listed(application, 'providers').filter(({ kind }) => kind === 'object');
    const calls = cx.calls('nestjs', '$consumer.forRoutes').map(({ call }) => call);
    this.moduleMiddleware = [...application.modules.keys()]
      .map((module) => frameOfMethod(module, 'configure'))
      .flatMap((frame) => calls.filter(({ site }) => site.frame.fn === frame?.fn).map(readMiddleware));
  }

  before(endpoint: Endpoint): { middleware: Middleware[]; authentication: Authentication } {
    const { owner, member } = endpoint;
    const own = this.annotations.onMethod(owner, member);
    const metadata = [...own, ...this.annotations.onClass(owner, 'SetMetadata')];
    const parameters = own.filter(({ target }) => target.parameter !== undefined).toReversed();
    const steps = [
      ...this.middleware(endpoint),
      ...this.bound(GUARDS, owner, own).map((guard) =>
        this.guards.step(guard, this.step(guard, GUARDS.method), metadata),
      ),
      ...this.bound(INTERCEPTORS, owner, own).map((value) => this.step(value, INTERCEPTORS.method)),
      ...[...this.bound(PIPES, owner, own), ...parameters.flatMap(pipesOf)].map((value) =>
        this.step(value, PIPES.method),
      ),
    ];
    const checks = new Set(steps.map(({ authentication }) => authentication));
    return {
      middleware: steps.map(({ name, frames }) => ({ name, clones: frames.map(({ id }) => id) })),
      authentication: (['required', 'optional', 'unknown'] as const).find((each) => checks.has(each)) ?? 'none',
    };
  }

  private bound(kind: Kind, owner: ClassValue, own: Annotation[]): Value[] {
    const providers = this.providers.filter((each) => nestExport(fieldOf([each], 'provide')[0]) === kind.token);
    const provided = providers.flatMap((each) =>
      ['useClass', 'useExisting', 'useValue', 'useFactory'].flatMap((name) => fieldOf([each], name)),
    );
    // Decorators are applied from the bottom up.
    const decorators = [
      this.annotations.onClass(owner, kind.decorator),
      own.filter(({ name }) => name === kind.decorator),
    ];
    const declared = decorators.flatMap((list) => list.toSorted(bottomUp)).flatMap(({ call }) => argumentsOf(call));
    return [...provided.flatMap(returnedBy), ...given(this.application, kind.global), ...declared];
  }

  private middleware({ owner, route, fullPath }: Endpoint): Step[] {
    const global = (this.application.calls.get('use') ?? []).flatMap((call) => {
      const values = argumentsOf(call);
      const paths = values.filter(({ kind }) => kind === 'string');
      const applies =
        paths.length === 0 || paths.some((path) => matchesRoute(path, { ...route, path: fullPath }, true));
      return applies
        ? values.filter(({ kind }) => kind !== 'string').map((value) => this.step(value, 'use', call))
        : [];
    });
    const scoped = this.moduleMiddleware
      .filter(({ routes }) => routes.some((each) => each === owner || matchesRoute(each, route, true)))
      .filter(({ excluded }) => !excluded.some((each) => matchesRoute(each, route)))
      .flatMap(({ values }) => values.map((value) => this.step(value, 'use')));
    const steps = [...global, ...scoped];
    for (const { fn } of steps.flatMap(({ frames }) => frames)) explainNext(this.cx, fn, fn);
    return steps.map((step) => ({
      ...step,
      authentication: authenticationOf(this.cx, [], step.frames),
    }));
  }

  private step(value: Value, method: string, registration?: LibraryCall): Step {
    const [owner] = classesOf([value]);
    if (owner) return { name: owner.name, frames: [frameOfMethod(owner, method) ?? []].flat() };
    const handler = this.cx.handler([value], registration?.site);
    if (handler) return { name: nameOfId(handler.symbol), frames: handler.frames };
    return { name: libraryName(value), frames: [] };
  }
}

/** The server supplies a middleware's `next`, so a call of it is not unresolved, however it is typed. */
function explainNext(cx: Recognition, middleware: Fn, fn: Fn): void {
  for (const site of (cx.solver.framesOf.get(fn) ?? []).flatMap(({ sites }) => sites)) {
    const origin = site.library || site.fact.name !== undefined ? undefined : fn.originOf(site.fact.callee);
    if (origin?.fn === middleware && middleware.parameterAt(origin.slot) === NEXT_POSITION) site.builtIn = true;
  }
  for (const child of fn.children) explainNext(cx, middleware, child);
}

function bottomUp(a: Annotation, b: Annotation): number {
  return a.site.frame === b.site.frame ? b.site.fact.line - a.site.fact.line : 0;
}

function pipesOf({ name, call }: Annotation): Value[] {
  const isPipe = (value: Value): boolean => value.kind === 'library' || classesOf([value]).length > 0;
  return /^(?:Body|Param|Query|UploadedFiles?)$/.test(name) ? argumentsOf(call).filter(isPipe) : [];
}

function libraryName(value: Value): string {
  if (value.kind !== 'library') return 'unknown';
  if (value.path.kind === 'result') return value.path.call.site.fact.text;
  return value.path.kind === 'member' ? value.path.name : value.package;
}

function readMiddleware(last: LibraryCall): ModuleMiddleware {
  const found: ModuleMiddleware = { values: [], excluded: [], routes: argumentsOf(last) };
  const chain = new Set([last]);
  for (const call of chain) {
    if (call.site.fact.name === 'apply') found.values.push(...argumentsOf(call));
    if (call.site.fact.name === 'exclude') found.excluded.push(...argumentsOf(call));
    const [receiver] = call.site.fact.name === 'apply' ? [] : listOf(call.site.subject);
    if (receiver?.kind === 'library' && receiver.path.kind === 'result') chain.add(receiver.path.call);
  }
  return found;
}
