import { describe, expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

type Found = Awaited<ReturnType<typeof routesOf>>;

/** The tables that each entry writes. */
function tablesOf({ leads }: Found) {
  const written = (outcomes: string[]) =>
    outcomes.flatMap((it) => /^data_mutation (\w+)/.exec(it)?.[1] ?? []).join(' ');
  return Object.fromEntries(
    Object.entries(leads).map(([label, outcomes]) => [label.replace('GRAPHQL ', ''), written(outcomes)]),
  );
}

async function unusedOf({ map }: Found) {
  return (await map.analysis.unused()).unused.map(({ name }) => name).sort();
}

describe('decorated classes', () => {
  test('Nest runs middleware, the context, guards, interceptors and pipes, and field resolvers after their type', async () => {
    const found = await routesOf({
      'db.ts': DATABASE,
      'hives.ts': `
        import { Inject, UseGuards, UseInterceptors } from '@nestjs/common';
        import { Args, Context, Field, Mutation, ObjectType, Query, ResolveField, Resolver, Subscription } from '@nestjs/graphql';
        import { AuthGuard } from '@nestjs/passport';
        import { PubSub } from 'graphql-subscriptions';
        import { write } from './db.ts';
        class Keeper extends AuthGuard('jwt') {}
        class Timing { intercept(context, next) { return next.handle(); } }
        class Trim { transform(value) { return value; } }
        class Smoke { canActivate() { write('smoke'); return true; } }
        @ObjectType() class Hive {}
        @ObjectType() class Apiary { @Field(() => [Hive]) hives; }
        @Resolver(() => Hive)
        export class Hives {
          constructor(@Inject('BUS') private bus: PubSub) {}
          @Query(() => Apiary, { name: 'apiary' }) whole() {}
          @Query(() => String) motto() {}
          @UseInterceptors(Timing) @UseGuards(Keeper) @Mutation(() => Boolean)
          harvest(@Args('id', Trim) id, @Context('store') store) {
            store.empty();
            this.bus.publish(\`hive/\${id}/harvested\`, {});
          }
          @Subscription(() => String) harvested(@Args('id') id) { return this.bus.asyncIterator(\`hive/\${id}/harvested\`); }
          @Subscription(() => String) swarmed() { return this.bus.asyncIterator('swarmed'); }
          @UseGuards(Smoke) @ResolveField(() => String) weight() { write('weighings'); }
        }
        @Resolver('Frame')
        export class Frames {
          @Mutation('dropFrame') drop() { write('frames'); }
          @ResolveField('cells') count() { write('counts'); }
        }
        @Resolver('Stray') export class Strays { @ResolveField() origin() { write('strays'); } }`,
      'schema.graphql': '\uFEFFtype Mutation {\r\n dropFrame: Frame! }\r\ntype Frame { cells: Int }',
      'main.ts': `
        import { Module } from '@nestjs/common';
        import { NestFactory } from '@nestjs/core';
        import { GraphQLModule } from '@nestjs/graphql';
        import { write } from './db.ts';
        import { Frames, Hives, Strays } from './hives.ts';
        const context = () => ({ store: { empty: () => write('honey') } });
        @Module({ imports: [GraphQLModule.forRootAsync({ useFactory: () => ({ context }) })], providers: [Hives, Frames, Strays] })
        class Root {}
        const app = await NestFactory.create(Root);
        app.use(function stamp(req, res, next) { next(); });
        app.use('/rest', function other(req, res, next) { next(); });`,
    });
    expect(found.routes).toEqual([
      'GRAPHQL Mutation.dropFrame none [stamp, context]',
      'GRAPHQL Mutation.harvest required [stamp, context, Keeper, Timing, Trim]',
      'GRAPHQL Query.apiary none [stamp, context]',
      'GRAPHQL Query.motto none [stamp, context]',
      'GRAPHQL Subscription.harvested none [context]',
      'GRAPHQL Subscription.swarmed none [context]',
    ]);
    expect(tablesOf(found)).toMatchObject({
      'Query.apiary': 'weighings',
      'Query.motto': '',
      'Mutation.dropFrame': 'counts frames',
      'Stray.origin': 'strays',
    });
    expect(found.leads['GRAPHQL Mutation.harvest']).toEqual([
      'data_mutation honey DELETE',
      'http_response return',
      'websocket_send harvested send',
    ]);
  });

  test('TypeGraphQL runs its checker for marked fields only, then global and own middleware', async () => {
    const found = await routesOf({
      'db.ts': DATABASE,
      'main.ts': `
        import express from 'express';
        import { ApolloServer } from 'apollo-server-express';
        import { Authorized, buildSchema, Ctx, FieldResolver, Mutation, Query, Resolver, Subscription, UseMiddleware, PubSubEngine } from 'type-graphql';
        import { write } from './db.ts';
        class Kiln {}
        function checker({ context }) { context.audit(); return Boolean(context.user); }
        function timed(data, next) { return next(); }
        function first(data, next) { return next(); }
        class Second { use(data, next) { write('second'); return next(); } }
        @Resolver(() => Kiln)
        class Kilns {
          @Query(() => [Kiln]) kilns() {}
          @Authorized() @UseMiddleware(first) @UseMiddleware(Second) @Mutation(() => Boolean, { name: 'fire' })
          light(@Ctx() context, bus: PubSubEngine) { context.burn(); bus.publish('FIRED', {}); }
          @Subscription(() => String, { topics: 'FIRED' }) fired() {}
          @FieldResolver() heat() { write('readings'); }
          spare() {}
        }
        const schema = await buildSchema({ resolvers: [Kilns], authChecker: checker, globalMiddlewares: [timed] });
        const context = () => ({ audit: () => write('audits'), burn: () => write('wood') });
        const app = express();
        app.use(function before(req, res, next) { next(); });
        new ApolloServer({ schema, context }).applyMiddleware({ app });
        app.use(function after(req, res, next) { next(); });`,
    });
    expect(found.routes).toEqual([
      'GRAPHQL Mutation.fire required [before, context, checker, Authorized, timed, first, Second]',
      'GRAPHQL Query.kilns none [before, context, timed]',
      'GRAPHQL Subscription.fired none [context, timed]',
    ]);
    expect(tablesOf(found)).toMatchObject({ 'Mutation.fire': 'audits second wood', 'Query.kilns': 'readings' });
    expect(found.leads['GRAPHQL Mutation.fire']).toContain('websocket_send fired send');
    expect(await unusedOf(found)).toEqual(['Kilns.spare']);
  });
});

describe('resolver maps', () => {
  test('merged maps are served behind HTTP middleware, the context, a shield and graphql-middleware', async () => {
    const found = await routesOf({
      'db.ts': DATABASE,
      'boats.ts': `
        import { combineResolvers } from 'graphql-resolvers';
        import { withFilter, PubSub } from 'graphql-subscriptions';
        import { write } from './db.ts';
        const bus = new PubSub();
        function isSkipper() {}
        const writes = { moor(_, args, { harbour }) { harbour.moor(); bus.publish('MOORED', {}); } };
        export default {
          Query: { boats: () => [] },
          Mutation: { ...writes, sink: combineResolvers(isSkipper, () => write('boats')) },
          Subscription: { moored: { subscribe: withFilter(() => bus.asyncIterator(['MOORED']), () => true) } },
          Boat: { log() { write('logs'); } },
        };
        export const retired = { Query: { rafts() { write('rafts'); } } };`,
      'tides.ts': 'export function tide() {}',
      'main.ts': `
        import { ApolloServer } from '@apollo/server';
        import { expressMiddleware } from '@apollo/server/express4';
        import { makeExecutableSchema } from '@graphql-tools/schema';
        import express from 'express';
        import { applyMiddleware } from 'graphql-middleware';
        import { allow, and, rule, shield } from 'graphql-shield';
        import gql from 'graphql-tag';
        import merge from 'lodash/merge';
        import boats from './boats.ts';
        import { write } from './db.ts';
        import * as Query from './tides.ts';
        const typeDefs = gql\`type Query { boats: Page, tide: Int } type Page { items: [Boat!]! } type Boat { log: String }\`;
        const [known, paid] = [rule()(function isKnown() {}), rule()(function hasPaid() {})];
        const rules = shield({ Query: { '*': allow, boats: known }, Mutation: and(known, paid) });
        const trace = { Mutation: { sink(resolve) { return resolve(); } } };
        const schema = applyMiddleware(makeExecutableSchema({ typeDefs, resolvers: merge({}, boats, { Query }) }), rules, trace);
        const context = () => ({ harbour: { moor: () => write('berths') } });
        const app = express();
        app.use('/other', function elsewhere(req, res, next) { next(); });
        app.get('/other', (req, res) => res.end());
        app.use('/api', function limit(req, res, next) { next(); }, expressMiddleware(new ApolloServer({ schema }), { context }));`,
    });
    expect(found.routes).toEqual([
      'GET /other none [elsewhere]',
      'GRAPHQL Mutation.moor unknown [limit, context, isKnown, hasPaid]',
      'GRAPHQL Mutation.sink unknown [limit, context, isKnown, hasPaid, trace.Mutation.sink, isSkipper]',
      'GRAPHQL Query.boats unknown [limit, context, isKnown]',
      'GRAPHQL Query.tide none [limit, context]',
      'GRAPHQL Subscription.moored none [context]',
    ]);
    expect(tablesOf(found)).toMatchObject({
      'Mutation.moor': 'berths',
      'Mutation.sink': 'boats',
      'Query.boats': 'logs',
      'Query.tide': '',
    });
    expect(found.leads['GRAPHQL Mutation.moor']).toContain('websocket_send moored send');
    await expect(found.map.edit.preview({ op: 'rename', symbol: 'tide', to: 'ebb' })).rejects.toThrow(/GraphQL/);
  });

  test('maps that a glob loads or a type names are served, and a cache or a broken file changes nothing', async () => {
    const found = await routesOf({
      'package.json': '{ "private": true, "dependencies": { "next": "15.0.0" } }',
      'db.ts': DATABASE,
      'schema.gql': 'schema { query: Root } type Root { wells: Int } type Mutation { dig: Int }',
      'broken.graphql': 'type {',
      'wells.resolvers.js':
        'module.exports = { Root: { wells() {} }, Mutation: { dig: (_, args, context) => context.dig() } };',
      'typed.ts': `
        import type { MutationResolvers } from './generated/types';
        export const fills: MutationResolvers = { fill() {} };`,
      'cache.ts': `
        import { cacheExchange } from '@urql/exchange-graphcache';
        cacheExchange({ updates: { Mutation: { dig() {} } } });`,
      'app/api/graphql/route.ts': `
        import { loadFilesSync } from '@graphql-tools/load-files';
        import { createSchema, createYoga } from 'graphql-yoga';
        import { write } from '../../../db.ts';
        const schema = createSchema({ resolvers: loadFilesSync('**/*.resolvers.js') });
        const { handleRequest } = createYoga({ schema, context: { dig: () => write('wells') } });
        export function POST(request) { write('hits'); return handleRequest(request); }`,
    });
    expect(found.routes).toEqual([
      'GRAPHQL Mutation.dig none [POST]',
      'GRAPHQL Mutation.fill none [POST]',
      'GRAPHQL Query.wells none [POST]',
    ]);
    expect(tablesOf(found)).toEqual({ 'Mutation.dig': 'hits wells', 'Mutation.fill': 'hits', 'Query.wells': 'hits' });
    expect(found.graph.entry_points[0]?.trigger).toBe('HTTP POST /api/graphql');
  });

  test('each server has its own fields and steps', async () => {
    const found = await routesOf({
      'db.ts': DATABASE,
      'main.ts': `
        import express from 'express';
        import { graphqlHTTP } from 'express-graphql';
        import Fastify from 'fastify';
        import { buildSchema, GraphQLList, GraphQLObjectType, GraphQLSchema } from 'graphql';
        import mercurius from 'mercurius';
        import { write } from './db.ts';
        const Loom = new GraphQLObjectType({ name: 'Loom', fields: () => ({ wear: { resolve: () => write('wear') } }) });
        const query = new GraphQLObjectType({ name: 'Top', fields: { looms: { type: new GraphQLList(Loom), resolve() {} } } });
        const app = express();
        app.post('/staff', function badge(req, res, next) { next(); }, graphqlHTTP({ schema: new GraphQLSchema({ query }) }));
        app.use('/shop', graphqlHTTP({ schema: buildSchema('type Mutation { buy: Int }'), rootValue: { buy: () => write('sales'), help() {} } }));
        const fast = Fastify();
        fast.addHook('preHandler', function weigh() {});
        fast.register(mercurius, { resolvers: { Query: { yarn: (_, args, { spin }) => spin() } }, context: spinner });
        function spinner() { return { spin: () => write('yarn') }; }`,
    });
    expect(found.routes).toEqual([
      'GRAPHQL Mutation.buy none []',
      'GRAPHQL Query.looms none [badge]',
      'GRAPHQL Query.yarn none [weigh, spinner]',
    ]);
    expect(tablesOf(found)).toMatchObject({ 'Mutation.buy': 'sales', 'Query.looms': 'wear', 'Query.yarn': 'yarn' });
  });
});

test('Pothos and Nexus define fields by calls', async () => {
  const found = await routesOf({
    'db.ts': DATABASE,
    'pothos.ts': `
      import SchemaBuilder from '@pothos/core';
      import { createYoga } from 'graphql-yoga';
      import { write } from './db.ts';
      const builder = new SchemaBuilder({ scopeAuth: { authScopes: scopes } });
      function scopes(context) { context.note(); return {}; }
      builder.prismaObject('Vat', { fields: (t) => ({ id: t.exposeID('id'), level: t.int({ resolve: () => write('dips') }) }) });
      const Cellar = builder.objectRef('Cellar').implement({ fields: (t) => ({ vats: t.expose('vats', { type: ['Vat'] }) }) });
      builder.queryType({ fields: (t) => ({ cellar: t.field({ type: Cellar, resolve() {} }) }) });
      builder.mutationType({ authScopes: { member: true } });
      builder.mutationField('drain', (t) =>
        t.prismaField({ type: 'Cask', authScopes: { owner: true }, resolve: (query, root, args, context) => context.drain() }));
      builder.mutationFields((t) => ({ join: t.boolean({ skipTypeScopes: true, resolve() {} }) }));
      builder.inputType('Order', { fields: (t) => ({ litres: t.int() }) });
      createYoga({ schema: builder.toSchema(), context: { note: () => write('notes'), drain: () => write('vats') } });`,
    'nexus.ts': `
      import { extendType, makeSchema, mutationField, objectType } from 'nexus';
      import { write } from './db.ts';
      export const Cork = objectType({ name: 'Cork', definition(t) { t.int('age', { resolve: () => write('ages') }); } });
      export const Corks = extendType({ type: 'Query', definition(t) { t.nonNull.list.field('corks', { type: 'Cork', resolve() {} }); } });
      export const Pull = mutationField('pull', { type: 'Int', authorize: mayPull, resolve: () => write('corks') });
      function mayPull() {}
      makeSchema({ types: [Cork, Corks, Pull] });`,
  });
  expect(found.routes).toEqual([
    'GRAPHQL Mutation.drain unknown [scopes, authScopes(member), authScopes(owner)]',
    'GRAPHQL Mutation.join none []',
    'GRAPHQL Mutation.pull unknown [mayPull]',
    'GRAPHQL Query.cellar none []',
    'GRAPHQL Query.corks none []',
  ]);
  expect(tablesOf(found)).toEqual({
    'Mutation.drain': 'notes vats',
    'Mutation.join': '',
    'Mutation.pull': 'corks',
    'Query.cellar': 'dips',
    'Query.corks': 'ages',
  });
});

test('a database that is kept in a declared global is reached by a resolver', async () => {
  const { leads } = await routesOf({
    'db.ts': `
      import { Pool } from 'pg';
      declare global { var pool: unknown; }
      global.pool = new Pool();`,
    'main.ts': `
      import { ApolloServer } from 'apollo-server';
      new ApolloServer({ resolvers: { Mutation: { clear: () => pool.query('DELETE FROM beds') } } });`,
  });
  expect(leads['GRAPHQL Mutation.clear']).toContain('data_mutation beds DELETE');
});
