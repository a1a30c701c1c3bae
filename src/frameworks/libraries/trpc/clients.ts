// tRPC's clients and server-side callers. Each is a proxy, whose members spell the procedure's name.
// Checked against the types of @trpc/react-query 11.25.2, @trpc/tanstack-react-query 11.25.2, and the source of
// trpc-svelte-query 3.0.3.
// The head of ../typed-clients.ts says what is not recognised.
import type { Site } from '../../../flow/api.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Library } from '../../engine/library.ts';
import { callsResult, chainsTo, outsideCalls } from '../../families/requests/chains.ts';
import type { Chain } from '../../families/requests/chains.ts';
import type { Evaluator } from '../../families/requests/evaluator.ts';
import { markQuery } from '../../families/requests/rules.ts';
import type { Term } from '../../families/requests/terms.ts';
import { traceRequest } from '../../families/requests/trace.ts';
import { SVELTE_SERVER } from './context.ts';

const CLIENT = 'trpc-client:client';
/** Its `query` is a hook, which runs only in the browser. */
const SVELTE_CLIENT = 'trpc-client:svelteClient';
const CALLER = 'trpc-client:caller';
/** What follows a procedure's name in a call that sends it. */
const SENDS =
  /^(?:query|mutate|subscribe|use\w*Query|useSubscription|(?:pre|re)?fetch(?:Infinite)?|ensureData|(?:query|infiniteQuery|subscription)Options|infiniteQuery|ssr(?:Infinite)?|(?:useM|m)utation\(\)\.mutate(?:Async)?|use\w*Query\(\)\.(?:refetch|fetchNextPage))$/;
/** How a component's `$store` is read. */
const STORE_VALUE = '.subscribe.$value';
const MAY_SEND =
  /^(?:query|infiniteQuery|ssr|mutate|subscribe|use\w*(?:Query|Subscription)|(?:pre|re)?fetch|ensureData|\w+Options$)/;

export const trpcClient: Library = {
  name: 'trpc-client',
  sorts: [
    {
      sort: 'package',
      path: [
        '<@trpc/{client,react-query,tanstack-react-query,next}>',
        '<trpc-nuxt/client>',
        '<trpc-sveltekit>',
        '<trpc-svelte-query>',
      ],
    },
    { sort: 'svelteClient', path: '$package.createTRPCSvelte()' },
    {
      sort: 'client',
      path: [
        '$package.createTRPCSvelte()',
        '$package.{createTRPCClient,createTRPCProxyClient,createTRPCReact,createTRPCNext,createTRPCNuxtClient,createTRPCOptionsProxy}()',
        '$package.createTRPCContext().{useTRPC,useTRPCClient}()',
        '<@trpc/react-query/server>.createServerSideHelpers()',
        `${SVELTE_SERVER}()`,
        '$client.{useUtils,useContext,createClient}()',
        '$client.{useUtils,useContext}().client',
      ],
    },
    {
      sort: 'caller',
      path: [
        '$trpc:root.{router,mergeRouters}().createCaller()',
        '$trpc:root.createCallerFactory()()',
        '<@trpc/react-query/rsc>.createHydrationHelpers().trpc',
      ],
    },
  ],
  scan(file) {
    for (const site of outsideCalls(
      file,
      (name, at) => MAY_SEND.test(name) || callsResult(file, at, MAY_SEND) || isOn(file, at, CALLER),
    ))
      scanCall(file, site);
  },
};

function isOn({ flow, matcher }: FileScan, { subject }: Site, sort: string): boolean {
  return flow.values(subject).some((value) => {
    for (let at = value; at.kind === 'library'; at = at.path.of) {
      if (matcher.subjects(at, sort).length > 0) return true;
      if (at.path.kind !== 'member') return false;
    }
    return false;
  });
}

function scanCall(file: FileScan, site: Site): void {
  // A query that suspends is sent while the server renders, too.
  const name = site.fact.name ?? '';
  const isSvelteQuery = /^(?:query|infiniteQuery)$/.test(name) && isOn(file, site, SVELTE_CLIENT);
  if (isSvelteQuery || /^use(?:Query|InfiniteQuery|Subscription)$/.test(name))
    markQuery(file, site, 'trpc-client/call');
  traceRequest(file, site, 'trpc-client/call', (on, run) => {
    const callees = on.callees(run, site);
    const names = [
      ...chainsTo(file, on, callees, CLIENT).flatMap((chain) => procedureOf(chain, SENDS)),
      ...chainsTo(file, on, callees, CALLER).flatMap((chain) =>
        spelled(chain).includes('(') ? [] : spelled(chain).replace(/\.prefetch\w*$/, ''),
      ),
      ...chainsTo(file, on, mutationOptions(on, callees), CLIENT).flatMap((chain) =>
        procedureOf(chain, /^mutationOptions\(\)$/),
      ),
    ];
    return [...new Set(names)].map((procedure) => ({ procedure }));
  });
}

/** What `useMutation` was given, where `mutate` of its result is called. */
function mutationOptions(on: Evaluator, callees: Term[]): Term[] {
  return callees.flatMap((callee) => {
    if (callee.kind !== 'member' || !/^mutate(?:Async)?$/.test(callee.name) || callee.of.kind !== 'made') return [];
    const given = on.argument(callee.of.run, callee.of.site, 0);
    return [...given, ...on.returned(given)].flatMap((term) => on.withSpreads(term));
  });
}

function spelled({ steps }: Chain): string {
  return steps
    .map((step) => (typeof step === 'string' ? `.${step}` : '()'))
    .join('')
    .replace(STORE_VALUE, '')
    .slice(1);
}

function procedureOf(chain: Chain, ending: RegExp): string[] {
  const [, name, rest = ''] = /^([^()]+)\.([^.()]+(?:\(\).*)?)$/.exec(spelled(chain)) ?? [];
  if (!name || !ending.test(rest)) return [];
  // trpc-svelte-query keeps its helpers under each procedure.
  return [/^(?:pre|re)?fetch/.test(rest) ? name.replace(/\.utils$/, '') : name];
}
