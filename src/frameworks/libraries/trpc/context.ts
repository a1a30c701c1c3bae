// What `createContext` returns, and what a middleware passes to `next`, is every procedure's `ctx`.
import type { Cell } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';

export const SVELTE_SERVER = '<trpc-svelte-query/server>.createTRPCSvelteServer';
export const ADAPTER_CALLS = [
  '<@trpc/server/adapters/*>.{create*,*Handler}',
  '<@hono/trpc-server>.trpcServer',
  SVELTE_SERVER,
];
export const RESOLVE = '$procedure.{query,mutation,subscription}';
const MIDDLEWARE = ['$procedure.use', '$root.middleware', '$middleware.unstable_pipe'];

export function prepareContext(feedback: Feedback): void {
  const { flow } = feedback;
  const options = flow.object();
  const result = flow.defined(options, 'ctx');
  const given = flow.cell(options);
  const nextCalls = MIDDLEWARE.map((path) => `${path}@0.next`);
  feedback.onCall('trpc', [RESOLVE, ...MIDDLEWARE], ({ site, args }) => flow.callWith(site, args.cells[0], [given]));
  feedback.onCall('trpc', nextCalls, ({ args }) => flow.connect(flow.option(args.cells[0], 'ctx'), result));
  const factory = (settings: Cell | undefined): Cell => flow.option(settings, 'createContext');
  feedback.onCall('trpc', ADAPTER_CALLS, ({ site, args }) =>
    flow.callWith(site, factory(args.cells[0]), [], { result }),
  );
  feedback.onCall('fastify', '$app.register', ({ site, args }) =>
    flow.callWith(site, factory(flow.option(args.cells[1], 'trpcOptions')), [], { result }),
  );
}
