import { expect, test } from 'vitest';
import { verdictsOf } from '../../support/verdicts.ts';

test('Koa', async () => {
  const verdicts = await verdictsOf({
    'app.ts': `
      import Koa from 'koa';
      import Router from '@koa/router';
      import jwt from 'koa-jwt';
      import bodyParser from 'koa-bodyparser';
      const identify = (options = {}) => async (ctx, next) => {
        try {
          const token = ctx.request.get('authorization') || ctx.cookies.get('accessToken');
          if (!token) throw new Error('who?');
          ctx.state.auth = { user: token };
        } catch (error) {
          if (!options.optional) throw error;
          ctx.state.auth = {};
        }
        return next();
      };
      const ok = (ctx) => { ctx.body = 'ok'; };
      const router = new Router();
      router.get('/open', ok);
      router.get('/jwt', jwt({ secret: 's' }), ok);
      router.get('/passthrough', jwt({ secret: 's', passthrough: true }), ok);
      router.get('/asserted', jwt({ secret: 's', passthrough: true }), (ctx) => { ctx.assert(ctx.state.user, 401); ctx.body = 1; });
      router.get('/own', identify(), ok);
      router.get('/own-optional', identify({ optional: true }), ok);
      router.get('/status', async (ctx, next) => { if (ctx.session.userId) await next(); else ctx.status = 401; }, ok);
      router.get('/thrown', (ctx) => { if (!ctx.headers.authorization) ctx.throw(401); ctx.body = 1; });
      router.get('/sent-away', (ctx) => { if (!ctx.isAuthenticated()) return ctx.redirect('/in'); ctx.body = 1; });
      router.get('/forgetful', async (ctx, next) => { if (!ctx.state.user) ctx.status = 401; await next(); }, (ctx) => { ctx.status = 200; });
      router.param('owned', (id, ctx, next) => (ctx.state.user ? next() : ctx.throw(401))).get('/of/:owned', ok);
      router.get('/input', (ctx) => { ctx.assert(ctx.query.page, 400); ctx.body = 1; });
      const app = new Koa();
      app.use(async (ctx, next) => { try { await next(); } catch (error) { ctx.status = error.status; } });
      app.use(bodyParser()).use(router.routes()).use(router.allowedMethods());`,
  });
  expect(verdicts).toEqual({
    required: 'asserted jwt own owned sent-away status thrown',
    optional: 'forgetful own-optional passthrough',
    none: 'input open',
  });
});

test('Fastify', async () => {
  const verdicts = await verdictsOf({
    'app.ts': `
      import Fastify from 'fastify';
      import auth from '@fastify/auth';
      import basic from '@fastify/basic-auth';
      import bearer from '@fastify/bearer-auth';
      const app = Fastify();
      app.register(auth).register(basic, { validate: async () => {} });
      app.decorate('authenticate', async (request, reply) => { try { await request.jwtVerify(); } catch (error) { reply.send(error); } });
      const ok = async () => 'ok';
      const verify = async (request) => { await request.jwtVerify(); };
      const anyone = (request, reply, done) => done();
      const keyed = (request, reply, done) => done(request.headers['x-api-key'] ? undefined : new Error('key'));
      app.get('/open', ok);
      app.get('/decorated', { onRequest: [app.authenticate] }, ok);
      app.decorateRequest('account', null).decorateRequest('viewer', function () { return this.account ?? 'guest'; });
      app.get('/viewer', async (request) => request.viewer());
      app.get('/caught', { onRequest: async (request) => { try { await request.jwtVerify(); } catch {} } }, ok);
      app.get('/late', { onResponse: verify }, ok);
      app.get('/callback', { preHandler: keyed }, ok);
      app.get('/parsing', { preParsing: (request, reply, payload, done) => done(null, payload) }, ok);
      app.get('/session', { preHandler: async (request, reply) => { if (!request.session.user) reply.unauthorized(); } }, ok);
      app.get('/secure', async (request, reply) => request.session.get('user') ?? reply.code(401).send());
      app.get('/code', async (request, reply) => { if (!request.user) { reply.code(403); return { error: 'no' }; } return 1; });
      app.get('/returned', async (request) => (request.user ? 1 : app.httpErrors.unauthorized()));
      app.get('/basic', { onRequest: app.basicAuth }, ok);
      app.get('/either', { preHandler: app.auth([verify, keyed]) }, ok);
      app.get('/or-anyone', { preHandler: app.auth([verify, anyone]) }, ok);
      app.get('/both', { preHandler: app.auth([anyone, verify], { relation: 'and' }) }, ok);
      app.get('/nested', { preHandler: app.auth([[anyone, verify], keyed]) }, ok);
      app.register(async (scope) => { scope.register(require('fastify-vendor-auth')); scope.get('/vendor', ok); });
      app.register(async (scope) => { scope.register(bearer, { keys: ['k'] }); scope.get('/bearer', ok); });
      app.register(async (scope) => {
        scope.register(bearer, { keys: ['k'], addHook: false });
        scope.get('/unhooked', ok);
        scope.get('/by-hand', { onRequest: scope.verifyBearerAuth }, ok);
      });
      app.register(async (scope) => {
        scope.addHook('onRequest', async (request) => {
          if (request.url.startsWith('/api/in') || request.routeOptions.config.anyone) return;
          await request.jwtVerify();
        });
        scope.post('/in', ok);
        scope.get('/hooked', ok);
        scope.get('/configured', { config: { anyone: true } }, ok);
      }, { prefix: '/api' });`,
  });
  expect(verdicts).toEqual({
    required: 'basic bearer both by-hand callback code decorated either hooked nested returned secure session',
    optional: 'caught or-anyone viewer',
    none: 'configured in late open parsing unhooked',
    unknown: 'vendor',
  });
});

