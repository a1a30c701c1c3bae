// Checked against the types of @trpc/server 11.25.2.
// Recognised: nested and merged routers, middleware, `ctx`, the mount of the Express, Fastify, fetch, Next.js, Hono,
// standalone and trpc-svelte-query adapters.
// Not recognised: version 9 routers; calls through `createCaller` or a client.
import type { Library } from '../../engine/library.ts';
import { TRPC_ACCESS } from './access.ts';
import { prepareContext } from './context.ts';
import { joinProcedures, scanProcedures } from './procedures.ts';

export const trpc: Library = {
  name: 'trpc',
  packages: ['@hono/trpc-server'],
  sorts: [
    { sort: 'builder', path: ['<@trpc/server>.initTRPC', '$builder.{context,meta}()'] },
    { sort: 'root', path: '$builder.create()' },
    { sort: 'procedure', path: ['$root.procedure', '$procedure.{input,output,use,meta,concat,unstable_concat}()'] },
    { sort: 'middleware', path: ['$root.middleware()', '$middleware.unstable_pipe()'] },
  ],
  flows: [{ call: '<@trpc/server>.{lazy,experimental_lazy}', from: 'arg0', as: 'returned', to: 'result' }],
  access: TRPC_ACCESS,
  prepare: prepareContext,
  scan: scanProcedures,
  join: joinProcedures,
};
