// Clients that spell a URL as members: Hono's `hc`, Elysia's Eden, and Astro's actions.
// Hono's is checked against the source of hono 4.13.28.
// tRPC, Hono's `hc`, Eden, Astro actions: calls, hooks and server-side callers.
// Not recognised: a member that is computed.
import { HOLE } from '../../flow/api.ts';
import type { Site } from '../../flow/api.ts';
import type { FileScan } from '../engine/file-scan.ts';
import type { Library } from '../engine/library.ts';
import { chainsTo, outsideCalls } from '../families/requests/chains.ts';
import { astroActions } from '../families/requests/forms.ts';
import { withBase } from '../families/requests/rules.ts';
import { textsOf } from '../families/requests/texts.ts';
import { traceRequest } from '../families/requests/trace.ts';

export const honoClient: Library = {
  name: 'hono-client',
  sorts: [{ sort: 'client', path: '<hono/client>.hc()' }],
  scan: (file) => scanClient(file, 'hono-client', /^\$(?:get|post|put|patch|delete|head|options|all)$/),
};

export const eden: Library = {
  name: 'eden',
  sorts: [{ sort: 'client', path: '<@elysiajs/eden>.{treaty,edenTreaty}()' }],
  scan: (file) => scanClient(file, 'eden', /^(?:get|post|put|patch|delete|head|options)$/),
};

export const astroActionsClient: Library = {
  name: 'astro-actions',
  sorts: [{ sort: 'actions', path: '<astro:actions>.actions' }],
  scan(file) {
    // A call's text keeps only its last names, so that of `actions.cart.add.orThrow()` does not say whose it is.
    const isAction = (site: Site): boolean => {
      const call = file.flow.libraryCall(site);
      return !!call && file.flow.callees(call).some(({ specifier }) => specifier === 'astro:actions');
    };
    for (const site of outsideCalls(file, (name, it) => name === 'callAction' || isAction(it))) {
      traceRequest(file, site, 'astro-actions/call', (on, run) => {
        const urls = astroActions(file, on, isAction(site) ? on.callees(run, site) : on.argument(run, site, 0));
        return urls.length > 0 ? [{ methods: ['POST'], urls }] : [];
      });
    }
  },
};

function scanClient(file: FileScan, library: string, methods: RegExp): void {
  for (const site of outsideCalls(file, (name) => methods.test(name))) {
    traceRequest(file, site, `${library}/call`, (on, run) =>
      chainsTo(file, on, on.callees(run, site), `${library}:client`).map(({ client, steps }) => {
        // A call gives a parameter its value.
        const segments = steps
          .slice(0, -1)
          .map((step) => (typeof step !== 'string' || step.startsWith(':') ? HOLE : step));
        const path = segments.filter((segment) => segment !== 'index').join('/');
        const made = client.hit.call?.site;
        const given = made ? textsOf(on, on.argument(on.anyRun(made.frame), made, 0)) : [];
        // The client's type says that the server is the project's, so only the path of its base counts.
        const bases = given.map((base) => base.replace(/^(?:[^/]*\/\/)?[^/]*/, ''));
        return {
          methods: [(site.fact.name ?? '').replace('$', '')],
          urls: withBase(bases, [`/${path}`]),
          mayHaveBase: true,
        };
      }),
    );
  }
}
