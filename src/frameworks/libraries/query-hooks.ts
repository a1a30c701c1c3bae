// TanStack Query, Pinia Colada and SWR, which run the project's own functions to fetch and to write.
// Checked against the methods of @tanstack/query-core 5.109.0, and the entry points of swr 2.5.1.
// TanStack Query, Pinia Colada, SWR, RTK Query: a mutation where it is set off; a key, given to its fetcher.
// Not recognised: refetching after an invalidation; RTK's `queryFn`.
import type { Call, Cell, FlowBuilder, Site } from '../../flow/api.ts';
import type { Feedback } from '../engine/feedback.ts';
import type { FileScan } from '../engine/file-scan.ts';
import { REGISTRATIONS } from '../engine/findings.ts';
import { callNumber } from '../engine/ids.ts';
import type { Library } from '../engine/library.ts';
import type { Invocation } from '../families/access/machine.ts';
import { data, unknown } from '../families/access/values.ts';
import type { Val } from '../families/access/values.ts';
import { markQuery, sendRequest } from '../families/requests/rules.ts';

const MUTATION = '$package.{useMutation,createMutation,injectMutation}';
const QUERY_HOOK = '$package.{use*Query,create*Query,inject*Query}';
const QUERY = [QUERY_HOOK, '$client.{query,infiniteQuery,fetch*,prefetch*,ensure*}'];
const CALLBACKS = ['onMutate', 'onSuccess', 'onError', 'onSettled'];
/** As TanStack Query and Pinia Colada name the option. */
const MUTATION_OPTIONS = ['mutationFn', 'mutation'];
const QUERY_OPTIONS = ['queryFn', 'query'];
const MUTATES = ['mutate', 'mutateAsync'];

/** A client that is made for a request has nothing cached. */
function queryResult(call: Invocation): Val {
  const { m, text } = call;
  return m.each(m.shape('arg0.queryFn', call), (it) =>
    it.kind === 'plain' ? unknown('unseen', `${text}()`) : m.call(it, [data()]),
  );
}

export const tanstackQuery: Library = {
  name: 'tanstack-query',
  sorts: [
    {
      sort: 'package',
      path: ['<@tanstack/*-query>', '<@tanstack/angular-query-experimental>', '<react-query>', '<@pinia/colada>'],
    },
    { sort: 'client', path: ['$package.useQueryClient()', '$package.QueryClient#'] },
  ],
  // Like an effect, a query runs because its component is shown.
  entries: [
    {
      call: QUERY_HOOK,
      category: 'lifecycle_hook',
      label: 'query {handler}',
      trigger: 'render',
      needsOutcome: false,
      handlers: 'arg0.queryFn|arg0().queryFn|arg0.query|arg0().query|arg1',
    },
  ],
  flows: [
    { call: '$package.{queryOptions,infiniteQueryOptions,mutationOptions,define*Options}', from: 'arg0', to: 'result' },
  ],
  access: {
    calls: [
      { call: '$package.{queryOptions,infiniteQueryOptions}', gives: 'arg0' },
      { call: '$client.{fetchQuery,ensureQueryData,fetchInfiniteQuery,ensureInfiniteQueryData}', gives: queryResult },
    ],
  },
  prepare(feedback) {
    const { flow } = feedback;
    for (const name of MUTATES) flow.expectField(name);
    feedback.onCall('tanstack-query', MUTATION, (call, { result }) => {
      const functions = flow.cell();
      for (const name of MUTATION_OPTIONS) flow.connect(flow.option(optionsOf(flow, call), name), functions);
      // Up to version 4, the function may come first, or after a key.
      if (call.site.fact.text.endsWith('useMutation'))
        for (const cell of call.args.cells.slice(0, 2))
          flow.watch(cell, (it) => void (it.kind === 'closure' && flow.add(functions, it)));
      for (const name of result ? MUTATES : []) flow.connect(functions, result && flow.writable(result, name));
    });
    feedback.onCall('tanstack-query', `${MUTATION}().{${MUTATES.join()}}`, ({ site }, _, { call }) => {
      for (const options of call ? [optionsOf(flow, call), ...call.args.cells.slice(1)] : [])
        for (const name of CALLBACKS) flow.link(site, flow.option(options, name), [], 'mutation');
    });
    feedback.onCall('tanstack-query', QUERY, (call) => {
      for (const name of QUERY_OPTIONS) flow.callWith(call.site, flow.option(call.args.cells[0], name), []);
    });
    feedback.onCall('tanstack-query', `${QUERY_HOOK}().{refetch,refresh,fetchNextPage}`, ({ site }, _, { call }) => {
      for (const name of QUERY_OPTIONS) flow.link(site, flow.option(call?.args.cells[0], name), [], 'query');
    });
  },
  // Making a mutation does not run it.
  scan(file) {
    for (const match of file.calls('tanstack-query', MUTATION))
      file.handlers(match, [
        'arg0..',
        ...MUTATION_OPTIONS.map((name) => `arg0.${name}`),
        ...CALLBACKS.map((name) => `arg-1.${name}`),
      ]);
  },
};

