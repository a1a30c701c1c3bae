// The flow that the runtime causes: handlers get `env`, and a binding leads to the class or the worker behind it.
import { libraryExport, libraryInstance } from '../../../flow/api.ts';
import type { Cell, FlowBuilder, FlowReader, Holder, SharedList, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { preparePages } from './pages.ts';
import { prepareTypes } from './types.ts';
import { bindingAt, workersOf } from './wrangler.ts';
import type { Binding, Worker } from './wrangler.ts';

const PACKAGE = 'cloudflare:workers';
const HANDLERS = ['fetch', 'scheduled', 'queue', 'email', 'tail'];

export function prepareWorkers(feedback: Feedback): void {
  const { flow, project } = feedback;
  prepareTypes(flow);
  preparePages(flow);
  const { documents } = project;
  // Only `main` depends on which files there are.
  const workers = workersOf({ documents, paths: [] });
  if (workers.length === 0) return;
  flow.whenLaidOut(() => {
    for (const { config, main } of workersOf({ documents, paths: flow.read.files() }))
      if (main !== undefined) mainOf(flow, config).add(main);
  });
  for (const { config } of workers)
    flow.whenSettled(() => mainOf(flow, config).items.forEach((main) => start(flow, main)));
  followBindings(feedback, workers);
}

function mainOf(flow: FlowBuilder, config: string): SharedList<string> {
  return flow.shared('cloudflare/main', config);
}

/** What a module exports under a name, seen through a wrapper such as Sentry's, which is given it last. */
export function exportedBy(flow: FlowReader, main: string, name: string): Value[] {
  const unwrap = (value: Value): Value[] => {
    const maker = makerOf(value);
    if (!maker) return [value];
    const given = maker.args.cells.flatMap((cell) => flow.values(cell));
    return given.filter((it) => it.kind === 'class' || flow.fieldNames(it).some((field) => HANDLERS.includes(field)));
  };
  return flow.exported(main, name).flatMap(unwrap);
}

function start(flow: FlowBuilder, main: string): void {
  const { read } = flow;
  const exports = read.module(main)?.exports;
  if (!exports) return;
  const env = flow.constant(libraryExport(PACKAGE, 'env'));
  const give = (functions: Cell): void =>
    flow.watchHolders(functions, (value) => {
      if (value.kind === 'closure') flow.supply(value, 1, env);
      else for (const closure of read.closures(value)) flow.supply(closure, 1, env);
    });
  for (const handlers of exportedBy(read, main, 'default'))
    if (handlers.kind === 'object') for (const name of HANDLERS) give(flow.field(handlers, name));
  const state = flow.constant(libraryInstance(PACKAGE, 'DurableObjectState'));
  for (const value of read.fieldNames(exports).flatMap((name) => exportedBy(read, main, name))) {
    if (value.kind === 'class')
      flow.callFromOutside(value.construct, { receiver: flow.instance(value), args: [state, env] });
  }
}

function followBindings(feedback: Feedback, workers: Worker[]): void {
  const { flow } = feedback;
  const bindings = workers.flatMap((worker) => worker.bindings);
  const behind = (binding: Binding, visit: (holder: Holder) => void): void => {
    const isOwner = (it: Worker): boolean =>
      binding.worker ? it.name === binding.worker : it.bindings.includes(binding);
    const owner = workers.find(isOwner);
    flow.whenSettled(() => {
      const [main] = owner ? mainOf(flow, owner.config).items : [];
      for (const value of main === undefined ? [] : exportedBy(flow.read, main, binding.target ?? 'default'))
        if (value.kind === 'class' || value.kind === 'object')
          visit(value.kind === 'class' ? flow.instance(value) : value);
    });
  };
  feedback.onCall('cloudflare', ['$binding.*', '$binding.jurisdiction().*'], ({ site, args, result }, _, hit) => {
    const { member = '', subject } = hit;
    const binding = bindingAt(bindings, subject?.hit.member, site.frame.fn.unit.path);
    const run = (method: string) => (receiver: Holder) =>
      flow.callWith(site, flow.field(receiver, method), args.cells, { result, receiver });
    if (binding?.kind === 'object' && /^get(?:ByName)?$/.test(member))
      behind(binding, (stub) => flow.add(result, stub));
    else if (binding?.kind === 'service') behind(binding, run(member));
    else if (binding?.kind === 'workflow' && member.startsWith('create')) behind(binding, run('run'));
  });
}