test('Hono', async () => {
  const verdicts = await verdictsOf({
    'app.ts': `
      import { Hono } from 'hono';
      import { basicAuth } from 'hono/basic-auth';
      import { bearerAuth } from 'hono/bearer-auth';
      import { every, except, some } from 'hono/combine';
      import { getCookie } from 'hono/cookie';
      import { cors } from 'hono/cors';
      import { createMiddleware } from 'hono/factory';
      import { HTTPException } from 'hono/http-exception';
      import { jwk } from 'hono/jwk';
      import { jwt, verify } from 'hono/jwt';
      const app = new Hono();
      const ok = (c) => c.json({});
      const key = bearerAuth({ token: 't' });
      const load = createMiddleware(async (c, next) => { c.set('user', getCookie(c, 'sid') ?? null); await next(); });
      const member = async (c, next) => { if (!c.var.user) throw new HTTPException(401); await next(); };
      app.use(cors());
      app.get('/open', ok);
      app.get('/basic', basicAuth({ username: 'a', password: 'b' }), ok);
      app.get('/jwk', jwk({ keys: [] }), ok);
      app.get('/anon', jwk({ keys: [], allow_anon: true }), ok);
      app.get('/anon-checked', jwk({ keys: [], allow_anon: true }), (c) => (c.get('jwtPayload') ? c.text('') : c.text('', 401)));
      app.get('/built-late', (c, next) => jwt({ secret: c.env.SECRET })(c, next), ok);
      app.get('/loaded', load, ok);
      app.get('/member', load, member, ok);
      app.get('/status', load, (c) => { if (!c.get('user')) c.status(401); return c.body(null); });
      app.get('/verified', async (c) => c.json(await verify(c.req.header('Authorization'), 's')));
      app.get('/link', async (c) => c.json(await verify(c.req.param('code'), 's')));
      app.get('/some', some(key, every(load, member)), ok);
      app.get('/some-or-anyone', some(key, async (c, next) => next()), ok);
      app.get('/every', every(cors(), key), ok);
      app.use('/a/*', except('/a/free', key));
      app.use('/b/*', except((c) => c.req.method === 'GET', key));
      app.get('/a/free', ok).get('/a/kept', ok).get('/b/read', ok).post('/b/write', ok);`,
  });
  expect(verdicts).toEqual({
    required: 'anon-checked basic built-late every jwk kept member some status verified write',
    optional: 'anon loaded some-or-anyone',
    none: 'free link open read',
  });
});

