// The flow that Elysia causes: what `decorate`, `state`, `derive` and `resolve` give is in every handler's context.
import { isArray, libraryInstance, libraryValue } from '../../../flow/api.ts';
import type { Cell, Closure, FlowBuilder, Holder, LibraryCall, ObjectValue, Value } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { hookName, HOOKS, PHASES, SOCKET_EVENTS, VERBS } from './names.ts';

const ADDS_FIELDS = /^(?:derive|resolve)$/;

export function prepareElysia(feedback: Feedback): void {
  const { flow } = feedback;
  const context = new Context(flow);
  feedback.onCall('elysia', [`$app.${VERBS}`, '$app.{route,onError}'], (_, call) => {
    for (const cell of call.args.cells) {
      context.hand(call, cell);
      context.handOptions(call, cell);
    }
  });
  feedback.onCall('elysia', '$app.{guard,group,ws}', (_, call) => {
    for (const cell of call.args.cells) context.handOptions(call, cell);
  });
  feedback.onCall('elysia', '$app.ws', (_, call) => {
    for (const event of SOCKET_EVENTS) context.handSocket(flow.option(call.args.cells[1], event));
  });
  feedback.onCall('elysia', `$app.${HOOKS}`, (_, call, { member = '' }) =>
    context.hand(call, call.args.cells.at(-1), hookName(member)),
  );
  feedback.onCall('elysia', '$app.macro', (_, call) => {
    const [first, second] = call.args.cells;
    if (second) context.handMacros(call, second);
    else flow.watchHolders(first, (all) => all.kind === 'object' && context.handMacros(call, flow.elements(all)));
  });
  feedback.onCall('elysia', '$app.{decorate,state}', ({ args: { cells } }, _, { member }) => {
    const target = member === 'state' ? context.store : context.fields;
    const [name, value] = cells.slice(-2);
    if (cells.length > 1) flow.watchTexts(name, (key) => flow.connect(value, flow.writable(target, key)));
    if (name?.isConstant) return;
    context.merge(cells.at(-1), target);
    // A function is given the fields so far, and returns them anew.
    if (cells.length === 1) context.merge(flow.results(name), target);
  });
  const owned = [
    ['store', context.store],
    ['decorator', context.fields],
  ] as const;
  for (const [name] of owned) flow.expectField(name);
  feedback.onCall('elysia', '$app.*', ({ site }, { result }) => {
    const expose = (app: Holder): void => owned.forEach(([name, fields]) => flow.add(flow.field(app, name), fields));
    flow.watchHolders(site.subject, expose);
    if (result) expose(result);
  });
  // `use(import('./plugin.ts'))` runs the module's default export, and a list may be written in any file.
  feedback.onCall('elysia', '$app.use', (_, call) => {
    const { site, args, result = flow.globals } = call;
    const app = flow.constant(
      libraryValue({ kind: 'parameter', call, argument: 0, property: undefined, position: 0 }, result),
    );
    const run = (plugin: Value): void => void (plugin.kind === 'closure' && flow.callWith(site, plugin, [app]));
    flow.watchHolders(args.cells[0], (given) => {
      if (given.kind === 'object')
        flow.watch(isArray(given) ? flow.elements(given) : flow.field(given, 'default'), run);
    });
  });
}

/** One for the project. Elysia shares decorations across an application, and a derived name is seldom used twice. */
class Context {
  readonly fields: ObjectValue;
  readonly store: ObjectValue;
  private readonly flow: FlowBuilder;
  private readonly own: Cell;
  private readonly library: Cell;
  private readonly socket: Cell;

  constructor(flow: FlowBuilder) {
    this.flow = flow;
    this.fields = flow.object();
    this.store = flow.object();
    this.own = flow.constant(this.fields);
    this.library = flow.constant(libraryInstance('elysia', 'Context'));
    flow.add(flow.writable(this.fields, 'store'), this.store);
    const socket = flow.object();
    flow.add(flow.writable(socket, 'data'), this.fields);
    this.socket = flow.constant(socket);
  }

  /** Gives it to the functions in `cell`. `hook` is what they are registered as. */
  hand(call: LibraryCall, cell: Cell | undefined, hook = ''): void {
    const { flow } = this;
    const seen = new Set<Holder>();
    const visit = (holder: Holder): void => {
      if (seen.has(holder)) return;
      seen.add(holder);
      if (isArray(holder)) return flow.watchHolders(flow.elements(holder), visit);
      if (holder.kind !== 'closure') return flow.watchHolders(flow.read.wrapped(holder), visit);
      this.supply(holder, this.own);
      // Flow hands over only what is written in the file that registers it, and keeps no result.
      const isHanded = flow.read.targets(call.site).some(({ frame }) => frame.closure === holder);
      const result = ADDS_FIELDS.test(hook) ? flow.cell() : undefined;
      if (result || !isHanded) flow.callWith(call.site, holder, [this.library], { result });
      this.merge(result, this.fields);
    };
    flow.watchHolders(cell, visit);
  }

  handOptions(call: LibraryCall, options: Cell | undefined): void {
    const { flow } = this;
    flow.watchHolders(options, (given) => {
      if (given.kind !== 'object' || isArray(given)) return;
      for (const hook of PHASES.keys()) this.hand(call, flow.field(given, hook), hook);
    });
  }

  /** A macro is a set of options, or a function that returns one. */
  handMacros(call: LibraryCall, macros: Cell): void {
    this.handOptions(call, macros);
    this.handOptions(call, this.flow.results(macros));
  }

  handSocket(handlers: Cell): void {
    this.flow.watch(handlers, (handler) => handler.kind === 'closure' && this.supply(handler, this.socket));
  }

  /** `target` gains the fields of the objects in `cell`. */
  merge(cell: Cell | undefined, target: ObjectValue): void {
    const { flow } = this;
    flow.watchHolders(cell, (source) => {
      if (source.kind !== 'object' || source === target) return;
      flow.watchTexts(flow.keys(source), (key) => flow.connect(flow.field(source, key), flow.writable(target, key)));
    });
  }

  private supply(closure: Closure, values: Cell): void {
    this.flow.local(this, closure, () => this.flow.supply(closure, 0, values));
  }
}
