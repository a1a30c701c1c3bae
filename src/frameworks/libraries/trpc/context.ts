// What `createContext` returns, and what a middleware passes to `next`, is every procedure's `ctx`.
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { ObjectValue } from '../../../flow/core/values.ts';
import { defined, field, watchThings } from '../../../flow/rules/heap.ts';
import { invokeAll, passedCall } from '../../../flow/rules/invoke.ts';
import type { Feedback } from '../../engine/feedback.ts';

export const ADAPTERS = ['<@trpc/server/adapters/*>.{create*,*Handler}', '<@hono/trpc-server>.trpcServer'];
export const RESOLVE = '$procedure.{query,mutation,subscription}';
const MIDDLEWARE = ['$procedure.use', '$root.middleware', '$middleware.unstable_pipe'];

export function prepareContext(s: Solver, feedback: Feedback): void {
  const options = new ObjectValue('object');
  const context = defined(s, options, 'ctx');
  const given = s.net.cell(options);
  const member = (holders: Cell | undefined, name: string): Cell => {
    const cell = s.net.cell();
    watchThings(s, holders, (thing) => thing.kind !== 'library' && s.net.connect(field(s, thing, name), cell));
    return cell;
  };
  feedback.onCall('trpc', [RESOLVE, ...MIDDLEWARE], ({ site, args }) =>
    invokeAll(s, args.cells[0], passedCall(site, [given], undefined)),
  );
  feedback.onCall(
    'trpc',
    MIDDLEWARE.map((path) => `${path}@0.next`),
    ({ args }) => s.net.connect(member(args.cells[0], 'ctx'), context),
  );
  feedback.onCall('trpc', ADAPTERS, ({ site, args }) =>
    invokeAll(s, member(args.cells[0], 'createContext'), passedCall(site, [], context)),
  );
  feedback.onCall('fastify', '$app.register', ({ site, args }) =>
    invokeAll(s, member(member(args.cells[1], 'trpcOptions'), 'createContext'), passedCall(site, [], context)),
  );
}
