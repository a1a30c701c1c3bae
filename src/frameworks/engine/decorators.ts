// Which of the libraries' decorators a class, member or parameter has, however the project has composed them.
// One that a function of the project returns, or that `applyDecorators` passes on, arrives by flow. One that is applied
// inside a decorator of the project is found by following that decorator's calls.
import type { ClassValue, FlowBuilder, FlowReader, Frame, LibraryCall, Site, Value } from '../../flow/api.ts';
import type { Decorated } from '../../model/flow-facts.ts';

/** How deep the project's own decorators may call one another. */
const MAX_NESTING = 3;

/** Where a decorator is written. */
export interface Application {
  frame: Frame;
  line: number;
  target: Decorated;
}

export interface Decorator extends Application {
  /** The factory's call, as in `@Get('/x')`, or the application itself, as in `@AfterCreate`. */
  call: LibraryCall;
  /** The application. */
  site: Site;
}

/** None unless `site` is a decorator. */
export function decoratorsAt(flow: FlowReader, site: Site): Decorator[] {
  const applied = applicationAt(site);
  if (!applied) return [];
  const factories = applyingCalls(flow, site, 0).flatMap((call) =>
    flow.callees(call).map(({ path }) => (path.kind === 'result' ? path.call : call)),
  );
  return [...new Set(factories)].map((call) => ({ ...applied, call, site }));
}

/** Those that are written in a class: on it, on its members and on their parameters. */
export function decoratorsOf(flow: FlowReader, owner: ClassValue): Decorator[] {
  return sitesOf(flow, owner).flatMap((site) => decoratorsAt(flow, site));
}

/** While solving: visits each place where `call`, a call of a library's decorator, is written or stands behind one. */
export function watchApplications(flow: FlowBuilder, call: LibraryCall, visit: (applied: Application) => void): void {
  const written = applicationAt(call.site);
  if (written) return visit(written);
  flow.watch(flow.argument(call.args, 0), (value) => {
    const owner = classBehind(value);
    for (const site of owner ? sitesOf(flow.read, owner) : []) {
      const applied = applyingCalls(flow.read, site, 0).includes(call) && applicationAt(site);
      if (applied) visit(applied);
    }
  });
}

function applicationAt({ frame, fact: { line, decorates } }: Site): Application | undefined {
  return decorates && { frame, line, target: decorates };
}

function sitesOf(flow: FlowReader, owner: ClassValue): Site[] {
  const frame = owner.construct.environment;
  return flow.sites(frame).filter(({ fact }) => flow.variable(frame, fact.decorates?.class).includes(owner));
}

/** A decorator of the project may call anything. Only a call that is handed the class or its prototype decorates. */
function applyingCalls(flow: FlowReader, site: Site, depth: number): LibraryCall[] {
  const call = flow.libraryCall(site);
  const given = call ? flow.elements(call.args.cells[0] ?? call.args.spread?.[0]) : [];
  const own = call && (depth === 0 || given.some(classBehind)) ? [call] : [];
  if (depth === MAX_NESTING) return own;
  // A link leads to what a factory was given, such as a middleware, unless the factory passes that on as a decorator.
  const isPassedOn = ({ closure }: Frame): boolean => flow.values(site.subject).some((value) => value === closure);
  const inner = flow
    .targets(site)
    .flatMap(({ kind, frame }) => (kind !== 'link' || isPassedOn(frame) ? flow.sites(frame) : []));
  return [...own, ...inner.flatMap((each) => applyingCalls(flow, each, depth + 1))];
}

function classBehind(value: Value): ClassValue | undefined {
  const owner = value.kind === 'object' && value.shape === 'prototype' ? value.owner : value;
  return owner?.kind === 'class' ? owner : undefined;
}