test('Elysia', async () => {
  const verdicts = await verdictsOf({
    'app.ts': `
      import { Elysia, status } from 'elysia';
      import { bearer } from '@elysiajs/bearer';
      import { jwt } from '@elysiajs/jwt';
      const ok = () => 'ok';
      new Elysia()
        .use(bearer())
        .use(jwt({ name: 'tickets', secret: 's' }))
        .macro({
          member: { async resolve({ tickets, cookie: { auth } }) {
            const user = await tickets.verify(auth.value);
            return user ? { user } : status(401);
          } },
          gated: (isOn) => ({ beforeHandle({ bearer, status }) { if (isOn && !bearer) return status('Unauthorized'); } }),
        })
        .get('/open', ok)
        .use(jwt({ secret: 's' }))
        .decorate('auth', { greet: () => 'hi' })
        .post('/sign-in', async ({ jwt, auth, body }) => auth.greet() + (await jwt.sign(body)))
        .get('/literal', 'text')
        .get('/macro', ok, { member: true })
        .get('/macro-off', ok, { member: false })
        .get('/valued', ok, { gated: true })
        .get('/valued-off', ok, { gated: false })
        .get('/set', ok, { beforeHandle({ headers, set }) { if (!headers.authorization) { set.status = 401; return 'no'; } } })
        .get('/set-only', () => status(200), { beforeHandle({ headers, set }) { if (!headers.authorization) set.status = 401; } })
        .get('/inline', ({ cookie, redirect }) => (cookie.session.value ? 'ok' : redirect('/in')))
        .get('/out', ({ redirect }) => redirect('/in'))
        .macro({ away: { resolve: ({ bearer, redirect }) => (bearer ? {} : redirect('/in')) } })
        .get('/ignored', ok, { away: true })
        .derive(async ({ bearer, tickets }) => ({ viewer: await tickets.verify(bearer) }))
        .get('/derived', ({ viewer }) => (viewer ? 'back' : 'welcome'))
        .guard({ beforeHandle: ({ viewer }) => { if (!viewer) throw new Error('who?'); } }, (app) => app.get('/guarded', ok));`,
  });
  expect(verdicts).toEqual({
    required: 'guarded inline macro set valued',
    optional: 'derived ignored set-only valued-off',
    none: 'literal macro-off open out sign-in',
  });
});

test('tRPC', async () => {
  const verdicts = await verdictsOf({
    'app.ts': `
      import { initTRPC, TRPCError } from '@trpc/server';
      import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
      const t = initTRPC.context().meta().create();
      const timed = t.procedure.use(async ({ next }) => { const result = await next(); return result; });
      const member = timed.use(({ ctx, next }) => {
        if (!ctx.caller) throw new TRPCError({ code: 'UNAUTHORIZED' });
        return next({ ctx: { caller: ctx.caller } });
      });
      const renamed = t.procedure.use(({ ctx, next }) => next({ ctx: { who: ctx.caller } }));
      const marked = t.procedure.use(({ ctx, meta, next }) => { if (meta?.closed && !ctx.caller) throw new Error('no'); return next(); });
      const router = t.router({
        open: timed.query(() => 1),
        member: member.mutation(() => 1),
        inline: renamed.query(({ ctx }) => { if (!ctx.who) throw new TRPCError({ code: 'FORBIDDEN' }); return 1; }),
        input: timed.query(({ input }) => { if (!input.id) throw new TRPCError({ code: 'UNAUTHORIZED' }); return 1; }),
        marked: marked.meta({ closed: true }).query(() => 1),
        unmarked: marked.query(() => 1),
      });
      export const serve = (req) =>
        fetchRequestHandler({ endpoint: '/rpc', req, router, createContext: ({ req }) => ({ caller: req.headers.get('authorization') }) });`,
  });
  expect(verdicts).toEqual({ required: 'inline marked member', optional: 'input open unmarked' });
});

test('decorator controllers', async () => {
  const verdicts = await verdictsOf({
    'routing.ts': `
      import { Authorized, createExpressServer, CurrentUser, Get, JsonController, UseBefore } from 'routing-controllers';
      const keyed = (req, res, next) => (req.headers.authorization ? next() : res.sendStatus(401));
      @JsonController() export class Shelves {
        @Get('/open') open() {}
        @Authorized() @Get('/authorized') authorized() {}
        @Authorized('guest') @Get('/guest') guest() {}
        @UseBefore(keyed) @Get('/before') before() {}
        @Get('/user') user(@CurrentUser({ required: true }) user) {}
        @Get('/maybe') maybe(@CurrentUser() user) {}
      }
      createExpressServer({
        authorizationChecker: (action, roles) => roles.includes('guest') || !!action.request.headers.authorization,
        currentUserChecker: (action) => action.request.session.user,
      });`,
    'tsoa.ts': `
      import { Get, NoSecurity, Route, Security } from 'tsoa';
      @Route('t') @Security('jwt') export class Bins { @Get('secured') a() {} @NoSecurity() @Get('exempt') b() {} }`,
  });
  expect(verdicts).toEqual({
    required: 'authorized before secured user',
    optional: 'maybe',
    none: 'exempt guest open',
  });
});
