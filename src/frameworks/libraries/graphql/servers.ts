// The servers that answer GraphQL requests, and the adapters that put them on an HTTP server.
// Apollo Server, Yoga, Mercurius, express-graphql, graphql-http, graphql-ws: their mounts, `context`, `dataSources`,
// your own plugins' hooks.
// Not recognised: stitched and remote schemas.
import { libraryInstance } from '../../../flow/api.ts';
import type { Cell, FlowBuilder, FlowReader, Site, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { addContext, contextCell, handContext } from '../../families/graphql/context.ts';
import { contextStep, HELD, SERVERS } from '../../families/graphql/rows.ts';
import type { Transport } from '../../families/graphql/rows.ts';
import { argumentsOf, entriesOf, holdingsOf, objectsIn, optionOf } from '../../families/graphql/values.ts';
import type { Step } from '../../families/routing/router-rows.ts';
import { addAdapter, addAdapterRuns, addMount, registrationOf, routerAt } from '../../families/routing/routers.ts';
import { withRuns } from '../../families/routing/steps.ts';
import { ENDPOINTS } from '../../families/routing/tree.ts';
import { routersIn } from '../../families/routing/uses.ts';
import { addLayers } from './middleware.ts';
import { NAME } from './names.ts';
import { addRootValue } from './resolver-maps.ts';

interface ServerRule {
  call: string[];
  /** What it returns is a handler, for a host to serve. */
  isAdapter?: boolean;
  carries?: Transport;
  /** Its context function is given Express's `req` and `res`. */
  isExpress?: boolean;
}

const YOGA = ['<graphql-yoga>.createYoga', '<@graphql-yoga/{node,common}>.createServer'];
/** The members of a Yoga server that handle a request as it does itself. */
const YOGA_HANDLERS = ['fetch', 'handle', 'handleRequest', 'requestListener', 'handleNodeRequestAndResponse'];
const APPLY = '$apollo.applyMiddleware';
const REGISTER = '$fastify:app.register';

const RULES: ServerRule[] = [
  { call: ['<{apollo-server,apollo-server-express}>.ApolloServer'], isExpress: true },
  {
    call: [
      '<apollo-server-{micro,koa,fastify,lambda,hapi,cloud*,azure*}>.ApolloServer',
      '<@apollo/server>.ApolloServer',
    ],
  },
  { call: ['<@apollo/server/standalone>.startStandaloneServer', '<graphql-yoga>.GraphQLServer', APPLY] },
  {
    call: ['<{@apollo/server/express4,@as-integrations/express*}>.expressMiddleware'],
    isAdapter: true,
    isExpress: true,
  },
  {
    call: [
      '<@as-integrations/*>.{startServerAndCreate*Handler,koaMiddleware,fastifyApolloHandler}',
      '$apollo.{getMiddleware,createHandler}',
      '<{express,koa}-graphql>.graphqlHTTP',
      '<{express,koa}-graphql>',
      '<graphql-http/*>.createHandler',
      '<@hono/graphql-server>.graphqlServer',
    ],
    isAdapter: true,
  },
  { call: YOGA, isAdapter: true, carries: 'both' },
  { call: ['<graphql-ws*>.{useServer,makeServer,makeHandler}'], carries: 'socket' },
];
const ADAPTERS = RULES.flatMap(({ call, isAdapter }) => (isAdapter ? call : []));
/** The hooks of Apollo's and Envelop's plugins that run for each request. */
const PLUGIN_HOOK = /^(?:requestDidStart|on(?:Request|Params|ContextBuilding|Execute|Subscribe))$/;

export function prepareServers(feedback: Feedback): void {
  const { flow } = feedback;
  for (const { call, isExpress } of RULES) {
    feedback.onCall(NAME, call, ({ site, args }) => {
      for (const cell of args.cells) followOptions(flow, site, cell, isExpress ? [expressRequest(flow)] : []);
    });
  }
  feedback.onCall(NAME, YOGA, (_, { result }) => {
    if (!result) return;
    for (const name of YOGA_HANDLERS) {
      flow.expectField(name);
      flow.add(flow.writable(result, name), result);
    }
  });
  feedback.onCall(NAME, REGISTER, ({ site, args: { cells } }) =>
    flow.watch(cells[0], (plugin) => {
      if (!isPlugin(plugin)) return;
      followOptions(flow, site, cells[1], []);
      addToContext(flow, 'pubsub', flow.constant(libraryInstance('mercurius', 'PubSub')));
    }),
  );
}

export function scanServers(file: FileScan): void {
  for (const rule of RULES) for (const match of file.calls(NAME, rule.call)) addServer(file, match, rule);
  for (const match of file.calls(NAME, REGISTER))
    if (file.read.values(match, 'arg0').some(isPlugin))
      addServer(file, match, { call: [], isAdapter: true, carries: 'both' });
  addAdapterRuns(file, NAME, ADAPTERS);
  for (const match of file.calls(NAME, APPLY)) {
    const at = registrationOf(match, file.read.texts(match, '{arg0.path|=/graphql}')[0] ?? '');
    for (const subject of file.read.values(match, 'arg0.app').flatMap((app) => routersIn(file, app)))
      addMount(file, routerAt(file, { ...match, subject }), file.idOf(match.call), at);
  }
}

/** Mercurius, or Apollo's plugin for Fastify. */
function isPlugin(value: Value): boolean {
  return value.kind === 'library' && (value.package === 'mercurius' || value.package === '@as-integrations/fastify');
}

function expressRequest(flow: FlowBuilder): Cell {
  const given = flow.object();
  flow.add(flow.defined(given, 'req'), libraryInstance('express', 'Request'));
  flow.add(flow.defined(given, 'res'), libraryInstance('express', 'Response'));
  return flow.constant(given);
}

function followOptions(flow: FlowBuilder, site: Site, given: Cell | undefined, args: Cell[]): void {
  const options = flow.results(given);
  flow.connect(given, options);
  addContext(flow, site, flow.option(options, 'context'), args);
  flow.watch(flow.option(options, 'dataSources'), (make) => {
    const result = flow.cell();
    flow.callWith(site, make, [], { result });
    addToContext(flow, 'dataSources', result);
  });
  flow.whenSettled(() => {
    for (const root of rootValues(flow.read, flow.read.values(options)))
      for (const [, values] of entriesOf(flow.read, root)) handContext(flow, values, 1);
  });
}

function addToContext(flow: FlowBuilder, name: string, values: Cell): void {
  const part = flow.object();
  flow.connect(values, flow.defined(part, name));
  flow.add(contextCell(flow), part);
}

function rootValues(read: FlowReader, options: readonly Value[]): Value[] {
  return objectsIn(read, [...optionOf(read, options, 'rootValue'), ...optionOf(read, options, 'rootResolver')]);
}

function addServer(file: FileScan, { call, line }: Match, { isAdapter, carries = 'http' }: ServerRule): void {
  const { flow } = file;
  const given = [...argumentsOf(flow, call), ...(call.site.fact.name ? flow.values(call.site.subject) : [])];
  // An adapter also has the options of the server that it is given.
  const isApollo = (value: Value): boolean =>
    value.kind === 'library' && file.matcher.subjects(value, 'graphql:apollo').length > 0;
  const inner = [...given, ...given.flatMap((value) => madeFrom(flow, value))].filter(isApollo);
  const makers = [call, ...inner.flatMap((value) => makerOf(value) ?? [])];
  const options = makers.flatMap((maker) => objectsIn(flow, argumentsOf(flow, maker)));
  const option = (name: string): Value[] => flow.elements(optionOf(flow, options, name));
  const [endpoint = '/graphql'] = flow.texts([...option('graphqlEndpoint'), ...option('path')]);
  const router = isAdapter ? addAdapter(file, call, [endpoint]) : file.idOf(call);
  if (isAdapter) file.emit(ENDPOINTS, { router, path: endpoint });
  const holds = holdingsOf(file, [...argumentsOf(flow, call), ...inner]);
  const steps = makers.flatMap((maker) => {
    const [own, { site }] = [argumentsOf(flow, maker), maker];
    const named = (name: string): Value[] => optionOf(flow, objectsIn(flow, own), name);
    return [
      ...contextStep(
        file,
        own.filter(({ kind }) => kind === 'closure'),
        site,
        'options',
      ),
      ...contextStep(file, named('context'), site),
      ...contextStep(file, named('dataSources'), site, 'plugin'),
    ];
  });
  file.emit(SERVERS, {
    router,
    file: file.path,
    line,
    holds,
    carries,
    steps: [...steps, ...pluginSteps(file, option('plugins'))],
  });
  file.emit(HELD, holds);
  const own = objectsIn(flow, argumentsOf(flow, call));
  for (const root of rootValues(flow, own)) addRootValue(file, root);
  addLayers(file, flow.elements(optionOf(flow, own, 'middlewares')), holds);
  const plugins = flow.elements(optionOf(flow, own, 'plugins'));
  for (const match of plugins.flatMap((it) => file.matchesAt(makerOf(it), NAME, '<@envelop/*>.useGraphQLMiddleware')))
    addLayers(file, argumentsOf(flow, match.call), holds);
}

function madeFrom(flow: FlowReader, value: Value): Value[] {
  const call = makerOf(value);
  return call ? argumentsOf(flow, call) : [];
}

/** One step for each plugin of the project: its hooks, and those that they return for later in the request. */
function pluginSteps(file: FileScan, plugins: Value[]): Step[] {
  const { flow } = file;
  return plugins.flatMap((plugin) => {
    const hooks = entriesOf(flow, plugin).flatMap(([name, values]) => (PLUGIN_HOOK.test(name) ? values : []));
    const later = objectsIn(flow, hooks).flatMap((object) => entriesOf(flow, object).flatMap(([, values]) => values));
    const deciding = [...hooks, ...optionOf(flow, objectsIn(flow, hooks), 'didResolveOperation')].map((it) =>
      file.idOf(it),
    );
    return contextStep(file, [...hooks, ...later], undefined, 'plugin').map((step) =>
      withRuns(step, { values: deciding }),
    );
  });
}
