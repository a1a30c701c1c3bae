import { expect, test } from 'vitest';
import { routesOf } from '../support/routes.ts';

test('Express: earlier routes, sibling routers, patterns and paths known only at run time', async () => {
  const head = `
    import express from 'express';
    import { expressjwt } from 'express-jwt';
    const check = expressjwt({ secret: 's' });
    const show = (req, res) => res.end();
    const app = express();`;
  const { routes } = await routesOf({
    'earlier.ts': `${head}
      function count(req, res, next) { next(); }
      function failing(req, res, next) { res.end(); next(new Error()); }
      app.all('/staff/*rest', check);
      app.post('/staff/rota', count);
      app.get('/staff', show);
      app.get('/staff/rota', show);
      app.post('/staff/rota', show);
      app.get('/twice', failing);
      app.get('/twice', show);
      app.route('/memo').all(count).propfind(show);`,
    'siblings.ts': `${head}
      app.use('/s', express.Router().get('/first', show));
      app.use('/s', express.Router().use(check));
      app.use('/s', express.Router().get('/later', show));
      app.use('/t', express.Router().get('/other', show));
      app.use('/u/v1', check);
      app.use('/u{/v1}', express.Router().get('/x', show));`,
    'only-mounts.ts': `${head}
      app.use('/m', express.Router().use(check));
      app.use('/m', express.Router().get('/later', show));`,
    'patterns.ts': `${head}
      app.use(/^\\/vault/, check);
      app.get('/vault/key', show).query('/lobby', show);`,
    'unknown.ts': `${head}
      app.use(process.env.PANEL, check);
      app.use(process.env.PANEL, express.Router().get('/inside', show));
      app.use(\`\${process.env.ROOT}/api\`, express.Router().get('/beside', show));`,
  });
  expect(routes).toEqual([
    'GET /api/beside unknown [expressjwt]',
    'GET /inside required [expressjwt]',
    'GET /m/later required [expressjwt]',
    'GET /s/first none []',
    'GET /s/later required [expressjwt]',
    'GET /staff none []',
    'GET /staff/rota required [expressjwt]',
    'GET /t/other none []',
    'GET /twice none []',
    'GET /twice none []',
    'GET /u/v1/x required [expressjwt]',
    'GET /u/x none []',
    'GET /vault/key required [expressjwt]',
    'POST /staff/rota required [expressjwt, count]',
    'PROPFIND /memo none [count]',
    'QUERY /lobby none []',
  ]);
});

test('Hono, Fastify and Oak: combined, encapsulated and late middleware', async () => {
  const { routes } = await routesOf({
    'hono.ts': `
      import { Hono } from 'hono';
      import { basicAuth } from 'hono/basic-auth';
      import { except, some } from 'hono/combine';
      const show = (c) => c.text('');
      const throttle = (c, next) => next();
      new Hono()
        .use('/a/*', except('/a/free/*', basicAuth({})))
        .use('/b/*', some(basicAuth({}), throttle))
        .use('/c/*/end', basicAuth({}))
        .get('/a/paid', show).get('/a/free/x', show).get('/b/x', show).get('/c/1/end', show).get('/c/1/end/more', show);`,
    'fastify.ts': `
      import Fastify from 'fastify';
      import fp from 'fastify-plugin';
      const verify = (request) => request.jwtVerify();
      const app = Fastify();
      app.addHook('onResponse', verify);
      app.register(fp(async (own) => { own.addHook('preHandler', verify).get('/in', () => 1); }, { encapsulate: true }), { prefix: '/f' });
      app.get('/out', () => 1);`,
    'oak.ts': `
      import { Application, Router } from 'https://deno.land/x/oak@v12.6.1/mod.ts';
      const router = new Router({ prefix: '/oak' }).get('/leaf', (ctx) => { ctx.response.body = 1; });
      new Application().use(router.routes());`,
  });
  expect(routes).toEqual([
    'GET /a/free/x none []',
    'GET /a/paid required [basicAuth]',
    'GET /b/x optional [basicAuth, throttle]',
    'GET /c/1/end required [basicAuth]',
    'GET /c/1/end/more none []',
    'GET /f/in required [verify, verify]',
    'GET /oak/leaf none []',
    'GET /out none [verify]',
  ]);
});
