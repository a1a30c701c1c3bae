// Calling a server function runs its middleware and its handler, and `context` carries values from one to the next.
import type { Cell, FlowBuilder, LibraryCall } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { NAME, VALIDATORS } from './chains.ts';

export function prepareStart(feedback: Feedback): void {
  const { flow } = feedback;
  const server = new Context(flow);
  const everywhere = flow.cell();
  feedback.onCall(NAME, '$middleware.server', ({ args }) => server.give(args.cells[0]));
  feedback.onCall(NAME, '$middleware.{server,client}@0.next', ({ args }) => {
    for (const name of ['context', 'sendContext']) flow.connect(flow.option(args.cells[0], name), server.values);
  });
  const steps = `{server,client,${VALIDATORS.join()}}`;
  feedback.onCall(NAME, [`$middleware.${steps}`, `$function.${steps}`], ({ args }, record) =>
    flow.connect(args.cells[0], stepsUpTo(flow, record)),
  );
  feedback.onCall(NAME, ['$middleware.middleware', '$function.middleware'], ({ args }, record) =>
    addSteps(flow, args.cells[0], stepsUpTo(flow, record)),
  );
  feedback.onCall(NAME, '$start.createStart', ({ args }) =>
    addSteps(flow, flow.option(flow.results(args.cells[0]), 'functionMiddleware'), everywhere),
  );
  feedback.onCall(NAME, '$start.registerGlobalMiddleware', ({ args }) =>
    addSteps(flow, flow.option(args.cells[0], 'middleware'), everywhere),
  );
  feedback.onCall(NAME, '$function.handler', ({ args, result }, record) => {
    server.give(args.cells[0]);
    flow.connect(args.cells[0], result);
    const before = [everywhere, stepsUpTo(flow, record)];
    const runsThem = flow.native(({ site }) => before.forEach((cell) => flow.link(site, cell, [], 'middleware')));
    flow.add(result, runsThem);
  });
  prepareRoutes(feedback, server);
}

/** A route's `context` is the router's, with what each `beforeLoad` returns. A server route's comes from middleware. */
function prepareRoutes(feedback: Feedback, server: Context): void {
  const { flow } = feedback;
  const routes = new Context(flow);
  feedback.onCall(NAME, '$router.createRouter', ({ args }) =>
    flow.connect(flow.option(args.cells[0], 'context'), routes.values),
  );
  const giveHandlers = (handlers: Cell | undefined): void =>
    flow.watchHolders(handlers, (holder) => {
      if (holder.kind !== 'object') return;
      server.give(flow.elements(holder));
      server.give(flow.option(flow.elements(holder), 'handler'));
    });
  feedback.onCall(NAME, '$route', ({ site, args: { cells } }) => {
    const before = flow.option(cells[0], 'beforeLoad');
    for (const functions of [before, flow.option(cells[0], 'loader')]) routes.give(functions);
    flow.connect(flow.results(before), routes.values);
    const handlers = flow.option(flow.option(cells[0], 'server'), 'handlers');
    giveHandlers(handlers);
    // It is too deep in the options for a library to be taken to call it.
    const helpers = flow.object();
    const identity = flow.native(({ args, result }) => flow.connect(args.cells[0], result));
    flow.add(flow.defined(helpers, 'createHandlers'), identity);
    const result = flow.cell();
    flow.callWith(site, handlers, [flow.constant(helpers)], { result });
    giveHandlers(result);
  });
  feedback.onCall(NAME, '$serverRoute.methods', ({ args }) => giveHandlers(args.cells[0]));
}

/** One `context` for all who get it. Each only reads the fields that its own middleware sets. */
class Context {
  readonly values: Cell;
  private readonly flow: FlowBuilder;
  private readonly argument: Cell;

  constructor(flow: FlowBuilder) {
    const holder = flow.object();
    this.flow = flow;
    this.values = flow.defined(holder, 'context');
    this.argument = flow.constant(holder);
  }

  give(functions: Cell | undefined): void {
    this.flow.watch(functions, (value) => void (value.kind === 'closure' && this.flow.supply(value, 0, this.argument)));
  }
}

/** The functions of a chain, up to and including `call`. */
function stepsUpTo(flow: FlowBuilder, call: LibraryCall): Cell {
  const steps = flow.slot(NAME, call);
  for (const callee of flow.read.callees(call)) {
    const before = makerOf(callee.path.kind === 'member' ? callee.path.of : callee);
    if (before && before !== call && flow.first(call.site, before)) flow.connect(stepsUpTo(flow, before), steps);
  }
  return steps;
}

function addSteps(flow: FlowBuilder, list: Cell | undefined, to: Cell): void {
  const elements = flow.cell();
  flow.iterate(list, elements);
  flow.watch(elements, (middleware) => {
    const call = makerOf(middleware);
    if (call) flow.connect(stepsUpTo(flow, call), to);
  });
}
