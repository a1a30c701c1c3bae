import { expect, test } from 'vitest';
import { verdictsOf } from '../../support/verdicts.ts';

test('a context, middleware and shield come before a resolver', async () => {
  const verdicts = await verdictsOf({
    'server.ts': `
      import { makeExecutableSchema } from '@graphql-tools/schema';
      import { ApolloServer, AuthenticationError } from 'apollo-server';
      import { applyMiddleware } from 'graphql-middleware';
      import { combineResolvers, skip } from 'graphql-resolvers';
      import { allow, and, not, or, rule, shield } from 'graphql-shield';
      const known = rule()((parent, args, { me }) => me !== null);
      const keyed = rule()((parent, args, { req }) => (req.headers['x-api-key'] ? true : new Error('key')));
      const small = rule()((parent, args) => args.size < 5);
      const ok = () => 1;
      const resolvers = { Query: {
        open: ok, known: ok, either: ok, orSmall: ok, both: ok, stranger: ok, wrapped: ok,
        inline: (parent, args, { me }) => { if (!me) throw new AuthenticationError('who?'); return 1; },
        returned: (parent, args, { me }) => me ?? new AuthenticationError('who?'),
        combined: combineResolvers((parent, args, { me }) => (me ? skip : new AuthenticationError('who?')), ok),
      } };
      const rules = shield({ Query: { open: allow, known, either: or(known, keyed), orSmall: or(known, small), both: and(small, known), stranger: not(known) } });
      const wrap = { Query: { wrapped: (resolve, parent, args, context) => { if (!context.me) throw new Error('who?'); return resolve(); } } };
      new ApolloServer({
        schema: applyMiddleware(makeExecutableSchema({ typeDefs: '', resolvers }), rules, wrap),
        context: ({ req }) => ({ req, me: req.headers.authorization ? { id: 1 } : null }),
      });`,
  });
  expect(verdicts).toEqual({
    required: 'both combined either inline known returned wrapped',
    optional: 'open orSmall stranger',
  });
});

test("TypeGraphQL's checker is given the roles of the mark", async () => {
  const verdicts = await verdictsOf({
    'server.ts': `
      import { ApolloServer } from 'apollo-server-express';
      import { Authorized, buildSchema, Ctx, Query, Resolver, UseMiddleware } from 'type-graphql';
      const member = ({ context }, next) => { if (!context.req.session.userId) throw new Error('who?'); return next(); };
      @Resolver() class Fields {
        @Query(() => String) open() {}
        @Authorized() @Query(() => String) marked() {}
        @Authorized('guest') @Query(() => String) guest() {}
        @UseMiddleware(member) @Query(() => String) used() {}
        @Query(() => String) me(@Ctx() { req }) { return req.session.userId ?? null; }
        @Query(() => String) inline(@Ctx() { req }) { if (!req.session.userId) throw new Error('who?'); }
      }
      const authChecker = ({ context }, roles) => roles.includes('guest') || Boolean(context.req.session.userId);
      new ApolloServer({ schema: await buildSchema({ resolvers: [Fields], authChecker }), context: ({ req }) => ({ req }) });`,
  });
  expect(verdicts).toEqual({ required: 'inline marked used', optional: 'me', none: 'guest open' });
});

test("Pothos's scopes are looked up in what the loader gives", async () => {
  const verdicts = await verdictsOf({
    'server.ts': `
      import SchemaBuilder from '@pothos/core';
      import { createYoga } from 'graphql-yoga';
      const builder = new SchemaBuilder({ scopeAuth: {
        authScopes: (context) => ({ anyone: true, member: !!context.token, may: (what) => what === 'look' || !!context.token }),
      } });
      const resolve = () => 1;
      builder.queryType({ fields: (t) => ({
        open: t.int({ resolve }),
        member: t.int({ authScopes: { member: true }, resolve }),
        any: t.int({ authScopes: { member: true, anyone: true }, resolve }),
        all: t.int({ authScopes: { $all: { member: true, anyone: true } }, resolve }),
        look: t.int({ authScopes: { may: 'look' }, resolve }),
        touch: t.int({ authScopes: { may: 'touch' }, resolve }),
        decided: t.int({ authScopes: (parent, args, context) => !!context.token, resolve }),
      }) });
      createYoga({ schema: builder.toSchema(), context: ({ request }) => ({ token: request.headers.get('authorization') }) });`,
  });
  expect(verdicts).toEqual({ required: 'all decided member touch', optional: 'any look open' });
});
