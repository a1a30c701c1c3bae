// The flow that Fastify causes: plugins get an instance, handlers a request, and decorations become fields.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import { constantCell } from '../../../flow/core/propagation.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { field, watchThings } from '../../../flow/rules/heap.ts';
import { invokeAll, passedCall } from '../../../flow/rules/invoke.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { closuresOf, fieldValues } from '../../engine/objects.ts';
import { handRequest, supply, whenSettled } from '../../families/routing/handing.ts';
import { expectNamedFields, shareFields } from '../../families/routing/shared-fields.ts';
import { autoload } from './autoload.ts';
import { AUTOLOAD, PHASES, VERBS } from './names.ts';
import { newInstance, register } from './scopes.ts';

const DECORATED: Record<string, string> = {
  decorate: 'fastify:app',
  decorateRequest: 'fastify:request',
  decorateReply: 'fastify:reply',
};

export function prepareFastify(s: Solver, feedback: Feedback): void {
  feedback.onCall('fastify', '$app.register', (_, call) => {
    const [plugins, options] = call.args.cells;
    register(s, call, plugins, options);
    watchThings(s, plugins, (plugin) => {
      const isLoader = plugin.kind === 'library' && AUTOLOAD.test(plugin.package);
      if (isLoader && call.site.first(AUTOLOAD)) whenSettled(s, () => autoload(s, call));
    });
  });
  feedback.onCall('fastify', '$app.route', (_, call) => handOptions(s, call, call.args.cells[0]));
  feedback.onCall('fastify', `$app.${VERBS}`, (_, call) => handOptions(s, call, call.args.cells[1]));
  // A plugin is one even if nothing is seen to register it.
  const anyInstance = constantCell(newInstance());
  feedback.onCall('fastify', ['<fastify-plugin>', '<fastify-plugin>.fastifyPlugin'], ({ site, args }) =>
    invokeAll(s, args.cells[0], passedCall(site, [anyInstance], undefined)),
  );
  whenSettled(s, () => startApplications(s, anyInstance));
  shareDecorations(s, feedback);
}

/** A route's options may be written in any file. */
function handOptions(s: Solver, call: LibraryCall, options: Cell | undefined): void {
  watchThings(s, options, (thing) => {
    if (thing.kind !== 'object') return;
    for (const name of ['handler', ...PHASES]) handRequest(s, call, field(s, thing, name), name);
  });
}

/** `fastify start app.js` runs the file's export as the root plugin, so no code calls it. */
function startApplications(s: Solver, instance: Cell): void {
  for (const { unit, exports } of s.modules.values()) {
    if (![...unit.imports.keys()].some((specifier) => AUTOLOAD.test(specifier))) continue;
    for (const closure of fieldValues(exports, 'default').flatMap((value) => closuresOf(value))) {
      if (closure.fn.facts.calls.some(({ name }) => name === 'register')) supply(s, closure, 0, instance);
    }
  }
}

function shareDecorations(s: Solver, feedback: Feedback): void {
  expectNamedFields(s, /^decorate(?:Request|Reply)?$/);
  const fields = shareFields(s, feedback.matcher, Object.values(DECORATED));
  for (const [method, sort] of Object.entries(DECORATED)) {
    feedback.onCall('fastify', `$app.${method}`, ({ args: { cells } }) =>
      s.net.watch(cells[0], (name) => name.kind === 'string' && s.net.connect(cells[1], fields.cell(sort, name.text))),
    );
  }
}
