// The flow that Fastify causes: plugins get an instance, and handlers a request.
import { libraryInstance } from '../../../flow/api.ts';
import type { Cell, FlowBuilder, LibraryCall, Unit } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { handArgument, handRequest } from '../../families/routing/handing.ts';
import { autoload } from './autoload.ts';
import { AUTOLOAD, PHASES, VERBS } from './names.ts';
import { Scopes } from './scopes.ts';

export function prepareFastify(feedback: Feedback): Scopes {
  const { flow } = feedback;
  const scopes = new Scopes(flow);
  feedback.onCall('fastify', '$app.register', (_, call) => {
    const [plugins, options] = call.args.cells;
    scopes.register(call, plugins, options);
    flow.watch(plugins, (plugin) => {
      const isLoader = plugin.kind === 'library' && AUTOLOAD.test(plugin.package);
      if (isLoader && flow.first(call.site, AUTOLOAD)) flow.whenSettled(() => autoload(flow, scopes, call));
    });
  });
  feedback.onCall('fastify', '$app.route', (_, call) => handOptions(flow, call, call.args.cells[0]));
  feedback.onCall('fastify', `$app.${VERBS}`, (_, call) => handOptions(flow, call, call.args.cells[1]));
  feedback.onCall('fastify', '$app.auth', (_, call) => handRequest(flow, call, call.args.cells[0], 'preHandler'));
  // A plugin is one even if nothing is seen to register it.
  const anyInstance = flow.constant(libraryInstance('fastify', 'FastifyInstance'));
  feedback.onCall('fastify', ['<fastify-plugin>', '<fastify-plugin>.fastifyPlugin'], ({ site, args }) =>
    flow.callWith(site, args.cells[0], [anyInstance]),
  );
  flow.onFile((unit) => startApplication(flow, unit, anyInstance));
  return scopes;
}

/** A route's options may be written in any file. */
function handOptions(flow: FlowBuilder, call: LibraryCall, options: Cell | undefined): void {
  flow.watch(options, (given) => {
    if (given.kind !== 'object') return;
    for (const name of ['handler', ...PHASES.keys()]) handRequest(flow, call, flow.field(given, name), name);
  });
}

/** `fastify start app.js` runs the file's export as the root plugin, so no code calls it. */
function startApplication(flow: FlowBuilder, { path, isTest, imports }: Unit, instance: Cell): void {
  const { read } = flow;
  if (isTest || ![...imports.keys()].some((specifier) => AUTOLOAD.test(specifier))) return;
  flow.whenSettled(() => {
    for (const closure of read.exported(path, 'default').flatMap((value) => read.closures(value))) {
      if (closure.fn.facts.calls.some(({ name }) => name === 'register')) handArgument(flow, closure, 0, instance);
    }
  });
}