/** Outside React, a function gives the options. */
function optionsOf(flow: FlowBuilder, { site, args }: Pick<Call, 'site' | 'args'>): Cell {
  const options = flow.cell();
  flow.connect(args.cells[0], options);
  if (!site.fact.text.endsWith('useMutation')) flow.connect(flow.results(args.cells[0]), options);
  return options;
}

const SWR_HOOK = ['<swr>', '<swr/{immutable,infinite}>', '<swrv>'];
const SWR_QUERY = [...SWR_HOOK, '<swr>.preload'];
const SWR_MUTATION = '<swr/mutation>';

export const swr: Library = {
  name: 'swr',
  prepare: prepareSwr,
  scan(file) {
    for (const match of [...file.calls('swr', SWR_QUERY), ...file.calls('swr', SWR_MUTATION)]) {
      const { site } = match.call;
      // The link that gives the fetcher its key stands for running it.
      file.handlers(match, 'arg1');
      const isFollowed = file.flow.targets(site).some(({ via }) => via === 'swr');
      if (!isFollowed && file.matchesAt(match.call, 'swr', SWR_QUERY).length > 0)
        sendRequest(file, site, { url: 'arg0' }, 'swr/key');
    }
    for (const { call } of file.calls('swr', SWR_HOOK)) deferFetchers(file, call.site);
    for (const match of file.calls('swr', '<swr>.SWRConfig')) file.handlers(match, 'arg0.value.fetcher');
  },
  packages: ['swr', 'swrv'],
};

function deferFetchers(file: FileScan, site: Site): void {
  const clones = file.flow.targets(site).flatMap(({ via, frame }) => (via === 'swr' ? frame.id : []));
  file.emit(REGISTRATIONS, { clone: site.frame.id, call: callNumber(site), clones, via: 'swr' });
  markQuery(file, site, 'swr/query', clones);
}

function prepareSwr(feedback: Feedback): void {
  const { flow } = feedback;
  const usual = flow.slot('swr', 'fetcher');
  feedback.onCall('swr', '<swr>.SWRConfig', ({ args }) =>
    flow.connect(flow.option(flow.option(args.cells[0], 'value'), 'fetcher'), usual),
  );
  feedback.onCall('swr', SWR_QUERY, ({ site, args }) => {
    const [key, given] = args.cells;
    const fetchers = flow.cell();
    flow.connect(given, fetchers);
    flow.connect(flow.option(given, 'fetcher'), fetchers);
    flow.whenSettled(() => {
      if (flow.read.values(fetchers).every(({ kind }) => kind === 'object')) flow.connect(usual, fetchers);
    });
    flow.link(site, fetchers, [key], 'swr');
  });
  feedback.onCall('swr', `${SWR_MUTATION}().trigger`, ({ site }, _, { call }) => {
    flow.link(site, call?.args.cells[1], [call?.args.cells[0]], 'swr');
  });
}
